//! Which entity has which slot, and the order of children: all that decides the order of iteration.

use serde::{Deserialize, Serialize};

use crate::ecs::World;
use crate::ecs::storage::{Node, Slots};
use crate::schema::Entity;

/// A world's entities without their data. A saved game keeps it, so that iteration goes on in the same order.
#[derive(Serialize, Deserialize)]
pub struct SlotLayout {
    history: Vec<u32>,
    nodes: Vec<(Entity, Node)>,
}

impl World {
    /// The world's handles and tree, without components.
    pub fn layout(&self) -> SlotLayout {
        SlotLayout {
            history: self.slots.history(),
            nodes: self.iter::<&Node>().map(|(entity, node)| (entity, node.clone())).collect(),
        }
    }

    /// Fills an empty world with the entities of `layout`, under the same handles.
    pub fn restore_layout(&mut self, layout: &SlotLayout) {
        self.slots = Slots::with_history(&layout.history, layout.nodes.iter().map(|(entity, _)| *entity));
        for (entity, node) in &layout.nodes {
            self.insert(*entity, node.clone());
            self.update_has_parent(*entity);
            self.update_has_children(*entity);
        }
        self.rebuild_id_map();
    }
}
