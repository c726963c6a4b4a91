//! A transform is written in the frame of the entity's parent. Where the sides give an entity different parents, its
//! transform is merged in the world's frame, and then written for the parent that it ends up with.

use std::collections::BTreeMap;

use weft_engine::prelude::*;

use super::geometry::{WorldGeometry, is_near, parent_id, write_field, written_field, written_number, written_point};
use crate::document::imports::matching::id_of;
use crate::document::model::Model;
use crate::document::plain;

const FIELDS: [&str; 3] = ["position", "rotation", "scale"];

/// An entity whose sides have different parents.
struct ReparentedEntity {
    /// Our version and theirs, as they were written.
    written: [Value; 2],
    /// The base, ours and theirs in the world's frame.
    globals: [[Value; 3]; 3],
}

pub(super) struct ReparentedEntities(BTreeMap<Name, ReparentedEntity>);

fn field_values(transform: &Transform) -> [Value; 3] {
    [written_point(transform.position), written_number(transform.rotation), written_point(transform.scale)]
}

/// The fields of each transform. Those that differ only by rounding are made equal.
fn comparable(mut all: [Transform; 3]) -> [[Value; 3]; 3] {
    for (from, to) in [(1, 2), (0, 1), (0, 2)] {
        if is_near(all[from].position, all[to].position) {
            all[to].position = all[from].position;
        }
    }
    all.each_ref().map(field_values)
}

fn change_entities(root: &mut Value, mut change: impl FnMut(&str, &mut Value)) {
    for entity in plain::items(plain::member(plain::record(root), "entities")) {
        if let Some(id) = id_of(entity).map(Name::from) {
            change(&id, entity);
        }
    }
}

fn write_transform(entity: &mut Value, values: [Option<Value>; 3]) {
    for (field, value) in FIELDS.into_iter().zip(values) {
        write_field(entity, Transform::NAME, field, value);
    }
}

impl ReparentedEntities {
    /// Rewrites such entities of the base, our side and theirs in the world's frame.
    pub fn in_world_frame(model: &Model, world: &Name, sides: [&mut Value; 3]) -> Self {
        let all = sides.each_ref().map(|root| WorldGeometry::new(model, world, root));
        let mut found = BTreeMap::new();
        for (id, &base) in &all[0].entities {
            let Some((&ours, &theirs)) = all[1].entities.get(id).zip(all[2].entities.get(id)) else { continue };
            let has_one_parent = parent_id(base) == parent_id(ours) && parent_id(base) == parent_id(theirs);
            let is_untouched = |side: usize, entity| {
                parent_id(base) == parent_id(entity) && all[0].local(base) == all[side].local(entity)
            };
            if !has_one_parent && !is_untouched(1, ours) && !is_untouched(2, theirs) {
                let globals = comparable([all[0].global(base), all[1].global(ours), all[2].global(theirs)]);
                found.insert(Name::from(*id), ReparentedEntity { written: [ours.clone(), theirs.clone()], globals });
            }
        }
        drop(all);
        for (side, root) in sides.into_iter().enumerate().filter(|_| !found.is_empty()) {
            change_entities(root, |id, entity| {
                if let Some(found) = found.get(id) {
                    write_transform(entity, found.globals[side].clone().map(Some));
                }
            });
        }
        Self(found)
    }

    /// Writes them in the frames of their parents again.
    pub fn write_in_parent_frames(mut self, model: &Model, world: &Name, merged: &mut Value) {
        if self.0.is_empty() {
            return;
        }
        // An entity that is all as one side has it stays as that side wrote it, and so goes along with its parent.
        change_entities(merged, |id, entity| {
            let Some(found) = self.0.get(id) else { return };
            let is_as_in = |side: &usize| {
                let mut values = FIELDS.into_iter().zip(&found.globals[side + 1]);
                parent_id(entity) == parent_id(&found.written[*side])
                    && values.all(|(field, value)| written_field(entity, Transform::NAME, field) == Some(value))
            };
            if let Some(side) = (0..2).find(is_as_in) {
                let written = FIELDS.map(|field| written_field(&found.written[side], Transform::NAME, field).cloned());
                write_transform(entity, written);
                self.0.remove(id);
            }
        });
        let root = merged.clone();
        let mut geometry = WorldGeometry::new(model, world, &root);
        geometry.absolute = self.0.keys().map(Name::as_str).collect();
        change_entities(merged, |id, entity| {
            if self.0.contains_key(id) {
                let local = field_values(&geometry.frame_of(entity).child_for(&geometry.local(entity)));
                let inherited = field_values(&geometry.inherited(entity));
                write_transform(entity, [0, 1, 2].map(|at| (local[at] != inherited[at]).then(|| local[at].clone())));
            }
        });
    }
}
