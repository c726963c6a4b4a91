//! Loads any of Tiled's files as JSON, and decodes the values in them.

mod attributes;
mod audit;
mod references;
mod tile_data;
mod xml;

use std::path::Path;

use serde_json::Value as Json;

pub use attributes::{MAX_COORDINATE, TiledAttributes, as_color, as_flag, as_whole, is_saved_before};
pub use references::resolve_reference;
pub use tile_data::{Gid, decode_base64, decode_cells};

use crate::common::files::{parse_json, read_file, read_text};
use crate::common::output::Import;
use crate::error::ReadFileError;

/// Loads a map, a tileset, a template or a world. Each attribute that cannot be used as it is gets a note.
pub fn load(path: &Path, import: &mut Import) -> Result<Json, ReadFileError> {
    let mut document = parse(path)?;
    audit::audit(path, &mut document, import);
    Ok(document)
}

/// The content decides between XML and JSON, since Tiled saves either under any extension.
pub fn parse(path: &Path) -> Result<Json, ReadFileError> {
    let text = read_text(path).or_else(|error| read_in_declared_encoding(path).ok_or(error))?;
    match text.trim_start().chars().next() {
        None => Err(ReadFileError::Empty(path.into())),
        Some('<') => xml::to_json(path, &text),
        Some('(') => parse_json(path, unwrap_javascript(&text).unwrap_or(&text)),
        Some(_) => parse_json(path, &text),
    }
}

fn read_in_declared_encoding(path: &Path) -> Option<String> {
    let bytes = read_file(path).ok()?;
    let encoding = encoding_rs::Encoding::for_label(&xml::declared_encoding(&bytes)?)?;
    Some(encoding.decode_without_bom_handling_and_without_replacement(&bytes)?.into())
}

/// The JSON in a map that Tiled has saved as JavaScript, where it is the last argument of a call.
fn unwrap_javascript(text: &str) -> Option<&str> {
    text[text.find("\n{")?..].trim_end().trim_end_matches(';').strip_suffix(')')
}
