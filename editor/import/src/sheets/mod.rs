//! Aseprite and TexturePacker sprite sheets. Weft's sheets are plain grids, so frames are restored and packed anew.

mod animation;
mod aseprite;
mod atlas;
mod cels;
mod grid;
#[cfg(test)]
mod tests;

use std::path::Path;

use image::RgbaImage;

use crate::Import;
use crate::output::{read_file, read_json};
use animation::Animation;

/// Of an image that the engine can load.
const LARGEST_SIDE: u32 = 8192;

/// What any of the formats holds.
struct Sprite {
    frames: Vec<Frame>,
    animations: Vec<Animation>,
}

/// Untrimmed and upright.
struct Frame {
    name: String,
    picture: RgbaImage,
    milliseconds: u32,
}

pub(crate) fn read(path: &Path, import: &mut Import) -> Result<(), String> {
    let sprite = if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) {
        atlas::read(&read_json(path)?, path.parent().unwrap_or(Path::new("")), import)
    } else {
        aseprite::read(&read_file(path)?, usize::MAX, import)
    };
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    sprite.and_then(|sprite| grid::write(&name, sprite, import)).map_err(|cause| format!("{}: {cause}", path.display()))
}

/// The picture that a map shows when it uses an `.aseprite` file as an image.
pub(crate) fn first_frame(path: &Path) -> Result<RgbaImage, String> {
    let sprite = aseprite::read(&read_file(path)?, 1, &mut Import::default());
    let frame = sprite.and_then(|sprite| sprite.frames.into_iter().next().ok_or_else(|| "it has no frames".into()));
    frame.map(|frame| frame.picture).map_err(|cause| format!("{}: {cause}", path.display()))
}

/// Counts pixels before they are allocated, since a few bytes of a file can ask for any number.
struct Budget(u64);

impl Budget {
    /// Allows as many pixels as `images` of the largest size have.
    fn new(images: u64) -> Self {
        Self(images * u64::from(LARGEST_SIDE).pow(2))
    }

    fn spend(&mut self, [width, height]: [u32; 2]) -> Result<(), String> {
        let left =
            self.0.checked_sub(u64::from(width) * u64::from(height)).filter(|_| width.max(height) <= LARGEST_SIDE);
        self.0 = left.ok_or_else(too_large)?;
        Ok(())
    }
}

fn too_large() -> String {
    format!("its frames do not fit in an image of {LARGEST_SIDE} by {LARGEST_SIDE} px")
}
