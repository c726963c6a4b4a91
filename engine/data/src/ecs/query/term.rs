//! The terms of a query: `&T`, `&mut T`, an `Option` of either, and the filters.

use std::marker::PhantomData;

use crate::ecs::storage::mask::{self, Mask};
use crate::ecs::storage::{Column, Rows, Storable};

/// Keeps the entities that have a `T`, without borrowing it. Its item is `()`.
pub struct With<T>(PhantomData<T>);

/// Keeps the entities that have no `T`. Its item is `()`.
pub struct Without<T>(PhantomData<T>);

/// Keeps the entities whose `T` was added or borrowed mutably since this query last ran, other than by this query.
/// Its item is `()`.
///
/// A query keeps one record for each system that runs it, so any number of queries and systems can watch one type. Its
/// first run in a world, and its first after a load, sees every entity. Since a run is recorded in the world,
/// [`World::iter`](crate::ecs::World::iter) cannot take this filter.
/// [`World::take_changed`](crate::ecs::World::take_changed) also reports removals.
pub struct Changed<T>(PhantomData<T>);

/// How a term selects entities, and whether it borrows its column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TermKind {
    Required,
    Optional,
    With,
    Without,
    Changed,
}

impl TermKind {
    #[inline]
    pub fn is_filter(self) -> bool {
        !matches!(self, Self::Required | Self::Optional)
    }

    /// The number of pages in which the term can match.
    #[inline]
    pub fn page_limit<T: Storable>(self, column: Option<&Column<T>>) -> usize {
        if matches!(self, Self::Required | Self::With) { column.map_or(0, Column::page_count) } else { usize::MAX }
    }

    /// The slots of a page that the term allows, as far as the presence of its type decides that.
    #[inline]
    pub fn allowed<T: Storable>(self, column: Option<&Column<T>>, page: usize) -> Mask {
        let present = || column.map_or(mask::EMPTY, |column| column.mask(page));
        match self {
            Self::Required | Self::With | Self::Changed => present(),
            Self::Optional => mask::FULL,
            Self::Without => present().map(|word| !word),
        }
    }
}

/// One element of a query's tuple.
pub trait Term {
    const KIND: TermKind;
    /// Whether an item takes no branch to make or use, so that a loop over a full page can vectorise.
    const VECTORISES: bool = true;
    type Stored: Storable;
    type Item<'a>;
    /// What the term borrows of one page.
    type Page<'a>;
    /// What the term copies out of the world for one visit of [`World::each_with_world`](crate::ecs::World::each_with_world).
    type Copy;

    /// Borrows a page in which `slots` will be visited. A filter gets no column.
    fn page<'a>(column: Option<&'a mut Column<Self::Stored>>, page: usize, slots: &Mask) -> Option<Self::Page<'a>>;
    fn item<'a>(page: &'a mut Self::Page<'_>, slot: usize) -> Self::Item<'a>;

    fn copy_out(row: Option<&Self::Stored>) -> Option<Self::Copy>;
    fn copied_item<'a>(row: Option<&'a Self::Stored>, copy: &'a mut Self::Copy) -> Option<Self::Item<'a>>;
    /// The row to write back, if the term is mutable.
    fn into_row(copy: Self::Copy) -> Option<Self::Stored>;
}

/// A [`Term`] that changes nothing in the world.
pub trait ReadTerm: Term {
    type SharedPage<'a>: Copy;

    fn shared_page(column: Option<&Column<Self::Stored>>, page: usize) -> Option<Self::SharedPage<'_>>;
    fn shared_item<'a>(page: Self::SharedPage<'a>, slot: usize) -> Self::Item<'a>;
}

/// A [`Term`] that borrows a component, and so can be made optional.
pub trait Borrow: Term {}

impl<T: Storable> Borrow for &T {}
impl<T: Storable> Borrow for &mut T {}

impl<T: Storable> Term for &T {
    const KIND: TermKind = TermKind::Required;
    type Stored = T;
    type Item<'a> = &'a T;
    type Page<'a> = &'a Rows<T>;
    type Copy = ();

    #[inline]
    fn page<'a>(column: Option<&'a mut Column<T>>, page: usize, _: &Mask) -> Option<&'a Rows<T>> {
        column?.rows(page)
    }

    #[inline]
    fn item<'a>(page: &'a mut &Rows<T>, slot: usize) -> &'a T {
        &page[slot]
    }

    fn copy_out(row: Option<&T>) -> Option<()> {
        row.map(|_| ())
    }

    fn copied_item<'a>(row: Option<&'a T>, (): &'a mut ()) -> Option<&'a T> {
        row
    }

    fn into_row((): ()) -> Option<T> {
        None
    }
}

impl<T: Storable> ReadTerm for &T {
    type SharedPage<'a> = &'a Rows<T>;

    #[inline]
    fn shared_page(column: Option<&Column<T>>, page: usize) -> Option<&Rows<T>> {
        column?.rows(page)
    }

    #[inline]
    fn shared_item<'a>(page: Self::SharedPage<'a>, slot: usize) -> Self::Item<'a> {
        &page[slot]
    }
}

impl<T: Storable> Term for &mut T {
    const KIND: TermKind = TermKind::Required;
    type Stored = T;
    type Item<'a> = &'a mut T;
    type Page<'a> = &'a mut Rows<T>;
    type Copy = T;

    #[inline]
    fn page<'a>(column: Option<&'a mut Column<T>>, page: usize, slots: &Mask) -> Option<&'a mut Rows<T>> {
        Some(column?.rows_mut(page, slots))
    }

    #[inline]
    fn item<'a>(page: &'a mut &mut Rows<T>, slot: usize) -> &'a mut T {
        &mut page[slot]
    }

    fn copy_out(row: Option<&T>) -> Option<T> {
        row.cloned()
    }

    fn copied_item<'a>(_: Option<&'a T>, copy: &'a mut T) -> Option<&'a mut T> {
        Some(copy)
    }

    fn into_row(copy: T) -> Option<T> {
        Some(copy)
    }
}

impl<B: Borrow> Term for Option<B> {
    const KIND: TermKind = TermKind::Optional;
    const VECTORISES: bool = false;
    type Stored = B::Stored;
    type Item<'a> = Option<B::Item<'a>>;
    type Page<'a> = Option<(Mask, B::Page<'a>)>;
    type Copy = Option<B::Copy>;

    #[inline]
    fn page<'a>(column: Option<&'a mut Column<B::Stored>>, page: usize, slots: &Mask) -> Option<Self::Page<'a>> {
        let present = mask::intersect([*slots, B::KIND.allowed(column.as_deref(), page)]);
        if mask::is_empty(&present) {
            return Some(None);
        }
        Some(Some((present, B::page(column, page, &present)?)))
    }

    #[inline]
    fn item<'a>(page: &'a mut Self::Page<'_>, slot: usize) -> Self::Item<'a> {
        match page {
            Some((present, rows)) if mask::has(present, slot) => Some(B::item(rows, slot)),
            _ => None,
        }
    }

    fn copy_out(row: Option<&B::Stored>) -> Option<Self::Copy> {
        Some(B::copy_out(row))
    }

    fn copied_item<'a>(row: Option<&'a B::Stored>, copy: &'a mut Self::Copy) -> Option<Self::Item<'a>> {
        Some(copy.as_mut().and_then(|copy| B::copied_item(row, copy)))
    }

    fn into_row(copy: Self::Copy) -> Option<B::Stored> {
        B::into_row(copy?)
    }
}

impl<T: Storable> ReadTerm for Option<&T> {
    type SharedPage<'a> = Option<(Mask, &'a Rows<T>)>;

    #[inline]
    fn shared_page(column: Option<&Column<T>>, page: usize) -> Option<Self::SharedPage<'_>> {
        Some(column.and_then(|column| Some((column.mask(page), column.rows(page)?))))
    }

    #[inline]
    fn shared_item<'a>(page: Self::SharedPage<'a>, slot: usize) -> Self::Item<'a> {
        page.filter(|(present, _)| mask::has(present, slot)).map(|(_, rows)| &rows[slot])
    }
}

macro_rules! filter_term {
    ($filter:ident) => {
        impl<T: Storable> Term for $filter<T> {
            const KIND: TermKind = TermKind::$filter;
            type Stored = T;
            type Item<'a> = ();
            type Page<'a> = ();
            type Copy = ();

            #[inline]
            fn page(_: Option<&mut Column<T>>, _: usize, _: &Mask) -> Option<()> {
                Some(())
            }

            #[inline]
            fn item((): &mut (), _: usize) {}

            fn copy_out(_: Option<&T>) -> Option<()> {
                Some(())
            }

            fn copied_item<'a>(_: Option<&'a T>, (): &'a mut ()) -> Option<()> {
                Some(())
            }

            fn into_row((): ()) -> Option<T> {
                None
            }
        }
    };
    ($filter:ident, read_only) => {
        filter_term!($filter);

        impl<T: Storable> ReadTerm for $filter<T> {
            type SharedPage<'a> = ();

            #[inline]
            fn shared_page(_: Option<&Column<T>>, _: usize) -> Option<()> {
                Some(())
            }

            #[inline]
            fn shared_item<'a>((): Self::SharedPage<'a>, _: usize) -> Self::Item<'a> {}
        }
    };
}

filter_term!(With, read_only);
filter_term!(Without, read_only);
filter_term!(Changed);
