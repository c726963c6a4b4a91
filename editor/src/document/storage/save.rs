//! Writes many files atomically. Each is first staged beside its destination. Then a manifest of the moves is written,
//! and from that moment the save is committed: whoever opens the project next finishes it.

use std::io;
use std::path::Path;
use std::time::SystemTime;

use weft_engine::content::{
    ProjectFile, UNFINISHED_SAVE_FILE, path_on_disk, replace_file, stage_file, write_atomically,
};
use weft_engine::prelude::Files;

use super::error::ProjectSaveError;
use super::files::{read_external_file, staged_path, write_target};
use super::lock::DiskLock;
use super::manifest::{OriginalFile, PendingMove};
use crate::document::merge::merge_files;
use crate::document::model::{ChangeSet, Model};

/// A save of many files that happens wholly or not at all.
pub struct AtomicSave<'a> {
    /// Says which fields are links, for merges.
    pub model: &'a Model,
    pub root: &'a Path,
    /// Runs before each write to the disk, so that a test can fail or stop there.
    pub before_step: &'a mut dyn FnMut() -> io::Result<()>,
}

impl AtomicSave<'_> {
    /// Writes `changes`. `known` is what the disk is expected to hold. Returns a note for each file that held something
    /// else and could not take its change.
    pub fn write_all(mut self, known: &Files, changes: &ChangeSet) -> Result<Vec<String>, ProjectSaveError> {
        if changes.is_empty() {
            return Ok(Vec::new());
        }
        let root = self.root;
        let _lock = DiskLock::acquire(root).map_err(ProjectSaveError::Lock)?;
        let mut staged = Vec::new();
        let mut moves = Vec::new();
        for (path, file) in changes {
            let mut stage = || {
                (self.before_step)()?;
                let destination = write_target(root, path)?;
                file.as_ref().map(|file| stage_file(&destination, file.bytes().map_err(io::Error::other)?)).transpose()
            };
            // Closed at once, since a save may have more files than a process can keep open.
            let file = stage()
                .map_err(|source| ProjectSaveError::File { path: path.to_string(), source })?
                .map(|file| file.into_temp_path());
            let name = file.as_ref().and_then(|file| Some(file.file_name()?.to_str()?.to_owned()));
            let original = OriginalFile::of(known.get(path).map(AsRef::as_ref));
            moves.push(PendingMove { path: path.to_string(), staged: name, original });
            staged.extend(file);
        }
        // One move is atomic by itself.
        if let [only] = &moves[..] {
            let note = self.apply_move(only, SystemTime::now());
            return note
                .map(Vec::from_iter)
                .map_err(|source| ProjectSaveError::File { path: only.path.clone(), source });
        }
        // Deletions go first: on some systems a file that only changes its letter case is deleted under its old name.
        moves.sort_by_key(|pending| pending.staged.is_some());
        let manifest = serde_json::to_vec(&moves).map_err(ProjectSaveError::Encoding)?;
        (self.before_step)()
            .and_then(|()| write_atomically(&root.join(UNFINISHED_SAVE_FILE), &manifest))
            .map_err(|source| ProjectSaveError::Manifest { root: root.to_owned(), source })?;
        for file in &mut staged {
            file.disable_cleanup(true);
        }
        self.apply_moves(&moves).map_err(ProjectSaveError::Interrupted)
    }

    /// Applies the moves that are still to do, and deletes the manifest.
    pub(super) fn apply_moves(&mut self, moves: &[PendingMove]) -> io::Result<Vec<String>> {
        let root = self.root;
        let manifest = root.join(UNFINISHED_SAVE_FILE);
        // After any move the deletions are done. Repeating one could remove a moved file that differs only in case.
        let has_moved_any = moves.iter().any(|pending| pending.is_moved(root));
        let committed_at = manifest.metadata()?.modified()?;
        let mut notes = Vec::new();
        for pending in moves
            .iter()
            .filter(|pending| if pending.staged.is_some() { !pending.is_moved(root) } else { !has_moved_any })
        {
            let note = self.apply_move(pending, committed_at);
            notes.extend(note.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", pending.path)))?);
        }
        (self.before_step)()?;
        std::fs::remove_file(manifest).map(|()| notes)
    }

    /// Replaces or deletes one file. Returns a note if a later edit prevents that.
    fn apply_move(
        &mut self,
        PendingMove { path, staged, original }: &PendingMove,
        committed_at: SystemTime,
    ) -> io::Result<Option<String>> {
        (self.before_step)()?;
        let destination = write_target(self.root, path)?;
        let current = read_external_file(&destination).ok();
        let is_untouched = match original {
            Some(original) => original.checksum == current.as_deref().map(crc32fast::hash),
            None => {
                !destination.metadata().and_then(|file| file.modified()).is_ok_and(|changed| changed > committed_at)
            }
        };
        let Some(name) = staged else {
            return match destination.exists() {
                true if is_untouched => self.delete(path).map(|()| None),
                true => Ok(Some(format!("{path} was to be deleted, but it has been changed since, so it stays"))),
                false => Ok(None),
            };
        };
        let staged = staged_path(self.root, path, name)?;
        if is_untouched {
            return replace_file(&staged, &destination).map(|()| None);
        }
        let base =
            original.as_ref().and_then(|original| original.text.as_ref()).map(|text| ProjectFile::new(path, text));
        let edited = current.map(|bytes| ProjectFile::new(path, bytes));
        let saved = ProjectFile::new(path, std::fs::read(&staged)?);
        let (merged, clashes) = merge_files(self.model, base.as_ref(), edited.as_ref(), Some(&saved));
        if !clashes.is_empty() {
            let backup = self.keep_as_backup(path, &staged)?;
            return Ok(Some(format!(
                "{path} has been changed or deleted since. That stays, and the saved version is {backup}"
            )));
        }
        if let Some(merged) = merged {
            write_atomically(&destination, merged.bytes().map_err(io::Error::other)?)?;
        }
        std::fs::remove_file(staged).map(|()| None)
    }

    /// Deletes a file, and the folders that this leaves empty below one such as `worlds`.
    fn delete(&self, path: &str) -> io::Result<()> {
        let file = path_on_disk(self.root, path);
        std::fs::remove_file(&file)?;
        for folder in file.ancestors().skip(1).take(path.matches('/').count().saturating_sub(1)) {
            // Windows would remove a link to a folder that is not empty.
            if folder.is_symlink() || std::fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Moves a staged file to a `.bak` name beside `path`, which Weft ignores. Returns that name.
    pub(super) fn keep_as_backup(&self, path: &str, staged: &Path) -> io::Result<String> {
        let is_free = |backup: &String| path_on_disk(self.root, backup).symlink_metadata().is_err();
        let backup = (1..).map(|number| format!("{path}.{number}.bak")).find(is_free).unwrap_or_default();
        replace_file(staged, &write_target(self.root, &backup)?).map(|()| backup)
    }
}
