//! Changes to a world's structure, held back while a query borrows it.

use super::{Storable, World};
use crate::schema::Entity;

type DeferredChange = Box<dyn FnOnce(&mut World)>;

/// Changes that are applied in order, once the system or handler that asked for them returns.
#[derive(Default)]
pub struct Commands(Vec<DeferredChange>);

impl Commands {
    /// Makes an entity and lets `build` fill it.
    pub fn spawn(&mut self, build: impl FnOnce(&mut World, Entity) + 'static) {
        self.push(|world| {
            let entity = world.spawn();
            build(world, entity);
        });
    }

    /// Removes an entity and its descendants.
    pub fn despawn(&mut self, entity: Entity) {
        self.push(move |world| world.despawn(entity));
    }

    /// Adds or replaces the entity's `T`.
    pub fn insert<T: Storable>(&mut self, entity: Entity, value: T) {
        self.push(move |world| world.insert(entity, value));
    }

    /// Takes the entity's `T` away.
    pub fn remove<T: Storable>(&mut self, entity: Entity) {
        self.push(move |world| {
            world.remove::<T>(entity);
        });
    }

    /// Queues any other change.
    pub fn push(&mut self, command: impl FnOnce(&mut World) + 'static) {
        self.0.push(Box::new(command));
    }

    /// Applies the queued changes.
    #[inline]
    pub fn apply(&mut self, world: &mut World) {
        if self.0.is_empty() {
            return;
        }
        for command in self.0.drain(..) {
            command(world);
        }
    }
}
