//! The one door through which documents change: edits, undo, and what others write to the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use weft_engine::prelude::{Engine, Files, Name, OpenError};
use weft_engine::tooling::{File, Watcher};

use super::draft::{is_same, renamed};
use super::history::{DiskChange, History};
use super::merge::{self, Clash};
use super::model::Changes;
use super::{Draft, Edited, Model, Recovered, Subject, Symbol, disk};

/// Something that was changed both here and on the disk. The documents hold this side until the designer chooses.
#[derive(Clone)]
pub struct Conflict {
    pub file: Name,
    /// `None` where the file cannot be merged in parts.
    pub clash: Option<Clash>,
    /// The last version that both sides knew.
    base: Option<Arc<File>>,
}

pub struct Project {
    pub root: PathBuf,
    pub history: History,
    pub conflicts: Vec<Conflict>,
    /// What finishing an interrupted save could not do, until someone has told the designer.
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
        let mut changes = Changes::new();
        for path in &paths {
            let base = self.bases.remove(path).unwrap_or_else(|| before.get(path).cloned());
            let theirs = self.disk.get(path).cloned();
            let (file, clashes) = if self.unsaved.contains(path) {
                merge::files(&self.model, base.as_ref(), self.model.files.get(path), theirs.as_ref())
            } else {
                (theirs.clone(), Vec::new())
            };
            let is_sound =
                theirs.as_ref().is_some_and(|file| !file.role().is_json() || file.syntax_errors().is_empty());
            match clashes.iter().cloned().collect::<Option<Vec<_>>>().filter(|_| is_sound) {
                Some(open_clashes) => {
                    let change = DiskChange { path: path.clone(), base: base.clone(), theirs, open_clashes };
                    self.history.note_disk_change(&change);
                }
                None => _ = self.bases.insert(path.clone(), base.clone()),
            }
            self.note_conflicts(path, base, clashes);
            changes.insert(path.clone(), file);
        }
        if !changes.is_empty() {
            self.install(Arc::new(self.model.changed(&changes)), &changes);
        }
        paths
    }

    /// An earlier conflict in the file stays open for as long as the disk keeps its side of it.
    fn note_conflicts(&mut self, path: &Name, base: Option<Arc<File>>, clashes: Vec<Option<Clash>>) {
        let their_root = self.disk.get(path).and_then(|file| file.root());
        let is_whole = clashes.contains(&None);
        let is_open = |clash: &Clash| is_whole || their_root.is_some_and(|root| clash.is_still_theirs(root));
        self.conflicts.retain(|conflict| conflict.file != *path || conflict.clash.as_ref().is_some_and(is_open));
        self.conflicts
            .splice(..0, clashes.into_iter().map(|clash| Conflict { file: path.clone(), clash, base: base.clone() }));
    }

    /// Brings back the unsaved work of an editor that ended without saving, over whatever the disk holds by now.
    pub fn recover(&mut self, recovered: &Recovered) {
        let (mut merged, mut conflicts) = (Changes::new(), Vec::new());
        for (path, base, ours) in recovered.versions() {
            let (file, clashes) = merge::files(&self.model, base.as_ref(), ours.as_ref(), self.disk.get(&path));
            conflicts.push((path.clone(), base, clashes));
            merged.insert(path, file);
        }
        self.end_gesture();
        _ = self.edit("Recover unsaved work", |draft| {
            merged.into_iter().for_each(|(path, file)| draft.put(&path, file));
            Ok(())
        });
        self.end_gesture();
        for (path, base, clashes) in conflicts {
            if clashes.contains(&None) {
                self.bases.insert(path.clone(), base.clone());
            }
            self.note_conflicts(&path, base, clashes);
        }
    }

    /// Settles a conflict by keeping this side, or by taking the disk's.
    pub fn resolve(&mut self, index: usize, takes_theirs: bool) -> Edited {
        let Some(conflict) = self.conflicts.get(index).cloned() else { return Ok(()) };
        let (file, theirs) = (conflict.file.clone(), self.disk.get(&conflict.file).cloned());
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
                self.history.note_settled(conflict.clone());
            }
            self.end_gesture();
        }
        self.conflicts.retain(|other| other.file != file || conflict.clash.is_some() && other.clash != conflict.clash);
        Ok(())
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
