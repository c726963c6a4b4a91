//! A text with its fonts and its box: what it measures, and where its glyphs go.

use std::f32::consts::TAU;
use std::rc::Rc;

use glam::Vec2;

use super::cache::shaped;
use super::families::Emphasis;
use super::fonts::{FontFace, FontStack};
use super::rich::{RichText, SpanStyle, TextIcon};
use super::shaping::{SHAPING_SIZE, ShapedGlyphKind, ShapedText, ShapingKey, StretchKind};
use crate::draw::rect::Rect;
use crate::schema::{Color, Name};

/// In units of the shaping size. With it, a block that is as wide as its own extent does not wrap for a rounding error.
const WRAP_TOLERANCE: f32 = 0.05;
/// The lengths are multiples of the size.
const WAVE_HEIGHT: f32 = 0.125;
const WAVE_LENGTH: f32 = 5.0;
const WAVES_PER_SECOND: f32 = 1.25;
const SHAKE_DISTANCE: f32 = 0.0625;
const SHAKES_PER_SECOND: f32 = 20.0;

/// Text with its fonts and layout.
#[derive(Clone, Debug, PartialEq)]
pub struct TextBlock {
    /// The characters to draw.
    pub text: RichText,
    /// The fonts to draw them in.
    pub fonts: FontStack,
    /// The height of the font.
    pub size: f32,
    /// Lines wrap at this width, unless it is zero.
    pub width: f32,
    /// Which point of the block lies at the origin: (0, 0) is its top left corner and (1, 1) its bottom right.
    /// Each line is aligned within the block by the same `x`.
    pub pivot: Vec2,
    /// How many letters are drawn. The layout is always that of the whole text.
    pub shown: usize,
    /// The code of the language, by which a font may choose its glyphs. It may be empty.
    pub language: Name,
    /// Whether a paragraph that has right-to-left letters runs that way even if it does not start with one.
    pub is_right_to_left: bool,
    /// The seconds by which waves and shakes move.
    pub time: f32,
    /// Whether all is drawn in the item's colour, whatever its markup, icons and emoji say.
    pub is_shadow: bool,
}

/// One glyph of a block.
pub struct DrawnGlyph<'a> {
    /// Its origin on the baseline, in the block's coordinates.
    pub pen: Vec2,
    /// The colour that markup gives it.
    pub color: Option<Color>,
    /// What it shows.
    pub shape: GlyphShape<'a>,
}

/// What a glyph shows.
pub enum GlyphShape<'a> {
    /// The glyph of a font that has this id.
    InFace(&'a FontFace, u32),
    /// A box for a character that no font has, with this advance as a multiple of the size.
    Missing(f32),
    /// A picture, and the rect that it covers in the block's coordinates.
    Icon(&'a TextIcon, Rect),
}

impl TextBlock {
    /// The distance between baselines, as a multiple of the size.
    pub const LINE_HEIGHT: f32 = 1.25;

    /// All of `text`, not wrapped, around the origin.
    pub fn new(text: RichText, fonts: FontStack, size: f32) -> Self {
        Self {
            text,
            fonts,
            size,
            width: 0.0,
            pivot: Vec2::splat(0.5),
            shown: usize::MAX,
            language: Name::default(),
            is_right_to_left: false,
            time: 0.0,
            is_shadow: false,
        }
    }

    /// The width of the longest line, and the height of all lines. An empty text has one line.
    pub fn extent(&self) -> Vec2 {
        let shaped = self.shaped();
        Vec2::new(shaped.width * self.scale(), shaped.lines.len() as f32 * self.line_height())
    }

    /// The box of the lines.
    pub fn bounds(&self) -> Rect {
        let size = self.extent();
        Rect { min: -size * self.pivot, max: size * (1.0 - self.pivot) }
    }

    /// A box that holds the lines with room to spare. This shapes nothing, so a text far out of view need not be.
    pub fn rough_bounds(&self) -> Rect {
        /// For each byte, as a multiple of the size. The few glyphs that are wider take several bytes.
        const MAX_ADVANCE: f32 = 4.0;
        let icons = self.text.spans().iter().filter_map(|span| span.icon.as_ref());
        let of_icons: f32 = icons.map(|icon| icon.size_in(self.size, self.line_height()).x).sum();
        let reach = (self.text.len() + 1) as f32 * self.size * MAX_ADVANCE + of_icons;
        Rect::centered(Vec2::ZERO, Vec2::splat(2.0 * reach))
    }

    /// The width of the longest word, below which wrapping cannot make the block narrower.
    pub fn min_width(&self) -> f32 {
        let shaped = shaped(ShapingKey { wrap_width: None, ..self.key() });
        shaped.min_width.min(shaped.width) * self.scale()
    }

    /// How many lines it has.
    pub fn line_count(&self) -> usize {
        self.shaped().lines.len()
    }

    /// The text in pages of at most `max_lines`, each with its styles. There is at least one, and none starts with an
    /// empty line.
    pub fn pages(&self, max_lines: usize) -> Vec<RichText> {
        let shaped = self.shaped();
        let mut pages = Vec::new();
        let mut lines = &shaped.lines[..];
        while let Some(first) = lines.iter().position(|line| !self.text[line.bytes.clone()].trim().is_empty()) {
            let (page, rest) = lines[first..].split_at(max_lines.clamp(1, lines.len() - first));
            let bytes = page[0].bytes.start..page[page.len() - 1].bytes.end;
            pages.push(self.text.slice(bytes.start..bytes.start + self.text[bytes].trim_end().len()));
            lines = rest;
        }
        if pages.is_empty() {
            pages.push(RichText::default());
        }
        pages
    }

    /// In a single line, how far from the block's left edge the caret stands before this byte.
    pub fn caret_x(&self, byte: usize) -> f32 {
        let shaped = self.shaped();
        let begun = &shaped.letters[..shaped.letters.partition_point(|letter| letter.byte <= byte)];
        begun.last().map_or(0.0, |letter| letter.edges[usize::from(byte >= self.text.len())]) * self.scale()
    }

    /// In a single line, the byte whose caret is nearest to `x`, which is measured from the block's left edge.
    pub fn byte_at(&self, x: f32) -> usize {
        let shaped = self.shaped();
        let end = shaped.letters.last().map(|last| (self.text.len(), last.edges[1]));
        let carets = shaped.letters.iter().map(|letter| (letter.byte, letter.edges[0])).chain(end);
        let distance = |caret: f32| (caret * self.scale() - x).abs();
        carets.min_by(|one, other| distance(one.1).total_cmp(&distance(other.1))).map_or(0, |(byte, _)| byte)
    }

    /// The characters that are drawn as a box, since no font has them. Each is listed once, in the order of the text.
    pub fn missing_characters(text: &str, fonts: &FontStack) -> Vec<char> {
        let mut unmapped = fonts.unmapped(text);
        // Shaping hides what is invisible, and puts a letter together from its accents.
        unmapped.retain(|character| {
            let alone = Self::new(RichText::plain(character.encode_utf8(&mut [0; 4])), fonts.clone(), SHAPING_SIZE);
            alone.shaped().glyphs.iter().any(|glyph| matches!(glyph.kind, ShapedGlyphKind::Missing { .. }))
        });
        let mut is_listed = vec![false; unmapped.len()];
        let is_first = |character: &char| {
            unmapped.binary_search(character).is_ok_and(|index| !std::mem::replace(&mut is_listed[index], true))
        };
        text.chars().filter(is_first).collect()
    }

    /// Calls `draw` for each glyph that is shown, line by line and from left to right.
    pub fn for_each_glyph(&self, mut draw: impl FnMut(DrawnGlyph<'_>)) {
        let shaped = self.shaped();
        let (scale, line_height) = (self.scale(), self.line_height());
        let shown_bytes = self.text.byte_of_letter(self.shown);
        for (row, line) in shaped.lines.iter().enumerate() {
            let middle = (row as f32 + 0.5 - shaped.lines.len() as f32 * self.pivot.y) * line_height;
            let origin = Vec2::new(-line.width * scale * self.pivot.x, middle + shaped.baseline * scale);
            for glyph in shaped.glyphs[line.glyphs.clone()].iter().filter(|glyph| glyph.byte < shown_bytes) {
                let span = self.text.span_at(glyph.byte);
                let offset = span.map_or(Vec2::ZERO, |span| self.offset(&span.style, glyph.byte, glyph.pen.x));
                let pen = origin + glyph.pen * scale + offset;
                let shape = match glyph.kind {
                    ShapedGlyphKind::InFace { face, id } => GlyphShape::InFace(&shaped.faces[face as usize], id),
                    ShapedGlyphKind::Missing { advance } => GlyphShape::Missing(advance / SHAPING_SIZE),
                    ShapedGlyphKind::Icon => {
                        let Some(icon) = span.and_then(|span| span.icon.as_ref()) else { continue };
                        let size = icon.size_in(self.size, line_height);
                        GlyphShape::Icon(icon, Rect::centered(Vec2::new(pen.x + size.x / 2.0, middle + offset.y), size))
                    }
                };
                draw(DrawnGlyph { pen, color: span.and_then(|span| span.style.color), shape });
            }
        }
    }

    /// How far waves and shakes have moved a glyph that stands at `x` in its line, in units of the shaping size.
    fn offset(&self, style: &SpanStyle, byte: usize, x: f32) -> Vec2 {
        let mut offset = Vec2::ZERO;
        if style.wave > 0.0 {
            let turns = (self.time * WAVES_PER_SECOND).fract() - x / (SHAPING_SIZE * WAVE_LENGTH);
            offset.y += libm::sinf(turns * TAU) * style.wave * WAVE_HEIGHT;
        }
        if style.shake > 0.0 {
            let step = (self.time * SHAKES_PER_SECOND) as u32;
            let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9e37_79b1);
            let [_, _, across, down] = mix(mix(mix(step) ^ byte as u32)).to_le_bytes();
            offset += (Vec2::new(across.into(), down.into()) / 127.5 - 1.0) * style.shake * SHAKE_DISTANCE;
        }
        offset * self.size
    }

    fn scale(&self) -> f32 {
        self.size / SHAPING_SIZE
    }

    fn line_height(&self) -> f32 {
        self.size * Self::LINE_HEIGHT
    }

    fn shaped(&self) -> Rc<ShapedText> {
        shaped(self.key())
    }

    fn key(&self) -> ShapingKey {
        let in_shaping_units =
            |length: f32| Some(length / self.scale()).filter(|length| length.is_finite() && *length > 0.0);
        let mut stretches = Vec::new();
        for span in self.text.spans() {
            let kind = match &span.icon {
                Some(icon) => {
                    let width = icon.size_in(self.size, self.line_height()).x;
                    StretchKind::Gap(in_shaping_units(width).unwrap_or(0.0).to_bits())
                }
                None => StretchKind::Letters(Emphasis { is_bold: span.style.is_bold, is_italic: span.style.is_italic }),
            };
            if kind != stretches.last().map_or(StretchKind::Letters(Emphasis::default()), |(_, last)| *last) {
                stretches.push((span.start, kind));
            }
        }
        ShapingKey {
            text: self.text.characters.clone(),
            stretches,
            fonts: self.fonts.clone(),
            wrap_width: in_shaping_units(self.width).map(|width| (width + WRAP_TOLERANCE).to_bits()),
            language: self.language.clone(),
            is_right_to_left: self.is_right_to_left,
        }
    }
}
