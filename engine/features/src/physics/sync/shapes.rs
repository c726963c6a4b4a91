//! Builds Rapier's shape for a collider. Degenerate input gives no shape, never a panic.

use glam::Vec2;
use rapier2d::prelude::{Pose, SharedShape};
use weft_data::draw::Rect;

use crate::physics::components::{Collider, Shape};
use crate::physics::shape::{MAX_EXTENT, MIN_EXTENT, convex_pieces};

/// The collider's shape at `scale`, shrunk by `inset` on every side.
pub(super) fn build_shape(collider: &Collider, scale: Vec2, inset: f32) -> Option<SharedShape> {
    let shrunk = |half: Vec2| {
        Some((half - inset).max(half / 2.0))
            .filter(|half| half.min_element() >= MIN_EXTENT && half.max_element() <= MAX_EXTENT)
    };
    let fitted = |points: Vec<Vec2>| {
        let bounds = Rect::around(points.iter().map(|point| point * scale));
        let factor = shrunk(bounds.size() / 2.0)? / (bounds.size() / 2.0);
        Some(Vec::from_iter(points.iter().map(|point| bounds.center() + (point * scale - bounds.center()) * factor)))
    };
    let is_uneven = (scale.x.abs() - scale.y.abs()).abs() > 1e-3 * scale.abs().max_element();
    Some(match collider.shape {
        // Rapier has no ellipse.
        Shape::Circle | Shape::Capsule if is_uneven => SharedShape::convex_hull(&fitted(
            collider.outline().iter().map(|point| point - collider.offset).collect(),
        )?)?,
        Shape::Box => shrunk(collider.size * scale.abs() / 2.0).map(|half| SharedShape::cuboid(half.x, half.y))?,
        Shape::Circle => SharedShape::ball(shrunk(Vec2::splat(collider.radius * scale.abs().max_element()))?.x),
        Shape::Capsule => match shrunk(collider.size * scale.abs() / 2.0)? {
            half if half.x > half.y => SharedShape::capsule_x(half.x - half.y, half.y),
            half if half.y > half.x => SharedShape::capsule_y(half.y - half.x, half.x),
            half => SharedShape::ball(half.x),
        },
        Shape::Polygon => match &convex_pieces(&fitted(collider.points.clone())?)[..] {
            [] => return None,
            [piece] => piece.clone(),
            pieces => SharedShape::compound(pieces.iter().map(|piece| (Pose::IDENTITY, piece.clone())).collect()),
        },
    })
}
