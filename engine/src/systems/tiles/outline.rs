//! Merges shapes into their outline. Sides that lie back to back cancel, and those in a line become one.

use std::collections::BTreeMap;

use glam::Vec2;

/// Corners are rounded to this many parts of a pixel, so that lying on one line is a matter of whole numbers.
const FINENESS: f32 = 16.0;

/// A straight stretch of an outline. What it bounds lies to its right, as y runs down.
#[derive(Debug, PartialEq)]
pub(super) struct Stretch {
    pub from: Vec2,
    pub to: Vec2,
    /// Of the shapes that it bounds.
    pub kind: usize,
}

/// The start or the end of a side: its point, its kind, and how the count of sides changes there.
type Event = ([i64; 2], usize, i32);

/// The sides so far, by the direction and the offset of their line.
#[derive(Default)]
pub(super) struct Outline(BTreeMap<([i64; 2], i128), Vec<Event>>);

impl Outline {
    /// The corners may go round either way.
    pub fn add_polygon(&mut self, corners: &[Vec2], kind: usize) {
        let sides = || corners.iter().copied().zip(corners.iter().copied().cycle().skip(1));
        let is_clockwise = sides().map(|(from, to)| (from - corners[0]).perp_dot(to - corners[0])).sum::<f32>() > 0.0;
        for (from, to) in sides() {
            if is_clockwise { self.add_side(from, to, kind) } else { self.add_side(to, from, kind) }
        }
    }

    pub fn add_side(&mut self, from: Vec2, to: Vec2, kind: usize) {
        let [from, to] =
            [from, to].map(|point| point.to_array().map(|part| (part * FINENESS).round().clamp(-1e12, 1e12) as i64));
        if from == to {
            return;
        }
        let way = [0, 1].map(|axis| from.max(to)[axis] - from.min(to)[axis]);
        let way = way.map(|part| part / greatest_divisor(way[0], way[1].abs()));
        let offset = i128::from(way[0]) * i128::from(from[1]) - i128::from(way[1]) * i128::from(from[0]);
        self.0.entry((way, offset)).or_default().extend([(from, kind, 1), (to, kind, -1)]);
    }

    pub fn into_stretches(self) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        for mut events in self.0.into_values() {
            events.sort_unstable_by_key(|(point, ..)| *point);
            // For each kind, how many more sides run along the line than against it.
            let (mut counts, mut open) = (BTreeMap::<usize, i32>::new(), None);
            for here in events.chunk_by(|one, other| one.0 == other.0) {
                here.iter().for_each(|(_, kind, change)| *counts.entry(*kind).or_default() += change);
                let sign = counts.values().sum::<i32>().signum();
                let exposed =
                    counts.iter().find(|(_, count)| sign != 0 && count.signum() == sign).map(|(kind, _)| (*kind, sign));
                let point = Vec2::from(here[0].0.map(|part| part as f32 / FINENESS));
                if let Some((start, (kind, sign))) = open.take_if(|(_, known)| Some(*known) != exposed) {
                    let (from, to) = if sign > 0 { (start, point) } else { (point, start) };
                    stretches.push(Stretch { from, to, kind });
                }
                open = open.or(exposed.map(|exposed| (point, exposed)));
            }
        }
        stretches
    }
}

fn greatest_divisor(one: i64, other: i64) -> i64 {
    if other == 0 { one } else { greatest_divisor(other, one % other) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::Rect;

    #[test]
    fn a_row_of_boxes_has_four_sides_and_a_change_of_kind_adds_no_inner_wall() {
        let sides = |kinds: [usize; 3]| {
            let mut outline = Outline::default();
            for (place, kind) in [0.0, 8.0, 16.0].into_iter().zip(kinds) {
                outline.add_polygon(
                    &Rect { min: Vec2::new(place, 0.0), max: Vec2::new(place + 8.0, 8.0) }.corners(),
                    kind,
                );
            }
            outline.into_stretches()
        };
        let plain = sides([0, 0, 0]);
        assert_eq!(plain.len(), 4);
        assert!(plain.contains(&Stretch { from: Vec2::ZERO, to: Vec2::new(24.0, 0.0), kind: 0 }));
        assert_eq!(sides([0, 0, 1]).len(), 6);
    }
}
