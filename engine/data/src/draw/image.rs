//! Decoded pictures.

use std::fmt;

use glam::UVec2;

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
        image::save_buffer_with_format(
            path,
            &self.rgba,
            self.size.x,
            self.size.y,
            image::ColorType::Rgba8,
            image::ImageFormat::Png,
        )
        .map_err(std::io::Error::other)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Image({} x {})", self.size.x, self.size.y)
    }
}
