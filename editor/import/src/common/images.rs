//! Loads the images that maps and atlases refer to.

use std::io::Cursor;
use std::path::Path;

use image::{ImageReader, Rgba, RgbaImage};

use super::budget::MAX_IMAGE_SIDE;
use super::files::read_file;
use super::output::Import;
use super::sprite::aseprite;
use crate::error::{ImportResult, ReadFileError};

/// The image at `path`. If it cannot be read, adds a note and returns a chequered placeholder.
pub fn load_or_placeholder(path: &Path, placeholder_size: [u32; 2], import: &mut Import) -> RgbaImage {
    load(path).unwrap_or_else(|error| {
        import.note(format!("{error}; a placeholder stands in for it"));
        placeholder(placeholder_size)
    })
}

fn load(path: &Path) -> ImportResult<RgbaImage> {
    if path.extension().is_some_and(|extension| extension == "aseprite" || extension == "ase") {
        return aseprite::first_frame(path);
    }
    let mut reader = ImageReader::new(Cursor::new(read_file(path)?))
        .with_guessed_format()
        .map_err(|source| ReadFileError::Io { path: path.into(), source })?;
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(MAX_IMAGE_SIDE);
    limits.max_image_height = Some(MAX_IMAGE_SIDE);
    reader.limits(limits);
    let image = reader.decode().map_err(|source| ReadFileError::Image { path: path.into(), source })?;
    Ok(image.into_rgba8())
}

fn placeholder(size: [u32; 2]) -> RgbaImage {
    let [width, height] = size.map(|side| side.clamp(1, MAX_IMAGE_SIDE));
    RgbaImage::from_fn(width, height, |x, y| {
        Rgba(if (x / 8 + y / 8) % 2 == 0 { [255, 0, 255, 255] } else { [40, 0, 40, 255] })
    })
}
