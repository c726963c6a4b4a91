//! The files that the client has open, and the project that each belongs to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;
use weft_engine::content::{FileRole, GAME_FILE, ProjectFile, is_scratch_name, nfc};
use weft_engine::prelude::Name;

/// A file of a project that the client has open. Its text takes the place of the disk's.
pub(super) struct OpenBuffer {
    /// As the client spells it.
    pub uri: String,
    pub text: String,
    pub version: Option<i64>,
    /// `text` as a file of the project.
    pub file: Arc<ProjectFile>,
}

impl OpenBuffer {
    /// The buffer of the project's file at `path`.
    pub fn new(uri: String, path: &str, text: String, version: Option<i64>) -> Self {
        Self { uri, file: ProjectFile::new(path, &text), text, version }
    }
}

/// The path that a `file:` URI names.
pub(super) fn path_of(uri: &str) -> Option<PathBuf> {
    Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// The folder of the project that reads the file at `uri`, and the file's path there. The outermost such folder wins,
/// since `entities/game.json` does not make `entities` a project.
pub(super) fn locate_in_project(uri: &str) -> Option<(PathBuf, Name)> {
    let file = path_of(uri)?;
    let inside = |root: &Path| {
        let parts: Vec<_> = file.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        let path = Name::from(&*nfc(&parts.join("/")));
        let is_read = !matches!(FileRole::of(&path), FileRole::Other | FileRole::Notice | FileRole::Media)
            && !parts.iter().any(|part| is_scratch_name(part));
        (is_read && root.join(GAME_FILE).is_file()).then(|| (root.to_owned(), path))
    };
    file.ancestors().filter_map(inside).last()
}
