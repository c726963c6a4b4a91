//! The file format of the journal, which holds unsaved work for recovery after a crash.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weft_engine::collections::Rank;
use weft_engine::content::{ProjectFile, write_atomically};
use weft_engine::prelude::{Name, Value};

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
enum JournalVersion {
    Text(String),
    Binary(Vec<u8>),
    /// An edited world as its stored text and what differs from that, since making its own text costs far more.
    World {
        original: Box<JournalVersion>,
        head: String,
        entries: Vec<(Rank, Option<String>)>,
    },
}

impl JournalVersion {
    fn of(file: &ProjectFile) -> Option<Self> {
        if let Some(original) = file.original()
            && let Some((old, new)) = original.document().zip(file.document())
            && !old.entries().is_empty()
        {
            // Unlike printing, this keeps `1.0` apart from `1`, so recovery respells no number.
            let print = |value: &Value| serde_json::to_string(value).unwrap_or_default();
            let changes = new.entries().changes_since(old.entries(), Value::eq);
            let entries = changes.map(|change| (change.rank, change.new.map(print))).collect();
            return Some(Self::World { original: Self::of(original)?.into(), head: print(new.head()), entries });
        }
        Some(
            String::from_utf8(file.bytes().ok()?.to_vec())
                .map_or_else(|error| Self::Binary(error.into_bytes()), Self::Text),
        )
    }

    fn to_file(&self, path: &str) -> Arc<ProjectFile> {
        match self {
            Self::Text(text) => ProjectFile::new(path, text),
            Self::Binary(bytes) => ProjectFile::new(path, bytes),
            Self::World { original, head, entries } => {
                let parse = |text: &String| ProjectFile::new(path, text).root().cloned();
                let original = original.to_file(path);
                let mut document = original.document().cloned().unwrap_or_default();
                for (rank, entry) in entries {
                    match entry.as_ref().and_then(parse) {
                        Some(entry) => document.entries_mut().insert(*rank, entry),
                        None => drop(document.entries_mut().remove(*rank)),
                    }
                }
                if let Some(head) = parse(head) {
                    *document.head_mut() = head;
                }
                original.with_document(document)
            }
        }
    }
}

/// The unsaved work of an editor that has ended.
#[derive(Serialize, Deserialize)]
pub struct RecoveredWork {
    project: PathBuf,
    /// Each path, with its content on the disk and its content in the editor.
    files: Vec<(Name, Option<JournalVersion>, Option<JournalVersion>)>,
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
        let file =
            |path: &Name, version: &Option<JournalVersion>| version.as_ref().map(|version| version.to_file(path));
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
        (path.clone(), base.as_deref().and_then(JournalVersion::of), ours.as_deref().and_then(JournalVersion::of))
    });
    let work = RecoveredWork { project: project.to_owned(), files: files.collect(), journal_path: PathBuf::new() };
    write_atomically(journal_path, &serde_json::to_vec(&work)?)
}
