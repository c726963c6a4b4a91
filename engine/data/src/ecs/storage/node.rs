//! The components that hold an entity's identity and its links in the tree.

use serde::{Deserialize, Serialize};

use crate::schema::{Entity, Name};

/// An entity's id, parent and children. Every entity has one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Node {
    /// An entity that was spawned at run time may have only its spawn number.
    pub(in crate::ecs) id: Option<Name>,
    pub(in crate::ecs) spawn_number: u64,
    pub(in crate::ecs) parent: Option<Entity>,
    pub(in crate::ecs) children: Vec<Entity>,
    pub(in crate::ecs) rank: u64,
}

/// Marks an entity with a parent, so that a bit set finds those without a look at each node.
#[derive(Clone, Default)]
pub struct HasParent;

/// Marks an entity with children, for the same reason.
#[derive(Clone, Default)]
pub struct HasChildren;

/// Marks an entity that a system derives from its parent. It can be linked to, but no list of entities shows it.
#[derive(Clone, Default)]
pub struct Generated;

impl Node {
    #[inline]
    pub(in crate::ecs) fn is_unlinked(&self) -> bool {
        self.parent.is_none() && self.children.is_empty()
    }

    /// Rises along the parent's children, so that a few siblings can be sorted without a look at the rest.
    #[inline]
    pub fn rank(&self) -> u64 {
        self.rank
    }

    /// Zero for an authored entity; otherwise it rises with each spawn.
    #[inline]
    pub fn spawn_number(&self) -> u64 {
        self.spawn_number
    }
}
