//! Fits a value to a field for a write at run time, where dropping a part of the value would hide a mistake.

use std::fmt;

use glam::Vec2;

use super::name::suggestion;
use super::{FieldSchema, FieldType, Name, Record, Scalar, Value};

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
        match value.as_scalar().and_then(|scalar| self.fit_scalar(scalar)) {
            Some(fitted) => Ok(fitted.into()),
            None => self.fit_slowly(value),
        }
    }

    /// [`FieldSchema::fit`] for a bool, a number or a vector in a field of its kind. `None` leaves the answer to that.
    #[inline(always)]
    pub fn fit_scalar(&self, value: Scalar) -> Option<Scalar> {
        /// A double holds each int up to this one exactly.
        const EXACT: f64 = (1_u64 << 53) as f64;
        let float = |number: f32| {
            let is_free = self.min.is_none() && self.max.is_none();
            let clamped = if is_free { number } else { self.clamp(number.into()) as f32 };
            (number.is_finite() && clamped.is_finite()).then_some(clamped)
        };
        let int =
            |number: f64| Some(self.clamp(number)).filter(|clamped| number.abs() < EXACT && clamped.abs() < EXACT);
        Some(match (&self.ty, value) {
            (FieldType::Bool, Scalar::Bool(_)) => value,
            (FieldType::Int, Scalar::Int(_)) if self.min.is_none() && self.max.is_none() => value,
            (FieldType::Int, Scalar::Int(number)) => Scalar::Int(int(number as f64)?.round() as i64),
            (FieldType::Int, Scalar::Float(number)) => Scalar::Int(int(number.get().into())?.round() as i64),
            (FieldType::Float, Scalar::Float(number)) => Scalar::Float(float(number.get())?.into()),
            (FieldType::Float, Scalar::Int(number)) => Scalar::Float((int(number as f64)? as f32).into()),
            (FieldType::Vec2, Scalar::Vec2(vector)) => {
                Scalar::Vec2(Vec2::new(float(vector.get().x)?, float(vector.get().y)?).into())
            }
            _ => return None,
        })
    }

    /// Whether `value` fits the part at `path` of this field, which now holds `whole`. The other parts are not checked.
    /// A part that does not exist passes, and is for [`Value::set_part`] to refuse.
    pub fn check_part(&self, whole: &Value, path: &[&str], value: &Value) -> Result<(), FitError> {
        let [step, rest @ ..] = path else { return self.fit(value).map(drop) };
        let member = |fields: &'_ [Self]| Self::find(fields, step).map(|(_, member)| member.clone());
        let inner = match &self.ty {
            FieldType::Vec2 => Some(Self::new(step, FieldType::Float)),
            FieldType::List(item) => Some(Self::clone(item)),
            FieldType::Record(fields) => member(fields),
            FieldType::Variant(cases) if *step == "kind" => {
                Some(Self::new(step, FieldType::Enum(cases.iter().map(|(kind, _)| kind.clone()).collect())))
            }
            FieldType::Variant(cases) => {
                let kind = whole.get("kind").and_then(Value::as_text);
                cases.iter().find(|(case, _)| kind == Some(case)).and_then(|(_, fields)| member(fields))
            }
            _ => None,
        };
        inner.zip(whole.part(step)).map_or(Ok(()), |(inner, part)| inner.check_part(&part, rest, value))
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

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use serde_json::json;

    use super::*;

    fn list_of(item: FieldSchema) -> FieldSchema {
        FieldSchema::new("items", FieldType::List(Box::new(item)))
    }

    fn inventory() -> FieldSchema {
        let count = FieldSchema { max: Some(9.0), was: vec!["n".into()], ..FieldSchema::new("count", FieldType::Int) };
        let kind = FieldSchema::new("metal", FieldType::Enum(vec!["iron".into(), "gold".into()]));
        list_of(FieldSchema::new("item", FieldType::Record(vec![count, kind])))
    }

    fn shape() -> FieldSchema {
        let circle = ("circle".into(), vec![FieldSchema::new("radius", FieldType::Float)]);
        FieldSchema::new("shape", FieldType::Variant(vec![circle, ("dot".into(), Vec::new())]))
    }

    #[test]
    fn what_fits_is_what_convert_gives() {
        let ranged = |ty| FieldSchema { min: Some(-2.5), max: Some(0.1), ..FieldSchema::new("ranged", ty) };
        let types =
            [FieldType::Int, FieldType::Float, FieldType::Vec2, FieldType::Bool, FieldType::Text, FieldType::Entity];
        let plain = types.iter().map(|ty| FieldSchema::new("plain", ty.clone()));
        let fields: Vec<_> = plain.chain(types.iter().cloned().map(ranged)).chain([inventory(), shape()]).collect();
        let written = json!([null, true, 0, -7, 0.1, 2.6, "3", "x", [1, 2], { "x": 1, "y": -9 }, { "n": 12.4 },
            [{ "count": 1, "n": 2, "metal": "Gold" }], { "kind": "circle", "radius": "2" }, i64::MAX]);
        let written = Value::from_json(&written);
        let others = [Value::Float(f32::NAN), Value::Vec2(Vec2::new(0.1, -3.0)), Value::Vec2(Vec2::INFINITY)];
        let mut fitting = 0;
        for field in &fields {
            for value in written.as_list().unwrap().iter().chain(&others) {
                match field.fit(value) {
                    Ok(fitted) => assert_eq!(Some(fitted), field.convert(value), "{value:?} in {field:?}"),
                    Err(_) if matches!(field.ty, FieldType::List(_)) => continue,
                    Err(_) => assert_eq!(field.convert(value), None, "{value:?} in {field:?}"),
                }
                fitting += 1;
            }
        }
        assert!(fitting > 200);
        assert_eq!(
            inventory().fit(&written.as_list().unwrap()[10]).unwrap().to_json(),
            json!([{ "count": 9, "metal": "iron" }])
        );
    }

    #[test]
    fn what_convert_would_drop_is_an_error_with_its_path() {
        let int = FieldSchema::new("n", FieldType::Int);
        for (field, written, expected) in [
            (
                inventory(),
                json!([{}, { "count": "many" }]),
                "cannot hold \"many\" at `[1].count`: it takes a whole number",
            ),
            (inventory(), json!([{ "cuont": 1 }]), "has no member `cuont` at `[0]`; did you mean `count`?"),
            (
                inventory(),
                json!([{ "metal": "glod" }]),
                "cannot hold \"glod\" at `[0].metal`: it takes one of `iron`, `gold`; did you mean `gold`?",
            ),
            (inventory(), json!(3), "cannot hold 3: it takes a list of record values"),
            (shape(), json!({ "kind": "dot", "radius": 1 }), "has no member `radius`"),
            (shape(), json!({}), "cannot hold nothing at `kind`: it takes one of `circle`, `dot`"),
            (int.clone(), json!(1e30), "cannot hold 1e30: it takes a whole number of at most 18 digits"),
            (list_of(int.clone()), json!([[1, 2]]), "cannot hold a list of 2 items at `[0]`: it takes a whole number"),
            (int, json!("é".repeat(99)), &format!("cannot hold \"{}…\": it takes a whole number", "é".repeat(40))),
        ] {
            assert_eq!(field.fit(&Value::from_json(&written)).unwrap_err().to_string(), expected);
        }
    }

    #[test]
    fn a_scalar_is_fitted_as_it_is_converted() {
        let ints = [0, -3, 7, 250, 1 << 53, (1 << 53) + 1, i64::MAX - 1].map(Value::Int);
        let floats = [0.0, -0.0, 0.5, -2.5, 99.99, 1e9, 1e30, f32::MAX, f32::INFINITY, f32::NAN].map(Value::Float);
        let others = [Value::Bool(true), Value::Vec2(Vec2::new(-8.0, 1e9)), Value::Vec2(Vec2::NAN)];
        let mut compared = 0;
        for ty in [FieldType::Bool, FieldType::Int, FieldType::Float, FieldType::Vec2] {
            for (min, max) in [(None, None), (Some(0.0), None), (Some(-0.1), Some(99.5)), (None, Some(-1e300))] {
                let field = FieldSchema { min, max, ..FieldSchema::new("x", ty.clone()) };
                for value in ints.iter().chain(&floats).chain(&others) {
                    if let Some(fitted) = value.as_scalar().and_then(|scalar| field.fit_scalar(scalar)) {
                        assert_eq!(Some(fitted.into()), field.convert(value), "{value:?} in {field:?}");
                        compared += 1;
                    }
                }
            }
        }
        assert!(compared > 70, "{compared}");
    }
}
