//! Ray casts and overlap queries, answered by the registered spatial index.

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::schema::Entity;

use crate::plugins::spatial::{RayHit, SpatialIndex};
use crate::plugins::types::Context;

impl Context<'_> {
    /// The first solid collider between two points or, given a tag, the first collider of any kind that has it.
    pub fn raycast(&self, from: Vec2, to: Vec2, tag: Option<&str>) -> Option<RayHit> {
        self.spatial_index()?.raycast(self.world, from, to, tag)
    }

    /// The entities whose colliders overlap a box, by ascending index.
    pub fn in_box(&self, area: Rect) -> Vec<Entity> {
        self.spatial_index().map(|index| index.in_box(self.world, area)).unwrap_or_default()
    }

    /// The entities whose colliders overlap a circle, by ascending index.
    pub fn in_circle(&self, center: Vec2, radius: f32) -> Vec<Entity> {
        self.spatial_index().map(|index| index.in_circle(self.world, center, radius)).unwrap_or_default()
    }

    fn spatial_index(&self) -> Option<&dyn SpatialIndex> {
        self.program.spatial_index(&self.scene.resources)
    }
}
