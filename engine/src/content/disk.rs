//! Which files of a folder are content, and reading them without leaving it.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::{RENAMES_FILE, limits};
use crate::schema::Name;

/// The file that makes a folder a project.
pub const GAME_FILE: &str = "game.json";
const FOLDERS: [&str; 6] = ["components", "entities", "worlds", "playtests", "assets", "addons"];

/// Whether a project's folder of this name holds content.
pub fn is_content_folder(name: &str) -> bool {
    FOLDERS.contains(&name)
}

/// The project path of a file or folder, unless it is no content: outside the known folders, hidden, or a backup.
pub(super) fn project_path(root: &Path, path: &Path) -> Option<Name> {
    let parts: Vec<_> = path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    let is_scratch = |part: &str| {
        part.starts_with(['.', '#']) || [".swp", ".tmp", ".bak", ".orig", "~"].iter().any(|end| part.ends_with(end))
    };
    let is_known =
        parts.first().is_none_or(|first| first == GAME_FILE || first == RENAMES_FILE || is_content_folder(first));
    (is_known && !parts.iter().any(|part| is_scratch(part))).then(|| parts.join("/").into())
}

pub(super) fn read_below(root: &Path, part: &str) -> BTreeMap<Name, io::Result<Vec<u8>>> {
    let walk = walkdir::WalkDir::new(root.join(part)).follow_root_links(part.is_empty()).into_iter();
    let entries = walk.filter_entry(|entry| project_path(root, entry.path()).is_some());
    let read = |entry: walkdir::Result<walkdir::DirEntry>| {
        let (place, bytes) = match entry {
            Ok(entry) if entry.file_type().is_dir() || entry.depth() == 0 && part.is_empty() => return None,
            Ok(entry) => (entry.path().to_owned(), read_inside(root, entry.path())),
            Err(error) => (error.path()?.to_owned(), Err(error.into_io_error()?)),
        };
        let is_gone = bytes.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        Some((project_path(root, &place).filter(|_| !is_gone)?, bytes))
    };
    entries.filter_map(read).collect()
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
