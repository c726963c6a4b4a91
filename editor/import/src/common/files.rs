//! Reads input files within a size limit, and resolves the paths that they contain.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::inputs::{track_failure, track_file, track_folder};
use crate::error::ReadFileError;

/// Limit for one file, and for one decompressed block in a file.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

pub fn read_file(path: &Path) -> Result<Vec<u8>, ReadFileError> {
    track_file(path);
    read_within_limit(path).inspect_err(|error| track_failure(path, error))
}

fn read_within_limit(path: &Path) -> Result<Vec<u8>, ReadFileError> {
    let io_error = |source| ReadFileError::Io { path: path.into(), source };
    let metadata = path.metadata().map_err(io_error)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(ReadFileError::UnsuitableFile { path: path.into(), max_megabytes: MAX_FILE_BYTES >> 20 });
    }
    std::fs::read(path).map_err(io_error)
}

pub fn read_text(path: &Path) -> Result<String, ReadFileError> {
    let bytes = read_file(path)?;
    let text = weft_content::decode_text(&path.to_string_lossy(), &bytes).map_err(|error| ReadFileError::Encoding {
        path: path.into(),
        line: error.line,
        column: error.column,
        reason: error.text,
    })?;
    Ok(text.into())
}

pub fn read_json(path: &Path) -> Result<Json, ReadFileError> {
    parse_json(path, &read_text(path)?)
}

/// Parses the `text` of the file at `path`.
pub fn parse_json(path: &Path, text: &str) -> Result<Json, ReadFileError> {
    serde_json::from_str(text).map_err(|source| ReadFileError::Json { path: path.into(), source })
}

pub fn file_stem(path: impl AsRef<Path>) -> String {
    path.as_ref().file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The path that `file` means by `reference`, which is relative to its folder and may use backslashes.
/// A path to another computer is taken for a relative one.
pub fn resolve_path(file: &Path, reference: &str) -> PathBuf {
    let reference = reference.replace('\\', "/");
    let is_remote = is_on_other_computer(Path::new(&reference), file);
    let reference = if is_remote { reference.trim_start_matches(['/', '?', '.']) } else { &reference };
    file.parent().unwrap_or(file).join(reference)
}

/// Whether `path` names a computer, as `\\host\share` does, that `known` does not lie on. Windows sends the user's
/// credentials to such a computer at the first look, so a path from a file must be asked this before that.
pub fn is_on_other_computer(path: &Path, known: &Path) -> bool {
    let host_of = |path: &Path| {
        let text = path.to_string_lossy().replace('\\', "/").to_lowercase();
        let rest = ["//?/unc/", "//?/", "//./", "/??/", "//"].iter().find_map(|start| text.strip_prefix(start))?;
        rest.split('/').next().filter(|host| host.len() != 2 || !host.ends_with(':')).map(str::to_owned)
    };
    host_of(path).is_some_and(|host| Some(host) != host_of(known))
}

/// The canonical form of a path, or the path itself if the file does not exist.
pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// The entries of a folder, sorted so that an import does not depend on the file system's order.
pub fn list_folder(folder: &Path) -> Vec<PathBuf> {
    track_folder(folder);
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_leads_to_no_other_computer_than_that_of_its_file() {
        let resolved = |file: &str, reference| resolve_path(Path::new(file), reference);
        assert_eq!(resolved("/maps/a.tmx", r"\\far\art\t.png"), Path::new("/maps/far/art/t.png"));
        assert_eq!(resolved("/maps/a.tmx", r"\\?\UNC\far\t.png"), Path::new("/maps/UNC/far/t.png"));
        assert_eq!(resolved("/maps/a.tmx", r"\??\UNC\far\t.png"), Path::new("/maps/UNC/far/t.png"));
        assert_eq!(resolved("//?/UNC/NAS/maps/a.tmx", "//nas/art/t.png"), Path::new("//nas/art/t.png"));
        assert_eq!(resolved("/maps/a.tmx", "/art/t.png"), Path::new("/art/t.png"));
        assert!(!is_on_other_computer(Path::new(r"\\?\C:\art"), Path::new("D:/game")));
    }
}
