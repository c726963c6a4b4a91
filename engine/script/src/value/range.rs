//! Ranges, and Rhai's rules for indices: a negative one counts from the end.

use std::ops::Range;

/// What `a..b` and `range` make.
#[derive(Clone, Debug, PartialEq)]
pub enum ScriptRange {
    /// `start..end`, or `start..=end`.
    #[expect(missing_docs, reason = "the comment shows them")]
    Ints { start: i64, end: i64, is_inclusive: bool },
    /// From the first number, up to but not including the second, in steps of the third.
    IntSteps(i64, i64, i64),
    /// The same with floats.
    FloatSteps(f32, f32, f32),
}

impl ScriptRange {
    /// The index that `index` means among `len` items, if there is such an item.
    #[inline]
    pub(crate) fn index(len: usize, index: i64) -> Option<usize> {
        let index = if index < 0 { index + len as i64 } else { index };
        (0..len as i64).contains(&index).then_some(index as usize)
    }

    /// Up to `count` of `len` items, from `start` on.
    pub(crate) fn span(len: usize, start: i64, count: i64) -> Range<usize> {
        let len = len as i64;
        let start = if start < 0 { start + len } else { start }.clamp(0, len);
        start as usize..(start + count.clamp(0, len - start)) as usize
    }

    /// The start and the count of the items that a range selects. In a function's range, nothing counts from the end.
    pub(crate) fn start_and_count(&self) -> Option<(i64, i64)> {
        let Self::Ints { start, end, is_inclusive } = *self else { return None };
        let start = start.max(0);
        Some((start, end.saturating_add(is_inclusive.into()).max(start) - start))
    }
}
