//! Draws the tiles that rules have placed, with no world to hold them.

use std::collections::BTreeMap;

use weft_engine::draw::{TileBatch, TileQuad};
use weft_engine::prelude::*;
use weft_engine::tiling::RuledTile;

/// The items that show `tiles` of `tileset` in the cells of `grid`, from back to front.
pub fn ruled_items(content: &Content, grid: &Tilemap, tileset: &Name, tiles: &[RuledTile]) -> Vec<Item> {
    let origin = grid.cell_box(IVec2::ZERO);
    let mut one_cell = grid.clone();
    (one_cell.tilesets, one_cell.cells) = (vec![TilesetPath(Some(tileset.clone()))], Cells::default());
    // The engine places each tile once, in the first cell, so that flips and sizes are as in the game.
    let mut at_origin = BTreeMap::new();
    let mut quad_of = |placed: &RuledTile| {
        let quad = at_origin.entry(placed.tile).or_insert_with(|| {
            one_cell.cells.set(IVec2::ZERO, Some(placed.tile));
            one_cell.tile_batch(content, origin, 0.0).quads.pop()
        });
        let TileQuad { image, source, corners } = quad.as_ref()?;
        let shift = grid.cell_box(placed.cell).min - origin.min + placed.offset;
        Some(TileQuad { image: image.clone(), source: *source, corners: corners.map(|corner| corner + shift) })
    };
    let mut sorted: Vec<_> = tiles.iter().collect();
    sorted.sort_by_key(|tile| std::cmp::Reverse(tile.rule));
    let item = |run: &[&RuledTile]| {
        let batch = TileBatch::new(run.iter().filter_map(|tile| quad_of(tile)).collect());
        Item::new(Affine2::IDENTITY, Color::WHITE.faded(run[0].opacity), Primitive::TileBatch(batch.into()))
    };
    sorted.chunk_by(|one, other| one.opacity == other.opacity).map(item).collect()
}
