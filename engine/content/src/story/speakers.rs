//! Reads who speaks a line: `Name: text` or `Name (mood): text`.

use super::scan::{outer_chars, split_braces};

const MAX_NAME_LETTERS: usize = 32;
const MAX_NAME_WORDS: usize = 4;

/// The speaker that a line starts with, with any mood, and the rest of the line.
pub(super) fn split_speaker(line: &str) -> Option<(&str, &str)> {
    let (offset, colon) = outer_chars(line).find(|(_, letter)| matches!(letter, ':' | '：'))?;
    let (speaker, rest) = (line[..offset].trim(), &line[offset + colon.len_utf8()..]);
    let is_set_off = colon != ':' || rest.starts_with(char::is_whitespace);
    (is_set_off && !rest.trim().is_empty() && is_a_name(split_mood(speaker).0)).then(|| (speaker, rest.trim_start()))
}

/// The name and the mood in `Name (mood)`.
pub(super) fn split_mood(speaker: &str) -> (&str, &str) {
    let parts = speaker.strip_suffix(')').and_then(|inside| inside.rsplit_once('('));
    parts.filter(|_| !speaker.ends_with('}')).map_or((speaker, ""), |(name, mood)| (name.trim(), mood.trim()))
}

/// Tells `Captain of the Guard` from `The sign says`.
fn is_a_name(text: &str) -> bool {
    if let Some((inside, rest)) = split_braces(text) {
        return rest.is_empty() && !inside.contains([':', '|']);
    }
    let words: Vec<_> = text.split_whitespace().collect();
    let is_capitalised = |word: &str| !word.starts_with(char::is_lowercase);
    let is_sentence_mark = |letter: char| {
        letter.is_ascii_punctuation() && !matches!(letter, '\'' | '-' | '.' | '_' | '?' | '&')
            || matches!(letter, '。' | '，' | '、' | '！' | '“' | '„' | '«' | '「')
    };
    let has_fitting_words = match words[..] {
        [] => false,
        [word] => !word.chars().all(|letter| letter.is_ascii_digit()),
        [first, .., last] => words.len() <= MAX_NAME_WORDS && is_capitalised(first) && is_capitalised(last),
    };
    has_fitting_words && text.chars().count() <= MAX_NAME_LETTERS && !text.contains(is_sentence_mark)
}
