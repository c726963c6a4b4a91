//! Decodes a file's bytes as text.

use std::borrow::Cow;

use crate::diagnostic::Diagnostic;
use crate::json::LineIndex;

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, without the mark.
pub fn decode_text<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Diagnostic> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 with no mark can be well-formed UTF-8, but it is full of zeros, which no text holds.
    let fault = match text.find('\0') {
        None if is_malformed => text.find(char::REPLACEMENT_CHARACTER),
        zero => zero,
    };
    let Some(offset) = fault else { return Ok(text) };
    let cause = "this is not UTF-8 text. It may be in a legacy encoding such as Windows-1252, or in UTF-16 with no \
                 byte-order mark; save the file as UTF-8";
    Err(Diagnostic::error(file, cause).at(LineIndex::new(&text).line_and_column(offset)))
}
