//! The one door through which documents change: edits, undo, and what others write to the disk.

mod outside;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use weft_engine::prelude::{Engine, Files, Name, OpenError};
use weft_engine::tooling::File;

pub use outside::Conflict;

use super::draft::{is_same, renamed};
use super::history::History;
use super::model::Changes;
use super::{Draft, Edited, Model, Subject, Symbol, disk};

pub struct Project {
    pub root: PathBuf,
    pub history: History,
    pub conflicts: Vec<Conflict>,
    /// What became of an interrupted save, until someone has told the designer.
    pub recovery_notes: Vec<String>,
    model: Arc<Model>,
    /// The files as they were last read or written.
    disk: Files,
    /// For a file that is broken or gone on the disk, or cannot be merged at all: the last version that was taken in.
    bases: Changes,
    unsaved: BTreeSet<Name>,
    named: BTreeMap<Subject, Subject>,
}

impl Project {
    pub fn open(engine: &Engine, root: &Path) -> Result<Self, OpenError> {
        let recovery_notes = disk::recover_folder(engine, root)?;
        let disk = Files::read(root)?;
        let (history, conflicts, bases, unsaved, named) = Default::default();
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        Ok(Self {
            root,
            history,
            conflicts,
            recovery_notes,
            model: Arc::new(Model::new(engine, disk.clone())),
            disk,
            bases,
            unsaved,
            named,
        })
    }

    /// A new one after each change, so its address tells whether anything derived from it is current.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The paths that a save would write or delete.
    pub fn unsaved(&self) -> &BTreeSet<Name> {
        &self.unsaved
    }

    /// Each unsaved file, with the version that its edits began from.
    pub(super) fn unsaved_versions(&self) -> Vec<Versions> {
        let base = |path: &Name| match self.conflicts.iter().rfind(|conflict| conflict.file == *path) {
            Some(conflict) => conflict.base.clone(),
            None => self.disk.get(path).cloned(),
        };
        self.unsaved.iter().map(|path| (path.clone(), base(path), self.model.files.get(path).cloned())).collect()
    }

    /// Whether the disk knows a thing by this name, so that other files and branches may too.
    pub fn is_saved(&self, symbol: &Symbol) -> bool {
        match self.model.definition(symbol) {
            Some((file, _)) => {
                self.disk.get(file.path()).is_some_and(|saved| !self.model.mentions_of(symbol, saved).is_empty())
            }
            None => self.model.own_files(symbol).iter().any(|file| self.disk.get(file.path()).is_some()),
        }
    }

    /// Runs a transaction as one step of the history. If it is refused, nothing changes.
    pub fn edit<T>(&mut self, label: &str, edit: impl FnOnce(&mut Draft) -> Edited<T>) -> Edited<T> {
        let mut draft = Draft::new(self.model.clone());
        let result = edit(&mut draft)?;
        let changes = draft.finish();
        if !changes.is_empty() {
            let before = self.present(&changes);
            for (path, file) in &before {
                // A file of no known kind is read only on demand, and after the next save it would be too late.
                _ = file.as_ref().map(|file| file.bytes());
                if self.is_unusable_on_disk(path) {
                    self.bases.remove(path);
                    self.history.forget(path);
                }
            }
            self.history.record(label, before);
            self.install(draft.model, &changes);
        }
        self.named = draft.named;
        Ok(result)
    }

    /// What the last edit made of a subject: one that had no id may have been given one.
    pub fn after_last_edit(&self, subject: &Subject) -> Subject {
        renamed(&self.named, subject)
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    pub fn cancel_gesture(&mut self) {
        if let Some(before) = self.history.cancel_gesture() {
            self.install(Arc::new(self.model.changed(&before)), &before);
        }
    }

    /// Undoes or redoes until `done` steps are in effect.
    pub fn go_to(&mut self, done: usize) {
        let (mut changes, is_undo) = (Changes::new(), done < self.history.done());
        let unusable: Vec<_> = self.bases.keys().filter(|path| self.is_unusable_on_disk(path)).cloned().collect();
        while let Some(step) = self.history.step_toward(done, &self.model) {
            step.other.retain(|path, _| !unusable.contains(path));
            for (path, file) in &mut step.other {
                let present = changes.entry(path.clone()).or_insert_with(|| self.model.files.get(path).cloned());
                std::mem::swap(present, file);
            }
            if let Some(settled) = &step.settled {
                self.conflicts.retain(|open| (&open.file, &open.clash) != (&settled.file, &settled.clash));
                if is_undo {
                    self.conflicts.insert(0, settled.clone());
                }
                match (&settled.clash, is_undo) {
                    (None, true) => _ = self.bases.insert(settled.file.clone(), settled.base.clone()),
                    (None, false) => _ = self.bases.remove(&settled.file),
                    _ => {}
                }
            }
        }
        changes.retain(|path, file| !is_same(file.as_ref(), self.model.files.get(path)));
        if !changes.is_empty() {
            self.install(Arc::new(self.model.changed(&changes)), &changes);
        }
    }

    /// Whether someone else has broken or deleted a file, and the documents show just that. No step can be carried
    /// over to it, and an earlier version must not take its place.
    fn is_unusable_on_disk(&self, path: &Name) -> bool {
        self.bases.contains_key(path) && !self.unsaved.contains(path)
    }

    fn present(&self, changes: &Changes) -> Changes {
        changes.keys().map(|path| (path.clone(), self.model.files.get(path).cloned())).collect()
    }

    fn install(&mut self, model: Arc<Model>, changes: &Changes) {
        self.model = model;
        changes.keys().for_each(|path| self.compare_with_disk(path));
    }

    fn compare_with_disk(&mut self, path: &Name) {
        if has_same_content(self.model.files.get(path), self.disk.get(path)) {
            self.unsaved.remove(path);
        } else {
            self.unsaved.insert(path.clone());
        }
    }

    /// Writes all unsaved files, or none. What another program has written to them meanwhile is merged in first.
    pub fn save(&mut self) -> Edited {
        let finished = disk::finish_interrupted_save(&self.model, &self.root);
        self.recovery_notes.extend(finished.map_err(|error| format!("The work is not saved: {error}"))?);
        let (root, paths) = (self.root.clone(), self.unsaved.clone());
        self.reread(|disk| paths.iter().flat_map(|path| disk.refresh(&root, path)).collect());
        if let Some(conflict) = self.conflicts.first() {
            return Err(format!(
                "Nothing was saved: {} was also changed on the disk. Choose a side first",
                conflict.file
            ));
        }
        let changes: Changes =
            self.unsaved.iter().map(|path| (path.clone(), self.model.files.get(path).cloned())).collect();
        self.write(&changes).map_err(|cause| format!("The work is not saved: {cause}"))?;
        for (path, file) in changes {
            self.bases.remove(&path);
            match file {
                Some(file) => self.disk.insert(file),
                None => self.disk.remove(&path),
            }
        }
        self.unsaved.clear();
        Ok(())
    }

    pub(super) fn write(&mut self, changes: &Changes) -> Edited {
        let save = disk::Save { model: &self.model, root: &self.root, before_step: &mut || Ok(()) };
        self.recovery_notes.extend(save.write_all(&self.disk, changes)?);
        Ok(())
    }
}

/// A path, the version that two sides began from, and this side's.
pub(super) type Versions = (Name, Option<Arc<File>>, Option<Arc<File>>);

/// Values are compared first, since the text of an edited file is made only on demand.
pub(super) fn has_same_content(one: Option<&Arc<File>>, other: Option<&Arc<File>>) -> bool {
    let is_equal = |(one, other): (&Arc<File>, &Arc<File>)| {
        (!one.path().ends_with(".json") || one.root() == other.root()) && one.bytes() == other.bytes()
    };
    is_same(one, other) || one.zip(other).is_some_and(is_equal)
}
