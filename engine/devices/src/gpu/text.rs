//! Gives each glyph of a text its picture, at the size at which it lands on the screen.

use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::FixedState;
use glam::Vec2;
use weft_data::draw::{FontFace, GlyphShape, Item, Rect, TextBlock, Texture};
use weft_data::schema::Color;

use super::glyphs::{GlyphImage, missing_box, rasterise};

/// Larger glyphs are scaled up from this size.
const MAX_RASTER_SIZE_PX: f32 = 256.0;
/// The cache is emptied beyond this, since a zooming camera keeps asking for new sizes.
const MAX_CACHED_GLYPHS: usize = 8192;

#[derive(Default)]
pub(super) struct FontCache {
    faces: Vec<FontFace>,
    /// By the index of the face, the glyph's id and the raster size; a blank has no image. A box for a missing glyph has
    /// no face, and its width for an id.
    glyphs: HashMap<(Option<usize>, u32, u32), Option<GlyphImage>, FixedState>,
}

/// A glyph or an icon, ready to draw.
pub(super) struct GlyphPicture {
    pub image: Arc<Texture>,
    pub source: Rect,
    /// In the block's own coordinates.
    pub area: Rect,
    /// What the markup asks for.
    color: Option<Color>,
    has_own_colors: bool,
}

impl GlyphPicture {
    /// Its tint and its glow, as a part of `item`.
    pub fn colors(&self, item: &Item, is_shadow: bool) -> (Color, Color) {
        let opacity = item.color.opacity() * self.color.map_or(1.0, Color::opacity);
        let opaque = |Color([red, green, blue, _])| Color([red, green, blue, u8::MAX]);
        match self.color {
            _ if self.has_own_colors => {
                (Color::WHITE.faded(opacity), if is_shadow { opaque(item.color) } else { item.glow })
            }
            Some(color) => (opaque(if is_shadow { item.color } else { color }).faded(opacity), item.glow),
            None => (item.color, item.glow),
        }
    }
}

impl FontCache {
    /// The pictures of a block. `scale` is device pixels per unit of the block.
    pub fn layout(&mut self, block: &TextBlock, scale: f32) -> Vec<GlyphPicture> {
        let mut pictures = Vec::new();
        if (block.size * scale).is_nan() {
            return pictures;
        }
        if self.glyphs.len() > MAX_CACHED_GLYPHS {
            *self = Self::default();
        }
        let size = (block.size * scale).round().clamp(1.0, MAX_RASTER_SIZE_PX);
        let texel = if size < MAX_RASTER_SIZE_PX { 1.0 / scale } else { block.size / size };
        block.for_each_glyph(|glyph| {
            let color = glyph.color;
            let image = match glyph.shape {
                GlyphShape::InFace(face, id) => {
                    let key = (Some(self.index_of(face)), id, size as u32);
                    self.glyphs.entry(key).or_insert_with(|| rasterise(face, id, size))
                }
                GlyphShape::Missing(advance) => {
                    let width = (advance.clamp(0.4, 1.0) * size) as u32;
                    self.glyphs
                        .entry((None, width, size as u32))
                        .or_insert_with(|| Some(missing_box(width, size as u32)))
                }
                GlyphShape::Icon(icon, area) => {
                    let (image, source) = (icon.image.clone(), icon.source);
                    return pictures.push(GlyphPicture { image, source, area, color, has_own_colors: true });
                }
            };
            if let Some(GlyphImage { texture, bearing, has_own_colors }) = image {
                let (min, pixels) = (glyph.pen + *bearing * texel, texture.size.as_vec2());
                pictures.push(GlyphPicture {
                    image: texture.clone(),
                    source: Rect { min: Vec2::ZERO, max: pixels },
                    area: Rect { min, max: min + pixels * texel },
                    color,
                    has_own_colors: *has_own_colors,
                });
            }
        });
        pictures
    }

    fn index_of(&mut self, face: &FontFace) -> usize {
        self.faces.iter().position(|known| known == face).unwrap_or_else(|| {
            self.faces.push(face.clone());
            self.faces.len() - 1
        })
    }
}
