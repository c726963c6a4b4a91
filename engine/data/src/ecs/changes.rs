//! Change detection: which entities had a component added, written or removed since a reader last asked.
//! A mutable borrow counts as a write. A snapshot keeps what each reader has yet to take; a saved game does not, so
//! after a load every entity counts as changed.

use super::storage::{AnyColumn, HasParent, Node};
use super::{BitSet, ChangeReader, Storable, World};

impl World {
    /// The indices at which a `T` was added, written or removed since `reader` last asked.
    pub fn take_changed<T: Storable>(&mut self, reader: ChangeReader) -> BitSet {
        self.column_mut::<T>().map(|column| column.take_changed(reader)).unwrap_or_default()
    }

    /// [`World::take_changed`] for the component called `name`.
    pub fn take_changed_component(&mut self, name: &str, reader: ChangeReader) -> BitSet {
        self.column_id(name).map(|column| self.columns[column.0].take_changed(reader)).unwrap_or_default()
    }

    /// The indices at which an entity was spawned, despawned, tagged, untagged or relinked in the tree.
    pub fn take_changed_structure(&mut self, reader: ChangeReader) -> BitSet {
        let nodes = self.take_changed::<Node>(reader);
        self.tags.values_mut().fold(nodes, |changed, tag| changed.or(&tag.take_changed(reader)))
    }

    /// The indices of the entities that got another parent, or lost theirs.
    pub fn take_reparented(&mut self, reader: ChangeReader) -> BitSet {
        self.take_changed::<HasParent>(reader)
    }

    /// Says which system the queries that follow belong to. A [`Changed`](super::Changed) query keeps a record for each.
    #[inline]
    pub fn set_running_system(&mut self, system: Option<usize>) {
        self.running_system = system;
    }

    /// The number that `reader` last left in this world, or 0. A reader that lives outside the game counts its
    /// visits here, to notice that the world was replaced or rewound.
    pub fn cursor(&self, reader: ChangeReader) -> u64 {
        self.cursors.iter().find(|(owner, _)| *owner == reader).map_or(0, |(_, cursor)| *cursor)
    }

    /// Leaves a number for [`World::cursor`].
    pub fn set_cursor(&mut self, reader: ChangeReader, cursor: u64) {
        self.cursors.retain(|(owner, _)| *owner != reader);
        self.cursors.push((reader, cursor));
    }
}
