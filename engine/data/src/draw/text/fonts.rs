//! The fonts of a text, in the order in which they are asked for a glyph.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use skrifa::raw::TableProvider as _;
use skrifa::{FontRef, MetadataProvider as _};

/// The bytes of a font. Two are equal if they are the same version of the same file. The default is the built-in font.
#[derive(Clone, Default)]
pub struct FontFile(Option<Arc<[u8]>>);

impl FontFile {
    /// The font, unless the file holds none.
    pub fn font(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(self.as_ref(), 0).ok()
    }

    /// No other file can have this address for as long as this one is kept.
    fn address(&self) -> usize {
        self.0.as_ref().map_or(0, |bytes| bytes.as_ptr().addr())
    }
}

impl AsRef<[u8]> for FontFile {
    fn as_ref(&self) -> &[u8] {
        self.0.as_deref().unwrap_or(epaint_default_fonts::UBUNTU_LIGHT)
    }
}

impl PartialEq for FontFile {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for FontFile {}

impl Hash for FontFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl fmt::Debug for FontFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "FontFile({} bytes)", self.as_ref().len())
    }
}

/// Each character is drawn in the first of these fonts that has it. The built-in font is always the last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FontStack {
    pub(super) own: Option<FontFile>,
    fallbacks: Vec<FontFile>,
}

impl FontStack {
    /// A text's `own` font, and then the game's.
    pub fn new(own: Option<Arc<[u8]>>, fallbacks: impl IntoIterator<Item = Arc<[u8]>>) -> Self {
        let file = |bytes| FontFile(Some(bytes));
        Self { own: own.map(file), fallbacks: fallbacks.into_iter().map(file).collect() }
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &FontFile> {
        static BUILT_IN: FontFile = FontFile(None);
        self.own.iter().chain(&self.fallbacks).chain([&BUILT_IN])
    }

    /// The characters of `text` that no font has a glyph of its own for, each once.
    pub(super) fn unmapped(&self, text: &str) -> Vec<char> {
        let mut letters: Vec<char> = text.chars().filter(|letter| !letter.is_ascii()).collect();
        letters.sort_unstable();
        letters.dedup();
        for file in self.files() {
            if let Some(font) = file.font().filter(|_| !letters.is_empty() && probe_font(file.as_ref()).is_ok()) {
                let charmap = font.charmap();
                letters.retain(|letter| charmap.map(*letter).is_none_or(|glyph| glyph.to_u32() == 0));
            }
        }
        letters
    }
}

/// A font as a run of text uses it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FontFace {
    /// The font.
    pub file: FontFile,
    /// The position on each axis of a variable font, as 2.14 fixed point.
    pub coordinates: Vec<i16>,
    /// Whether it has no bold, so that its glyphs must be widened by [`FontFace::EMBOLDENING`].
    pub is_emboldened: bool,
    /// Whether it has no italic, so that its glyphs must be slanted.
    pub is_slanted: bool,
}

impl FontFace {
    /// How much wider an emboldened glyph is, as a multiple of the size.
    pub const EMBOLDENING: f32 = 1.0 / 16.0;
}

/// Why text cannot be drawn with a font.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FontError {
    /// The file is not a TrueType or OpenType font.
    #[error("this is not a readable font: it is neither TrueType nor OpenType")]
    Unreadable,
    /// A table that every font needs is missing or damaged.
    #[error("this is not a readable font: its table `{0}` is missing or damaged; the file may be cut short")]
    Damaged(&'static str),
    /// The font has neither outlines nor pictures of glyphs.
    #[error("this font has no outlines of letters; it may be cut short")]
    NoOutlines,
}

/// Checks that text can be drawn with this font. One that fails is left out of a [`FontStack`].
pub fn probe_font(bytes: &[u8]) -> Result<(), FontError> {
    let font = FontRef::from_index(bytes, 0).map_err(|_| FontError::Unreadable)?;
    let tables = [
        ("head", font.head().is_ok_and(|head| head.units_per_em() >= 16)),
        ("hhea", font.hhea().is_ok()),
        ("maxp", font.maxp().is_ok()),
        ("hmtx", font.hmtx().is_ok()),
        ("cmap", font.charmap().has_map()),
    ];
    if let Some((name, _)) = tables.into_iter().find(|(_, is_sound)| !is_sound) {
        return Err(FontError::Damaged(name));
    }
    let has_outlines = font.glyf().is_ok() && font.loca(None).is_ok() || font.cff().is_ok() || font.cff2().is_ok();
    if has_outlines || !font.bitmap_strikes().is_empty() { Ok(()) } else { Err(FontError::NoOutlines) }
}
