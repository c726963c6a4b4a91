//! Tile, auto and IntGrid layers.

mod by_rule;
mod instance;
mod level;
mod planes;
mod tilemaps;

pub(super) use instance::LayerInstance;
pub(super) use level::LevelLayers;
