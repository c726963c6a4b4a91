//! Edits that add, remove and reparent entities.

use std::collections::BTreeSet;

use weft_engine::content::{PathSegment, is_valid_id};
use weft_engine::prelude::*;

use super::draft::Draft;
use super::field_edit::{FieldChange, FieldEdit};
use crate::document::error::{Edited, EntityEditError};
use crate::document::model::{EditScope, EditSubject, random_id, stem};
use crate::document::plain;
use crate::document::plain::links_in;

impl Draft {
    /// Adds an entity at a position relative to its parent.
    pub fn place(&mut self, scope: &EditScope, type_name: Option<&Name>, position: Vec2) -> Edited<EditSubject> {
        let transform = Record::from([("position", Value::Vec2(position).to_plain())]);
        let components =
            ("components".into(), Value::Record(Record::from([(Transform::NAME, Value::Record(transform))])));
        let entry = type_name.map(|name| ("type".into(), Value::Text(name.clone()))).into_iter().chain([components]);
        self.add_entry(scope, None, type_name.map_or("part", |name| stem(name)), entry.collect())
    }

    /// Adds an entity that only shows an image.
    pub fn place_picture(&mut self, scope: &EditScope, image: &Name, position: Vec2) -> Edited<EditSubject> {
        let subject = self.place(scope, None, position)?;
        self.set_key(&subject, "name", stem(image).split('.').next().map(Value::from))?;
        self.refresh();
        self.set_field(&subject, Sprite::NAME, "image", Value::Text(image.clone())).map(|()| subject)
    }

    /// Writes an entity whose `entry` has no `parent` key, and in a world may have an `id`. It goes after all others.
    /// Outside a world the entity is an inline child, named after `name`.
    pub(super) fn add_entry(
        &mut self,
        scope: &EditScope,
        parent: Option<&EditSubject>,
        name: &str,
        entry: Record,
    ) -> Edited<EditSubject> {
        if let (EditScope::Type(edited), Some(used)) = (scope, entry.get("type").and_then(Value::as_text)) {
            self.check_no_type_cycle(edited, used)?;
        }
        if let Some(root) = scope.root() {
            return self.add_child(parent.unwrap_or(&root), name, entry);
        }
        let id = entry.get("id").and_then(Name::from_value).unwrap_or_else(random_id);
        let parent = parent.map(|parent| self.ensure_id(parent)).transpose()?;
        let entry = plain::overlaid(&Record::from([("id", Value::Text(id.clone()))]), &entry);
        self.document(&self.file_of(scope)?)?.entries_mut().push(Value::Record(entry));
        let subject = scope.subject(&id);
        self.set_key(&subject, "parent", parent.map(|parent| Value::Text(parent.id)))?;
        Ok(subject)
    }

    /// Writes an entity inside its parent, after the other children, under a free name that is made of `name`.
    pub(super) fn add_child(&mut self, parent: &EditSubject, name: &str, entry: Record) -> Edited<EditSubject> {
        let specs = self.model.specs(&parent.scope);
        let name = if is_valid_id(name) { name } else { "part" };
        let children = plain::record(plain::member(self.layer(parent)?, "children"));
        let mut names = (1..).map(|number| if number == 1 { name.to_owned() } else { format!("{name}{number}") });
        let name = names
            .find(|name| children.get(name).is_none() && !specs.contains_key(&parent.child(name).id))
            .unwrap_or_default();
        children.set(&name, Value::Record(entry));
        Ok(parent.child(&name))
    }

    /// Refuses to let the type `edited` extend or contain `used`, if `used` is built from `edited`.
    fn check_no_type_cycle(&self, edited: &Name, used: &str) -> Edited {
        let specs = self.model.specs(&EditScope::Type(used.into()));
        let mut inside = specs.values().flat_map(|spec| &spec.type_name).flat_map(|name| self.model.ancestry(name));
        if inside.any(|name| name == edited) {
            Err(EntityEditError::TypeCycle { edited: edited.clone(), used: used.into() }.into())
        } else {
            Ok(())
        }
    }

    /// Deletes entities of one scope with their descendants. Returns how many links to them were cleared.
    pub fn delete(&mut self, subjects: &[EditSubject]) -> Edited<usize> {
        let Some(scope) = subjects.first().map(|first| &first.scope) else { return Ok(0) };
        let specs = self.model.specs(scope);
        let removed: BTreeSet<Name> = specs.subtrees(subjects).iter().map(|spec| spec.id.clone()).collect();
        // The links go first, so that no version of the world has broken ones to report.
        let linking = &specs.linking_to(&removed) - &removed;
        let cleared = self.relink(scope, &linking, |target| removed.contains(target).then_some(None))?;
        self.remove_entities(scope, subjects).map(|_| cleared)
    }

    /// Removes entities with their descendants, but keeps the links to them, which work again after a paste. Returns
    /// the removed ids.
    pub fn remove_entities(&mut self, scope: &EditScope, subjects: &[EditSubject]) -> Edited<BTreeSet<Name>> {
        if let Some(root) = scope.root().filter(|root| subjects.contains(root)) {
            return Err(EntityEditError::RemovingRoot(root).into());
        }
        let model = self.model.clone();
        let specs = model.specs(scope);
        let removed: BTreeSet<Name> = specs.subtrees(subjects).iter().map(|spec| spec.id.clone()).collect();
        let mut entries = BTreeSet::new();
        for subject in removed.iter().map(|id| scope.subject(id)) {
            match subject.as_child() {
                Some((parent, _)) if removed.contains(&parent.id) => {}
                Some((parent, name)) => {
                    let children = plain::record(plain::member(self.layer(&parent)?, "children"));
                    if model.layers(&subject).is_inherited_child() {
                        children.set(name, Value::Null);
                    } else {
                        children.remove(name);
                    }
                    self.prune_layer(&parent)?;
                }
                None => {
                    let layers = model.layers(&subject);
                    entries.extend(
                        layers.all[..layers.placed_count].iter().map(|layer| (layer.file.clone(), layer.path.clone())),
                    );
                }
            }
        }
        // Remove from the end, so that the earlier indices stay valid.
        for (file, path) in entries.iter().rev() {
            if let [_, PathSegment::Index(index)] = &path[..] {
                let entries = self.document(file)?.entries_mut();
                if let Some((rank, _)) = entries.at(*index) {
                    entries.remove(rank);
                }
            }
        }
        self.refresh();
        Ok(removed)
    }

    /// Restores an inherited child that the subject removes.
    pub fn restore_child(&mut self, subject: &EditSubject, name: &str) -> Edited {
        plain::record(plain::member(self.layer(subject)?, "children")).remove(name);
        self.prune_layer(subject)
    }

    /// Changes the links of the chosen entities. `retarget` returns `None` to keep a link, and `Some(None)` to clear
    /// it. Returns how many links were cleared.
    pub(super) fn relink(
        &mut self,
        scope: &EditScope,
        chosen: &BTreeSet<Name>,
        retarget: impl Fn(&Name) -> Option<Option<Name>>,
    ) -> Edited<usize> {
        let mut cleared = 0;
        let specs = self.model.specs(scope);
        for spec in chosen.iter().filter_map(|id| specs.get(id)) {
            for (component, record) in &spec.components {
                for (field, value) in record.iter() {
                    for (path, target) in links_in(value) {
                        if let Some(new) = retarget(target).filter(|new| new.as_ref() != Some(target)) {
                            cleared += usize::from(new.is_none());
                            let edit =
                                FieldEdit { path, change: FieldChange::Set(new.map_or(Value::Null, Value::Text)) };
                            self.edit_field(&scope.subject(&spec.id), component, field, &edit)?;
                        }
                    }
                }
            }
        }
        Ok(cleared)
    }

    /// Gives entities of one scope another parent, and keeps their transforms in the world. Returns their addresses,
    /// since an inline child's id changes with its parent.
    pub fn reparent(&mut self, subjects: &[EditSubject], parent: Option<&EditSubject>) -> Edited<Vec<EditSubject>> {
        let Some(scope) = subjects.first().map(|first| &first.scope) else { return Ok(Vec::new()) };
        let specs = self.model.specs(scope);
        let parent = parent.cloned().or_else(|| scope.root());
        let parent_transform = parent.as_ref().map(|parent| specs.global_transform(&parent.id)).unwrap_or_default();
        let mut moved = Vec::new();
        for subject in specs.topmost(subjects) {
            if parent
                .iter()
                .flat_map(|parent| specs.self_and_ancestors(&parent.id))
                .any(|ancestor| ancestor.id == subject.id)
            {
                return Err(EntityEditError::ParentCycle(self.model.label(subject)).into());
            }
            if specs
                .get(&subject.id)
                .is_some_and(|spec| spec.parent.as_ref() == parent.as_ref().map(|parent| &parent.id))
            {
                moved.push(subject.clone());
                continue;
            }
            self.set_transform(subject, parent_transform.child_for(&specs.global_transform(&subject.id)))?;
            moved.push(match (&parent, subject.as_child()) {
                (Some(parent), Some(_)) if scope.root().is_some() => self.move_child(subject, parent)?,
                (_, Some((container, name))) => {
                    return Err(EntityEditError::InlineChild {
                        child: name.into(),
                        parent: self.model.label(&container),
                    }
                    .into());
                }
                (_, None) => {
                    let id = parent
                        .as_ref()
                        .map(|parent| self.ensure_id(parent))
                        .transpose()?
                        .map(|parent| Value::Text(parent.id));
                    self.set_key(subject, "parent", id)?;
                    self.ensure_id(subject)?
                }
            });
        }
        Ok(moved)
    }

    /// Refuses to move an inline child that is inherited, or that something overrides.
    pub(super) fn check_child_is_own(&self, child: &EditSubject) -> Edited {
        let model = &self.model;
        let inheritors = if let EditScope::Type(_) = child.scope { model.inheritors(child) } else { Vec::new() };
        let overrider =
            inheritors.iter().find(|inheritor| inheritor.all.first().is_some_and(|top| top.owner == inheritor.subject));
        let layers = model.layers(child);
        let inherited_from = if layers.is_inherited_child() { layers.parent_type() } else { None };
        if let Some(other) = overrider.map(|inheritor| &inheritor.subject).or(inherited_from) {
            return Err(EntityEditError::ChildWrittenElsewhere { child: child.clone(), other: other.clone() }.into());
        }
        Ok(())
    }

    /// Moves an inline child of a type.
    fn move_child(&mut self, child: &EditSubject, parent: &EditSubject) -> Edited<EditSubject> {
        self.check_child_is_own(child)?;
        let entry = self.layer(child)?.clone();
        self.remove_entities(&child.scope, std::slice::from_ref(child))?;
        let moved = self.add_entry(&child.scope, Some(parent), stem(&child.id), entry)?;
        self.refresh();
        let retarget = |target: &Name| {
            let rest =
                target.strip_prefix(child.id.as_str()).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(Some(format!("{}{rest}", moved.id).into()))
        };
        self.relink(&child.scope, &self.model.specs(&child.scope).keys().cloned().collect(), retarget)?;
        Ok(moved)
    }

    /// Changes what an instance is made from, or what a type extends. Overrides stay.
    pub fn set_type(&mut self, subject: &EditSubject, type_name: Option<&Name>) -> Edited {
        if let (EditScope::Type(edited), Some(used)) = (&subject.scope, type_name) {
            self.check_no_type_cycle(edited, used)?;
        }
        self.set_key(
            subject,
            if subject.as_type().is_some() { "extends" } else { "type" },
            type_name.cloned().map(Value::Text),
        )
    }

    /// Draws entities of one scope over all others of their layer, or under all others. Among themselves they keep their
    /// stacking.
    pub fn restack(&mut self, subjects: &[EditSubject], on_top: bool) -> Edited {
        let Some(specs) = subjects.first().map(|first| self.model.specs(&first.scope)) else { return Ok(()) };
        let order_of = |subject: &EditSubject| specs.get(&subject.id).map_or(0.0, |spec| spec.order);
        let all = specs.values().map(|spec| spec.order);
        let moved = subjects.iter().map(order_of);
        let shift = match on_top {
            true => all.fold(0.0, f32::max) + 1.0 - moved.fold(f32::INFINITY, f32::min),
            false => all.fold(0.0, f32::min) - 1.0 - moved.fold(f32::NEG_INFINITY, f32::max),
        };
        subjects.iter().try_for_each(|it| self.set_key(it, "order", Some(Value::Float(order_of(it) + shift))))
    }
}
