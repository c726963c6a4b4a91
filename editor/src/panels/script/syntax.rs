//! What is derived from a script's whole text, once for each revision: its colours, its width and its brackets.

use std::ops::Range;

use crate::document::{TextBuffer, display_width};
use crate::language::{HighlightKind, highlight, highlight_ink};

#[derive(Default)]
pub(super) struct SyntaxCache {
    is_ink: bool,
    revision: u64,
    spans: Vec<(Range<usize>, HighlightKind)>,
    /// The offset of each bracket that has a partner, with the partner's, in order.
    brackets: Vec<(usize, usize)>,
    /// The columns of the longest line.
    pub width: usize,
}

impl SyntaxCache {
    pub fn new(is_ink: bool) -> Self {
        Self { is_ink, ..Self::default() }
    }

    pub fn update(&mut self, text: &TextBuffer) {
        if self.revision != text.revision() {
            self.revision = text.revision();
            self.spans = if self.is_ink { highlight_ink(text.text()) } else { highlight(text.text()) };
            self.brackets = self.pair_brackets(text.text());
            self.width = text.text().lines().map(display_width).max().unwrap_or(0);
        }
    }

    fn pair_brackets(&self, text: &str) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        let mut open = Vec::new();
        let mut spans = self.spans.iter().peekable();
        for (offset, byte) in text.bytes().enumerate() {
            if matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}') {
                while spans.next_if(|(span, _)| span.end <= offset).is_some() {}
                match byte {
                    _ if spans.peek().is_some_and(|(span, _)| span.start <= offset) => {}
                    b'(' => open.push((offset, b')')),
                    b'[' => open.push((offset, b']')),
                    b'{' => open.push((offset, b'}')),
                    _ => {
                        if let Some((start, _)) = open.pop_if(|(_, closer)| *closer == byte) {
                            pairs.extend([(start, offset), (offset, start)]);
                        }
                    }
                }
            }
        }
        pairs.sort_unstable();
        pairs
    }

    /// The coloured spans that overlap a range.
    pub fn spans_in(&self, range: Range<usize>) -> impl Iterator<Item = &(Range<usize>, HighlightKind)> {
        let first = self.spans.partition_point(|(span, _)| span.end <= range.start);
        self.spans[first..].iter().take_while(move |(span, _)| span.start < range.end)
    }

    /// The coloured span that holds the byte at an offset.
    pub fn span_at(&self, offset: usize) -> Option<&(Range<usize>, HighlightKind)> {
        self.spans_in(offset..offset + 1).next()
    }

    /// The bracket before or after the cursor, and its partner.
    pub fn brackets_at(&self, cursor: usize) -> Option<[usize; 2]> {
        let find = |offset: usize| self.brackets.binary_search_by_key(&offset, |(own, _)| *own).ok();
        let index = cursor.checked_sub(1).and_then(find).or_else(|| find(cursor))?;
        Some(self.brackets[index].into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bracket_in_a_text_or_a_comment_is_no_partner() {
        let text = TextBuffer::new("f(\")\" /* ) */) ]");
        let mut syntax = SyntaxCache::default();
        syntax.update(&text);
        assert_eq!([1, 14, 4, 16].map(|cursor| syntax.brackets_at(cursor)), [Some([1, 13]), Some([13, 1]), None, None]);
    }
}
