//! The filters that `game.json` gives to single images, and the textures that follow from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_data::draw::{Filter, FilterChoice, Texture};
use weft_data::schema::{AssetKind, Field, FieldSchema, Name, Record, Value};

use super::index::ProjectIndex;
use super::reader::ValueReader;
use crate::diagnostic::suggestion;
use crate::files::{FileRole, Files, GAME_FILE, TextureStyle, asset_path};

/// What `filters` says. Images are read before `game.json` is validated, so this passes over what is wrong.
pub(crate) fn listed_filters(files: &Files) -> BTreeMap<Name, Filter> {
    let listed = files.get(GAME_FILE).and_then(|file| file.root()?.get("filters")?.as_record());
    let entry = |(path, written): (&Name, &Value)| {
        let choice = FieldSchema::new("filter", FilterChoice::field_type()).convert(written)?;
        Some((asset_path(path), FilterChoice::from_value(&choice)?.filter()?))
    };
    listed.into_iter().flat_map(Record::iter).filter_map(entry).collect()
}

/// Reports what is wrong with `filters`. An entry for an image that is gone does no harm, so it is only a warning.
pub(super) fn check_filters(reader: &mut ValueReader<'_>, written: &Value) -> Option<()> {
    reader.members(written, |reader, path, written| {
        reader.parse::<FilterChoice>(written);
        let assets = &reader.index.assets;
        let is_image = |path: &&Name| AssetKind::Image.accepts(path) && assets[*path].role() == FileRole::Media;
        match assets.get_key_value(&asset_path(path)) {
            Some((path, _)) if is_image(&path) => {}
            Some(_) => {
                reader.warn_at_key("only a plain image belongs here; a sheet or a tileset has a `filter` itself")
            }
            None => {
                let similar = suggestion(path, assets.keys().filter(is_image));
                reader.warn_at_key(format!("there is no image `{path}`{similar}"));
            }
        }
    })
}

/// The image at `path` in a style. Where that has no filter, the image's own counts.
pub(super) fn texture(index: &ProjectIndex, path: &str, mut style: TextureStyle) -> Option<Arc<Texture>> {
    style.filter = style.filter.or_else(|| index.filters.get(path).copied());
    Some(index.assets.get(path)?.picture().ok()?.texture(style))
}
