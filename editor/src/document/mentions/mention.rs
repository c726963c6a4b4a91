//! One occurrence of a symbol in a file, and its line and column.

use std::ops::Range;

use weft_engine::content::{PathSegment, ProjectFile};
use weft_engine::prelude::Diagnostic;

use super::symbol::Symbol;

/// What a mention does with its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MentionRole {
    Use,
    Definition,
    /// Sends a message.
    Sent,
    /// Handles a message.
    Handled,
    /// Gives a tag or a component to an entity.
    Given,
    /// Looks for a tag.
    Sought,
}

impl MentionRole {
    /// Whether such a mention is in vain unless another one answers it, as a handler answers a sender.
    pub fn needs_other_end(self) -> bool {
        matches!(self, Self::Sent | Self::Handled | Self::Sought)
    }
}

/// Where in its file a mention is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MentionLocation {
    /// In the text at this path.
    Value(Vec<PathSegment>),
    /// In the key that ends this path.
    Key(Vec<PathSegment>),
    /// In the source of a script or a table.
    Script,
}

/// One occurrence of a symbol's name in a file.
#[derive(Clone, Debug)]
pub struct Mention {
    pub symbol: Symbol,
    pub role: MentionRole,
    pub location: MentionLocation,
    /// The name's bytes in the text, the key or the script.
    pub range: Range<usize>,
}

/// The mentions as warnings with lines and columns, each of which quotes its line.
pub fn locate(file: &ProjectFile, mentions: &[Mention]) -> Vec<Diagnostic> {
    if mentions.is_empty() {
        return Vec::new();
    }
    let source = file.text().unwrap_or_default();
    let to_warning = |mention: &Mention| {
        let mut warning = Diagnostic::warning(file.path(), "");
        match &mention.location {
            MentionLocation::Value(path) | MentionLocation::Key(path) => warning.path.clone_from(path),
            MentionLocation::Script => {
                let before = &source[..mention.range.start];
                warning = warning.at((
                    before.matches('\n').count() + 1,
                    before.chars().rev().take_while(|letter| *letter != '\n').count() + 1,
                ));
            }
        }
        warning
    };
    let mut warnings: Vec<_> = mentions.iter().map(to_warning).collect();
    if mentions[0].location != MentionLocation::Script {
        warnings = file
            .locate(warnings)
            .into_iter()
            .map(|found| (found.position(), found))
            .map(|(at, found)| found.at(at))
            .collect();
    }
    let lines: Vec<_> = source.lines().collect();
    for warning in &mut warnings {
        const CONTEXT_CHARS: usize = 30;
        let line = lines.get(warning.line - 1).copied().unwrap_or_default();
        warning.text = line
            .chars()
            .skip(warning.column.saturating_sub(CONTEXT_CHARS))
            .take(2 * CONTEXT_CHARS)
            .collect::<String>()
            .trim()
            .to_owned();
    }
    warnings
}
