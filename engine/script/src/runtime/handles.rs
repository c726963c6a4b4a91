//! Script values that refer to the game's state in place of copying it. An `Entity` is such a handle too.

use weft_data::schema::{Entity, Name};

/// One component of one entity: the value of `this.health`.
#[derive(Clone, PartialEq)]
pub(crate) struct ComponentHandle {
    pub entity: Entity,
    pub name: Name,
}

/// The message that the running handler was called with.
#[derive(Clone)]
pub(crate) struct MessageHandle;
