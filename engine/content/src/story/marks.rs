//! The control characters that stand for text inside a running story, where all is ASCII.

const ESCAPE: char = '\u{1}';
const ESCAPE_END: char = '\u{2}';
const SEGMENT: char = '\u{3}';
const SEGMENT_END: char = '\u{4}';
/// Starts a tag that marks a line of logic or a choice. Linking takes it out again.
pub(super) const PLACE: char = '\u{5}';
/// The hexadecimal digits of an escape are control characters too, so that no text seems to contain a letter of one.
const ESCAPE_ZERO: u32 = 0x10;

/// A part of what a story puts out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoryPiece {
    /// What a value came to, or space between phrases.
    Value(String),
    /// One of the segments of a phrase.
    Segment {
        /// The phrase's index in its story.
        phrase: usize,
        /// The segment's index in the phrase.
        index: usize,
    },
}

/// `text` as a story holds it, with nothing that has a meaning in Ink.
pub fn encode_story_text(text: &str) -> String {
    let mut encoded = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_ascii_alphanumeric() || matches!(letter, ' ' | '.' | '_' | '-') {
            encoded.push(letter);
        } else {
            push_escape(&mut encoded, letter);
        }
    }
    encoded
}

pub(super) fn push_escape(encoded: &mut String, letter: char) {
    let digits = format!("{:x}", u32::from(letter));
    encoded.push(ESCAPE);
    encoded.extend(digits.chars().filter_map(|digit| char::from_u32(ESCAPE_ZERO + digit.to_digit(16)?)));
    encoded.push(ESCAPE_END);
}

/// The reverse of [`encode_story_text`].
pub fn decode_story_text(encoded: &str) -> String {
    let mut parts = encoded.split(ESCAPE);
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (digits, rest) = part.split_once(ESCAPE_END).unwrap_or(("", part));
        let code = digits.chars().take(6).fold(0, |code, digit| code * 16 + u32::from(digit) % ESCAPE_ZERO);
        text.extend(char::from_u32(code).filter(|_| !digits.is_empty()));
        text += rest;
    }
    text
}

pub(super) fn segment_mark(phrase: usize, index: usize) -> String {
    format!("{SEGMENT}{phrase}.{index}{SEGMENT_END}")
}

/// Splits a story's output into the segments of phrases and the values between them.
pub fn story_pieces(output: &str) -> Vec<StoryPiece> {
    let mut pieces = Vec::new();
    for (position, part) in output.split(SEGMENT).enumerate() {
        let (mark, value) = part.split_once(SEGMENT_END).filter(|_| position > 0).unwrap_or(("", part));
        if let Some((phrase, index)) = mark.split_once('.')
            && let (Ok(phrase), Ok(index)) = (phrase.parse(), index.parse())
        {
            pieces.push(StoryPiece::Segment { phrase, index });
        }
        if !value.is_empty() {
            pieces.push(StoryPiece::Value(decode_story_text(value)));
        }
    }
    pieces
}
