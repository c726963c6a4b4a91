//! One cell of the matrix as text, and back.

use std::fmt;

use weft_engine::prelude::*;
use weft_engine::tooling::{EntitySpec, File, suggestion};

use super::numbers::{Marks, parse_number};
use super::{Change, Edited, FieldEdit, Model, Scope};

/// A component, one of its fields, or one axis of a vector.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Column {
    pub component: Name,
    pub field: Option<Name>,
    pub axis: Option<usize>,
}

impl fmt::Display for Column {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.component)?;
        self.field.iter().try_for_each(|field| write!(out, ".{field}"))?;
        self.axis.iter().try_for_each(|axis| out.write_str([".x", ".y"][*axis]))
    }
}

impl Column {
    pub fn of_component(name: &Name) -> Self {
        Self { component: name.clone(), field: None, axis: None }
    }

    /// The columns that a component opens into.
    pub fn of_fields(schema: &Schema) -> impl Iterator<Item = Self> {
        schema.fields.iter().filter(|field| !field.runtime).flat_map(|field| {
            let axes: &[_] = if field.ty == FieldType::Vec2 { &[Some(0), Some(1)] } else { &[None] };
            axes.iter().map(|axis| Self {
                component: schema.name.clone(),
                field: Some(field.name.clone()),
                axis: *axis,
            })
        })
    }

    /// What its cells hold. An axis is a float with its vector's bounds.
    pub fn schema(&self, schemas: &Schemas) -> Option<FieldSchema> {
        let mut field = schemas.get(&self.component)?.field(self.field.as_ref()?)?.1.clone();
        if self.axis.is_some() {
            field.ty = FieldType::Float;
        }
        Some(field)
    }

    /// A field's value; for a component, whether the entity has it.
    pub fn read(&self, spec: &EntitySpec) -> Option<Value> {
        let Some(field) = &self.field else { return Some(Value::Bool(spec.component(&self.component).is_some())) };
        let whole = spec.component(&self.component)?.get(field)?;
        self.axis.map_or_else(|| Some(whole.clone()), |axis| whole.part(["x", "y"][axis]))
    }

    pub fn edit(&self, value: Value) -> FieldEdit {
        FieldEdit { path: self.axis.map(Into::into).into_iter().collect(), change: Change::Set(value) }
    }
}

pub fn cell_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Cells(cells) => (if cells.is_empty() { "empty" } else { "painted" }).into(),
        _ => value.to_string(),
    }
}

/// Spreadsheets take text that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub(super) fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

fn number_for(field: &FieldSchema, number: f64) -> Edited<Value> {
    match (field.min, field.max) {
        (Some(min), _) if (number as f32) < min as f32 => {
            Err(format!("{number} is less than {min}, the least for `{}`", field.name))
        }
        (_, Some(max)) if number as f32 > max as f32 => {
            Err(format!("{number} is more than {max}, the most for `{}`", field.name))
        }
        _ if field.ty == FieldType::Int && (number.fract() != 0.0 || number.abs() > 9e18) => {
            Err(format!("{number} is not a whole number"))
        }
        _ if field.ty == FieldType::Int => Ok(Value::Int(number as i64)),
        _ => Ok(Value::Float(number as f32)),
    }
}

pub(super) fn parse_bool(text: &str) -> Edited<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" | "x" | "wahr" | "vrai" => Ok(true),
        "false" | "no" | "off" | "0" | "falsch" | "faux" => Ok(false),
        _ => Err(format!("`{text}` is neither true nor false")),
    }
}

/// The one of `names` that `text` means, in any letter case if only one fits.
pub(super) fn one_of<'a>(text: &str, what: &str, names: impl Iterator<Item = &'a Name> + Clone) -> Edited<&'a Name> {
    let text = text.trim();
    let similar: Vec<_> = names.clone().filter(|name| name.to_lowercase() == text.to_lowercase()).collect();
    match (similar.iter().find(|name| **name == text), &similar[..]) {
        (Some(name), _) | (None, [name]) => Ok(name),
        (None, []) => Err(format!("there is no {what} `{text}`{}", suggestion(text, names))),
        (None, [one, other, ..]) => Err(format!("`{text}` could be `{one}` or `{other}`")),
    }
}

pub(super) fn parse_cell(model: &Model, scope: &Scope, field: &FieldSchema, text: &str, marks: Marks) -> Edited<Value> {
    let named =
        |found: Edited<&Name>| if text.trim().is_empty() { Ok(Value::Null) } else { found.cloned().map(Value::Text) };
    match &field.ty {
        FieldType::Bool => parse_bool(text).map(Value::Bool),
        FieldType::Int if field.min.is_none() && field.max.is_none() && text.parse::<i64>().is_ok() => {
            Ok(text.parse().map_or(Value::Null, Value::Int))
        }
        FieldType::Int | FieldType::Float => number_for(field, parse_number(text, marks)?),
        FieldType::Text => Ok(text.into()),
        FieldType::Enum(cases) => one_of(text, "value", cases.iter()).cloned().map(Value::Text),
        FieldType::Color => {
            Color::parse(text).map(Value::Color).ok_or_else(|| format!("`{text}` is not a colour such as #ffcc00"))
        }
        FieldType::Type => named(one_of(text, "type", model.types.keys())),
        FieldType::World => named(one_of(text, "world", model.worlds.keys())),
        FieldType::Asset(kind) => named(one_of(
            &text.replace('\\', "/"),
            "fitting asset",
            model.assets().keys().filter(|path| kind.accepts(path)),
        )),
        FieldType::Entity => named(one_of(text, "entity", model.specs(scope).keys().chain(model.game.entities.keys())))
            .map(|id| field.convert(&id).unwrap_or_default()),
        _ => {
            let json =
                File::new("cell", text).root().cloned().or_else(|| (field.ty == FieldType::Any).then(|| text.into()));
            json.and_then(|json| field.convert(&json))
                .ok_or_else(|| format!("`{text}` is not the JSON of a {}", field.ty.name()))
        }
    }
}

/// What a person typed. For a number, `+5`, `-=5`, `*1.1` and `/2` work on the `present` value.
pub fn parse_typed(model: &Model, scope: &Scope, field: &FieldSchema, present: &Value, text: &str) -> Edited<Value> {
    let marks = Marks::default();
    type Operator = fn(f64, f64) -> f64;
    let operators: [(&str, Operator); 4] =
        [("*", |a, b| a * b), ("/", |a, b| a / b), ("+", |a, b| a + b), ("-=", |a, b| a - b)];
    let relative = operators
        .iter()
        .find_map(|(sign, operate)| Some((text.trim().strip_prefix(sign)?.trim_start_matches('='), operate)));
    let Some(((operand, operate), present)) = relative.zip(present.as_number()) else {
        return parse_cell(model, scope, field, text, marks);
    };
    match operate(present, parse_number(operand, marks)?) {
        result if !(result as f32).is_finite() => Err(format!("`{text}` gives no number")),
        result => number_for(field, if field.ty == FieldType::Int { result.round() } else { result }),
    }
}
