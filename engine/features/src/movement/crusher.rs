//! Blocks that drop when released, rest, and rise home.

use glam::Vec2;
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
    /// From `release` to the drop.
    #[field(default = 0.25, min = 0.0, unit = "s")]
    pub delay: f32,
    /// How long it rests where it lands.
    #[field(default = 1.5, min = 0.0, unit = "s")]
    pub wait: f32,
    /// On its way home.
    #[field(default = 48.0, min = 0.0, max = 1e4, unit = "px/s")]
    pub rise_speed: f32,
    /// It stops this far down even if it has hit nothing.
    #[field(default = 1024.0, min = 0.0, max = 1e6, unit = "px")]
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
    registry.system("crusher", advance).uses::<Crusher>().uses::<Body>();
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
    // The query only reads, since the cast needs the world's resources meanwhile.
    for (entity, (crusher, body)) in context.world.iter::<(&Crusher, &Body)>() {
        if !crusher.track.controls(body) {
            continue;
        }
        let mut crusher = crusher.clone();
        let position = context.world.global_transform(entity).position;
        if crusher.track.reset_if_teleported(position) && crusher.state != CrusherState::Released {
            crusher.state = CrusherState::Ready;
        }
        let mut next = position;
        match crusher.state {
            CrusherState::Ready => {}
            CrusherState::Released => {
                crusher.waited += 1;
                if crusher.waited >= context.updates_in(crusher.delay) {
                    crusher.state = CrusherState::Dropping;
                    crusher.waited = 0;
                }
            }
            CrusherState::Dropping => {
                let (distance, is_blocked) = drop_distance(context, entity, &crusher, body, position);
                next.y += distance;
                // The crusher rests only while it is blocked, so it drops further if the obstacle goes away.
                if is_blocked {
                    if crusher.waited == 0 {
                        context.messages.send(entity, Message::new("crushed"));
                    }
                    crusher.waited += 1;
                    if crusher.waited > context.updates_in(crusher.wait) {
                        crusher.state = CrusherState::Rising;
                    }
                }
            }
            CrusherState::Rising => {
                next = position.move_towards(crusher.track.home, crusher.rise_speed * context.dt);
                if next.distance(crusher.track.home) < 0.01 {
                    crusher.state = CrusherState::Ready;
                }
            }
        }
        context.commands.insert(entity, crusher.track.drive(body, position, next, context.dt));
        context.commands.insert(entity, crusher);
    }
}

/// How far the crusher falls in this tick, and whether an obstacle or `max_drop` cuts the fall short.
fn drop_distance(context: &Context<'_>, entity: Entity, crusher: &Crusher, body: &Body, position: Vec2) -> (f32, bool) {
    let physics: Physics = context.settings();
    let own_gravity = physics.gravity.y * body.gravity_scale;
    let gravity = if own_gravity > 0.0 { own_gravity } else { Physics::default().gravity.y };
    let wanted = (body.velocity.y + gravity * context.dt).min(physics.max_speed) * context.dt;
    let reach = wanted + CLEARANCE_PX;
    let hit = context.resources().get::<Space>().and_then(|space| space.cast_collider(entity, Vec2::new(0.0, reach)));
    let free = hit.map_or(wanted, |fraction| fraction * reach - CLEARANCE_PX);
    let allowed = free.min(crusher.track.home.y + crusher.max_drop - position.y).max(0.0);
    (allowed, allowed < wanted)
}
