//! Sorts a script's text into the kinds that an editor colours.

use std::ops::Range;

use weft_engine::content::GAME_ID;

use super::keywords::keyword_help;
use crate::document::{Lexeme, LexemeKind, lex};

/// What a stretch of a script is coloured as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HighlightKind {
    /// A keyword, `this` or `game`.
    Keyword,
    Comment,
    /// A string, a character, or the text of a template.
    Text,
    Number,
    /// The name of a function, where it is declared or called.
    Function,
    /// A name after a dot, or a key of a map.
    Member,
    /// `true`, `false`, or a name in capitals.
    Constant,
    /// The name of a shared script, before `::`.
    Module,
}

/// The coloured stretches of `source` as byte ranges, in order and with no overlap. Variables and signs are left out.
pub fn highlight(source: &str) -> Vec<(Range<usize>, HighlightKind)> {
    let lexemes = lex(source);
    let mut spans = Vec::new();
    let mut before = "";
    for (index, lexeme) in lexemes.iter().enumerate() {
        let is_code = |lexeme: &&Lexeme<'_>| lexeme.kind != LexemeKind::Comment;
        let kind = match lexeme.kind {
            LexemeKind::Comment => {
                spans.push((lexeme.range(), HighlightKind::Comment));
                continue;
            }
            LexemeKind::Text | LexemeKind::Char | LexemeKind::Template => Some(HighlightKind::Text),
            LexemeKind::Number => Some(HighlightKind::Number),
            LexemeKind::Sign => None,
            LexemeKind::Word => kind_of_word(
                before,
                lexeme.text,
                lexemes[index + 1..].iter().find(is_code).map_or("", |next| next.text),
            ),
        };
        if let Some(kind) = kind {
            spans.push((lexeme.range(), kind));
        }
        before = lexeme.text;
    }
    spans
}

fn kind_of_word(before: &str, word: &str, after: &str) -> Option<HighlightKind> {
    Some(match (before, word, after) {
        (_, "true" | "false", _) => HighlightKind::Constant,
        _ if keyword_help(word).is_some() => HighlightKind::Keyword,
        // Shaders are coloured as scripts are. A script cannot have a variable of this name.
        (_, "var", _) => HighlightKind::Keyword,
        ("fn", ..) | (.., "(") => HighlightKind::Function,
        ("." | "?.", ..) | (.., ":") => HighlightKind::Member,
        (.., "::") => HighlightKind::Module,
        (_, GAME_ID, _) => HighlightKind::Keyword,
        _ if word.contains(char::is_uppercase) && !word.contains(char::is_lowercase) => HighlightKind::Constant,
        _ => return None,
    })
}
