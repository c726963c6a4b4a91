//! The query term [`Mut`], which counts as a change only where it is written.

use std::ops::{Deref, DerefMut};

use super::term::{Borrow, Term, TermKind};
use crate::ecs::storage::mask::Mask;
use crate::ecs::storage::{Column, PageEntry, Storable};

/// Lends a `T` like `&mut T`, but counts as a change only once it is written through.
///
/// It suits a system that writes few of the entities that it visits: physics, the network, snapshots and
/// [`Changed`](super::Changed) all skip the others. Where nearly all are written, `&mut T` is faster.
pub struct Mut<'a, T>(MutTarget<'a, T>);

enum MutTarget<'a, T> {
    Row {
        page: &'a mut PageEntry<T>,
        slot: usize,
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
            MutTarget::Row { page, slot } => page.row(*slot).expect("a query visits only occupied slots"),
            MutTarget::Copy { row, copy } => copy.as_ref().unwrap_or(row),
        }
    }
}

impl<T: Storable> DerefMut for Mut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        match &mut self.0 {
            MutTarget::Row { page, slot } => page.row_mut(*slot),
            MutTarget::Copy { row, copy } => copy.get_or_insert_with(|| (*row).clone()),
        }
    }
}

impl<T: Storable> Borrow for Mut<'_, T> {}

impl<T: Storable> Term for Mut<'_, T> {
    const KIND: TermKind = TermKind::Required;
    const VECTORISES: bool = false;
    type Stored = T;
    type Item<'a> = Mut<'a, T>;
    type Page<'a> = &'a mut PageEntry<T>;
    type Copy = Option<T>;

    #[inline]
    fn page<'a>(column: Option<&'a mut Column<T>>, page: usize, _: &Mask) -> Option<Self::Page<'a>> {
        column?.entry_mut(page)
    }

    #[inline]
    fn item<'a>(page: &'a mut Self::Page<'_>, slot: usize) -> Mut<'a, T> {
        Mut(MutTarget::Row { page, slot })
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
