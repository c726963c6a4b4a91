//! Decoded pictures, and the frames and animations that a sheet cuts from one.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::Rect;
use crate::schema::Name;

/// Pixels in rows from the top, as sRGB with straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// Width and height.
    pub size: UVec2,
    /// Four bytes for each pixel.
    pub rgba: Vec<u8>,
}

impl Image {
    /// The four channels at a place inside the image.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let start = (y * self.size.x + x) as usize * 4;
        std::array::from_fn(|channel| self.rgba[start + channel])
    }

    /// Writes a PNG file.
    pub fn save_png(&self, path: &std::path::Path) -> std::io::Result<()> {
        let (color, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
        image::save_buffer_with_format(path, &self.rgba, self.size.x, self.size.y, color, format)
            .map_err(std::io::Error::other)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Image({} x {})", self.size.x, self.size.y)
    }
}

/// An image cut into a grid of frames. A plain image is a sheet of one frame.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// The pixels.
    pub image: Arc<Image>,
    /// The size of one frame; at least one pixel and at most the image.
    pub frame_size: UVec2,
    /// Its animations by name.
    pub animations: BTreeMap<Name, Animation>,
}

impl Sheet {
    pub fn whole(image: Arc<Image>) -> Self {
        Self { frame_size: image.size, image, animations: BTreeMap::new() }
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> i64 {
        i64::from((self.image.size / self.frame_size).element_product())
    }

    /// The pixels of a frame, counted along the rows. Numbers past the end wrap around.
    #[inline]
    pub fn frame(&self, number: i64) -> Rect {
        if number == 0 {
            return Rect { min: Vec2::ZERO, max: self.frame_size.as_vec2() };
        }
        let (number, columns) = (number.rem_euclid(self.frame_count()) as u32, self.image.size.x / self.frame_size.x);
        let min: Vec2 = (UVec2::new(number % columns, number / columns) * self.frame_size).as_vec2();
        Rect { min, max: min + self.frame_size.as_vec2() }
    }
}

/// A sequence of a sheet's frames.
#[derive(Clone, Debug)]
pub struct Animation {
    /// Frame numbers; never empty.
    pub frames: Vec<i64>,
    /// Frames shown in a second.
    pub fps: f32,
    /// Whether it starts over at its end.
    pub looping: bool,
    /// What the entity is sent on reaching a place in `frames`.
    pub messages: Vec<(usize, Name)>,
}
