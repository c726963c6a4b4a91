//! The interface for ray casts and overlap queries. The physics plugin implements it.

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::Entity;

/// Where a ray met a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The collider's entity.
    pub entity: Entity,
    /// The point of contact, in world coordinates.
    pub point: Vec2,
    /// Points out of the collider.
    pub normal: Vec2,
    /// The distance from the ray's start.
    pub distance: f32,
}

impl RayHit {
    /// A hit, for an implementation of [`SpatialIndex`].
    #[inline]
    pub fn new(entity: Entity, point: Vec2, normal: Vec2, distance: f32) -> Self {
        Self { entity, point, normal, distance }
    }
}

/// A resource that knows where colliders are. Register it with
/// [`Registry::spatial_index`](crate::Registry::spatial_index).
pub trait SpatialIndex {
    /// Answers [`Context::raycast`](crate::Context::raycast).
    fn raycast(&self, world: &World, from: Vec2, to: Vec2, tag: Option<&str>) -> Option<RayHit>;
    /// Answers [`Context::in_box`](crate::Context::in_box).
    fn in_box(&self, world: &World, area: Rect) -> Vec<Entity>;
    /// Answers [`Context::in_circle`](crate::Context::in_circle).
    fn in_circle(&self, world: &World, center: Vec2, radius: f32) -> Vec<Entity>;
}
