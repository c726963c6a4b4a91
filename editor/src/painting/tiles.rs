//! What stamps and terrains share: finding a tileset in a layer, and drawing a random tile.

use weft_engine::prelude::*;

use super::error::PaintError;

/// The index of a tileset in the layer's list. The tileset is appended if the list lacks it.
pub(super) fn ensure_tileset(layer: &mut Tilemap, path: &Name) -> Result<usize, PaintError> {
    let path = TilesetPath(Some(path.clone()));
    match layer.tilesets.iter().position(|known| *known == path) {
        Some(index) => Ok(index),
        None if layer.tilesets.len() >= Tile::SETS => Err(PaintError::TooManyTilesets),
        None => {
            layer.tilesets.push(path);
            Ok(layer.tilesets.len() - 1)
        }
    }
}

/// Draws one of `variants` by weight. One `seed` gives a cell one draw, so a growing rectangle does not flicker.
pub(super) fn pick_tile(seed: u64, cell: IVec2, variants: &[(Tile, f32)]) -> Option<Tile> {
    let cell_bits = u64::from(cell.x.cast_unsigned()) << 32 | u64::from(cell.y.cast_unsigned());
    let draw = fastrand::Rng::with_seed(seed ^ cell_bits.wrapping_mul(0x9e37_79b9_7f4a_7c15)).f32();
    let mut left = draw * variants.iter().map(|(_, chance)| chance).sum::<f32>();
    let is_drawn = |(_, chance): &&(Tile, f32)| {
        left -= chance;
        left < 0.0
    };
    variants.iter().find(is_drawn).or(variants.first()).map(|(tile, _)| *tile)
}
