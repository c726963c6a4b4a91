//! Moves the cursor by characters, words and lines.

use std::ops::Range;

use super::buffer::{TextBuffer, display_width, letter_width};

/// Where a key takes the cursor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CursorMotion {
    Left,
    Right,
    WordLeft,
    WordRight,
    /// Down by this many lines, or up if it is negative.
    Lines(isize),
    /// To the line's first word, or from there to its very start.
    LineStart,
    LineEnd,
    TextStart,
    TextEnd,
}

/// Whether a name can hold this character.
pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The blanks that a line starts with.
pub(super) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The bytes of any blanks, and of the word or the run of signs after them.
fn word_step(letters: impl Iterator<Item = char> + Clone) -> usize {
    let blanks: usize = letters.clone().take_while(|letter| letter.is_whitespace()).map(char::len_utf8).sum();
    let mut rest = letters.skip_while(|letter| letter.is_whitespace()).peekable();
    let is_word = rest.peek().copied().is_some_and(is_word_letter);
    let run = rest.take_while(|letter| !letter.is_whitespace() && is_word_letter(*letter) == is_word);
    blanks + run.map(char::len_utf8).sum::<usize>()
}

impl TextBuffer {
    /// Moves the cursor. With `extends`, the selection's other end stays.
    pub fn move_cursor(&mut self, motion: CursorMotion, extends: bool) {
        let selection = self.selection();
        let goal = self.display_column();
        let target = match motion {
            CursorMotion::Left if !extends && !selection.is_empty() => selection.start,
            CursorMotion::Right if !extends && !selection.is_empty() => selection.end,
            _ => self.target_of(motion),
        };
        self.select(if extends { self.anchor() } else { target }, target);
        if matches!(motion, CursorMotion::Lines(_)) {
            self.goal_column = Some(goal);
        }
    }

    fn display_column(&self) -> usize {
        let start = self.line_range(self.line_of(self.cursor())).start;
        self.goal_column.unwrap_or_else(|| display_width(&self.text()[start..self.cursor()]))
    }

    pub(super) fn target_of(&self, motion: CursorMotion) -> usize {
        let cursor = self.cursor();
        let line = self.line_of(cursor);
        let range = self.line_range(line);
        let (before, after) = (&self.text()[range.start..cursor], &self.text()[cursor..range.end]);
        match motion {
            CursorMotion::Left | CursorMotion::WordLeft if before.is_empty() => {
                line.checked_sub(1).map_or(0, |previous| self.line_range(previous).end)
            }
            CursorMotion::Right | CursorMotion::WordRight if after.is_empty() => self.line_range(line + 1).start,
            CursorMotion::Left => cursor - before.chars().next_back().map_or(0, char::len_utf8),
            CursorMotion::Right => cursor + after.chars().next().map_or(0, char::len_utf8),
            CursorMotion::WordLeft => cursor - word_step(before.chars().rev()),
            CursorMotion::WordRight => cursor + word_step(after.chars()),
            CursorMotion::Lines(count) => {
                line.checked_add_signed(count).map_or(0, |line| self.offset_under(line, self.display_column()))
            }
            CursorMotion::LineStart => {
                let first_word = range.start + indentation(self.line(line)).len();
                if cursor == first_word { range.start } else { first_word }
            }
            CursorMotion::LineEnd => range.end,
            CursorMotion::TextStart => 0,
            CursorMotion::TextEnd => self.text().len(),
        }
    }

    fn offset_under(&self, line: usize, display_column: usize) -> usize {
        let mut width = 0;
        let fitting = self.line(line).chars().take_while(|letter| {
            width += letter_width(*letter);
            width <= display_column
        });
        self.offset_at(line, fitting.count())
    }

    /// The word that touches an offset, or the empty range there.
    pub fn word_at(&self, offset: usize) -> Range<usize> {
        let (before, after) = self.text().split_at(self.text().floor_char_boundary(offset));
        before.trim_end_matches(is_word_letter).len()
            ..self.text().len() - after.trim_start_matches(is_word_letter).len()
    }
}
