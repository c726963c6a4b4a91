//! Reads PNG, JPEG and WebP images, and explains why a decoder refuses a file. The bytes tell the format, since many
//! files have the ending of another.

use std::io::Cursor;
use std::sync::{Arc, Mutex, Once, PoisonError, Weak};

use glam::UVec2;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, RgbImage};
use weft_data::draw::{Filter, Image, Texture};
use weft_data::schema::Name;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::disk::FileReadError;
use crate::limits::MAX_IMAGE_SIDE_PIXELS;

/// Why a file gives no image.
#[derive(Clone, Debug, thiserror::Error)]
pub enum PictureError {
    /// The file could not be read, for this reason.
    #[error("{0}")]
    Unreadable(FileReadError),
    /// The file lacks its content.
    #[error(transparent)]
    Placeholder(#[from] PlaceholderFile),
    /// The image is beyond the limit.
    #[error("this image is more than {MAX_IMAGE_SIDE_PIXELS} pixels wide or high")]
    TooLarge,
    /// The file is of no format that is read.
    #[error("this is not a readable PNG, JPEG or WebP image")]
    UnknownFormat,
    /// The file begins as one of this format, and its decoder has refused it with this message.
    #[error("this is not a readable {0} image: {1}")]
    Malformed(&'static str, String),
}

/// A file that lacks its content, whatever kind of file it should be.
#[derive(Clone, Debug, thiserror::Error)]
pub enum PlaceholderFile {
    /// It has no bytes.
    #[error("this file is empty")]
    Empty,
    /// It only names the real file.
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

/// Why any decoder has refused these bytes: that the file is empty or a Git LFS pointer, or else `decoder_message`.
pub fn unreadable_cause(bytes: &[u8], decoder_message: String) -> String {
    PlaceholderFile::detect(bytes).map_or(decoder_message, |placeholder| placeholder.to_string())
}

/// One way to show an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TextureStyle {
    pub filter: Option<Filter>,
    /// The colour that is made transparent.
    pub color_key: Option<[u8; 3]>,
}

/// An image file whose header has been read.
#[derive(Debug)]
pub(crate) struct EncodedPicture {
    path: Name,
    bytes: Arc<[u8]>,
    size: UVec2,
    /// A reload gets the textures of the content before it, so the renderer need not decode them again.
    textures: Mutex<Vec<(TextureStyle, Weak<Texture>)>>,
    fault_report: Once,
}

impl EncodedPicture {
    pub(super) fn new(path: &Name, bytes: &Arc<[u8]>) -> Result<Self, PictureError> {
        let size = OpenPicture::new(bytes)?.size();
        Ok(Self {
            path: path.clone(),
            bytes: bytes.clone(),
            size,
            textures: Mutex::default(),
            fault_report: Once::new(),
        })
    }

    pub fn texture(self: &Arc<Self>, style: TextureStyle) -> Arc<Texture> {
        let mut textures = self.textures.lock().unwrap_or_else(PoisonError::into_inner);
        textures.retain(|(_, texture)| texture.strong_count() > 0);
        let known = textures.iter().find(|(known, _)| *known == style).and_then(|(_, texture)| texture.upgrade());
        known.unwrap_or_else(|| {
            let picture = self.clone();
            let texture = Arc::new(Texture::lazy(self.size, style.filter, move || picture.pixels(style.color_key)));
            textures.push((style, Arc::downgrade(&texture)));
            texture
        })
    }

    fn pixels(&self, color_key: Option<[u8; 3]>) -> Option<Image> {
        let report = |error: &PictureError| {
            self.fault_report.call_once(|| tracing::warn!("{}: warning: {error}; it is shown in magenta", self.path));
        };
        let mut image = decode_picture(&self.bytes).inspect_err(report).ok()?;
        if let Some(key) = color_key {
            for pixel in image.rgba.chunks_mut(4).filter(|pixel| pixel[..3] == key) {
                pixel.fill(0);
            }
        }
        Some(image)
    }
}

/// The pixels of a PNG, JPEG or WebP file, turned upright. Of an animation this is the first frame.
pub fn decode_picture(bytes: &[u8]) -> Result<Image, PictureError> {
    OpenPicture::new(bytes)?.decode()
}

/// A file whose decoder has read the header.
struct OpenPicture<'a> {
    format: &'static str,
    stored_size: UVec2,
    orientation: Orientation,
    decoder: PictureDecoder<'a>,
}

enum PictureDecoder<'a> {
    /// `image`'s own JPEG decoder copies the whole file to read a header, and takes a file that is cut short as good.
    Jpeg(Box<JpegDecoder<ZCursor<&'a [u8]>>>),
    Other(Box<dyn ImageDecoder + 'a>),
}

impl<'a> OpenPicture<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self, PictureError> {
        if let Some(placeholder) = PlaceholderFile::detect(bytes) {
            return Err(placeholder.into());
        }
        // `ImageReader` would link the importer's other decoders into the player.
        let picture = match image::guess_format(bytes) {
            Ok(ImageFormat::Png) => Self::png(bytes),
            Ok(ImageFormat::Jpeg) => Self::jpeg(bytes),
            Ok(ImageFormat::WebP) => Self::webp(bytes),
            _ => Err(PictureError::UnknownFormat),
        }?;
        if picture.stored_size.max_element() > MAX_IMAGE_SIDE_PIXELS {
            return Err(PictureError::TooLarge);
        }
        if picture.stored_size.min_element() == 0 {
            return Err(malformed(picture.format, "it has no pixels"));
        }
        Ok(picture)
    }

    /// A PNG's orientation is ignored, as it is by most programs that draw one.
    fn png(bytes: &'a [u8]) -> Result<Self, PictureError> {
        let mut limits = image::Limits::default();
        limits.max_image_width = Some(MAX_IMAGE_SIDE_PIXELS);
        limits.max_image_height = Some(MAX_IMAGE_SIDE_PIXELS);
        match PngDecoder::with_limits(Cursor::new(bytes), limits) {
            Ok(decoder) => Ok(Self::from_decoder("PNG", Orientation::NoTransforms, decoder)),
            Err(image::ImageError::Limits(_)) => Err(PictureError::TooLarge),
            Err(error) => Err(malformed("PNG", error)),
        }
    }

    fn webp(bytes: &'a [u8]) -> Result<Self, PictureError> {
        let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(|error| malformed("WebP", error))?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        Ok(Self::from_decoder("WebP", orientation, decoder))
    }

    fn from_decoder(format: &'static str, orientation: Orientation, decoder: impl ImageDecoder + 'a) -> Self {
        let stored_size = decoder.dimensions().into();
        Self { format, stored_size, orientation, decoder: PictureDecoder::Other(Box::new(decoder)) }
    }

    fn jpeg(bytes: &'a [u8]) -> Result<Self, PictureError> {
        let options = DecoderOptions::default()
            .set_max_width(usize::MAX)
            .set_max_height(usize::MAX)
            .jpeg_set_out_colorspace(ColorSpace::RGB);
        // Cameras leave stray bytes between the headers, so only the pixels are read strictly.
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(false));
        decoder.decode_headers().map_err(malformed_jpeg)?;
        decoder.set_options(options.set_strict_mode(true));
        let (width, height) = decoder.dimensions().unwrap_or_default();
        let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
        Ok(Self {
            format: "JPEG",
            stored_size: UVec2::new(width as u32, height as u32),
            orientation: orientation.unwrap_or(Orientation::NoTransforms),
            decoder: PictureDecoder::Jpeg(Box::new(decoder)),
        })
    }

    fn size(&self) -> UVec2 {
        match self.orientation {
            Orientation::Rotate90
            | Orientation::Rotate270
            | Orientation::Rotate90FlipH
            | Orientation::Rotate270FlipH => UVec2::new(self.stored_size.y, self.stored_size.x),
            _ => self.stored_size,
        }
    }

    fn decode(self) -> Result<Image, PictureError> {
        let Self { format, stored_size, orientation, decoder } = self;
        let mut pixels = match decoder {
            PictureDecoder::Other(decoder) => {
                DynamicImage::from_decoder(decoder).map_err(|error| malformed(format, error))?
            }
            PictureDecoder::Jpeg(mut decoder) => {
                let rgb = decoder.decode().map_err(malformed_jpeg)?;
                let pixels = RgbImage::from_raw(stored_size.x, stored_size.y, rgb);
                pixels.ok_or_else(|| malformed(format, "it has fewer pixels than its header says"))?.into()
            }
        };
        pixels.apply_orientation(orientation);
        let pixels = pixels.into_rgba8();
        Ok(Image { size: pixels.dimensions().into(), rgba: pixels.into_raw() })
    }
}

fn malformed(format: &'static str, cause: impl ToString) -> PictureError {
    PictureError::Malformed(format, cause.to_string().trim().trim_matches('"').to_owned())
}

fn malformed_jpeg(error: DecodeErrors) -> PictureError {
    if error.is_recoverable_eof() { malformed("JPEG", "it is cut short") } else { malformed("JPEG", error) }
}
