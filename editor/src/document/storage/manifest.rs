//! The entries of a save's manifest, `.weft-save`, which lists the moves that complete the save.

use std::path::Path;

use serde::{Deserialize, Serialize};
use weft_engine::content::{FileRole, ProjectFile};

use super::files::staged_path;

/// One file of a save.
#[derive(Serialize, Deserialize)]
pub(super) struct PendingMove {
    pub(super) path: String,
    /// The name of the staged file beside `path`, or `None` to delete `path`.
    pub(super) staged: Option<String>,
    /// What `path` held before the save, if known. A manifest of format 1 has only pairs of `path` and `staged`.
    #[serde(default)]
    pub(super) original: Option<OriginalFile>,
}

impl PendingMove {
    /// Whether the staged file has been moved to its destination. False for a deletion.
    pub(super) fn is_moved(&self, root: &Path) -> bool {
        self.staged
            .as_ref()
            .is_some_and(|name| staged_path(root, &self.path, name).is_ok_and(|staged| !staged.exists()))
    }
}

/// What a file held before a save, so that a later edit is detected and merged, and not overwritten.
#[derive(Serialize, Deserialize)]
pub(super) struct OriginalFile {
    /// `None` if there was no file.
    pub(super) checksum: Option<u32>,
    /// The base for a merge.
    pub(super) text: Option<String>,
}

impl OriginalFile {
    pub(super) fn of(file: Option<&ProjectFile>) -> Option<Self> {
        let checksum = file.map(ProjectFile::bytes).transpose().ok()?.map(|bytes| crc32fast::hash(bytes));
        let mergeable =
            file.filter(|file| file.role().is_json() || file.role().is_code() || file.role() == FileRole::Strings);
        Some(Self { checksum, text: mergeable.and_then(|file| file.text().ok()).map(str::to_owned) })
    }
}
