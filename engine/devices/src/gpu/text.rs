//! Lays text out in lines, and rasterises glyphs at the size at which they land on the screen.

use std::collections::HashMap;
use std::sync::Arc;

use fontdue::{Font, FontSettings};
use glam::{UVec2, Vec2};
use weft_data::draw::{Filter, Image, Rect, TextBlock, Texture};

/// Larger glyphs are scaled up from this size.
const MAX_RASTER_SIZE_PX: f32 = 256.0;
/// The cache is emptied beyond this, since a zooming camera keeps asking for new sizes.
const MAX_CACHED_GLYPHS: usize = 8192;

/// A font's bytes, and the font if they hold one.
type FontFace = (Option<Arc<[u8]>>, Option<Font>);
/// A glyph's image and the offset from the pen to its top left corner, or `None` for a blank.
type GlyphImage = Option<(Arc<Texture>, Vec2)>;

#[derive(Default)]
pub(super) struct FontCache {
    /// By the address of the font's bytes, which are kept so that the address is not reused. 0 is the built-in font.
    faces: HashMap<usize, FontFace>,
    /// By face, character and raster size.
    glyphs: HashMap<(usize, char, u32), GlyphImage>,
}

impl FontCache {
    /// Each glyph's image and its area in the block's own coordinates. `scale` is device pixels per unit of the block.
    pub fn layout(&mut self, block: &TextBlock, scale: f32) -> Vec<(Arc<Texture>, Rect)> {
        let face = self.load(block.font.as_ref()).or_else(|| self.load(None));
        let Some((face, font)) = face.and_then(|face| Some((face, self.faces.get(&face)?.1.as_ref()?))) else {
            return Vec::new();
        };
        if self.glyphs.len() > MAX_CACHED_GLYPHS {
            self.glyphs.clear();
        }
        let raster_size = (block.size * scale).round().clamp(1.0, MAX_RASTER_SIZE_PX);
        let texel = if raster_size < MAX_RASTER_SIZE_PX { 1.0 / scale } else { block.size / raster_size };
        let advance = |letter: char| font.metrics(letter, block.size).advance_width;
        let lines = break_lines(&block.text, if block.width > 0.0 { block.width } else { f32::MAX }, advance);
        let line_height = block.size * TextBlock::LINE_HEIGHT;
        let middle = font
            .horizontal_line_metrics(block.size)
            .map_or(0.0, |metrics| f32::midpoint(metrics.ascent, metrics.descent));
        let mut letters_left = block.shown;
        let mut placed = Vec::new();
        for (row, line) in lines.iter().enumerate() {
            let width: f32 = line.trim_end().chars().map(advance).sum();
            let mut pen = Vec2::new(
                -width * block.pivot.x,
                (row as f32 + 0.5 - lines.len() as f32 * block.pivot.y) * line_height + middle,
            );
            for letter in line.chars().take(letters_left).filter(|letter| !letter.is_control()) {
                let glyph = self
                    .glyphs
                    .entry((face, letter, raster_size as u32))
                    .or_insert_with(|| rasterise(font, letter, raster_size));
                if let Some((image, bearing)) = glyph {
                    let min = pen + *bearing * texel;
                    placed.push((image.clone(), Rect { min, max: min + image.size.as_vec2() * texel }));
                }
                pen.x += advance(letter);
            }
            letters_left = letters_left.saturating_sub(line.chars().count());
        }
        placed
    }

    /// Parses the font if it is new, and returns its key in `faces`, unless it cannot be parsed.
    fn load(&mut self, bytes: Option<&Arc<[u8]>>) -> Option<usize> {
        let key = bytes.map_or(0, |bytes| bytes.as_ptr().addr());
        let parse = || {
            Font::from_bytes(bytes.map_or(epaint_default_fonts::UBUNTU_LIGHT, |bytes| bytes), FontSettings::default())
                .ok()
        };
        self.faces.entry(key).or_insert_with(|| (bytes.cloned(), parse())).1.as_ref().map(|_| key)
    }
}

/// Why text cannot be drawn with a font.
#[derive(Debug, thiserror::Error)]
pub enum FontError {
    /// The file is not a TrueType or OpenType font.
    #[error("this is not a readable font: {0}")]
    Unreadable(ttf_parser::FaceParsingError),
    /// The font lacks a character map or glyph outlines.
    #[error("this font has no outlines of letters; it may be cut short, or hold only pictures")]
    NoOutlines,
}

/// Checks that text can be drawn with this font.
pub fn probe_font(bytes: &[u8]) -> Result<(), FontError> {
    let face = ttf_parser::Face::parse(bytes, 0).map_err(FontError::Unreadable)?;
    let tables = face.tables();
    if tables.cmap.is_none() || tables.glyf.is_none() && tables.cff.is_none() {
        return Err(FontError::NoOutlines);
    }
    Ok(())
}

fn rasterise(font: &Font, letter: char, size: f32) -> GlyphImage {
    let (metrics, coverage) = font.rasterize(letter, size);
    let image = Image {
        size: UVec2::new(metrics.width as u32, metrics.height as u32),
        rgba: coverage.iter().flat_map(|&alpha| [255, 255, 255, alpha]).collect(),
    };
    // A glyph is made for the screen's pixels, so it stays on them in a smooth world too.
    let mut texture = Texture::from(image);
    texture.filter = Some(Filter::Pixel);
    (!coverage.is_empty())
        .then(|| (Arc::new(texture), Vec2::new(metrics.xmin as f32, -(metrics.ymin as f32) - metrics.height as f32)))
}

/// Breaks after blanks, or inside a word that is longer than a line. The lines together are the whole text.
fn break_lines(text: &str, width: f32, advance: impl Fn(char) -> f32) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut line_start = 0;
    let mut line_width = 0.0;
    let mut word_start = 0;
    let mut word_width = 0.0;
    for (offset, letter) in text.char_indices() {
        if !letter.is_whitespace() && line_width + advance(letter) > width && offset > line_start {
            let end = if word_start > line_start { word_start } else { offset };
            lines.push(&text[line_start..end]);
            if end == offset {
                word_width = 0.0;
            }
            line_start = end;
            line_width = word_width;
        }
        line_width += advance(letter);
        word_width += advance(letter);
        if letter.is_whitespace() {
            word_start = offset + letter.len_utf8();
            word_width = 0.0;
        }
        if letter == '\n' {
            lines.push(&text[line_start..word_start]);
            line_start = word_start;
            line_width = 0.0;
        }
    }
    lines.push(&text[line_start..]);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_blanks_and_inside_words_that_do_not_fit() {
        assert_eq!(break_lines("to be or\nnevertheless", 5.0, |_| 1.0), ["to be ", "or\n", "never", "thele", "ss"]);
    }
}
