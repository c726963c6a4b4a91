//! From paths and byte offsets to lines and columns.

use super::tree::{SyntaxKind, SyntaxNode, syntax_tree};
use crate::diagnostic::PathSegment;

/// Which part of an object's member a diagnostic points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MemberPart {
    Key,
    Value,
}

/// A path into a JSON text, and the part of the member there.
pub(crate) type JsonPlace = (Vec<PathSegment>, MemberPart);

/// The line and column of each place. A path that the text lacks leads to its longest prefix that the text has.
pub(crate) fn locate(text: &str, places: &[JsonPlace]) -> Vec<(usize, usize)> {
    let tree = syntax_tree(text);
    let lines = LineIndex::new(text);
    let offsets = places.iter().map(|(path, part)| tree.as_ref().map_or(0, |tree| offset_of(tree, path, *part)));
    offsets.map(|offset| lines.line_and_column(offset)).collect()
}

fn offset_of(node: &SyntaxNode<'_>, path: &[PathSegment], part: MemberPart) -> usize {
    let inner = match (&node.kind, path) {
        (SyntaxKind::Object(members), [PathSegment::Key(key), rest @ ..]) => {
            members.iter().find(|member| member.key.name == key.as_str()).map(|member| {
                if part == MemberPart::Key && rest.is_empty() {
                    member.key.span.start
                } else {
                    offset_of(&member.value, rest, part)
                }
            })
        }
        (SyntaxKind::Array(items), [PathSegment::Index(index), rest @ ..]) => {
            items.get(*index).map(|item| offset_of(item, rest, part))
        }
        _ => None,
    };
    inner.unwrap_or(node.span.start)
}

/// Turns byte offsets into lines and columns.
pub(crate) struct LineIndex<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, line_starts: std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    /// Both count from 1, and the column counts characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset);
        (line, self.text[self.line_starts[line - 1]..offset].chars().count() + 1)
    }
}
