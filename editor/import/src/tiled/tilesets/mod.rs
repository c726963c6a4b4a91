//! Tilesets and images, which become the assets of an import.

mod collision;
mod describe;
mod images;
mod legacy;
mod loader;
mod sprites;
mod tags;
mod terrain;
mod tileset;

pub use images::has_image;
pub use loader::TiledAssets;
pub use sprites::SPRITE_ANIMATION;
pub use tileset::{TiledTileset, TilesetList};
