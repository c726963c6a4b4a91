//! Where the cells of a clash are, and which tiles each side has in them.

use std::collections::BTreeSet;

use weft_engine::prelude::{Cells, Field, IVec2, Name, Tile, Value};

use crate::document::model::stem;

/// How many cells of one clash are shown one by one.
const MAX_SHOWN: usize = 4;

/// A tile with the path of its tileset, or `None` for an empty cell.
pub type ClashTile = Option<(Name, Tile)>;

/// Such as `at (1, 0), (2, 0)`.
pub(super) fn place_words(cells: &[IVec2]) -> String {
    let point = |cell: &IVec2| format!("({}, {})", cell.x, cell.y);
    let first = Vec::from_iter(cells.iter().take(MAX_SHOWN).map(point)).join(", ");
    if cells.len() <= MAX_SHOWN {
        return format!("at {first}");
    }
    let [min, max] = [IVec2::min, IVec2::max].map(|pick| point(&cells.iter().copied().fold(cells[0], pick)));
    format!("from {min} to {max}, first at {first}")
}

/// What one side's `tilemap` has in the first of `cells`. A tile is numbered by the list of its own side.
pub(super) fn first_tiles(tilemap: Option<&Value>, cells: &[IVec2]) -> Vec<ClashTile> {
    let painted = tilemap.and_then(|layer| Cells::from_value(layer.get("cells")?)).unwrap_or_default();
    let tileset = |tile: Tile| tilemap?.get("tilesets")?.as_list()?.get(tile.set())?.as_text();
    let with_tileset = |tile: Tile| Some((tileset(tile).unwrap_or_default().into(), tile.in_set(0)?));
    cells.iter().take(MAX_SHOWN).map(|cell| with_tileset(painted.get(*cell)?)).collect()
}

/// For each side, such as `tile 3,2, erased`. The tilesets are named if there are several.
pub(super) fn tile_words(sides: &[Vec<ClashTile>; 2]) -> [String; 2] {
    let tilesets: BTreeSet<_> = sides.iter().flatten().flatten().map(|(tileset, _)| tileset).collect();
    let words = |tile: &ClashTile| match tile {
        None => "erased".to_owned(),
        Some((tileset, tile)) if tilesets.len() > 1 => {
            format!("tile {tile} of {}", stem(tileset).trim_end_matches(".tileset.json"))
        }
        Some((_, tile)) => format!("tile {tile}"),
    };
    sides.each_ref().map(|tiles| Vec::from_iter(tiles.iter().map(words)).join(", "))
}
