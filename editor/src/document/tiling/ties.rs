//! A source and its layers by rule are one piece of ground, so they are moved, copied and deleted together.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use weft_engine::prelude::*;

use crate::document::edits::Draft;
use crate::document::error::Edited;
use crate::document::model::{EditScope, EditSubject, Model, ScopeSpecs};

/// Where an entity is to go.
pub struct EntityMove {
    pub subject: EditSubject,
    /// The pose of its parent in the world.
    pub frame: Transform,
    /// Its new pose in the world.
    pub pose: Transform,
}

impl Model {
    /// The ids of each source of a scope, followed by those of its layers by rule.
    fn tied_layers(&self, scope: &EditScope) -> Vec<Vec<Name>> {
        let specs = self.specs(scope);
        // Searching the running game would convert all its entities, so the world's file is asked.
        let searched = match &specs {
            ScopeSpecs::Live(live) => {
                let is_authored = |world| live.authored().is_some_and(|own| std::sync::Arc::ptr_eq(own, world));
                self.worlds.iter().find(|(_, world)| is_authored(world)).map(|(name, _)| EditScope::World(name.clone()))
            }
            _ => Some(scope.clone()),
        };
        let mut groups = BTreeMap::new();
        for layer in searched.iter().flat_map(|scope| self.layers_by_rule(scope)) {
            let is_present = |subject: &EditSubject| specs.contains_key(&subject.id);
            if let Some(source) = layer.source.filter(|source| is_present(source) && is_present(&layer.subject)) {
                groups.entry(source.id.clone()).or_insert_with(|| vec![source.id]).push(layer.subject.id);
            }
        }
        groups.into_values().collect()
    }

    /// `subjects`, followed by the sources and layers by rule that belong with them or with their descendants.
    pub fn with_tied_layers(&self, subjects: &[EditSubject]) -> Vec<EditSubject> {
        self.extended(subjects, |group, is_in| group.iter().any(is_in))
    }

    /// `subjects`, followed by the layers that are of no use without them: those of a source, and a hidden source that
    /// would be left to block unseen.
    pub fn with_dependent_layers(&self, subjects: &[EditSubject]) -> Vec<EditSubject> {
        let is_hidden = |id: &Name| self.tile_layer(&subjects[0].scope.subject(id)).is_some_and(|layer| !layer.visible);
        self.extended(subjects, |group, is_in| is_in(&group[0]) || group[1..].iter().all(is_in) && is_hidden(&group[0]))
    }

    /// Adds each group for which `joins` holds. That is given the group, and a test of whether an id is in already.
    fn extended(
        &self,
        subjects: &[EditSubject],
        joins: impl Fn(&[Name], &dyn Fn(&Name) -> bool) -> bool,
    ) -> Vec<EditSubject> {
        let Some(scope) = subjects.first().map(|first| &first.scope) else { return Vec::new() };
        let (specs, mut groups) = (self.specs(scope), self.tied_layers(scope));
        let mut ids: IndexSet<_> = subjects.iter().map(|subject| subject.id.clone()).collect();
        loop {
            let is_in = |id: &Name| specs.self_and_ancestors(id).any(|above| ids.contains(&above.id));
            let mut joined: BTreeSet<_> = groups.extract_if(.., |group| joins(group, &is_in)).flatten().collect();
            joined.retain(|id| !is_in(id) && scope.root().is_none_or(|root| root.id != *id));
            if joined.is_empty() {
                return ids.iter().map(|id| scope.subject(id)).collect();
            }
            ids.extend(joined);
        }
    }
}

impl Draft {
    /// Copies entities under their own parents, with the layers that are tied to them. Returns the copies of the
    /// topmost subjects, in the same order.
    pub fn duplicate(&mut self, subjects: &[EditSubject]) -> Edited<Vec<EditSubject>> {
        self.duplicate_among(subjects, &self.model.with_tied_layers(subjects))
    }

    /// Gives entities of one scope new poses. The layers that are tied to one that moves keep their place beside it.
    /// `shown` has the poses that they have now; a draft's own model lacks those of the running game.
    pub fn move_entities(&mut self, shown: &Model, moves: impl IntoIterator<Item = EntityMove>) -> Edited {
        let mut moves: BTreeMap<_, _> = moves.into_iter().map(|it| (it.subject.id.clone(), it)).collect();
        let Some(scope) = moves.values().next().map(|first| first.subject.scope.clone()) else { return Ok(()) };
        let (specs, mut groups) = (shown.specs(&scope), shown.tied_layers(&scope));
        while let Some((index, old, new)) = groups.iter().enumerate().find_map(|(index, group)| {
            let own = group.iter().find(|id| moves.contains_key(*id));
            let (id, new) = own.into_iter().chain(group).find_map(|id| Some((id, moved_pose(&specs, &moves, id)?)))?;
            Some((index, specs.global_transform(id), new))
        }) {
            for id in groups.swap_remove(index) {
                let own = specs.global_transform(&id);
                let pose = if own == old { new } else { new.then(&old.child_for(&own)) };
                let frame = specs.parent_transform(&id);
                moves.insert(id.clone(), EntityMove { subject: scope.subject(&id), frame, pose });
            }
        }
        for (id, EntityMove { subject, frame, pose }) in &moves {
            let parent = specs.get(id).and_then(|spec| moved_pose(&specs, &moves, spec.parent.as_ref()?));
            let mut own = parent.unwrap_or(*frame).child_for(pose);
            // A position would do nothing there.
            if shown.placing_layout(subject).is_some() {
                own.position = specs.local_transform(id).position;
            }
            self.set_transform(subject, own)?;
        }
        Ok(())
    }

    /// Moves entities of one scope by offsets in the world, as [`Draft::move_entities`] does.
    pub fn shift_entities(&mut self, offsets: impl IntoIterator<Item = (EditSubject, Vec2)>) -> Edited {
        let model = self.shown_model().clone();
        let mut known = None;
        self.move_entities(
            &model,
            offsets.into_iter().map(|(subject, offset)| {
                let specs = known.get_or_insert_with(|| model.specs(&subject.scope));
                let pose = specs.global_transform(&subject.id);
                let pose = Transform { position: pose.position + offset, ..pose };
                EntityMove { frame: specs.parent_transform(&subject.id), pose, subject }
            }),
        )
    }
}

/// The new pose of an entity in the world, if it or an ancestor moves.
fn moved_pose(specs: &ScopeSpecs, moves: &BTreeMap<Name, EntityMove>, id: &str) -> Option<Transform> {
    let mut inner = Transform::default();
    for spec in specs.self_and_ancestors(id) {
        match moves.get(&spec.id) {
            Some(moved) => return Some(moved.pose.then(&inner)),
            None => inner = specs.local_transform(&spec.id).then(&inner),
        }
    }
    None
}
