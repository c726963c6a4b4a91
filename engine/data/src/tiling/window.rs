//! A block of painted cells as patterns see them, and the matching of a pattern.

use glam::IVec2;

use super::rule::RuleEdge;
use super::rule_set::{CompiledRule, PAINTED, TagBits};

/// The tags of each cell of a block.
pub(super) struct CellWindow {
    min: IVec2,
    width: i32,
    bits: Vec<TagBits>,
    /// The first and the last cell inside the layer's edge, if it has one.
    area: Option<(IVec2, IVec2)>,
    /// The union of all bits.
    present: TagBits,
}

impl CellWindow {
    /// `painted` must lie from `min` to `max`.
    pub fn new(
        (min, max): (IVec2, IVec2),
        area: Option<(IVec2, IVec2)>,
        painted: impl Iterator<Item = (IVec2, TagBits)>,
    ) -> Self {
        let size = max - min + 1;
        let mut window = Self { min, width: size.x, bits: vec![0; size.element_product() as usize], area, present: 0 };
        for (cell, bits) in painted {
            let slot = window.slot(cell);
            window.bits[slot] = bits;
            window.present |= bits;
        }
        window
    }

    /// Whether the pattern could be found anywhere in the block.
    pub fn may_match(&self, rule: &CompiledRule) -> bool {
        let available = self.present | rule.beyond_edge;
        rule.conditions.iter().all(|(_, bit, is_wanted)| !is_wanted || available & bit != 0)
    }

    /// Whether the pattern, mirrored by the signs of `mirror`, is found at a cell.
    pub fn matches(&self, rule: &CompiledRule, edge: RuleEdge, cell: IVec2, mirror: IVec2) -> bool {
        let holds = |bits: TagBits, bit: TagBits, is_wanted: bool| (bits & bit != 0) == is_wanted;
        let mut conditions =
            rule.conditions.iter().map(|(step, bit, is_wanted)| (cell + step * mirror, *bit, *is_wanted));
        if self.is_inside(cell) {
            return conditions.all(|(other, bit, is_wanted)| {
                self.seen_from_inside(other, rule, edge).is_some_and(|bits| holds(bits, bit, is_wanted))
            });
        }
        // Without this, a rule for empty cells would fill the endless plane.
        let is_painted_outside = |other: IVec2| self.get(other) & PAINTED != 0 && !self.is_inside(other);
        conditions.clone().all(|(other, bit, is_wanted)| holds(self.get(other), bit, is_wanted))
            && (is_painted_outside(cell) || conditions.any(|(other, ..)| is_painted_outside(other)))
    }

    #[inline]
    fn seen_from_inside(&self, cell: IVec2, rule: &CompiledRule, edge: RuleEdge) -> Option<TagBits> {
        let bits = self.get(cell);
        if bits != 0 || self.is_inside(cell) {
            return Some(bits);
        }
        match edge {
            RuleEdge::Empty => Some(0),
            RuleEdge::Repeat => self.area.map(|(first, last)| self.get(cell.clamp(first, last))),
            RuleEdge::Painted => Some(rule.beyond_edge),
            RuleEdge::Skip => None,
        }
    }

    #[inline]
    fn is_inside(&self, cell: IVec2) -> bool {
        self.area.is_some_and(|(first, last)| cell.cmpge(first).all() && cell.cmple(last).all())
    }

    #[inline]
    fn get(&self, cell: IVec2) -> TagBits {
        self.bits[self.slot(cell)]
    }

    #[inline]
    fn slot(&self, cell: IVec2) -> usize {
        let inside = cell - self.min;
        (inside.y * self.width + inside.x) as usize
    }
}
