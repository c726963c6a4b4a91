//! Sets of entities as bits, by index. Whole columns are combined a word at a time.

use serde::{Deserialize, Serialize};

use super::column::set_bits;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Indices(pub(super) Vec<u64>);

impl Indices {
    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.0.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, index: u32) -> bool {
        let is_new = !self.contains(index);
        self.0.resize(self.0.len().max(index as usize / 64 + 1), 0);
        self.0[index as usize / 64] |= 1 << (index % 64);
        is_new
    }

    pub fn remove(&mut self, index: u32) {
        self.0.get_mut(index as usize / 64).into_iter().for_each(|word| *word &= !(1 << (index % 64)));
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Ascending.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        set_bits(self.0.iter().copied()).map(|index| index as u32)
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
        self
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= !other);
        self
    }
}

impl FromIterator<u32> for Indices {
    fn from_iter<I: IntoIterator<Item = u32>>(indices: I) -> Self {
        let mut all = Self::default();
        indices.into_iter().for_each(|index| _ = all.insert(index));
        all
    }
}

/// Values by entity index, packed, so that a copy costs what is there and a lookup costs no search.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ByIndex<T> {
    held: Indices,
    /// For each index that is held, its place in `items`.
    places: Vec<u32>,
    items: Vec<(u32, T)>,
}

impl<T> Default for ByIndex<T> {
    fn default() -> Self {
        Self { held: Indices::default(), places: Vec::new(), items: Vec::new() }
    }
}

impl<T> ByIndex<T> {
    #[inline]
    fn place(&self, index: u32) -> Option<usize> {
        self.places.get(index as usize).filter(|_| self.held.contains(index)).map(|place| *place as usize)
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.items.get(self.place(index)?).map(|(_, item)| item)
    }

    #[inline]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.place(index).and_then(|place| self.items.get_mut(place)).map(|(_, item)| item)
    }

    pub fn insert(&mut self, index: u32, item: T) {
        self.remove(index);
        self.held.insert(index);
        self.places.resize(self.places.len().max(index as usize + 1), 0);
        self.places[index as usize] = self.items.len() as u32;
        self.items.push((index, item));
    }

    pub fn remove(&mut self, index: u32) -> Option<T> {
        let place = self.place(index)?;
        let (_, item) = self.items.swap_remove(place);
        self.held.remove(index);
        self.items.get(place).into_iter().for_each(|(moved, _)| self.places[*moved as usize] = place as u32);
        Some(item)
    }

    pub fn indices(&self) -> &Indices {
        &self.held
    }

    /// By ascending index.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.held.iter().filter_map(|index| Some((index, self.get(index)?)))
    }

    /// In the order in which they are stored, which depends on what came and went.
    pub fn packed(&self) -> &[(u32, T)] {
        &self.items
    }

    pub fn packed_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut().map(|(_, item)| item)
    }
}
