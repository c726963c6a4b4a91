//! Takes in work from outside the editor: changes on the disk and recovered edits, and the conflicts that they bring.

use std::sync::Arc;

use weft_engine::prelude::{Files, Name};
use weft_engine::tooling::{File, Watcher};

use super::Project;
use crate::document::history::DiskChange;
use crate::document::merge::{self, Clash};
use crate::document::model::Changes;
use crate::document::{Edited, Recovered};

/// Something that was changed both here and on the disk. The documents hold this side until the designer chooses.
#[derive(Clone)]
pub struct Conflict {
    pub file: Name,
    /// `None` where the file cannot be merged in parts.
    pub clash: Option<Clash>,
    /// The last version that both sides knew.
    pub(super) base: Option<Arc<File>>,
}

impl Project {
    /// Takes in what has changed on the disk, and returns those paths.
    pub fn follow(&mut self, watcher: &Watcher) -> Vec<Name> {
        self.reread(|disk| watcher.refresh(disk))
    }

    /// The same for one file, without waiting for the watcher.
    pub(in crate::document) fn follow_file(&mut self, path: &str) {
        let root = self.root.clone();
        self.reread(|disk| disk.refresh(&root, path));
    }

    /// A file as it was last read or written.
    pub(in crate::document) fn on_disk(&self, path: &str) -> Option<&Arc<File>> {
        self.disk.get(path)
    }

    pub(super) fn reread(&mut self, refresh: impl FnOnce(&mut Files) -> Vec<Name>) -> Vec<Name> {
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
}
