//! Edits that give an entity a place among its parent's children.
//!
//! Children are in the order in which they are written. In a world, those that are written inside their parent stand
//! together, and those with a `parent` key follow. So an entity changes how it is written where its place calls for that.

use std::collections::BTreeSet;
use std::slice::from_ref;

use weft_engine::content::{PathSegment, is_editor_generated_id};
use weft_engine::prelude::*;

use super::draft::Draft;
use super::field_edit::{FieldChange, FieldEdit};
use crate::document::error::{EditError, Edited, EntityEditError};
use crate::document::model::{EditScope, EditSubject, Model, stem};
use crate::document::plain::{self, links_in};

/// A place among the children of an entity.
#[derive(Clone, Debug, PartialEq)]
pub struct ChildPlace {
    pub parent: EditSubject,
    /// The child that it comes before. With none, it is the last.
    pub before: Option<EditSubject>,
}

impl Model {
    /// The place right before an entity, or right after it.
    pub fn place_beside(&self, sibling: &EditSubject, is_after: bool) -> Option<ChildPlace> {
        let parent = sibling.scope.subject(self.spec(sibling)?.parent.as_ref()?);
        let before = self.children_of(&parent).into_iter().skip_while(|child| child != sibling).nth(is_after.into());
        Some(ChildPlace { parent, before })
    }
}

fn is_inline(subject: &EditSubject) -> bool {
    subject.as_child().is_some()
}

/// Whether the child at `index` among `others` must be written inside its parent. `None` if either way will do.
fn needs_inline(others: &[EditSubject], index: usize) -> Option<bool> {
    match (index.checked_sub(1).map(|previous| &others[previous]), others.get(index)) {
        (_, Some(next)) if is_inline(next) => Some(true),
        (Some(previous), _) if !is_inline(previous) => Some(false),
        _ => None,
    }
}

impl Draft {
    /// Adds an entity that is called `name` at a place.
    pub fn add_at(&mut self, place: &ChildPlace, name: &str, entry: Record) -> Edited<EditSubject> {
        let place = self.settle_ids(&[], place)?.1;
        let mut children = self.model.children_of(&place.parent);
        let index = children.iter().position(|child| Some(child) == place.before.as_ref()).unwrap_or(children.len());
        let is_inside = needs_inline(&children, index).unwrap_or_else(|| children.iter().any(is_inline));
        let new = self.add_named(&place.parent.scope, Some(&place.parent), is_inside, name, entry)?;
        children.insert(index, new.clone());
        self.write_order(&place.parent, &children, &new)?;
        Ok(new)
    }

    /// Adds an entity after all others: inside its parent if `is_inside`, or if the scope is no world.
    pub fn add_named(
        &mut self,
        scope: &EditScope,
        parent: Option<&EditSubject>,
        is_inside: bool,
        name: &str,
        entry: Record,
    ) -> Edited<EditSubject> {
        let new = match parent {
            Some(parent) if is_inside && scope.root().is_none() => {
                let parent = self.ensure_id(parent)?;
                self.add_child(&parent, name, entry)?
            }
            _ => self.add_entry(scope, parent, name, entry)?,
        };
        if !is_inline(&new) && self.layer(&new)?.get("name").is_none() {
            self.set_key(&new, "name", Some(name.replace('_', " ").as_str().into()))?;
        }
        self.refresh();
        Ok(new)
    }

    /// Moves entities of one scope to a place, in the order in which they are given. Returns their new addresses.
    pub fn move_to(&mut self, subjects: &[EditSubject], place: &ChildPlace) -> Edited<Vec<EditSubject>> {
        let (subjects, ChildPlace { parent, before }) = self.settle_ids(subjects, place)?;
        let specs = self.model.specs(&parent.scope);
        if let Some(own) = specs.self_and_ancestors(&parent.id).find(|it| subjects.iter().any(|own| own.id == it.id)) {
            return Err(EntityEditError::ParentCycle(self.model.label(&parent.scope.subject(&own.id))).into());
        }
        let mut later = self.model.children_of(&parent).into_iter().skip_while(|child| Some(child) != before.as_ref());
        let mut before = later.find(|child| !subjects.contains(child));
        let mut moved = Vec::new();
        for subject in subjects.iter().rev() {
            let mut children = self.model.children_of(&parent);
            children.retain(|child| child != subject);
            let index = children.iter().position(|child| Some(child) == before.as_ref()).unwrap_or(children.len());
            let is_inside = needs_inline(&children, index).unwrap_or(is_inline(subject));
            let new = self.adopt(subject, Some(&parent), is_inside)?;
            children.insert(index, new.clone());
            self.write_order(&parent, &children, &new)?;
            before = Some(new.clone());
            moved.insert(0, new);
        }
        Ok(moved)
    }

    /// Gives an id to each entity that a move may write, since the others are known only by their places in the file.
    pub fn settle_ids(
        &mut self,
        subjects: &[EditSubject],
        place: &ChildPlace,
    ) -> Edited<(Vec<EditSubject>, ChildPlace)> {
        let subjects = self.settle_subtrees(subjects)?;
        let parent = self.ensure_id(&place.parent)?;
        self.refresh();
        let children = self.model.children_of(&parent);
        self.settle_subtrees(&children)?;
        let before = place.before.as_ref().map(|before| self.ensure_id(before)).transpose()?;
        self.refresh();
        Ok((subjects, ChildPlace { parent, before }))
    }

    /// Gives ids to entities, to their descendants and to all that link to those. Returns the entities' addresses.
    pub fn settle_subtrees(&mut self, subjects: &[EditSubject]) -> Edited<Vec<EditSubject>> {
        let Some(scope) = subjects.first().map(|first| &first.scope) else { return Ok(Vec::new()) };
        let specs = self.model.specs(scope);
        let inside: BTreeSet<_> = specs.subtrees(subjects).iter().map(|spec| spec.id.clone()).collect();
        for id in specs.linking_to(&inside).union(&inside) {
            self.ensure_id(&scope.subject(id))?;
        }
        let subjects = subjects.iter().map(|subject| self.ensure_id(subject)).collect();
        self.refresh();
        subjects
    }

    /// Makes an entity with a settled id a child of `parent`, and leaves its transform as it is. Returns its address.
    pub fn adopt(
        &mut self,
        subject: &EditSubject,
        parent: Option<&EditSubject>,
        is_inside: bool,
    ) -> Edited<EditSubject> {
        let is_inside = subject.scope.root().is_some() || is_inside && parent.is_some();
        if !is_inside && !is_inline(subject) {
            self.set_key(subject, "parent", parent.map(|parent| Value::Text(parent.id.clone())))?;
            self.refresh();
            Ok(subject.clone())
        } else if is_inside && subject.as_child().is_some_and(|(holder, _)| Some(&holder) == parent) {
            Ok(subject.clone())
        } else {
            self.rewrite_under(subject, parent, is_inside)
        }
    }

    /// Writes an entity anew under another id. Links to it, and from it, lead where they did.
    fn rewrite_under(
        &mut self,
        old: &EditSubject,
        parent: Option<&EditSubject>,
        is_inside: bool,
    ) -> Edited<EditSubject> {
        let (model, scope) = (self.model.clone(), &old.scope);
        if is_inline(old) {
            self.check_child_is_own(old)?;
        } else if !is_editor_generated_id(&old.id) {
            return Err(EntityEditError::IdWouldBeLost(model.label(old)).into());
        }
        let before = model.specs(scope);
        let name = if is_inline(old) { stem(&old.id).to_owned() } else { model.label(old).replace(' ', "_") };
        let mut entry = self.layer(old)?.clone();
        entry.remove("id");
        entry.remove("parent");
        if entry.get("name").and_then(Value::as_text).is_some_and(|own| own.replace(' ', "_") == name) {
            entry.remove("name");
        }
        let new = self.add_named(scope, parent, is_inside, &name, entry)?;
        let renamed = |id: &Name| match id.strip_prefix(old.id.as_str()) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => Name::from(format!("{}{rest}", new.id)),
            _ => id.clone(),
        };
        let subtree = before.subtrees(from_ref(old));
        for spec in subtree.iter().filter(|spec| renamed(&spec.id) == spec.id) {
            self.set_key(&scope.subject(&spec.id), "parent", spec.parent.as_ref().map(|id| Value::Text(renamed(id))))?;
        }
        self.refresh();
        self.remove_entities(scope, from_ref(old))?;

        let inside: BTreeSet<_> = subtree.iter().map(|spec| spec.id.clone()).collect();
        let after = self.model.specs(scope);
        for spec in before.linking_to(&inside).union(&inside).filter_map(|id| before.get(id)) {
            let holder = scope.subject(&renamed(&spec.id));
            let fields = spec.components.iter().flat_map(|(name, record)| record.iter().map(move |it| (name, it)));
            for (component, (field, value)) in fields {
                let now = after.get(&holder.id).and_then(|spec| spec.component(component)?.get(field));
                for (path, target) in links_in(value) {
                    if now.and_then(|now| plain::lookup(now, &path)) != Some(&Value::Link(renamed(target))) {
                        let edit = FieldEdit { path, change: FieldChange::Set(Value::Text(renamed(target))) };
                        self.edit_field(&holder, component, field, &edit)?;
                    }
                }
            }
        }
        self.refresh();
        self.keep_inline_children_first(from_ref(&new), &model)?;
        Ok(new)
    }

    /// An entry that has moved down its file may have passed the children that name it as `parent`, which would then
    /// come before those inside it. This moves them on too. `before` is the model from before the move.
    fn keep_inline_children_first(&mut self, moved: &[EditSubject], before: &Model) -> Edited {
        let mut pending: Vec<_> = moved.iter().filter(|subject| subject.scope.root().is_none()).cloned().collect();
        while let Some(parent) = pending.pop() {
            let children = self.model.children_of(&parent);
            let is_passed = children.iter().any(is_inline) && !is_inline(&children[0]);
            if is_passed && before.children_of(&parent).first().is_none_or(is_inline) {
                for child in children.iter().filter(|child| !is_inline(child)) {
                    self.move_entry_to_end(child)?;
                }
            }
            pending.extend(children);
        }
        Ok(())
    }

    fn move_entry_to_end(&mut self, subject: &EditSubject) -> Edited {
        let (file, path) = self.locate_layer(subject, None)?;
        if let [_, PathSegment::Index(index)] = path[..] {
            let entries = self.document(&file)?.entries_mut();
            let rank = entries.at(index).map(|(rank, _)| rank);
            let entry = rank.and_then(|rank| entries.remove(rank));
            entries.push(entry.ok_or_else(|| EditError::MissingSubject(subject.clone()))?);
            self.refresh();
        }
        Ok(())
    }

    /// Rewrites the children that are written as `moved` is, so that all are in the order of `wanted`.
    fn write_order(&mut self, parent: &EditSubject, wanted: &[EditSubject], moved: &EditSubject) -> Edited {
        if self.model.children_of(parent) == wanted {
            return Ok(());
        }
        if is_inline(moved) {
            let names: Vec<_> = wanted.iter().filter_map(|child| Some(child.as_child()?.1)).collect();
            let children = plain::record(plain::member(self.layer(parent)?, "children"));
            let mut members: Vec<_> = children.iter().map(|(name, child)| (name.clone(), child.clone())).collect();
            members.sort_by_cached_key(|(name, _)| names.iter().position(|other| *other == name.as_str()));
            *children = members.into_iter().collect();
        } else {
            let before = self.model.clone();
            self.order_entries(parent, wanted, moved)?;
            self.refresh();
            self.keep_inline_children_first(wanted, &before)?;
        }
        self.refresh();
        if self.model.children_of(parent) == wanted {
            return Ok(());
        }
        let layers = wanted.iter().map(|child| self.model.layers(child));
        let source = layers.filter(|layers| layers.is_inherited_child()).find_map(|it| it.parent_type().cloned());
        Err(match source {
            Some(source) => EntityEditError::OrderInherited { parent: self.model.label(parent), origin: source.scope },
            None => EntityEditError::OrderFromSeveralFiles(self.model.label(parent)),
        }
        .into())
    }

    /// The siblings exchange the places that they have in the file, so no other entity moves.
    fn order_entries(&mut self, parent: &EditSubject, wanted: &[EditSubject], moved: &EditSubject) -> Edited {
        let specs = self.model.specs(&parent.scope);
        if wanted.iter().any(is_inline) && specs.rank_of(&moved.id) < specs.rank_of(&parent.id) {
            self.move_entry_to_end(moved)?;
        }
        let (file, _) = self.locate_layer(moved, None)?;
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        for sibling in wanted.iter().filter(|sibling| !is_inline(sibling)) {
            let (own_file, path) = self.locate_layer(sibling, None)?;
            if own_file == file {
                entries.push(self.at(&file, &path)?.clone());
                paths.push(path);
            }
        }
        paths.sort();
        for (path, entry) in paths.iter().zip(entries) {
            *self.at(&file, path)? = entry;
        }
        Ok(())
    }
}
