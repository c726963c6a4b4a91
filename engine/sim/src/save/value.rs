//! Values as JSON that keeps what the plain form loses: a message has no schema to tell a vector from a list, or an id
//! from text.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value as Json, json};
use weft_data::schema::{Color, Record, Value};

/// A value in a saved game.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tagged(pub Value);

impl Tagged {
    pub fn record(&self) -> Record {
        self.0.as_record().cloned().unwrap_or_default()
    }

    pub fn is_blank(&self) -> bool {
        self.0 == Value::Null || self.0.as_record().is_some_and(Record::is_empty)
    }
}

impl From<Record> for Tagged {
    fn from(record: Record) -> Self {
        Self(Value::Record(record))
    }
}

impl Serialize for Tagged {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        encode(&self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tagged {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(decode(&Json::deserialize(deserializer)?)))
    }
}

fn encode(value: &Value) -> Json {
    match value {
        Value::Float(_) => value.as_number().map_or(Json::Null, Json::from),
        Value::Vec2(_) => json!({ "$vec2": value.to_json() }),
        Value::Color(_) => json!({ "$color": value.to_json() }),
        Value::Link(id) => json!({ "$entity": id.as_str() }),
        Value::List(items) => items.iter().map(encode).collect(),
        Value::Record(record) => {
            Json::Object(record.iter().map(|(name, value)| (name.to_string(), encode(value))).collect())
        }
        _ => value.to_json(),
    }
}

fn decode(json: &Json) -> Value {
    let vector = || Some(Value::Vec2(Vec2::new(json["$vec2"][0].as_f64()? as f32, json["$vec2"][1].as_f64()? as f32)));
    let color = || Color::parse(json["$color"].as_str()?).map(Value::Color);
    let link = || Some(Value::Link(json["$entity"].as_str()?.into()));
    match json {
        Json::Array(items) => Value::List(items.iter().map(decode).collect()),
        Json::Object(members) => vector().or_else(color).or_else(link).unwrap_or_else(|| {
            Value::Record(members.iter().map(|(name, value)| (name.into(), decode(value))).collect())
        }),
        _ => Value::from_json(json),
    }
}

/// A list of short hashes, written as one base64 text.
#[derive(Clone, Debug, Default)]
pub(super) struct Hashes(pub Vec<u32>);

impl Hashes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Hashes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<_> = self.0.iter().flat_map(|hash| hash.to_le_bytes()).collect();
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }
}

impl<'de> Deserialize<'de> for Hashes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)?;
        Ok(Self(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()))
    }
}
