//! Fits a value to a field: for writes at run time, and for values that outlive a change of their schema.

use glam::Vec2;

use super::{Cells, Color, FieldSchema, FieldType, Formula, Record, Schema, Value};

impl FieldSchema {
    /// `value` as this field's type, clamped to its range, or `None` if it has no such meaning.
    pub fn convert(&self, value: &Value) -> Option<Value> {
        Some(match (&self.ty, value) {
            _ if self.computed && Formula::stands_in(value) => value.clone(),
            (FieldType::Any, _) | (FieldType::Bool, Value::Bool(_)) | (FieldType::Color, Value::Color(_)) => {
                value.clone()
            }
            (FieldType::Cells, Value::Cells(_)) | (FieldType::Text, Value::Text(_)) => value.clone(),
            (FieldType::Cells, Value::Record(runs)) => Value::Cells(Cells::from_runs(runs)?),
            (FieldType::Bool, Value::Text(text)) => Value::Bool(text.parse().ok()?),
            (FieldType::Bool, _) => Value::Bool(value.as_number()? != 0.0),
            // An int that is in range skips the detour through a double, which would round it.
            (FieldType::Int, Value::Int(number)) if self.clamp(*number as f64) == *number as f64 => value.clone(),
            (FieldType::Int, _) => Value::Int(self.clamp(number(value)?).round() as i64),
            (FieldType::Float, _) => Value::Float(self.float(value)?),
            (FieldType::Text, Value::Null | Value::Entity(_) | Value::List(_) | Value::Record(_) | Value::Cells(_)) => {
                return None;
            }
            (FieldType::Text, _) => Value::Text(value.to_string().into()),
            (FieldType::Enum(cases), Value::Text(text)) => Value::Text(
                cases
                    .iter()
                    .find(|case| *case == text)
                    .or_else(|| cases.iter().find(|case| case.eq_ignore_ascii_case(text)))?
                    .clone(),
            ),
            (FieldType::Vec2, Value::List(parts)) if parts.len() == 2 => self.vector(&parts[0], &parts[1])?,
            (FieldType::Vec2, _) => self.vector(&value.part("x")?, &value.part("y")?)?,
            (FieldType::Color, Value::Text(text)) => Value::Color(Color::parse(text)?),
            (FieldType::Asset(_) | FieldType::Type | FieldType::World, Value::Null | Value::Text(_))
            | (FieldType::Entity, Value::Null | Value::Entity(_) | Value::Link(_)) => value.clone(),
            (FieldType::Entity, Value::Text(id)) if id.is_empty() => Value::Null,
            (FieldType::Entity, Value::Text(id)) => Value::Link(id.clone()),
            (FieldType::List(item), Value::List(items)) => Value::List(
                items.iter().map(|value| item.convert(value).unwrap_or_else(|| item.default.clone())).collect(),
            ),
            (FieldType::List(item), _) => Value::List(std::iter::once(item.convert(value)?).collect()),
            (FieldType::Record(fields), Value::Record(record)) => {
                Value::Record(convert_members(fields, record, Self::defaults(fields)))
            }
            (FieldType::Variant(cases), Value::Record(record)) => {
                let written = record.get("kind")?.as_text()?;
                let (kind, fields) = cases.iter().find(|(kind, _)| kind == written)?;
                Value::Record(convert_members(fields, record, Self::variant_defaults(kind, fields)))
            }
            _ => return None,
        })
    }

    #[inline]
    pub(super) fn clamp(&self, number: f64) -> f64 {
        number.max(self.min.unwrap_or(f64::MIN)).min(self.max.unwrap_or(f64::MAX))
    }

    fn float(&self, value: &Value) -> Option<f32> {
        Some(self.clamp(number(value)?) as f32).filter(|number| number.is_finite())
    }

    fn vector(&self, x: &Value, y: &Value) -> Option<Value> {
        Some(Value::Vec2(Vec2::new(self.float(x)?, self.float(y)?)))
    }
}

impl Schema {
    /// `record`, made for another version of this schema. What cannot be converted is reset, field by field.
    pub fn convert(&self, record: &Record) -> Record {
        convert_members(&self.fields, record, self.defaults())
    }
}

fn number(value: &Value) -> Option<f64> {
    let number = match value {
        Value::Bool(value) => f64::from(*value),
        Value::Float(number) => f64::from(*number),
        Value::Text(text) => text.trim().parse().ok()?,
        _ => value.as_number()?,
    };
    number.is_finite().then_some(number)
}

fn convert_members(fields: &[FieldSchema], old: &Record, mut new: Record) -> Record {
    for field in fields {
        let source = old.get(&field.name).or_else(|| field.was.iter().find_map(|name| old.get(name)));
        if let Some(value) = source.and_then(|value| field.convert(value)) {
            new.set(&field.name, value);
        }
    }
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schema_change_resets_only_what_it_cannot_convert() {
        let mut coins = FieldSchema::new("coins", FieldType::Int);
        coins.was.push("gold".into());
        coins.max = Some(10.0);
        let fields = vec![coins, FieldSchema::new("size", FieldType::Vec2), FieldSchema::new("label", FieldType::Text)];
        let old = Record::from([("gold", Value::Float(12.4)), ("size", "big".into()), ("label", Value::Int(7))]);
        let new = Schema::new("loot", fields).convert(&old);
        assert_eq!(new.to_json().to_string(), r#"{"coins":10,"size":[0,0],"label":"7"}"#);
    }

    #[test]
    fn a_number_that_is_not_finite_fits_no_field() {
        for ty in [FieldType::Float, FieldType::Int] {
            assert_eq!(FieldSchema::new("x", ty).convert(&Value::Float(f32::INFINITY)), None);
        }
    }
}
