//! Text that knows its number of characters, so that `len` is instant, and so is indexing in ASCII.

use std::ops::{Deref, Range};

/// A script's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScriptText {
    text: String,
    char_count: usize,
}

impl ScriptText {
    /// The number of characters.
    pub fn char_count(&self) -> usize {
        self.char_count
    }

    /// Whether each character is one byte.
    pub(crate) fn is_one_byte_each(&self) -> bool {
        self.char_count == self.text.len()
    }

    pub(crate) fn push_str(&mut self, more: &str) {
        self.text.push_str(more);
        self.char_count += more.chars().count();
    }

    /// Removes up to `count` characters from the end, and returns them.
    pub(crate) fn pop(&mut self, count: usize) -> String {
        let count = count.min(self.char_count);
        let start = self.text.char_indices().rev().take(count).last().map_or(self.text.len(), |(offset, _)| offset);
        self.char_count -= count;
        self.text.split_off(start)
    }

    /// The byte at which a character starts, or the end.
    pub(crate) fn offset(&self, index: usize) -> usize {
        if self.is_one_byte_each() {
            index.min(self.text.len())
        } else {
            self.text.char_indices().nth(index).map_or(self.text.len(), |(offset, _)| offset)
        }
    }

    /// The characters in `range` that exist.
    pub(crate) fn slice(&self, range: Range<usize>) -> &str {
        &self.text[self.offset(range.start)..self.offset(range.end.max(range.start))]
    }

    /// This text with other characters in `range`.
    pub(crate) fn spliced(&self, range: Range<usize>, new: &str) -> String {
        [self.slice(0..range.start), new, self.slice(range.end.max(range.start)..usize::MAX)].concat()
    }
}

impl From<String> for ScriptText {
    fn from(text: String) -> Self {
        Self { char_count: text.chars().count(), text }
    }
}

impl Deref for ScriptText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
