//! Finds the files of a folder that belong to a project, and reads them without following a link out of the project.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use weft_data::schema::Name;

use super::paths::{
    GAME_FILE, IMPORTS_FOLDER, RENAMES_FILE, UNFINISHED_SAVE_FILE, is_content_folder, is_import_record,
    is_scratch_name, nfc,
};
use super::role::{FileRole, has_notice_word};
use crate::limits;

/// The outcome of opening a file.
#[derive(Debug)]
pub(super) enum StoredBytes {
    Loaded(Arc<[u8]>),
    Deferred(DeferredFile),
    Unreadable(FileReadError),
}

/// Why a project file could not be read.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FileReadError {
    /// Reading failed, or was refused for the file's size or for a link that leaves the project.
    #[error("cannot be read: {0}")]
    Io(Arc<io::Error>),
    /// Another file has the same name in another Unicode form.
    #[error("two files have this name, in two Unicode forms, so macOS would keep only one; delete one")]
    AmbiguousName,
}

impl From<io::Error> for FileReadError {
    fn from(error: io::Error) -> Self {
        Self::Io(Arc::new(error))
    }
}

/// Compares the messages, since `io::Error` has no equality. A file that fails the same way again has not changed.
impl PartialEq for FileReadError {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

/// The project path of a file or folder, in NFC, unless it is outside the known folders or has a scratch name.
pub(super) fn project_path(root: &Path, path: &Path) -> Option<Name> {
    let parts: Vec<_> = path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    let is_known = match &parts[..] {
        [] => true,
        // Only the top of `scripts/` holds shared scripts, so a deep tree of build tools is not walked.
        [first, rest @ ..] if first == "scripts" => rest.is_empty() || rest.len() == 1 && rest[0].ends_with(".rhai"),
        // The sources of the imports may lie beside their records.
        [first, rest @ ..] if first == IMPORTS_FOLDER => rest.is_empty() || is_import_record(&parts.join("/")),
        [first, ..] => {
            [GAME_FILE, RENAMES_FILE, "data", "strings"].contains(&&**first)
                || is_content_folder(first)
                || has_notice_word(first)
        }
    };
    (is_known && !parts.iter().any(|part| is_scratch_name(part))).then(|| nfc(&parts.join("/")).as_ref().into())
}

/// Like [`project_path`], for a file. Of `scripts/` and `data/`, a project holds only what a script could name.
pub(super) fn project_file_path(root: &Path, path: &Path) -> Option<Name> {
    project_path(root, path)
        .filter(|path| !matches!(path.split('/').next(), Some("scripts" | "data")) || FileRole::of(path).needs_naming())
        .filter(|path| !path.starts_with("strings/") || FileRole::of(path) != FileRole::Other)
}

/// Where a project path lies on the disk, which may spell each part of the path in another Unicode form.
pub fn path_on_disk(root: &Path, path: &str) -> PathBuf {
    let mut full_path = root.to_owned();
    for part in path.split('/') {
        let find_other_form = || {
            let mut names = full_path.read_dir().ok()?.flatten().map(|entry| entry.file_name());
            names.find(|name| nfc(&name.to_string_lossy()) == part)
        };
        let is_as_spelt = part.is_ascii() || full_path.join(part).symlink_metadata().is_ok();
        let name = if is_as_spelt { None } else { find_other_form() };
        full_path.push(name.unwrap_or_else(|| part.into()));
    }
    full_path
}

/// Waits about a second for a save in progress. Returns whether the project has no unfinished save.
pub(super) fn wait_for_save(root: &Path) -> bool {
    const MAX_TRIES: usize = 20;
    for _ in 0..MAX_TRIES {
        if !root.join(UNFINISHED_SAVE_FILE).exists() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    false
}

/// Opens every project file at or below `subpath`, which is empty for the whole project.
pub(super) fn read_below(root: &Path, subpath: &str) -> BTreeMap<Name, StoredBytes> {
    let walk = walkdir::WalkDir::new(path_on_disk(root, subpath)).follow_root_links(subpath.is_empty()).into_iter();
    let mut found = BTreeMap::new();
    for entry in walk.filter_entry(|entry| project_path(root, entry.path()).is_some()) {
        let (full_path, stored) = match entry {
            Ok(entry) if entry.file_type().is_dir() || entry.depth() == 0 && subpath.is_empty() => continue,
            Ok(entry) => (Some(entry.path().to_owned()), open(root, entry.path())),
            Err(error) => (error.path().map(Path::to_owned), Err(error.into())),
        };
        let Some(path) = full_path.and_then(|full_path| project_file_path(root, &full_path)) else { continue };
        let stored = match stored {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            _ if found.contains_key(&path) => StoredBytes::Unreadable(FileReadError::AmbiguousName),
            stored => stored.unwrap_or_else(|error| StoredBytes::Unreadable(error.into())),
        };
        found.insert(path, stored);
    }
    found
}

fn open(root: &Path, full_path: &Path) -> io::Result<StoredBytes> {
    let role = project_path(root, full_path).map_or(FileRole::Other, |path| FileRole::of(&path));
    let metadata = full_path.metadata()?;
    // A link to a folder may hide content, so it is read at once and reported.
    if role.is_read_on_demand() && !metadata.is_dir() {
        let stamp = (metadata.len(), metadata.modified().ok());
        return Ok(StoredBytes::Deferred(DeferredFile {
            root: root.into(),
            full_path: full_path.into(),
            stamp,
            bytes: OnceLock::new(),
        }));
    }
    read_inside(root, full_path).map(|bytes| StoredBytes::Loaded(bytes.into()))
}

/// A file that a game does not need, such as the source of a picture. It is read only if something asks for it.
#[derive(Debug)]
pub(super) struct DeferredFile {
    root: PathBuf,
    full_path: PathBuf,
    /// The size and the modification time, which stand in for the content when versions are compared.
    pub stamp: (u64, Option<SystemTime>),
    bytes: OnceLock<Result<Arc<[u8]>, FileReadError>>,
}

impl DeferredFile {
    pub fn is_read(&self) -> bool {
        self.bytes.get().is_some()
    }

    pub fn bytes(&self) -> Result<&Arc<[u8]>, FileReadError> {
        let read = || read_inside(&self.root, &self.full_path).map(Arc::from).map_err(FileReadError::from);
        self.bytes.get_or_init(read).as_ref().map_err(Clone::clone)
    }
}

fn read_inside(root: &Path, path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !path.canonicalize()?.starts_with(root.canonicalize()?) {
        Err(io::Error::other("it is a link that leads out of the project"))
    } else if !metadata.is_file() {
        Err(io::Error::other("it is not a plain file"))
    } else if metadata.len() > limits::MAX_FILE_BYTES {
        Err(io::Error::other(format!("it is larger than {} MB", limits::MAX_FILE_BYTES >> 20)))
    } else {
        std::fs::read(path)
    }
}
