//! Imports from other tools.

pub mod again;
mod art;
mod command;
mod ldtk_entities;
mod ldtk_layers;
mod outcome;
mod real_files;
mod tiled;

use crate::engine::drawing::{BLUE, RED, png};
use crate::support::Folder;

/// Three tiles from `dots.png`, the last of them 3,000 pixels from the others.
pub const MAP: &str = r#"<map version="1.10" orientation="orthogonal" width="3" height="1" tilewidth="1500" tileheight="1">
  <tileset firstgid="1" name="dots" tilewidth="1" tileheight="1" tilecount="2" columns="2"><image source="dots.png" width="2" height="1"/></tileset>
  <layer id="1" name="ground" width="3" height="1"><data encoding="csv">1,2,1</data></layer>
</map>"#;

fn with_map() -> Folder {
    let folder = Folder::new(&[]);
    folder.write("pit.tmx", MAP);
    folder.write("dots.png", png(2, &[RED, BLUE]));
    folder
}
