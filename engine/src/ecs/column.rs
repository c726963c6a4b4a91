//! One type's values for all entities: pages indexed by entity, each with a presence mask and a mask of changes.

use std::any::Any;

use triomphe::Arc;

use super::Indices;

pub(crate) const PAGE_SLOTS: usize = 512;
pub(super) const PAGE_WORDS: usize = PAGE_SLOTS / 64;

/// Which slots of a page are in use.
pub type Mask = [u64; PAGE_WORDS];
pub type Rows<T> = [T; PAGE_SLOTS];

/// Data that can be attached to an entity. Empty slots hold the default, which keeps pages free of `unsafe`.
pub trait Storable: Clone + Default + Send + Sync + 'static {}

impl<T: Clone + Default + Send + Sync + 'static> Storable for T {}

/// A page's rows start on a cache line, so that vector loads never straddle two.
#[derive(Clone)]
#[repr(align(64))]
struct Page<T>(Rows<T>);

#[derive(Clone)]
struct PageEntry<T> {
    /// Outside the shared page, so that a removal or a skipped page copies nothing.
    mask: Mask,
    /// The slots that were written, filled or emptied since those were last taken.
    written: Mask,
    page: Option<Arc<Page<T>>>,
    /// The rows in use, as they were last packed.
    packed: Option<Arc<[T]>>,
    is_packed_current: bool,
}

impl<T> Default for PageEntry<T> {
    fn default() -> Self {
        Self { mask: Mask::default(), written: Mask::default(), page: None, packed: None, is_packed_current: false }
    }
}

#[derive(Clone, Default)]
pub struct Column<T> {
    pages: Vec<PageEntry<T>>,
    /// For each reader, what the other has taken of `written`. It is kept only once both read.
    unread: Option<Box<[Indices; 2]>>,
}

/// Who asks what was written. Each is told of each write once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    System,
    Network,
}

fn split(index: u32) -> (usize, usize) {
    (index as usize / PAGE_SLOTS, index as usize % PAGE_SLOTS)
}

fn has_bit(mask: &Mask, slot: usize) -> bool {
    mask[slot / 64] >> (slot % 64) & 1 == 1
}

/// The places of the bits that are set, ascending.
pub(super) fn set_bits(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(word, mut bits)| {
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(word * 64 + bit)
        })
    })
}

impl<T: Storable> Column<T> {
    #[inline]
    pub(super) fn contains(&self, index: u32) -> bool {
        let (page, slot) = split(index);
        self.pages.get(page).is_some_and(|entry| has_bit(&entry.mask, slot))
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> Option<&T> {
        let (page, slot) = split(index);
        Some(&self.pages.get(page).filter(|entry| has_bit(&entry.mask, slot))?.page.as_ref()?.0[slot])
    }

    #[inline]
    pub(super) fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        let (page, slot) = split(index);
        self.pages.get_mut(page).filter(|entry| has_bit(&entry.mask, slot)).map(|entry| entry.row_mut(slot))
    }

    #[inline]
    pub(super) fn insert(&mut self, index: u32, value: T) {
        let (page, slot) = split(index);
        if self.pages.len() <= page {
            self.pages.resize_with(page + 1, PageEntry::default);
        }
        let entry = &mut self.pages[page];
        entry.mask[slot / 64] |= 1 << (slot % 64);
        *entry.row_mut(slot) = value;
    }

    #[inline]
    pub(super) fn remove(&mut self, index: u32) -> bool {
        let (page, slot) = split(index);
        let Some(entry) = self.pages.get_mut(page).filter(|entry| has_bit(&entry.mask, slot)) else { return false };
        if std::mem::needs_drop::<T>() {
            *entry.row_mut(slot) = T::default();
        }
        entry.written[slot / 64] |= 1 << (slot % 64);
        entry.mask[slot / 64] &= !(1 << (slot % 64));
        entry.is_packed_current = false;
        true
    }

    pub(super) fn page_count(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn mask(&self, page: usize) -> Mask {
        self.pages.get(page).map(|entry| entry.mask).unwrap_or_default()
    }

    pub(super) fn rows(&self, page: usize) -> Option<&Rows<T>> {
        Some(&self.pages.get(page)?.page.as_ref()?.0)
    }

    /// Marks these slots as written.
    pub(super) fn rows_mut(&mut self, page: usize, slots: &Mask) -> &mut Rows<T> {
        let entry = &mut self.pages[page];
        entry.written.iter_mut().zip(slots).for_each(|(written, slots)| *written |= slots);
        entry.rows_mut()
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = u32> {
        let pages = self.pages.iter().enumerate();
        pages.flat_map(|(page, entry)| set_bits(entry.mask).map(move |slot| (page * PAGE_SLOTS + slot) as u32))
    }

    pub(super) fn take_written(&mut self, reader: Reader) -> Indices {
        let written = Indices(
            Vec::from_iter(self.pages.iter_mut().map(|entry| std::mem::take(&mut entry.written))).into_flattened(),
        );
        if reader == Reader::Network {
            self.unread.get_or_insert_default();
        }
        let Some(unread) = &mut self.unread else { return written };
        let (own, other) = (reader as usize, 1 - reader as usize);
        unread[other] = std::mem::take(&mut unread[other]).or(&written);
        written.or(&std::mem::take(&mut unread[own]))
    }
}

impl<T: Storable> PageEntry<T> {
    /// Copies the page first if a snapshot shares it.
    #[inline]
    fn rows_mut(&mut self) -> &mut Rows<T> {
        self.is_packed_current = false;
        if !self.page.as_ref().is_some_and(Arc::is_unique) {
            self.make_own();
        }
        &mut self.page.as_mut().and_then(Arc::get_mut).expect("the page was just made this column's own").0
    }

    #[inline]
    fn row_mut(&mut self, slot: usize) -> &mut T {
        self.written[slot / 64] |= 1 << (slot % 64);
        &mut self.rows_mut()[slot]
    }

    /// Out of line, or every write would set up a stack frame as large as a page.
    #[cold]
    #[inline(never)]
    fn make_own(&mut self) {
        self.page = Some(Arc::new(
            self.page.as_deref().cloned().unwrap_or_else(|| Page(std::array::from_fn(|_| T::default()))),
        ));
    }

    /// A copy that has only the rows in use, unless most are. Until the next write, all such copies share those.
    fn pack(&mut self) -> Self {
        let count = self.mask.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        if !self.is_packed_current {
            let sparse = self.page.as_ref().filter(|_| count <= PAGE_SLOTS * 3 / 4);
            // From an iterator that knows its length, the rows are cloned straight into place.
            let mut slots = set_bits(self.mask);
            self.packed =
                sparse.map(|page| (0..count).map(|_| page.0[slots.next().unwrap_or_default()].clone()).collect());
            self.is_packed_current = true;
        }
        let page = self.page.clone().filter(|_| self.packed.is_none());
        Self { page, packed: self.packed.clone(), ..*self }
    }

    fn stored(&self) -> &[T] {
        self.page.as_ref().map(|page| &page.0[..]).or(self.packed.as_deref()).unwrap_or_default()
    }

    /// Gives up its page, emptied, unless a snapshot shares that.
    fn vacate(&mut self) -> Option<Arc<Page<T>>> {
        let mut page = self.page.take()?;
        let rows = &mut Arc::get_mut(&mut page)?.0;
        set_bits(self.mask).for_each(|slot| rows[slot] = T::default());
        Some(page)
    }

    fn unpack(&mut self, spent: Option<&mut Self>) {
        if let Some(packed) = self.packed.clone().filter(|_| self.page.is_none()) {
            self.page = spent.and_then(Self::vacate);
            let (slots, rows) = (set_bits(self.mask), self.rows_mut());
            slots.zip(packed.iter()).for_each(|(slot, row)| rows[slot] = row.clone());
            self.is_packed_current = true;
        }
    }
}

/// What a world does to a column without knowing its type.
pub trait AnyColumn: Any + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn AnyColumn>;
    fn holds(&self, index: u32) -> bool;
    fn discard(&mut self, index: u32) -> bool;
    fn with_held(&self, indices: Indices) -> Indices;
    fn take_news(&mut self) -> Indices;
    /// A copy that is of no use until it is unpacked.
    fn pack(&mut self) -> Box<dyn AnyColumn>;
    /// Takes what pages it can from `spent`, which is of no use afterwards.
    fn unpack(&mut self, spent: Option<&mut dyn AnyColumn>);
    /// The bytes that this packed copy does not share with an earlier one.
    fn bytes_beyond(&self, earlier: Option<&dyn AnyColumn>) -> usize;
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

    fn with_held(&self, Indices(mut words): Indices) -> Indices {
        words.resize(words.len().max(self.pages.len() * PAGE_WORDS), 0);
        for (words, entry) in words.chunks_exact_mut(PAGE_WORDS).zip(&self.pages) {
            words.iter_mut().zip(entry.mask).for_each(|(word, held)| *word |= held);
        }
        Indices(words)
    }

    fn take_news(&mut self) -> Indices {
        self.take_written(Reader::Network)
    }

    fn pack(&mut self) -> Box<dyn AnyColumn> {
        Box::new(Self { pages: self.pages.iter_mut().map(PageEntry::pack).collect(), unread: self.unread.clone() })
    }

    fn unpack(&mut self, spent: Option<&mut dyn AnyColumn>) {
        let mut spent = spent.and_then(<dyn AnyColumn>::typed_mut::<T>).into_iter().flat_map(|one| &mut one.pages);
        self.pages.iter_mut().for_each(|entry| entry.unpack(spent.next()));
    }

    fn bytes_beyond(&self, earlier: Option<&dyn AnyColumn>) -> usize {
        let earlier = earlier.and_then(<dyn AnyColumn>::typed::<T>).map_or(&[][..], |column| &column.pages);
        let new = |(page, entry): (usize, &PageEntry<T>)| match (entry.stored(), earlier.get(page)) {
            (rows, Some(earlier)) if std::ptr::eq(rows, earlier.stored()) => 0,
            (rows, _) => size_of_val(rows),
        };
        size_of::<Self>() + size_of_val(&*self.pages) + self.pages.iter().enumerate().map(new).sum::<usize>()
    }
}

impl dyn AnyColumn {
    pub(super) fn typed<T: Storable>(&self) -> Option<&Column<T>> {
        (self as &dyn Any).downcast_ref()
    }

    pub(super) fn typed_mut<T: Storable>(&mut self) -> Option<&mut Column<T>> {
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
        (0..2000).for_each(|index| column.insert(index, index));
        column.take_written(Reader::System);
        let snapshot = column.clone();
        *column.get_mut(600).unwrap() = 0;
        let copied: Vec<_> =
            (0..4).filter(|&page| !std::ptr::eq(column.rows(page).unwrap(), snapshot.rows(page).unwrap())).collect();
        assert_eq!(copied, [1]);
        assert_eq!(column.take_written(Reader::System).iter().collect::<Vec<_>>(), [600]);
        assert_eq!(snapshot.get(600), Some(&600));
    }

    #[test]
    fn unpacking_reuses_a_spent_page_and_drops_its_rows_but_spares_a_shared_one() {
        let (mut column, later) = (Column::default(), std::sync::Arc::new(3));
        [1, 600].into_iter().for_each(|index| column.insert(index, std::sync::Arc::new(index)));
        let mut packed = column.pack();
        let snapshot = column.clone();
        column.insert(2, later.clone());
        let pages = |column: &Column<_>| [0, 1].map(|page| std::ptr::from_ref(column.rows(page).unwrap()));
        let spent = pages(&column);
        packed.unpack(Some(&mut column));
        let unpacked = packed.typed().unwrap();
        assert_eq!([0, 1].map(|page| pages(unpacked)[page] == spent[page]), [true, false]);
        assert_eq!(std::sync::Arc::strong_count(&later), 1);
        for column in [unpacked, &snapshot] {
            assert_eq!(column.indices().map(|index| **column.get(index).unwrap()).collect::<Vec<_>>(), [1, 600]);
        }
    }
}
