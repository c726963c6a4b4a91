//! Which entity has which slot, and the order of children: all that decides the order of visits.

use serde::{Deserialize, Serialize};

use super::slots::Slots;
use super::{Node, World};
use crate::schema::Entity;

/// A world's entities without their data. A saved game keeps it, so as to go on in the same order.
#[derive(Serialize, Deserialize)]
pub(crate) struct SlotLayout {
    history: Vec<u32>,
    nodes: Vec<(Entity, Node)>,
}

impl World {
    pub(crate) fn layout(&self) -> SlotLayout {
        SlotLayout {
            history: self.slots.history(),
            nodes: self.iter::<&Node>().map(|(entity, node)| (entity, node.clone())).collect(),
        }
    }

    /// Gives a world that has no entities those of `layout`, with the very same handles.
    pub(crate) fn restore_layout(&mut self, layout: &SlotLayout) {
        self.slots = Slots::with_history(&layout.history, layout.nodes.iter().map(|(entity, _)| *entity));
        for (entity, node) in &layout.nodes {
            self.insert(*entity, node.clone());
            self.mark_parent(*entity);
            self.mark_children(*entity);
        }
        self.index_ids();
    }
}
