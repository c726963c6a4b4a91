//! Makes the pieces of a layer act as one solid. A contact with a side or corner that another piece covers is a ghost
//! collision, which would snag a crate on a level floor.

use glam::Vec2;
use weft_data::draw::Rect;

use super::filter::ContactFilter;
use crate::physics::shape::ShapeContact;
use crate::physics::state::ColliderPart;
use crate::physics::tiles::facing_side;

/// How far outside a side to look for a piece that covers it.
const PROBE: f32 = 0.05;
/// Covers rounding. It is less than `PROBE`, so that a piece does not cover itself or its neighbour's top.
const TOLERANCE: f32 = 0.02;
/// A side is probed at least this far from its ends, since a slope that covers the side has no height at its foot.
const END_MARGIN: f32 = 0.5;
/// The cosine of the angle within which a normal is that of a side.
const PARALLEL: f32 = 0.9999;

impl ContactFilter<'_> {
    /// Whether a contact, whose normal points at `one`, lies on a seam of tiles.
    pub fn is_ghost_contact(&self, one: ColliderPart<'_>, other: ColliderPart<'_>, contact: ShapeContact) -> bool {
        other.is_tile() && self.is_covered(other, contact.points[1], contact.normal, one)
            || one.is_tile() && self.is_covered(one, contact.points[0], -contact.normal, other)
    }

    /// Whether another piece covers `tile` at `point`. `normal` points out of the tile, and only pieces that are solid
    /// to `partner` count.
    fn is_covered(&self, tile: ColliderPart<'_>, point: Vec2, normal: Vec2, partner: ColliderPart<'_>) -> bool {
        let farthest =
            |part: ColliderPart<'_>| Some(part.posed.shape.as_support_map()?.support_point(&part.posed.pose, normal));
        let (ends, side_normal) = facing_side(tile, normal);
        let [from, to] = ends.map(|end| tile.posed.pose * end);
        let side_normal = tile.posed.pose.rotation * side_normal;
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
        let covers = |other: ColliderPart<'_>| {
            // A one-way tile does not cover a ceiling, which a body inside that tile can hit.
            partner.proxy.can_hit(other.proxy)
                && !(other.proxy.collider.one_way && other.blocks_toward(-normal))
                && (is_on_side || farthest(other).is_some_and(|point| (point - probe).dot(normal) > TOLERANCE))
                && other.posed.distance_to(probe) <= TOLERANCE
                && self.is_solid(partner, other)
        };
        let mut is_covered = false;
        let area = Rect::centered(probe, Vec2::splat(2.0 * TOLERANCE));
        self.tiles.query(self.colliders, area, |other| is_covered = is_covered || covers(other));
        is_covered
    }
}
