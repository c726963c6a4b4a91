//! Typed queries: intersect the columns' masks, then run straight over the rows wherever a mask word is full.

mod lazy_mut;
mod term;

use super::storage::mask::{self, PAGE_SLOTS};
use super::storage::{AnyColumn, Rows};
use super::{BitSet, ChangeReader, World};
use crate::schema::Entity;
pub use lazy_mut::Mut;
pub use term::{Changed, With, Without};
use term::{ReadTerm, Term, TermKind};

impl World {
    /// Visits each entity that matches `Q`, by ascending index.
    ///
    /// # Panics
    /// If `Q` borrows one type twice.
    #[inline]
    #[track_caller]
    pub fn each<Q: Query>(&mut self, visit: impl FnMut(Entity, Q::Item<'_>)) {
        Q::run(self, ChangeReader::of_caller(self.running_system), visit);
    }

    /// Like [`World::each`], and `visit` can also read the whole world, other entities included.
    ///
    /// For that, each `&mut` item is a copy that is written back when its visit ends. So the world shows the
    /// visited entity as it was before this visit, and earlier entities as their visits left them.
    ///
    /// # Panics
    /// If `Q` borrows one type twice.
    #[track_caller]
    pub fn each_with_world<Q: Query>(&mut self, visit: impl FnMut(&World, Entity, Q::Item<'_>)) {
        Q::run_with_world(self, ChangeReader::of_caller(self.running_system), visit);
    }

    /// Reads each entity that matches `Q`, by ascending index.
    pub fn iter<Q: ReadQuery>(&self) -> impl Iterator<Item = (Entity, Q::Item<'_>)> {
        Q::read(self, None)
    }

    /// Like [`World::iter`], without the entities in `skipped`, at no cost for each of those.
    pub fn iter_except<'a, Q: ReadQuery>(&'a self, skipped: &'a BitSet) -> impl Iterator<Item = (Entity, Q::Item<'a>)> {
        Q::read(self, Some(skipped))
    }

    /// Narrows `matches` to the indices that a term allows.
    fn narrow<T: Term>(&mut self, matches: BitSet, reader: ChangeReader) -> BitSet {
        match T::KIND {
            TermKind::Optional => matches,
            TermKind::Required | TermKind::With => matches.and(&self.holders_of::<T::Stored>()),
            TermKind::Without => matches.without(&self.holders_of::<T::Stored>()),
            TermKind::Changed => {
                matches.and(&self.holders_of::<T::Stored>()).and(&self.take_changed::<T::Stored>(reader))
            }
        }
    }

    /// Keeps a query's own writes from counting as changes at its next run.
    #[inline]
    fn skip_own_changes<T: Term>(&mut self, reader: ChangeReader) {
        if T::KIND == TermKind::Changed {
            self.take_changed::<T::Stored>(reader);
        }
    }

    /// The column that a term borrows, if it is no filter.
    #[inline]
    fn borrowed_column<T: Term>(&mut self) -> Option<usize> {
        if T::KIND.is_filter() { None } else { Some(self.ensure_column::<T::Stored>()) }
    }
}

/// A term, or a tuple of up to eight. A term is `&T`, `&mut T`, [`Mut`], an `Option` of one of those,
/// [`With`], [`Without`] or [`Changed`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query",
    note = "each term is `&T`, `&mut T`, `Mut<T>`, an `Option` of one of those, `With<T>`, `Without<T>` or `Changed<T>`",
    note = "so write `Option<&T>` and not `Option<T>`, and `With<T>` and not `With<&T>`"
)]
pub trait Query {
    /// What the query yields for one entity.
    type Item<'a>;

    /// Implements [`World::each`].
    fn run(world: &mut World, reader: ChangeReader, visit: impl FnMut(Entity, Self::Item<'_>));

    /// Implements [`World::each_with_world`].
    fn run_with_world(world: &mut World, reader: ChangeReader, visit: impl FnMut(&World, Entity, Self::Item<'_>));
}

/// A [`Query`] with no `&mut`, [`Mut`] or [`Changed`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a read-only query",
    note = "`iter` takes `&T`, `Option<&T>`, `With<T>` and `Without<T>`; use `each` for `&mut T`, `Mut<T>` and `Changed<T>`"
)]
pub trait ReadQuery: Query {
    /// Implements [`World::iter`].
    fn read<'a>(world: &'a World, skipped: Option<&'a BitSet>) -> impl Iterator<Item = (Entity, Self::Item<'a>)>;
}

#[inline]
fn entity_in(page: usize, generations: &Rows<u32>, slot: usize) -> Entity {
    Entity { index: (page * PAGE_SLOTS + slot) as u32, generation: generations[slot] }
}

/// Borrows the columns of the query `Q`, all at once.
#[inline]
fn borrow_columns<Q, const N: usize>(
    columns: &mut [Box<dyn AnyColumn>],
    indices: [Option<usize>; N],
) -> [Option<&mut dyn AnyColumn>; N] {
    let mut terms: [usize; N] = std::array::from_fn(|term| term);
    terms.sort_unstable_by_key(|&term| indices[term]);
    let mut borrowed = [const { None }; N];
    let mut rest = columns.iter_mut();
    let mut next = 0;
    for term in terms {
        if let Some(index) = indices[term] {
            let Some(skipped) = index.checked_sub(next) else {
                panic!("the query `{}` borrows one type twice", std::any::type_name::<Q>());
            };
            borrowed[term] = rest.nth(skipped).map(|column| &mut **column);
            next = index + 1;
        }
    }
    borrowed
}

macro_rules! tuple_query {
    ($($term:ident)*) => {
        #[expect(non_snake_case, reason = "each type parameter also names its column")]
        impl<$($term: Term),*> Query for ($($term,)*) {
            type Item<'a> = ($($term::Item<'a>,)*);

            #[inline]
            fn run(world: &mut World, reader: ChangeReader, mut visit: impl FnMut(Entity, Self::Item<'_>)) {
                // Filters are applied first, since they may name a column that another term borrows.
                let mut filtered = None;
                $(if $term::KIND.is_filter() {
                    let matches = filtered.unwrap_or_else(|| world.slots.alive());
                    filtered = Some(world.narrow::<$term>(matches, reader));
                })*
                let has_required = [$($term::KIND),*].contains(&TermKind::Required);
                let indices = [$(world.borrowed_column::<$term>()),*];
                let [$($term),*] = borrow_columns::<Self, _>(&mut world.columns, indices);
                $(let mut $term = $term.and_then(<dyn AnyColumn>::typed_mut::<$term::Stored>);)*
                let pages = world.slots.page_count()$(.min(
                    if $term::KIND.is_filter() { usize::MAX } else { $term::KIND.page_limit($term.as_deref()) }
                ))*;
                for page in 0..pages {
                    let candidates = match &filtered {
                        Some(matches) => matches.page(page),
                        None if has_required => mask::FULL,
                        None => world.slots.mask(page),
                    };
                    let slots = mask::intersect([candidates, $(
                        if $term::KIND.is_filter() { mask::FULL } else { $term::KIND.allowed($term.as_deref(), page) }
                    ),*]);
                    if mask::is_empty(&slots) {
                        continue;
                    }
                    let Some(generations) = world.slots.generations(page) else { continue };
                    $(let Some(mut $term) = $term::page($term.as_deref_mut(), page, &slots) else { continue };)*
                    let visit_slot = |slot| {
                        visit(entity_in(page, generations, slot), ($($term::item(&mut $term, slot),)*));
                    };
                    if const { $($term::VECTORISES)&&* } {
                        mask::visit_slots(slots, visit_slot);
                    } else {
                        mask::visit_slots_singly(slots, visit_slot);
                    }
                }
                $(world.skip_own_changes::<$term>(reader);)*
            }

            fn run_with_world(
                world: &mut World,
                reader: ChangeReader,
                mut visit: impl FnMut(&World, Entity, Self::Item<'_>),
            ) {
                // Two copies of one row would overwrite each other, so this too refuses to borrow a type twice.
                let indices = [$(world.borrowed_column::<$term>()),*];
                borrow_columns::<Self, _>(&mut world.columns, indices);
                let mut matches = world.slots.alive();
                $(matches = world.narrow::<$term>(matches, reader);)*
                for index in matches.iter() {
                    let Some(entity) = world.entity_at(index) else { continue };
                    $(let Some(mut $term) = $term::copy_out(world.get(entity)) else { continue };)*
                    {
                        $(let Some($term) = $term::copied_item(world.get(entity), &mut $term) else { continue };)*
                        visit(world, entity, ($($term,)*));
                    }
                    $(if let Some(row) = $term::into_row($term) {
                        world.insert(entity, row);
                    })*
                }
                $(world.skip_own_changes::<$term>(reader);)*
            }
        }

        #[expect(non_snake_case, reason = "each type parameter also names its column")]
        impl<$($term: ReadTerm),*> ReadQuery for ($($term,)*) {
            fn read<'a>(world: &'a World, skipped: Option<&'a BitSet>) -> impl Iterator<Item = (Entity, Self::Item<'a>)> {
                $(let $term = world.column::<$term::Stored>();)*
                let has_required = [$($term::KIND),*].contains(&TermKind::Required);
                let items_of = move |page| {
                    let candidates = if has_required { mask::FULL } else { world.slots.mask(page) };
                    let wanted = skipped.map_or(mask::FULL, |skipped| skipped.page(page).map(|word| !word));
                    let slots = mask::intersect([candidates, wanted, $($term::KIND.allowed($term, page)),*]);
                    let generations = world.slots.generations(page)?;
                    $(let $term = $term::shared_page($term, page)?;)*
                    let item = move |slot| (entity_in(page, generations, slot), ($($term::shared_item($term, slot),)*));
                    Some(mask::slots(slots).map(item))
                };
                let pages = world.slots.page_count()$(.min($term::KIND.page_limit($term)))*;
                (0..pages).filter_map(items_of).flatten()
            }
        }
    };
}

tuple_query!(A);
tuple_query!(A B);
tuple_query!(A B C);
tuple_query!(A B C D);
tuple_query!(A B C D E);
tuple_query!(A B C D E F);
tuple_query!(A B C D E F G);
tuple_query!(A B C D E F G H);

impl<T: Term> Query for T {
    type Item<'a> = <T as Term>::Item<'a>;

    #[inline]
    fn run(world: &mut World, reader: ChangeReader, mut visit: impl FnMut(Entity, Self::Item<'_>)) {
        <(T,)>::run(world, reader, |entity, (item,)| visit(entity, item));
    }

    fn run_with_world(world: &mut World, reader: ChangeReader, mut visit: impl FnMut(&World, Entity, Self::Item<'_>)) {
        <(T,)>::run_with_world(world, reader, |world, entity, (item,)| visit(world, entity, item));
    }
}

impl<T: ReadTerm> ReadQuery for T {
    fn read<'a>(
        world: &'a World,
        skipped: Option<&'a BitSet>,
    ) -> impl Iterator<Item = (Entity, <T as Query>::Item<'a>)> {
        <(T,)>::read(world, skipped).map(|(entity, (item,))| (entity, item))
    }
}
