//! Converts between a text as a cell shows it, and as Fluent writes it after the `=`.

use weft_engine::content::{ProjectFile, StringFile, brace_balance};

/// What Fluent takes for syntax at the start of a further line.
const LINE_STARTS: [char; 3] = ['[', '*', '.'];

/// The text without its indentation, and without the quotes that only the start of a line needs.
pub(super) fn cell_of(written: &str) -> String {
    let mut lines = written.lines().map(|line| line.trim_end_matches([' ', '\r']));
    let first = lines.next().unwrap_or_default().trim_start_matches(' ');
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let filled = || lines.clone().filter(|line| !line.is_empty());
    // The lines of variants and of closing braces may be indented in any way.
    let of_text = filled().filter(|line| !line.trim_start().starts_with(['[', '*', '}']));
    let common = of_text.map(indent_of).min().or_else(|| filled().map(indent_of).min()).unwrap_or(0);
    let mut open_braces = brace_balance(first);
    let mut cell = first.to_owned();
    for line in lines {
        let line = &line[common.min(indent_of(line))..];
        let quoted = line.strip_prefix("{\"").and_then(|rest| rest.split_once("\"}"));
        let is_start = |start: &str| start.trim_start_matches(' ').strip_prefix(LINE_STARTS) == Some("");
        match quoted.filter(|(start, _)| open_braces <= 0 && is_start(start)) {
            Some((start, rest)) => cell += &format!("\n{start}{rest}"),
            None => cell += &format!("\n{line}"),
        }
        open_braces += brace_balance(line);
    }
    cell.trim_start_matches('\n').into()
}

/// A typed or imported text as a cell can hold it: Fluent drops the blanks around a text.
pub(super) fn tidied(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "");
    let text = Vec::from_iter(text.lines().map(|line| line.trim_end_matches(' '))).join("\n");
    if text.trim().is_empty() { String::new() } else { text.trim_matches([' ', '\n']).into() }
}

/// What follows the `=`. A text of several lines starts on a line of its own.
pub(super) fn written_form(cell: &str, indent: &str, line_end: &str) -> String {
    if cell.is_empty() {
        return String::new();
    } else if !cell.contains('\n') {
        return format!(" {cell}");
    }
    let (mut written, mut open_braces) = (String::new(), 0);
    for line in cell.lines() {
        let text = line.trim_start_matches(' ');
        let own_indent = &line[..line.len() - text.len()];
        written += line_end;
        match text.chars().next() {
            None => {}
            Some(start) if start == '.' || open_braces <= 0 && LINE_STARTS.contains(&start) => {
                written += &format!("{indent}{{\"{own_indent}{start}\"}}{}", &text[1..]);
            }
            Some(_) => written += &format!("{indent}{line}"),
        }
        open_braces += brace_balance(line);
    }
    written
}

/// Why Fluent cannot read a text, if it cannot.
pub(super) fn syntax_error(cell: &str) -> Option<String> {
    if !cell.contains(['{', '}']) {
        return None;
    }
    let parsed =
        StringFile::parse(&ProjectFile::new("strings/en.ftl", format!("key ={}", written_form(cell, "    ", "\n"))));
    parsed.diagnostics.into_iter().find(|found| found.is_error()).map(|found| found.text)
}

/// The text of comment lines.
pub(super) fn comment_of(written: &str) -> String {
    let lines = written.lines().map(|line| line.strip_prefix("# ").unwrap_or(line.trim_start_matches('#')));
    tidied(&Vec::from_iter(lines).join("\n"))
}

pub(super) fn comment_lines(comment: &str, line_end: &str) -> String {
    comment.lines().map(|line| format!("# {line}").trim_end().to_owned() + line_end).collect()
}
