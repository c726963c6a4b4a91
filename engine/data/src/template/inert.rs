//! Keeps a player's text from being read as a template, wherever it is copied to.
//!
//! An invisible mark follows each bracket that could begin a tag or a placeholder. Being part of the text, it lasts
//! through concatenation, saves, settings and the network. Text that could mean nothing gets no mark.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::markup::MarkupKind;
use crate::schema::{FieldSchema, Hint, Value};

/// U+2063, the invisible separator.
pub(super) const INERT_MARK: char = '\u{2063}';

/// `text` such that a template shows it as it is, whatever stands before and after it.
pub fn inert(text: &str) -> Cow<'_, str> {
    let mut result = String::new();
    // It may follow a bracket or a brace that is not its own.
    if spells_tag(text, false) || text.starts_with('}') {
        result.push(INERT_MARK);
    }
    let mut copied = 0;
    for (index, bracket) in text.match_indices(['[', '{', '}', '\\']) {
        let rest = &text[index + 1..];
        let is_live = match bracket {
            _ if rest.starts_with(INERT_MARK) => false,
            "[" => spells_tag(rest, true),
            "{" => !rest.find(['{', '}', '.', '@', ':']).is_some_and(|end| rest[end..].starts_with('}')),
            "}" => rest.starts_with('}'),
            _ => rest.trim_start().is_empty() || rest.starts_with('['),
        };
        if is_live {
            result += &text[copied..=index];
            result.push(INERT_MARK);
            copied = index + 1;
        }
    }
    if result.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(result + &text[copied..]) }
}

/// `text` without the marks that [`inert`] adds.
pub fn as_typed(text: &str) -> Cow<'_, str> {
    if text.contains(INERT_MARK) { Cow::Owned(text.replace(INERT_MARK, "")) } else { Cow::Borrowed(text) }
}

/// The order of two texts without the marks that [`inert`] adds.
pub fn compare_as_typed(one: &str, other: &str) -> Ordering {
    let is_typed = |letter: &char| *letter != INERT_MARK;
    if one == other { Ordering::Equal } else { one.chars().filter(is_typed).cmp(other.chars().filter(is_typed)) }
}

/// Makes the value of `field` inert, if a player has typed it.
pub fn guard_typed(field: &FieldSchema, value: &mut Value) {
    if field.hint == Some(Hint::Typed)
        && let Value::Text(text) = value
        && let Cow::Owned(marked) = inert(text)
    {
        *text = marked.into();
    }
}

/// Whether `text` after a `[` would be a tag, even once a script has changed its case or dropped its spaces.
/// `may_go_on` also counts what more text could make a tag of.
fn spells_tag(text: &str, may_go_on: bool) -> bool {
    const MAX_NAME_LETTERS: usize = 7;
    let mut word = String::new();
    for letter in text.chars().filter(|letter| !letter.is_whitespace()).take(MAX_NAME_LETTERS) {
        if letter == '=' || letter == ']' {
            return MarkupKind::ALL.iter().any(|kind| kind.name() == word.trim_start_matches('/'));
        }
        word.extend(letter.to_lowercase());
    }
    may_go_on && MarkupKind::ALL.iter().any(|kind| kind.name().starts_with(word.trim_start_matches('/')))
}
