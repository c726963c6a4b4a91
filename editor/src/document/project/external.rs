//! Merges in work from outside the editor, which is changes on the disk and recovered edits, and tracks the conflicts.

use std::sync::Arc;

use weft_engine::content::{ProjectFile, ProjectWatcher};
use weft_engine::prelude::{Files, Name};

use super::Project;
use crate::document::error::Edited;
use crate::document::history::{Conflict, DiskChange};
use crate::document::merge::{Clash, merge_files};
use crate::document::model::ChangeSet;
use crate::document::storage::{RecoveredWork, UnsavedFile};

impl Project {
    /// Merges in the files that have changed on the disk, and returns their paths.
    pub fn sync_from_disk(&mut self, watcher: &ProjectWatcher) -> Vec<Name> {
        self.merge_from_disk(|disk| watcher.refresh(disk))
    }

    /// Merges in one file from the disk, without waiting for the watcher.
    pub(in crate::document) fn sync_file_from_disk(&mut self, path: &str) {
        let root = self.root.clone();
        self.merge_from_disk(|disk| disk.refresh(&root, path));
    }

    /// A file as it was last read or written.
    pub(super) fn on_disk(&self, path: &str) -> Option<&Arc<ProjectFile>> {
        self.disk.get(path)
    }

    /// Merges in the files that `refresh` reads again, and returns their paths.
    pub(super) fn merge_from_disk(&mut self, refresh: impl FnOnce(&mut Files) -> Vec<Name>) -> Vec<Name> {
        let before = self.disk.clone();
        let paths = refresh(&mut self.disk);
        let mut changes = ChangeSet::new();
        for path in &paths {
            let base = self.bases.remove(path).unwrap_or_else(|| before.get(path).cloned());
            let theirs = self.disk.get(path).cloned();
            let (file, clashes) = if self.unsaved.contains(path) {
                merge_files(&self.model, base.as_ref(), self.model.files.get(path), theirs.as_ref())
            } else {
                (theirs.clone(), Vec::new())
            };
            let is_valid =
                theirs.as_ref().is_some_and(|file| !file.role().is_json() || file.syntax_errors().is_empty());
            match clashes.iter().cloned().collect::<Option<Vec<_>>>() {
                Some(open_clashes) if is_valid => {
                    let change = DiskChange { path: path.clone(), base: base.clone(), theirs, open_clashes };
                    self.history.record_disk_change(&change);
                }
                _ => {
                    self.bases.insert(path.clone(), base.clone());
                }
            }
            self.update_conflicts(path, base, clashes);
            changes.insert(path.clone(), file);
        }
        if !changes.is_empty() {
            self.set_model(Arc::new(self.model.changed(&changes)), &changes);
        }
        paths
    }

    /// Adds a file's new conflicts. An earlier conflict stays open for as long as the disk keeps its side of the clash.
    fn update_conflicts(&mut self, path: &Name, base: Option<Arc<ProjectFile>>, clashes: Vec<Option<Clash>>) {
        let their_root = || self.disk.get(path).and_then(|file| file.root());
        let is_whole = clashes.contains(&None);
        let is_open = |clash: &Clash| is_whole || their_root().is_some_and(|root| clash.is_still_theirs(root));
        self.conflicts.retain(|conflict| conflict.file != *path || conflict.clash.as_ref().is_some_and(is_open));
        self.conflicts
            .splice(..0, clashes.into_iter().map(|clash| Conflict { file: path.clone(), clash, base: base.clone() }));
    }

    /// Merges the unsaved work of an editor that has ended with what the disk holds now.
    pub fn recover(&mut self, recovered: &RecoveredWork) {
        let mut merged = ChangeSet::new();
        let mut conflicts = Vec::new();
        for UnsavedFile { path, base, ours } in recovered.versions() {
            let (file, clashes) = merge_files(&self.model, base.as_ref(), ours.as_ref(), self.disk.get(&path));
            conflicts.push((path.clone(), base, clashes));
            merged.insert(path, file);
        }
        self.end_gesture();
        _ = self.edit("Recover unsaved work", |draft| {
            for (path, file) in merged {
                draft.put(&path, file);
            }
            Ok(())
        });
        self.end_gesture();
        for (path, base, clashes) in conflicts {
            if clashes.contains(&None) {
                self.bases.insert(path.clone(), base.clone());
            }
            self.update_conflicts(&path, base, clashes);
        }
    }

    /// Resolves a conflict by keeping the editor's side, or by taking the disk's side.
    pub fn resolve(&mut self, index: usize, takes_theirs: bool) -> Edited {
        let Some(conflict) = self.conflicts.get(index).cloned() else { return Ok(()) };
        let file = conflict.file.clone();
        let theirs = self.disk.get(&file).cloned();
        if conflict.clash.is_none() {
            self.bases.remove(&file);
        }
        if takes_theirs {
            self.end_gesture();
            self.edit(&format!("Give up my change in {file}"), |draft| {
                match &conflict.clash {
                    Some(clash) => clash.take_theirs(draft.at(&file, &[])?),
                    None => draft.put(&file, theirs),
                }
                Ok(())
            })?;
            if self.history.is_in_gesture() {
                self.history.mark_resolved_conflict(conflict.clone());
            }
            self.end_gesture();
        }
        self.conflicts.retain(|other| other.file != file || conflict.clash.is_some() && other.clash != conflict.clash);
        Ok(())
    }
}
