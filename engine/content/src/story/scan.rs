//! Finds its way around a line of Ink.

/// `text` with spaces in place of its comments, so that all else keeps its offset.
pub fn blank_ink_comments(text: &str) -> String {
    let mut blanked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let comment_length = if rest.starts_with("//") {
            rest.find(['\r', '\n']).unwrap_or(rest.len())
        } else if let Some(inside) = rest.strip_prefix("/*") {
            inside.find("*/").map_or(rest.len(), |end| end + "/**/".len())
        } else {
            0
        };
        if comment_length > 0 {
            let (comment, after) = rest.split_at(comment_length);
            blanked.extend(comment.bytes().map(|byte| if matches!(byte, b'\r' | b'\n') { byte as char } else { ' ' }));
            rest = after;
        } else {
            let length = if rest.starts_with("\\/") { 2 } else { letter.len_utf8() };
            blanked += &rest[..length];
            rest = &rest[length..];
        }
    }
    blanked
}

/// Each line with its offset and without its end, which is LF, CRLF or CR.
pub(super) fn lines_with_offsets(text: &str) -> Vec<(usize, &str)> {
    let mut lines = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        lines.push((start, &text[start..end]));
        start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
    }
    lines
}

/// The characters that are neither escaped nor inside braces, with their offsets. The outermost braces are among them.
pub(super) fn outer_chars(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut is_escaped) = (0_usize, false);
    text.char_indices().filter(move |&(_, letter)| {
        let was_escaped = is_escaped;
        is_escaped = letter == '\\' && !was_escaped;
        match letter {
            _ if was_escaped || is_escaped => false,
            '{' => {
                depth += 1;
                depth == 1
            }
            '}' => {
                depth = depth.saturating_sub(1);
                depth == 0
            }
            _ => depth == 0,
        }
    })
}

/// The first of the [`outer_chars`] at which `pattern` stands.
pub(super) fn find_outer(text: &str, pattern: &str) -> Option<usize> {
    outer_chars(text).map(|(offset, _)| offset).find(|&offset| text[offset..].starts_with(pattern))
}

/// The parts of `text` between the outer occurrences of `separator`.
pub(super) fn split_outer(text: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (offset, _) in outer_chars(text).filter(|(_, letter)| *letter == separator) {
        parts.push(&text[start..offset]);
        start = offset + separator.len_utf8();
    }
    parts.push(&text[start..]);
    parts
}

/// What is in the braces that `text` starts with, and what follows them.
pub(super) fn split_braces(text: &str) -> Option<(&str, &str)> {
    let end = find_outer(text, "}").filter(|_| text.starts_with('{'))?;
    Some((&text[1..end], &text[end + 1..]))
}

/// The first brace that has no partner in `text`.
pub(super) fn lone_brace(text: &str) -> Option<(usize, char)> {
    let mut open = None;
    for (offset, letter) in outer_chars(text) {
        match letter {
            '{' => open = Some((offset, letter)),
            '}' if open.take().is_none() => return Some((offset, letter)),
            _ => {}
        }
    }
    open
}

/// Where the divert or the thread at the end of a line starts.
pub(super) fn find_divert(text: &str) -> Option<usize> {
    [find_outer(text, "->"), find_outer(text, "<-")].into_iter().flatten().min()
}

/// The colon after a condition, if `text` starts with what can be one.
pub(super) fn find_condition_end(text: &str) -> Option<usize> {
    let mut is_quoted = false;
    for (offset, letter) in outer_chars(text) {
        let is_double_bar = || text[offset + 1..].starts_with('|') || text[..offset].ends_with('|');
        match letter {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            ':' => return Some(offset),
            '|' if !is_double_bar() => return None,
            _ => {}
        }
    }
    None
}

pub(super) fn is_name_char(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_char)
}

/// What follows `keyword` and a space at the start of a line.
pub(super) fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    line.strip_prefix(keyword).filter(|rest| rest.starts_with(char::is_whitespace)).map(str::trim)
}
