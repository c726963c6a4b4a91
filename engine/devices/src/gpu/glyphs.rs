//! Rasterises single glyphs: outlines by skrifa and vello, and colour emoji by vello alone.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use skrifa::instance::{LocationRef, NormalizedCoord, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider as _};
use vello_cpu::kurbo::{Affine, BezPath, Shape as _};
use vello_cpu::{Glyph, Pixmap, RenderContext, Resources, color, peniko};
use weft_data::draw::{Filter, FontFace, Image, Texture};

/// How far a slanted glyph leans for each unit of its height.
const SLANT: f64 = 0.2;
/// No real glyph is larger, so an outline beyond this is damaged.
const MAX_EXTENT_PX: f64 = 4096.0;

pub(super) struct GlyphImage {
    pub texture: Arc<Texture>,
    /// From the pen to its top left corner, in pixels.
    pub bearing: Vec2,
    /// Otherwise it is white, to be tinted.
    pub has_own_colors: bool,
}

impl GlyphImage {
    fn new(image: Image, bearing: Vec2, has_own_colors: bool) -> Self {
        // A glyph is made for the screen's pixels, so it stays on them in a smooth world too.
        let mut texture = Texture::from(image);
        texture.filter = Some(Filter::Pixel);
        Self { texture: Arc::new(texture), bearing, has_own_colors }
    }
}

/// The glyph at a font size in pixels. `None` for a blank.
pub(super) fn rasterise(face: &FontFace, id: u32, size: f32) -> Option<GlyphImage> {
    let font = face.file.font()?;
    let glyph = GlyphId::new(id);
    let has_colors = font.color_glyphs().get(glyph).is_some()
        || font.bitmap_strikes().glyph_for_size(Size::new(size), glyph).is_some();
    let in_colors = if has_colors { rasterise_in_colors(face, id, size) } else { None };
    in_colors.or_else(|| rasterise_outline(face, &font, glyph, size))
}

/// The outline of a box, for a character that no font has. It takes `advance` pixels of a line.
pub(super) fn missing_box(advance: u32, font_size: u32) -> GlyphImage {
    let stroke = (font_size / 16).max(1);
    let size = UVec2::new(advance.saturating_sub(2 * stroke), font_size * 7 / 10).max(UVec2::splat(3));
    let is_edge = |at: UVec2| at.min(size - 1 - at).min_element() < stroke;
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let rgba = pixels.flat_map(|at| [255, 255, 255, if is_edge(at) { 255 } else { 0 }]).collect();
    GlyphImage::new(Image { size, rgba }, Vec2::new(stroke as f32, -(size.y as f32)), false)
}

fn rasterise_outline(face: &FontFace, font: &FontRef<'_>, glyph: GlyphId, size: f32) -> Option<GlyphImage> {
    let coordinates: Vec<_> = face.coordinates.iter().copied().map(NormalizedCoord::from_bits).collect();
    let mut pen = PathPen(BezPath::new());
    // Unscaled, since skrifa would round the points to 64ths of a pixel.
    let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::new(&coordinates));
    font.outline_glyphs().get(glyph)?.draw(settings, &mut pen).ok()?;
    let scale = f64::from(size) / f64::from(font.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
    let slant = if face.is_slanted { SLANT } else { 0.0 };
    let mut path = pen.0;
    path.apply_affine(Affine::new([scale, 0.0, slant * scale, -scale, 0.0, 0.0]));

    // Copies that are whole pixels apart keep a pixel font crisp.
    let widening = if face.is_emboldened { (size * FontFace::EMBOLDENING).round().max(1.0) as u16 } else { 0 };
    let bounds = path.bounding_box().expand();
    if !(1.0..MAX_EXTENT_PX).contains(&bounds.width()) || !(1.0..MAX_EXTENT_PX).contains(&bounds.height()) {
        return None;
    }
    let (width, height) = (bounds.width() as u16 + widening, bounds.height() as u16);
    let mut context = RenderContext::new(width, height);
    context.set_paint(color::OpaqueColor::<color::Srgb>::WHITE);
    for shift in 0..=widening {
        context.set_transform(Affine::translate((f64::from(shift) - bounds.x0, -bounds.y0)));
        context.fill_path(&path);
    }
    let mut pixmap = Pixmap::new(width, height);
    context.render(&mut pixmap, &mut Resources::new());
    let rgba = pixmap.data().iter().flat_map(|pixel| [255, 255, 255, pixel.a]).collect();
    let image = Image { size: UVec2::new(width.into(), height.into()), rgba };
    Some(GlyphImage::new(image, Vec2::new(bounds.x0 as f32, bounds.y0 as f32), false))
}

fn rasterise_in_colors(face: &FontFace, id: u32, size: f32) -> Option<GlyphImage> {
    // Its bounds are not known before it is painted, so the canvas has a font size to spare on each side.
    let side = (3.0 * size) as u16;
    let origin = Vec2::new(size, 2.0 * size);
    let font = peniko::FontData::new(peniko::Blob::new(Arc::new(face.file.clone())), 0);
    let mut context = RenderContext::new(side, side);
    let mut resources = Resources::new();
    context.set_paint(color::OpaqueColor::<color::Srgb>::WHITE);
    let run = context.glyph_run(&mut resources, &font).font_size(size).hint(false);
    run.normalized_coords(&face.coordinates).fill_glyphs([Glyph { id, x: origin.x, y: origin.y }].into_iter());
    let mut pixmap = Pixmap::new(side, side);
    context.render(&mut pixmap, &mut resources);

    let canvas = pixmap.take_unpremultiplied();
    let side = u32::from(side);
    let pixel = |at: UVec2| canvas[(at.y * side + at.x) as usize];
    let within =
        |min: UVec2, end: UVec2| (min.y..end.y).flat_map(move |y| (min.x..end.x).map(move |x| UVec2::new(x, y)));
    let painted = within(UVec2::ZERO, UVec2::splat(side)).filter(|at| pixel(*at).a > 0);
    let (min, max) = painted.map(|at| (at, at)).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))?;
    let rgba = within(min, max + 1).map(pixel).flat_map(|pixel| [pixel.r, pixel.g, pixel.b, pixel.a]).collect();
    Some(GlyphImage::new(Image { size: max + 1 - min, rgba }, min.as_vec2() - origin, true))
}

/// Collects an outline in the font's units.
struct PathPen(BezPath);

impl OutlinePen for PathPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.0.quad_to((control_x, control_y), (x, y));
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.0.curve_to((first_x, first_y), (second_x, second_y), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
