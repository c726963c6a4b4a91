//! The pairs of colliders that touch, as kept from one tick to the next.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use weft_data::schema::Entity;

/// Solid colliders begin to touch at this gap, which is more than the solver or a character leaves.
pub(crate) const TOUCH_GAP: f32 = 0.3;
/// A touch ends only at this gap, so that a pair at rest does not flicker.
pub(crate) const PARTING_GAP: f32 = 0.6;

pub(crate) type Touches = BTreeMap<TouchKey, Touch>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct TouchKey {
    /// The lower entity.
    pub first: Entity,
    pub second: Entity,
    /// Which line of a layer's sides is touched, or zero for a whole collider.
    pub side: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Touch {
    /// Points at the first entity.
    pub normal: Vec2,
    /// The entities of the two colliders' bodies.
    pub bodies: [Option<Entity>; 2],
    /// A handler cancelled the touch, so the two do not block each other until they part.
    pub is_pass_through: bool,
    /// The colliders met during the tick, and are apart again.
    pub is_transient: bool,
}

impl TouchKey {
    pub fn new(one: Entity, other: Entity) -> Self {
        Self { first: one.min(other), second: one.max(other), side: 0 }
    }

    /// The range of the keys of all touches between these two entities.
    pub fn all_sides(self) -> RangeInclusive<Self> {
        Self { side: 0, ..self }..=Self { side: u32::MAX, ..self }
    }
}
