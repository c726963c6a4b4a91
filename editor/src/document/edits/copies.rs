//! Edits that copy entities: copy and paste, and duplicate. Links among the copied entities lead to the copies.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::content::json::print;
use weft_engine::content::{EntitySpec, GAME_ID, ProjectFile, is_valid_id};
use weft_engine::prelude::*;

use super::draft::{Draft, ENTRY_KEY_ORDER};
use crate::document::error::{Edited, EntityEditError};
use crate::document::model::{EditScope, EditSubject, Model, ScopeSpecs, random_id, stem};
use crate::document::plain;

/// The copy of each entity, by the id of the original.
pub(super) type CopyMap = BTreeMap<Name, EditSubject>;

/// More levels than a JSON file can nest. It ends the walk up a pasted cycle of parents.
const MAX_DEPTH: usize = 128;

/// An entry to insert, with the id and the parent of its original taken out.
struct CopiedEntry {
    id: Name,
    parent: Option<Name>,
    entry: Record,
}

impl CopiedEntry {
    fn new((index, mut entry): (usize, Record)) -> Self {
        let [id, parent] = ["id", "parent"].map(|key| entry.remove(key).as_ref().and_then(Name::from_value));
        Self { id: id.unwrap_or_else(|| format!("@{index}").into()), parent, entry }
    }
}

impl Model {
    /// Entities of one scope with their descendants, as the text of a world for the clipboard.
    pub fn copy(&self, subjects: &[EditSubject]) -> String {
        let entries = self.entries(subjects, Some(Transform::default())).into_iter().map(Value::Record);
        print(&Value::Record(Record::from([("entities", Value::List(entries.collect()))])))
    }

    /// The entities and their descendants as entries of a world, in the order of their file. With an `origin`, the topmost entities
    /// lose their parents and get transforms relative to the origin.
    pub(in crate::document) fn entries(&self, subjects: &[EditSubject], origin: Option<Transform>) -> Vec<Record> {
        let Some(scope) = subjects.first().map(|first| &first.scope) else { return Vec::new() };
        let specs = self.specs(scope);
        let topmost: BTreeSet<_> = specs.topmost(subjects).into_iter().map(|subject| &subject.id).collect();
        let mut subtree = specs.subtrees(subjects);
        subtree.retain(|spec| topmost.contains(&spec.id) || !spec.id.contains('/'));
        let entry = |spec: &&Arc<EntitySpec>| {
            let subject = scope.subject(&spec.id);
            let layers = self.layers(&subject);
            let start = Record::from([("id", Value::Text(spec.id.clone()))]);
            let mut entry = match subject.as_type() {
                Some(name) => plain::overlaid(&start, &Record::from([("type", Value::Text(name.clone()))])),
                None => layers.all[..layers.placed_count]
                    .iter()
                    .rev()
                    .fold(start, |below, layer| self.overlaid_layer(&below, &layer.record)),
            };
            entry.set("id", Value::Text(spec.id.clone()));
            entry.remove("parent");
            if let Some(origin) = origin
                && topmost.contains(&spec.id)
            {
                write_transform(
                    &mut entry,
                    specs.local_transform(&spec.id),
                    origin.child_for(&specs.global_transform(&spec.id)),
                );
            } else if let Some(parent) = &spec.parent {
                entry.set("parent", Value::Text(parent.clone()));
            }
            entry
        };
        subtree.iter().map(entry).collect()
    }

    /// Like [`plain::overlaid`] for two layers of an entity, whose rules merge by name.
    fn overlaid_layer(&self, lower: &Record, upper: &Record) -> Record {
        let mut merged = plain::overlaid(lower, upper);
        let members = |key: &'static str| {
            let above = upper.get(key).and_then(Value::as_record).into_iter().flat_map(Record::iter);
            above.filter_map(move |(name, above)| {
                Some((name, lower.get(key)?.get(name)?.as_record()?, above.as_record()?))
            })
        };
        for (name, below, above) in members("children") {
            plain::record(plain::member(&mut merged, "children"))
                .set(name, Value::Record(self.overlaid_layer(below, above)));
        }
        for (name, below, above) in members("components") {
            for field in self.schemas.get(name).into_iter().flat_map(|schema| &schema.fields) {
                if let (Some(key), Some(Value::List(below)), Some(Value::List(above))) =
                    (&field.key, below.get(&field.name), above.get(&field.name))
                {
                    let component = plain::member(plain::record(plain::member(&mut merged, "components")), name);
                    let items = plain::merged_by_name(below, above, key).into_iter().collect();
                    plain::record(component).set(&field.name, Value::List(items));
                }
            }
        }
        merged
    }
}

/// Writes the fields in which `after` differs from `before` into an entry.
fn write_transform(entry: &mut Record, before: Transform, after: Transform) {
    let names = Transform::schema().fields.into_iter().map(|field| field.name).enumerate();
    for (index, name) in names.filter(|(index, _)| before.field(*index) != after.field(*index)) {
        let written =
            plain::lookup_or_insert(plain::member(entry, "components"), &plain::steps([Transform::NAME, &name]));
        if let Some(written) = written {
            *written = after.field(index).to_plain();
        }
    }
}

/// The copy of the entity `id`, which may be an inline child of a copied entity.
pub(super) fn copy_of(copies: &CopyMap, id: &str) -> Option<EditSubject> {
    let ends = id.rmatch_indices('/').map(|(at, _)| at);
    std::iter::once(id.len())
        .chain(ends)
        .find_map(|end| copies.get(&id[..end]).map(|new| new.scope.subject(&format!("{}{}", new.id, &id[end..]))))
}

impl Draft {
    /// Adds the entities that a text holds, and returns the topmost copies.
    pub fn paste(&mut self, scope: &EditScope, text: &str) -> Edited<Vec<EditSubject>> {
        let file = ProjectFile::new("clipboard", text);
        let listed = file.root().map(|root| root.get("entities").unwrap_or(root));
        let entries = listed.map(|listed| listed.as_list().unwrap_or(std::slice::from_ref(listed))).unwrap_or_default();
        let is_entity = |entry: &&Record| ["id", "type", "components"].iter().any(|key| entry.get(key).is_some());
        let entries: Vec<_> = entries.iter().filter_map(Value::as_record).filter(is_entity).cloned().collect();
        if entries.is_empty() {
            Err(EntityEditError::EmptyClipboard.into())
        } else {
            self.insert_copies(scope, entries, &mut CopyMap::new())
        }
    }

    /// Copies `all` under their own parents. Returns the copies of the topmost of `subjects`, which are among those, in
    /// the same order.
    pub(in crate::document) fn duplicate_among(
        &mut self,
        subjects: &[EditSubject],
        all: &[EditSubject],
    ) -> Edited<Vec<EditSubject>> {
        let Some(scope) = subjects.first().map(|first| &first.scope) else { return Ok(Vec::new()) };
        if let Some(root) = scope.root().filter(|root| subjects.contains(root)) {
            return Err(EntityEditError::DuplicatingRoot(root).into());
        }
        let topmost = self.model.specs(scope).topmost(subjects);
        let mut copies = CopyMap::new();
        self.insert_copies(scope, self.model.entries(all, None), &mut copies)?;
        Ok(topmost.into_iter().filter_map(|subject| copy_of(&copies, &subject.id)).collect())
    }

    /// Adds `entries` to a scope, records each in `copies`, and retargets their links. Returns the topmost copies.
    pub(in crate::document) fn insert_copies(
        &mut self,
        scope: &EditScope,
        entries: Vec<Record>,
        copies: &mut CopyMap,
    ) -> Edited<Vec<EditSubject>> {
        let before = self.model.specs(scope);
        let copied: Vec<_> = entries.into_iter().enumerate().map(CopiedEntry::new).collect();
        let topmost = match scope.root() {
            Some(_) => self.insert_children(scope, copied, copies)?,
            None => self.insert_instances(scope, &before, copied, copies)?,
        };
        self.refresh();
        let after = self.model.specs(scope);
        let inserted: BTreeSet<_> =
            after.subtrees(&copies.values().cloned().collect::<Vec<_>>()).iter().map(|spec| spec.id.clone()).collect();
        let model = self.model.clone();
        let retarget = |target: &Name| match copy_of(copies, target) {
            _ if inserted.contains(target) => None,
            Some(new) => Some(Some(new.id)),
            None => (!after.contains_key(target) && !model.game.entities.contains_key(target)).then_some(None),
        };
        self.relink(scope, &inserted, retarget)?;
        Ok(topmost)
    }

    /// Appends the entries to a world in their own order, so that they stack as their originals do.
    fn insert_instances(
        &mut self,
        scope: &EditScope,
        before: &ScopeSpecs,
        copied: Vec<CopiedEntry>,
        copies: &mut CopyMap,
    ) -> Edited<Vec<EditSubject>> {
        // All get their ids first, since a child may come before its parent.
        let mut new_subjects = Vec::new();
        for CopiedEntry { id, .. } in &copied {
            // A free id is kept, so that links and scripts still find an entity that is cut and pasted.
            let is_free = is_valid_id(id) && id != GAME_ID && !before.contains_key(id) && !copies.contains_key(id);
            let new = scope.subject(&if is_free { id.clone() } else { random_id() });
            copies.insert(id.clone(), new.clone());
            new_subjects.push(new);
        }
        let mut topmost = Vec::new();
        for (CopiedEntry { id, parent, mut entry }, new) in copied.into_iter().zip(new_subjects) {
            // An inline child was called by its id, which its copy does not keep.
            if id.contains('/') && entry.get("name").or(entry.get("type")).is_none() {
                plain::set_before(&mut entry, "name", stem(&id).into(), &ENTRY_KEY_ORDER[4..]);
            }
            let copied_parent = parent.as_ref().and_then(|id| copy_of(copies, id)).filter(|parent| *parent != new);
            let own_parent = parent.filter(|id| copied_parent.is_none() && before.contains_key(id));
            let own_parent = own_parent.map(|id| self.ensure_id(&scope.subject(&id))).transpose()?;
            if let Some(parent) = copied_parent.as_ref().or(own_parent.as_ref()) {
                let later = ENTRY_KEY_ORDER.split(|key| *key == "parent").next_back().unwrap_or_default();
                plain::set_before(&mut entry, "parent", Value::Text(parent.id.clone()), later);
            }
            let entry = plain::overlaid(&Record::from([("id", Value::Text(new.id.clone()))]), &entry);
            self.document(&self.file_of(scope)?)?.entries_mut().push(Value::Record(entry));
            topmost.extend(copied_parent.is_none().then_some(new));
        }
        Ok(topmost)
    }

    /// Adds the entries to a type or to `game`. Each is written inside its parent, so parents go first.
    fn insert_children(
        &mut self,
        scope: &EditScope,
        mut copied: Vec<CopiedEntry>,
        copies: &mut CopyMap,
    ) -> Edited<Vec<EditSubject>> {
        let before = self.model.specs(scope);
        let parents: BTreeMap<_, _> = copied.iter().map(|entry| (entry.id.clone(), entry.parent.clone())).collect();
        let holder = |id: &Name| parents.get(id).or_else(|| parents.get(id.split('/').next()?));
        let depth = |id: &Name| std::iter::successors(Some(id), |id| holder(id)?.as_ref()).take(MAX_DEPTH).count();
        copied.sort_by_cached_key(|entry| depth(&entry.id));
        let mut topmost = Vec::new();
        for CopiedEntry { id, parent, entry } in copied {
            let copied_parent = parent.as_ref().and_then(|id| copy_of(copies, id));
            let own_parent = parent.filter(|id| before.contains_key(id)).map(|id| scope.subject(&id));
            let type_name = entry.get("type").and_then(Name::from_value).filter(|_| !id.contains('/'));
            let name = stem(type_name.as_ref().unwrap_or(&id)).to_owned();
            let new = self.add_entry(scope, copied_parent.as_ref().or(own_parent.as_ref()), &name, entry)?;
            topmost.extend(copied_parent.is_none().then(|| new.clone()));
            copies.insert(id, new);
        }
        Ok(topmost)
    }
}
