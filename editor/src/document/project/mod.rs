//! The open project. Every change to the documents goes through here: edits, undo, and what others write to the disk.

mod external;
mod game_id;
mod journal;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::{Engine, Files, Name, OpenError};

use crate::document::edits::{Draft, with_assigned_id};
use crate::document::error::{EditError, Edited};
use crate::document::history::{Conflict, History};
use crate::document::mentions::Symbol;
use crate::document::model::{ChangeSet, EditSubject, Model, has_same_content, is_same_version};
use crate::document::storage::{AtomicSave, ProjectSaveError, UnsavedFile, finish_interrupted_save, recover_folder};

pub use game_id::write_new_id;
pub use journal::Journal;

/// A project's current model, its history, and what is known of its files on the disk.
pub struct Project {
    pub root: PathBuf,
    pub history: History,
    pub conflicts: Vec<Conflict>,
    /// What became of an interrupted save. Whoever shows these notes to the designer clears them.
    pub recovery_notes: Vec<String>,
    model: Arc<Model>,
    /// The files as they were last read or written.
    disk: Files,
    /// The last version that was merged in, for each file that is broken or deleted on the disk, or cannot be merged.
    bases: ChangeSet,
    unsaved: BTreeSet<Name>,
    /// The ids that the last edit gave to entities that had none.
    assigned_ids: BTreeMap<EditSubject, EditSubject>,
}

impl Project {
    /// Finishes any interrupted save, and reads the project.
    pub fn open(engine: &Engine, root: &Path) -> Result<Self, OpenError> {
        let recovery_notes = recover_folder(engine, root)?;
        let disk = Files::read(root)?;

        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        Ok(Self {
            root,
            history: History::default(),
            conflicts: Vec::new(),
            recovery_notes,
            model: Arc::new(Model::new(engine, disk.clone())),
            disk,
            bases: ChangeSet::new(),
            unsaved: BTreeSet::new(),
            assigned_ids: BTreeMap::new(),
        })
    }

    /// The current model. Each change makes a new `Arc`, so its address tells whether derived data is current.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The paths that a save would write or delete.
    pub fn unsaved(&self) -> &BTreeSet<Name> {
        &self.unsaved
    }

    /// Each unsaved file, with the version that its edits began from.
    fn unsaved_versions(&self) -> Vec<UnsavedFile> {
        let base = |path: &Name| match self.conflicts.iter().rfind(|conflict| conflict.file == *path) {
            Some(conflict) => conflict.base.clone(),
            None => self.disk.get(path).cloned(),
        };
        self.unsaved
            .iter()
            .map(|path| UnsavedFile {
                path: path.clone(),
                base: base(path),
                ours: self.model.files.get(path).map(ProjectFile::uncached),
            })
            .collect()
    }

    /// Whether the saved files define the symbol, so that other files and branches may use its name.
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
            let before = self.current_versions(&changes);
            for (path, file) in &before {
                // A file of no known kind is read on demand. Undo needs its bytes, which the next save would delete.
                if let Some(file) = file {
                    file.preload();
                }
                if self.is_unusable_on_disk(path) {
                    self.bases.remove(path);
                    self.history.forget(path);
                }
            }
            self.history.record(label, before, &draft.model.files);
            self.set_model(draft.model, &changes);
        }
        self.assigned_ids = draft.assigned_ids;
        Ok(result)
    }

    /// `subject` under the id that the last edit assigned to it, if it had none.
    pub fn after_last_edit(&self, subject: &EditSubject) -> EditSubject {
        with_assigned_id(&self.assigned_ids, subject)
    }

    /// Makes the next edit a new step of the history.
    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    /// Reverts the edits of the current gesture.
    pub fn cancel_gesture(&mut self) {
        if let Some(before) = self.history.cancel_gesture() {
            self.set_model(Arc::new(self.model.changed(&before)), &before);
        }
    }

    /// Lets the next edit join the latest step, if it has the same label. A burst of typing outlasts its gestures.
    pub fn resume_gesture(&mut self) {
        self.history.resume_gesture();
    }

    /// Removes the current gesture's step if its edits have cancelled each other out.
    pub fn cancel_gesture_without_effect(&mut self) {
        let is_unchanged = |before: &ChangeSet| {
            before.iter().all(|(path, file)| has_same_content(file.as_ref(), self.model.files.get(path)))
        };
        if self.history.before_gesture().is_some_and(is_unchanged) {
            self.cancel_gesture();
        }
    }

    /// Undoes or redoes until `done` steps are in effect.
    pub fn go_to(&mut self, done: usize) {
        let mut changes = ChangeSet::new();
        let is_undo = done < self.history.done();
        let unusable: Vec<_> = self.bases.keys().filter(|path| self.is_unusable_on_disk(path)).cloned().collect();
        while let Some(step) = self.history.step_toward(done, &self.model) {
            step.other.retain(|path, _| !unusable.contains(path));
            for (path, file) in &mut step.other {
                let current = changes.entry(path.clone()).or_insert_with(|| self.model.files.get(path).cloned());
                *file = std::mem::replace(current, file.take()).map(|replaced| replaced.uncached());
            }
            if let Some(resolved) = &step.resolved_conflict {
                self.conflicts.retain(|open| (&open.file, &open.clash) != (&resolved.file, &resolved.clash));
                if is_undo {
                    self.conflicts.insert(0, resolved.clone());
                }
                if resolved.clash.is_none() {
                    if is_undo {
                        self.bases.insert(resolved.file.clone(), resolved.base.clone());
                    } else {
                        self.bases.remove(&resolved.file);
                    }
                }
            }
        }
        changes.retain(|path, file| !is_same_version(file.as_ref(), self.model.files.get(path)));
        if !changes.is_empty() {
            self.set_model(Arc::new(self.model.changed(&changes)), &changes);
        }
    }

    /// Whether another program has broken or deleted a file that has no unsaved edits. No step can be merged with such
    /// a file, and undo must not replace it by an earlier version.
    fn is_unusable_on_disk(&self, path: &Name) -> bool {
        self.bases.contains_key(path) && !self.unsaved.contains(path)
    }

    fn current_versions(&self, changes: &ChangeSet) -> ChangeSet {
        changes.keys().map(|path| (path.clone(), self.model.files.get(path).cloned())).collect()
    }

    fn set_model(&mut self, model: Arc<Model>, changes: &ChangeSet) {
        self.model = model;
        for path in changes.keys() {
            self.compare_with_disk(path);
        }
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
        let finished = finish_interrupted_save(&self.model, &self.root);
        self.recovery_notes.extend(finished.map_err(EditError::EarlierSaveUnfinished)?);
        let root = self.root.clone();
        let paths = self.unsaved.clone();
        self.merge_from_disk(|disk| paths.iter().flat_map(|path| disk.refresh(&root, path)).collect());
        if let Some(conflict) = self.conflicts.first() {
            return Err(EditError::UnresolvedConflict(conflict.file.clone()));
        }
        let changes: ChangeSet =
            self.unsaved.iter().map(|path| (path.clone(), self.model.files.get(path).cloned())).collect();
        self.write(&changes).map_err(EditError::NotSaved)?;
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

    fn write(&mut self, changes: &ChangeSet) -> Result<(), ProjectSaveError> {
        let save = AtomicSave { model: &self.model, root: &self.root, before_step: &mut || Ok(()) };
        self.recovery_notes.extend(save.write_all(&self.disk, changes)?);
        Ok(())
    }
}
