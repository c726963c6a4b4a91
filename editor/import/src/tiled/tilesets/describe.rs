//! Builds the `.tileset.json` for a loaded tileset.

use serde_json::{Map, Value as Json, json};

use super::tileset::{TiledTileset, margin_and_spacing, stated_tile_size};
use super::{collision, terrain};
use crate::common::json::{JsonExt, rounded, vec2};
use crate::common::names::field_name;
use crate::common::output::Import;
use crate::tiled::properties::properties_of;
use crate::tiled::source::TiledAttributes;

/// The limit of a tile's `chance`.
const MAX_CHANCE: f64 = 1e6;

pub(super) fn describe_tileset(tileset: &TiledTileset, import: &mut Import) -> Json {
    let source = &tileset.source;
    if source.text("tilerendersize") == "grid" {
        tileset.note("tiles are drawn at their own size, not scaled to the grid", import);
    }
    if !properties_of(source).is_empty() {
        tileset.note("the properties of the set itself are left out", import);
    }
    let tile_size = stated_tile_size(source);
    let [margin, spacing] = margin_and_spacing(source);
    let entry = |id: &u32| Some((tileset.key(*id)?, describe_tile(tileset, *id, import)));
    let tiles: Map<_, _> = tileset.tiles.keys().filter_map(entry).filter(|(_, tile)| !tile.is_null()).collect();
    let mut content = json!({
        "image": tileset.sheet.as_ref().map(|sheet| &sheet.path),
        "tile_size": tile_size,
        "margin": margin,
        "spacing": spacing,
        "offset": vec2(tileset.offset()),
        "tiles": tiles,
        "terrains": terrain::terrains(tileset, import),
    });
    let defaults = [Json::Null, json!(0), json!([0, 0]), json!({})];
    if let Some(fields) = content.as_object_mut() {
        fields.retain(|_, value| !defaults.contains(value));
    }
    content
}

/// A tile's entry in `tiles`, or null if it has only defaults.
fn describe_tile(tileset: &TiledTileset, id: u32, import: &mut Import) -> Json {
    let tile = tileset.tile(id);
    let mut entry = Json::Null;
    if let Some((image, region)) = tileset.images.get(&id) {
        entry["image"] = image.path.as_str().into();
        if (region[2], region[3]) != image.pixels.dimensions() {
            entry["region"] = json!(region);
        }
    }
    let tags = tile_tags(tileset, tile, import);
    let outlines = collision::outlines(tileset, id);
    if outlines.contains(&None) {
        tileset.note("collision shapes that are points or lines, or cross themselves, are left out", import);
    }
    let is_one_way = tags.iter().any(|tag| tag == "one_way" || tag == "oneway");
    let polygons: Vec<_> = outlines.into_iter().flatten().collect();
    collision::describe(&mut entry, &polygons, tileset.tile_size(id), is_one_way);
    let frame =
        |(id, duration_ms)| json!({ "tile": tileset.key(id), "seconds": rounded(f64::from(duration_ms) / 1000.0) });
    let frames: Vec<_> = tileset.frames(id).into_iter().map(frame).collect();
    if !tags.is_empty() {
        entry["tags"] = tags.into();
    }
    if !frames.is_empty() {
        entry["frames"] = frames.into();
    }
    if tile.float_or("probability", 1.0) != 1.0 {
        entry["chance"] = rounded(tile.float_or("probability", 1.0).clamp(0.0, MAX_CHANCE));
    }
    entry
}

/// A tile's class, and the names of its properties that are true.
fn tile_tags(tileset: &TiledTileset, tile: &Json, import: &mut Import) -> Vec<String> {
    let mut tags = Vec::new();
    if !tile.class().is_empty() {
        tags.push(field_name(tile.class()));
    }
    for property in properties_of(tile) {
        let name = property.text("name");
        match property["value"].as_bool().or_else(|| property.text("value").parse().ok()) {
            Some(true) if !tags.contains(&field_name(name)) => tags.push(field_name(name)),
            Some(_) => {}
            None => tileset.note(&format!("`{name}` reaches only tile objects, as it cannot be a tag"), import),
        }
    }
    tags
}
