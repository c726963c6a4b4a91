//! Text to plain values, and paths back to places in the text.

use std::collections::BTreeSet;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use weft_data::schema::{Cells, Name, Value};

use crate::{Diagnostic, Step, limits};

/// Up to so many keys, comparing each with each is quicker than a set.
pub(super) const FEW_KEYS: usize = 12;
pub(super) const LAYER_KEY: &str = "tilemap";
pub(super) const CELLS_KEY: &str = "cells";

/// A file's value, if its syntax is sound, and all that is wrong with its text.
#[derive(Debug, Default)]
pub struct Parsed {
    pub root: Option<Value>,
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) fn syntax_tree(text: &str) -> Result<Option<ast::Value<'_>>, jsonc_parser::errors::ParseError> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    Ok(jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)?.value)
}

pub fn parse(file: &str, text: &str) -> Parsed {
    if let Some(root) = super::strict::parse(text) {
        return Parsed { root: Some(root), diagnostics: Vec::new() };
    }
    let mut faults = Vec::new();
    let root = match syntax_tree(text) {
        Ok(Some(tree)) => convert(&tree, 0, &mut faults),
        Ok(None) => {
            faults.push((0, "the file is empty; write at least `{}`".to_owned()));
            None
        }
        Err(error) => {
            let cause = error.kind().to_string();
            let general = || {
                (error.range().start, format!("this is not valid JSON: {}{}", cause[..1].to_lowercase(), &cause[1..]))
            };
            faults.push(likely_cause(text, error.range().start).unwrap_or_else(general));
            None
        }
    };
    let lines = (!faults.is_empty()).then(|| LineIndex::new(text));
    let located = faults
        .into_iter()
        .filter_map(|(offset, text)| Some(Diagnostic::error(file, text).at(lines.as_ref()?.place(offset))));
    Parsed { root, diagnostics: located.collect() }
}

/// The place and cause of a syntax error at `offset`, where it is one that people often make.
fn likely_cause(text: &str, offset: usize) -> Option<(usize, String)> {
    let starts_line = |at: &usize| *at == 0 || text[..*at].ends_with('\n');
    if let Some(marker) = ["<<<<<<< ", "=======", ">>>>>>> "]
        .iter()
        .flat_map(|marker| text.match_indices(marker).map(|(at, _)| at).find(starts_line))
        .min()
    {
        return Some((
            marker,
            "git left a conflict marker here; keep one of the two sides, and delete the markers".into(),
        ));
    }
    let (before, rest) = text.split_at(text.floor_char_boundary(offset));
    if rest.starts_with(['“', '”', '‘', '’']) {
        return Some((offset, "this is a curly quote, as word processors make them; JSON needs a straight one".into()));
    }
    if rest.starts_with("```") {
        return Some((offset, "this is a fence from Markdown; delete its line".into()));
    }
    if ["NaN", "Infinity", "inf", "nan"].iter().any(|word| rest.trim_start_matches(['-', '+']).starts_with(word)) {
        return Some((offset, "this number is not finite".into()));
    }
    // In `"a": 1,5` the parser takes 5 for the next key, and stumbles at it or just after.
    let is_digit = |letter: char| letter.is_ascii_digit();
    let whole = before
        .trim_end()
        .trim_end_matches(is_digit)
        .strip_suffix(',')
        .filter(|whole| whole.ends_with(is_digit) && text[whole.len() + 1..].starts_with(is_digit))?;
    Some((whole.len(), "this looks like a decimal comma; JSON writes a decimal point".into()))
}

fn convert(node: &ast::Value<'_>, depth: usize, faults: &mut Vec<(usize, String)>) -> Option<Value> {
    if depth > limits::JSON_DEPTH {
        faults.push((node.start(), format!("values nest more than {} deep here", limits::JSON_DEPTH)));
        return None;
    }
    Some(match node {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => Value::Bool(literal.value),
        ast::Value::NumberLit(literal) => number(literal.value),
        ast::Value::StringLit(literal) => literal.value.as_ref().into(),
        ast::Value::Array(array) => {
            Value::List(array.elements.iter().map(|item| convert(item, depth + 1, faults)).collect::<Option<_>>()?)
        }
        ast::Value::Object(object) => {
            let mut seen = BTreeSet::new();
            let mut members: Vec<(Name, _)> = Vec::with_capacity(object.properties.len());
            for property in &object.properties {
                let key = property.name.as_str();
                let is_new = if object.properties.len() > FEW_KEYS {
                    seen.insert(key)
                } else {
                    members.iter().all(|(known, _)| known != key)
                };
                if is_new {
                    let value = convert(&property.value, depth + 1, faults)?;
                    members.push((Name::from(key), if key == LAYER_KEY { with_packed_cells(value) } else { value }));
                } else {
                    faults.push((property.start(), format!("the key `{key}` is written twice; keep one")));
                }
            }
            Value::Record(members.into_iter().collect())
        }
    })
}

/// Sound cells are kept packed even in the plain form, so that an edit to a large layer copies and compares little.
pub(super) fn with_packed_cells(mut layer: Value) -> Value {
    let cells = layer.get(CELLS_KEY).and_then(Value::as_record).and_then(Cells::from_runs);
    if let (Value::Record(record), Some(cells)) = (&mut layer, cells) {
        record.set(CELLS_KEY, Value::Cells(cells));
    }
    layer
}

pub(super) fn number(text: &str) -> Value {
    let whole = text.parse().ok().or_else(|| i64::from_str_radix(text.strip_prefix("0x")?, 16).ok());
    // `16777217.0` is meant for an int field, and no float holds it.
    let too_long_for_a_float = || {
        let number = text.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && number.abs() < 9e15)?;
        (f64::from(number as f32) != number).then_some(number as i64)
    };
    whole.or_else(too_long_for_a_float).map_or_else(|| Value::Float(text.parse().unwrap_or(f32::INFINITY)), Value::Int)
}

/// Fills in each diagnostic's line and column from its path; `at_key` picks the member's name over its value.
/// A path that the text does not have leads to its deepest part that does.
pub fn locate(text: &str, findings: Vec<(Diagnostic, bool)>) -> Vec<Diagnostic> {
    let (tree, lines) = (syntax_tree(text).ok().flatten(), LineIndex::new(text));
    let place = |(diagnostic, at_key): (Diagnostic, bool)| {
        let offset = tree.as_ref().map_or(0, |tree| offset_of(tree, &diagnostic.path, at_key));
        diagnostic.at(lines.place(offset))
    };
    findings.into_iter().map(place).collect()
}

fn offset_of(node: &ast::Value<'_>, path: &[Step], at_key: bool) -> usize {
    let inner = match (node, path) {
        (ast::Value::Object(object), [Step::Key(key), rest @ ..]) => object.get(key).map(|property| {
            if at_key && rest.is_empty() { property.start() } else { offset_of(&property.value, rest, at_key) }
        }),
        (ast::Value::Array(array), [Step::Index(index), rest @ ..]) => {
            array.elements.get(*index).map(|item| offset_of(item, rest, at_key))
        }
        _ => None,
    };
    inner.unwrap_or(node.start())
}

/// Turns byte offsets into lines and columns.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, starts: std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    pub fn place(&self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset);
        (line, self.text[self.starts[line - 1]..offset].chars().count() + 1)
    }
}
