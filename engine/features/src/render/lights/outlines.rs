//! The outlines of pictures. They are convex, so that no part of a character shades another.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use weft_data::draw::{Image, Rect, SpriteSheet};
use weft_data::schema::Name;

use crate::physics::hull_of;

/// A cache, by the path of an image or a sheet.
#[derive(Clone, Default)]
pub(super) struct PictureOutlines(BTreeMap<Name, SheetOutlines>);

#[derive(Clone, Default)]
struct SheetOutlines {
    /// Held while frames are left, since each of those would decode the image again.
    pixels: Option<Arc<Image>>,
    frames: BTreeMap<i64, Vec<Vec2>>,
}

impl PictureOutlines {
    /// The corners around what a frame shows, from 0 to 1 across it. A clear frame has none.
    pub fn of(&mut self, path: &Name, sheet: &SpriteSheet, frame: i64) -> &[Vec2] {
        let known = self.0.entry(path.clone()).or_default();
        let frame = frame.rem_euclid(sheet.frame_count());
        let is_last = known.frames.len() as i64 + 1 == sheet.frame_count();
        known.frames.entry(frame).or_insert_with(|| {
            let pixels = known.pixels.take().unwrap_or_else(|| sheet.image.pixels());
            let outline = outline_of(&pixels, sheet.frame(frame));
            known.pixels = (!is_last).then_some(pixels);
            outline
        })
    }
}

fn outline_of(image: &Image, frame: Rect) -> Vec<Vec2> {
    let (start, size) = (frame.min.as_uvec2(), frame.size().as_uvec2());
    let row = |y: u32| {
        let first = ((start.y + y) as usize * image.size.x as usize + start.x as usize) * 4;
        image.rgba[first..first + size.x as usize * 4].as_chunks::<4>().0.iter().map(|pixel| pixel[3])
    };
    // This leaves out a painted glow or shadow, and keeps a ghost that is faint all over.
    let half = (0..size.y).flat_map(row).max().unwrap_or_default() / 2;
    let mut corners = Vec::new();
    for y in 0..size.y {
        let is_solid = |opacity: u8| opacity > half;
        let Some((left, right)) = row(y).position(is_solid).zip(row(y).rposition(is_solid)) else { continue };
        corners.extend(
            Rect { min: Vec2::new(left as f32, y as f32), max: Vec2::new((right + 1) as f32, (y + 1) as f32) }
                .corners(),
        );
    }
    if corners.is_empty() {
        return corners;
    }
    hull_of(&corners).into_iter().map(|corner| corner / frame.size()).collect()
}
