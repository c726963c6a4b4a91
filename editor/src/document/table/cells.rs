//! Converts one cell of the matrix to text, and back.

use weft_engine::content::{DecimalMarks, ProjectFile, parse_number, suggestion};
use weft_engine::prelude::*;

use crate::document::edits::NumberAdjustment;
use crate::document::error::{Edited, TableError};
use crate::document::model::{EditScope, Model};

/// A value as a cell shows it.
pub fn cell_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Cells(cells) => (if cells.is_empty() { "empty" } else { "painted" }).into(),
        _ => value.to_string(),
    }
}

/// Spreadsheets take a text that starts with any of these characters for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Whether `text` needs a leading `'`, so that a spreadsheet does not run it as a formula.
pub(super) fn needs_formula_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

/// A number as a value of `field`, if it is within the field's bounds.
fn number_for(field: &FieldSchema, number: f64) -> Result<Value, TableError> {
    match (field.min, field.max) {
        (Some(min), _) if (number as f32) < min as f32 => {
            Err(TableError::BelowMin { number, min, field: field.name.clone() })
        }
        (_, Some(max)) if number as f32 > max as f32 => {
            Err(TableError::AboveMax { number, max, field: field.name.clone() })
        }
        _ if field.ty == FieldType::Int && (number.fract() != 0.0 || number.abs() > 9e18) => {
            Err(TableError::NotAnInteger(number))
        }
        _ if field.ty == FieldType::Int => Ok(Value::Int(number as i64)),
        _ => Ok(Value::Float(number as f32)),
    }
}

pub(super) fn parse_bool(text: &str) -> Result<bool, TableError> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" | "x" | "wahr" | "vrai" => Ok(true),
        "false" | "no" | "off" | "0" | "falsch" | "faux" => Ok(false),
        _ => Err(TableError::NotABool(text.into())),
    }
}

/// The name among `names` that `text` means. Letter case is ignored if only one name then fits.
pub(super) fn find_name<'a>(
    text: &str,
    what: &'static str,
    names: impl Iterator<Item = &'a Name> + Clone,
) -> Result<&'a Name, TableError> {
    let text = text.trim();
    let similar: Vec<_> = names.clone().filter(|name| name.to_lowercase() == text.to_lowercase()).collect();
    match (similar.iter().find(|name| **name == text), &similar[..]) {
        (Some(name), _) | (None, [name]) => Ok(name),
        (None, []) => Err(TableError::UnknownName { what, text: text.into(), suggestion: suggestion(text, names) }),
        (None, [one, other, ..]) => {
            Err(TableError::AmbiguousName { text: text.into(), one: (*one).clone(), other: (*other).clone() })
        }
    }
}

/// A cell's text as a value of `field`. Ids are looked up in `scope`.
pub(super) fn parse_cell(
    model: &Model,
    scope: &EditScope,
    field: &FieldSchema,
    text: &str,
    marks: DecimalMarks,
) -> Result<Value, TableError> {
    let named = |found: Result<&Name, TableError>| {
        if text.trim().is_empty() { Ok(Value::Null) } else { found.cloned().map(Value::Text) }
    };
    match &field.ty {
        FieldType::Bool => parse_bool(text).map(Value::Bool),
        FieldType::Int if field.min.is_none() && field.max.is_none() && text.parse::<i64>().is_ok() => {
            Ok(text.parse().map_or(Value::Null, Value::Int))
        }
        FieldType::Int | FieldType::Float => number_for(field, parse_number(text, marks)?),
        FieldType::Text => Ok(text.into()),
        FieldType::Enum(cases) => find_name(text, "value", cases.iter()).cloned().map(Value::Text),
        FieldType::Color => Color::parse(text).map(Value::Color).ok_or_else(|| TableError::NotAColor(text.into())),
        FieldType::Type => named(find_name(text, "type", model.types.keys())),
        FieldType::World => named(find_name(text, "world", model.worlds.keys())),
        FieldType::Asset(kind) => named(find_name(
            &text.replace('\\', "/"),
            "fitting asset",
            model.assets().keys().filter(|path| kind.accepts(path)),
        )),
        FieldType::Entity => {
            named(find_name(text, "entity", model.specs(scope).keys().chain(model.game.entities.keys())))
                .map(|id| field.convert(&id).unwrap_or_default())
        }
        _ => {
            let json = ProjectFile::new("cell", text)
                .root()
                .cloned()
                .or_else(|| (field.ty == FieldType::Any).then(|| text.into()));
            json.and_then(|json| field.convert(&json)).ok_or_else(|| TableError::NotAValue(text.into()))
        }
    }
}

/// Parses what a person typed into a cell. For a number, `+5`, `-=5`, `*1.1` and `/2` work on the `current` value.
pub fn parse_typed(
    model: &Model,
    scope: &EditScope,
    field: &FieldSchema,
    current: &Value,
    text: &str,
) -> Edited<Value> {
    let adjustment = match current.as_number() {
        Some(_) => NumberAdjustment::parse(text).map_err(TableError::from)?,
        None => None,
    };
    let Some((adjustment, current)) = adjustment.zip(current.as_number()) else {
        return Ok(parse_cell(model, scope, field, text, DecimalMarks::default())?);
    };
    let result = adjustment.apply(current).ok_or_else(|| TableError::NotFinite(text.into()))?;
    Ok(number_for(field, if field.ty == FieldType::Int { result.round() } else { result })?)
}
