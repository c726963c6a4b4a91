//! Finds what has changed between two versions of a text.

use std::ops::Range;

/// Where the lines of an old text are in a new one.
pub struct LineMap {
    /// For each old line: its new number, and whether it is unchanged. Empty if the texts are equal.
    lines: Vec<(usize, bool)>,
}

impl LineMap {
    /// Compares the texts by line.
    pub fn new(old: &str, new: &str) -> Self {
        let mut lines = Vec::new();
        if old == new {
            return Self { lines };
        }
        // The last line counts even if it is empty or has no line break.
        let (old, new) = (format!("{old}\n"), format!("{new}\n"));
        let patch = diffy::DiffOptions::new().set_context_len(old.len() + new.len()).create_patch(&old, &new);
        let all: Vec<_> = patch.hunks().iter().flat_map(diffy::Hunk::lines).collect();
        let is_common = |line: &diffy::Line<'_, str>| matches!(line, diffy::Line::Context(_));
        let mut next = 0;
        for run in all.chunk_by(|one, other| is_common(one) == is_common(other)) {
            let old_count = run.iter().filter(|line| !matches!(line, diffy::Line::Insert(_))).count();
            let new_count = run.iter().filter(|line| !matches!(line, diffy::Line::Delete(_))).count();
            let last = new_count.saturating_sub(1);
            lines.extend((0..old_count).map(|index| (next + index.min(last), is_common(run[0]))));
            next += new_count;
        }
        Self { lines }
    }

    /// The new number of an old line, unless the line has changed.
    pub fn unchanged(&self, line: usize) -> Option<usize> {
        self.lines.get(line).map_or(Some(line), |&(new, is_unchanged)| is_unchanged.then_some(new))
    }

    /// The new number of an old line, or of the line that took its place.
    pub fn nearest(&self, line: usize) -> usize {
        self.lines.get(line).map_or(line, |&(new, _)| new)
    }
}

/// The part of `new` that is left without the start and the end that it shares with `old`.
pub fn changed_range(old: &str, new: &str) -> Range<usize> {
    let shared_bytes = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(one, other)| one == other).map(|(letter, _)| letter.len_utf8()).sum()
    };
    // The end comes first, so that a line that was added or removed belongs to the end of the line before it.
    let end = shared_bytes(&mut old.chars().rev().zip(new.chars().rev()));
    let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
    shared_bytes(&mut old.chars().zip(new.chars()))..new.len()
}
