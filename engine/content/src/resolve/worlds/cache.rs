//! Values that features derive from each entity of a world, carried from one version of the world to the next.

use std::sync::OnceLock;

use weft_data::collections::RankMap;

use crate::resolve::entities::EntityMap;

/// What [`WorldSpec::derive`](super::WorldSpec::derive) has found, by the rank of the entity.
#[derive(Clone, Debug)]
pub struct EntityCache<T> {
    pub(super) current: OnceLock<RankMap<T>>,
    /// The entities of the last version for which the values were found, and those values.
    pub(super) earlier: (EntityMap, RankMap<T>),
}

impl<T> EntityCache<T> {
    /// `entities` are those of this cache's version.
    pub(super) fn for_next_version(&self, entities: &EntityMap) -> Self {
        let found = self.current.get().map(|values| (entities.clone(), values.clone()));
        Self { current: OnceLock::new(), earlier: found.unwrap_or_else(|| self.earlier.clone()) }
    }
}

impl<T> Default for EntityCache<T> {
    fn default() -> Self {
        Self { current: OnceLock::new(), earlier: Default::default() }
    }
}
