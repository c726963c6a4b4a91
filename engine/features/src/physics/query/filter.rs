//! Decides which pairs block each other in this step, given one-way platforms and touches that a handler cancelled.

use glam::Vec2;
use weft_data::ecs::SparseSet;

use crate::physics::space::Space;
use crate::physics::state::{ColliderPart, ColliderProxy, TouchKey, Touches};
use crate::physics::tiles::{TileLayers, side_id};

/// How far something may have sunk into a one-way platform and still count as above it.
const MAX_ONE_WAY_DEPTH: f32 = 0.3;

/// The fields of a [`Space`] that can be read while the solver steps.
pub(crate) struct ContactFilter<'a> {
    pub colliders: &'a SparseSet<ColliderProxy>,
    pub touches: &'a Touches,
    pub tiles: &'a TileLayers,
}

impl Space {
    pub(crate) fn contact_filter(&self) -> ContactFilter<'_> {
        ContactFilter { colliders: &self.colliders, touches: &self.touches, tiles: &self.tiles }
    }
}

impl ContactFilter<'_> {
    /// Whether two parts block each other in a step that begins with them at these poses.
    pub fn is_solid(&self, one: ColliderPart<'_>, other: ColliderPart<'_>) -> bool {
        if !one.proxy.collider.one_way && !other.proxy.collider.one_way {
            return self.passing(one, other).is_none();
        }
        match self.touches.get(&self.key(one, other, Vec2::ZERO)) {
            // A one-way platform is touched only from above, and then stays solid however deep a landing sinks in.
            Some(touch) => !touch.is_pass_through,
            None => {
                (!one.proxy.collider.one_way || is_above(other, one))
                    && (!other.proxy.collider.one_way || is_above(one, other))
            }
        }
    }

    /// The gap between two solid parts and the normal that points at the first, if they are within `reach` and
    /// meet anywhere but on a seam of tiles.
    pub fn contact(&self, one: ColliderPart<'_>, other: ColliderPart<'_>, reach: f32) -> Option<(f32, Vec2)> {
        // A collider that passes through tiles touches them until it has left them, so seams count for it too.
        if !one.is_tile() && !other.is_tile() || self.passing(one, other).is_some() {
            return one.posed.gap_to(other.posed, reach);
        }
        let real =
            one.posed.contacts(other.posed, reach).filter(|contact| !self.is_ghost_contact(one, other, *contact));
        real.map(|contact| (contact.gap, contact.normal)).min_by(|one, other| one.0.total_cmp(&other.0))
    }

    /// The key of the touch between two parts, whose normal points at the first. A solid collider has a separate touch
    /// for each line of a layer's sides, so that a body on the floor gets a new `touch` at a wall. A sensor touches a
    /// surface as a whole.
    pub fn key(&self, one: ColliderPart<'_>, other: ColliderPart<'_>, normal: Vec2) -> TouchKey {
        let whole = TouchKey::new(one.proxy.entity, other.proxy.entity);
        let (tile, partner, normal) = if other.is_tile() { (other, one, normal) } else { (one, other, -normal) };
        let own = &tile.proxy.collider;
        let partner_collider = &partner.proxy.collider;
        if !tile.is_tile() || partner.is_tile() || own.sensor || partner_collider.sensor || partner_collider.one_way {
            whole
        } else if own.one_way {
            TouchKey { side: side_id(tile, tile.top()), ..whole }
        } else {
            self.passing(one, other).unwrap_or_else(|| TouchKey { side: side_id(tile, normal), ..whole })
        }
    }

    /// The cancelled touch by which two colliders pass through each other.
    fn passing(&self, one: ColliderPart<'_>, other: ColliderPart<'_>) -> Option<TouchKey> {
        let mut of_pair = self.touches.range(TouchKey::new(one.proxy.entity, other.proxy.entity).all_sides());
        of_pair.find(|(_, touch)| touch.is_pass_through).map(|(key, _)| *key)
    }
}

/// Whether `thing` is on the side from which a one-way platform blocks.
pub(crate) fn is_above(thing: ColliderPart<'_>, platform: ColliderPart<'_>) -> bool {
    thing
        .posed
        .gap_to(platform.posed, f32::MAX)
        .is_some_and(|(gap, normal)| gap > -MAX_ONE_WAY_DEPTH && platform.blocks_toward(normal))
}
