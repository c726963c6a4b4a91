//! Maps, which become worlds, and their layers and objects, which become entities.

mod builder;
mod grid;
mod importer;
mod layer;
mod object;
mod style;
mod template;
mod tile_layer;
mod tile_object;
mod world_file;

pub use importer::TiledImporter;
