//! A transaction in progress. None of its changes takes effect unless all succeed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::content::json::JsonDocument;
use weft_engine::content::{PathSegment, ProjectFile, nfc};
use weft_engine::prelude::{FieldSchema, Name, Record, Transform, Value};

use super::field_edit::FieldEdit;
use crate::document::error::{EditError, Edited};
use crate::document::model::{ChangeSet, EditScope, EditSubject, Model, ScopePose, is_same_version, random_id};
use crate::document::plain;

/// An edit to an entity of the running game. The owner of the game routes it to a file or to the recording.
pub struct LiveEdit {
    pub id: Name,
    pub component: Name,
    pub field: FieldSchema,
    pub edit: FieldEdit,
}

/// The edits of fields in a posed scope, which are held back since they may become keys of a sequence.
pub struct PoseEdits {
    pub pose: Arc<ScopePose>,
    pub edits: Vec<LiveEdit>,
}

/// The changes of one edit so far. JSON files change as plain values.
pub struct Draft {
    /// Edits to the running game, which no file takes.
    pub live_edits: Vec<LiveEdit>,
    /// The local transforms that running entities are to get. They are routed as `live_edits` are.
    pub live_transforms: Vec<(Name, Transform)>,
    /// Set by whoever starts an edit from the values that a preview shows.
    pub posed: Option<PoseEdits>,
    /// The subjects whose picture or shape may have changed, for [`Draft::fit_shapes`].
    pub to_fit: BTreeSet<EditSubject>,
    /// The documents as of the start, or of the last [`Draft::refresh`].
    pub model: Arc<Model>,
    /// For each entity that had no id and was given one: its old address and its new address.
    pub(in crate::document) assigned_ids: BTreeMap<EditSubject, EditSubject>,
    /// The files that are being edited as values.
    documents: BTreeMap<Name, (Arc<ProjectFile>, JsonDocument)>,
    /// Changes that `model` does not have yet.
    pending: ChangeSet,
    /// Changes that `model` has.
    changes: ChangeSet,
}

impl Draft {
    pub(in crate::document) fn new(model: Arc<Model>) -> Self {
        Self {
            live_edits: Vec::new(),
            live_transforms: Vec::new(),
            posed: None,
            to_fit: BTreeSet::new(),
            model,
            assigned_ids: BTreeMap::new(),
            documents: BTreeMap::new(),
            pending: ChangeSet::new(),
            changes: ChangeSet::new(),
        }
    }

    /// The documents as the designer sees them: `model`, or its pose.
    pub fn shown_model(&self) -> &Arc<Model> {
        self.posed.as_ref().map_or(&self.model, |posed| &posed.pose.model)
    }

    /// Resolves the changes so far into `model`, so that a further step can build on them.
    pub fn refresh(&mut self) {
        self.flush();
        self.pending.retain(|path, file| !is_same_version(self.model.files.get(path), file.as_ref()));
        if !self.pending.is_empty() {
            self.model = Arc::new(self.model.changed(&self.pending));
            self.changes.append(&mut self.pending);
        }
    }

    /// Resolves and returns all changes.
    pub(in crate::document) fn finish(&mut self) -> ChangeSet {
        self.refresh();
        std::mem::take(&mut self.changes)
    }

    /// Continues from `model`, which another draft has made of this one's model by `changes`.
    pub(in crate::document) fn take_over(&mut self, model: Arc<Model>, changes: ChangeSet) {
        self.model = model;
        self.changes.extend(changes);
    }

    /// Turns the edited values into new versions of their files.
    fn flush(&mut self) {
        for (path, (file, mut document)) in std::mem::take(&mut self.documents) {
            document.split();
            if file.document() != Some(&document) {
                self.pending.insert(path, Some(file.with_document(document)));
            }
        }
    }

    /// A file with all changes so far.
    pub(in crate::document) fn file(&mut self, path: &str) -> Option<Arc<ProjectFile>> {
        self.flush();
        self.file_before_value_edits(path)
    }

    fn file_before_value_edits(&self, path: &str) -> Option<Arc<ProjectFile>> {
        self.pending.get(&*nfc(path)).cloned().unwrap_or_else(|| self.model.files.get(path).cloned())
    }

    /// Replaces a file, or with `None` deletes it.
    pub(in crate::document) fn put(&mut self, path: &str, file: Option<Arc<ProjectFile>>) {
        let path = Name::from(nfc(path));
        self.documents.remove(&path);
        self.pending.insert(path, file);
    }

    /// A JSON file that holds an object, to change.
    pub(super) fn document(&mut self, file: &str) -> Edited<&mut JsonDocument> {
        if !self.documents.contains_key(file) {
            let found = self.file_before_value_edits(file).ok_or_else(|| EditError::MissingFile(file.into()))?;
            let document = found.document().filter(|document| document.head().as_record().is_some());
            let document = document.filter(|_| found.syntax_errors().is_empty()).cloned();
            self.documents.insert(file.into(), (found, document.ok_or_else(|| EditError::InvalidJson(file.into()))?));
        }
        self.documents.get_mut(file).map(|(_, document)| document).ok_or_else(|| EditError::MissingFile(file.into()))
    }

    /// The value at `path` in a JSON file, to change. Missing members are created. In a world, the path to the whole
    /// file or to all of `entities` copies that list.
    pub fn at(&mut self, file: &str, path: &[PathSegment]) -> Edited<&mut Value> {
        let part = self.document(file)?.part_mut(path);
        part.and_then(|(part, rest)| plain::lookup_or_insert(part, rest))
            .ok_or_else(|| EditError::MissingValue(file.into()))
    }

    /// Writes a member of the object at `path`, or with `None` removes the member.
    pub fn set_member(&mut self, file: &str, path: &[PathSegment], key: &str, value: Option<Value>) -> Edited {
        let is_setting = path.is_empty() && key != "entities";
        let record = plain::record(if is_setting { self.document(file)?.head_mut() } else { self.at(file, path)? });
        match value {
            Some(value) => {
                plain::set_before(record, key, value.to_plain(), &["fields", "components", "children", "entities"])
            }
            None => {
                record.remove(key);
            }
        }
        Ok(())
    }

    /// Removes the value at `path` if it is an empty object or list, and likewise each of its `levels` parents.
    pub fn prune(&mut self, file: &str, path: &[PathSegment], levels: usize) -> Edited {
        for end in (0..path.len()).rev().take(levels + 1) {
            if let (PathSegment::Key(key), Some(true)) =
                (&path[end], self.document(file)?.get(&path[..=end]).map(plain::is_empty_container))
            {
                self.set_member(file, &path[..end], key, None)?;
            }
        }
        Ok(())
    }

    /// The path of a scope's first file.
    pub fn file_of(&self, scope: &EditScope) -> Edited<Name> {
        self.model.files_of(scope).first().map(|file| file.path().clone()).ok_or_else(|| match scope {
            EditScope::Live => EditError::StructureOfRunningGame,
            _ => EditError::MissingScope(scope.clone()),
        })
    }

    /// Gives the subject an id if it was written without one, and returns its stable address.
    pub fn ensure_id(&mut self, subject: &EditSubject) -> Edited<EditSubject> {
        if subject.id.starts_with('@') {
            self.locate_layer(subject, None)?;
        }
        Ok(with_assigned_id(&self.assigned_ids, subject))
    }

    /// The file and path of the layer that an edit to `subject`, or to its `component`, is written to.
    pub(super) fn locate_layer(
        &mut self,
        subject: &EditSubject,
        component: Option<&str>,
    ) -> Edited<(Name, Vec<PathSegment>)> {
        if let Some((parent, name)) = subject.as_child() {
            let (file, path) = self.locate_layer(&parent, None)?;
            return Ok((file, [path, plain::steps(["children", name])].concat()));
        }
        let EditScope::World(world) = &subject.scope else {
            // The last file that writes the component takes the edit, since it would hide an edit to an earlier file.
            let writes = |file: &&Arc<ProjectFile>| {
                component.and_then(|name| file.root()?.get("components")?.get(name)).is_some()
            };
            let topmost = self.model.files_of(&subject.scope).iter().rfind(writes).map(|file| file.path().clone());
            return Ok((topmost.map_or_else(|| self.file_of(&subject.scope), Ok)?, Vec::new()));
        };
        let model = self.model.clone();
        let id = with_assigned_id(&self.assigned_ids, subject).id;
        let source =
            model.worlds.get(world).and_then(|world| world.source_of(&id).or_else(|| world.source_of(&subject.id)));
        let (file, index) = match source {
            Some((file, index)) => (file.path().clone(), index),
            None => (self.file_of(&subject.scope)?, 0),
        };
        let path_of = |index: usize| vec!["entities".into(), index.into()];
        let has_id = |entry: &Value| entry.get("id").and_then(Value::as_text) == Some(&id);
        let document = self.document(&file)?;
        let index = match document.get(&path_of(index)) {
            Some(entry) if has_id(entry) => index,
            Some(_) if id.starts_with('@') && source.is_some() => {
                let id = random_id();
                let entry = plain::record(self.at(&file, &path_of(index))?);
                plain::set_before(entry, "id", Value::Text(id.clone()), &ENTRY_KEY_ORDER);
                self.assigned_ids.insert(subject.clone(), subject.scope.subject(&id));
                index
            }
            _ => {
                // The model lacks an entity that this draft has added, which is at the end.
                document.split();
                let later = document.entries().values().rev().position(has_id);
                let later = later.ok_or_else(|| EditError::MissingSubject(subject.clone()))?;
                document.entries().len() - 1 - later
            }
        };
        Ok((file, path_of(index)))
    }

    /// The subject's own layer, to change.
    pub(super) fn layer(&mut self, subject: &EditSubject) -> Edited<&mut Record> {
        let (file, path) = self.locate_layer(subject, None)?;
        Ok(plain::record(self.at(&file, &path)?))
    }

    /// Writes one of an entity's own keys, such as `name` or `type`, in the canonical order of keys.
    pub fn set_key(&mut self, subject: &EditSubject, key: &str, value: Option<Value>) -> Edited {
        let later = ENTRY_KEY_ORDER
            .iter()
            .position(|known| *known == key)
            .map_or(&[][..], |index| &ENTRY_KEY_ORDER[index + 1..]);
        match (self.layer(subject)?, value) {
            (layer, Some(value)) => plain::set_before(layer, key, value.to_plain(), later),
            (layer, None) => {
                layer.remove(key);
            }
        }
        self.prune_layer(subject)
    }

    /// Removes the containers that an edit has left empty, so that reverting an override leaves no trace.
    pub(super) fn prune_layer(&mut self, subject: &EditSubject) -> Edited {
        let (file, path) = self.locate_layer(subject, None)?;
        for key in ["tags", "components", "children"] {
            self.prune(&file, &[&path[..], &[key.into()]].concat(), 0)?;
        }
        match subject.as_child() {
            Some((parent, _)) if self.model.layers(subject).is_inherited_child() => {
                self.prune(&file, &path, 0)?;
                self.prune_layer(&parent)
            }
            _ => Ok(()),
        }
    }
}

/// The canonical order of an entity's keys.
pub const ENTRY_KEY_ORDER: [&str; 9] =
    ["id", "extends", "type", "name", "parent", "order", "tags", "components", "children"];

/// `subject` under the id that its instance was assigned, if any.
pub fn with_assigned_id(assigned_ids: &BTreeMap<EditSubject, EditSubject>, subject: &EditSubject) -> EditSubject {
    let instance = subject.top_level();
    assigned_ids.get(&instance).map_or_else(
        || subject.clone(),
        |new| new.scope.subject(&subject.id.replacen(instance.id.as_str(), &new.id, 1)),
    )
}

impl Model {
    /// The model that an edit would produce, and the edit's result. The project does not change.
    pub fn preview<T>(self: &Arc<Self>, edit: impl FnOnce(&mut Draft) -> Edited<T>) -> Edited<(Arc<Self>, T)> {
        let mut draft = Draft::new(self.clone());
        let result = edit(&mut draft)?;
        draft.refresh();
        Ok((draft.model, result))
    }
}
