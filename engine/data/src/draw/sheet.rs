//! Sprite sheets: the frames and animations that are cut from an image.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;

use super::{Rect, Texture};
use crate::schema::Name;

/// An image cut into a grid of frames. A plain image is a sheet of one frame.
#[derive(Clone, Debug)]
pub struct SpriteSheet {
    /// The pixels.
    pub image: Arc<Texture>,
    /// The size of one frame; at least one pixel and at most the image.
    pub frame_size: UVec2,
    /// The pixels from the image's top left corner to the first frame, which lies wholly within the image.
    pub margin: u32,
    /// The pixels between two frames.
    pub spacing: u32,
    /// The animations by name.
    pub animations: BTreeMap<Name, SpriteAnimation>,
}

impl SpriteSheet {
    /// A sheet whose only frame is the whole image.
    pub fn single_frame(image: Arc<Texture>) -> Self {
        Self { frame_size: image.size, image, margin: 0, spacing: 0, animations: BTreeMap::new() }
    }

    /// How many whole frames the image has across and down.
    #[inline]
    pub fn grid_size(&self) -> UVec2 {
        (self.image.size + self.spacing - self.margin) / (self.frame_size + self.spacing)
    }

    /// The number of frames.
    #[inline]
    pub fn frame_count(&self) -> i64 {
        i64::from(self.grid_size().element_product())
    }

    /// The pixels of a frame, counted along the rows. Numbers past the end wrap around.
    #[inline]
    pub fn frame(&self, number: i64) -> Rect {
        let mut min = UVec2::splat(self.margin);
        if number != 0 {
            let grid = self.grid_size();
            let number = number.rem_euclid(i64::from(grid.element_product())) as u32;
            min += UVec2::new(number % grid.x, number / grid.x) * (self.frame_size + self.spacing);
        }
        Rect { min: min.as_vec2(), max: (min + self.frame_size).as_vec2() }
    }
}

/// A sequence of a sheet's frames.
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteAnimation {
    /// Frame numbers; never empty.
    pub frames: Vec<i64>,
    /// Frames shown in a second.
    pub fps: f32,
    /// How long a frame is shown, by its index in `frames`, if that does not go by `fps`.
    pub seconds: BTreeMap<usize, f32>,
    /// Whether the animation loops.
    pub looping: bool,
    /// The messages that the entity is sent, each on reaching an index of `frames`.
    pub messages: Vec<(usize, Name)>,
}

impl SpriteAnimation {
    /// The times that a frame may have, in seconds.
    pub const SECONDS: std::ops::RangeInclusive<f64> = 0.001..=3600.0;

    /// The progress, in frames, `elapsed` seconds after it was `progress`. It counts on past the last frame.
    #[inline]
    pub fn advanced(&self, mut progress: f64, mut elapsed: f64) -> f64 {
        if self.seconds.is_empty() {
            return progress + f64::from(self.fps) * elapsed;
        }
        loop {
            let own = self.seconds.get(&(progress as usize % self.frames.len()));
            let rate = own.map_or(f64::from(self.fps), |seconds| 1.0 / f64::from(*seconds));
            let next = progress.floor() + 1.0;
            if progress + rate * elapsed <= next {
                return progress + rate * elapsed;
            }
            elapsed -= (next - progress) / rate;
            progress = next;
        }
    }
}
