//! Cuts a script into words, strings and signs. Rhai's own parser keeps no byte offsets, and stops at an error.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Word,
    /// The inside of a string.
    Text,
    /// The text of a template before its first `${`.
    Opening,
    Sign,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub sort: Sort,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is(&self, code: &str) -> bool {
        matches!(self.sort, Sort::Word | Sort::Sign) && self.text == code
    }
}

/// The tokens, with each use of a constant that holds text replaced by the token of that text.
pub fn with_constants(source: &str) -> Vec<Token<'_>> {
    let written = tokens(source);
    let mut constants = BTreeMap::new();
    for window in written.windows(5) {
        if let [keyword, name, _, text, end] = window
            && keyword.is("const")
            && text.sort == Sort::Text
            && end.is(";")
        {
            constants.insert(name.text, *text);
        }
    }
    let mut all: Vec<Token<'_>> = Vec::new();
    for token in written {
        let is_variable =
            token.sort == Sort::Word && all.last().is_none_or(|before| !before.is("const") && !before.is("."));
        let text = constants.get(token.text).filter(|_| is_variable);
        if text.is_some()
            && matches!(all[..], [.., module, one, two] if module.is("global") && one.is(":") && two.is(":"))
        {
            all.truncate(all.len() - 3);
        }
        all.push(*text.unwrap_or(&token));
    }
    all
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    // For each open brace, whether it is the `${` of a template, whose text goes on after it.
    let mut braces = Vec::new();
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let until = |end: &str| rest[1..].find(end).map_or(rest.len(), |found| 1 + found + end.len());
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut push = |sort, range: Range<usize>| {
            tokens.push(Token { sort, text: &rest[range.clone()], start: at + range.start })
        };
        at += match first {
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
                push(Sort::Text, 1..end);
                (end + 1).min(rest.len())
            }
            '`' | '}' if first == '`' || braces.last() == Some(&true) => {
                braces.pop_if(|_| first == '}');
                let (end, code) = (until("`"), until("${"));
                if first == '`' && code < end {
                    push(Sort::Opening, 1..code - "${".len());
                } else if first == '`' && end > 1 && rest[..end].ends_with('`') {
                    push(Sort::Text, 1..end - 1);
                }
                braces.extend((code < end).then_some(true));
                end.min(code)
            }
            _ if is_word(first) => {
                let end = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
                push(Sort::Word, 0..end);
                end
            }
            _ => {
                match first {
                    '{' => braces.push(false),
                    '}' => _ = braces.pop(),
                    _ => {}
                }
                if !first.is_whitespace() && first != '?' {
                    push(Sort::Sign, 0..first.len_utf8());
                }
                first.len_utf8()
            }
        };
    }
    tokens
}

/// The index of the bracket that closes the one at `open`.
pub fn closing(tokens: &[Token<'_>], open: usize) -> Option<usize> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().skip(open) {
        depth += bracket_step(token);
        if depth <= 0 {
            return (at > open).then_some(at);
        }
    }
    None
}

fn bracket_step(token: &Token<'_>) -> i32 {
    let is_any = |signs: [&str; 3]| signs.iter().any(|sign| token.is(sign));
    i32::from(is_any(["(", "[", "{"])) - i32::from(is_any([")", "]", "}"]))
}

/// The text at `at`, unless it is only a part of an expression.
pub fn whole_text<'a, 'b>(tokens: &'a [Token<'b>], at: usize) -> Option<&'a Token<'b>> {
    let is_joined = |side: Option<&Token<'_>>| side.is_some_and(|sign| sign.is("+") || sign.is("."));
    let before = at.checked_sub(1).and_then(|before| tokens.get(before));
    tokens.get(at).filter(|text| text.sort == Sort::Text && !is_joined(before) && !is_joined(tokens.get(at + 1)))
}

/// The texts that the expression in `range` is set to, is compared with, or meets as the cases of a `switch`.
pub fn operands<'a, 'b>(tokens: &'a [Token<'b>], range: Range<usize>) -> Vec<&'a Token<'b>> {
    let is_operator = |sign: &&Token<'_>| sign.is("=") || sign.is("!");
    let (before, after) = (&tokens[..range.start], &tokens[range.end..]);
    let (signs_before, signs_after) =
        (before.iter().rev().take_while(is_operator).count(), after.iter().take_while(is_operator).count());
    let mut texts = Vec::new();
    if signs_after > 0 {
        texts.extend(whole_text(tokens, range.end + signs_after));
    } else if signs_before == 2 && after.first().is_none_or(|next| !next.is(".") && !next.is("+")) {
        texts.extend(range.start.checked_sub(3).and_then(|at| whole_text(tokens, at)));
    }
    if before.last().is_some_and(|word| word.is("switch")) && after.first().is_some_and(|open| open.is("{")) {
        let (body, mut depth) = (&tokens[range.end..closing(tokens, range.end).unwrap_or(range.end)], 0);
        for (at, token) in body.iter().enumerate() {
            depth += bracket_step(token);
            let is_case = match body[at + 1..] {
                [sign, ..] if sign.is("|") || sign.is("if") => true,
                [one, two, ..] => one.is("=") && two.is(">"),
                _ => false,
            };
            if depth == 1 && token.sort == Sort::Text && is_case && !body[at - 1].is("=") {
                texts.push(token);
            }
        }
    }
    texts
}
