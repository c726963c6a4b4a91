//! Brings the tiles of old tilesets into today's form, as Tiled does when it opens them.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::common::json::JsonExt;
use crate::tiled::properties::properties_of;
use crate::tiled::source::{TiledAttributes, as_whole};

/// The entries of a tileset's tiles. JSON from before Tiled 1.2 keys them by id, and keeps their properties apart.
pub(super) fn tiles_by_id(source: &Json) -> BTreeMap<u32, Json> {
    let keyed = |key: &str| {
        let entries = source[key].as_object().into_iter().flatten();
        entries.filter_map(|(id, value)| Some((id.parse::<u32>().ok()?, value.clone())))
    };
    // An id that could not be read is null. Its tile must not replace tile 0.
    let listed = source.list("tiles").iter().filter(|tile| tile.get("id") != Some(&Json::Null));
    let listed = listed.map(|tile| (tile.uint("id"), tile.clone()));
    let mut tiles: BTreeMap<_, _> = listed.chain(keyed("tiles")).filter(|(_, tile)| tile.is_object()).collect();
    for (id, properties) in keyed("tileproperties") {
        let tile = tiles.entry(id).or_default();
        tile["properties"] = properties;
        tile["propertytypes"] = source["tilepropertytypes"][id.to_string()].clone();
    }
    for tile in tiles.values_mut() {
        // Before Tiled 1.1, the layer of a tile's shapes could have properties.
        let mut properties = [properties_of(&tile["objectgroup"]), properties_of(tile)].concat();
        if !tile.has("animation") {
            tile["animation"] = take_animation(&mut properties).into();
        }
        tile["properties"] = properties.into();
    }
    tiles
}

/// The frames that the properties `animation-frame0`, `animation-delay0` and so on describe, in hundredths of a second.
fn take_animation(properties: &mut Vec<Json>) -> Vec<Json> {
    let numbers: BTreeMap<_, _> =
        properties.iter().filter_map(|property| Some((property.text("name"), as_whole(&property["value"])?))).collect();
    let frame = |index: usize| {
        let [tile, delay] = ["frame", "delay"].map(|word| numbers.get(format!("animation-{word}{index}").as_str()));
        Some(json!({ "tileid": tile?, "duration": delay?.saturating_mul(10) }))
    };
    let frames: Vec<_> = (0..).map_while(frame).collect();
    if !frames.is_empty() {
        properties.retain(|property| !property.text("name").starts_with("animation-"));
    }
    frames
}
