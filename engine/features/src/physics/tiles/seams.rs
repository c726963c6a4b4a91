//! Makes many pieces act as one solid. A contact with a side or a corner that another piece covers is a ghost
//! collision, which would snag a crate on a level floor.

use glam::Vec2;
use weft_data::draw::Rect;

use crate::physics::index::Part;
use crate::physics::shape::{self, Contact};
use crate::physics::touches::Filter;

/// How far outside a side another piece is looked for.
const PROBE: f32 = 0.05;
/// Covers rounding. It is less than `PROBE`, so that a piece does not cover itself or its neighbour's top.
const TOLERANCE: f32 = 0.02;
/// A side is probed no nearer to its ends, since a slope that covers it has no height at its foot.
const END_MARGIN: f32 = 0.5;
/// The cosine of the angle within which a normal is that of a side.
const PARALLEL: f32 = 0.9999;

/// Names the line of the side of a piece that faces most toward `normal`. Sides in one line have one name.
pub(in crate::physics) fn side_id(tile: Part<'_>, normal: Vec2) -> u32 {
    let ([corner, _], normal) = facing_side(tile, normal);
    let offset = normal.as_dvec2().dot(corner.as_dvec2() + tile.tile_center.unwrap_or_default().as_dvec2());
    let line = [f64::from(normal.x) * 64.0, f64::from(normal.y) * 64.0, offset]
        .map(|part| (part.round() as i64).to_le_bytes());
    // Zero stands for a whole collider.
    xxhash_rust::xxh3::xxh3_64(line.as_flattened()) as u32 | 1
}

/// The ends and the normal of that side, in the piece's frame.
fn facing_side(tile: Part<'_>, normal: Vec2) -> ([Vec2; 2], Vec2) {
    let local = tile.placed.pose.rotation.inverse() * normal;
    shape::sides(tile.placed.shape)
        .max_by(|one, other| one.1.dot(local).total_cmp(&other.1.dot(local)))
        .unwrap_or_default()
}

impl Filter<'_> {
    /// Whether a contact, whose normal points at `one`, lies on a seam of tiles.
    pub fn is_ghost(&self, one: Part<'_>, other: Part<'_>, contact: Contact) -> bool {
        other.is_tile() && self.is_covered(other, contact.points[1], contact.normal, one)
            || one.is_tile() && self.is_covered(one, contact.points[0], -contact.normal, other)
    }

    /// `normal` points out of the tile. Only tiles that are solid to `visitor` cover it.
    fn is_covered(&self, tile: Part<'_>, point: Vec2, normal: Vec2, visitor: Part<'_>) -> bool {
        let farthest =
            |part: Part<'_>| Some(part.placed.shape.as_support_map()?.support_point(&part.placed.pose, normal));
        let (ends, side_normal) = facing_side(tile, normal);
        let ([from, to], side_normal) =
            (ends.map(|end| tile.placed.pose * end), tile.placed.pose.rotation * side_normal);
        let is_on_side = side_normal.dot(normal) > PARALLEL;
        let probe = match farthest(tile) {
            Some(corner) if !is_on_side => corner,
            _ => {
                let (along, length) = (to - from).normalize_and_length();
                let margin = END_MARGIN.min(length / 2.0);
                from + along * (point - from).dot(along).max(margin).min(length - margin) + side_normal * PROBE
            }
        };
        // A corner is covered if a piece that shares it reaches farther along the normal.
        let covers = |other: Part<'_>| {
            // A one-way tile does not cover a ceiling, which a body inside that tile can hit.
            visitor.proxy.can_hit(other.proxy)
                && !(other.proxy.collider.one_way && other.blocks_toward(-normal))
                && (is_on_side || farthest(other).is_some_and(|point| (point - probe).dot(normal) > TOLERANCE))
                && other.placed.distance_to(probe) <= TOLERANCE
                && self.is_solid(visitor, other)
        };
        let mut is_covered = false;
        let area = Rect::centered(probe, Vec2::splat(2.0 * TOLERANCE));
        self.tiles.query(self.colliders, area, |other| is_covered = is_covered || covers(other));
        is_covered
    }
}
