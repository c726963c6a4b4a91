//! An ordered list in copy-on-write pages, whose items keep their keys when others come and go.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

/// An item's place in an order. Unlike an index, it stays the same when an earlier item is removed.
pub type Rank = u64;

/// The distance between the ranks that [`RankMap::push`] gives. It leaves room for an instance's children.
pub const RANK_STEP: Rank = 1 << 24;

/// The ranks that one page covers.
const PAGE_SPAN: Rank = 128 * RANK_STEP;

/// Items by ascending rank. A write copies one page and the list of pages, if a clone shares them.
#[derive(Debug)]
pub struct RankMap<T>(Arc<PageList<T>>);

#[derive(Clone, Debug)]
struct PageList<T> {
    /// No page is empty.
    pages: Vec<RankPage<T>>,
    len: usize,
    /// The index of each page's first item.
    starts: OnceLock<Vec<usize>>,
}

/// A run of items that versions of a [`RankMap`] share until one of them changes it.
#[derive(Clone, Debug)]
pub struct RankPage<T> {
    number: u64,
    items: Arc<Vec<(Rank, T)>>,
}

/// A rank at which two versions of a map differ.
pub struct RankChange<'a, T> {
    /// Where they differ.
    pub rank: Rank,
    /// The earlier version's item.
    pub old: Option<&'a T>,
    /// The later version's item.
    pub new: Option<&'a T>,
}

impl<T> RankPage<T> {
    /// Tells the page from the others of its map, in all versions.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The items with their ranks. There is at least one.
    pub fn items(&self) -> &[(Rank, T)] {
        &self.items
    }

    /// Whether both are the same page in memory.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.items, &other.items)
    }

    fn search(&self, rank: Rank) -> Result<usize, usize> {
        self.items.binary_search_by_key(&rank, |(known, _)| *known)
    }
}

impl<T> RankMap<T> {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.0.len == 0
    }

    /// The item with this rank.
    pub fn get(&self, rank: Rank) -> Option<&T> {
        let (page, slot) = self.find(rank)?;
        Some(&self.0.pages[page].items[slot].1)
    }

    /// How many items come before the one with this rank.
    pub fn index_of(&self, rank: Rank) -> Option<usize> {
        self.find(rank).map(|(page, slot)| self.starts()[page] + slot)
    }

    /// The item that has `index` items before it.
    pub fn at(&self, index: usize) -> Option<(Rank, &T)> {
        let page = self.starts().partition_point(|start| *start <= index).checked_sub(1)?;
        self.0.pages[page].items.get(index - self.starts()[page]).map(|(rank, item)| (*rank, item))
    }

    /// The items in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Rank, &T)> + Clone {
        self.0.pages.iter().flat_map(|page| page.items.iter()).map(|(rank, item)| (*rank, item))
    }

    /// The items in order, without their ranks.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.iter().map(|(_, item)| item)
    }

    /// The ranks in order.
    pub fn ranks(&self) -> impl DoubleEndedIterator<Item = Rank> + Clone {
        self.iter().map(|(rank, _)| rank)
    }

    /// The pages in order.
    pub fn pages(&self) -> &[RankPage<T>] {
        &self.0.pages
    }

    /// Where this map differs from `old`, in order. Shared pages are skipped, so the cost goes with the changes.
    pub fn changes_since<'a>(
        &'a self,
        old: &'a Self,
        is_same: impl Fn(&T, &T) -> bool,
    ) -> impl Iterator<Item = RankChange<'a, T>> {
        let pages_of = |map: &'a Self| if Arc::ptr_eq(&self.0, &old.0) { &[][..] } else { map.pages() };
        let items_of = |page: Option<&'a RankPage<T>>| page.map_or(&[][..], RankPage::items);
        paired(pages_of(old), pages_of(self), RankPage::number)
            .filter(|(_, old, new)| old.zip(*new).is_none_or(|(old, new)| !old.is_shared_with(new)))
            .flat_map(move |(_, old, new)| paired(items_of(old), items_of(new), |(rank, _)| *rank))
            .map(|(rank, old, new)| RankChange { rank, old: old.map(|old| &old.1), new: new.map(|new| &new.1) })
            .filter(move |change| change.old.zip(change.new).is_none_or(|(old, new)| !is_same(old, new)))
    }

    fn find_page(&self, rank: Rank) -> Result<usize, usize> {
        self.0.pages.binary_search_by_key(&(rank / PAGE_SPAN), RankPage::number)
    }

    fn find(&self, rank: Rank) -> Option<(usize, usize)> {
        let page = self.find_page(rank).ok()?;
        Some((page, self.0.pages[page].search(rank).ok()?))
    }

    fn starts(&self) -> &[usize] {
        let sizes = self.0.pages.iter().map(|page| page.items.len());
        self.0.starts.get_or_init(|| sizes.scan(0, |end, size| Some(std::mem::replace(end, *end + size))).collect())
    }
}

impl<T: Clone> RankMap<T> {
    /// The item with this rank, to change.
    pub fn get_mut(&mut self, rank: Rank) -> Option<&mut T> {
        let (page, slot) = self.find(rank)?;
        Some(&mut Arc::make_mut(&mut Arc::make_mut(&mut self.0).pages[page].items)[slot].1)
    }

    /// Adds or replaces the item with this rank.
    pub fn insert(&mut self, rank: Rank, item: T) {
        let found = self.find_page(rank);
        let list = Arc::make_mut(&mut self.0);
        let page = found.unwrap_or_else(|index| {
            list.pages.insert(index, RankPage { number: rank / PAGE_SPAN, items: Arc::default() });
            index
        });
        let slot = list.pages[page].search(rank);
        let items = Arc::make_mut(&mut list.pages[page].items);
        match slot {
            Ok(slot) => items[slot].1 = item,
            Err(slot) => {
                items.insert(slot, (rank, item));
                list.len += 1;
                if found.is_err() || page + 1 < list.pages.len() {
                    list.starts.take();
                }
            }
        }
    }

    /// Adds an item after all others.
    pub fn push(&mut self, item: T) {
        let rank = self.ranks().next_back().map_or(0, |last| (last / RANK_STEP + 1) * RANK_STEP);
        self.insert(rank, item);
    }

    /// Removes and returns the item with this rank.
    pub fn remove(&mut self, rank: Rank) -> Option<T> {
        let (page, slot) = self.find(rank)?;
        let list = Arc::make_mut(&mut self.0);
        let (_, item) = Arc::make_mut(&mut list.pages[page].items).remove(slot);
        if list.pages[page].items.is_empty() {
            list.pages.remove(page);
        }
        list.len -= 1;
        list.starts.take();
        Some(item)
    }
}

impl<T> Clone for RankMap<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for RankMap<T> {
    fn default() -> Self {
        Self(Arc::new(PageList { pages: Vec::new(), len: 0, starts: OnceLock::new() }))
    }
}

/// Equal items in the same order make equal maps, whatever their ranks.
impl<T: PartialEq> PartialEq for RankMap<T> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.changes_since(other, T::eq).next().is_none_or(|first| {
                // Before the first change the ranks are the same too.
                let start = |map: &Self| map.find_page(first.rank).unwrap_or_else(|page| page);
                let [ours, theirs] =
                    [self, other].map(|map| map.pages()[start(map)..].iter().flat_map(RankPage::items));
                ours.map(|(_, item)| item).eq(theirs.map(|(_, item)| item))
            })
    }
}

impl<T: Clone> FromIterator<T> for RankMap<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut map = Self::default();
        for item in items {
            map.push(item);
        }
        map
    }
}

/// Each key of two sorted lists, with the item that each list has for it.
fn paired<'a, T>(
    mut old: &'a [T],
    mut new: &'a [T],
    key: impl Fn(&T) -> u64,
) -> impl Iterator<Item = (u64, Option<&'a T>, Option<&'a T>)> {
    std::iter::from_fn(move || {
        let order = match (old.first(), new.first()) {
            (Some(old), Some(new)) => key(old).cmp(&key(new)),
            (Some(_), None) => Ordering::Less,
            _ => Ordering::Greater,
        };
        let earlier = if order.is_le() { old.split_off_first() } else { None };
        let later = if order.is_ge() { new.split_off_first() } else { None };
        Some((key(earlier.or(later)?), earlier, later))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    #[test]
    fn after_any_writes_a_map_reads_as_a_plain_one_and_names_its_changes() {
        let mut random = fastrand::Rng::with_seed(21);
        let mut map: RankMap<u8> = std::iter::repeat_n(0, 400).collect();
        let mut plain: BTreeMap<_, _> = map.iter().map(|(rank, item)| (rank, *item)).collect();
        for _ in 0..200 {
            let (old_map, old_plain) = (map.clone(), plain.clone());
            let first = random.u64(..600);
            let (removes, item) = (random.bool(), random.u8(..2));
            for rank in (first..first + [1, 3, 200][random.usize(..3)]).map(|slot| slot * RANK_STEP) {
                if removes {
                    assert_eq!(map.remove(rank), plain.remove(&rank));
                } else {
                    map.insert(rank, item);
                    plain.insert(rank, item);
                }
            }
            assert_eq!(map.len(), plain.len());
            assert_eq!(map.at(plain.len()), None);
            for (index, (rank, item)) in plain.iter().enumerate() {
                assert_eq!((map.at(index), map.index_of(*rank)), (Some((*rank, item)), Some(index)));
            }
            let ranks: BTreeSet<_> = plain.keys().chain(old_plain.keys()).collect();
            let expected = ranks.into_iter().map(|rank| (*rank, old_plain.get(rank), plain.get(rank)));
            let changes = map.changes_since(&old_map, u8::eq).map(|change| (change.rank, change.old, change.new));
            assert!(changes.eq(expected.filter(|(_, old, new)| old != new)));
            assert_eq!(map == old_map, plain.values().eq(old_plain.values()));
        }
    }
}
