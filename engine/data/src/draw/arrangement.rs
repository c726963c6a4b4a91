//! Where layouts have put the parts of an interface. It follows from the components, and is no part of a game's state.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::components::Transform;
use crate::ecs::BitSet;
use crate::schema::Entity;

/// The box of each entity that is laid out.
#[derive(Clone, Debug, Default)]
pub struct Arrangement {
    /// The entities that a layout, an element or a drag may move, clip or lift.
    pub affected: BitSet,
    members: BitSet,
    boxes: BTreeMap<Entity, LayoutBox>,
    stacking: BTreeMap<Entity, (Entity, u32)>,
}

/// The room that an entity has been given. The entity's origin is in its middle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LayoutBox {
    /// In the entity's frame.
    pub size: Vec2,
    /// How large what it holds is. What is beyond `size` can be scrolled to.
    pub content_size: Vec2,
    /// Whether its parent has placed it. If not, it stands at its own position.
    pub is_placed: bool,
    /// If it is placed, its middle in its parent's frame. If not, the way from its position to its middle, in its own.
    pub center: Vec2,
}

impl Arrangement {
    /// Gives an entity its box.
    pub fn insert(&mut self, entity: Entity, layout_box: LayoutBox) {
        self.members.insert(entity.index);
        self.boxes.insert(entity, layout_box);
    }

    /// The entity's box, if it is laid out.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&LayoutBox> {
        if self.members.contains(entity.index) { self.boxes.get(&entity) } else { None }
    }

    /// Makes an entity be drawn when `root` is, in this place among all that are.
    pub fn stack(&mut self, entity: Entity, root: Entity, place: u32) {
        self.stacking.insert(entity, (root, place));
    }

    /// What [`Arrangement::stack`] was given.
    #[inline]
    pub fn stacking(&self, entity: Entity) -> Option<(Entity, u32)> {
        if self.affected.contains(entity.index) { self.stacking.get(&entity).copied() } else { None }
    }

    /// The indices of the entities that have a box.
    pub fn members(&self) -> &BitSet {
        &self.members
    }

    /// Each entity with its box, by ascending index.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, &LayoutBox)> {
        self.boxes.iter().map(|(entity, layout_box)| (*entity, layout_box))
    }

    /// The transform with which an entity is shown, given its own.
    #[inline]
    pub fn placed(&self, entity: Entity, own: Transform) -> Transform {
        let Some(found) = self.get(entity) else { return own };
        Transform { position: if found.is_placed { found.center } else { own.apply(found.center) }, ..own }
    }
}
