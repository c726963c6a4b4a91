//! The one door through which documents change: edits, undo, and what others write to the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use weft_engine::prelude::{Engine, Files, Name, OpenError};
use weft_engine::tooling::{File, Watcher};

use super::draft::{is_same, renamed};
use super::history::History;
use super::merge::Clash;
use super::model::{Changes, is_content_json};
use super::{Draft, Edited, Model, Recovered, Subject, Symbol, disk, merge_text};

/// Something that was changed both here and on the disk. The documents hold this side until the designer chooses.
#[derive(Clone)]
pub struct Conflict {
    pub file: Name,
    /// `None` where the file cannot be merged in parts.
    pub clash: Option<Clash>,
    theirs: Option<Arc<File>>,
}

pub struct Project {
    pub root: PathBuf,
    pub history: History,
    pub conflicts: Vec<Conflict>,
    model: Arc<Model>,
    /// The files as they were last read or written.
    disk: Files,
    /// For a file that is broken or in conflict on the disk: the last version that both sides knew.
    bases: Changes,
    unsaved: BTreeSet<Name>,
    named: BTreeMap<Subject, Subject>,
}

impl Project {
    pub fn open(engine: &Engine, root: &Path) -> Result<Self, OpenError> {
        disk::finish_interrupted_save(root)?;
        let disk = Files::read(root)?;
        let (history, conflicts, bases, unsaved, named) = Default::default();
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        Ok(Self {
            root,
            history,
            conflicts,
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
        let base = |path: &Name| self.bases.get(path).cloned().unwrap_or_else(|| self.disk.get(path).cloned());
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
            self.history.record(label, self.present(&changes));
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
        let mut changes = Changes::new();
        while let Some(other) = self.history.step_toward(done) {
            for (path, file) in other {
                let present = changes.entry(path.clone()).or_insert_with(|| self.model.files.get(path).cloned());
                std::mem::swap(present, file);
            }
        }
        if !changes.is_empty() {
            self.install(Arc::new(self.model.changed(&changes)), &changes);
        }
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

    /// Takes in what has changed on the disk, and returns those paths.
    pub fn follow(&mut self, watcher: &Watcher) -> Vec<Name> {
        self.reread(|disk| watcher.refresh(disk))
    }

    /// The same for one file, without waiting for the watcher.
    pub(super) fn follow_file(&mut self, path: &str) {
        let root = self.root.clone();
        self.reread(|disk| disk.refresh(&root, path));
    }

    /// A file as it was last read or written.
    pub(super) fn on_disk(&self, path: &str) -> Option<&Arc<File>> {
        self.disk.get(path)
    }

    fn reread(&mut self, refresh: impl FnOnce(&mut Files) -> Vec<Name>) -> Vec<Name> {
        let before = self.disk.clone();
        let paths = refresh(&mut self.disk);
        let (mut edited, mut untouched) = (Vec::new(), Changes::new());
        for path in &paths {
            let (base, theirs) =
                (self.bases.remove(path).unwrap_or_else(|| before.get(path).cloned()), self.disk.get(path));
            if self.unsaved.contains(path) {
                edited.push((path.clone(), base, self.model.files.get(path).cloned()));
                continue;
            }
            // Work done outside is no step of this history: it is carried into each step, so that no undo takes it back.
            if theirs.is_some_and(|file| !is_content_json(path) || file.syntax_errors().is_empty()) {
                self.history
                    .versions_of(path)
                    .for_each(|version| *version = merge_text::files(base.as_ref(), version.as_ref(), theirs).0);
            } else {
                self.bases.insert(path.clone(), base);
            }
            untouched.insert(path.clone(), theirs.cloned());
        }
        if !untouched.is_empty() {
            self.install(Arc::new(self.model.changed(&untouched)), &untouched);
        }
        if !edited.is_empty() {
            self.merge_with_disk("Merge changes from the disk", edited);
        }
        paths
    }

    /// Brings back the unsaved work of an editor that ended without saving, over whatever the disk holds by now.
    pub fn recover(&mut self, recovered: &Recovered) {
        self.merge_with_disk("Recover unsaved work", recovered.versions());
    }

    /// Each path comes with the version that both sides began from, and with this side's.
    fn merge_with_disk(&mut self, label: &str, versions: Vec<Versions>) {
        let mut merged = Changes::new();
        for (path, base, ours) in versions {
            let theirs = self.disk.get(&path).cloned();
            let (file, clashes) = merge_text::files(base.as_ref(), ours.as_ref(), theirs.as_ref());
            self.conflicts.retain(|conflict| conflict.file != path);
            self.bases.extend((!clashes.is_empty()).then(|| (path.clone(), base)));
            self.conflicts.extend(clashes.into_iter().map(|clash| Conflict {
                file: path.clone(),
                clash,
                theirs: theirs.clone(),
            }));
            merged.insert(path, file);
        }
        self.end_gesture();
        _ = self.edit(label, |draft| {
            merged.iter().for_each(|(path, file)| draft.put(path, file.clone()));
            Ok(())
        });
        self.end_gesture();
        merged.keys().for_each(|path| self.compare_with_disk(path));
    }

    /// Settles a conflict by keeping this side, or by taking the disk's.
    pub fn resolve(&mut self, index: usize, takes_theirs: bool) -> Edited {
        let Some(Conflict { file, clash, theirs }) = self.conflicts.get(index).cloned() else { return Ok(()) };
        if takes_theirs {
            self.edit(&format!("Take the disk's version in {file}"), |draft| {
                match clash {
                    Some(clash) => clash.take_theirs(draft.at(&file, &[])?),
                    None => draft.put(&file, theirs),
                }
                Ok(())
            })?;
        }
        self.conflicts.remove(index);
        if self.conflicts.iter().all(|other| other.file != file) {
            self.bases.remove(&file);
        }
        Ok(())
    }

    /// Writes all unsaved files, or none. What another program has written to them meanwhile is merged in first.
    pub fn save(&mut self) -> Edited {
        disk::finish_interrupted_save(&self.root).map_err(|error| format!("The work is not saved: {error}"))?;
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
        disk::write_all(&self.root, &changes, &mut || Ok(()))
            .map_err(|cause| format!("The work is not saved: {cause}"))?;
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
