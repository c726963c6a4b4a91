//! Cuts any text, however broken, into the lexemes of a script. Rhai's own lexer keeps no byte offsets and no comments,
//! and stops at an error.

use std::ops::Range;

/// The signs of more than one character, each before any that it starts with.
const LONG_SIGNS: [&str; 27] = [
    "..=", "**=", "<<=", ">>=", "::", "..", "=>", "==", "!=", "<=", ">=", "&&", "||", "??", "?.", "?[", "#{", "**",
    "<<", ">>", "+=", "-=", "*=", "/=", "%=", "|=", "&=",
];

/// What a lexeme is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexemeKind {
    /// A name or a keyword.
    Word,
    Number,
    /// A whole string: quoted, raw, or a template with no code in it.
    Text,
    Char,
    /// The text of a template before, between or after its `${...}`.
    Template,
    Comment,
    /// An operator, a bracket, or any other character.
    Sign,
}

/// A piece of a script's source.
#[derive(Clone, Debug)]
pub struct Lexeme<'a> {
    pub kind: LexemeKind,
    /// The lexeme as written, with its quotes or comment marks.
    pub text: &'a str,
    /// Byte offset of `text` in the source.
    pub start: usize,
    /// The lengths of the opening and closing marks. A lexeme that is not closed has no closing mark.
    marks: (usize, usize),
}

impl<'a> Lexeme<'a> {
    /// The lexeme's bytes in the source.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The text between the quotes or comment marks, with escapes as written.
    pub fn inside(&self) -> &'a str {
        &self.text[self.marks.0..self.text.len() - self.marks.1]
    }

    /// The bytes of [`Lexeme::inside`] in the source.
    pub fn inside_range(&self) -> Range<usize> {
        self.start + self.marks.0..self.start + self.text.len() - self.marks.1
    }

    /// Whether a string or a block comment has its closing mark.
    pub fn is_closed(&self) -> bool {
        self.marks.1 > 0
    }
}

/// All of `source` but its blanks, in order.
pub fn lex(source: &str) -> Vec<Lexeme<'_>> {
    let mut lexemes = Vec::new();
    // For each open brace, whether it is the `${` of a template, whose text goes on after it.
    let mut braces = Vec::new();
    let mut is_in_template = false;
    let mut offset = 0;
    while let Some(first) = source[offset..].chars().next() {
        let rest = &source[offset..];
        let (kind, length, marks) = match first {
            '$' if rest.starts_with("${") => (LexemeKind::Sign, 2, (0, 0)),
            _ if is_in_template => template(rest, 0),
            _ if first.is_whitespace() || first == '\u{feff}' => {
                offset += first.len_utf8();
                continue;
            }
            '/' if rest.starts_with("//") => {
                (LexemeKind::Comment, rest.find(['\r', '\n']).unwrap_or(rest.len()), (2, 0))
            }
            '/' if rest.starts_with("/*") => block_comment(rest),
            '"' => quoted(rest, LexemeKind::Text),
            '\'' => quoted(rest, LexemeKind::Char),
            '`' => template(rest, 1),
            '#' if !rest.starts_with("#{") => raw_string(rest),
            '0'..='9' => (LexemeKind::Number, number_length(rest), (0, 0)),
            _ if is_word_char(first) => (LexemeKind::Word, word_length(rest), (0, 0)),
            _ => {
                let long = LONG_SIGNS.iter().find(|sign| rest.starts_with(**sign));
                (LexemeKind::Sign, long.map_or(first.len_utf8(), |sign| sign.len()), (0, 0))
            }
        };
        let text = &rest[..length];
        is_in_template = false;
        match (kind, text) {
            (LexemeKind::Sign, "{" | "#{" | "${") => braces.push(text == "${"),
            (LexemeKind::Sign, "}") => is_in_template = braces.pop() == Some(true),
            _ => {}
        }
        lexemes.push(Lexeme { kind, text, start: offset, marks });
        offset += length;
    }
    lexemes
}

/// Whether a name may hold this character. Rhai refuses letters beyond ASCII, but a word is best reported whole.
fn is_word_char(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// A lexeme's kind, its length, and the lengths of its marks.
type Scanned = (LexemeKind, usize, (usize, usize));

fn word_length(rest: &str) -> usize {
    rest.find(|letter| !is_word_char(letter)).unwrap_or(rest.len())
}

fn number_length(rest: &str) -> usize {
    let mut end = word_length(rest);
    // The dot of `1..5` or of `1.abs()` is no part of the number.
    if let Some(fraction) = rest[end..].strip_prefix('.')
        && !fraction.starts_with(|next: char| next == '.' || is_word_char(next) && !next.is_ascii_digit())
    {
        end += 1 + word_length(fraction);
    }
    if rest[..end].ends_with(['e', 'E'])
        && !rest.starts_with("0x")
        && let Some(exponent) = rest[end..].strip_prefix(['+', '-'])
    {
        end += 1 + word_length(exponent);
    }
    end
}

fn block_comment(rest: &str) -> Scanned {
    let bytes = rest.as_bytes();
    let mut depth = 0;
    let mut index = 0;
    while index < bytes.len() {
        match bytes[index..] {
            [b'/', b'*', ..] => depth += 1,
            [b'*', b'/', ..] if depth == 1 => return (LexemeKind::Comment, index + 2, (2, 2)),
            [b'*', b'/', ..] => depth -= 1,
            _ => {
                index += 1;
                continue;
            }
        }
        index += 2;
    }
    (LexemeKind::Comment, rest.len(), (2, 0))
}

/// A string or character that is not closed ends with its line, so the lines below keep their meaning.
fn quoted(rest: &str, kind: LexemeKind) -> Scanned {
    let bytes = rest.as_bytes();
    let quote = bytes[0];
    let mut index = 1;
    while index < bytes.len() {
        index += match bytes[index..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] | [b'"', b'"', ..] if bytes[index] == b'\\' || kind == LexemeKind::Text => 2,
            [b'\r' | b'\n', ..] => return (kind, index, (1, 0)),
            [byte, ..] if byte == quote => return (kind, index + 1, (1, 1)),
            _ => 1,
        };
    }
    (kind, rest.len(), (1, 0))
}

/// The text of a template up to its end or its next `${`. `opening` is 1 at the first backtick, and 0 after a `}`.
fn template(rest: &str, opening: usize) -> Scanned {
    let bytes = rest.as_bytes();
    let last_kind = if opening == 1 { LexemeKind::Text } else { LexemeKind::Template };
    let mut index = opening;
    while index < bytes.len() {
        index += match bytes[index..] {
            [b'\\', b'$', b'{', ..] => 3,
            [b'`', b'`', ..] => 2,
            [b'`', ..] => return (last_kind, index + 1, (opening, 1)),
            [b'$', b'{', ..] => return (LexemeKind::Template, index, (opening, 0)),
            _ => 1,
        };
    }
    (last_kind, rest.len(), (opening, 0))
}

/// A string such as `##"..."##`, or else the stray `#` signs.
fn raw_string(rest: &str) -> Scanned {
    let hashes = rest.len() - rest.trim_start_matches('#').len();
    let Some(body) = rest[hashes..].strip_prefix('"') else { return (LexemeKind::Sign, hashes, (0, 0)) };
    let mark = hashes + 1;
    match body.find(&format!("\"{}", &rest[..hashes])) {
        Some(length) => (LexemeKind::Text, length + 2 * mark, (mark, mark)),
        None => (LexemeKind::Text, rest.len(), (mark, 0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_literal_and_comment_is_one_lexeme() {
        let examples: [(&str, &[&str]); 9] = [
            ("1..=5 1.5e-3 2.abs 0xfe-1 3.", &["1", "..=", "5", "1.5e-3", "2", ".", "abs", "0xfe", "-", "1", "3."]),
            ("a /* b /* c */ d */ e // f\r\ng", &["a", "/* b /* c */ d */", "e", "// f", "g"]),
            (r#""a\"b" "c""d" '"' '\''"#, &[r#""a\"b""#, r#""c""d""#, r#"'"'"#, r"'\''"]),
            ("\"open\nx \"a\\\n b\"", &["\"open", "x", "\"a\\\n b\""]),
            (r###"##"a"#b"## #{ }"###, &[r###"##"a"#b"##"###, "#{", "}"]),
            (
                "`a ${ #{ b: `c` } } d${e}${f}`",
                &["`a ", "${", "#{", "b", ":", "`c`", "}", "}", " d", "${", "e", "}", "${", "f", "}", "`"],
            ),
            ("`a``b \\${c}` d", &["`a``b \\${c}`", "d"]),
            ("a?.b?[0] ?? m::n", &["a", "?.", "b", "?[", "0", "]", "??", "m", "::", "n"]),
            ("\"\\é\" é🦇 /*/", &["\"\\é\"", "é", "🦇", "/*/"]),
        ];
        for (source, expected) in examples {
            assert_eq!(Vec::from_iter(lex(source).iter().map(|lexeme| lexeme.text)), expected);
        }
    }
}
