//! The names of the project that an Ink file writes as literals. They are checked, and follow a rename.

use std::ops::Range;

use weft_data::schema::Value;

use super::compiled::StoryFunction;
use super::scan::{after_keyword, blank_ink_comments, is_name_char, lines_with_offsets};

/// What a name in an Ink file is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoryNameKind {
    /// The file after `INCLUDE`.
    Include,
    /// The first value of a call: the path of a field, or a message.
    Argument(StoryFunction),
}

/// A name in an Ink file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoryName {
    /// What it names.
    pub kind: StoryNameKind,
    /// Its bytes in the file's text.
    pub range: Range<usize>,
    /// Its line and column, from 1.
    pub position: (usize, usize),
}

/// The names in the text of an Ink file. `is_hidden` tells the functions that the writer has defined himself.
pub fn story_names(text: &str, is_hidden: impl Fn(&str) -> bool) -> Vec<StoryName> {
    let mut names = Vec::new();
    for (index, (start, line)) in lines_with_offsets(&blank_ink_comments(text)).into_iter().enumerate() {
        let mut found = |kind, offset: usize, length: usize| {
            let position = (index + 1, line[..offset].chars().count() + 1);
            names.push(StoryName { kind, range: start + offset..start + offset + length, position });
        };
        if let Some(path) = after_keyword(line.trim(), "INCLUDE") {
            found(StoryNameKind::Include, line.trim_end().len() - path.len(), path.len());
            continue;
        }
        for (open, _) in line.match_indices('(').filter(|_| line.contains(['~', '{', '>', '<'])) {
            let before = line[..open].trim_end();
            let called = &before[before.trim_end_matches(is_name_char).len()..];
            if let Some(function) = StoryFunction::named(called).filter(|_| !is_hidden(called))
                && let Some(quoted) = line[open + 1..].trim_start().strip_prefix('"')
                && let Some((literal, after)) = quoted.split_once('"')
                && after.trim_start().starts_with([',', ')'])
                && !literal.contains('{')
            {
                found(StoryNameKind::Argument(function), line.len() - quoted.len(), literal.len());
            }
        }
    }
    names
}

/// The second and last value of a call, if it is a literal. `rest` starts with the quote that ends the first.
pub(super) fn second_literal(rest: &str) -> Option<Value> {
    let written = rest.strip_prefix('"')?.trim_start().strip_prefix(',')?.lines().next()?.split_once(')')?.0.trim();
    match written.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')) {
        Some(text) => (!text.contains(['"', '{', '\\'])).then(|| text.into()),
        None => written.parse().map(Value::Bool).ok().or_else(|| written.parse().map(Value::Int).ok()),
    }
}
