//! Sets of entity indices. Whole columns are combined a word at a time.

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::mask::{Mask, PAGE_SLOTS, PAGE_WORDS};

/// A set of entity indices that grows as needed. [`World::entity_at`](crate::ecs::World::entity_at) gives an index's entity.
#[derive(Clone, Debug, Default)]
pub struct BitSet(FixedBitSet);

impl BitSet {
    /// The set with one mask for each page.
    /// The set with these bits for each page of indices, the lowest index in the lowest bit of the first word.
    pub fn from_pages(masks: impl ExactSizeIterator<Item = Mask>) -> Self {
        let mut bits = FixedBitSet::with_capacity(masks.len() * PAGE_SLOTS);
        for (words, mask) in bits.as_mut_slice().chunks_exact_mut(PAGE_WORDS).zip(masks) {
            words.copy_from_slice(&mask);
        }
        Self(bits)
    }

    /// The part of the set that lies in a page.
    pub(in crate::ecs) fn page(&self, page: usize) -> Mask {
        std::array::from_fn(|word| self.0.as_slice().get(page * PAGE_WORDS + word).copied().unwrap_or(0))
    }

    /// Whether the index is in the set.
    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.0.contains(index as usize)
    }

    /// Adds an index, and returns whether it is new.
    #[inline]
    pub fn insert(&mut self, index: u32) -> bool {
        self.0.grow(index as usize + 1);
        !self.0.put(index as usize)
    }

    /// Takes an index out.
    #[inline]
    pub fn remove(&mut self, index: u32) {
        if self.contains(index) {
            self.0.remove(index as usize);
        }
    }

    /// How many indices the set holds.
    #[inline]
    pub fn count(&self) -> usize {
        self.0.count_ones(..)
    }

    /// The indices, ascending.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.ones().map(|index| index as u32)
    }

    /// The union.
    #[must_use]
    #[inline]
    pub fn or(mut self, other: &Self) -> Self {
        // A copy of the longer set is cheaper than growing the shorter one, which fills it with zeros first.
        if self.0.len() < other.0.len() {
            return other.clone().or(&self);
        }
        self.0.union_with(&other.0);
        self
    }

    /// The intersection.
    #[must_use]
    #[inline]
    pub fn and(mut self, other: &Self) -> Self {
        // A `FixedBitSet` never shrinks, so start from the shorter set to keep later operations short.
        if other.0.len() < self.0.len() {
            return other.clone().and(&self);
        }
        self.0.intersect_with(&other.0);
        self
    }

    /// The difference.
    #[must_use]
    #[inline]
    pub fn without(mut self, other: &Self) -> Self {
        self.0.difference_with(&other.0);
        self
    }

    pub(in crate::ecs) fn add_all(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }
}

impl FromIterator<u32> for BitSet {
    fn from_iter<I: IntoIterator<Item = u32>>(indices: I) -> Self {
        let mut set = Self::default();
        for index in indices {
            set.insert(index);
        }
        set
    }
}

/// A list of 64-bit words, so that a save reads the same where `usize` has 32 bits.
impl Serialize for BitSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut words = vec![0u64; self.0.maximum().map_or(0, |last| last / 64 + 1)];
        for index in self.0.ones() {
            words[index / 64] |= 1 << (index % 64);
        }
        words.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BitSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let words = Vec::<u64>::deserialize(deserializer)?;
        let is_set = |index: &usize| words[index / 64] >> (index % 64) & 1 == 1;
        Ok(Self((0..words.len() * 64).filter(is_set).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_stored_as_words_of_64_bits() {
        let set = BitSet::from_iter([0, 33, 130]);
        assert_eq!(serde_json::to_string(&set).unwrap(), "[8589934593,0,4]");
        let read: BitSet = serde_json::from_str("[8589934593,0,4,0]").unwrap();
        assert_eq!(Vec::from_iter(read.iter()), [0, 33, 130]);
    }
}
