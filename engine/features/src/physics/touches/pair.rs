//! The narrow phase for touches: whether two parts touch at the end of a step, or met during it.

use glam::Vec2;
use rapier2d::prelude::ContactPair;

use crate::physics::shape::PosedShape;
use crate::physics::space::Space;
use crate::physics::state::{ColliderPart, PARTING_GAP, TOUCH_GAP, Touch, TouchKey};

/// A collider must be this deep in a sensor to touch it, so that lying flush against it does not count.
const SENSOR_DEPTH: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct FoundTouch {
    /// The fraction of the step after which the parts met.
    pub time: f32,
    pub touch: Touch,
}

impl FoundTouch {
    /// Merges the touch of another piece of the same tiles. The earliest piece gives the normal.
    pub fn merge(&mut self, other: Self) {
        let is_transient = self.touch.is_transient && other.touch.is_transient;
        if other.time < self.time {
            *self = other;
        }
        self.touch.is_transient = is_transient;
    }
}

impl Space {
    /// Both parts are at their poses at the step's end, and `motion` is the first's displacement relative to the
    /// second.
    pub(super) fn find_touch(
        &self,
        first: ColliderPart<'_>,
        second: ColliderPart<'_>,
        motion: Vec2,
    ) -> Option<(TouchKey, FoundTouch)> {
        let filter = self.contact_filter();
        let start = first.shifted(-motion);
        let has_sensor = first.proxy.collider.sensor || second.proxy.collider.sensor;
        let contact = if has_sensor {
            first.posed.gap_to(second.posed, 0.0).filter(|(gap, _)| *gap <= -SENSOR_DEPTH)
        } else {
            filter.contact(first, second, PARTING_GAP)
        };
        let keyed = contact.map(|(gap, normal)| (filter.key(first, second, normal), gap, normal));
        let known = keyed.and_then(|(key, ..)| self.touches.get(&key));
        let resting = keyed.filter(|(_, gap, _)| known.is_some() || *gap <= TOUCH_GAP).map(|(.., normal)| normal);
        let is_solved =
            !has_sensor && [first, second].iter().any(|part| self.is_dynamic(part.proxy) || part.proxy.is_character);
        let is_on_seam =
            |time: f32| !has_sensor && filter.contact(start.shifted(motion * time), second, TOUCH_GAP).is_none();
        let entry = if known.is_none() && !is_solved && motion != Vec2::ZERO {
            let is_tile = first.is_tile() || second.is_tile();
            start.posed.cast(motion, second.posed).filter(|(time, _)| !(is_tile && is_on_seam(*time)))
        } else {
            None
        };
        let (time, normal) = match (resting, entry) {
            (Some(normal), None) => (if is_solved { 1.0 } else { 0.0 }, normal),
            (Some(_), Some(entry)) => entry,
            (None, Some(entry)) if passes_through(start.posed, motion, entry.0, second.posed) => entry,
            (None, None) if is_solved => (1.0, self.bounce_normal(first, second)?),
            (None, _) => return None,
        };
        let key = filter.key(first, second, resting.unwrap_or(normal));
        let is_new = known.is_none();
        // A pair that is only leaving an old touch does not start a new one.
        if resting.is_none() && self.touches.contains_key(&key)
            || is_new && !has_sensor && !filter.is_solid(start, second)
        {
            return None;
        }
        // A collider that rises through a one-way platform, or slips off its edge, does not touch it.
        let is_on_top = |platform: ColliderPart<'_>, toward_other: Vec2| {
            !platform.proxy.collider.one_way
                || has_sensor
                || platform.blocks_toward(toward_other) && (!is_new || motion.dot(normal) <= TOUCH_GAP)
        };
        let touch = Touch {
            normal,
            bodies: [first, second].map(|part| part.proxy.owner.map(|(entity, _)| entity)),
            is_pass_through: known.is_some_and(|known| known.is_pass_through),
            is_transient: resting.is_none(),
        };
        (is_on_top(first, -normal) && is_on_top(second, normal)).then_some((key, FoundTouch { time, touch }))
    }

    /// The normal of a collision that the solver handled within the step, though the two are apart again.
    fn bounce_normal(&self, first: ColliderPart<'_>, second: ColliderPart<'_>) -> Option<Vec2> {
        // The solver's contacts between a character and scenery do not count, since the mover has replaced that move.
        if [(first, second), (second, first)]
            .iter()
            .any(|(one, other)| one.proxy.is_character && !self.is_dynamic(other.proxy))
        {
            return None;
        }
        let (own, other) = if first.is_tile() { (second, first) } else { (first, second) };
        let is_other = |handle| {
            let part = ColliderPart::of(&self.colliders, &self.solver.colliders[handle]);
            part.is_some_and(|part| (part.proxy.entity, part.tile_center) == (other.proxy.entity, other.tile_center))
        };
        let is_this_pair = |pair: &&ContactPair| {
            pair.has_any_active_contact() && (is_other(pair.collider1) || is_other(pair.collider2))
        };
        let pair = if other.is_tile() {
            self.solver.contact_pairs_with(own.proxy.handle).find(is_this_pair)?
        } else {
            self.solver.contact_pair(own.proxy.handle, other.proxy.handle).filter(is_this_pair)?
        };
        let (impulse, normal) = pair.max_impulse();
        let is_from_first = (pair.collider1 == own.proxy.handle) == (own.proxy.entity == first.proxy.entity);
        (impulse > 0.0).then_some(if is_from_first { -normal } else { normal })
    }
}

/// Distinguishes a crossing from a graze, by testing halfway between the mover's entry and exit.
fn passes_through(start: PosedShape<'_>, motion: Vec2, entry: f32, other: PosedShape<'_>) -> bool {
    let exit = 1.0 - start.shifted(motion).cast(-motion, other).map_or(0.0, |(fraction, _)| fraction);
    start.shifted(motion * f32::midpoint(entry, exit)).gap_to(other, 0.0).is_some_and(|(gap, _)| gap < -SENSOR_DEPTH)
}
