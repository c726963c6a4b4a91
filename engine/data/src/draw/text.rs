//! A run of text to lay out and draw.

use std::sync::Arc;

use glam::Vec2;

use super::Rect;
use crate::schema::Name;

/// Characters, with the styles that markup has given them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RichText(Name);

impl RichText {
    /// Text that is shown as it is.
    pub fn plain(text: &str) -> Self {
        Self(text.into())
    }
}

impl std::ops::Deref for RichText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Text with its font and layout.
#[derive(Clone, Debug, PartialEq)]
pub struct TextBlock {
    /// The characters to draw.
    pub text: RichText,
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

    /// The width of the longest line, and the height of all lines. An empty text has one line.
    pub fn extent(&self) -> Vec2 {
        self.estimated_bounds().size().max(Vec2::new(0.0, self.size * Self::LINE_HEIGHT))
    }

    /// The width of the longest word, below which wrapping cannot make the block narrower.
    pub fn min_width(&self) -> f32 {
        let width = |word| Self { text: RichText::plain(word), width: 0.0, ..self.clone() }.extent().x;
        self.text.split(' ').map(width).fold(0.0, f32::max)
    }

    /// In a single line, how far from the block's left edge the caret stands before this byte.
    pub fn caret_x(&self, byte: usize) -> f32 {
        Self { text: RichText::plain(&self.text[..self.text.floor_char_boundary(byte)]), ..self.clone() }.extent().x
    }

    /// In a single line, the byte whose caret is nearest to `x`, which is measured from the block's left edge.
    pub fn byte_at(&self, x: f32) -> usize {
        let bytes = self.text.char_indices().map(|(byte, _)| byte).chain([self.text.len()]);
        bytes
            .min_by(|one, other| (self.caret_x(*one) - x).abs().total_cmp(&(self.caret_x(*other) - x).abs()))
            .unwrap_or(0)
    }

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
