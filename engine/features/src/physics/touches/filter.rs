//! Decides which pairs are solid just now: one-way platforms, and pairs that a handler let pass.

use glam::Vec2;
use weft_data::ecs::SparseSet;

use super::{TouchKey, Touches};
use crate::physics::index::Part;
use crate::physics::space::{ColliderProxy, Space};
use crate::physics::tiles::{TileLayers, side_id};

/// How far something may have sunk into a one-way platform and still count as above it.
const SINKING: f32 = 0.3;

/// The share of a [`Space`] that can be read while the solver steps.
pub(in crate::physics) struct Filter<'a> {
    pub colliders: &'a SparseSet<ColliderProxy>,
    pub touches: &'a Touches,
    pub tiles: &'a TileLayers,
}

impl Space {
    pub(in crate::physics) fn filter(&self) -> Filter<'_> {
        Filter { colliders: &self.colliders, touches: &self.touches, tiles: &self.tiles }
    }
}

impl Filter<'_> {
    /// Whether two parts block each other in the step that they begin at these places.
    pub fn is_solid(&self, one: Part<'_>, other: Part<'_>) -> bool {
        if !one.proxy.collider.one_way && !other.proxy.collider.one_way {
            return self.passing(one, other).is_none();
        }
        match self.touches.get(&self.key(one, other, Vec2::ZERO)) {
            // A one-way platform is touched only from above, and then stays solid however deep a landing sinks in.
            Some(touch) => !touch.is_passing,
            None => {
                (!one.proxy.collider.one_way || is_above(other, one))
                    && (!other.proxy.collider.one_way || is_above(one, other))
            }
        }
    }

    /// The gap between two solid parts and the normal that points at the first, if they are within `reach` and
    /// meet anywhere but on a seam of tiles.
    pub fn contact(&self, one: Part<'_>, other: Part<'_>, reach: f32) -> Option<(f32, Vec2)> {
        // What passes through tiles touches them until it is out of them, so no side is covered for it.
        if !one.is_tile() && !other.is_tile() || self.passing(one, other).is_some() {
            return one.placed.gap_to(other.placed, reach);
        }
        let real = one.placed.contacts(other.placed, reach).filter(|contact| !self.is_ghost(one, other, *contact));
        real.map(|contact| (contact.gap, contact.normal)).min_by(|one, other| one.0.total_cmp(&other.0))
    }

    /// Which touch two parts make, if they meet with a normal that points at the first. A solid touches each line of
    /// a layer's sides apart, so that a wall is news to what stands on the floor. A sensor touches a surface as a whole.
    pub fn key(&self, one: Part<'_>, other: Part<'_>, normal: Vec2) -> TouchKey {
        let whole = TouchKey::new(one.proxy.entity, other.proxy.entity);
        let (tile, visitor, normal) = if other.is_tile() { (other, one, normal) } else { (one, other, -normal) };
        let (own, visiting) = (&tile.proxy.collider, &visitor.proxy.collider);
        if !tile.is_tile() || visitor.is_tile() || own.sensor || visiting.sensor || visiting.one_way {
            whole
        } else if own.one_way {
            TouchKey { side: side_id(tile, tile.top()), ..whole }
        } else {
            self.passing(one, other).unwrap_or_else(|| TouchKey { side: side_id(tile, normal), ..whole })
        }
    }

    /// The cancelled touch by which two colliders pass through each other.
    fn passing(&self, one: Part<'_>, other: Part<'_>) -> Option<TouchKey> {
        let mut of_pair = self.touches.range(TouchKey::new(one.proxy.entity, other.proxy.entity).all_sides());
        of_pair.find(|(_, touch)| touch.is_passing).map(|(key, _)| *key)
    }
}

fn is_above(thing: Part<'_>, platform: Part<'_>) -> bool {
    thing
        .placed
        .gap_to(platform.placed, f32::MAX)
        .is_some_and(|(gap, normal)| gap > -SINKING && platform.blocks_toward(normal))
}
