//! Wang sets, and the terrains that came before them. Each of their colours becomes a terrain.

use serde_json::{Map, Value as Json, json};

use super::names::Names;
use super::source::{Fields, as_int};
use super::tileset::Tileset;
use crate::Import;
use crate::output::field_name;

const WANG_ORDER: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];
const OLD_ORDER: [&str; 4] = ["nw", "ne", "sw", "se"];
/// Tiled's own limit for a set.
const MOST_COLORS: usize = 254;

/// A tile's id, and the index of the colour at each of its sides and corners.
type Marks = (u32, Vec<(&'static str, i64)>);

struct Set<'a> {
    kind: &'static str,
    colors: &'a [Json],
    tiles: Vec<Marks>,
}

pub(super) fn terrains(source: &Json, tileset: &Tileset, import: &mut Import) -> Map<String, Json> {
    if source.list("wangsets").iter().any(|set| set.list("colors").is_empty() && !set.list("wangtiles").is_empty()) {
        let name = &tileset.name;
        import
            .note(format!("Tileset `{name}`: Wang sets from before Tiled 1.5 are left out; save it in a newer Tiled"));
    }
    let (mut names, mut terrains) = (Names::default(), Map::new());
    for set in source.list("wangsets").iter().map(Set::wang).chain([Set::old(source)]) {
        for (index, color) in (0..).zip(set.colors.iter().take(MOST_COLORS)) {
            let wish = field_name(Some(color.text("name")).filter(|name| !name.is_empty()).unwrap_or("terrain"));
            terrains.insert(names.claim(&wish), json!({ "kind": set.kind, "tiles": set.tiles_of(index, tileset) }));
        }
    }
    terrains
}

impl<'a> Set<'a> {
    fn wang(set: &'a Json) -> Self {
        let marks = |tile: &Json| {
            let colors = numbers(&tile["wangid"]).into_iter().map(|number| number.saturating_sub(1));
            (tile.natural("tileid"), WANG_ORDER.into_iter().zip(colors).filter(|(_, color)| *color >= 0).collect())
        };
        let tiles: Vec<Marks> = set.list("wangtiles").iter().map(marks).collect();
        let uses = |letters| tiles.iter().flat_map(|(_, marks)| marks).any(|(way, _)| way.len() == letters);
        let kind = match (set.text("type"), uses(1), uses(2)) {
            ("corner", ..) | ("", false, true) => "corner",
            ("edge", ..) | ("", true, false) => "edge",
            _ => "blob",
        };
        Self { kind, colors: set.list("colors"), tiles }
    }

    fn old(tileset: &'a Json) -> Self {
        let marks = |tile: &Json| (tile.natural("id"), OLD_ORDER.into_iter().zip(numbers(&tile["terrain"])).collect());
        Self {
            kind: "corner",
            colors: tileset.list("terrains"),
            tiles: tileset.list("tiles").iter().map(marks).collect(),
        }
    }

    fn tiles_of(&self, color: i64, tileset: &Tileset) -> Map<String, Json> {
        let counts = |way: &str| self.kind == "blob" || (self.kind == "edge") == (way.len() == 1);
        let entry = |(id, marks): &Marks| {
            let ways: Vec<_> =
                marks.iter().filter(|mark| mark.1 == color && counts(mark.0)).map(|mark| mark.0).collect();
            Some((tileset.key(*id).filter(|_| !ways.is_empty())?, ways.join(" ").into()))
        };
        self.tiles.iter().filter_map(entry).collect()
    }
}

/// From a list, or from text with commas. A gap is -1.
fn numbers(value: &Json) -> Vec<i64> {
    match value {
        Json::Array(items) => items.iter().map(|item| as_int(item).unwrap_or(-1)).collect(),
        Json::String(text) => text.split(',').map(|item| item.trim().parse().unwrap_or(-1)).collect(),
        _ => Vec::new(),
    }
}
