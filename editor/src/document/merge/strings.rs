//! Merges a file of translations by message, so that changes to neighbouring lines, and new keys at the end, do not clash.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use weft_engine::content::{ProjectFile, StringFile};
use weft_engine::prelude::Name;

use crate::document::text::with_text;

/// A version of the file, as its messages and what lies between them.
struct MessageBlocks<'a> {
    text: &'a str,
    /// Each message with its comment and its attributes, without the last line end.
    blocks: BTreeMap<Name, Range<usize>>,
}

impl<'a> MessageBlocks<'a> {
    /// `None` for a file that is no text, or has a key twice.
    fn of(file: &'a Arc<ProjectFile>) -> Option<Self> {
        let parsed = StringFile::parse(file);
        let mut blocks = BTreeMap::new();
        for head in parsed.entries.iter().filter(|entry| !entry.key.contains('.')) {
            let end = parsed.message(&head.key).last()?.value.end;
            if blocks.insert(head.key.clone(), head.comment.start..end).is_some() {
                return None;
            }
        }
        Some(Self { text: file.text().ok()?, blocks })
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        Some(&self.text[self.blocks.get(key)?.clone()])
    }

    fn in_order(&self) -> Vec<(&Name, Range<usize>)> {
        let mut blocks: Vec<_> = self.blocks.iter().map(|(key, range)| (key, range.clone())).collect();
        blocks.sort_by_key(|(_, range)| range.start);
        blocks
    }

    /// The lines that are not blank and belong to no message.
    fn loose_lines(&self) -> Vec<&'a str> {
        let (mut lines, mut start) = (Vec::new(), 0);
        for block in self.in_order().into_iter().map(|(_, range)| range).chain(std::iter::once(self.text.len()..0)) {
            lines.extend(self.text[start..block.start].lines().filter(|line| !line.trim().is_empty()));
            start = block.end;
        }
        lines
    }
}

/// Their version with our changes to messages. `None` if both have changed one message, or we have changed anything else.
pub(super) fn merge(
    base: Option<&Arc<ProjectFile>>,
    ours: &Arc<ProjectFile>,
    theirs: &Arc<ProjectFile>,
) -> Option<Arc<ProjectFile>> {
    let empty = ProjectFile::new(ours.path(), "");
    let [base, own, other] = [base.unwrap_or(&empty), ours, theirs].map(MessageBlocks::of);
    let (base, own, other) = (base?, own?, other?);
    let is_same = |one: Option<&str>, other: Option<&str>| match one.zip(other) {
        Some((one, other)) => one.lines().eq(other.lines()),
        None => one == other,
    };
    let clashes = |key: &Name| {
        let [base, own, other] = [&base, &own, &other].map(|version| version.get(key));
        !is_same(base, own) && !is_same(base, other) && !is_same(own, other)
    };
    if base.loose_lines() != own.loose_lines() || base.blocks.keys().chain(own.blocks.keys()).any(clashes) {
        return None;
    }
    let line_end = if other.text.contains("\r\n") { "\r\n" } else { "\n" };
    let with_their_ends = |block: &str| Vec::from_iter(block.lines()).join(line_end);
    let (mut text, mut copied) = (String::new(), 0);
    for (key, range) in other.in_order().into_iter().filter(|(key, _)| !is_same(base.get(key), own.get(key))) {
        text += &other.text[copied..range.start];
        copied = range.end;
        match own.get(key) {
            Some(block) => text += &with_their_ends(block),
            None => copied += other.text[copied..].find('\n').map_or(0, |length| length + 1),
        }
    }
    text += &other.text[copied..];
    for (key, range) in own.in_order() {
        if base.get(key).is_none() && other.get(key).is_none() {
            if !text.is_empty() && !text.ends_with('\n') {
                text += line_end;
            }
            if text.lines().next_back().is_some_and(|last| last.starts_with('#')) {
                text += line_end;
            }
            text += &(with_their_ends(&own.text[range]) + line_end);
        }
    }
    Some(with_text(theirs, &text))
}
