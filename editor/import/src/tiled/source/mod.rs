//! Loads any of Tiled's files as JSON, and decodes the values in them.

mod attributes;
mod tile_data;
mod xml;

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

pub use attributes::{MAX_COORDINATE, TiledAttributes, as_flag, as_float, as_int};
pub use tile_data::{Gid, decode_base64, decode_cells};

use crate::common::files::{canonical, parse_json, read_text, resolve_path};
use crate::error::ReadFileError;

/// The content decides between XML and JSON, since Tiled saves either under any extension.
pub fn load(path: &Path) -> Result<Json, ReadFileError> {
    let text = read_text(path)?;
    match text.trim_start().chars().next() {
        None => Err(ReadFileError::Empty(path.into())),
        Some('<') => xml::to_json(path, &text),
        Some(_) => parse_json(path, &text),
    }
}

/// The file that `file` means by `reference`. The path is canonical, so it can be the key of a cache.
pub fn resolve_reference(file: &Path, reference: &str) -> PathBuf {
    canonical(&resolve_path(file, reference))
}
