//! Merges each file of an import into the project: the last import is the base, the project is ours, the source is theirs.

mod conversion;
mod geometry;
mod offset;
mod readable;
mod reparented;
mod retyped;
mod shifting;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::content::json::print;
use weft_engine::prelude::{Name, Value};

use super::clashes::{ClashSide, ClashVersion, ImportClash, ImportFindings, cells_owner, entity_words, file_words};
use super::classes::{join_all, member, members};
use super::matching::{entities_by_id, id_of};
use super::names::symbol_of;
use super::placement::{Adoption, FileOwner, PlacedFile};
use super::record::MadeContent;
use super::version::ImportVersion;
use crate::document::edits::Draft;
use crate::document::error::Edited;
use crate::document::mentions::{Symbol, SymbolKind};
use crate::document::merge::{Clash, entries_of, is_same_value, merge_roots, spelt_alike};
use crate::document::model::Model;
use crate::document::plain;
use reparented::ReparentedEntities;
use retyped::{RetypedField, retyped_fields, take_conversions};
use shifting::{offset_words, point_fields, shifted_world};

pub(super) use readable::{check_files_are_readable, check_project_is_readable};

/// The three versions of a file, in the project's names.
pub(super) struct FileSides {
    /// The importer's path.
    pub key: Name,
    pub path: Name,
    ours: Option<Arc<ProjectFile>>,
    base: Option<MadeContent>,
    theirs: MadeContent,
    /// The revision that the record gives the file.
    pub revision: i64,
    adoption: Option<Adoption>,
}

impl FileSides {
    pub fn new(model: &Model, new: &ImportVersion, placed: &PlacedFile<'_>) -> Self {
        let PlacedFile { key, path, earlier, sharers, adoption } = placed;
        let old_path = earlier.map(|earlier| earlier.version.path_of(earlier.key));
        let has_stayed = old_path.as_ref() == Some(path);
        // A file that can no longer be shared starts as a copy, so that the designer's edits come along.
        let is_split = !has_stayed && sharers.is_empty() && adoption.is_none();
        let earlier = earlier.filter(|_| has_stayed || is_split);
        let ours = model.files.get(old_path.as_ref().filter(|_| is_split).unwrap_or(path)).cloned();
        let (old, own) = (earlier.map(|earlier| earlier.content()), new.content_of(key));
        let old_revision = earlier.map_or(0, |earlier| earlier.made().revision);
        let newest = sharers.iter().max_by_key(|sharer| sharer.made().revision);
        let revision = match newest {
            Some(newest) if old.as_ref() != Some(&own) => newest.made().revision.max(old_revision).saturating_add(1),
            _ => old_revision,
        };
        let kind = symbol_of(key).kind;
        let (base, theirs) = if matches!(kind, SymbolKind::Type | SymbolKind::Component) {
            let existing = ours.as_ref().and_then(|file| file.root()).filter(|_| *adoption == Some(Adoption::Join));
            let join = |own: Option<&MadeContent>, revision| joined_class(existing, sharers, &new.path, own, revision);
            (join(old.as_ref(), old_revision), join(Some(&own), revision).unwrap_or(own))
        } else {
            let is_behind = |newest: &&FileOwner<'_>| match &old {
                // The map has been imported singly since.
                Some(_) if kind == SymbolKind::World => {
                    newest.made().revision > old_revision
                        && newest.made().origin.as_ref() == Some(&newest.version.record.source)
                }
                Some(old) => *old != own && kind == SymbolKind::Asset && newest.made().revision > old_revision,
                None => true,
            };
            (newest.filter(is_behind).map(FileOwner::content).or(old), own)
        };
        let base = base.filter(|_| ours.is_some() || has_stayed);
        Self { key: key.clone(), path: path.clone(), ours, base, theirs, revision, adoption: *adoption }
    }

    /// The components and fields that the designer has deleted and the source has not changed since.
    fn deleted_parts(&self) -> Vec<(Name, Option<Name>)> {
        let Symbol { kind: SymbolKind::Component, name } = symbol_of(&self.path) else { return Vec::new() };
        let Some((base, theirs)) = self.base.as_ref().and_then(MadeContent::json).zip(self.theirs.json()) else {
            return Vec::new();
        };
        let Some(ours) = &self.ours else { return if base == theirs { vec![(name, None)] } else { Vec::new() } };
        let is_deleted = |(field, written): &(&Name, &Value)| {
            member(theirs, "fields", field) == Some(*written)
                && ours.valid_root().is_some_and(|ours| member(ours, "fields", field).is_none())
        };
        members(base, "fields").filter(is_deleted).map(|(field, _)| (name.clone(), Some(field.clone()))).collect()
    }
}

/// A class as all its imports make it. They are joined in the order of their records, whichever is being imported.
fn joined_class(
    existing: Option<&Value>,
    sharers: &[FileOwner<'_>],
    record: &Name,
    own: Option<&MadeContent>,
    revision: i64,
) -> Option<MadeContent> {
    let mut parts = BTreeMap::new();
    for sharer in sharers {
        parts
            .extend(sharer.content().json().map(|json| (&sharer.version.path, (json.clone(), sharer.made().revision))));
    }
    parts.extend(own.and_then(MadeContent::json).map(|json| (record, (json.clone(), revision))));
    join_all(existing.map(|json| (json.clone(), i64::MAX)).into_iter().chain(parts.into_values()))
        .map(MadeContent::Json)
}

/// What the source has dropped and the merge has not yet removed for good, since something may still use it.
#[derive(Default)]
pub(super) struct DroppedParts {
    /// The fields, each with the path of its component. They are still in the project.
    pub fields: Vec<(Name, Symbol)>,
    /// The entities that the merge has taken out, by the paths of their worlds.
    pub entities: BTreeMap<Name, Vec<Value>>,
}

/// What the merge of one file has to know of the import's components.
struct ImportedFields {
    retyped: Vec<RetypedField>,
    /// Those that hold points of a level, each with its component.
    points: Vec<(Name, Name)>,
}

impl ImportedFields {
    fn new(all: &[FileSides]) -> Self {
        let mut points = Vec::new();
        for sides in all {
            if let (Symbol { kind: SymbolKind::Component, name }, Some(root)) =
                (symbol_of(&sides.path), sides.theirs.json())
            {
                points.extend(point_fields(root).map(|field| (name.clone(), field.clone())));
            }
        }
        Self { retyped: retyped_fields(all), points }
    }
}

pub(super) struct FileMerger<'a, 'b> {
    pub draft: &'a mut Draft,
    pub findings: &'a mut ImportFindings<'b>,
    /// The importer's files, for the bytes of its images.
    pub files: &'a BTreeMap<Name, Arc<ProjectFile>>,
    pub dropped: DroppedParts,
}

impl FileMerger<'_, '_> {
    pub fn merge_all(&mut self, all: &mut [FileSides]) -> Edited {
        let (before, fields) = (self.draft.model.clone(), ImportedFields::new(all));
        let deleted: Vec<_> = all.iter().flat_map(FileSides::deleted_parts).collect();
        for sides in all.iter_mut() {
            for content in sides.base.iter_mut().chain([&mut sides.theirs]) {
                if let MadeContent::Json(root) = content {
                    remove_values(root, &deleted);
                }
            }
            self.merge_file(sides, &fields);
        }
        self.restore_needed_files(all);
        self.fit_values(all, &before)
    }

    fn merge_file(&mut self, sides: &FileSides, fields: &ImportedFields) {
        let FileSides { path, ours, base, theirs, .. } = sides;
        match sides.adoption {
            Some(Adoption::Keep) => return,
            Some(Adoption::Replace) => return self.take_theirs(sides),
            _ => {}
        }
        let is_unchanged = base.as_ref() == Some(theirs);
        let Some(ours) = ours else {
            let roots = [base.as_ref().and_then(MadeContent::json), theirs.json()];
            let clash = || ImportClash::of_deleted_file(path, ClashSide::Theirs, roots);
            if base.is_none() || !is_unchanged && self.findings.decide(clash()) == ClashSide::Theirs {
                self.take_theirs(sides);
            }
            return;
        };
        if is_unchanged {
            return self.write(path, ours);
        }
        let content = MadeContent::of(ours);
        if let [Some(base), Some(root), Some(theirs)] =
            [base.as_ref(), content.as_ref(), Some(theirs)].map(|side| side?.json())
        {
            let mut merged = self.merge_json(path, [base, root, theirs], fields);
            if ours.path() != path {
                plain::record(&mut merged).remove("was");
            }
            return self.write(path, &ours.edited(merged));
        }
        let clash = ImportClash::of_file(path, "changed", "changed");
        if content.as_ref() != Some(theirs)
            && (content.is_some() && content == *base || self.findings.decide(clash) == ClashSide::Theirs)
        {
            self.take_theirs(sides);
        } else {
            self.write(path, ours);
        }
    }

    fn take_theirs(&mut self, sides: &FileSides) {
        match &sides.theirs {
            MadeContent::Json(root) if self.files[&sides.key].root() != Some(root) => {
                self.write(&sides.path, &ProjectFile::new(&sides.path, print(root)));
            }
            _ => self.write(&sides.path, &self.files[&sides.key].clone()),
        }
    }

    /// Puts a file's content at `path`, unless it is there already.
    fn write(&mut self, path: &Name, file: &Arc<ProjectFile>) {
        let file = match file.path() == path {
            true => Some(file.clone()),
            false => file.bytes().ok().map(|bytes| ProjectFile::new(path, bytes)),
        };
        let is_new = |file: &Arc<ProjectFile>| {
            self.draft.model.files.get(path).is_none_or(|old| !Arc::ptr_eq(old, file) && !old.has_same_content(file))
        };
        if let Some(file) = file.filter(is_new) {
            self.draft.put(path, Some(file));
        }
    }

    /// The three sides without the differences that are no edits: a move of the whole world, a new type for the same
    /// value, and the spelling of numbers.
    fn comparable_sides(&mut self, path: &Name, sides: [&Value; 3], fields: &ImportedFields) -> [Value; 3] {
        let (model, symbol) = (self.draft.model.clone(), symbol_of(path));
        let [mut base, mut ours, theirs] = sides.map(Value::clone);
        if symbol.kind == SymbolKind::World
            && let Some((offset, shifted)) = shifted_world(&model, &symbol.name, sides, &fields.points)
        {
            if !is_same_value(&base, &ours) {
                let (what, offset) = (file_words(path), offset_words(offset));
                self.findings.notes.push(format!(
                    "{what} has moved {offset} in the source, and your cells and entities with it. Check any \
                     positions in your rules, scripts and playtests"
                ));
            }
            [base, ours] = shifted;
        }
        for side in [&mut base, &mut ours] {
            take_conversions(&model, &fields.retyped, path, side, &theirs);
        }
        let [base, theirs] = spelt_alike(&base, &ours, &theirs);
        [base, ours, theirs]
    }

    fn merge_json(&mut self, path: &Name, sides: [&Value; 3], fields: &ImportedFields) -> Value {
        let (model, symbol) = (self.draft.model.clone(), symbol_of(path));
        let [mut base, mut ours, mut theirs] = self.comparable_sides(path, sides, fields);
        let reparented = (symbol.kind == SymbolKind::World)
            .then(|| ReparentedEntities::in_world_frame(&model, &symbol.name, [&mut base, &mut ours, &mut theirs]));
        let ours = &ours;
        match symbol.kind {
            SymbolKind::Component => self.hold_back_fields(path, &base, ours, &mut theirs),
            SymbolKind::World => {
                // Imported ids are stable, so a new entity is never the rename of one that both sides have deleted.
                let [ours, theirs] = [ours, &theirs].map(entities_by_id);
                let is_left =
                    |entity: &Value| id_of(entity).is_none_or(|id| ours.contains_key(id) || theirs.contains_key(id));
                if !entries_of(&base).iter().all(is_left) {
                    entities_mut(&mut base).retain(is_left);
                }
            }
            _ => {}
        }
        let (mut merged, mut clashes) = merge_roots(&model, Some(&base), ours, &theirs);
        if symbol.kind == SymbolKind::World {
            self.settle_entities(&symbol.name, [&base, &theirs], &mut clashes);
        }
        let groups =
            clashes.chunk_by(|one, other| cells_owner(one).is_some() && cells_owner(one) == cells_owner(other));
        let versions = [&base, ours, &theirs].map(ClashVersion::new);
        let is_lost = |group: &&[Clash]| {
            self.findings.decide(ImportClash::of_values(&model, path, group, &versions)) == ClashSide::Theirs
        };
        Clash::take_all_theirs(groups.filter(is_lost).flatten(), &mut merged);
        if let Some(reparented) = reparented {
            add_missing_parents(&mut merged, ours, &theirs);
            reparented.write_in_parent_frames(&model, &symbol.name, &mut merged);
            let left = entities_by_id(&merged);
            let gone = entries_of(ours).iter().filter(|entity| id_of(entity).is_some_and(|id| !left.contains_key(id)));
            self.dropped.entities.insert(path.clone(), gone.cloned().collect());
        }
        merged
    }

    /// Leaves the fields that the source has dropped in `theirs`, until it is known whether anything uses them.
    fn hold_back_fields(&mut self, path: &Name, base: &Value, ours: &Value, theirs: &mut Value) {
        for (name, field) in members(base, "fields") {
            if member(theirs, "fields", name).is_none() {
                plain::record(plain::member(plain::record(theirs), "fields")).set(name, field.clone());
                if member(ours, "fields", name) == Some(field) {
                    self.dropped.fields.push((path.clone(), SymbolKind::Field(symbol_of(path).name).named(name)));
                }
            }
        }
    }

    /// The merge also reports the entities that a clash only drags along. Those need no answer.
    fn settle_entities(&mut self, world: &Name, sides: [&Value; 2], clashes: &mut Vec<Clash>) {
        if clashes.is_empty() {
            return;
        }
        let [base, theirs] = sides.map(entities_by_id);
        let parents: BTreeSet<Name> = clashes
            .iter()
            .filter_map(|clash| clash.theirs.as_ref()?.get("parent")?.as_text())
            .map(Name::from)
            .collect();
        clashes.retain(|clash| {
            let [list, id] = &clash.path[..] else { return true };
            let old = base.get(id.as_str()).copied();
            match (&clash.ours, &clash.theirs) {
                _ if list != "entities" => true,
                (Some(_), None) if old.is_none() => false,
                (Some(ours), None) if old == Some(ours) && !theirs.contains_key(id.as_str()) => {
                    self.findings.notes.push(still_used(&entity_words(&self.draft.model, world, id, None)));
                    false
                }
                (None, Some(theirs)) if old == Some(theirs) => !parents.contains(id),
                (None, Some(theirs)) => !old.is_some_and(|old| is_only_renumbered(old, theirs)),
                _ => true,
            }
        });
    }

    /// Brings back the deleted files that the source's changes use.
    fn restore_needed_files(&mut self, all: &[FileSides]) {
        let mut deleted: Vec<_> = all.iter().filter(|sides| self.draft.file(&sides.path).is_none()).collect();
        while !deleted.is_empty() {
            let mut uses: BTreeMap<Name, isize> =
                deleted.iter().map(|sides| (symbol_of(&sides.path).name, 0)).collect();
            for sides in all {
                for (file, step) in [(self.draft.file(&sides.path), 1), (sides.ours.clone(), -1)] {
                    for text in
                        file.iter().filter_map(|file| json_root(file)).flat_map(plain::walk).filter_map(Value::as_text)
                    {
                        if let Some(count) = uses.get_mut(text) {
                            *count += step;
                        }
                    }
                }
            }
            let is_needed = |sides: &mut &FileSides| {
                let symbol = symbol_of(&sides.path);
                symbol.kind != SymbolKind::Component && uses[&symbol.name] > 0
            };
            let needed: Vec<_> = deleted.extract_if(.., is_needed).collect();
            if needed.is_empty() {
                return;
            }
            for sides in needed {
                self.take_theirs(sides);
                self.findings.notes.push(format!("{} is back, since what came in uses it", file_words(&sides.path)));
            }
        }
    }
}

pub(super) fn json_root(file: &ProjectFile) -> Option<&Value> {
    if file.role().is_json() { file.root() } else { None }
}

pub(super) fn still_used(what: &str) -> String {
    format!("{what} is gone from the source, but stays, since something uses it")
}

fn entities_mut(world: &mut Value) -> &mut Vec<Value> {
    plain::items(plain::member(plain::record(world), "entities"))
}

/// Whether an entity differs only by what new layers and tilesets elsewhere in the source do to it.
fn is_only_renumbered(old: &Value, new: &Value) -> bool {
    let without_numbers = |entity: &Value| {
        let mut entity = entity.clone();
        for name in Vec::from_iter(members(&entity, "components").map(|(name, _)| name.clone())) {
            let components = plain::record(plain::member(plain::record(&mut entity), "components"));
            let fields = plain::record(plain::member(components, &name));
            fields.remove("layer");
            fields.remove("tilesets");
        }
        entity
    };
    without_numbers(old) == without_numbers(new)
}

/// An entity that the source has won brings along the layers that it lies in.
fn add_missing_parents(merged: &mut Value, ours: &Value, theirs: &Value) {
    let [ours, theirs] = [ours, theirs].map(entities_by_id);
    loop {
        let present = entities_by_id(merged);
        let new = present.iter().filter(|(id, _)| !ours.contains_key(**id));
        let parents = BTreeSet::from_iter(new.filter_map(|(_, entity)| entity.get("parent")?.as_text()));
        let missing = parents.into_iter().filter(|id| !present.contains_key(id)).filter_map(|id| theirs.get(id));
        let missing: Vec<Value> = missing.map(|entity| (*entity).clone()).collect();
        if missing.is_empty() {
            return;
        }
        entities_mut(merged).extend(missing);
    }
}

/// Removes the values of deleted components and fields from a type or from a world's entities.
fn remove_values(root: &mut Value, deleted: &[(Name, Option<Name>)]) {
    if deleted.is_empty() {
        return;
    }
    if root.get("entities").is_some() {
        for entity in entities_mut(root) {
            remove_values(entity, deleted);
        }
    }
    for (component, field) in deleted {
        if member(root, "components", component).is_some() {
            let components = plain::record(plain::member(plain::record(root), "components"));
            match field {
                Some(field) => plain::record(plain::member(components, component)).remove(field),
                None => components.remove(component),
            };
        }
    }
}
