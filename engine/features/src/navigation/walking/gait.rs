//! How an entity gets about.

use weft_data::ecs::World;
use weft_data::schema::Entity;

use crate::movement::walker::Walker;
use crate::physics::{Body, BodyKind, Platformer, Topdown};

/// The speed of an entity that has none of its own, in px/s.
const DEFAULT_SPEED: f32 = 60.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gait {
    Platformer,
    Topdown,
    /// A dynamic body that gravity holds on the ground.
    Sliding,
    /// A kinematic or weightless body.
    Floating,
    /// No body moves it, so its transform is written.
    Bodiless,
}

impl Gait {
    /// `gravity` is the world's downward pull.
    pub fn of(world: &World, entity: Entity, gravity: f32) -> Self {
        match world.get::<Body>(entity) {
            None => Self::Bodiless,
            Some(body) if body.kind == BodyKind::Static => Self::Bodiless,
            Some(_) if world.has::<Topdown>(entity) => Self::Topdown,
            Some(body) if body.kind == BodyKind::Kinematic => Self::Floating,
            Some(_) if world.has::<Platformer>(entity) => Self::Platformer,
            Some(body) if gravity * body.gravity_scale != 0.0 => Self::Sliding,
            Some(_) => Self::Floating,
        }
    }

    /// Whether it can only go left and right.
    pub fn is_on_foot(self) -> bool {
        matches!(self, Self::Platformer | Self::Sliding)
    }
}

/// Whether physics stops the entity at walls.
pub(super) fn is_dynamic(world: &World, entity: Entity) -> bool {
    world.get::<Body>(entity).is_some_and(|body| body.kind == BodyKind::Dynamic)
}

/// The speed at which the entity goes when none is asked for.
pub(super) fn own_speed(world: &World, entity: Entity) -> f32 {
    let hurried = world.get::<Walker>(entity).filter(|walker| walker.is_hurried).map(|walker| walker.own_speed);
    hurried
        .or_else(|| world.get::<Topdown>(entity).map(|character| character.speed))
        .or_else(|| world.get::<Platformer>(entity).map(|character| character.speed))
        .unwrap_or(DEFAULT_SPEED)
}
