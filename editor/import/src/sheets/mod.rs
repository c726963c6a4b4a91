//! Imports Aseprite and TexturePacker sprites. Weft's sheets are plain grids, so frames are restored and repacked.

mod atlas;
mod frames;
mod pack;
mod runs;
mod tagged;
#[cfg(test)]
mod tests;

use std::path::Path;

use crate::common::files::{file_stem, read_file, read_json};
use crate::common::output::Import;
use crate::common::sprite::aseprite;
use crate::error::{ImportResult, WithContext};

pub(crate) fn read(path: &Path, import: &mut Import) -> ImportResult<()> {
    let sprite = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        atlas::read(&read_json(path)?, path, import)
    } else {
        aseprite::read(&read_file(path)?, usize::MAX, import)
    };
    pack::write(&file_stem(path), sprite.in_file(path)?, import).in_file(path)
}
