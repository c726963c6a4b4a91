//! Finds the files that a Tiled file refers to, also where it was saved on another computer.

use std::path::{Path, PathBuf};

use crate::common::files::{canonical, list_folder, resolve_path};

/// How many folders above a file are searched for the end of an absolute path.
const MAX_SEARCHED_FOLDERS: usize = 3;

/// The file that `file` means by `reference`. The path is canonical, so it can be the key of a cache.
pub fn resolve_reference(file: &Path, reference: &str) -> PathBuf {
    let path = match reference.strip_prefix("file://") {
        Some(url) => percent_decoded(url),
        None => reference.into(),
    };
    // A URL has a slash before the drive.
    let path = path.strip_prefix('/').filter(|rest| has_drive(rest)).unwrap_or(&path);
    if has_drive(path) || path.starts_with(":/") {
        return canonical(Path::new(&path.replace('\\', "/")));
    }
    canonical(&resolve_path(file, path))
}

/// Where a file is that is not at its `reference`: at the same path in other letter case, which Windows and macOS take
/// for the same, or else near `file`, under the longest end of an absolute path.
pub(super) fn find_elsewhere(file: &Path, reference: &str) -> Option<PathBuf> {
    let folder = canonical(file).parent()?.to_owned();
    let reference = reference.strip_prefix("file://").map_or_else(|| reference.into(), percent_decoded);
    let parts: Vec<_> = reference.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    if !has_drive(&reference) && !reference.starts_with(['/', '\\']) {
        return in_any_case(&folder, &parts);
    }
    (0..parts.len()).find_map(|start| {
        // A bare name says too little to be looked for in other folders.
        let folders = if start + 1 == parts.len() { 1 } else { 1 + MAX_SEARCHED_FOLDERS };
        folder.ancestors().take(folders).find_map(|folder| in_any_case(folder, &parts[start..]))
    })
}

fn in_any_case(folder: &Path, parts: &[&str]) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in parts {
        let exact = path.join(part);
        let is_alike = |entry: &PathBuf| {
            entry.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase() == part.to_lowercase())
        };
        path = if exact.exists() { exact } else { list_folder(&path).into_iter().find(is_alike)? };
    }
    path.is_file().then(|| canonical(&path))
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

fn percent_decoded(url: &str) -> String {
    let mut pieces = url.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece.bytes().skip(2))),
            None => bytes.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}
