//! Colours Ink, so that its logic stands out from what is said.

use std::ops::Range;

use weft_engine::content::blank_ink_comments;

use super::highlight::{HighlightKind, highlight};

const KEYWORDS: [&str; 6] = ["VAR ", "CONST ", "LIST ", "INCLUDE ", "EXTERNAL ", "TODO:"];

type InkSpans = Vec<(Range<usize>, HighlightKind)>;

/// Like [`highlight`], for the text of an Ink file.
pub fn highlight_ink(source: &str) -> InkSpans {
    let blanked = blank_ink_comments(source);
    let mut spans = Vec::new();
    let mut start = 0;
    for line in blanked.split_inclusive('\n') {
        // Only a comment makes the two differ.
        let mut differing = (start..start + line.len()).filter(|&at| blanked.as_bytes()[at] != source.as_bytes()[at]);
        let first = differing.next();
        let comment = first.map(|first| first..differing.next_back().unwrap_or(first) + 1);
        let mut of_line = Vec::new();
        add_line(line.trim(), start + line.len() - line.trim_start().len(), &mut of_line);
        if let Some(comment) = comment {
            of_line.retain(|(span, _)| span.end <= comment.start || span.start >= comment.end);
            of_line.push((comment, HighlightKind::Comment));
        }
        of_line.sort_by_key(|(span, _)| span.start);
        spans.extend(of_line.into_iter().filter(|(span, _)| !span.is_empty()));
        start += line.len();
    }
    spans
}

fn add_line(line: &str, start: usize, spans: &mut InkSpans) {
    let keyword = KEYWORDS.into_iter().chain(["~"]).find(|keyword| line.starts_with(keyword));
    if line.starts_with('=') {
        spans.push((start..start + line.len(), HighlightKind::Function));
    } else if let Some(keyword) = keyword {
        let after = start + keyword.len();
        spans.push((start..after, HighlightKind::Keyword));
        if !matches!(keyword, "INCLUDE " | "TODO:") {
            let code = highlight(&line[keyword.len()..]).into_iter();
            spans.extend(code.map(|(span, kind)| (after + span.start..after + span.end, kind)));
        }
    } else {
        let signs = line.len() - line.trim_start_matches(['*', '+', '-', ' ', '\t']).len();
        let signs = if line[signs..].starts_with('>') { signs.saturating_sub(1) } else { signs };
        spans.push((start..start + signs, HighlightKind::Keyword));
        add_text(&line[signs..], start + signs, spans);
    }
}

fn add_text(text: &str, start: usize, spans: &mut InkSpans) {
    let is_name = |name: &&str| name.split(' ').count() <= 3 && !name.contains(['{', '}', '[', '#', '>', '<', '\\']);
    let mut next = text.split_once(": ").map(|(name, _)| name).filter(is_name).map_or(0, |name| name.len() + 1);
    spans.push((start..start + next, HighlightKind::Member));
    while let Some(letter) = text[next..].chars().next() {
        let rest = &text[next..];
        let until = |ends: &[char]| rest[1..].find(ends).map_or(rest.len(), |length| length + 1);
        let (length, kind) = match letter {
            '\\' => (rest.chars().take(2).map(char::len_utf8).sum(), None),
            '#' => (until(&['}', ']']), Some(HighlightKind::Comment)),
            '-' | '<' if rest.starts_with("->") || rest.starts_with("<-") => {
                (until(&['}', '|', '#']), Some(HighlightKind::Function))
            }
            '<' if rest.starts_with("<>") => (2, Some(HighlightKind::Keyword)),
            '{' if !rest[until(&[':', '}', '|', '{'])..].starts_with(['|', '{']) => {
                spans.push((start + next + 1..start + next + until(&[':', '}']), HighlightKind::Constant));
                (until(&[':', '}']), None)
            }
            '|' => (1, Some(HighlightKind::Keyword)),
            _ => (letter.len_utf8(), None),
        };
        spans.extend(kind.map(|kind| (start + next..start + next + length, kind)));
        next += length;
    }
}
