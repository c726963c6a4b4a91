//! Cuts a script into words, strings and signs. Rhai's own parser keeps no byte offsets, and stops at an error.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Word,
    /// The inside of a string.
    Text,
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
        self.sort != Sort::Text && self.text == code
    }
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
