//! A run of text to lay out and draw.

use std::sync::Arc;

use glam::Vec2;

use super::Rect;
use crate::schema::Name;

/// Text with its font and layout.
#[derive(Clone, Debug)]
pub struct TextBlock {
    /// The characters to draw.
    pub text: Name,
    /// A font file, or `None` for the built-in font.
    pub font: Option<Arc<[u8]>>,
    /// The height of the font.
    pub size: f32,
    /// Lines wrap at this width, unless it is zero.
    pub width: f32,
    /// Which point of the block lies at the origin: (0, 0) is its top left corner and (1, 1) its bottom right.
    pub pivot: Vec2,
    /// How many letters are drawn. The layout is always that of the whole text.
    pub shown: usize,
}

impl TextBlock {
    /// The distance between baselines, as a multiple of the size.
    pub const LINE_HEIGHT: f32 = 1.25;

    pub(super) fn estimated_bounds(&self) -> Rect {
        const AVERAGE_ADVANCE: f32 = 0.52;
        let wrap = if self.width > 0.0 { self.width } else { f32::MAX };
        let widths = self.text.lines().map(|line| line.chars().count() as f32 * self.size * AVERAGE_ADVANCE);
        let size = widths.fold(Vec2::ZERO, |size, width| {
            Vec2::new(
                size.x.max(width.min(wrap)),
                size.y + (width / wrap).ceil().max(1.0) * self.size * Self::LINE_HEIGHT,
            )
        });
        Rect { min: -size * self.pivot, max: size * (1.0 - self.pivot) }
    }
}
