//! Which files of a folder belong to a project, and reading them without leaving it.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use weft_data::schema::Name;

use crate::files::Source;
use crate::role::has_notice_word;
use crate::{FileRole, RENAMES_FILE, limits, nfc};

/// The file that makes a folder a project.
pub const GAME_FILE: &str = "game.json";
/// The list of moves of a save of several files. While it exists, the project may be partly old and partly new.
pub const UNFINISHED_SAVE_FILE: &str = ".weft-save";
const FOLDERS: [&str; 6] = ["components", "entities", "worlds", "playtests", "assets", "addons"];

/// Whether a project's folder of this name holds content.
pub fn is_content_folder(name: &str) -> bool {
    FOLDERS.contains(&name)
}

/// Whether Weft passes over a file or folder of this name: one that is hidden, a backup, or an autosave of Emacs.
pub fn is_scratch_name(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with('#') && name.ends_with('#')
        || [".swp", ".tmp", ".bak", ".orig", "~"].iter().any(|end| name.ends_with(end))
}

/// The project path of a file or folder, in NFC, unless it is outside the known folders or is passed over.
pub(crate) fn project_path(root: &Path, path: &Path) -> Option<Name> {
    let parts: Vec<_> = path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    let is_known = parts.first().is_none_or(|first| {
        first == GAME_FILE || first == RENAMES_FILE || is_content_folder(first) || has_notice_word(first)
    });
    (is_known && !parts.iter().any(|part| is_scratch_name(part))).then(|| nfc(&parts.join("/")).as_ref().into())
}

/// Where a project path lies on the disk, which may spell each part of it in another Unicode form.
pub fn place_on_disk(root: &Path, path: &str) -> PathBuf {
    let mut place = root.to_owned();
    for part in path.split('/') {
        let respelt = || {
            let mut names = place.read_dir().ok()?.flatten().map(|entry| entry.file_name());
            names.find(|name| nfc(&name.to_string_lossy()) == part)
        };
        let is_as_spelt = part.is_ascii() || place.join(part).symlink_metadata().is_ok();
        let name = if is_as_spelt { None } else { respelt() };
        place.push(name.unwrap_or_else(|| part.into()));
    }
    place
}

/// Gives a save that is under way time to end. Returns whether none is left unfinished.
pub(crate) fn wait_for_save(root: &Path) -> bool {
    const TRIES: usize = 20;
    for _ in 0..TRIES {
        if !root.join(UNFINISHED_SAVE_FILE).exists() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    false
}

pub(crate) fn read_below(root: &Path, part: &str) -> BTreeMap<Name, Source> {
    let walk = walkdir::WalkDir::new(place_on_disk(root, part)).follow_root_links(part.is_empty()).into_iter();
    let mut found = BTreeMap::new();
    for entry in walk.filter_entry(|entry| project_path(root, entry.path()).is_some()) {
        let (place, source) = match entry {
            Ok(entry) if entry.file_type().is_dir() || entry.depth() == 0 && part.is_empty() => continue,
            Ok(entry) => (Some(entry.path().to_owned()), open(root, entry.path())),
            Err(error) => (error.path().map(Path::to_owned), Err(error.into())),
        };
        let Some(path) = place.and_then(|place| project_path(root, &place)) else { continue };
        let source = match source {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            _ if found.contains_key(&path) => Source::Unreadable(
                "two files have this name, in two Unicode forms, so macOS would keep only one; delete one".into(),
            ),
            source => source.unwrap_or_else(|error| Source::Unreadable(describe(&error))),
        };
        found.insert(path, source);
    }
    found
}

fn describe(error: &io::Error) -> String {
    format!("cannot be read: {error}")
}

fn open(root: &Path, place: &Path) -> io::Result<Source> {
    let role = project_path(root, place).map_or(FileRole::Other, |path| FileRole::of(&path));
    let metadata = place.metadata()?;
    // A link to a folder may hide content, so it is refused aloud.
    if matches!(role, FileRole::Notice | FileRole::Other) && !metadata.is_dir() {
        let stamp = (metadata.len(), metadata.modified().ok());
        return Ok(Source::Deferred(Deferred {
            root: root.into(),
            place: place.into(),
            stamp,
            bytes: OnceLock::new(),
        }));
    }
    read_inside(root, place).map(|bytes| Source::Bytes(bytes.into()))
}

/// A file that a game does not need, such as the source of a picture. It is read only if something asks for it.
#[derive(Debug)]
pub(crate) struct Deferred {
    root: PathBuf,
    place: PathBuf,
    /// Its size and its time of change, which stand in for its content when versions are compared.
    pub stamp: (u64, Option<SystemTime>),
    bytes: OnceLock<Result<Arc<[u8]>, String>>,
}

impl Deferred {
    pub fn bytes(&self) -> Result<&Arc<[u8]>, &str> {
        let read = || read_inside(&self.root, &self.place).map(Arc::from).map_err(|error| describe(&error));
        self.bytes.get_or_init(read).as_ref().map_err(String::as_str)
    }
}

fn read_inside(root: &Path, path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !path.canonicalize()?.starts_with(root.canonicalize()?) {
        Err(io::Error::other("it is a link that leads out of the project"))
    } else if !metadata.is_file() {
        Err(io::Error::other("it is not a plain file"))
    } else if metadata.len() > limits::FILE_BYTES {
        Err(io::Error::other(format!("it is larger than {} MB", limits::FILE_BYTES >> 20)))
    } else {
        std::fs::read(path)
    }
}
