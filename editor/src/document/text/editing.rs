//! The edits of a code editor. Each keeps to the line breaks and the indentation that the text has already.

use std::ops::Range;

use super::buffer::{TAB_WIDTH, TextBuffer, display_width};
use super::motion::{CursorMotion, indentation};

const COMMENT: &str = "//";
const OPENERS: [char; 3] = ['{', '(', '['];
const CLOSERS: [char; 3] = ['}', ')', ']'];

impl TextBuffer {
    /// The line break of the first line.
    fn line_break(&self) -> &'static str {
        if self.text()[self.whole_lines(0..1)].ends_with("\r\n") { "\r\n" } else { "\n" }
    }

    /// One level of indentation, as the first indented line of code has it.
    fn indent_unit(&self) -> &'static str {
        let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('*');
        match self.text().lines().filter(is_code).map(indentation).find(|blanks| !blanks.is_empty()) {
            Some(blanks) if blanks.starts_with('\t') => "\t",
            Some("  ") => "  ",
            _ => "    ",
        }
    }

    /// The cursor's line up to the selection.
    pub fn line_before_selection(&self) -> &str {
        let start = self.selection().start;
        &self.text()[self.line_range(self.line_of(start)).start..start]
    }

    /// Replaces the selection. Line breaks become the text's own, and characters that no script can hold are left out.
    pub fn insert(&mut self, text: &str) {
        let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
        text.retain(|letter| matches!(letter, '\n' | '\t') || !letter.is_control() && letter != '\u{feff}');
        self.replace(self.selection(), &text.replace('\n', self.line_break()));
    }

    /// Inserts what a key has typed. A closing bracket that starts its line goes under the line that opened it.
    pub fn type_text(&mut self, text: &str) {
        let before = self.line_before_selection();
        if text.starts_with(CLOSERS)
            && before.trim().is_empty()
            && let Some(opener) = self.unclosed_opener()
        {
            let selection = self.selection();
            let blanks = indentation(self.line(self.line_of(opener))).to_owned();
            self.replace(selection.start - before.len()..selection.end, &blanks);
        }
        self.insert(text);
    }

    /// The nearest bracket before the selection that is still open.
    fn unclosed_opener(&self) -> Option<usize> {
        let mut depth = 0_usize;
        for line in (0..self.line_of(self.selection().start)).rev() {
            for (index, bracket) in brackets_of(self.line(line)).into_iter().rev() {
                if CLOSERS.contains(&bracket) {
                    depth += 1;
                } else if depth == 0 {
                    return Some(self.line_range(line).start + index);
                } else {
                    depth -= 1;
                }
            }
        }
        None
    }

    /// Starts a line with the indentation of this one, or a level more if this one leaves a bracket open. Between two
    /// brackets, the closing one gets a line of its own.
    pub fn break_line(&mut self) {
        let selection = self.selection();
        let before = self.line_before_selection();
        let after = &self.text()[selection.end..self.line_range(self.line_of(selection.end)).end];
        let same_level = format!("{}{}", self.line_break(), indentation(before));
        let opens = brackets_of(before).last().is_some_and(|(_, bracket)| OPENERS.contains(bracket));
        let first = if opens { format!("{same_level}{}", self.indent_unit()) } else { same_level.clone() };
        let second = if opens && after.trim_start().starts_with(CLOSERS) { same_level.as_str() } else { "" };
        // No blanks are left at the end of the old line.
        let start = selection.start - (before.len() - before.trim_end_matches([' ', '\t']).len());
        self.replace(start..selection.end + indentation(after).len(), &format!("{first}{second}"));
        self.set_cursor(start + first.len());
    }

    /// Deletes the selection, or else as far as `motion` goes. Backspace in the indentation deletes one level.
    pub fn delete(&mut self, motion: CursorMotion) {
        let cursor = self.cursor();
        let before = self.line_before_selection();
        let target = if !self.selection().is_empty() {
            self.anchor()
        } else if motion == CursorMotion::Left && !before.is_empty() && before.bytes().all(|byte| byte == b' ') {
            cursor - ((before.len() - 1) % self.indent_unit().len() + 1)
        } else {
            self.target_of(motion)
        };
        self.replace(cursor.min(target)..cursor.max(target), "");
    }

    /// What Copy and Cut take: the selection, or else the cursor's line.
    pub fn copied_range(&self) -> Range<usize> {
        if self.selection().is_empty() { self.whole_lines(self.selected_lines()) } else { self.selection() }
    }

    /// The lines that the selection touches. A selection that ends at the start of a line leaves that line out.
    fn selected_lines(&self) -> Range<usize> {
        let selection = self.selection();
        self.line_of(selection.start)..self.line_of(selection.end.saturating_sub(1).max(selection.start)) + 1
    }

    /// Indents the selected lines, or with no selection inserts blanks up to the next level.
    pub fn indent(&mut self) {
        let unit = self.indent_unit();
        if self.selection().is_empty() {
            let filled = display_width(self.line_before_selection()) % unit.len();
            self.insert(&unit[filled..]);
        } else {
            self.edit_lines(|line| (0..0, if line.is_empty() { "" } else { unit }));
        }
    }

    /// Takes a level of indentation from the selected lines.
    pub fn outdent(&mut self) {
        let width = display_width(self.indent_unit()).min(TAB_WIDTH);
        self.edit_lines(|line| {
            let spaces = line.bytes().take(width).take_while(|byte| *byte == b' ').count();
            (0..if line.starts_with('\t') { 1 } else { spaces }, "")
        });
    }

    /// Makes comments of the selected lines, or code again if all are comments.
    pub fn toggle_comment(&mut self) {
        let is_blank = |line: &str| indentation(line).len() == line.len();
        let lines: Vec<_> = self.selected_lines().map(|line| self.line(line)).filter(|line| !is_blank(line)).collect();
        let are_comments = lines.iter().all(|line| line[indentation(line).len()..].starts_with(COMMENT));
        let Some(column) = lines.iter().map(|line| indentation(line).len()).min() else { return };
        self.edit_lines(|line| {
            let start = indentation(line).len();
            if is_blank(line) {
                (0..0, "")
            } else if are_comments {
                let end = start + COMMENT.len();
                (start..end + usize::from(line[end..].starts_with(' ')), "")
            } else {
                (column..column, "// ")
            }
        });
    }

    /// Replaces a part of each selected line. The selection keeps the text that it had.
    fn edit_lines(&mut self, edit: impl Fn(&str) -> (Range<usize>, &'static str)) {
        let in_text = |line| {
            let (range, new) = edit(self.line(line));
            let start = self.line_range(line).start;
            (start + range.start..start + range.end, new)
        };
        let edits: Vec<_> = self.selected_lines().map(in_text).collect();
        self.replace_each(&edits);
    }

    /// Replaces ranges that are in order and do not overlap. The selection keeps the text that it had.
    pub fn replace_each(&mut self, edits: &[(Range<usize>, &str)]) {
        let selection = self.selection();
        let moved = |offset: usize| {
            // A selection takes in what is inserted at its start, and a plain cursor stays with the text after it.
            let stays = !selection.is_empty() && offset == selection.start;
            let earlier = edits.iter().filter(|(range, _)| range.start < offset || range.start == offset && !stays);
            earlier.fold(offset, |moved, (range, new)| moved + new.len() - (range.end.min(offset) - range.start))
        };
        let [anchor, cursor] = [self.anchor(), self.cursor()].map(moved);
        let mut text = String::with_capacity(self.text().len());
        let mut copied = 0;
        for (range, new) in edits {
            text += &self.text()[copied..range.start];
            text += new;
            copied = range.end;
        }
        text += &self.text()[copied..];
        self.replace(0..self.text().len(), &text);
        self.select(anchor, cursor);
    }
}

/// The brackets of one line, without those in quotes or in a comment.
fn brackets_of(line: &str) -> Vec<(usize, char)> {
    let mut brackets = Vec::new();
    let mut quote = None;
    let mut letters = line.char_indices();
    while let Some((index, letter)) = letters.next() {
        match (quote, letter) {
            (Some(_), '\\') => {
                letters.next();
            }
            (Some(open), _) if open == letter => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`') => quote = Some(letter),
            (None, '/') if line[index..].starts_with(COMMENT) => break,
            (None, _) if OPENERS.contains(&letter) || CLOSERS.contains(&letter) => brackets.push((index, letter)),
            (None, _) => {}
        }
    }
    brackets
}
