//! Compares the tiles that rules give with those that LDtk stored. They differ where an older LDtk drew other random
//! numbers, where it had not yet run a changed rule, and where Weft lacks a rule's kind.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec2};
use serde_json::Value as Json;
use weft_data::schema::Tile;
use weft_data::tiling::{KeptCell, KeptTile, RuledLayer, RuledTile};

use super::rule::rule_id;

/// With more differing cells than this, the rules do not explain the layer.
const MAX_KEPT_CELLS: usize = 10_000;
const MAX_KEPT_OFFSET_PX: f32 = 4096.0;

/// A tile of a layer as LDtk stored it.
pub(in crate::ldtk) struct StoredTile<'a> {
    pub tile: Tile,
    /// The top left corner of its cell, in pixels.
    pub corner: [i64; 2],
    pub alpha: u8,
    /// For a rule's tile: the `uid` of the rule, and the number of the cell where its pattern was found.
    pub made_by: &'a Json,
}

/// What the rules give one cell, and what LDtk stored for it.
type BothResults<'a> = (Vec<RuledTile>, Vec<&'a StoredTile<'a>>);
/// A tile's spelling, corner and alpha.
type TileLook = (Tile, [i64; 2], u8);

/// The cells inside the layer's edge in which the rules give other tiles than the `stored` ones, which are listed from
/// the bottom up. `None` if those cannot be kept.
pub(in crate::ldtk) fn kept_cells(layer: &RuledLayer, stored: &[StoredTile<'_>]) -> Option<Vec<KeptCell>> {
    let (first, last) = layer.area?;
    let mut cells: BTreeMap<(i32, i32), BothResults<'_>> = BTreeMap::new();
    for tile in layer.chunks_within(first, last).into_iter().flat_map(|chunk| layer.tiles_from_chunk(chunk, 1)) {
        cells.entry((tile.origin.y, tile.origin.x)).or_default().0.push(tile);
    }
    for tile in stored {
        let width = i64::from(last.x) + 1;
        let under_corner = tile.corner.map(|pixel| pixel.div_euclid(layer.cell_size.x as i64));
        let [x, y] = tile.made_by[1].as_i64().map_or(under_corner, |number| [number % width, number / width]);
        let origin = (y.clamp(0, last.y.into()) as i32, x.clamp(0, last.x.into()) as i32);
        cells.entry(origin).or_default().1.push(tile);
    }
    let groups = layer.rules.groups().iter().filter(|group| group.applies(&layer.options));
    let applied: BTreeSet<_> =
        groups.flat_map(|group| &group.rules).filter(|rule| rule.settings.enabled).map(|rule| &rule.id).collect();
    let mut kept = Vec::new();
    for ((y, x), (placed, stored)) in cells {
        let cell = IVec2::new(x, y);
        let ours = sorted(placed.iter().map(|tile| look_of(tile, layer.cell_size)));
        if ours == sorted(stored.iter().map(|tile| (tile.tile, tile.corner, tile.alpha))) {
            continue;
        } else if kept.len() == MAX_KEPT_CELLS {
            return None;
        }
        let keep = |tile: &&StoredTile<'_>| {
            let offset = Vec2::from(tile.corner.map(|pixel| pixel as f32)) - cell.as_vec2() * layer.cell_size;
            (offset.abs().max_element() <= MAX_KEPT_OFFSET_PX).then(|| KeptTile {
                tile: tile.tile.to_string().into(),
                rule: Some(rule_id(&tile.made_by[0])).filter(|id| applied.contains(id)).unwrap_or_default(),
                offset,
                opacity: f32::from(tile.alpha) / 255.0,
            })
        };
        let tiles = stored.iter().map(keep).collect::<Option<_>>()?;
        kept.push(KeptCell { cell: cell.as_vec2(), checksum: layer.checksum(cell, &placed), tiles });
    }
    Some(kept)
}

fn look_of(tile: &RuledTile, cell_size: Vec2) -> TileLook {
    let corner = (tile.cell.as_vec2() * cell_size + tile.offset).to_array().map(|pixel| pixel as i64);
    (tile.tile, corner, (tile.opacity * 255.0).round() as u8)
}

fn sorted(looks: impl Iterator<Item = TileLook>) -> Vec<TileLook> {
    let mut looks: Vec<_> = looks.collect();
    looks.sort_unstable();
    looks
}
