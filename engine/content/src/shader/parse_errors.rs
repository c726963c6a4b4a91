//! Rewords the errors of naga's parser, and adds what to write instead.

use naga::Span;
use naga::front::wgsl::ParseError;
use naga::keywords::wgsl::BUILTIN_IDENTIFIERS;

use super::fault::{ShaderFault, start_of, with_short_types};
use super::habits::{habit_at, replacement_of};
use super::tokens::{ShaderToken, tokens_of};
use crate::diagnostic::suggestion;

const SURFACE_FIELDS: [&str; 7] = ["color", "tint", "uv", "size", "position", "screen", "time"];

/// `source` is the designer's part of what was parsed.
pub(super) fn parse_fault(error: &ParseError, source: &str) -> ShaderFault {
    let message = error.message();
    let own = |(span, _): &(Span, &str)| span.is_defined() && start_of(*span) < source.len();
    let Some((span, label)) = error.labels().find(own) else {
        let is_past_end = error.labels().any(|(span, _)| span.is_defined());
        return if is_past_end && message.starts_with("expected") {
            let text = "the file ends in the middle of a declaration; is a `;` missing?";
            ShaderFault::new(source.trim_end().len(), text)
        } else if error.notes().any(|note| note.contains("recursion limit")) {
            ShaderFault::new(0, "an expression here is nested too deeply")
        } else {
            ShaderFault::new(0, message)
        };
    };
    let tokens = tokens_of(source).unwrap_or_default();
    let at = tokens.partition_point(|token| token.offset < start_of(span));
    let quoted_after = |start: &str| message.strip_prefix(start).map(|name| name.trim_matches('`'));
    let text = if let Some(name) = quoted_after("no definition in scope for identifier: ") {
        format!("there is no `{name}`{}", advice_for_name(name, &tokens))
    } else if let Some(name) = quoted_after("invalid field accessor ") {
        unknown_field(name, &tokens, at)
    } else if message.contains(" passed as argument ") {
        unfit_argument(error)
    } else if message.ends_with("is a reserved keyword") {
        format!("{message}; choose another")
    } else if !message.starts_with("expected") {
        with_label_and_notes(error, label)
    } else if let Some(habit) = habit_at(&tokens, at) {
        return habit;
    } else if message.starts_with("expected `{`") && tokens.get(at).is_some_and(|token| token.depth > 0) {
        format!("{message}; WGSL needs braces even around a single statement")
    } else {
        with_label_and_notes(error, "")
    };
    ShaderFault::at(span, with_short_types(&text))
}

fn with_label_and_notes(error: &ParseError, label: &str) -> String {
    let mut text = error.message().to_owned();
    if !text.contains(label) && !label.starts_with("definition of") {
        text = format!("{text}: {label}");
    }
    error.notes().filter(|note| !note.ends_with(':')).fold(text, |text, note| format!("{text}; {note}"))
}

fn advice_for_name(name: &str, tokens: &[ShaderToken<'_>]) -> String {
    let lowercase = name.to_lowercase().replace("colour", "color");
    let own = tokens.windows(2).filter(|pair| pair[0].text != ".").map(|pair| pair[1].text);
    let own = own.chain(["picture", "sample"]).filter(|word| *word != name && word.len() > 2);
    if let Some(replacement) = replacement_of(name) {
        format!("; write {replacement}")
    } else if SURFACE_FIELDS.contains(&lowercase.as_str()) {
        format!("; did you mean `surface.{lowercase}`?")
    } else {
        // Any short name is near one of WGSL's many.
        suggestion(name, own.chain(BUILTIN_IDENTIFIERS.iter().copied().filter(|_| name.len() > 3)))
    }
}

/// The field is the token `at`.
fn unknown_field(name: &str, tokens: &[ShaderToken<'_>], at: usize) -> String {
    let owner = at.checked_sub(2).map_or("", |index| tokens[index].text);
    let is_surface = tokens.windows(3).any(|run| [run[0].text, run[1].text, run[2].text] == [owner, ":", "Surface"]);
    let (subject, near, otherwise) = if is_surface {
        let all = format!("; it has `{}`", SURFACE_FIELDS.join("`, `"));
        (format!("`{owner}`"), suggestion(name, SURFACE_FIELDS), all)
    } else {
        let members = tokens.windows(3).filter(|run| matches!(run[0].text, "{" | ",") && run[2].text == ":");
        let near = suggestion(name, members.map(|run| run[1].text).filter(|member| *member != name));
        let parts = "; the parts of a vector are `x`, `y`, `z` and `w`, or `r`, `g`, `b` and `a`, as far as it goes";
        ("this value".into(), near, parts.into())
    };
    format!("{subject} has no field `{name}`{}", if near.is_empty() { otherwise } else { near })
}

/// Naga lists all the types that the function takes, which is too long to read.
fn unfit_argument(error: &ParseError) -> String {
    let function = error.message().rsplit(' ').next().unwrap_or_default();
    let found = error.labels().map(|(_, label)| label).find(|label| label.starts_with("argument")).unwrap_or_default();
    let earlier = error.notes().find_map(|note| Some(note.strip_prefix("Because ")?.rsplit_once(", only")?.0));
    let text = match earlier {
        Some(earlier) => format!("{earlier}, but {found}"),
        None => found.to_owned(),
    };
    format!("{function} cannot take these values: {}", text.replace(['#', '`'], ""))
}
