//! Characters with the styles, icons and pauses that markup has given them.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use unicode_segmentation::UnicodeSegmentation as _;

use crate::draw::rect::Rect;
use crate::draw::texture::Texture;
use crate::schema::{Color, Name};

/// Characters, with the styles that markup has given them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RichText {
    pub(super) characters: Name,
    /// Ordered by their starts. What lies before the first is plain.
    spans: Option<Arc<[TextSpan]>>,
}

/// A stretch of a text, which ends where the next starts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextSpan {
    /// Its first byte.
    pub start: usize,
    /// How it looks.
    pub style: SpanStyle,
    /// The seconds for which typing rests before it.
    pub pause: f32,
    /// If there is one, the span is the one character [`RichText::ICON`].
    pub icon: Option<TextIcon>,
}

/// How a span looks and is typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpanStyle {
    /// Replaces the text's own colour.
    pub color: Option<Color>,
    /// Whether it is bold.
    pub is_bold: bool,
    /// Whether it is italic.
    pub is_italic: bool,
    /// How far its letters bob; 1 is the usual height.
    pub wave: f32,
    /// How far its letters tremble; 1 is the usual distance.
    pub shake: f32,
    /// A factor on the pace of typing.
    pub speed: f32,
}

impl Default for SpanStyle {
    fn default() -> Self {
        Self { color: None, is_bold: false, is_italic: false, wave: 0.0, shake: 0.0, speed: 1.0 }
    }
}

/// A picture among the letters.
#[derive(Clone, Debug)]
pub struct TextIcon {
    /// The pixels.
    pub image: Arc<Texture>,
    /// The part that is shown.
    pub source: Rect,
}

impl TextIcon {
    /// A small picture grows by a whole factor, which keeps its pixels square. A large one shrinks to the font's size.
    pub(super) fn size_in(&self, font_size: f32, line_height: f32) -> Vec2 {
        let own = self.source.size();
        own * if own.y <= line_height { (line_height / own.y).floor() } else { font_size / own.y }
    }
}

impl PartialEq for TextIcon {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image) && self.source == other.source
    }
}

impl RichText {
    /// The most that a text shows. The rest is cut off.
    pub const MAX_BYTES: usize = 60_000;
    /// The character that stands for an icon.
    pub const ICON: char = '\u{fffc}';

    /// Text that is shown as it is.
    pub fn plain(text: &str) -> Self {
        Self { characters: text[..text.floor_char_boundary(Self::MAX_BYTES)].into(), spans: None }
    }

    /// The spans in order. What lies before the first is plain.
    pub fn spans(&self) -> &[TextSpan] {
        self.spans.as_deref().unwrap_or_default()
    }

    /// The span that holds a byte.
    pub fn span_at(&self, byte: usize) -> Option<&TextSpan> {
        let spans = self.spans();
        spans[..spans.partition_point(|span| span.start <= byte)].last()
    }

    /// Whether any of it waves or shakes.
    pub fn is_animated(&self) -> bool {
        self.spans().iter().any(|span| span.style.wave > 0.0 || span.style.shake > 0.0)
    }

    /// How many letters it has. A letter is a grapheme: a character with its accents, a whole emoji, or an icon.
    pub fn letter_count(&self) -> usize {
        self.characters.graphemes(true).count()
    }

    /// The byte at which a letter starts, or the length.
    pub(super) fn byte_of_letter(&self, letter: usize) -> usize {
        if letter >= self.len() {
            return self.len();
        }
        self.characters.grapheme_indices(true).nth(letter).map_or(self.len(), |(byte, _)| byte)
    }

    /// Each span, with the number of letters before it.
    pub fn spans_by_letter(&self) -> impl Iterator<Item = (usize, &TextSpan)> {
        let mut starts = self.characters.grapheme_indices(true).map(|(byte, _)| byte).peekable();
        let mut letters = 0;
        self.spans().iter().map(move |span| {
            while starts.next_if(|start| *start < span.start).is_some() {
                letters += 1;
            }
            (letters, span)
        })
    }

    /// These bytes, with their styles. A pause at their very end is theirs only at the end of the text.
    pub(super) fn slice(&self, bytes: Range<usize>) -> Self {
        let spans = self.spans();
        let first = spans.partition_point(|span| span.start < bytes.start);
        let begun = spans[..first].last().filter(|_| spans.get(first).is_none_or(|next| next.start > bytes.start));
        let inside = spans[first..].iter().take_while(|span| span.start < bytes.end || bytes.end == self.len());
        let mut kept = Vec::from_iter(begun.map(|span| TextSpan { style: span.style, ..TextSpan::default() }));
        kept.extend(inside.map(|span| TextSpan { start: span.start - bytes.start, ..span.clone() }));
        Self { characters: self.characters[bytes].into(), spans: (!kept.is_empty()).then(|| kept.into()) }
    }
}

impl std::ops::Deref for RichText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.characters
    }
}

/// Puts a [`RichText`] together from its start.
#[derive(Default)]
pub struct RichTextBuilder {
    /// The style of what is added next.
    pub style: SpanStyle,
    characters: String,
    spans: Vec<TextSpan>,
    /// Waits for the next character.
    pause: f32,
    is_full: bool,
}

impl RichTextBuilder {
    /// Adds characters.
    pub fn push(&mut self, text: &str) {
        self.add(text, None);
    }

    /// Adds a picture, which counts as one letter.
    pub fn push_icon(&mut self, icon: TextIcon) {
        self.add(RichText::ICON.encode_utf8(&mut [0; 4]), Some(icon));
    }

    /// Makes typing rest here.
    pub fn push_pause(&mut self, seconds: f32) {
        self.pause += seconds;
    }

    /// Whether something has been cut off at [`RichText::MAX_BYTES`].
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// The text.
    pub fn finish(mut self) -> RichText {
        if self.pause > 0.0 {
            self.start_span(None);
        }
        RichText { characters: self.characters.into(), spans: (!self.spans.is_empty()).then(|| self.spans.into()) }
    }

    fn add(&mut self, text: &str, icon: Option<TextIcon>) {
        let room = if self.is_full { 0 } else { RichText::MAX_BYTES - self.characters.len() };
        self.is_full |= text.len() > room;
        let text = &text[..text.floor_char_boundary(room)];
        if text.is_empty() {
            return;
        }
        let goes_on = match self.spans.last() {
            Some(last) => last.style == self.style && last.icon.is_none(),
            None => self.style == SpanStyle::default(),
        };
        if !goes_on || icon.is_some() || self.pause > 0.0 {
            self.start_span(icon);
        }
        self.characters += text;
    }

    fn start_span(&mut self, icon: Option<TextIcon>) {
        let pause = std::mem::take(&mut self.pause);
        self.spans.push(TextSpan { start: self.characters.len(), style: self.style, pause, icon });
    }
}
