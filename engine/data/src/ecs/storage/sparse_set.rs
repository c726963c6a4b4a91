//! Values by entity index, for a system's own data about a few entities.

use serde::{Deserialize, Serialize};

use super::BitSet;

/// A map from entity index to `T`. The values are dense, so a copy costs what is there and a lookup costs no search.
#[derive(Clone, Serialize, Deserialize)]
pub struct SparseSet<T> {
    present: BitSet,
    /// For each index that is present, its offset in `dense`.
    sparse: Vec<u32>,
    dense: Vec<(u32, T)>,
}

impl<T> Default for SparseSet<T> {
    fn default() -> Self {
        Self { present: BitSet::default(), sparse: Vec::new(), dense: Vec::new() }
    }
}

impl<T> SparseSet<T> {
    #[inline]
    fn offset(&self, index: u32) -> Option<usize> {
        if !self.present.contains(index) {
            return None;
        }
        self.sparse.get(index as usize).map(|offset| *offset as usize)
    }

    /// The value at an index.
    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.dense.get(self.offset(index)?).map(|(_, value)| value)
    }

    /// The value at an index, to change.
    #[inline]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        let offset = self.offset(index)?;
        self.dense.get_mut(offset).map(|(_, value)| value)
    }

    /// Adds or replaces a value, at the end of the dense order.
    pub fn insert(&mut self, index: u32, value: T) {
        self.remove(index);
        self.present.insert(index);
        self.sparse.resize(self.sparse.len().max(index as usize + 1), 0);
        self.sparse[index as usize] = self.dense.len() as u32;
        self.dense.push((index, value));
    }

    /// Takes a value out. The last value in the dense order fills its gap.
    pub fn remove(&mut self, index: u32) -> Option<T> {
        let offset = self.offset(index)?;
        let (_, value) = self.dense.swap_remove(offset);
        self.present.remove(index);
        if let Some((moved, _)) = self.dense.get(offset) {
            self.sparse[*moved as usize] = offset as u32;
        }
        Some(value)
    }

    /// The indices that have a value.
    pub fn indices(&self) -> &BitSet {
        &self.present
    }

    /// The entries by ascending index.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.present.iter().filter_map(|index| Some((index, self.get(index)?)))
    }

    /// The entries in storage order, which depends on past insertions and removals.
    pub fn dense(&self) -> &[(u32, T)] {
        &self.dense
    }

    /// The values in storage order, to change.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.dense.iter_mut().map(|(_, value)| value)
    }
}
