//! One type's values for all entities: pages indexed by entity, each with a presence mask and a change mark.

use std::any::Any;
use std::sync::Arc;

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
    /// The column's clock at the last write.
    written: u64,
    page: Option<Arc<Page<T>>>,
}

#[derive(Clone, Default)]
pub struct Column<T> {
    pages: Vec<PageEntry<T>>,
    clock: u64,
}

fn split(index: u32) -> (usize, usize) {
    (index as usize / PAGE_SLOTS, index as usize % PAGE_SLOTS)
}

fn has_bit(mask: &Mask, slot: usize) -> bool {
    mask[slot / 64] >> (slot % 64) & 1 == 1
}

/// The slots that `mask` holds, ascending.
pub(super) fn set_slots(mask: Mask) -> impl Iterator<Item = usize> {
    mask.into_iter().enumerate().flat_map(|(word, mut bits)| {
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(word * 64 + bit)
        })
    })
}

impl<T: Storable> Column<T> {
    pub(super) fn contains(&self, index: u32) -> bool {
        let (page, slot) = split(index);
        self.pages.get(page).is_some_and(|entry| has_bit(&entry.mask, slot))
    }

    pub(super) fn get(&self, index: u32) -> Option<&T> {
        let (page, slot) = split(index);
        self.contains(index).then(|| Some(&self.rows(page)?[slot]))?
    }

    pub(super) fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        let (page, slot) = split(index);
        self.contains(index).then(|| &mut self.rows_mut(page)[slot])
    }

    pub(super) fn insert(&mut self, index: u32, value: T) {
        let (page, slot) = split(index);
        if self.pages.len() <= page {
            self.pages.resize_with(page + 1, || PageEntry { mask: Mask::default(), written: 0, page: None });
        }
        self.rows_mut(page)[slot] = value;
        self.pages[page].mask[slot / 64] |= 1 << (slot % 64);
    }

    pub(super) fn remove(&mut self, index: u32) -> bool {
        if !self.contains(index) {
            return false;
        }
        let (page, slot) = split(index);
        if std::mem::needs_drop::<T>() {
            self.rows_mut(page)[slot] = T::default();
        }
        self.clock += 1;
        self.pages[page].written = self.clock;
        self.pages[page].mask[slot / 64] &= !(1 << (slot % 64));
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

    /// Marks the page as changed, and copies it first if a snapshot shares it.
    pub(super) fn rows_mut(&mut self, page: usize) -> &mut Rows<T> {
        self.clock += 1;
        let entry = &mut self.pages[page];
        entry.written = self.clock;
        &mut Arc::make_mut(entry.page.get_or_insert_with(Self::empty_page)).0
    }

    #[cold]
    fn empty_page() -> Arc<Page<T>> {
        Arc::new(Page(std::array::from_fn(|_| T::default())))
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = u32> {
        let pages = self.pages.iter().enumerate();
        pages.flat_map(|(page, entry)| set_slots(entry.mask).map(move |slot| (page * PAGE_SLOTS + slot) as u32))
    }

    pub(super) fn clock(&self) -> u64 {
        self.clock
    }

    pub(super) fn pages_written_since(&self, clock: u64) -> impl Iterator<Item = usize> {
        self.pages.iter().enumerate().filter(move |(_, entry)| entry.written > clock).map(|(page, _)| page)
    }
}

/// What a world does to a column without knowing its type.
pub trait AnyColumn: Any + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn AnyColumn>;
    fn holds(&self, index: u32) -> bool;
    fn discard(&mut self, index: u32) -> bool;
    fn held_indices(&self) -> Vec<u32>;
    /// The address and the size of each page.
    fn pages(&self) -> Vec<(usize, usize)>;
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

    fn held_indices(&self) -> Vec<u32> {
        self.indices().collect()
    }

    fn pages(&self) -> Vec<(usize, usize)> {
        self.pages
            .iter()
            .filter_map(|entry| Some((Arc::as_ptr(entry.page.as_ref()?).addr(), size_of::<Page<T>>())))
            .collect()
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
    fn a_write_after_a_snapshot_copies_and_marks_one_page() {
        let mut column = Column::default();
        (0..2000).for_each(|index| column.insert(index, index));
        let snapshot = column.clone();
        *column.get_mut(600).unwrap() = 0;
        let copied: Vec<_> =
            (0..4).filter(|&page| !std::ptr::eq(column.rows(page).unwrap(), snapshot.rows(page).unwrap())).collect();
        assert_eq!(copied, [1]);
        assert_eq!(column.pages_written_since(snapshot.clock()).collect::<Vec<_>>(), [1]);
        assert_eq!(snapshot.get(600), Some(&600));
    }
}
