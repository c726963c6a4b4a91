//! Entities that collide through generated children, such as tile layers, and hear those parts' touches.

use crate::ecs::World;
use crate::schema::Entity;
use crate::sim::PART_MARK;

/// Marks an entity that has parts.
#[derive(Clone, Default)]
pub(crate) struct Compound;

pub(crate) fn is_part(world: &World, entity: Entity) -> bool {
    world.id(entity).is_some_and(|id| id.contains(PART_MARK))
}

/// The entity that this one is a part of, or else this one.
pub fn whole_of(world: &World, entity: Entity) -> Entity {
    world.parent(entity).filter(|&whole| world.has::<Compound>(whole) && is_part(world, entity)).unwrap_or(entity)
}
