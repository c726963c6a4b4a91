//! Converts Wang sets, and the legacy terrains of Tiled before 1.5. Each colour becomes a terrain.

use std::collections::HashSet;

use serde_json::{Map, Value as Json, json};

use super::tileset::TiledTileset;
use crate::common::json::JsonExt;
use crate::common::names::{UniqueNames, field_name};
use crate::common::output::Import;
use crate::tiled::names::SourceNames;
use crate::tiled::notes::quoted;
use crate::tiled::properties::properties_of;
use crate::tiled::source::{TiledAttributes, as_whole};

const WANG_ORDER: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];
const LEGACY_ORDER: [&str; 4] = ["nw", "ne", "sw", "se"];
/// Tiled's own limit for a set.
const MAX_COLORS: usize = 254;

/// A tile's id, and the index of the colour at each of its sides and corners.
type WangTile = (u32, Vec<(&'static str, i64)>);

struct WangSet<'a> {
    name: &'a str,
    kind: &'static str,
    colors: Vec<&'a Json>,
    tiles: Vec<WangTile>,
}

pub(super) fn terrains(tileset: &TiledTileset, import: &mut Import) -> Map<String, Json> {
    let wang_sets = tileset.source.list("wangsets").iter().map(WangSet::from_wang_set);
    let sets: Vec<_> = wang_sets.chain([WangSet::from_legacy_terrains(tileset)]).collect();
    let all_colors = || sets.iter().flat_map(|set| &set.colors).copied();
    if all_colors().chain(tileset.source.list("wangsets")).any(|owner| !properties_of(owner).is_empty()) {
        tileset.note("the properties of terrains are left out", import);
    }
    for set in tileset.source.list("wangsets") {
        let is_readable = |tile: &Json| {
            let numbers = parse_wang_id(&tile["wangid"]);
            numbers.len() == WANG_ORDER.len() && numbers.iter().all(|number| *number >= 0)
        };
        if let Some(tile) = set.list("wangtiles").iter().find(|tile| !is_readable(tile)) {
            let (id, name) = (tile.uint("tileid"), quoted(set.text("name")));
            tileset.note(&format!("in the Wang set {name}, the colours of tile {id} cannot all be read"), import);
        }
    }
    let spellings = all_colors().map(color_name).collect::<SourceNames>().spelt(field_name);
    let mut used = UniqueNames::default();
    for spelling in spellings.values() {
        used.claim(spelling);
    }
    let mut seen = HashSet::new();
    let mut terrains = Map::new();
    for set in &sets {
        for (index, color) in (0..).zip(set.colors.iter().take(MAX_COLORS)) {
            let source_name = color_name(color);
            // Several sets may have a colour of one name. The first keeps it.
            let name = if seen.insert(source_name) {
                spellings[source_name].clone()
            } else {
                used.claim(&field_name(&format!("{} {source_name}", set.name)))
            };
            terrains.insert(name, json!({ "kind": set.kind, "tiles": set.tiles_of(index, tileset) }));
        }
    }
    terrains
}

fn color_name(color: &Json) -> &str {
    if color.text("name").is_empty() { "terrain" } else { color.text("name") }
}

impl<'a> WangSet<'a> {
    fn from_wang_set(set: &'a Json) -> Self {
        // Before Tiled 1.5, sides and corners each had their own colours.
        let (edge_colors, corner_colors) = (set.list("edgecolors"), set.list("cornercolors"));
        let first_color = |direction: &str| if direction.len() == 2 { edge_colors.len() as i64 } else { 0 };
        let wang_tile = |tile: &Json| {
            let numbers = WANG_ORDER.into_iter().zip(parse_wang_id(&tile["wangid"])).filter(|(_, number)| *number > 0);
            let colors =
                numbers.map(|(direction, number)| (direction, (number - 1).saturating_add(first_color(direction))));
            (tile.uint("tileid"), colors.collect())
        };
        let tiles: Vec<WangTile> = set.list("wangtiles").iter().map(wang_tile).collect();
        let uses = |letters| {
            tiles.iter().flat_map(|(_, directions)| directions).any(|(direction, _)| direction.len() == letters)
        };
        // The name of an edge has one letter, and that of a corner two.
        let kind = match (set.text("type"), uses(1), uses(2)) {
            ("corner", ..) | ("", false, true) => "corner",
            ("edge", ..) | ("", true, false) => "edge",
            _ => "blob",
        };
        let colors = [set.list("colors"), edge_colors, corner_colors].into_iter().flatten().collect();
        Self { name: set.text("name"), kind, colors, tiles }
    }

    fn from_legacy_terrains(tileset: &'a TiledTileset) -> Self {
        let wang_tile =
            |(id, tile): (&u32, &Json)| (*id, LEGACY_ORDER.into_iter().zip(parse_indices(&tile["terrain"])).collect());
        Self {
            name: "terrains",
            kind: "corner",
            colors: tileset.source.list("terrains").iter().collect(),
            tiles: tileset.tiles.iter().map(wang_tile).collect(),
        }
    }

    /// The `tiles` of one colour's terrain: for each tile, the directions in which it has that colour.
    fn tiles_of(&self, color: i64, tileset: &TiledTileset) -> Map<String, Json> {
        let is_relevant = |direction: &str| self.kind == "blob" || (self.kind == "edge") == (direction.len() == 1);
        let entry = |(id, directions): &WangTile| {
            let matching = directions.iter().filter(|(direction, index)| *index == color && is_relevant(direction));
            let names: Vec<_> = matching.map(|(direction, _)| *direction).collect();
            if names.is_empty() {
                return None;
            }
            Some((tileset.key(*id)?, names.join(" ").into()))
        };
        self.tiles.iter().filter_map(entry).collect()
    }
}

/// The number of the colour in each direction. XML from before Tiled 1.5 has one hexadecimal digit for each, last first.
fn parse_wang_id(value: &Json) -> Vec<i64> {
    let digits = value.as_str().map(|text| text.trim().trim_start_matches("0x"));
    match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
        Some(packed) => (0..8).map(|index| i64::from((packed >> (4 * index)) & 0xf)).collect(),
        None => parse_indices(value),
    }
}

/// Reads a JSON list, or comma-separated text. A missing index is -1.
fn parse_indices(value: &Json) -> Vec<i64> {
    match value {
        Json::Array(items) => items.iter().map(|item| as_whole(item).unwrap_or(-1)).collect(),
        Json::String(text) => text.split(',').map(|item| item.trim().parse().unwrap_or(-1)).collect(),
        _ => Vec::new(),
    }
}
