//! Imports Tiled's maps, tilesets and worlds. `source` converts the XML formats to the shape of the JSON ones,
//! so the rest knows one format. The `tiled` crate is not used, because it reads no JSON.

mod budget;
mod maps;
mod names;
mod notes;
mod properties;
mod shape;
mod source;
#[cfg(test)]
mod tests;
mod tilesets;

use std::path::Path;

use crate::common::files::read_text;
use crate::common::json::JsonExt;
use crate::common::output::Import;
use crate::error::{ImportResult, ReadFileError};

/// Whether a file holds a map or a tileset. Tiled opens those under any name.
pub(crate) fn is_document(path: &Path) -> bool {
    match source::parse(path) {
        Ok(document) => document.has("tilewidth") && matches!(document.text("type"), "" | "map" | "tileset"),
        // The import of a damaged one then says where the damage is.
        Err(ReadFileError::Xml { .. }) => read_text(path).is_ok_and(|text| text.contains(" tilewidth=")),
        Err(_) => false,
    }
}

pub(crate) fn read(path: &Path, import: &mut Import) -> ImportResult<()> {
    let document = source::load(path, import)?;
    import.count("tiles", 0);
    import.count("objects", 0);
    if document.has("maps") || document.has("patterns") || document.text("type") == "world" {
        maps::import_world(path, &document, import)
    } else if document.has("layers") || document.text("type") == "map" {
        maps::import_map(path, &document, import)
    } else {
        let custom_types = properties::CustomTypes::find([path], import);
        tilesets::TiledAssets::new(import, custom_types).import_tileset(path, document)
    }
}
