//! Which files are scripts, and how a text goes back into its file.

use std::sync::Arc;

use weft_engine::content::{FileRole, ProjectFile};

/// Whether the file at `path` is a component's script or a shared script, in the project or in an add-on.
pub fn is_script_path(path: &str) -> bool {
    matches!(FileRole::of(path), FileRole::Script | FileRole::SharedScript)
}

/// A version of `file` that holds `text`, in the file's encoding and with its byte-order mark.
pub fn with_text(file: &ProjectFile, text: &str) -> Arc<ProjectFile> {
    let marked = || format!("\u{feff}{text}");
    let bytes = match file.bytes().map_or(&[][..], |bytes| &bytes[..]) {
        [0xef, 0xbb, 0xbf, ..] => marked().into_bytes(),
        [0xff, 0xfe, ..] => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    ProjectFile::new(file.path(), bytes)
}
