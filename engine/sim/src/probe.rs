//! Lets a tool look on while a game runs. A probe only reads, so a game goes the same way with one as without.

use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};

use crate::Message;

/// What a [`Probe`] is told, in the order in which it happens.
pub enum Sighting<'a> {
    /// A system or a handler is about to run. They never nest.
    Began,
    /// This system has run.
    System(&'a Name),
    /// A message sets out: to one entity, or with `None` to all that it reaches.
    Sent(&'a Message, Option<Entity>),
    /// A handler has seen the message that set out last.
    Handled {
        /// Where.
        entity: Entity,
        /// Whose handler it is, unless every entity has it.
        component: Option<&'a Name>,
        /// What the handler was given.
        before: &'a Message,
        /// What it passed on.
        after: &'a Message,
    },
}

/// Looks on.
pub trait Probe: Send + Sync {
    /// Called from within a tick or a render.
    fn see(&self, world: &World, sighting: Sighting<'_>);
}
