//! One type's values for all entities: pages indexed by entity, each with a presence mask and a dirty mask.

use std::any::Any;

use triomphe::Arc;

use super::BitSet;
use super::change_log::{ChangeLog, ChangeReader};
use super::mask::{self, Mask, PAGE_SLOTS, PAGE_WORDS};
use super::stamp::PageStamp;
use crate::schema::{Scalar, Value};

pub type Rows<T> = [T; PAGE_SLOTS];

/// Data that can be attached to an entity. Empty slots hold the default, which keeps pages free of `unsafe`.
pub trait Storable: Clone + Default + Send + Sync + 'static {}

impl<T: Clone + Default + Send + Sync + 'static> Storable for T {}

/// A page's rows start on a cache line, so that vector loads never straddle two.
#[derive(Clone)]
#[repr(align(64))]
struct Page<T>(Rows<T>);

/// One page of a column, with its masks.
#[derive(Clone)]
pub struct PageEntry<T> {
    /// Outside the shared page, so that a removal or a skipped page copies nothing.
    mask: Mask,
    /// The slots that were written, filled or emptied since a reader last asked.
    dirty: Mask,
    page: Option<Arc<Page<T>>>,
    /// The occupied rows, as they were last packed.
    packed: Option<Arc<[T]>>,
    is_packed_current: bool,
    stamp: PageStamp,
}

impl<T> Default for PageEntry<T> {
    fn default() -> Self {
        Self {
            mask: mask::EMPTY,
            dirty: mask::EMPTY,
            page: None,
            packed: None,
            is_packed_current: false,
            stamp: PageStamp::default(),
        }
    }
}

/// The rows of one type. Code that reads many entities can look the column up once, with [`World::column`](crate::ecs::World::column).
#[derive(Clone, Default)]
pub struct Column<T> {
    pages: Vec<PageEntry<T>>,
    /// Made when a reader first asks for changes.
    changes: Option<Box<ChangeLog>>,
}

/// An entity index as a page and a slot in that page.
#[inline]
fn split(index: u32) -> (usize, usize) {
    (index as usize / PAGE_SLOTS, index as usize % PAGE_SLOTS)
}

impl<T: Storable> Column<T> {
    #[inline]
    pub(in crate::ecs) fn contains(&self, index: u32) -> bool {
        let (page, slot) = split(index);
        self.pages.get(page).is_some_and(|entry| mask::has(&entry.mask, slot))
    }

    /// The row at an entity index. The caller makes sure that the entity is alive.
    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        let (page, slot) = split(index);
        Some(&self.pages.get(page).filter(|entry| mask::has(&entry.mask, slot))?.page.as_ref()?.0[slot])
    }

    /// How many pages the rows lie in.
    #[inline]
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// A number that changes with each write to a page, and that no other content of any page has. It differs from run
    /// to run, so it serves caches only.
    pub fn page_stamp(&self, page: usize) -> u64 {
        self.pages.get(page).map_or(0, |entry| entry.stamp.get())
    }

    #[inline]
    pub(in crate::ecs) fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        let (page, slot) = split(index);
        self.pages.get_mut(page).filter(|entry| mask::has(&entry.mask, slot)).map(|entry| entry.row_mut(slot))
    }

    #[inline]
    pub(in crate::ecs) fn insert(&mut self, index: u32, value: T) {
        let (page, slot) = split(index);
        if self.pages.len() <= page {
            self.pages.resize_with(page + 1, PageEntry::default);
        }
        let entry = &mut self.pages[page];
        mask::set(&mut entry.mask, slot);
        *entry.row_mut(slot) = value;
    }

    #[inline]
    pub(in crate::ecs) fn remove(&mut self, index: u32) -> bool {
        let (page, slot) = split(index);
        let Some(entry) = self.pages.get_mut(page).filter(|entry| mask::has(&entry.mask, slot)) else { return false };
        if std::mem::needs_drop::<T>() {
            *entry.row_mut(slot) = T::default();
        }
        mask::set(&mut entry.dirty, slot);
        mask::clear(&mut entry.mask, slot);
        entry.is_packed_current = false;
        entry.stamp.clear();
        true
    }

    /// Counts the row as written, without copying its page. Returns whether there is such a row.
    #[inline]
    pub(super) fn mark_dirty(&mut self, index: u32) -> bool {
        let (page, slot) = split(index);
        let Some(entry) = self.pages.get_mut(page).filter(|entry| mask::has(&entry.mask, slot)) else { return false };
        mask::set(&mut entry.dirty, slot);
        true
    }

    /// See [`AnyColumn::pack`].
    pub(super) fn packed(&mut self) -> Self {
        Self { pages: self.pages.iter_mut().map(PageEntry::pack).collect(), changes: self.changes.clone() }
    }

    #[inline]
    pub(in crate::ecs) fn mask(&self, page: usize) -> Mask {
        self.pages.get(page).map(|entry| entry.mask).unwrap_or_default()
    }

    /// One word of the presence masks, counted over all pages.
    #[inline]
    pub(in crate::ecs) fn mask_word(&self, word: usize) -> usize {
        self.pages.get(word / PAGE_WORDS).map_or(0, |entry| entry.mask[word % PAGE_WORDS])
    }

    #[inline]
    pub(in crate::ecs) fn rows(&self, page: usize) -> Option<&Rows<T>> {
        Some(&self.pages.get(page)?.page.as_ref()?.0)
    }

    /// Marks nothing as dirty, and copies nothing.
    #[inline]
    pub(in crate::ecs) fn entry_mut(&mut self, page: usize) -> Option<&mut PageEntry<T>> {
        self.pages.get_mut(page)
    }

    /// Marks `slots` as dirty.
    pub(in crate::ecs) fn rows_mut(&mut self, page: usize, slots: &Mask) -> &mut Rows<T> {
        let entry = &mut self.pages[page];
        for (dirty, slots) in entry.dirty.iter_mut().zip(slots) {
            *dirty |= slots;
        }
        entry.rows_mut()
    }

    pub(in crate::ecs) fn indices(&self) -> impl Iterator<Item = u32> {
        let pages = self.pages.iter().enumerate();
        pages.flat_map(|(page, entry)| mask::slots(entry.mask).map(move |slot| (page * PAGE_SLOTS + slot) as u32))
    }
}

impl<T: Storable> PageEntry<T> {
    #[inline]
    pub(in crate::ecs) fn row(&self, slot: usize) -> Option<&T> {
        self.page.as_ref()?.0.get(slot)
    }

    /// Copies the page first if a snapshot shares it.
    #[inline]
    fn rows_mut(&mut self) -> &mut Rows<T> {
        self.is_packed_current = false;
        self.stamp.clear();
        if !self.page.as_ref().is_some_and(Arc::is_unique) {
            self.make_unique();
        }
        &mut self.page.as_mut().and_then(Arc::get_mut).expect("the page was just made unique").0
    }

    #[inline]
    pub(in crate::ecs) fn row_mut(&mut self, slot: usize) -> &mut T {
        mask::set(&mut self.dirty, slot);
        &mut self.rows_mut()[slot]
    }

    /// Out of line, or every write would set up a stack frame as large as a page.
    #[cold]
    #[inline(never)]
    fn make_unique(&mut self) {
        self.page = Some(Arc::new(
            self.page.as_deref().cloned().unwrap_or_else(|| Page(std::array::from_fn(|_| T::default()))),
        ));
    }

    /// A copy with only the occupied rows, unless the page is mostly full. Copies share those rows until the next write.
    fn pack(&mut self) -> Self {
        let count = self.mask.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        if !self.is_packed_current {
            let sparse = if count <= PAGE_SLOTS * 3 / 4 { self.page.as_ref() } else { None };
            // From an iterator that knows its length, the rows are cloned straight into the allocation.
            let mut slots = mask::slots(self.mask);
            self.packed =
                sparse.map(|page| (0..count).map(|_| page.0[slots.next().unwrap_or_default()].clone()).collect());
            self.is_packed_current = true;
        }
        let page = if self.packed.is_none() { self.page.clone() } else { None };
        Self { page, packed: self.packed.clone(), stamp: self.stamp.clone(), ..*self }
    }

    fn stored(&self) -> &[T] {
        self.page.as_ref().map(|page| &page.0[..]).or(self.packed.as_deref()).unwrap_or_default()
    }

    /// Takes the page out for reuse, emptied, unless a snapshot shares it.
    fn recycle(&mut self) -> Option<Arc<Page<T>>> {
        let mut page = self.page.take()?;
        let rows = &mut Arc::get_mut(&mut page)?.0;
        for slot in mask::slots(self.mask) {
            rows[slot] = T::default();
        }
        Some(page)
    }

    fn unpack(&mut self, recycled: Option<&mut Self>) {
        if self.page.is_none()
            && let Some(packed) = self.packed.clone()
        {
            self.page = recycled.and_then(Self::recycle);
            let slots = mask::slots(self.mask);
            let rows = self.rows_mut();
            for (slot, row) in slots.zip(packed.iter()) {
                rows[slot] = row.clone();
            }
            self.is_packed_current = true;
        }
    }
}

/// What a world does to a column without knowing its type.
pub trait AnyColumn: Any + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn AnyColumn>;
    fn holds(&self, index: u32) -> bool;
    fn discard(&mut self, index: u32) -> bool;
    fn holders(&self) -> BitSet;
    fn holders_in_word(&self, word: usize) -> usize;
    fn take_changed(&mut self, reader: ChangeReader) -> BitSet;
    /// A compact copy, which must be unpacked before it is read.
    fn pack(&mut self) -> Box<dyn AnyColumn>;
    /// Reuses the pages of `recycled`, which must not be read afterwards.
    fn unpack(&mut self, recycled: Option<&mut dyn AnyColumn>);
    /// The bytes that this packed copy does not share with an earlier one.
    fn unshared_bytes(&self, earlier: Option<&dyn AnyColumn>) -> usize;

    /// A field of a JSON component. As a method of this trait it costs one dynamic call, where a downcast costs two.
    fn record_field(&self, _index: u32, _field: usize) -> Option<Value> {
        None
    }

    /// Like [`AnyColumn::record_field`], for a field that is stored unboxed.
    fn record_scalar(&self, _index: u32, _field: usize) -> Option<Scalar> {
        None
    }

    /// Like [`AnyColumn::set_record_field`], for a value of the field's own type.
    fn set_record_scalar(&mut self, _index: u32, _field: usize, _value: Scalar) -> Option<()> {
        None
    }

    /// Writes a field of a JSON component.
    fn set_record_field(&mut self, _index: u32, _field: usize, _value: Value) -> Option<()> {
        None
    }
}

impl<T: Storable> AnyColumn for Column<T> {
    fn boxed_clone(&self) -> Box<dyn AnyColumn> {
        Box::new(self.clone())
    }

    fn holds(&self, index: u32) -> bool {
        self.contains(index)
    }

    fn discard(&mut self, index: u32) -> bool {
        self.remove(index)
    }

    fn holders(&self) -> BitSet {
        BitSet::from_pages(self.pages.iter().map(|entry| entry.mask))
    }

    fn holders_in_word(&self, word: usize) -> usize {
        self.mask_word(word)
    }

    fn take_changed(&mut self, reader: ChangeReader) -> BitSet {
        // Leaving out the clean pages at the end keeps the set of an unchanged column empty.
        let end = self.pages.iter().rposition(|entry| !mask::is_empty(&entry.dirty)).map_or(0, |last| last + 1);
        let dirty = BitSet::from_pages(self.pages[..end].iter_mut().map(|entry| std::mem::take(&mut entry.dirty)));
        self.changes.get_or_insert_default().take(reader, dirty)
    }

    fn pack(&mut self) -> Box<dyn AnyColumn> {
        Box::new(self.packed())
    }

    fn unpack(&mut self, recycled: Option<&mut dyn AnyColumn>) {
        let mut recycled =
            recycled.and_then(<dyn AnyColumn>::typed_mut::<T>).into_iter().flat_map(|column| &mut column.pages);
        for entry in &mut self.pages {
            entry.unpack(recycled.next());
        }
    }

    fn unshared_bytes(&self, earlier: Option<&dyn AnyColumn>) -> usize {
        let earlier = earlier.and_then(<dyn AnyColumn>::typed::<T>).map_or(&[][..], |column| &column.pages);
        let new = |(page, entry): (usize, &PageEntry<T>)| match (entry.stored(), earlier.get(page)) {
            (rows, Some(earlier)) if std::ptr::eq(rows, earlier.stored()) => 0,
            (rows, _) => size_of_val(rows),
        };
        size_of::<Self>() + size_of_val(&*self.pages) + self.pages.iter().enumerate().map(new).sum::<usize>()
    }
}

impl dyn AnyColumn {
    pub(in crate::ecs) fn typed<T: Storable>(&self) -> Option<&Column<T>> {
        (self as &dyn Any).downcast_ref()
    }

    pub(in crate::ecs) fn typed_mut<T: Storable>(&mut self) -> Option<&mut Column<T>> {
        (self as &mut dyn Any).downcast_mut()
    }
}

impl Clone for Box<dyn AnyColumn> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_after_a_snapshot_copies_one_page_and_marks_one_slot() {
        let mut column = Column::default();
        for index in 0..2000 {
            column.insert(index, index);
        }
        column.take_changed(ChangeReader::new("test"));
        let snapshot = column.clone();
        *column.get_mut(600).unwrap() = 0;
        let copied: Vec<_> =
            (0..4).filter(|&page| !std::ptr::eq(column.rows(page).unwrap(), snapshot.rows(page).unwrap())).collect();
        assert_eq!(copied, [1]);
        assert_eq!(column.take_changed(ChangeReader::new("test")).iter().collect::<Vec<_>>(), [600]);
        assert_eq!(snapshot.get(600), Some(&600));
    }

    #[test]
    fn unpacking_reuses_a_recycled_page_and_drops_its_rows_but_spares_a_shared_one() {
        let (mut column, later) = (Column::default(), std::sync::Arc::new(3));
        for index in [1, 600] {
            column.insert(index, std::sync::Arc::new(index));
        }
        let mut packed = column.pack();
        let snapshot = column.clone();
        column.insert(2, later.clone());
        let pages = |column: &Column<_>| [0, 1].map(|page| std::ptr::from_ref(column.rows(page).unwrap()));
        let recycled = pages(&column);
        packed.unpack(Some(&mut column));
        let unpacked = packed.typed().unwrap();
        assert_eq!([0, 1].map(|page| pages(unpacked)[page] == recycled[page]), [true, false]);
        assert_eq!(std::sync::Arc::strong_count(&later), 1);
        for column in [unpacked, &snapshot] {
            assert_eq!(column.indices().map(|index| **column.get(index).unwrap()).collect::<Vec<_>>(), [1, 600]);
        }
    }
}
