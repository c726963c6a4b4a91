//! The resolved entities of one scope, and queries on their tree.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use weft_engine::collections::Rank;
use weft_engine::content::{EntityMap, EntitySpec, WorldSpec};
use weft_engine::prelude::*;

use super::Model;
use super::live::LiveSpecs;
use super::subject::EditSubject;

/// The resolved entities of a scope, by id.
#[derive(Clone)]
pub enum ScopeSpecs {
    OfWorld(Arc<WorldSpec>),
    Flattened(EntityMap),
    Live(Arc<LiveSpecs>),
}

/// For a running world this converts every entity, which the methods below avoid.
impl Deref for ScopeSpecs {
    type Target = EntityMap;

    fn deref(&self) -> &EntityMap {
        match self {
            Self::OfWorld(world) => &world.entities,
            Self::Flattened(specs) => specs,
            Self::Live(live) => live.all(),
        }
    }
}

impl Default for ScopeSpecs {
    fn default() -> Self {
        Self::Flattened(EntityMap::default())
    }
}

impl ScopeSpecs {
    /// The entity with this id.
    pub fn get(&self, id: &str) -> Option<&Arc<EntitySpec>> {
        if let Self::Live(live) = self { live.at(live.rank_of(id)?) } else { EntityMap::get(self, id) }
    }

    /// Whether an entity has this id.
    pub fn contains_key(&self, id: &str) -> bool {
        self.rank_of(id).is_some()
    }

    /// The place of an entity in the scope's order.
    pub fn rank_of(&self, id: &str) -> Option<Rank> {
        if let Self::Live(live) = self { live.rank_of(id) } else { EntityMap::rank_of(self, id) }
    }

    /// The entity with this rank.
    pub fn at(&self, rank: Rank) -> Option<&Arc<EntitySpec>> {
        if let Self::Live(live) = self { live.at(rank) } else { self.ranked().get(rank) }
    }

    /// `None` if no entity has this rank, and else the rank of its parent, if it has one.
    pub fn parent_rank(&self, rank: Rank) -> Option<Option<Rank>> {
        match self {
            Self::Live(live) => live.parent_rank(rank),
            _ => self.at(rank).map(|spec| self.rank_of(spec.parent.as_ref()?)),
        }
    }

    /// The ranks at which an entity may have come, gone or moved in the tree since `old`, a version of the same scope.
    /// In a file they are those of all changed entities.
    pub fn changed_ranks(&self, old: &Self) -> Vec<Rank> {
        match (self, old) {
            (Self::Live(new), Self::Live(old)) => new.restructured_since(Some(old)),
            (Self::Live(new), _) => new.restructured_since(None),
            _ => self.changes_since(old).map(|change| change.rank).collect(),
        }
    }

    /// An entity, then its ancestors.
    pub fn self_and_ancestors(&self, id: &str) -> impl Iterator<Item = &Arc<EntitySpec>> + use<'_> {
        std::iter::successors(self.get(id), |spec| self.get(spec.parent.as_ref()?))
    }

    /// An entity's transform relative to its parent.
    pub fn local_transform(&self, id: &str) -> Transform {
        self.get(id).and_then(|spec| spec.component(Transform::NAME)).map(Transform::from_record).unwrap_or_default()
    }

    /// An entity's transform in the world.
    pub fn global_transform(&self, id: &str) -> Transform {
        self.self_and_ancestors(id)
            .map(|spec| self.local_transform(&spec.id))
            .reduce(|inner, outer| outer.then(&inner))
            .unwrap_or_default()
    }

    /// The transform of an entity's parent in the world.
    pub fn parent_transform(&self, id: &str) -> Transform {
        self.self_and_ancestors(id).nth(1).map(|parent| self.global_transform(&parent.id)).unwrap_or_default()
    }

    /// The `subjects` that have no ancestor among `subjects`.
    pub fn topmost<'a>(&self, subjects: &'a [EditSubject]) -> Vec<&'a EditSubject> {
        let ids: BTreeSet<_> = subjects.iter().map(|subject| &subject.id).collect();
        subjects
            .iter()
            .filter(|subject| !self.self_and_ancestors(&subject.id).skip(1).any(|above| ids.contains(&above.id)))
            .collect()
    }

    /// `subjects` and all their descendants, in the file's order.
    pub fn subtrees(&self, subjects: &[EditSubject]) -> Vec<&Arc<EntitySpec>> {
        if let Self::OfWorld(world) = self {
            let mut ranks = subjects.iter().filter_map(|subject| self.rank_of(&subject.id)).collect();
            world.add_descendants(&mut ranks);
            return ranks.into_iter().filter_map(|rank| self.at(rank)).collect();
        }
        let ids: BTreeSet<_> = subjects.iter().map(|subject| &subject.id).collect();
        self.values().filter(|spec| self.self_and_ancestors(&spec.id).any(|above| ids.contains(&above.id))).collect()
    }

    /// The ids of the entities that may link to one of `targets`.
    pub fn linking_to(&self, targets: &BTreeSet<Name>) -> BTreeSet<Name> {
        let Self::OfWorld(world) = self else { return self.keys().cloned().collect() };
        targets.iter().flat_map(|id| world.referrers_of(id)).map(|(_, spec)| spec.id.clone()).collect()
    }
}

impl Model {
    /// The sequences that an entity's components and rules name.
    pub fn sequences_played_by(&self, spec: &EntitySpec) -> BTreeSet<Name> {
        let mut paths = BTreeSet::new();
        if self.sequences().next().is_some() {
            spec.visit_records(&self.schemas, &mut |record| {
                let fields = record.fields.iter().filter(|field| field.ty == FieldType::Asset(AssetKind::Sequence));
                paths.extend(fields.filter_map(|field| record.values.get(&field.name)?.as_text()).map(Name::from));
            });
        }
        paths
    }
}
