//! Keeps a copy of unsaved work outside the project, to offer it after a crash. A journal's lock is held for as long
//! as its editor lives, which is how an abandoned one is told from that of a second editor.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use weft_engine::prelude::Name;
use weft_engine::tooling::{File, clear_abandoned_files, write_atomically};

use super::Project;
use super::model::random_id;
use super::project::Versions;

/// Edits that come faster than this are written together.
const PAUSE: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Bytes {
    Text(String),
    Binary(Vec<u8>),
}

impl Bytes {
    fn of(file: &File) -> Option<Self> {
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

/// The unsaved work of an editor that is gone.
#[derive(Serialize, Deserialize)]
pub struct Recovered {
    project: PathBuf,
    /// Each path as it was on the disk, and as it was in the editor.
    files: Vec<(Name, Option<Bytes>, Option<Bytes>)>,
    #[serde(skip)]
    place: PathBuf,
}

impl Recovered {
    pub fn find(folder: &Path, project: &Path) -> Option<Self> {
        let read = |place: PathBuf| {
            let is_held = std::fs::File::open(place.with_extension("lock")).is_ok_and(|lock| lock.try_lock().is_err());
            let found: Self = serde_json::from_slice(&std::fs::read(&place).ok().filter(|_| !is_held)?).ok()?;
            (found.project.canonicalize().ok()? == project.canonicalize().ok()?).then_some(Self { place, ..found })
        };
        folder.read_dir().ok()?.flatten().map(|entry| entry.path()).find_map(read)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Name> {
        self.files.iter().map(|(path, ..)| path)
    }

    pub(super) fn versions(&self) -> Vec<Versions> {
        let file = |path: &Name, bytes: &Option<Bytes>| bytes.as_ref().map(|bytes| File::new(path, bytes.as_slice()));
        self.files.iter().map(|(path, base, ours)| (path.clone(), file(path, base), file(path, ours))).collect()
    }

    pub fn discard(&self) {
        remove(&self.place);
    }
}

fn remove(place: &Path) {
    _ = std::fs::remove_file(place);
    _ = std::fs::remove_file(place.with_extension("lock"));
}

/// Writes on a thread of its own. Dropping it keeps what was noted last.
pub struct Journal {
    writer: Option<(Sender<Vec<Versions>>, JoinHandle<()>)>,
}

impl Journal {
    pub fn start(folder: &Path, project: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        clear_abandoned_files(folder);
        let (place, project) = (folder.join(format!("{}.json", random_id())), project.to_owned());
        let lock = std::fs::File::create(place.with_extension("lock"))?;
        lock.try_lock()?;
        let (notes, inbox) = channel::<Vec<Versions>>();
        let thread = std::thread::Builder::new().name("weft-journal".into()).spawn(move || {
            while let Ok(first) = inbox.recv() {
                let latest = inbox.recv_timeout(PAUSE).into_iter().chain(inbox.try_iter()).last().unwrap_or(first);
                if let Err(error) = write(&place, &project, &latest) {
                    eprintln!("weft: unsaved work cannot be journalled in {}: {error}", place.display());
                }
            }
            drop(lock);
            _ = std::fs::remove_file(place.with_extension("lock"));
        })?;
        Ok(Self { writer: Some((notes, thread)) })
    }

    pub fn note(&self, project: &Project) {
        self.send(project.unsaved_versions());
    }

    /// The designer has chosen to let the unsaved work go.
    pub fn clear(&self) {
        self.send(Vec::new());
    }

    fn send(&self, versions: Vec<Versions>) {
        if let Some((notes, _)) = &self.writer {
            _ = notes.send(versions);
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Some((notes, thread)) = self.writer.take() {
            drop(notes);
            _ = thread.join();
        }
    }
}

fn write(place: &Path, project: &Path, versions: &[Versions]) -> io::Result<()> {
    if versions.is_empty() {
        return if place.exists() { std::fs::remove_file(place) } else { Ok(()) };
    }
    let files = versions.iter().map(|(path, base, ours)| {
        (path.clone(), base.as_deref().and_then(Bytes::of), ours.as_deref().and_then(Bytes::of))
    });
    let work = Recovered { project: project.to_owned(), files: files.collect(), place: PathBuf::new() };
    write_atomically(place, &serde_json::to_vec(&work)?)
}
