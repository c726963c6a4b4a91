//! Builds the `.tileset.json` for a loaded tileset.

use serde_json::{Map, Value as Json, json};

use super::tags::TileTags;
use super::tileset::{TiledTileset, margin_and_spacing, stated_tile_size};
use super::{collision, terrain};
use crate::common::json::{JsonExt, rounded, vec2};
use crate::common::output::Import;
use crate::tiled::properties::{CustomTypes, properties_of};
use crate::tiled::source::TiledAttributes;

/// The limit of a tile's `chance`.
const MAX_CHANCE: f64 = 1e6;

pub(super) fn describe_tileset(tileset: &TiledTileset, custom_types: &CustomTypes, import: &mut Import) -> Json {
    let source = &tileset.source;
    if !properties_of(source).is_empty() || !source.text("class").is_empty() {
        tileset.note("the class and the properties of the set itself are left out", import);
    }
    if tileset.sheet.is_some() && source.uints(["tilewidth", "tileheight"]) != stated_tile_size(source) {
        let [width, height] = stated_tile_size(source);
        tileset.note(&format!("its tile size is missing or out of range, and comes in as {width} by {height}"), import);
    }
    let fit = match source.text("tilerendersize") {
        "grid" if tileset.keeps_aspect() => Some("contain"),
        "grid" => Some("stretch"),
        _ => None,
    };
    let tags = TileTags::of(tileset, custom_types, import);
    let tile_size = stated_tile_size(source);
    let [margin, spacing] = margin_and_spacing(source);
    let entry = |id: &u32| Some((tileset.key(*id)?, describe_tile(tileset, *id, &tags, custom_types, import)));
    let tiles: Map<_, _> = tileset.tiles.keys().filter_map(entry).filter(|(_, tile)| !tile.is_null()).collect();
    let mut content = json!({
        "image": tileset.sheet.as_ref().map(|sheet| &sheet.path),
        "tile_size": tile_size,
        "margin": margin,
        "spacing": spacing,
        "offset": vec2(tileset.offset()),
        "fit": fit,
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
fn describe_tile(
    tileset: &TiledTileset,
    id: u32,
    tags: &TileTags,
    custom_types: &CustomTypes,
    import: &mut Import,
) -> Json {
    let tile = tileset.tile(id);
    let mut entry = Json::Null;
    if let Some((image, region)) = tileset.images.get(&id) {
        entry["image"] = image.path.as_str().into();
        if (region[2], region[3]) != image.pixels.dimensions() {
            entry["region"] = json!(region);
        }
    }
    let tags = tags.of_tile(id);
    let is_one_way = collision::is_one_way(tile, custom_types);
    let outlines = collision::outlines(tileset, id, is_one_way);
    if outlines.contains(&None) {
        tileset.note("collision shapes that are points or lines, or cross themselves, are left out", import);
    }
    let shapes = tile["objectgroup"].list("objects");
    if !is_one_way && shapes.iter().any(|shape| !shape.class().is_empty() || !properties_of(shape).is_empty()) {
        tileset.note("the classes and properties of collision shapes are left out", import);
    }
    let polygons: Vec<_> = outlines.into_iter().flatten().collect();
    collision::describe(&mut entry, &polygons, tileset.tile_size(id), is_one_way);
    let frame =
        |(id, duration_ms)| json!({ "tile": tileset.key(id), "seconds": rounded(f64::from(duration_ms) / 1000.0) });
    let frames: Vec<_> = tileset.frames(id).into_iter().map(frame).collect();
    if frames.len() < tile.list("animation").len() {
        tileset.note(&format!("the animation of tile {id} loses the frames whose tiles are not in the set"), import);
    }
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
