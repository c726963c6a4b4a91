//! Makes the copy of a file: under a new name, referring to the other copies, and with no former names.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::content::{FileRole, ProjectFile};
use weft_engine::prelude::{Name, Value};

use super::part::{PartKind, ProjectPart};
use super::references::FileNeeds;
use crate::document::edits::Draft;
use crate::document::error::{EditError, Edited};
use crate::document::model::Model;
use crate::document::plain;

/// The name that each copied part gets.
pub(super) type NewNames = BTreeMap<ProjectPart, Name>;

/// A file to copy, with what it needs.
pub(super) struct FileToCopy {
    pub file: Arc<ProjectFile>,
    pub needs: FileNeeds,
}

impl FileToCopy {
    pub fn new(model: &Model, file: Arc<ProjectFile>) -> Self {
        Self { needs: FileNeeds::of(model, &file), file }
    }

    /// The file with its references led to `names`. A reference by a former name gets the current one, since the copies
    /// have no former names.
    pub fn rewritten(&self, model: &Arc<Model>, names: &NewNames) -> Edited<Arc<ProjectFile>> {
        let path = self.file.path();
        let changes = self.needs.references.iter().filter_map(|reference| {
            let name = names.get(&reference.part)?;
            Some((
                reference.location.clone(),
                reference.range.clone(),
                reference.field.as_ref().unwrap_or(name).as_str(),
            ))
        });
        let mut scratch = Draft::new(model.clone());
        scratch.put(path, Some(self.file.clone()));
        scratch.replace_names(&self.file, changes.collect())?;
        scratch.file(path).ok_or_else(|| EditError::MissingFile(path.clone()))
    }

    /// The copy of this file of `part`, at its new path.
    pub fn copy(&self, model: &Arc<Model>, part: &ProjectPart, names: &NewNames) -> Edited<Arc<ProjectFile>> {
        let name = names.get(part).unwrap_or(&part.name);
        let mut file = self.rewritten(model, names)?;
        if file.role() == FileRole::Json
            && let Some(root) = file.valid_root()
        {
            // Under another name a world would lie on top of its namesake.
            file = file.edited(without_past(root, part.kind, *name == part.name));
        }
        Ok(ProjectFile::new(&part.renamed_path(file.path(), name), file.bytes()?))
    }
}

/// A file's value without the former names, and unless `keeps_map` without its place on a map.
fn without_past(root: &Value, kind: PartKind, keeps_map: bool) -> Value {
    let mut root = root.clone();
    match (kind, &mut root) {
        (PartKind::Component, root) => remove_former_names(root),
        (PartKind::Type | PartKind::World, Value::Record(root)) => {
            root.remove("was");
            if !keeps_map {
                root.remove("map");
            }
        }
        _ => {}
    }
    root
}

/// Removes `was` from the definition of a component or a field, and from the fields inside it.
fn remove_former_names(definition: &mut Value) {
    fn each_member(value: &mut Value, change: fn(&mut Value)) {
        if let Value::Record(record) = value {
            for key in Vec::from_iter(record.iter().map(|(key, _)| key.clone())) {
                change(plain::member(record, &key));
            }
        }
    }
    let Value::Record(record) = definition else { return };
    record.remove("was");
    let mut change = |key: &str, clean: fn(&mut Value)| {
        if record.get(key).is_some() {
            clean(plain::member(record, key));
        }
    };
    change("of", remove_former_names);
    change("fields", |fields| each_member(fields, remove_former_names));
    change("variants", |cases| each_member(cases, |fields| each_member(fields, remove_former_names)));
}

/// Whether two files of a part say the same. Layout, comments, former names and the place on a map do not count.
pub(super) fn says_the_same(kind: PartKind, one: &ProjectFile, other: &ProjectFile) -> bool {
    match one.role() {
        FileRole::Json => {
            let [one, other] = [one, other].map(|file| file.root().map(|root| without_past(root, kind, false)));
            one.is_some() && one == other
        }
        FileRole::Script | FileRole::SharedScript | FileRole::Shader | FileRole::Story | FileRole::Table => {
            one.text().is_ok_and(|one| other.text().is_ok_and(|other| one.lines().eq(other.lines())))
        }
        _ => one.bytes() == other.bytes(),
    }
}
