//! The resolved entities of one scope, and queries on their tree.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use weft_engine::content::{EntitySpec, WorldSpec};
use weft_engine::prelude::*;
use weft_engine::schema::NameMap;

use super::subject::EditSubject;

/// The resolved entities of a scope, by id.
#[derive(Clone)]
pub enum ScopeSpecs {
    OfWorld(Arc<WorldSpec>),
    Flattened(Arc<NameMap<Arc<EntitySpec>>>),
}

impl Deref for ScopeSpecs {
    type Target = NameMap<Arc<EntitySpec>>;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::OfWorld(world) => &world.entities,
            Self::Flattened(specs) => specs,
        }
    }
}

impl ScopeSpecs {
    /// An entity, then its ancestors.
    pub fn self_and_ancestors(&self, id: &str) -> impl Iterator<Item = &Arc<EntitySpec>> + use<'_> {
        std::iter::successors(self.get(id), |spec| self.get(spec.parent.as_ref()?))
    }

    /// Whether both have the same entities, in the same order and under the same parents.
    pub fn has_same_tree(&self, other: &Self) -> bool {
        let is_alike = |(one, other): (&Arc<EntitySpec>, _)| {
            Arc::ptr_eq(one, other) || (&one.id, &one.parent) == (&other.id, &other.parent)
        };
        self.len() == other.len() && self.values().zip(other.values()).all(is_alike)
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
        let ids: BTreeSet<_> = subjects.iter().map(|subject| &subject.id).collect();
        self.values().filter(|spec| self.self_and_ancestors(&spec.id).any(|above| ids.contains(&above.id))).collect()
    }
}
