//! What a frame shows and what is heard, as plain data. Render systems write it and a device reads it.

mod image;
mod rect;
mod sound;
mod tileset;

use std::sync::Arc;

use glam::{Affine2, Vec2};

pub use self::image::{Animation, Image, Sheet};
pub use rect::Rect;
pub use sound::{Sound, Soundscape, Track};
pub use tileset::{Terrain, TerrainKind, TileCollision, TileDetails, TileFrame, Tileset, TilesetLayout};

use crate::schema::{Color, Entity, Name};

/// Where a camera looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The point in the middle of the view.
    pub center: Vec2,
    /// View pixels for each unit of the world.
    pub zoom: f32,
}

impl Viewpoint {
    /// The viewpoint under which world and view coordinates are the same.
    pub fn identity(view: Vec2) -> Self {
        Self { center: view / 2.0, zoom: 1.0 }
    }

    /// Where a point of the world appears, measured from the view's top left corner.
    pub fn to_view(self, point: Vec2, view: Vec2) -> Vec2 {
        (point - self.center) * self.zoom + view / 2.0
    }

    /// The point of the world that appears at `point`.
    pub fn to_world(self, point: Vec2, view: Vec2) -> Vec2 {
        (point - view / 2.0) / self.zoom + self.center
    }

    /// The part of the world that is seen.
    pub fn visible(self, view: Vec2) -> Rect {
        Rect::centered(self.center, view / self.zoom)
    }
}

/// One picture of a game.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The view's size, in view pixels.
    pub size: Vec2,
    /// What is behind everything.
    pub background: Color,
    /// Whether the view is enlarged only by whole factors.
    pub whole_pixels: bool,
    /// Where the top world's own camera looks, even if the frame is seen from elsewhere.
    pub camera: Viewpoint,
    /// Drawn in order: for each world, its entities and then its screen.
    pub passes: Vec<Pass>,
    /// What is heard meanwhile.
    pub soundscape: Soundscape,
}

impl Frame {
    /// Only `source`, a part of an image, with nothing behind it.
    pub fn of_picture(image: &Arc<Image>, source: Rect) -> Self {
        let area = Rect { min: Vec2::ZERO, max: source.size() };
        let picture = Primitive::Picture { image: image.clone(), source, area, repeats: Vec2::ONE };
        Self::of_items([Item::new(Affine2::IDENTITY, Color::WHITE, picture)], Viewpoint::identity(area.max), area.max)
    }

    /// Only these items, with nothing behind them.
    pub fn of_items(items: impl IntoIterator<Item = Item>, camera: Viewpoint, size: Vec2) -> Self {
        let items = items.into_iter().map(|item| (Entity { index: 0, generation: 0 }, item)).collect();
        let (passes, soundscape) = (vec![Pass { viewpoint: camera, items }], Soundscape::default());
        Self { size, background: Color::CLEAR, whole_pixels: false, camera, passes, soundscape }
    }

    /// The largest place for the view inside `target` device pixels, centred between bars.
    pub fn letterbox(&self, target: Vec2) -> Rect {
        let scale = (target / self.size).min_element();
        let scale = if self.whole_pixels && scale >= 1.0 { scale.floor() } else { scale };
        let size = (self.size * scale).round();
        let min = ((target - size) / 2.0).floor();
        Rect { min, max: min + size }
    }
}

/// Items that share a viewpoint.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The camera.
    pub viewpoint: Viewpoint,
    /// From back to front, each with the entity that it shows.
    pub items: Vec<(Entity, Item)>,
}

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
    pub fn new(placement: Affine2, color: Color, primitive: Primitive) -> Self {
        Self { placement, color, glow: Color::CLEAR, primitive }
    }
}

/// A shape in its own coordinates. [`Primitive::text`] and `RenderContext::picture` make two more kinds.
#[derive(Clone, Debug)]
pub enum Primitive {
    /// Part of an image, stretched over `area`.
    Picture {
        /// The pixels.
        image: Arc<Image>,
        /// The part that is shown, in pixels.
        source: Rect,
        /// Where it goes.
        area: Rect,
        /// How often `source` fits into `area` on each axis.
        repeats: Vec2,
    },
    /// A box. With round enough corners it is a capsule or a circle.
    RoundedBox {
        /// Where it goes.
        area: Rect,
        /// The radius of its corners.
        radius: f32,
    },
    /// Many small pictures.
    Mosaic(Arc<Mosaic>),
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

    /// A box around the shape. That of text is an estimate, since only a device knows the glyphs.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Picture { area, .. } | Self::RoundedBox { area, .. } => *area,
            Self::Mosaic(mosaic) => mosaic.bounds,
            Self::Triangle(corners) => Rect::around(*corners),
            Self::Line(ends) => Rect::around(*ends),
            Self::Text(block) => block.estimated_bounds(),
        }
    }
}

/// The tiles of a layer that are in sight.
#[derive(Debug)]
pub struct Mosaic {
    /// From back to front.
    pub pieces: Vec<Piece>,
    bounds: Rect,
}

impl Mosaic {
    pub fn new(pieces: Vec<Piece>) -> Self {
        Self { bounds: Rect::around(pieces.iter().flat_map(|piece| piece.corners)), pieces }
    }
}

/// One picture of a [`Mosaic`].
#[derive(Debug)]
pub struct Piece {
    /// The pixels.
    pub image: Arc<Image>,
    /// The part that is shown.
    pub source: Rect,
    /// Where that part's corners go, clockwise from its top left one.
    pub corners: [Vec2; 4],
}

/// Text and how to set it.
#[derive(Clone, Debug)]
pub struct TextBlock {
    /// What it says.
    pub text: Name,
    /// A font file, or `None` for the built-in font.
    pub font: Option<Arc<[u8]>>,
    /// The height of the font.
    pub size: f32,
    /// Lines wrap at this width, unless it is zero.
    pub width: f32,
    /// Which point of the block lies at the origin: (0, 0) is its top left corner and (1, 1) its bottom right.
    pub pivot: Vec2,
    /// Only so many letters are drawn, in the places that they have in the whole.
    pub shown: usize,
}

impl TextBlock {
    /// The distance between baselines, as a multiple of the size.
    pub const LINE_HEIGHT: f32 = 1.25;

    fn estimated_bounds(&self) -> Rect {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_view_keeps_its_shape_between_bars() {
        let mut frame = Frame {
            size: Vec2::new(640.0, 360.0),
            background: Color::WHITE,
            whole_pixels: false,
            camera: Viewpoint::identity(Vec2::ONE),
            passes: vec![],
            soundscape: Soundscape::default(),
        };
        let window = Vec2::new(1600.0, 1200.0);
        assert_eq!(frame.letterbox(window), Rect { min: Vec2::new(0.0, 150.0), max: Vec2::new(1600.0, 1050.0) });
        frame.whole_pixels = true;
        assert_eq!(frame.letterbox(window), Rect { min: Vec2::new(160.0, 240.0), max: Vec2::new(1440.0, 960.0) });
    }
}
