//! Cuts a script into words, strings and punctuation. Rhai's own parser keeps no byte offsets, and stops at an error.

use std::ops::Range;

/// What a token is.
#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    /// The inside of a string.
    Text,
    /// The text of a template before its first `${`.
    TemplateStart,
    Punctuation,
}

/// A piece of a script's source.
#[derive(Clone, Copy)]
pub struct ScriptToken<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Byte offset of `text` in the source.
    pub start: usize,
}

impl ScriptToken<'_> {
    /// Whether the token is this word or punctuation mark. A string never is.
    pub fn is(&self, code: &str) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Punctuation) && self.text == code
    }
}

/// The tokens of a script, without comments, blanks and `?`.
pub fn tokens(source: &str) -> Vec<ScriptToken<'_>> {
    let mut tokens = Vec::new();
    let mut offset = 0;
    // For each open brace, whether it is the `${` of a template, whose text goes on after it.
    let mut braces = Vec::new();
    while let Some(first) = source[offset..].chars().next() {
        let rest = &source[offset..];
        let until = |end: &str| rest[1..].find(end).map_or(rest.len(), |found| 1 + found + end.len());
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut push = |kind, range: Range<usize>| {
            tokens.push(ScriptToken { kind, text: &rest[range.clone()], start: offset + range.start })
        };
        offset += match first {
            '/' if rest.starts_with("//") => until("\n"),
            '/' if rest.starts_with("/*") => until("*/"),
            '"' | '\'' => {
                let mut is_escaped = false;
                let end = rest[1..].find(|letter| {
                    let was_escaped = is_escaped;
                    is_escaped = letter == '\\' && !was_escaped;
                    letter == first && !was_escaped
                });
                let end = end.map_or(rest.len(), |end| end + 1);
                push(TokenKind::Text, 1..end);
                (end + 1).min(rest.len())
            }
            '`' | '}' if first == '`' || braces.last() == Some(&true) => {
                if first == '}' {
                    braces.pop();
                }
                let end = until("`");
                let code = until("${");
                if first == '`' && code < end {
                    push(TokenKind::TemplateStart, 1..code - "${".len());
                } else if first == '`' && end > 1 && rest[..end].ends_with('`') {
                    push(TokenKind::Text, 1..end - 1);
                }
                if code < end {
                    braces.push(true);
                }
                end.min(code)
            }
            _ if is_word(first) => {
                let end = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
                push(TokenKind::Word, 0..end);
                end
            }
            _ => {
                match first {
                    '{' => braces.push(false),
                    '}' => {
                        braces.pop();
                    }
                    _ => {}
                }
                if !first.is_whitespace() && first != '?' {
                    push(TokenKind::Punctuation, 0..first.len_utf8());
                }
                first.len_utf8()
            }
        };
    }
    tokens
}
