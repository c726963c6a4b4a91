//! Identifies the sides of tiles, so that a floor and a wall of one layer are separate touches.

use glam::Vec2;

use crate::physics::shape::sides;
use crate::physics::state::ColliderPart;

/// An id for the side of a piece that faces most toward `normal`. Collinear sides have the same id.
pub(crate) fn side_id(tile: ColliderPart<'_>, normal: Vec2) -> u32 {
    let ([corner, _], normal) = facing_side(tile, normal);
    let offset = normal.as_dvec2().dot(corner.as_dvec2() + tile.tile_center.unwrap_or_default().as_dvec2());
    let line = [f64::from(normal.x) * 64.0, f64::from(normal.y) * 64.0, offset]
        .map(|part| (part.round() as i64).to_le_bytes());
    // Zero stands for a whole collider.
    xxhash_rust::xxh3::xxh3_64(line.as_flattened()) as u32 | 1
}

/// The ends and the normal of the side that faces most toward `normal`, in the piece's frame.
pub(crate) fn facing_side(tile: ColliderPart<'_>, normal: Vec2) -> ([Vec2; 2], Vec2) {
    let local = tile.posed.pose.rotation.inverse() * normal;
    sides(tile.posed.shape).max_by(|one, other| one.1.dot(local).total_cmp(&other.1.dot(local))).unwrap_or_default()
}
