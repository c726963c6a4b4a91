//! Maps, which become worlds, and their layers and objects, which become entities.

mod builder;
mod doors;
mod grid;
mod ids;
mod importer;
mod layer;
mod object;
mod style;
mod template;
mod tile_layer;
mod tile_object;
mod world_file;

pub use importer::{import_map, import_world};
