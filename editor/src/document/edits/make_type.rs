//! The edit that turns selected entities into a new type.

use weft_engine::content::PathSegment;
use weft_engine::prelude::*;

use super::copies::{CopyMap, copy_of};
use super::draft::Draft;
use super::field_edit::{FieldChange, FieldEdit};
use crate::document::error::{Edited, EntityEditError};
use crate::document::model::EditSubject;
use crate::document::plain;
use crate::document::plain::links_in;

impl Draft {
    /// Makes a type from entities of a world, and replaces them by one instance. Several entities become children of
    /// the type.
    pub fn make_type(&mut self, subjects: &[EditSubject], name: &str) -> Edited<EditSubject> {
        let world = match subjects.first().map(|first| &first.scope) {
            Some(scope) if scope.root().is_none() && subjects.iter().all(|subject| subject.as_child().is_none()) => {
                scope
            }
            _ => return Err(EntityEditError::NotWorldEntities.into()),
        };
        let subjects = subjects.iter().map(|subject| self.ensure_id(subject)).collect::<Edited<Vec<_>>>()?;
        self.refresh();
        let before = self.model.specs(world);
        let root = EditSubject::of_type(name);
        let topmost = before.topmost(&subjects);
        let center =
            Rect::around(topmost.iter().map(|subject| before.global_transform(&subject.id).position)).center().round();
        let mut entries = self.model.entries(&subjects, Some(Transform::at(center)));
        let mut copies = CopyMap::new();

        let mut type_root = Record::default();
        let mut position = center;
        let mut parent = None;
        if let [only] = topmost[..] {
            let is_root = |entry: &Record| entry.get("id").and_then(Value::as_text) == Some(&only.id);
            type_root = self.model.entries(&subjects, None).into_iter().find(is_root).unwrap_or_default();
            entries.retain(|entry| !is_root(entry));
            position = before.local_transform(&only.id).position;
            parent = before[&only.id].parent.clone();
            for key in ["id", "parent", "name"] {
                type_root.remove(key);
            }
            plain::rename_key(&mut type_root, "type", "extends");
            copies.insert(only.id.clone(), root.clone());
        }
        self.create_type_from(name, type_root)?;
        self.refresh();
        self.revert_field(&root, Transform::NAME, "position")?;
        self.insert_copies(&root.scope, entries, &mut copies)?;

        let (_, first_path) = self.locate_layer(topmost[0], None)?;
        self.remove_entities(world, &subjects)?;
        let mut instance = self.place(world, Some(&name.into()), position)?;
        self.set_key(&instance, "parent", parent.map(Value::Text))?;
        if let ((file, from), [list, PathSegment::Index(to)]) = (self.locate_layer(&instance, None)?, &first_path[..])
            && let [_, PathSegment::Index(from)] = from[..]
        {
            let entries = plain::items(self.at(&file, std::slice::from_ref(list))?);
            let entry = entries.remove(from);
            entries.insert(entries.len().min(*to), entry);
        }
        if let [only] = topmost[..] {
            self.set_key(&instance, "name", before[&only.id].name.clone().map(Value::Text))?;
            self.layer(&instance)?.set("id", Value::Text(only.id.clone()));
            instance = only.clone();
        }
        self.refresh();
        let in_world =
            |id: &Name| copy_of(&copies, id).map(|new| Name::from(format!("{}{}", instance.id, &new.id[1..])));
        let replaced = before.subtrees(&subjects).iter().map(|spec| spec.id.clone()).collect();
        let mut linking = self.model.specs(world).linking_to(&replaced);
        linking.retain(|id| id.split('/').next() != Some(&instance.id));
        self.relink(world, &linking, |target| in_world(target).map(Some))?;
        // A type cannot link into a world, so links that leave the type become overrides of the instance.
        for spec in before.subtrees(&subjects) {
            for (component, field, value) in spec
                .components
                .iter()
                .flat_map(|(name, record)| record.iter().map(move |(field, value)| (name, field, value)))
            {
                for (path, target) in links_in(value).into_iter().filter(|(_, target)| in_world(target).is_none()) {
                    let edit = FieldEdit { path, change: FieldChange::Set(Value::Text(target.clone())) };
                    self.edit_field(&world.subject(&in_world(&spec.id).unwrap_or_default()), component, field, &edit)?;
                }
            }
        }
        Ok(instance)
    }
}
