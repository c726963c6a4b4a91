//! Small helpers for names, paths and ids.

use weft_engine::prelude::*;

/// The extension of `path`, if the file is a sheet or a tileset. These describe how an image is cut up.
pub fn descriptor_extension(path: &str) -> Option<&'static str> {
    [".sheet.json", ".tileset.json"].into_iter().find(|extension| path.ends_with(extension))
}

/// A name without its folders.
pub fn stem(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

const ID_LENGTH: usize = 8;

/// A new entity id. Letters and digits alternate, by which `is_editor_generated_id` tells it from an id that a person wrote.
pub fn random_id() -> Name {
    (0..ID_LENGTH).map(|index| if index % 2 == 0 { fastrand::lowercase() } else { fastrand::digit(10) }).collect()
}
