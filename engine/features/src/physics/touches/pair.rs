//! Whether two parts touch at the end of a step, or have met during it.

use glam::Vec2;
use rapier2d::prelude::ContactPair;

use super::{PARTING_GAP, TOUCH_GAP, Touch, TouchKey};
use crate::physics::index::Part;
use crate::physics::shape::Placed;
use crate::physics::space::Space;

/// A sensor must be entered. Lying flush against it is not enough.
const SENSOR_DEPTH: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Meeting {
    /// The part of the step after which they met.
    pub time: f32,
    pub touch: Touch,
}

impl Meeting {
    /// Adds another piece of the same tiles. The first to be met gives the normal.
    pub fn join(&mut self, other: Self) {
        let is_fleeting = self.touch.is_fleeting && other.touch.is_fleeting;
        if other.time < self.time {
            *self = other;
        }
        self.touch.is_fleeting = is_fleeting;
    }
}

impl Space {
    /// Both parts are where the step ends, and `motion` is how far the first came as the second saw it.
    pub(super) fn meeting(&self, first: Part<'_>, second: Part<'_>, motion: Vec2) -> Option<(TouchKey, Meeting)> {
        let (filter, start) = (self.filter(), first.shifted(-motion));
        let has_sensor = first.proxy.collider.sensor || second.proxy.collider.sensor;
        let contact = if has_sensor {
            first.placed.gap_to(second.placed, 0.0).filter(|(gap, _)| *gap <= -SENSOR_DEPTH)
        } else {
            filter.contact(first, second, PARTING_GAP)
        };
        let lasting = contact.map(|(gap, normal)| (filter.key(first, second, normal), gap, normal));
        let known = lasting.and_then(|(key, ..)| self.touches.get(&key));
        let resting = lasting.filter(|(_, gap, _)| known.is_some() || *gap <= TOUCH_GAP).map(|(.., normal)| normal);
        let is_solved =
            !has_sensor && [first, second].iter().any(|part| self.is_dynamic(part.proxy) || part.proxy.is_character);
        let is_on_seam =
            |time: f32| !has_sensor && filter.contact(start.shifted(motion * time), second, TOUCH_GAP).is_none();
        let entry = if known.is_none() && !is_solved && motion != Vec2::ZERO {
            let is_tile = first.is_tile() || second.is_tile();
            start.placed.cast(motion, second.placed).filter(|(time, _)| !(is_tile && is_on_seam(*time)))
        } else {
            None
        };
        let (time, normal) = match (resting, entry) {
            (Some(normal), None) => (if is_solved { 1.0 } else { 0.0 }, normal),
            (Some(_), Some(entry)) => entry,
            (None, Some(entry)) => {
                Some(entry).filter(|(time, _)| passes_through(start.placed, motion, *time, second.placed))?
            }
            (None, None) if is_solved => (1.0, self.bounce(first, second)?),
            (None, None) => return None,
        };
        let key = filter.key(first, second, resting.unwrap_or(normal));
        let is_new = known.is_none();
        // What is only leaving a touch has not met anew.
        if resting.is_none() && self.touches.contains_key(&key)
            || is_new && !has_sensor && !filter.is_solid(start, second)
        {
            return None;
        }
        // Whatever rises through a one-way platform, or slips off its edge, does not touch it.
        let is_on_top = |platform: Part<'_>, toward_other: Vec2| {
            !platform.proxy.collider.one_way
                || has_sensor
                || platform.blocks_toward(toward_other) && (!is_new || motion.dot(normal) <= TOUCH_GAP)
        };
        let touch = Touch {
            normal,
            bodies: [first, second].map(|part| part.proxy.owner.map(|(entity, _)| entity)),
            is_passing: known.is_some_and(|known| known.is_passing),
            is_fleeting: resting.is_none(),
        };
        (is_on_top(first, -normal) && is_on_top(second, normal)).then_some((key, Meeting { time, touch }))
    }

    /// The normal of a collision that the solver handled within the step, though the two are apart again.
    fn bounce(&self, first: Part<'_>, second: Part<'_>) -> Option<Vec2> {
        // The solver's word on a character and scenery is not what happened.
        if [(first, second), (second, first)]
            .iter()
            .any(|(one, other)| one.proxy.is_character && !self.is_dynamic(other.proxy))
        {
            return None;
        }
        let (own, other) = if first.is_tile() { (second, first) } else { (first, second) };
        let is_other = |handle| {
            let part = Part::of(&self.colliders, &self.solver.colliders[handle]);
            part.is_some_and(|part| (part.proxy.entity, part.tile_center) == (other.proxy.entity, other.tile_center))
        };
        let is_this_pair = |pair: &&ContactPair| {
            pair.has_any_active_contact() && (is_other(pair.collider1) || is_other(pair.collider2))
        };
        let pair = match other.is_tile() {
            true => self.solver.contact_pairs_with(own.proxy.handle).find(is_this_pair),
            false => self.solver.contact_pair(own.proxy.handle, other.proxy.handle).filter(is_this_pair),
        }?;
        let (impulse, normal) = pair.max_impulse();
        let is_from_first = (pair.collider1 == own.proxy.handle) == (own.proxy.entity == first.proxy.entity);
        (impulse > 0.0).then_some(if is_from_first { -normal } else { normal })
    }
}

/// Tells a crossing from a graze, by looking halfway between where the mover enters and where it leaves.
fn passes_through(start: Placed<'_>, motion: Vec2, entry: f32, other: Placed<'_>) -> bool {
    let exit = 1.0 - start.shifted(motion).cast(-motion, other).map_or(0.0, |(part, _)| part);
    start.shifted(motion * f32::midpoint(entry, exit)).gap_to(other, 0.0).is_some_and(|(gap, _)| gap < -SENSOR_DEPTH)
}
