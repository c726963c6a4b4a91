//! Platforms that shuttle between two points.

use glam::Vec2;
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use crate::MOST_COUNTED;
use crate::physics::{Body, BodyKind, Collider};

/// Shuttles between its start and start + offset, and carries riders. Its body becomes kinematic.
#[derive(Component, Clone)]
#[component(group = "Movement", requires(Body, Collider))]
pub struct Elevator {
    /// From its start to the far end.
    #[field(default = Vec2::new(0.0, -96.0), min = -1e6, max = 1e6, unit = "px", hint = Path)]
    pub offset: Vec2,
    /// Along its way.
    #[field(default = 48.0, min = 0.0, max = 1e4, unit = "px/s")]
    pub speed: f32,
    /// The pause at each end.
    #[field(min = 0.0, unit = "s")]
    pub wait: f32,
    /// When off, it stays where it is.
    #[field(default = true)]
    pub enabled: bool,
    #[field(runtime, name = "_track")]
    track: Track,
    #[field(runtime, name = "_returning")]
    is_returning: bool,
    #[field(runtime, name = "_waiting", min = 0.0, max = MOST_COUNTED)]
    ticks_to_wait: i64,
}

/// The home of a body that is driven by its velocity. A teleport gives it a new one.
#[derive(weft_derive::Field, Clone)]
pub(crate) struct Track {
    is_laid: bool,
    pub home: Vec2,
    /// Where the last tick's velocity should have brought it.
    expected: Vec2,
}

impl Track {
    /// Returns whether it starts anew from `position`.
    pub fn follow(&mut self, position: Vec2, body: &mut Body) -> bool {
        const LEAST_TELEPORT: f32 = 0.5;
        if !self.is_laid {
            body.kind = BodyKind::Kinematic;
        }
        let is_new = !self.is_laid || position.distance(self.expected) > LEAST_TELEPORT;
        if is_new {
            (self.is_laid, self.home) = (true, position);
        }
        is_new
    }

    pub fn drive(&mut self, body: &mut Body, from: Vec2, to: Vec2, dt: f32) {
        (body.velocity, self.expected) = ((to - from) / dt, to);
    }
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Elevator>();
    registry
        .system("elevator", |context| {
            let lifts: Vec<_> = context.world.iter::<&Elevator>().map(|(entity, _)| entity).collect();
            lifts.into_iter().for_each(|entity| _ = shuttle(context, entity));
        })
        .uses::<Elevator>()
        .uses::<Body>();
}

fn shuttle(context: &mut Context<'_>, entity: Entity) -> Option<()> {
    let (mut lift, mut body) =
        (context.world.get::<Elevator>(entity)?.clone(), context.world.get::<Body>(entity)?.clone());
    let position = context.world.global_transform(entity).position;
    if lift.track.follow(position, &mut body) {
        lift.is_returning = false;
    }
    // It may have been turned dynamic since, to fall.
    (body.kind == BodyKind::Kinematic).then_some(())?;
    let offset = context.world.parent_transform(entity).affine().transform_vector2(lift.offset);
    let end = if lift.is_returning { lift.track.home } else { lift.track.home + offset };
    let next = if lift.enabled && lift.ticks_to_wait == 0 {
        position.move_towards(end, lift.speed * context.dt)
    } else {
        position
    };
    if lift.enabled && lift.ticks_to_wait > 0 {
        lift.ticks_to_wait -= 1;
    } else if lift.enabled && next.distance(end) < 0.01 {
        (lift.is_returning, lift.ticks_to_wait) = (!lift.is_returning, context.updates_in(lift.wait));
    }
    lift.track.drive(&mut body, position, next, context.dt);
    context.world.insert(entity, lift);
    context.world.insert(entity, body);
    Some(())
}
