//! The resolved entities of a world, a type or `game`.

use std::ops::Index;
use std::sync::Arc;

use weft_data::collections::{Rank, RankChange, RankMap, ShardedMap};
use weft_data::schema::Name;

use super::spec::EntitySpec;

/// Entities by id, in the order of their file. Versions share what they have in common.
#[derive(Clone, Debug, Default)]
pub struct EntityMap {
    ranked: RankMap<Arc<EntitySpec>>,
    by_id: ShardedMap<(Rank, Arc<EntitySpec>)>,
}

impl EntityMap {
    /// The number of entities.
    pub fn len(&self) -> usize {
        self.ranked.len()
    }

    /// Whether there is no entity.
    pub fn is_empty(&self) -> bool {
        self.ranked.is_empty()
    }

    /// The entity with this id.
    #[inline]
    pub fn get(&self, id: &str) -> Option<&Arc<EntitySpec>> {
        self.by_id.get(id).map(|(_, spec)| spec)
    }

    /// Whether an entity has this id.
    pub fn contains_key(&self, id: &str) -> bool {
        self.by_id.get(id).is_some()
    }

    /// The place of an entity in the order.
    pub fn rank_of(&self, id: &str) -> Option<Rank> {
        self.by_id.get(id).map(|(rank, _)| *rank)
    }

    /// The entities by rank.
    pub fn ranked(&self) -> &RankMap<Arc<EntitySpec>> {
        &self.ranked
    }

    /// The ids in order.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Name> + Clone {
        self.values().map(|spec| &spec.id)
    }

    /// The entities in order.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Arc<EntitySpec>> + Clone {
        self.ranked.values()
    }

    /// The entities that were added, removed or resolved again since `old`. The cost goes with their number.
    pub fn changes_since<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = RankChange<'a, Arc<EntitySpec>>> {
        self.ranked.changes_since(&old.ranked, Arc::ptr_eq)
    }

    /// Puts `spec` in the place of the entity with its id, if there is one.
    pub fn replace(&mut self, spec: Arc<EntitySpec>) {
        if let Some(rank) = self.rank_of(&spec.id) {
            self.insert(rank, spec);
        }
    }

    pub(in crate::resolve) fn reserve(&mut self, more: usize) {
        self.by_id.reserve(more);
    }

    /// Any entity that has this rank must have this id, and the other way round.
    pub(in crate::resolve) fn insert(&mut self, rank: Rank, spec: Arc<EntitySpec>) {
        self.by_id.insert(spec.id.clone(), (rank, spec.clone()));
        self.ranked.insert(rank, spec);
    }

    pub(in crate::resolve) fn remove(&mut self, id: &str) {
        if let Some((rank, _)) = self.by_id.remove(id) {
            self.ranked.remove(rank);
        }
    }
}

impl PartialEq for EntityMap {
    fn eq(&self, other: &Self) -> bool {
        self.ranked == other.ranked
    }
}

impl Index<&Name> for EntityMap {
    type Output = Arc<EntitySpec>;

    fn index(&self, id: &Name) -> &Arc<EntitySpec> {
        self.get(id).expect("the id is one of this map's")
    }
}

impl<S: Into<Arc<EntitySpec>>> FromIterator<S> for EntityMap {
    fn from_iter<I: IntoIterator<Item = S>>(specs: I) -> Self {
        let mut map = Self::default();
        for (rank, spec) in (0..).zip(specs) {
            map.insert(rank, spec.into());
        }
        map
    }
}
