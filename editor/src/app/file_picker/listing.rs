//! What the chooser reads from the disk.

use std::io;
use std::path::{Path, PathBuf};

/// A file or a folder in a folder.
pub struct ListedPath {
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
}

/// What a folder holds, without the hidden names: folders first, then files, each by name.
pub fn list(folder: &Path) -> io::Result<Vec<ListedPath>> {
    let paths = folder.read_dir()?.flatten().map(|entry| entry.path());
    let mut all: Vec<_> =
        paths.map(|path| ListedPath { name: file_name(&path), is_folder: path.is_dir(), path }).collect();
    all.retain(|entry| !entry.name.starts_with('.'));
    all.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    Ok(all)
}

/// The folder at or above `path` that exists. For no path that is the user's home.
pub fn nearest_folder(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_default();
    absolute.ancestors().find(|above| above.is_dir()).map_or_else(home, Path::to_owned)
}

/// The user's home folder.
pub fn home() -> PathBuf {
    dirs::home_dir().filter(|home| home.is_dir()).unwrap_or_else(|| std::path::MAIN_SEPARATOR_STR.into())
}

/// The last part of a path.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
