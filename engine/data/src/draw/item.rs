//! The items of the draw list, and their shapes.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::{Image, Rect, TextBlock, TileBatch};
use crate::schema::Color;

/// One thing to draw.
#[derive(Clone, Debug)]
pub struct Item {
    /// From the primitive's own coordinates to the pass's.
    pub placement: Affine2,
    /// The fill, or the tint of a picture.
    pub color: Color,
    /// Replaces the item's own colours, as far as its alpha says.
    pub glow: Color,
    /// The shape.
    pub primitive: Primitive,
}

impl Item {
    /// An item with no glow.
    #[inline]
    pub fn new(placement: Affine2, color: Color, primitive: Primitive) -> Self {
        Self { placement, color, glow: Color::CLEAR, primitive }
    }
}

/// A shape in its own coordinates. [`Primitive::text`] and `RenderContext::picture` build text and pictures.
#[derive(Clone, Debug)]
pub enum Primitive {
    /// Part of an image, stretched over `area`.
    Picture {
        /// The pixels.
        image: Arc<Image>,
        /// The part that is shown, in pixels.
        source: Rect,
        /// The rect that is covered.
        area: Rect,
        /// How often `source` fits into `area` on each axis.
        repeats: Vec2,
    },
    /// A box. With round enough corners it is a capsule or a circle.
    RoundedBox {
        /// The rect that is covered.
        area: Rect,
        /// The radius of its corners.
        radius: f32,
    },
    /// The visible tiles of a layer.
    TileBatch(Arc<TileBatch>),
    /// A filled triangle.
    Triangle([Vec2; 3]),
    /// A hairline at any zoom.
    Line([Vec2; 2]),
    /// Lines of text.
    Text(Box<TextBlock>),
}

impl Primitive {
    /// Text in the built-in font, centred on the origin.
    pub fn text(text: &str, size: f32) -> Self {
        let pivot = Vec2::splat(0.5);
        Self::Text(Box::new(TextBlock { text: text.into(), font: None, size, width: 0.0, pivot, shown: usize::MAX }))
    }

    /// A box around the shape. For text the box is an estimate, since only a device knows the glyphs.
    #[inline]
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Picture { area, .. } | Self::RoundedBox { area, .. } => *area,
            Self::TileBatch(batch) => batch.bounds,
            Self::Triangle(corners) => Rect::around(*corners),
            Self::Line(ends) => Rect::around(*ends),
            Self::Text(block) => block.estimated_bounds(),
        }
    }
}
