//! A hash map by name, in copy-on-write shards.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;

use crate::schema::{Name, NameMap};

/// The shards multiply once they hold this many items on average.
const MAX_MEAN_SHARD_LEN: usize = 512;

/// Values by name, in no order. A write copies one shard and the list of shards, if a clone shares them.
#[derive(Clone, Debug)]
pub struct ShardedMap<T> {
    /// Their number is a power of two.
    shards: Arc<[Arc<NameMap<T>>]>,
    len: usize,
}

impl<T: Clone> ShardedMap<T> {
    /// The value for `name`.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&T> {
        self.shards[self.shard_of(name)].get(name)
    }

    /// The value for `name`, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.shard_mut(name).get_mut(name)
    }

    /// Adds or replaces the value for `name`.
    pub fn insert(&mut self, name: Name, value: T) {
        self.reserve(1);
        self.len += usize::from(self.shard_mut(&name).insert(name, value).is_none());
    }

    /// Removes and returns the value for `name`.
    pub fn remove(&mut self, name: &str) -> Option<T> {
        self.shard_mut(name).swap_remove(name).inspect(|_| self.len -= 1)
    }

    /// Makes room for `more` values.
    pub fn reserve(&mut self, more: usize) {
        let wanted = self.len + more;
        if wanted <= self.shards.len() * MAX_MEAN_SHARD_LEN {
            return;
        }
        let count = (2 * wanted.div_ceil(MAX_MEAN_SHARD_LEN)).next_power_of_two();
        let empty = |_| Arc::new(NameMap::with_capacity_and_hasher(wanted / count * 5 / 4, FixedState::default()));
        let old = std::mem::replace(&mut self.shards, (0..count).map(empty).collect());
        for (name, value) in old.iter().flat_map(|shard| shard.iter()) {
            self.shard_mut(name).insert(name.clone(), value.clone());
        }
    }

    #[inline]
    fn shard_of(&self, name: &str) -> usize {
        // A shard's own table uses the lowest and the highest bits of the same hash.
        (FixedState::default().hash_one(name) >> 32) as usize & (self.shards.len() - 1)
    }

    fn shard_mut(&mut self, name: &str) -> &mut NameMap<T> {
        let shard = self.shard_of(name);
        Arc::make_mut(&mut Arc::make_mut(&mut self.shards)[shard])
    }
}

impl<T> Default for ShardedMap<T> {
    fn default() -> Self {
        Self { shards: Arc::new([Arc::default()]), len: 0 }
    }
}

impl<T: Clone> FromIterator<(Name, T)> for ShardedMap<T> {
    fn from_iter<I: IntoIterator<Item = (Name, T)>>(items: I) -> Self {
        let mut map = Self::default();
        for (name, value) in items {
            map.insert(name, value);
        }
        map
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_to_a_large_map_copies_one_shard_and_leaves_the_clone_as_it_was() {
        let old: ShardedMap<usize> = (0..5000).map(|number| (format!("e{number}").into(), number)).collect();
        let mut new = old.clone();
        assert_eq!(new.remove("e7"), Some(7));
        assert!((0..5000).all(|number| old.get(&format!("e{number}")) == Some(&number)));
        assert_eq!((new.get("e7"), new.len), (None, 4999));
        let copied = old.shards.iter().zip(new.shards.iter()).filter(|(old, new)| !Arc::ptr_eq(old, new));
        assert_eq!(copied.count(), 1);
        assert!(old.shards.iter().all(|shard| shard.len() < 1000));
    }
}
