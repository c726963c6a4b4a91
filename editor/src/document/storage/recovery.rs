//! Finishes or gives up a save that a crash interrupted.

use std::io;
use std::path::Path;

use weft_engine::content::{UNFINISHED_SAVE_FILE, path_on_disk};
use weft_engine::prelude::{Engine, Files, OpenError};

use super::files::{read_external_file, staged_path, write_target};
use super::lock::{DiskLock, stray_files};
use super::manifest::PendingMove;
use super::save::AtomicSave;
use crate::document::model::Model;

/// Finishes an interrupted save, and clears the temporary files that a crash has left. Returns notes for the designer.
pub fn recover_folder(engine: &Engine, root: &Path) -> Result<Vec<String>, OpenError> {
    let mut notes = Vec::new();
    if root.join(UNFINISHED_SAVE_FILE).exists() {
        notes = finish_interrupted_save(&Model::new(engine, Files::default()), root)?;
    }
    // While the lock is held no save is running, and with no manifest no staged file is needed.
    if !stray_files(root).is_empty()
        && let Ok(_lock) = DiskLock::acquire(root)
        && !root.join(UNFINISHED_SAVE_FILE).exists()
    {
        for stray in stray_files(root).into_iter().filter(|stray| !DiskLock::is_at(stray)) {
            _ = std::fs::remove_file(stray);
        }
    }
    Ok(notes)
}

/// Completes a save that was interrupted after it was committed. Returns notes for the designer.
pub fn finish_interrupted_save(model: &Model, root: &Path) -> Result<Vec<String>, OpenError> {
    let manifest_path = root.join(UNFINISHED_SAVE_FILE);
    let finish = || {
        if !manifest_path.exists() {
            return Ok(Vec::new());
        }
        let _lock = DiskLock::acquire(root)?;
        // The save belonged to another editor, which has finished it meanwhile.
        let Ok(manifest) = std::fs::read(&manifest_path) else { return Ok(Vec::new()) };
        AtomicSave { model, root, before_step: &mut || Ok(()) }
            .finish(&serde_json::from_slice::<Vec<PendingMove>>(&manifest)?)
    };
    finish().map_err(|source| OpenError::Unreadable { path: manifest_path.clone(), source })
}

impl AtomicSave<'_> {
    /// Applies the remaining moves, unless someone has restored every file that was moved, as `git checkout` does. The
    /// remaining moves alone would then be half a save.
    fn finish(&mut self, moves: &[PendingMove]) -> io::Result<Vec<String>> {
        let root = self.root;
        let is_restored = |pending: &&PendingMove| {
            let original = pending.original.as_ref()?.checksum?;
            Some(
                read_external_file(&write_target(root, &pending.path).ok()?)
                    .is_ok_and(|bytes| crc32fast::hash(&bytes) == original),
            )
        };
        let (moved, waiting): (Vec<_>, Vec<_>) = moves.iter().partition(|pending| pending.is_moved(root));
        let restored: Vec<_> = moved.iter().filter_map(is_restored).collect();
        if restored.is_empty() || restored.contains(&false) {
            let mut notes = vec![format!("an interrupted save of {} files has been finished", moves.len())];
            notes.extend(self.apply_moves(moves)?);
            return Ok(notes);
        }
        let mut notes =
            vec!["an interrupted save has been given up, since the files that it had written were put back".into()];
        for PendingMove { path, staged, .. } in waiting {
            if let Some(name) = staged {
                notes.push(format!(
                    "the saved version of {path} is {}",
                    self.keep_as_backup(path, &staged_path(root, path, name)?)?
                ));
            }
        }
        let made = moved.iter().filter(|PendingMove { path, original, .. }| {
            original.as_ref().is_some_and(|original| original.checksum.is_none()) && path_on_disk(root, path).exists()
        });
        notes.extend(made.map(|PendingMove { path, .. }| format!("{path} was made by that save, and is still there")));
        std::fs::remove_file(root.join(UNFINISHED_SAVE_FILE)).map(|()| notes)
    }
}
