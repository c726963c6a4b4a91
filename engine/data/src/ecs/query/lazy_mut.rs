//! The query term [`Mut`], which counts as a change only where it is written.

use std::ops::{Deref, DerefMut};

use super::term::{Borrow, Term, TermKind};
use crate::ecs::storage::mask::{Mask, PAGE_SLOTS};
use crate::ecs::storage::{Column, Storable};

/// Lends a `T` like `&mut T`, but counts as a change only once it is written through.
///
/// It suits a system that writes few of the entities that it visits: physics, the network, snapshots and
/// [`Changed`](super::Changed) all skip the others. Where nearly all are written, `&mut T` is faster.
pub struct Mut<'a, T>(MutTarget<'a, T>);

enum MutTarget<'a, T> {
    Row {
        column: &'a mut Column<T>,
        index: u32,
    },
    /// While the world is lent to the visitor, the first write makes a copy.
    Copy {
        row: &'a T,
        copy: &'a mut Option<T>,
    },
}

impl<T: Storable> Deref for Mut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match &self.0 {
            MutTarget::Row { column, index } => column.get(*index).expect("a query visits only occupied slots"),
            MutTarget::Copy { row, copy } => copy.as_ref().unwrap_or(row),
        }
    }
}

impl<T: Storable> DerefMut for Mut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        match &mut self.0 {
            MutTarget::Row { column, index } => column.get_mut(*index).expect("a query visits only occupied slots"),
            MutTarget::Copy { row, copy } => copy.get_or_insert_with(|| (*row).clone()),
        }
    }
}

impl<T: Storable> Borrow for Mut<'_, T> {}

impl<T: Storable> Term for Mut<'_, T> {
    const KIND: TermKind = TermKind::Required;
    type Stored = T;
    type Item<'a> = Mut<'a, T>;
    type Page<'a> = (&'a mut Column<T>, usize);
    type Copy = Option<T>;

    #[inline]
    fn page<'a>(column: Option<&'a mut Column<T>>, page: usize, _: &Mask) -> Option<Self::Page<'a>> {
        Some((column?, page))
    }

    #[inline]
    fn item<'a>((column, page): &'a mut Self::Page<'_>, slot: usize) -> Mut<'a, T> {
        Mut(MutTarget::Row { column, index: (*page * PAGE_SLOTS + slot) as u32 })
    }

    fn copy_out(row: Option<&T>) -> Option<Option<T>> {
        row.map(|_| None)
    }

    fn copied_item<'a>(row: Option<&'a T>, copy: &'a mut Option<T>) -> Option<Mut<'a, T>> {
        Some(Mut(MutTarget::Copy { row: row?, copy }))
    }

    fn into_row(copy: Option<T>) -> Option<T> {
        copy
    }
}
