//! Finds names in a script's text. The tree has lines and columns, and a rename needs bytes.

use std::ops::Range;

use crate::syntax::SourcePosition;

pub(super) struct ScriptSourceMap<'a> {
    text: &'a str,
    /// The byte offset of each character.
    offsets: Vec<usize>,
    /// For each line, the index of its first character.
    line_starts: Vec<usize>,
}

impl<'a> ScriptSourceMap<'a> {
    pub fn new(text: &'a str) -> Self {
        let after_breaks = text.chars().enumerate().filter(|(_, letter)| *letter == '\n').map(|(index, _)| index + 1);
        Self {
            text,
            offsets: text.char_indices().map(|(offset, _)| offset).collect(),
            line_starts: std::iter::once(0).chain(after_breaks).collect(),
        }
    }

    fn offset(&self, position: SourcePosition) -> Option<usize> {
        let line_start = self.line_starts.get((position.line as usize).checked_sub(1)?)?;
        self.offsets.get(line_start + (position.column as usize).checked_sub(1)?).copied()
    }

    fn position(&self, offset: usize) -> SourcePosition {
        let index = self.offsets.partition_point(|&start| start < offset);
        let line = self.line_starts.partition_point(|&start| start <= index);
        SourcePosition { line: line as u32, column: (index - self.line_starts[line - 1] + 1) as u32 }
    }

    /// The bytes of `name`, if it stands at `position` as a word or in quotes, and is spelt with no escapes.
    pub fn range(&self, position: SourcePosition, name: &str) -> Option<Range<usize>> {
        let offset = self.offset(position)?;
        let start = offset + usize::from(self.text[offset..].starts_with(['"', '`']));
        self.text[start..].starts_with(name).then_some(start..start + name.len())
    }

    /// Where the case `"text"` of a `switch` stands, given a position before its `=>` or its guard, and one after.
    pub fn case_position(&self, text: &str, between: Range<SourcePosition>) -> Option<SourcePosition> {
        let (start, end) = (self.offset(between.start)?, self.offset(between.end)?);
        let quoted = format!("\"{text}\"");
        let is_case = |offset: &usize| {
            let rest = self.text[offset + quoted.len()..].trim_start();
            ["=>", "|", "if"].iter().any(|sign| rest.starts_with(sign)) && !rest.starts_with("||")
        };
        let mut found = self.text.get(start..end)?.rmatch_indices(&quoted).map(|(offset, _)| start + offset);
        found.find(is_case).map(|offset| self.position(offset))
    }
}
