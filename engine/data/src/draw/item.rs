//! The items of the draw list, and their shapes.

use std::sync::Arc;

use glam::{Affine2, BVec2, Vec2};

use super::{Blend, FontStack, Look, Mesh, Rect, RichText, TextBlock, Texture, TileBatch};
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
    /// How it is mixed with what is behind it.
    pub blend: Blend,
    /// Whether the lighting of its pass falls on it. It never falls on what is added or screened, which is light itself.
    pub is_lit: bool,
    /// The axes along which it is moving. On the others it keeps its distance from all else that is still, pixel for
    /// pixel, as the camera moves.
    pub moves: BVec2,
    /// The effects on it.
    pub look: Option<Arc<Look>>,
    /// The shape.
    pub primitive: Primitive,
}

impl Item {
    /// A lit item with no glow and no effects.
    #[inline]
    pub fn new(placement: Affine2, color: Color, primitive: Primitive) -> Self {
        Self {
            placement,
            color,
            glow: Color::CLEAR,
            blend: Blend::Normal,
            is_lit: true,
            moves: BVec2::FALSE,
            look: None,
            primitive,
        }
    }

    /// A box around all that it draws, in the pass's coordinates.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let bounds = self.primitive.bounds().placed(self.placement);
        self.look.as_ref().map_or(bounds, |look| bounds.grown(Vec2::splat(look.reach())))
    }
}

/// A shape in its own coordinates. [`Primitive::text`] and `RenderContext::picture` build text and pictures.
#[derive(Clone, Debug)]
pub enum Primitive {
    /// Part of an image, stretched over `area`.
    Picture {
        /// The pixels.
        image: Arc<Texture>,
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
    /// Triangles with a colour at each corner, and perhaps a picture.
    Mesh(Arc<Mesh>),
    /// A hairline at any zoom.
    Line([Vec2; 2]),
    /// Lines of text.
    Text(Box<TextBlock>),
}

impl Primitive {
    /// Text in the built-in font, centred on the origin.
    pub fn text(text: &str, size: f32) -> Self {
        Self::Text(Box::new(TextBlock::new(RichText::plain(text), FontStack::default(), size)))
    }

    /// A box around the shape.
    #[inline]
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Picture { area, .. } | Self::RoundedBox { area, .. } => *area,
            Self::TileBatch(batch) => batch.bounds,
            Self::Mesh(mesh) => mesh.bounds,
            Self::Triangle(corners) => Rect::around(*corners),
            Self::Line(ends) => Rect::around(*ends),
            Self::Text(block) => block.bounds(),
        }
    }
}
