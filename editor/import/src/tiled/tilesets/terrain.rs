//! Converts Wang sets, and the legacy terrains of Tiled before 1.5. Each colour becomes a terrain.

use serde_json::{Map, Value as Json, json};

use super::tileset::TiledTileset;
use crate::common::json::JsonExt;
use crate::common::names::{UniqueNames, field_name};
use crate::common::output::Import;
use crate::tiled::source::{TiledAttributes, as_int};

const WANG_ORDER: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];
const LEGACY_ORDER: [&str; 4] = ["nw", "ne", "sw", "se"];
/// Tiled's own limit for a set.
const MAX_COLORS: usize = 254;

/// A tile's id, and the index of the colour at each of its sides and corners.
type WangTile = (u32, Vec<(&'static str, i64)>);

struct WangSet<'a> {
    kind: &'static str,
    colors: &'a [Json],
    tiles: Vec<WangTile>,
}

pub(super) fn terrains(tileset: &TiledTileset, import: &mut Import) -> Map<String, Json> {
    let source = &tileset.source;
    if source.list("wangsets").iter().any(|set| set.list("colors").is_empty() && !set.list("wangtiles").is_empty()) {
        tileset.note("Wang sets from before Tiled 1.5 are left out; save it in a newer Tiled", import);
    }
    let mut names = UniqueNames::default();
    let mut terrains = Map::new();
    for set in source.list("wangsets").iter().map(WangSet::from_wang_set).chain([WangSet::from_legacy_terrains(source)])
    {
        for (index, color) in (0..).zip(set.colors.iter().take(MAX_COLORS)) {
            let name = field_name(if color.text("name").is_empty() { "terrain" } else { color.text("name") });
            terrains.insert(names.claim(&name), json!({ "kind": set.kind, "tiles": set.tiles_of(index, tileset) }));
        }
    }
    terrains
}

impl<'a> WangSet<'a> {
    fn from_wang_set(set: &'a Json) -> Self {
        let wang_tile = |tile: &Json| {
            let colors = parse_indices(&tile["wangid"]).into_iter().map(|number| number.saturating_sub(1));
            (tile.uint("tileid"), WANG_ORDER.into_iter().zip(colors).filter(|(_, color)| *color >= 0).collect())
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
        Self { kind, colors: set.list("colors"), tiles }
    }

    fn from_legacy_terrains(tileset: &'a Json) -> Self {
        let wang_tile =
            |tile: &Json| (tile.uint("id"), LEGACY_ORDER.into_iter().zip(parse_indices(&tile["terrain"])).collect());
        Self {
            kind: "corner",
            colors: tileset.list("terrains"),
            tiles: tileset.list("tiles").iter().map(wang_tile).collect(),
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

/// Reads a JSON list, or comma-separated text. A missing index is -1.
fn parse_indices(value: &Json) -> Vec<i64> {
    match value {
        Json::Array(items) => items.iter().map(|item| as_int(item).unwrap_or(-1)).collect(),
        Json::String(text) => text.split(',').map(|item| item.trim().parse().unwrap_or(-1)).collect(),
        _ => Vec::new(),
    }
}
