//! Blocks that drop when released, rest, and rise home.

use glam::Vec2;
use weft_data::schema::Entity;
use weft_derive::{Component, Field};
use weft_sim::{Context, Message, Registry};

use crate::MOST_COUNTED;
use crate::elevator::Track;
use crate::physics::{Body, BodyKind, Collider, Physics};

/// It stops this far above what it lands on: near enough to touch, without pressing in.
const CLEARANCE: f32 = 0.05;

#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub enum CrusherState {
    Ready,
    Released,
    Dropping,
    Rising,
}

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
    #[field(runtime, name = "_waited", min = 0.0, max = MOST_COUNTED)]
    waited: i64,
    #[field(runtime, name = "_track")]
    track: Track,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Crusher>().on("release", release);
    registry
        .system("crusher", |context| {
            let crushers: Vec<_> = context.world.iter::<&Crusher>().map(|(entity, _)| entity).collect();
            crushers.into_iter().for_each(|entity| _ = advance(context, entity));
        })
        .uses::<Crusher>()
        .uses::<Body>();
}

fn release(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    if let Some(crusher) =
        context.world.get_mut::<Crusher>(entity).filter(|crusher| crusher.state == CrusherState::Ready)
    {
        (crusher.state, crusher.waited) = (CrusherState::Released, 0);
    }
}

fn advance(context: &mut Context<'_>, entity: Entity) -> Option<()> {
    let (mut crusher, mut body) =
        (context.world.get::<Crusher>(entity)?.clone(), context.world.get::<Body>(entity)?.clone());
    let position = context.world.global_transform(entity).position;
    if crusher.track.follow(position, &mut body) && crusher.state != CrusherState::Released {
        crusher.state = CrusherState::Ready;
    }
    (body.kind == BodyKind::Kinematic).then_some(())?;
    let mut next = position;
    match crusher.state {
        CrusherState::Ready => {}
        CrusherState::Released => {
            crusher.waited += 1;
            if crusher.waited >= context.updates_in(crusher.delay) {
                (crusher.state, crusher.waited) = (CrusherState::Dropping, 0);
            }
        }
        CrusherState::Dropping => next.y += drop(context, entity, &mut crusher, &body, position),
        CrusherState::Rising => {
            next = position.move_towards(crusher.track.home, crusher.rise_speed * context.dt);
            if next.distance(crusher.track.home) < 0.01 {
                crusher.state = CrusherState::Ready;
            }
        }
    }
    crusher.track.drive(&mut body, position, next, context.dt);
    context.world.insert(entity, crusher);
    context.world.insert(entity, body);
    Some(())
}

/// How far it falls this tick. It rests only while it is blocked, so it goes on if what it hit is gone.
fn drop(context: &mut Context<'_>, entity: Entity, crusher: &mut Crusher, body: &Body, position: Vec2) -> f32 {
    let physics: Physics = context.settings();
    let gravity = Some(physics.gravity.y * body.gravity_scale)
        .filter(|gravity| *gravity > 0.0)
        .unwrap_or(Physics::default().gravity.y);
    let wanted = (body.velocity.y + gravity * context.dt).min(physics.max_speed) * context.dt;
    let reach = wanted + CLEARANCE;
    let blocked = context
        .resources()
        .get::<crate::physics::Space>()
        .and_then(|space| space.blocked_after(entity, Vec2::new(0.0, reach)));
    let free = blocked.map_or(wanted, |part| part * reach - CLEARANCE);
    let allowed = free.min(crusher.track.home.y + crusher.max_drop - position.y).max(0.0);
    if allowed < wanted {
        if crusher.waited == 0 {
            context.messages.send(entity, Message::new("crushed"));
        }
        crusher.waited += 1;
        if crusher.waited > context.updates_in(crusher.wait) {
            crusher.state = CrusherState::Rising;
        }
    }
    allowed
}
