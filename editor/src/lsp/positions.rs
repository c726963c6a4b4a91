//! Converts between byte offsets, Weft's lines and columns, and the protocol's positions, which count UTF-16 units.

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::document::lex;

/// A position of the protocol. Both parts count from 0.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct LspPosition {
    line: usize,
    character: usize,
}

/// A text, and where its lines start.
pub(super) struct PositionMap<'a> {
    text: &'a str,
    /// The protocol's lines, which a lone carriage return ends too.
    line_starts: Vec<usize>,
    /// Weft's lines, which only a line feed ends. The first starts after any byte-order mark.
    weft_line_starts: Vec<usize>,
}

impl<'a> PositionMap<'a> {
    /// Indexes the lines of `text`.
    pub fn new(text: &'a str) -> Self {
        let mut line_starts = vec![0];
        let mut weft_line_starts = vec![text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()];
        for (index, end) in text.match_indices(['\r', '\n']) {
            if end == "\n" {
                weft_line_starts.push(index + 1);
            }
            if !text[index..].starts_with("\r\n") {
                line_starts.push(index + 1);
            }
        }
        Self { text, line_starts, weft_line_starts }
    }

    /// The byte offset of a position. One beyond its line, or beyond the text, means the end of that.
    pub fn offset(&self, position: LspPosition) -> usize {
        let Some(&start) = self.line_starts.get(position.line) else { return self.text.len() };
        let mut units = 0;
        let end = self.text[start..].find(|letter: char| {
            units += letter.len_utf16();
            units > position.character || matches!(letter, '\r' | '\n')
        });
        end.map_or(self.text.len(), |length| start + length)
    }

    fn position(&self, offset: usize) -> Json {
        let line = self.line_starts.partition_point(|start| *start <= offset) - 1;
        json!({ "line": line, "character": self.text[self.line_starts[line]..offset].encode_utf16().count() })
    }

    /// The protocol's range of these bytes.
    pub fn range(&self, bytes: Range<usize>) -> Json {
        json!({ "start": self.position(bytes.start), "end": self.position(bytes.end) })
    }

    /// The protocol's range of the word or string at a line and column of Weft's, which count from 1.
    pub fn token_range(&self, line: usize, column: usize) -> Json {
        /// A JSON file may be one very long line.
        const MAX_TOKEN_BYTES: usize = 200;
        let line_start = self.weft_line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len());
        let before = self.text[line_start..].chars().take_while(|letter| *letter != '\n');
        let start = line_start + before.take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>();
        let rest = &self.text[start..self.text.floor_char_boundary(start + MAX_TOKEN_BYTES)];
        let rest = rest.split(['\r', '\n']).next().unwrap_or_default();
        let mut length = lex(rest).first().map_or(0, |token| token.range().end);
        // A warning may point at the first letter inside a string.
        if self.text[..start].ends_with('"') && rest.starts_with(char::is_alphanumeric) {
            length = rest.find('"').unwrap_or(length);
        }
        self.range(start..start + length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_and_know_all_three_line_ends() {
        let text = "\u{feff}a\r\n🦇é bat\rc\n";
        let map = PositionMap::new(text);
        let rest = |line, character| &text[map.offset(LspPosition { line, character })..];
        assert_eq!([rest(1, 4), rest(1, 99), rest(2, 0), rest(9, 9)], ["bat\rc\n", "\rc\n", "c\n", ""]);
        assert!(rest(1, 1).starts_with('🦇'), "half a surrogate pair counts as none");
        let range = |line, start, end| json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } });
        assert_eq!(map.token_range(1, 1), range(0, 1, 2));
        assert_eq!(map.token_range(2, 4), range(1, 4, 7));
        assert_eq!(map.token_range(2, 8), range(2, 0, 1));
        assert_eq!(map.token_range(7, 7), range(3, 0, 0));
    }
}
