//! Typed queries: AND the columns' masks, then run straight over the rows wherever a mask word is full.

use super::World;
use super::column::{Column, Mask, PAGE_SLOTS, Rows, Storable, set_bits};
use crate::schema::Entity;

impl World {
    /// Visits each entity that has all of `Q`, by ascending index.
    ///
    /// ```
    /// # use weft_engine::prelude::*;
    /// # let mut world = World::default();
    /// world.each::<(&mut Transform, &Body)>(|_, (transform, body)| transform.position += body.velocity);
    /// ```
    ///
    /// # Panics
    /// If `Q` names one type twice.
    #[inline]
    pub fn each<Q: Query>(&mut self, visit: impl FnMut(Entity, Q::Item<'_>)) {
        Q::run(self, visit);
    }

    /// Reads each entity that has all of `Q`, by ascending index.
    pub fn iter<Q: ReadQuery>(&self) -> impl Iterator<Item = (Entity, Q::Item<'_>)> {
        Q::read(self)
    }
}

/// `&T`, `&mut T`, or a tuple of up to six of them.
pub trait Query {
    /// What the query yields for one entity.
    type Item<'a>;

    #[doc(hidden)]
    fn run(world: &mut World, visit: impl FnMut(Entity, Self::Item<'_>));
}

/// A [`Query`] with no `&mut`.
pub trait ReadQuery: Query {
    #[doc(hidden)]
    fn read(world: &World) -> impl Iterator<Item = (Entity, Self::Item<'_>)>;
}

/// One column of a query, read or written.
pub trait Term {
    type Stored: Storable;
    type Page<'a>;
    type Row<'a>;

    fn page<'a>(column: &'a mut Column<Self::Stored>, page: usize, slots: &Mask) -> Option<Self::Page<'a>>;
    fn row<'a>(page: &'a mut Self::Page<'_>, slot: usize) -> Self::Row<'a>;
}

impl<T: Storable> Term for &T {
    type Stored = T;
    type Page<'a> = &'a Rows<T>;
    type Row<'a> = &'a T;

    fn page<'a>(column: &'a mut Column<T>, page: usize, _: &Mask) -> Option<&'a Rows<T>> {
        column.rows(page)
    }

    #[inline]
    fn row<'a>(page: &'a mut &Rows<T>, slot: usize) -> &'a T {
        &page[slot]
    }
}

impl<T: Storable> Term for &mut T {
    type Stored = T;
    type Page<'a> = &'a mut Rows<T>;
    type Row<'a> = &'a mut T;

    fn page<'a>(column: &'a mut Column<T>, page: usize, slots: &Mask) -> Option<&'a mut Rows<T>> {
        Some(column.rows_mut(page, slots))
    }

    #[inline]
    fn row<'a>(page: &'a mut &mut Rows<T>, slot: usize) -> &'a mut T {
        &mut page[slot]
    }
}

#[inline]
fn intersect<const N: usize>(masks: [Mask; N]) -> Mask {
    std::array::from_fn(|word| masks.iter().fold(u64::MAX, |bits, mask| bits & mask[word]))
}

#[inline]
fn entity_in(page: usize, generations: &Rows<u32>, slot: usize) -> Entity {
    Entity { index: (page * PAGE_SLOTS + slot) as u32, generation: generations[slot] }
}

/// Loops of a fixed length have no bounds checks, and vectorise.
#[inline(always)]
fn visit_slots(mask: Mask, mut visit: impl FnMut(usize)) {
    if mask.iter().all(|&bits| bits == u64::MAX) {
        return (0..PAGE_SLOTS).for_each(visit);
    }
    for (word, mut bits) in mask.into_iter().enumerate() {
        if bits == u64::MAX {
            (word * 64..word * 64 + 64).for_each(&mut visit);
            continue;
        }
        while bits != 0 {
            visit(word * 64 + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

macro_rules! tuple_query {
    ($first:ident $($rest:ident)*) => { tuple_query!(@all $first; $first $($rest)*); };
    (@all $first:ident; $($term:ident)*) => {
        #[expect(non_snake_case, reason = "each type parameter also names its column")]
        impl<$($term: Term),*> Query for ($($term,)*) {
            type Item<'a> = ($($term::Row<'a>,)*);

            #[inline]
            fn run(world: &mut World, mut visit: impl FnMut(Entity, Self::Item<'_>)) {
                let indices = [$(world.ensure_column::<$term::Stored>()),*];
                let [$($term),*] = world.columns.get_disjoint_mut(indices).expect("a query names each type once");
                $(let Some($term) = $term.typed_mut::<$term::Stored>() else { return };)*
                for page in 0..$first.page_count() {
                    let mask = intersect([$($term.mask(page)),*]);
                    let Some(generations) = world.slots.generations(page).filter(|_| mask != Mask::default()) else { continue };
                    $(let Some(mut $term) = <$term as Term>::page($term, page, &mask) else { continue };)*
                    visit_slots(mask, |slot| {
                        visit(entity_in(page, generations, slot), ($(<$term as Term>::row(&mut $term, slot),)*));
                    });
                }
            }
        }

        #[expect(non_snake_case, reason = "each type parameter also names its column")]
        impl<$($term: Storable),*> ReadQuery for ($(&$term,)*) {
            fn read(world: &World) -> impl Iterator<Item = (Entity, Self::Item<'_>)> {
                $(let $term = world.column::<$term>();)*
                let rows_of = move |page| {
                    let mask = intersect([$($term?.mask(page)),*]);
                    let generations = world.slots.generations(page)?;
                    $(let $term = $term?.rows(page)?;)*
                    Some(set_bits(mask).map(move |slot| (entity_in(page, generations, slot), ($(&$term[slot],)*))))
                };
                (0..$first.map_or(0, Column::page_count)).filter_map(rows_of).flatten()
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

impl<T: Storable> Query for &T {
    type Item<'a> = &'a T;

    fn run(world: &mut World, mut visit: impl FnMut(Entity, &T)) {
        <(&T,)>::run(world, |entity, (row,)| visit(entity, row));
    }
}

impl<T: Storable> Query for &mut T {
    type Item<'a> = &'a mut T;

    fn run(world: &mut World, mut visit: impl FnMut(Entity, &mut T)) {
        <(&mut T,)>::run(world, |entity, (row,)| visit(entity, row));
    }
}

impl<T: Storable> ReadQuery for &T {
    fn read(world: &World) -> impl Iterator<Item = (Entity, Self::Item<'_>)> {
        <(&T,)>::read(world).map(|(entity, (row,))| (entity, row))
    }
}
