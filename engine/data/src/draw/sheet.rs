//! Sprite sheets: the frames and animations that are cut from an image.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::{Image, Rect};
use crate::schema::Name;

/// An image cut into a grid of frames. A plain image is a sheet of one frame.
#[derive(Clone, Debug)]
pub struct SpriteSheet {
    /// The pixels.
    pub image: Arc<Image>,
    /// The size of one frame; at least one pixel and at most the image.
    pub frame_size: UVec2,
    /// The animations by name.
    pub animations: BTreeMap<Name, SpriteAnimation>,
}

impl SpriteSheet {
    /// A sheet whose only frame is the whole image.
    pub fn single_frame(image: Arc<Image>) -> Self {
        Self { frame_size: image.size, image, animations: BTreeMap::new() }
    }

    /// The number of frames.
    #[inline]
    pub fn frame_count(&self) -> i64 {
        i64::from((self.image.size / self.frame_size).element_product())
    }

    /// The pixels of a frame, counted along the rows. Numbers past the end wrap around.
    #[inline]
    pub fn frame(&self, number: i64) -> Rect {
        if number == 0 {
            return Rect { min: Vec2::ZERO, max: self.frame_size.as_vec2() };
        }
        let number = number.rem_euclid(self.frame_count()) as u32;
        let columns = self.image.size.x / self.frame_size.x;
        let min: Vec2 = (UVec2::new(number % columns, number / columns) * self.frame_size).as_vec2();
        Rect { min, max: min + self.frame_size.as_vec2() }
    }
}

/// A sequence of a sheet's frames.
#[derive(Clone, Debug)]
pub struct SpriteAnimation {
    /// Frame numbers; never empty.
    pub frames: Vec<i64>,
    /// Frames shown in a second.
    pub fps: f32,
    /// Whether the animation loops.
    pub looping: bool,
    /// The messages that the entity is sent, each on reaching an index of `frames`.
    pub messages: Vec<(usize, Name)>,
}
