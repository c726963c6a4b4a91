//! Decodes PNG images, and explains why a decoder refuses a file.

use std::io::Cursor;

use weft_data::draw::Image;

use super::disk::FileReadError;
use crate::limits::MAX_IMAGE_SIDE_PIXELS;

/// Why a file gives no image.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PngError {
    /// The file could not be read, for this reason.
    #[error("{0}")]
    Unreadable(FileReadError),
    #[error(transparent)]
    Placeholder(#[from] PlaceholderFile),
    #[error("this image is more than {MAX_IMAGE_SIDE_PIXELS} pixels wide or high")]
    TooLarge,
    #[error("this is not a readable PNG image: {0}")]
    Malformed(image::ImageError),
}

/// A file that lacks its content, whatever kind of file it should be.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PlaceholderFile {
    #[error("this file is empty")]
    Empty,
    #[error("this is only a Git LFS pointer; run `git lfs pull` to fetch the file itself")]
    LfsPointer,
}

impl PlaceholderFile {
    fn detect(bytes: &[u8]) -> Option<Self> {
        if bytes.is_empty() {
            Some(Self::Empty)
        } else if bytes.starts_with(b"version https://git-lfs") {
            Some(Self::LfsPointer)
        } else {
            None
        }
    }
}

pub(super) fn decode_png(bytes: &[u8]) -> Result<Image, PngError> {
    if let Some(placeholder) = PlaceholderFile::detect(bytes) {
        return Err(placeholder.into());
    }
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(MAX_IMAGE_SIDE_PIXELS);
    limits.max_image_height = Some(MAX_IMAGE_SIDE_PIXELS);
    // `ImageReader` would link the importer's other decoders into the player.
    let decoder = image::codecs::png::PngDecoder::with_limits(Cursor::new(bytes), limits);
    match decoder.and_then(image::DynamicImage::from_decoder).map(image::DynamicImage::into_rgba8) {
        Ok(pixels) => Ok(Image { size: pixels.dimensions().into(), rgba: pixels.into_raw() }),
        Err(image::ImageError::Limits(_)) => Err(PngError::TooLarge),
        Err(error) => Err(PngError::Malformed(error)),
    }
}

/// Why any decoder has refused these bytes: that the file is empty or a Git LFS pointer, or else `decoder_message`.
pub fn unreadable_cause(bytes: &[u8], decoder_message: String) -> String {
    PlaceholderFile::detect(bytes).map_or(decoder_message, |placeholder| placeholder.to_string())
}
