//! How a text goes back into its file.

use std::sync::Arc;

use weft_engine::content::ProjectFile;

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
