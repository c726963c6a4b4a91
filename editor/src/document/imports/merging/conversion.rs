//! Gives a written value the type of a field's definition, where that loses nothing.

use weft_engine::prelude::{Color, Name, Record, Value};

use crate::document::imports::classes::member;
use crate::document::merge::is_same_value;
use crate::document::model::Model;
use crate::document::plain;

/// The keys of a definition that say which values it takes.
const SHAPE_KEYS: [&str; 7] = ["type", "values", "of", "fields", "variants", "min", "max"];

pub(super) fn type_of(definition: &Value) -> &str {
    definition.get("type").and_then(Value::as_text).unwrap_or_default()
}

pub(super) fn takes_same_values(one: &Value, other: &Value) -> bool {
    SHAPE_KEYS.iter().all(|key| one.get(key) == other.get(key))
}

/// The value of a field that an entity leaves out, if that can be said.
pub(super) fn default_of(definition: &Value) -> Option<Value> {
    definition.get("default").cloned().or_else(|| match type_of(definition) {
        "int" | "float" => Some(Value::Int(0)),
        "bool" => Some(Value::Bool(false)),
        "text" => Some("".into()),
        "enum" => definition.get("values")?.as_list()?.first().cloned(),
        _ => None,
    })
}

fn text_of(value: &Value) -> Option<Name> {
    match value {
        Value::Null => Some(Name::default()),
        Value::Text(_) | Value::Bool(_) | Value::Int(_) | Value::Float(_) => Some(value.to_string().into()),
        _ => None,
    }
}

fn number_of(value: &Value) -> Option<Value> {
    match value {
        Value::Int(_) | Value::Float(_) => Some(value.clone()),
        Value::Bool(is_on) => Some(Value::Int((*is_on).into())),
        Value::Text(text) => {
            let number = text.parse().map(Value::Int).or_else(|_| text.parse().map(Value::Float)).ok()?;
            let exact = text.parse::<f64>().ok().filter(|exact| exact.is_finite())?;
            // The zeros of a code such as `007` would be lost.
            let is_padded = text.starts_with('0') && text[1..].starts_with(|next: char| next.is_ascii_digit());
            (number.as_number() == Some(exact) && !is_padded).then_some(number)
        }
        _ => None,
    }
}

/// `value` as the field holds it. `None` if something would be lost.
pub(super) fn converted(model: &Model, definition: &Value, value: &Value) -> Option<Value> {
    let limit = |key| definition.get(key).and_then(Value::as_number);
    let in_range = |number: &Value| {
        number.as_number().is_some_and(|number| {
            limit("min").is_none_or(|min| number >= min) && limit("max").is_none_or(|max| number <= max)
        })
    };
    let kept_if = |fits: bool| fits.then(|| value.clone());
    match (type_of(definition), value) {
        ("any" | "variant" | "", _) => Some(value.clone()),
        ("list", _) => {
            let item = |item| converted(model, definition.get("of").unwrap_or(&Value::Null), item);
            let each = value.as_list().and_then(|items| items.iter().map(item).collect::<Option<Vec<_>>>());
            let items = each.or_else(|| Some(vec![item(value)?]))?;
            Some(Value::List(items.into_iter().collect()))
        }
        (_, Value::List(items)) if items.len() == 1 => converted(model, definition, &items[0]),
        ("record", Value::Record(members)) => {
            let part = |(name, part): (&Name, &Value)| match member(definition, "fields", name) {
                Some(field) => Some((name.clone(), converted(model, field, part)?)),
                None => None,
            };
            members.iter().map(part).collect::<Option<Record>>().map(Value::Record)
        }
        ("text", _) => text_of(value).map(Value::Text),
        ("enum", _) => {
            let text = text_of(value)?;
            let mut cases = definition.get("values")?.as_list()?.iter().filter_map(Value::as_text);
            cases.any(|case| case.eq_ignore_ascii_case(&text)).then_some(Value::Text(text))
        }
        ("float", _) => number_of(value).filter(in_range),
        ("int", _) => {
            let number = number_of(value).filter(in_range)?;
            let whole = Value::Int(number.as_number()? as i64);
            if matches!(number, Value::Int(_)) { Some(number) } else { is_same_value(&whole, &number).then_some(whole) }
        }
        ("bool", Value::Text(text)) => text.parse().ok().map(Value::Bool),
        ("bool", _) => {
            let number = number_of(value)?.as_number()?;
            (number == 0.0 || number == 1.0).then_some(Value::Bool(number == 1.0))
        }
        ("vec2", Value::List(parts)) => kept_if(parts.len() == 2 && parts.iter().all(in_range)),
        ("color", Value::Text(text)) => kept_if(Color::parse(text).is_some()),
        ("entity" | "asset" | "world" | "type", Value::Null) => Some(Value::Null),
        ("entity" | "asset" | "world" | "type", Value::Text(text)) if text.is_empty() => Some(Value::Null),
        ("entity", Value::Text(id)) => kept_if(model.worlds.values().any(|world| world.entities.contains_key(id))),
        ("asset", Value::Text(path)) => kept_if(model.files.get(path).is_some()),
        ("world", Value::Text(name)) => kept_if(model.worlds.contains_key(name)),
        ("type", Value::Text(name)) => kept_if(model.types.contains_key(name)),
        _ => None,
    }
}

/// Removes the keys that one side has added for the type that the field had.
pub(super) fn drop_stale_keys(definition: &mut Value) {
    let stale: &[&str] = match type_of(definition) {
        "int" | "float" | "vec2" | "list" => &["values"],
        "enum" => &["min", "max"],
        _ => &["min", "max", "values"],
    };
    for key in stale {
        plain::record(definition).remove(key);
    }
}

/// Changes a definition as little as it takes to hold `value` too.
pub(super) fn widen(model: &Model, definition: &mut Value, value: &Value) {
    if converted(model, definition, value).is_some() {
        return;
    }
    let is_enum = type_of(definition) == "enum";
    let is_fraction = type_of(definition) == "int" && value.as_number().is_some_and(|number| number.fract() != 0.0);
    let default = default_of(definition);
    let record = plain::record(definition);
    record.remove("min");
    record.remove("max");
    if is_enum && value.as_text().is_some() {
        plain::items(plain::member(record, "values")).push(value.clone());
    } else if is_fraction {
        record.set("type", "float".into());
    }
    if converted(model, definition, value).is_none() {
        let record = plain::record(definition);
        for key in SHAPE_KEYS.into_iter().skip(1).chain(["kind", "hint"]) {
            record.remove(key);
        }
        record.set("type", "any".into());
        if let Some(default) = default {
            record.set("default", default);
        }
    }
}
