//! Blocks that drop when released, rest, and rise home.

use glam::Vec2;
use weft_data::ecs::Mut;
use weft_data::schema::Entity;
use weft_derive::{Component, Field};
use weft_sim::{Context, Message, Registry};

use super::track::KinematicTrack;
use crate::MAX_COUNTER;
use crate::physics::{Body, Collider, Physics, Space};

/// The gap that a crusher leaves above what it lands on: near enough to touch, without pressing in.
const CLEARANCE_PX: f32 = 0.05;

/// On `release` it drops, rests, and rises home. It gets `crushed` when it lands. Its body becomes kinematic.
#[derive(Component, Clone)]
#[component(group = "Movement", requires(Body, Collider))]
pub struct Crusher {
    /// The time from the message `release` to the drop.
    #[field(default = 0.25, min = 0.0, unit = "s")]
    pub delay: f32,
    /// How long it rests where it lands.
    #[field(default = 1.5, min = 0.0, unit = "s")]
    pub wait: f32,
    /// How fast it rises back to where it started.
    #[field(default = 48.0, min = 0.0, max = 1e4, unit = "px/s")]
    pub rise_speed: f32,
    /// It stops this far down even if it has hit nothing.
    #[field(default = 1024.0, min = 0.0, max = 1e6, unit = "px", advanced)]
    pub max_drop: f32,
    /// What it is doing.
    #[field(runtime)]
    pub state: CrusherState,
    /// The updates that it has waited or rested.
    #[field(runtime, name = "_waited", min = 0.0, max = MAX_COUNTER)]
    waited: i64,
    #[field(runtime, name = "_track")]
    track: KinematicTrack,
}

#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub enum CrusherState {
    Ready,
    Released,
    Dropping,
    Rising,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Crusher>().on("release", release);
    registry.system("crusher", advance).run_in_real_time().uses::<Crusher>().uses::<Body>();
}

fn release(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    if let Some(crusher) = context.world.get_mut::<Crusher>(entity)
        && crusher.state == CrusherState::Ready
    {
        crusher.state = CrusherState::Released;
        crusher.waited = 0;
    }
}

fn advance(context: &mut Context<'_>) {
    let (dt, due) = (context.dt, context.due());
    let updates_in = context.update_counter();
    let physics: Physics = context.settings();
    let space = context.resources().shared::<Space>();
    context.world.each_with_world::<(Mut<Crusher>, Mut<Body>)>(|world, entity, (mut crusher, mut body)| {
        if !due.contains(entity) || !crusher.track.controls(&body) {
            return;
        }
        let position = world.global_transform(entity).position;
        if crusher.track.reset_if_teleported(position) && crusher.state != CrusherState::Released {
            crusher.state = CrusherState::Ready;
        }
        let mut next = position;
        match crusher.state {
            CrusherState::Ready => {}
            CrusherState::Released => {
                crusher.waited += 1;
                if crusher.waited >= updates_in(crusher.delay) {
                    crusher.state = CrusherState::Dropping;
                    crusher.waited = 0;
                }
            }
            CrusherState::Dropping => {
                let wanted = free_fall(&physics, &body, dt);
                let free = space.as_ref().map_or(wanted, |space| free_drop(space, entity, wanted));
                let distance = free.min(crusher.track.home.y + crusher.max_drop - position.y).max(0.0);
                next.y += distance;
                // The crusher rests only while it is blocked, so it drops further if the obstacle goes away.
                if distance < wanted {
                    if crusher.waited == 0 {
                        context.messages.send(entity, Message::new("crushed"));
                    }
                    crusher.waited += 1;
                    if crusher.waited > updates_in(crusher.wait) {
                        crusher.state = CrusherState::Rising;
                    }
                }
            }
            CrusherState::Rising => {
                next = position.move_towards(crusher.track.home, crusher.rise_speed * dt);
                if next.distance(crusher.track.home) < 0.01 {
                    crusher.state = CrusherState::Ready;
                }
            }
        }
        crusher.track.drive(&mut body, position, next, dt);
    });
}

/// How far the body would fall in `dt` seconds with nothing in its way.
fn free_fall(physics: &Physics, body: &Body, dt: f32) -> f32 {
    let own_gravity = physics.gravity.y * body.gravity_scale;
    let gravity = if own_gravity > 0.0 { own_gravity } else { Physics::default().gravity.y };
    (body.velocity.y + gravity * dt).min(physics.max_speed) * dt
}

/// How much of a drop by `wanted` is free of obstacles.
fn free_drop(space: &Space, entity: Entity, wanted: f32) -> f32 {
    let reach = wanted + CLEARANCE_PX;
    space.cast_collider(entity, Vec2::new(0.0, reach)).map_or(wanted, |fraction| fraction * reach - CLEARANCE_PX)
}
