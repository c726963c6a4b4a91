//! The panels that list what a project is made of: types, assets, tiles and scripts.

mod assets;
mod gallery;
mod scripts;
mod tiles;
mod types;

pub use assets::AssetsPanel;
pub use scripts::ScriptsPanel;
pub use tiles::TilesPanel;
pub use types::TypesPanel;
