//! A script's words, strings and single punctuation marks, in which the search for mentions matches its patterns.

use std::collections::BTreeMap;
use std::ops::Range;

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
    /// The token's bytes in the source.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether the token is this word or punctuation mark. A string never is.
    pub fn is(&self, code: &str) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Punctuation) && self.text == code
    }
}

/// The tokens, with each use of a constant that holds text replaced by the token of that text.
pub fn with_constants(source: &str) -> Vec<ScriptToken<'_>> {
    let written = tokens(source);
    let mut constants = BTreeMap::new();
    for window in written.windows(5) {
        if let [keyword, name, _, text, end] = window
            && keyword.is("const")
            && text.kind == TokenKind::Text
            && end.is(";")
        {
            constants.insert(name.text, *text);
        }
    }
    let mut all: Vec<ScriptToken<'_>> = Vec::new();
    for token in written {
        let is_variable =
            token.kind == TokenKind::Word && all.last().is_none_or(|before| !before.is("const") && !before.is("."));
        let text = if is_variable { constants.get(token.text) } else { None };
        if text.is_some()
            && matches!(all[..], [.., module, one, two] if module.is("global") && one.is(":") && two.is(":"))
        {
            all.truncate(all.len() - 3);
        }
        all.push(*text.unwrap_or(&token));
    }
    all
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

/// The index of the bracket that closes the bracket at `open`.
pub fn closing_bracket(tokens: &[ScriptToken<'_>], open: usize) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(open) {
        depth += depth_change(token);
        if depth <= 0 {
            return (index > open).then_some(index);
        }
    }
    None
}

fn depth_change(token: &ScriptToken<'_>) -> i32 {
    let is_any = |signs: [&str; 3]| signs.iter().any(|sign| token.is(sign));
    i32::from(is_any(["(", "[", "{"])) - i32::from(is_any([")", "]", "}"]))
}

/// The string at `index`, unless it is only a part of an expression.
pub fn whole_text<'a, 'b>(tokens: &'a [ScriptToken<'b>], index: usize) -> Option<&'a ScriptToken<'b>> {
    let is_joined = |side: Option<&ScriptToken<'_>>| side.is_some_and(|sign| sign.is("+") || sign.is("."));
    let before = index.checked_sub(1).and_then(|before| tokens.get(before));
    tokens
        .get(index)
        .filter(|text| text.kind == TokenKind::Text && !is_joined(before) && !is_joined(tokens.get(index + 1)))
}

/// The strings that the expression in `range` is set to, is compared with, or meets as the cases of a `switch`.
pub fn operands<'a, 'b>(tokens: &'a [ScriptToken<'b>], range: Range<usize>) -> Vec<&'a ScriptToken<'b>> {
    let is_operator = |sign: &&ScriptToken<'_>| sign.is("=") || sign.is("!");
    let before = &tokens[..range.start];
    let after = &tokens[range.end..];
    let signs_before = before.iter().rev().take_while(is_operator).count();
    let signs_after = after.iter().take_while(is_operator).count();
    let mut texts = Vec::new();
    if signs_after > 0 {
        texts.extend(whole_text(tokens, range.end + signs_after));
    } else if signs_before == 2 && after.first().is_none_or(|next| !next.is(".") && !next.is("+")) {
        texts.extend(range.start.checked_sub(3).and_then(|index| whole_text(tokens, index)));
    }
    if before.last().is_some_and(|word| word.is("switch")) && after.first().is_some_and(|open| open.is("{")) {
        let body = &tokens[range.end..closing_bracket(tokens, range.end).unwrap_or(range.end)];
        let mut depth = 0;
        for (index, token) in body.iter().enumerate() {
            depth += depth_change(token);
            let is_case = match body[index + 1..] {
                [sign, ..] if sign.is("|") || sign.is("if") => true,
                [one, two, ..] => one.is("=") && two.is(">"),
                _ => false,
            };
            if depth == 1 && token.kind == TokenKind::Text && is_case && !body[index - 1].is("=") {
                texts.push(token);
            }
        }
    }
    texts
}
