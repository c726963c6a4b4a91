//! Decoded pictures.

use std::fmt;
use std::io::{BufWriter, Write};

use glam::UVec2;
use image::ImageEncoder;

/// Pixels in rows from the top, as sRGB with straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// Width and height.
    pub size: UVec2,
    /// Four bytes for each pixel.
    pub rgba: Vec<u8>,
}

impl Image {
    /// The four channels of a pixel inside the image.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let start = (y * self.size.x + x) as usize * 4;
        std::array::from_fn(|channel| self.rgba[start + channel])
    }

    /// Writes a PNG file.
    pub fn save_png(&self, path: &std::path::Path) -> std::io::Result<()> {
        // `save_buffer` would link the encoders of all the importer's formats into the player.
        let mut file = BufWriter::new(std::fs::File::create(path)?);
        image::codecs::png::PngEncoder::new(&mut file)
            .write_image(&self.rgba, self.size.x, self.size.y, image::ExtendedColorType::Rgba8)
            .map_err(std::io::Error::other)?;
        file.flush()
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Image({} x {})", self.size.x, self.size.y)
    }
}
