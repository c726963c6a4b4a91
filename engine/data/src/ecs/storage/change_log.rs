//! Hands a column's dirty slots to any number of readers, to each reader once.

use std::panic::Location;

use super::BitSet;

/// Identifies code that asks what has changed. Readers with different names take nothing from each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChangeReader(ReaderKey);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ReaderKey {
    Named(&'static str),
    Query { location: &'static Location<'static>, system: Option<usize> },
}

impl ChangeReader {
    /// A reader with a name of its own, such as its system's.
    pub const fn new(name: &'static str) -> Self {
        Self(ReaderKey::Named(name))
    }

    /// The reader of the query that stands at the caller's source location. Each system has its own, so that a
    /// helper function can serve several.
    #[track_caller]
    #[inline]
    pub(in crate::ecs) fn of_caller(system: Option<usize>) -> Self {
        Self(ReaderKey::Query { location: Location::caller(), system })
    }
}

/// The dirty slots that have left a column's pages, and that some reader has yet to take.
#[derive(Clone, Default)]
pub struct ChangeLog {
    /// Every slot that was ever dirty, which is what a reader gets at its first call.
    ever: BitSet,
    unread: Vec<(ChangeReader, BitSet)>,
}

impl ChangeLog {
    /// Queues `dirty` for the other readers, and returns it with what was queued for `reader`.
    pub fn take(&mut self, reader: ChangeReader, mut dirty: BitSet) -> BitSet {
        self.ever.add_all(&dirty);
        let mut backlog = None;
        for (other, unread) in &mut self.unread {
            if *other == reader {
                backlog = Some(std::mem::take(unread));
            } else {
                unread.add_all(&dirty);
            }
        }
        let Some(backlog) = backlog else {
            self.unread.push((reader, BitSet::default()));
            return self.ever.clone();
        };
        dirty.add_all(&backlog);
        dirty
    }
}
