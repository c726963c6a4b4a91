//! Fits a value to a field for a write at run time, where dropping a part of the value would hide a mistake.

use std::fmt;

use super::name::suggestion;
use super::{FieldSchema, FieldType, Name, Record, Value};

/// Why a value does not fit a field. It prints as the rest of a sentence that starts with the field's name, such as
/// ``cannot hold "many" at `[2].count`: it takes a whole number``.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FitError(Box<Misfit>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Misfit {
    /// From the field to the part at fault, such as `[2].count`.
    path: String,
    problem: String,
    advice: String,
}

impl FitError {
    fn new(problem: String, advice: String) -> Self {
        Self(Box::new(Misfit { path: String::new(), problem, advice }))
    }

    #[cold]
    fn wrong_value(value: &Value, expected: &str) -> Self {
        Self::new(format!("cannot hold {}", value.summary()), format!(": it takes {expected}"))
    }

    fn inside(mut self, step: fmt::Arguments<'_>) -> Self {
        self.0.path.insert_str(0, &step.to_string());
        self
    }
}

impl fmt::Display for FitError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Misfit { path, problem, advice } = &*self.0;
        match path.strip_prefix('.').unwrap_or(path) {
            "" => write!(out, "{problem}{advice}"),
            path => write!(out, "{problem} at `{path}`{advice}"),
        }
    }
}

impl FieldSchema {
    /// Like [`FieldSchema::convert`], but an item or a member that does not fit, an unknown member and a number too
    /// large for an int are errors. Numbers still round into an int, and clamp to a range.
    #[inline]
    pub fn fit(&self, value: &Value) -> Result<Value, FitError> {
        let is_in_range =
            |number: f64| self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max);
        let is_fit = |number: f32| number.is_finite() && is_in_range(f64::from(number));
        match (&self.ty, value) {
            (FieldType::Float, &Value::Float(number)) if is_fit(number) => Ok(Value::Float(number)),
            (FieldType::Int, &Value::Int(number)) if is_in_range(number as f64) => Ok(Value::Int(number)),
            (FieldType::Vec2, &Value::Vec2(vector)) if is_fit(vector.x) && is_fit(vector.y) => Ok(Value::Vec2(vector)),
            (FieldType::Bool, &Value::Bool(value)) => Ok(Value::Bool(value)),
            _ => self.fit_slowly(value),
        }
    }

    fn fit_slowly(&self, value: &Value) -> Result<Value, FitError> {
        match (&self.ty, value) {
            (FieldType::List(item), Value::List(items)) => {
                let mut fitted = Vec::with_capacity(items.len());
                for (index, value) in items.iter().enumerate() {
                    fitted.push(item.fit(value).map_err(|error| error.inside(format_args!("[{index}]")))?);
                }
                Ok(Value::List(fitted.into_iter().collect()))
            }
            (FieldType::List(item), _) => match item.fit(value) {
                Ok(only) => Ok(Value::List(std::iter::once(only).collect())),
                Err(error) if matches!(value, Value::Record(_)) => Err(error),
                Err(_) => Err(self.misfit(value)),
            },
            (FieldType::Record(fields), Value::Record(record)) => fit_members(fields, record, Self::defaults(fields)),
            (FieldType::Variant(cases), Value::Record(record)) => {
                let written = record.get("kind").unwrap_or(&Value::Null);
                let Some((kind, fields)) = cases.iter().find(|(kind, _)| written.as_text() == Some(kind)) else {
                    let kinds: Vec<Name> = cases.iter().map(|(kind, _)| kind.clone()).collect();
                    return Err(FitError::wrong_value(written, &one_of(&kinds, written)).inside(format_args!(".kind")));
                };
                fit_members(fields, record, Self::variant_defaults(kind, fields))
            }
            _ => match self.convert(value) {
                // The conversion saturates, so only a number that is too large ends at either extreme.
                Some(Value::Int(i64::MIN | i64::MAX)) if self.ty == FieldType::Int => {
                    Err(FitError::wrong_value(value, "a whole number of at most 18 digits"))
                }
                Some(converted) => Ok(converted),
                None => Err(self.misfit(value)),
            },
        }
    }

    #[cold]
    fn misfit(&self, value: &Value) -> FitError {
        let expected = match &self.ty {
            FieldType::Enum(cases) => &one_of(cases, value),
            FieldType::Bool => "true or false",
            FieldType::Int => "a whole number",
            FieldType::Float => "a finite number",
            FieldType::Text => "text",
            FieldType::Vec2 => "a vector of two finite numbers",
            FieldType::Color => "a colour, such as \"#ff8800\"",
            FieldType::Asset(_) => "the path of an asset",
            FieldType::Entity => "an entity",
            FieldType::Type => "the name of a type",
            FieldType::World => "the name of a world",
            FieldType::List(item) => &format!("a list of {} values", item.ty.name()),
            FieldType::Record(_) => "a record",
            FieldType::Variant(_) => "a record with a `kind`",
            FieldType::Cells => "the cells of a tile layer",
            FieldType::Any => "any value",
        };
        FitError::wrong_value(value, expected)
    }
}

/// Lays the members of `written` over `defaults`, which for a variant hold its `kind` already.
fn fit_members(fields: &[FieldSchema], written: &Record, mut defaults: Record) -> Result<Value, FitError> {
    for (name, value) in written.iter() {
        match FieldSchema::find(fields, name) {
            Some((_, field)) if field.name != *name && written.get(&field.name).is_some() => {}
            Some((_, field)) => {
                defaults.set(&field.name, field.fit(value).map_err(|error| error.inside(format_args!(".{name}")))?);
            }
            None if defaults.get(name).is_some() => {}
            None => {
                let nearest = suggestion(name, fields.iter().map(|field| &field.name));
                return Err(FitError::new(format!("has no member `{}`", shortened(name)), nearest));
            }
        }
    }
    Ok(Value::Record(defaults))
}

fn one_of(cases: &[Name], written: &Value) -> String {
    const MAX_LISTED: usize = 12;
    let listed: Vec<_> = cases.iter().take(MAX_LISTED).map(|case| format!("`{case}`")).collect();
    let more = if cases.len() > MAX_LISTED { ", …" } else { "" };
    let nearest = written.as_text().map(|text| suggestion(text, cases)).unwrap_or_default();
    format!("one of {}{more}{nearest}", listed.join(", "))
}

fn shortened(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    text.char_indices().nth(MAX_CHARS).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

impl Value {
    /// A few words for an error message, however large the value is.
    pub fn summary(&self) -> String {
        match self {
            Self::Null => "nothing".into(),
            Self::Float(number) => format!("{number:?}"),
            Self::Vec2(vector) => format!("the vector ({}, {})", vector.x, vector.y),
            Self::Text(text) => format!("{:?}", shortened(text)),
            Self::Entity(_) | Self::Link(_) => "an entity".into(),
            Self::List(items) if items.len() == 1 => "a list of 1 item".into(),
            Self::List(items) => format!("a list of {} items", items.len()),
            Self::Record(_) => "a record".into(),
            Self::Cells(_) => "the cells of a tile layer".into(),
            Self::Bool(_) | Self::Int(_) | Self::Color(_) => self.to_string(),
        }
    }
}
