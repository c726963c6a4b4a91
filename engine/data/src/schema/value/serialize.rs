//! The serde form of a [`Value`], and the JSON conversions that are built on it. A text format gets JSON with type
//! tags, as saved games store it. A binary format gets a [`FlatValue`].

use std::fmt;

use glam::Vec2;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::{Color, FlatValue, Record, Value};

const VEC2_TAG: &str = "$vec2";
const COLOR_TAG: &str = "$color";
const ENTITY_TAG: &str = "$entity";

/// Whether JSON marks the types that it cannot express.
#[derive(Clone, Copy, PartialEq)]
enum Tagging {
    /// For content files, where a schema tells a vector from a list and an id from text.
    Plain,
    /// For values with no schema, such as messages: `{ "$vec2": [1, 2] }`. A float keeps its decimal point.
    Tagged,
}

/// Serializes a value or a record in JSON's data model.
struct AsJson<'a, T>(&'a T, Tagging);

impl Serialize for AsJson<'_, Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(value, tagging) = *self;
        let is_tagged = tagging == Tagging::Tagged;
        let plain = AsJson(value, Tagging::Plain);
        match value {
            Value::Float(_) if is_tagged => value.as_number().serialize(serializer),
            Value::Vec2(_) if is_tagged => serializer.collect_map([(VEC2_TAG, plain)]),
            Value::Color(_) if is_tagged => serializer.collect_map([(COLOR_TAG, plain)]),
            Value::Link(id) if is_tagged => serializer.collect_map([(ENTITY_TAG, id)]),
            Value::Null | Value::Entity(_) => serializer.serialize_unit(),
            Value::Link(id) if id.is_empty() => serializer.serialize_unit(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Int(number) => serializer.serialize_i64(*number),
            Value::Float(number) => ShortFloat(*number).serialize(serializer),
            Value::Text(text) | Value::Link(text) => serializer.serialize_str(text),
            Value::Vec2(vector) => serializer.collect_seq(vector.to_array().map(ShortFloat)),
            Value::Color(color) => serializer.collect_str(color),
            Value::List(items) => serializer.collect_seq(items.iter().map(|item| AsJson(item, tagging))),
            Value::Record(record) => AsJson(record, tagging).serialize(serializer),
            Value::Cells(cells) => AsJson(&cells.to_runs(), tagging).serialize(serializer),
        }
    }
}

impl Serialize for AsJson<'_, Record> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(record, tagging) = *self;
        serializer.collect_map(record.iter().map(|(name, value)| (name, AsJson(value, tagging))))
    }
}

/// Serializes a float as a person writes it: `96` and `0.1`, not `96.0` and `0.10000000149`.
struct ShortFloat(f32);

impl Serialize for ShortFloat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const MAX_EXACT_INTEGER: f32 = 16_777_216.0;
        let Self(number) = *self;
        if number.fract() == 0.0 && number.abs() <= MAX_EXACT_INTEGER {
            serializer.serialize_i64(number as i64)
        } else {
            number.to_string().parse::<f64>().ok().serialize(serializer)
        }
    }
}

fn read_json(json: &Json, tagging: Tagging) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => Value::Int(whole),
            None => Value::Float(number.as_f64().unwrap_or_default() as f32),
        },
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::List(items.iter().map(|item| read_json(item, tagging)).collect()),
        Json::Object(members) => {
            if tagging == Tagging::Tagged
                && let Some(value) = read_tag(json)
            {
                return value;
            }
            Value::Record(members.iter().map(|(name, value)| (name.into(), read_json(value, tagging))).collect())
        }
    }
}

/// `None` if `object` has no well-formed tag, and so is an ordinary record.
fn read_tag(object: &Json) -> Option<Value> {
    let axis = |index: usize| Some(object[VEC2_TAG][index].as_f64()? as f32);
    let vector = || Some(Value::Vec2(Vec2::new(axis(0)?, axis(1)?)));
    let color = || Color::parse(object[COLOR_TAG].as_str()?).map(Value::Color);
    let link = || Some(Value::Link(object[ENTITY_TAG].as_str()?.into()));
    vector().or_else(color).or_else(link)
}

/// A live entity handle is written as null. In a text format, cells come back as a record of their runs.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            AsJson(self, Tagging::Tagged).serialize(serializer)
        } else {
            FlatValue::new(self, &Self::Null).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Ok(read_json(&Json::deserialize(deserializer)?, Tagging::Tagged))
        } else {
            let value = FlatValue::deserialize(deserializer)?.to_value(&Self::Null);
            value.ok_or_else(|| D::Error::custom("a value is cut short or nests too deep"))
        }
    }
}

impl Value {
    /// The form that content files use. A live handle has none, and becomes `null`.
    pub fn to_json(&self) -> Json {
        // Only a key that is not text could fail.
        serde_json::to_value(AsJson(self, Tagging::Plain)).unwrap_or_default()
    }

    /// JSON taken at face value, with no schema to say what it means.
    pub fn from_json(json: &Json) -> Self {
        read_json(json, Tagging::Plain)
    }

    /// This value as it reads back from a file.
    pub fn to_plain(&self) -> Self {
        match self {
            Self::Cells(_) => self.clone(),
            Self::List(items) => Self::List(items.iter().map(Self::to_plain).collect()),
            Self::Record(record) => {
                Self::Record(record.iter().map(|(name, value)| (name.clone(), value.to_plain())).collect())
            }
            _ => Self::from_json(&self.to_json()),
        }
    }
}

impl Record {
    /// The form that content files use.
    pub fn to_json(&self) -> Json {
        serde_json::to_value(AsJson(self, Tagging::Plain)).unwrap_or_default()
    }
}

/// Text is shown bare, and all else as JSON.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_json() {
            Json::String(text) => out.write_str(&text),
            other => write!(out, "{other}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_print_as_a_person_wrote_them() {
        assert_eq!(Value::Vec2(Vec2::new(0.1, 96.0)).to_string(), "[0.1,96]");
        assert_eq!(Value::Float(0.1).as_number(), Some(0.1));
    }

    #[test]
    fn tags_keep_the_types_that_the_plain_form_loses() {
        let value = Value::Record(Record::from([
            ("at", Value::Vec2(Vec2::new(0.1, 2.0))),
            ("tint", Value::Color(Color::WHITE)),
            ("by", Value::Link("bat".into())),
            ("gone", Value::Link("".into())),
            ("numbers", Value::List([Value::Float(2.0), Value::Float(0.1), Value::Int(2)].into_iter().collect())),
        ]));
        let tagged = r##"{"at":{"$vec2":[0.1,2]},"tint":{"$color":"#ffffff"},"by":{"$entity":"bat"},"gone":{"$entity":""},"numbers":[2.0,0.1,2]}"##;
        assert_eq!(serde_json::to_string(&value).unwrap(), tagged);
        assert_eq!(serde_json::from_str::<Value>(tagged).unwrap(), value);
        assert_eq!(
            value.to_string(),
            r##"{"at":[0.1,2],"tint":"#ffffff","by":"bat","gone":null,"numbers":[2,0.1,2]}"##
        );
    }
}
