//! The file format of the journal, which holds unsaved work for recovery after a crash.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weft_engine::content::{ProjectFile, write_atomically};
use weft_engine::prelude::Name;

/// A file with unsaved edits. A version is `None` where the file does not exist.
pub struct UnsavedFile {
    pub path: Name,
    /// The version that the edits began from.
    pub base: Option<Arc<ProjectFile>>,
    /// The version in the editor.
    pub ours: Option<Arc<ProjectFile>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum JournalBytes {
    Text(String),
    Binary(Vec<u8>),
}

impl JournalBytes {
    fn of(file: &ProjectFile) -> Option<Self> {
        Some(
            String::from_utf8(file.bytes().ok()?.to_vec())
                .map_or_else(|error| Self::Binary(error.into_bytes()), Self::Text),
        )
    }

    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }
}

/// The unsaved work of an editor that has ended.
#[derive(Serialize, Deserialize)]
pub struct RecoveredWork {
    project: PathBuf,
    /// Each path, with its content on the disk and its content in the editor.
    files: Vec<(Name, Option<JournalBytes>, Option<JournalBytes>)>,
    #[serde(skip)]
    journal_path: PathBuf,
}

impl RecoveredWork {
    /// An abandoned journal of `project` in `folder`.
    pub fn find(folder: &Path, project: &Path) -> Option<Self> {
        let read = |journal_path: PathBuf| {
            let is_held =
                std::fs::File::open(journal_path.with_extension("lock")).is_ok_and(|lock| lock.try_lock().is_err());
            if is_held {
                return None;
            }
            let found: Self = serde_json::from_slice(&std::fs::read(&journal_path).ok()?).ok()?;
            (found.project.canonicalize().ok()? == project.canonicalize().ok()?)
                .then_some(Self { journal_path, ..found })
        };
        folder.read_dir().ok()?.flatten().map(|entry| entry.path()).find_map(read)
    }

    /// The files that have unsaved edits.
    pub fn paths(&self) -> impl Iterator<Item = &Name> {
        self.files.iter().map(|(path, ..)| path)
    }

    /// The unsaved files, to merge into the project.
    pub(in crate::document) fn versions(&self) -> Vec<UnsavedFile> {
        let file = |path: &Name, bytes: &Option<JournalBytes>| {
            bytes.as_ref().map(|bytes| ProjectFile::new(path, bytes.as_slice()))
        };
        self.files
            .iter()
            .map(|(path, base, ours)| UnsavedFile {
                path: path.clone(),
                base: file(path, base),
                ours: file(path, ours),
            })
            .collect()
    }

    /// Deletes the journal.
    pub fn discard(&self) {
        _ = std::fs::remove_file(&self.journal_path);
        _ = std::fs::remove_file(self.journal_path.with_extension("lock"));
    }
}

/// Writes a journal, or deletes it if nothing is unsaved.
pub fn write_journal(journal_path: &Path, project: &Path, versions: &[UnsavedFile]) -> io::Result<()> {
    if versions.is_empty() {
        return if journal_path.exists() { std::fs::remove_file(journal_path) } else { Ok(()) };
    }
    let files = versions.iter().map(|UnsavedFile { path, base, ours }| {
        (path.clone(), base.as_deref().and_then(JournalBytes::of), ours.as_deref().and_then(JournalBytes::of))
    });
    let work = RecoveredWork { project: project.to_owned(), files: files.collect(), journal_path: PathBuf::new() };
    write_atomically(journal_path, &serde_json::to_vec(&work)?)
}
