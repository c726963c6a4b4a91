//! Reads files from outside the project, and keeps writes inside it.

use std::io;
use std::path::{Component, Path, PathBuf};

use weft_engine::content::path_on_disk;

use super::error::ExternalFileError;

/// Reads a file that the designer names, which may be outside the project.
pub fn read_external_file(path: &Path) -> Result<Vec<u8>, ExternalFileError> {
    const MAX_BYTES: u64 = 256 << 20;
    let refusal = || io::Error::other(format!("it is not a file of up to {} MB", MAX_BYTES >> 20));
    let bytes = path
        .metadata()
        .and_then(|file| if file.is_file() && file.len() <= MAX_BYTES { std::fs::read(path) } else { Err(refusal()) });
    bytes.map_err(|source| ExternalFileError { path: path.to_owned(), source })
}

/// Where a path of the project is written. For a symbolic link that is the link's target, so the link survives.
pub(super) fn write_target(root: &Path, path: &str) -> io::Result<PathBuf> {
    let destination = path_on_disk(root, path);
    let is_plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let nearest = destination.ancestors().find_map(|existing| existing.canonicalize().ok());
    let is_inside = nearest.is_some_and(|real| root.canonicalize().is_ok_and(|root| real.starts_with(root)));
    if !is_plain || !is_inside {
        return Err(io::Error::other("it leads out of the project"));
    }
    if destination.is_symlink()
        && let Ok(linked) = destination.canonicalize()
    {
        return Ok(linked);
    }
    Ok(destination)
}

/// The full path of the staged file `name` for a path of the project.
pub(super) fn staged_path(root: &Path, path: &str, name: &str) -> io::Result<PathBuf> {
    let name = Path::new(name).file_name().ok_or_else(|| io::Error::other("its staged file has no name"))?;
    Ok(write_target(root, path)?.with_file_name(name))
}
