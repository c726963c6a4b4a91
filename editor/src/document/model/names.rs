//! Small helpers for names, paths and ids.

use weft_engine::prelude::*;

const STAMP_FOLDER: &str = "assets/stamps/";
const STAMP_EXTENSION: &str = ".stamp.json";

/// The extension of `path`, if the file says what to make of other assets, as a sheet or a cue does.
pub fn descriptor_extension(path: &str) -> Option<&'static str> {
    [".sheet.json", ".tileset.json", ".tilerules.json", ".sequence.json", ".sound.json"]
        .into_iter()
        .find(|extension| path.ends_with(extension))
}

/// The name of the stamp that is kept at `path`, if one is.
pub fn kept_stamp_name(path: &str) -> Option<&str> {
    path.strip_prefix(STAMP_FOLDER)?.strip_suffix(STAMP_EXTENSION)
}

/// Where the stamp with this name is kept.
pub fn kept_stamp_path(name: &str) -> String {
    format!("{STAMP_FOLDER}{name}{STAMP_EXTENSION}")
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
