//! Turns characters into glyphs in lines, with parley. All is shaped at one size, so that a text that grows or shrinks
//! is not shaped again.

use std::ops::Range;

use glam::Vec2;
use parley::{BaseDirection, FontContext, Language, Layout, LayoutContext, Line, OverflowWrap, TextStyle};

use super::families::{Emphasis, FontFamilies};
use super::fonts::{FontFace, FontStack};
use super::rich::RichText;
use crate::schema::Name;

/// The size at which all is shaped. Being a power of two, it leaves a pixel font's advances exact.
pub(super) const SHAPING_SIZE: f32 = 64.0;
/// The size of what has no glyph to show: a control character, or the character that stands for an icon.
const HIDDEN_SIZE: f32 = 1.0 / 65536.0;
/// Beyond this, the stacks that are loaded are dropped, since each version of a font file makes a new one.
const MAX_LOADED_STACKS: usize = 32;

/// All that decides how a text is shaped. Lengths are the bits of floats, in units of the shaping size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ShapingKey {
    pub text: Name,
    /// Each stretch that is shaped in a way of its own, with its first byte.
    pub stretches: Vec<(usize, StretchKind)>,
    pub fonts: FontStack,
    pub wrap_width: Option<u32>,
    pub language: Name,
    pub is_right_to_left: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum StretchKind {
    Letters(Emphasis),
    /// Digits, spaces and the like, where a font of emoji would offer its own.
    PlainLetters(Emphasis),
    /// No glyph, and this advance.
    Gap(u32),
}

/// A text in lines, in units of the shaping size.
#[derive(Default)]
pub(super) struct ShapedText {
    pub faces: Vec<FontFace>,
    pub glyphs: Vec<ShapedGlyph>,
    /// In reading order.
    pub letters: Vec<ShapedLetter>,
    pub lines: Vec<ShapedLine>,
    pub width: f32,
    pub min_width: f32,
    /// How far the baseline lies below the middle of a line.
    pub baseline: f32,
}

pub(super) struct ShapedGlyph {
    /// From the left end of its line's baseline.
    pub pen: Vec2,
    /// The start of its letter.
    pub byte: usize,
    pub kind: ShapedGlyphKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ShapedGlyphKind {
    InFace { face: u32, id: u32 },
    Missing { advance: f32 },
    Icon,
}

pub(super) struct ShapedLetter {
    pub byte: usize,
    /// The edge at which reading enters it, and the one at which it leaves.
    pub edges: [f32; 2],
}

pub(super) struct ShapedLine {
    /// With the spaces at its end, but no line feed.
    pub bytes: Range<usize>,
    pub glyphs: Range<usize>,
    pub width: f32,
}

/// Parley's state, which is costly to make anew.
#[derive(Default)]
pub(super) struct TextShaper {
    context: LayoutContext<()>,
    layout: Layout<()>,
    loaded: Vec<(FontStack, FontFamilies, FontContext)>,
}

/// A part of a text between line feeds, which has a direction of its own.
struct ShapedParagraph<'a> {
    start: usize,
    text: &'a str,
    /// By the index of parley's style.
    kinds: Vec<StretchKind>,
    families: &'a FontFamilies,
}

impl TextShaper {
    pub fn shape(&mut self, key: &ShapingKey) -> ShapedText {
        let index = self.load(&key.fonts);
        let (_, families, fonts) = &mut self.loaded[index];
        let families = &*families;
        let mut shaped = ShapedText { baseline: families.baseline * SHAPING_SIZE, ..ShapedText::default() };
        let locale = Language::parse(&key.language).ok();
        let mut start = 0;
        for whole in key.text.split('\n') {
            let text = whole.strip_suffix('\r').unwrap_or(whole);
            let line_count = shaped.lines.len();
            if !text.is_empty() {
                let mut builder = self.context.style_run_builder(fonts, text, 1.0, false);
                let mut kinds = Vec::new();
                for (bytes, kind) in runs_of(key, families, start, text) {
                    let known = kinds.iter().position(|known| *known == kind).map(|index| index as u16);
                    let style = known.unwrap_or_else(|| {
                        kinds.push(kind);
                        builder.push_style(style_of(kind, families, locale))
                    });
                    builder.push_style_run(style, bytes);
                }
                if key.is_right_to_left && text.chars().any(is_of_right_to_left_script) {
                    builder.set_base_direction(BaseDirection::Rtl);
                }
                builder.build_into(&mut self.layout, text);
                self.layout.break_all_lines(key.wrap_width.map(f32::from_bits));
                shaped.min_width = shaped.min_width.max(self.layout.calculate_content_widths().min);
                let paragraph = ShapedParagraph { start, text, kinds, families };
                for line in self.layout.lines() {
                    shaped.add_line(&paragraph, &line);
                }
            }
            if shaped.lines.len() == line_count {
                shaped.lines.push(ShapedLine { bytes: start..start, glyphs: 0..0, width: 0.0 });
            }
            start += whole.len() + 1;
        }
        shaped.letters.sort_by_key(|letter| letter.byte);
        shaped
    }

    fn load(&mut self, stack: &FontStack) -> usize {
        if let Some(index) = self.loaded.iter().position(|(known, ..)| known == stack) {
            return index;
        }
        if self.loaded.len() >= MAX_LOADED_STACKS {
            self.loaded.clear();
        }
        let (families, context) = FontFamilies::load(stack);
        self.loaded.push((stack.clone(), families, context));
        self.loaded.len() - 1
    }
}

impl ShapedText {
    fn add_line(&mut self, paragraph: &ShapedParagraph<'_>, line: &Line<'_, ()>) {
        let bytes = line.text_range();
        let Some(text) = paragraph.text.get(bytes.clone()).filter(|text| !text.is_empty()) else { return };
        let visible_end = bytes.start + text.trim_end().len();
        let (first_glyph, first_letter) = (self.glyphs.len(), self.letters.len());
        let mut visible: Option<(f32, f32)> = None;
        let mut x = 0.0;
        for run in line.runs() {
            let mut last_face = None;
            for cluster in run.visual_clusters() {
                let own = cluster.text_range();
                let byte = paragraph.start + own.start;
                let letter = &paragraph.text[own.clone()];
                let left = x;
                match paragraph.kinds[usize::from(cluster.style_index())] {
                    StretchKind::Gap(advance) => {
                        x += f32::from_bits(advance);
                        if letter.starts_with(RichText::ICON) {
                            self.glyphs.push(ShapedGlyph {
                                pen: Vec2::new(left, 0.0),
                                byte,
                                kind: ShapedGlyphKind::Icon,
                            });
                        }
                    }
                    StretchKind::Letters(emphasis) | StretchKind::PlainLetters(emphasis) => {
                        x += cluster.advance();
                        if last_face.is_none_or(|(known, _)| known != emphasis) {
                            last_face = paragraph
                                .families
                                .face_of(&run, emphasis)
                                .map(|face| (emphasis, self.face_index(face)));
                        }
                        let Some((_, face)) = last_face else { continue };
                        // A ligature's glyphs are with its first letter, which from right to left comes last.
                        let advance: f32 = cluster.glyphs().map(|glyph| glyph.advance).sum();
                        let mut pen = if run.is_rtl() { x - advance } else { left };
                        for glyph in cluster.glyphs().filter(|_| !letter.trim().is_empty()) {
                            let kind = match glyph.id {
                                0 => ShapedGlyphKind::Missing { advance: glyph.advance },
                                id => ShapedGlyphKind::InFace { face, id },
                            };
                            self.glyphs.push(ShapedGlyph { pen: Vec2::new(pen + glyph.x, glyph.y), byte, kind });
                            pen += glyph.advance;
                        }
                    }
                }
                self.letters.push(ShapedLetter { byte, edges: if run.is_rtl() { [x, left] } else { [left, x] } });
                if own.start < visible_end {
                    visible = Some((visible.map_or(left, |(first, _)| first), x));
                }
            }
        }

        // The spaces at the end of a line take no room, though from right to left they come first.
        let (left, right) = visible.unwrap_or_default();
        for glyph in &mut self.glyphs[first_glyph..] {
            glyph.pen.x -= left;
        }
        for letter in &mut self.letters[first_letter..] {
            letter.edges = letter.edges.map(|edge| edge - left);
        }
        self.width = self.width.max(right - left);
        let bytes = paragraph.start + bytes.start..paragraph.start + bytes.end;
        self.lines.push(ShapedLine { bytes, glyphs: first_glyph..self.glyphs.len(), width: right - left });
    }

    fn face_index(&mut self, face: FontFace) -> u32 {
        let known = self.faces.iter().position(|known| *known == face);
        known.unwrap_or_else(|| {
            self.faces.push(face);
            self.faces.len() - 1
        }) as u32
    }
}

/// The runs of a paragraph that starts at the byte `start` of the whole text.
fn runs_of(key: &ShapingKey, families: &FontFamilies, start: usize, text: &str) -> Vec<(Range<usize>, StretchKind)> {
    let mut runs: Vec<(Range<usize>, StretchKind)> = Vec::new();
    for (byte, character) in text.char_indices() {
        let begun = &key.stretches[..key.stretches.partition_point(|(first, _)| *first <= start + byte)];
        let kind = match begun.last().map_or(StretchKind::Letters(Emphasis::default()), |(_, kind)| *kind) {
            _ if character.is_control() => StretchKind::Gap(0),
            StretchKind::Letters(emphasis) if families.avoids_emoji(character) => StretchKind::PlainLetters(emphasis),
            kind => kind,
        };
        let end = byte + character.len_utf8();
        match runs.last_mut() {
            Some((bytes, known)) if *known == kind => bytes.end = end,
            _ => runs.push((byte..end, kind)),
        }
    }
    runs
}

fn style_of(kind: StretchKind, families: &FontFamilies, locale: Option<Language>) -> TextStyle<'_, 'static, ()> {
    let style = match kind {
        StretchKind::Letters(emphasis) => families.style(emphasis, false, SHAPING_SIZE),
        StretchKind::PlainLetters(emphasis) => families.style(emphasis, true, SHAPING_SIZE),
        // Unlike parley's inline boxes, a character takes part in the ordering of right-to-left text.
        StretchKind::Gap(advance) => TextStyle {
            letter_spacing: f32::from_bits(advance),
            ..families.style(Emphasis::default(), false, HIDDEN_SIZE)
        },
    };
    TextStyle { locale, overflow_wrap: OverflowWrap::BreakWord, ..style }
}

/// Whether it is in one of the blocks that Unicode keeps for such scripts.
fn is_of_right_to_left_script(character: char) -> bool {
    matches!(
        character,
        '\u{590}'..='\u{8ff}'
            | '\u{fb1d}'..='\u{fdff}'
            | '\u{fe70}'..='\u{fefc}'
            | '\u{10800}'..='\u{10fff}'
            | '\u{1e800}'..='\u{1efff}'
    )
}
