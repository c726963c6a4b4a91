//! Finds a text in another.

use std::ops::Range;

/// Each occurrence of `wanted` in `text`, in order and without overlaps.
pub fn find_all(text: &str, wanted: &str, matches_case: bool) -> Vec<Range<usize>> {
    let find = |text: &str, wanted: &str| text.match_indices(wanted).map(|(at, _)| at..at + wanted.len()).collect();
    match (wanted, matches_case) {
        ("", _) => Vec::new(),
        (_, true) => find(text, wanted),
        (_, false) => find(&fold_case(text), &fold_case(wanted)),
    }
}

/// Lowers each letter whose small form has as many bytes, so that all offsets stay valid.
fn fold_case(text: &str) -> String {
    let fold = |letter: char| letter.to_lowercase().next().filter(|small| small.len_utf8() == letter.len_utf8());
    text.chars().map(|letter| fold(letter).unwrap_or(letter)).collect()
}
