//! Loads the images that maps and atlases refer to.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Rgba, RgbaImage};

use super::budget::MAX_IMAGE_SIDE;
use super::files::read_file;
use super::inputs::track_failure;
use super::output::Import;
use super::sprite::aseprite;
use crate::error::{ImportLimit, ImportResult, ReadFileError, WithContext};

/// The limits on an image that is cut up, and so need not fit a texture.
const MAX_LARGE_SIDE: u32 = 1 << 17;
const MAX_LARGE_MEGAPIXELS: u64 = 128;

/// The image at `path`, which fits a texture. If it cannot be read, adds a note and returns a chequered placeholder.
pub fn load_or_placeholder(path: &Path, placeholder_size: [u32; 2], import: &mut Import) -> RgbaImage {
    load_within(MAX_IMAGE_SIDE, path, placeholder_size, import)
}

/// [`load_or_placeholder`] for an image that may be larger than a texture. [`super::pages`] adds such an image.
pub fn load_large_or_placeholder(path: &Path, placeholder_size: [u32; 2], import: &mut Import) -> RgbaImage {
    load_within(MAX_LARGE_SIDE, path, placeholder_size, import)
}

fn load_within(max_side: u32, path: &Path, placeholder_size: [u32; 2], import: &mut Import) -> RgbaImage {
    load(path, max_side).unwrap_or_else(|error| {
        track_failure(path, &error);
        import.note(format!("{error}; a placeholder stands in for it"));
        if is_within(placeholder_size, max_side) { chequered(placeholder_size) } else { placeholder(placeholder_size) }
    })
}

fn load(path: &Path, max_side: u32) -> ImportResult<RgbaImage> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "aseprite" || extension == "ase" {
        return aseprite::first_frame(path);
    }
    let bytes = read_file(path)?;
    let unreadable = |source| ReadFileError::Image { path: path.into(), source };
    let decoder = decoder(&bytes, path).map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if !is_within([width, height], max_side) {
        return Err(ImportLimit::ImageSize { width, height, max_side, max_megapixels: MAX_LARGE_MEGAPIXELS })
            .in_file(path);
    }
    Ok(DynamicImage::from_decoder(decoder).map_err(unreadable)?.into_rgba8())
}

/// The content tells the format, since files are often misnamed. Only TGA has no signature.
fn decoder<'a>(bytes: &'a [u8], path: &Path) -> ImageResult<impl ImageDecoder + use<'a>> {
    let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path))?;
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder()
}

fn is_within([width, height]: [u32; 2], max_side: u32) -> bool {
    width.max(height) <= max_side && u64::from(width) * u64::from(height) <= MAX_LARGE_MEGAPIXELS << 20
}

/// A chequered image, of at most a texture's size.
pub fn placeholder(size: [u32; 2]) -> RgbaImage {
    chequered(size.map(|side| side.min(MAX_IMAGE_SIDE)))
}

fn chequered(size: [u32; 2]) -> RgbaImage {
    let [width, height] = size.map(|side| side.max(1));
    RgbaImage::from_fn(width, height, |x, y| {
        Rgba(if (x / 8 + y / 8) % 2 == 0 { [255, 0, 255, 255] } else { [40, 0, 40, 255] })
    })
}
