//! A text with its selection and its index of lines. The text is the file's own, with whatever line breaks that has.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::diff::LineMap;

/// The columns that a tab takes.
pub(super) const TAB_WIDTH: usize = 4;

static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);

/// A text that is being edited. Both ends of the selection always lie between two characters, and never inside a CRLF.
#[derive(Default)]
pub struct TextBuffer {
    text: String,
    /// The offset of each line.
    line_starts: Vec<usize>,
    /// The end of the selection that stays when the cursor moves with Shift.
    anchor: usize,
    cursor: usize,
    /// The display column that moves up and down return to after a short line.
    pub(super) goal_column: Option<usize>,
    revision: u64,
}

impl TextBuffer {
    /// A buffer with the cursor at the start.
    pub fn new(text: &str) -> Self {
        let mut buffer = Self::default();
        buffer.replace(0..0, text);
        buffer.set_cursor(0);
        buffer
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// A number that no other text of any buffer has had, as a key for caches. It is never 0.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The end of the selection that moves.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// The end of the selection that stays.
    pub fn anchor(&self) -> usize {
        self.anchor
    }

    /// The selected range, which is empty at a plain cursor.
    pub fn selection(&self) -> Range<usize> {
        self.anchor.min(self.cursor)..self.anchor.max(self.cursor)
    }

    /// Selects from `anchor` to `cursor`. Any offsets will do: each goes to the nearest valid one before it.
    pub fn select(&mut self, anchor: usize, cursor: usize) {
        self.anchor = self.valid_offset(anchor);
        self.cursor = self.valid_offset(cursor);
        self.goal_column = None;
    }

    /// Moves the cursor, and selects nothing.
    pub fn set_cursor(&mut self, offset: usize) {
        self.select(offset, offset);
    }

    fn valid_offset(&self, offset: usize) -> usize {
        let offset = self.text.floor_char_boundary(offset);
        offset.min(self.line_range(self.line_of(offset)).end)
    }

    /// At least 1, since the empty rest after the last line break is a line.
    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The line that holds an offset.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset).saturating_sub(1)
    }

    /// A line without its line break. A line past the end is the empty range there.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let whole = self.whole_lines(line..line.saturating_add(1));
        let text = &self.text[whole.clone()];
        let content = text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text);
        whole.start..whole.start + content.len()
    }

    /// Some lines with their line breaks.
    pub fn whole_lines(&self, lines: Range<usize>) -> Range<usize> {
        let start = |line| self.line_starts.get(line).copied().unwrap_or(self.text.len());
        start(lines.start)..start(lines.end)
    }

    /// The text of a line, without its line break.
    pub fn line(&self, line: usize) -> &str {
        &self.text[self.line_range(line)]
    }

    /// The line of an offset, and its column in characters.
    pub fn position_of(&self, offset: usize) -> (usize, usize) {
        let offset = self.valid_offset(offset);
        let line = self.line_of(offset);
        (line, self.text[self.line_range(line).start..offset].chars().count())
    }

    /// The offset of a line and a column in characters, or of the line's end if the line is shorter.
    pub fn offset_at(&self, line: usize, column: usize) -> usize {
        let range = self.line_range(line);
        self.line(line).char_indices().nth(column).map_or(range.end, |(index, _)| range.start + index)
    }

    /// Replaces a range, and puts the cursor after the new text.
    pub fn replace(&mut self, range: Range<usize>, new: &str) {
        let start = self.text.floor_char_boundary(range.start);
        let end = self.text.floor_char_boundary(range.end).max(start);
        if self.text[start..end] != *new || self.revision == 0 {
            self.text.replace_range(start..end, new);
            self.line_starts.clear();
            self.line_starts.push(0);
            self.line_starts.extend(self.text.match_indices('\n').map(|(index, _)| index + 1));
            self.revision = NEXT_REVISION.fetch_add(1, Ordering::Relaxed);
        }
        self.set_cursor(start + new.len());
    }

    /// Takes another version of the text. The selection stays on its lines, wherever those have moved.
    pub fn reload(&mut self, text: &str) {
        let map = LineMap::new(&self.text, text);
        let ends = [self.anchor, self.cursor].map(|offset| self.position_of(offset));
        self.replace(0..self.text.len(), text);
        let [anchor, cursor] = ends.map(|(line, column)| self.offset_at(map.nearest(line), column));
        self.select(anchor, cursor);
    }
}

/// The columns that a part of a line takes on the screen.
pub fn display_width(text: &str) -> usize {
    text.chars().map(letter_width).sum()
}

pub(super) fn letter_width(letter: char) -> usize {
    if letter == '\t' { TAB_WIDTH } else { 1 }
}
