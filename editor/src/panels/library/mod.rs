//! The panels that offer something to put into a world: types, assets and tiles.

mod assets;
mod gallery;
mod tiles;
mod types;

pub use assets::AssetsPanel;
pub use tiles::TilesPanel;
pub use types::TypesPanel;
