//! Text to plain values, with diagnostics that a designer can act on.

use std::collections::BTreeSet;

use weft_data::schema::{Name, Value};

use super::locate::LineIndex;
use super::parser::{JsonParser, JsonResult, JsonScalar, JsonSyntaxError, ValueStart};
use super::tree::read_node;
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_JSON_DEPTH;

/// Up to this many keys, a linear search finds a duplicate faster than a set does.
const MAX_KEYS_WITHOUT_SET: usize = 12;

/// A file's value, if its syntax is valid, and all that is wrong with its text.
#[derive(Debug, Default)]
pub(crate) struct ParsedJson {
    pub root: Option<Value>,
    pub diagnostics: Vec<Diagnostic>,
}

/// As in JavaScript's `JSON.parse`, `revive` is given each member's key and finished value, and may change the value.
pub(crate) fn parse(file: &str, text: &str, revive: impl Fn(&str, &mut Value)) -> ParsedJson {
    let mut builder =
        ValueBuilder { revive, items: Vec::new(), members: Vec::new(), errors: Vec::new(), is_too_deep: false };
    let (root, errors) = match JsonParser::document(text, |parser, start| builder.value(parser, start, 0)) {
        Ok(Some(_)) if builder.is_too_deep => (None, builder.errors),
        Ok(Some(root)) => (Some(root), builder.errors),
        Ok(None) => (None, vec![(0, "the file is empty; write at least `{}`".to_owned())]),
        Err(error) => (None, vec![explain(text, &error)]),
    };
    let mut diagnostics = Vec::new();
    if !errors.is_empty() {
        let lines = LineIndex::new(text);
        for (offset, message) in errors {
            diagnostics.push(Diagnostic::error(file, message).at(lines.line_and_column(offset)));
        }
    }
    ParsedJson { root, diagnostics }
}

struct ValueBuilder<R> {
    revive: R,
    /// The items of all open arrays. Collecting them here lets each list be allocated once, at its final size.
    items: Vec<Value>,
    /// The members of all open objects, likewise.
    members: Vec<(Name, Value)>,
    /// Byte offsets and messages of the errors that do not stop the parser.
    errors: Vec<(usize, String)>,
    /// Once set, the rest of the text is only checked for its syntax.
    is_too_deep: bool,
}

impl<R: Fn(&str, &mut Value)> ValueBuilder<R> {
    fn value<'a>(&mut self, parser: &mut JsonParser<'a>, start: ValueStart<'a>, depth: usize) -> JsonResult<Value> {
        if depth > MAX_JSON_DEPTH {
            self.report(parser.span().start, format!("values nest more than {MAX_JSON_DEPTH} deep here"));
            self.is_too_deep = true;
            return read_node(parser, start).map(|_| Value::Null);
        }
        match start {
            ValueStart::Scalar(JsonScalar::Null) => Ok(Value::Null),
            ValueStart::Scalar(JsonScalar::Bool(value)) => Ok(Value::Bool(value)),
            ValueStart::Scalar(JsonScalar::Number(digits)) => Ok(parse_number(digits)),
            ValueStart::Scalar(JsonScalar::Text(text)) => Ok(text.as_ref().into()),
            ValueStart::Array => self.list(parser, depth),
            ValueStart::Object => self.record(parser, depth),
        }
    }

    fn list(&mut self, parser: &mut JsonParser<'_>, depth: usize) -> JsonResult<Value> {
        let first = self.items.len();
        parser.array(|parser, start| {
            let item = self.value(parser, start, depth + 1)?;
            self.items.push(item);
            Ok(())
        })?;
        Ok(Value::List(self.items.drain(first..).collect()))
    }

    /// Of two members with one key, the first is kept.
    fn record(&mut self, parser: &mut JsonParser<'_>, depth: usize) -> JsonResult<Value> {
        let first = self.members.len();
        let mut later_keys = BTreeSet::new();
        parser.object(|parser, key, start| {
            let name = Name::from(key.name.as_ref());
            let known = &self.members[first..];
            let is_duplicate = known.iter().take(MAX_KEYS_WITHOUT_SET).any(|(other, _)| *other == name)
                || known.len() >= MAX_KEYS_WITHOUT_SET && !later_keys.insert(key.name);
            if is_duplicate {
                self.report(key.span.start, format!("the key `{name}` is written twice; keep one"));
                return read_node(parser, start).map(drop);
            }
            let mut value = self.value(parser, start, depth + 1)?;
            (self.revive)(&name, &mut value);
            self.members.push((name, value));
            Ok(())
        })?;
        Ok(Value::Record(self.members.drain(first..).collect()))
    }

    fn report(&mut self, offset: usize, message: String) {
        if !self.is_too_deep {
            self.errors.push((offset, message));
        }
    }
}

/// A number that fits neither an int nor a float becomes infinity, which every field refuses.
pub(super) fn parse_number(digits: &str) -> Value {
    const MAX_EXACT_INTEGER: f32 = 16_777_216.0;
    if let Some(int) = digits.parse().ok().or_else(|| i64::from_str_radix(digits.strip_prefix("0x")?, 16).ok()) {
        return Value::Int(int);
    }
    let float = digits.parse().unwrap_or(f32::INFINITY);
    // `16777217.0` is meant for an int field, and no float holds it.
    if float.abs() >= MAX_EXACT_INTEGER
        && let Ok(double) = digits.parse::<f64>()
        && double.fract() == 0.0
        && double.abs() < 9e15
        && f64::from(double as f32) != double
    {
        return Value::Int(double as i64);
    }
    Value::Float(float)
}

/// The offset and the message to show for a syntax error.
fn explain(text: &str, error: &JsonSyntaxError) -> (usize, String) {
    if let Some((offset, cause)) = likely_cause(text, error.offset()) {
        return (offset, cause.to_owned());
    }
    let cause = error.to_string();
    (error.offset(), format!("this is not valid JSON: {}{}", cause[..1].to_lowercase(), &cause[1..]))
}

/// The true offset and the cause of a syntax error that was found at `offset`, if it is a common mistake.
fn likely_cause(text: &str, offset: usize) -> Option<(usize, &'static str)> {
    let starts_line = |at: &usize| *at == 0 || text[..*at].ends_with('\n');
    if let Some(marker) = ["<<<<<<< ", "=======", ">>>>>>> "]
        .iter()
        .flat_map(|marker| text.match_indices(marker).map(|(at, _)| at).find(starts_line))
        .min()
    {
        return Some((marker, "git left a conflict marker here; keep one of the two sides, and delete the markers"));
    }
    let (before, rest) = text.split_at(text.floor_char_boundary(offset));
    if rest.starts_with(['“', '”', '‘', '’']) {
        return Some((offset, "this is a curly quote, as word processors make them; JSON needs a straight one"));
    }
    if rest.starts_with("```") {
        return Some((offset, "this is a fence from Markdown; delete its line"));
    }
    if ["NaN", "Infinity", "inf", "nan"].iter().any(|word| rest.trim_start_matches(['-', '+']).starts_with(word)) {
        return Some((offset, "this number is not finite"));
    }
    // In `"a": 1,5` the parser takes 5 for the next key, and stumbles at it or just after.
    let is_digit = |letter: char| letter.is_ascii_digit();
    let integer_part = before.trim_end().trim_end_matches(is_digit).strip_suffix(',').filter(|integer_part| {
        integer_part.ends_with(is_digit) && text[integer_part.len() + 1..].starts_with(is_digit)
    })?;
    Some((integer_part.len(), "this looks like a decimal comma; JSON writes a decimal point"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn root(text: &str) -> Option<Value> {
        parse("a.json", text, |_, _| {}).root
    }

    fn errors(text: &str) -> Vec<String> {
        let found = parse("a.json", text, |_, _| {}).diagnostics;
        found.iter().map(|error| format!("{}:{} {}", error.line, error.column, error.text)).collect()
    }

    #[test]
    fn a_number_is_read_from_its_digits() {
        for (text, value) in [
            ("-0", Value::Int(0)),
            ("0x10", Value::Int(16)),
            ("0.0", Value::Float(0.0)),
            ("1e2", Value::Float(100.0)),
            ("1e-44", Value::Float(1e-44)),
            ("16777216.0", Value::Float(16_777_216.0)),
            ("16777217.0", Value::Int(16_777_217)),
            ("9223372036854775808", Value::Float(i64::MAX as f32)),
            // Through a double this would be a tie, and round down.
            ("1.0000000596046447753906251", Value::Float(1.0 + f32::EPSILON)),
        ] {
            assert_eq!(root(text), Some(value), "{text}");
        }
    }

    #[test]
    fn the_first_of_two_equal_keys_is_kept_in_an_object_of_any_size() {
        for (count, repeated) in [(1, 0), (12, 11), (13, 12), (20, 0), (20, 19)] {
            let members: String = (0..count).map(|index| format!("k{index}: 1, ")).collect();
            let text = format!("{{{members}\nk{repeated}: 2}}");
            assert_eq!(errors(&text), [format!("2:1 the key `k{repeated}` is written twice; keep one")]);
            assert_eq!(root(&text), root(&format!("{{{members}}}")));
        }
    }

    #[test]
    fn a_syntax_error_names_its_position_and_hides_lesser_errors() {
        for (text, error) in [
            ("{a: 1, a: 2 b: 3}", "1:12 this is not valid JSON: expected comma"),
            ("{a: [1,", "1:5 this is not valid JSON: unterminated array"),
            ("{a:", "1:4 this is not valid JSON: expected value after colon in object property"),
            ("1 2", "1:3 this is not valid JSON: text cannot contain more than one JSON value"),
            ("// nothing", "1:1 the file is empty; write at least `{}`"),
        ] {
            assert_eq!(errors(text), [error], "{text}");
        }
    }

    #[test]
    fn nesting_is_bounded() {
        let nested = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
        assert!(root(&nested(MAX_JSON_DEPTH)).is_some());
        assert_eq!(root(&nested(MAX_JSON_DEPTH + 1)), None);
        assert_eq!(errors(&nested(MAX_JSON_DEPTH + 1)), ["1:130 values nest more than 128 deep here"]);
        assert_eq!(errors(&nested(100_000)), ["1:513 this is not valid JSON: maximum nesting depth exceeded"]);
    }
}
