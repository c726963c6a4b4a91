//! Tile, auto and IntGrid layers.

mod instance;
mod int_grid;
mod planes;
mod tilemaps;

pub(super) use instance::LayerInstance;
pub(super) use tilemaps::convert;
