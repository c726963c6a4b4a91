//! A script's words, strings and single punctuation marks, in which the search for mentions matches its patterns.

use super::lexer::{LexemeKind, lex};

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
    // For each open brace, whether it belongs to a template. Such a brace is no token.
    let mut braces = Vec::new();
    for lexeme in lex(source) {
        let kind = match lexeme.kind {
            LexemeKind::Word | LexemeKind::Number => TokenKind::Word,
            LexemeKind::Text | LexemeKind::Char => TokenKind::Text,
            LexemeKind::Template if lexeme.inside_range().start > lexeme.start => TokenKind::TemplateStart,
            LexemeKind::Template | LexemeKind::Comment => continue,
            LexemeKind::Sign => {
                if lexeme.text.ends_with('{') {
                    braces.push(lexeme.text == "${");
                }
                if lexeme.text != "${" && (lexeme.text != "}" || braces.pop() != Some(true)) {
                    for (index, text) in lexeme.text.match_indices(|sign| sign != '?') {
                        tokens.push(ScriptToken { kind: TokenKind::Punctuation, text, start: lexeme.start + index });
                    }
                }
                continue;
            }
        };
        tokens.push(ScriptToken { kind, text: lexeme.inside(), start: lexeme.inside_range().start });
    }
    tokens
}
