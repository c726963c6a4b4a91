//! The quick way to read a file that is plain JSON. It gives up on all that the full parser would read otherwise or
//! remark on, so the two never disagree.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use weft_data::schema::{Name, Value};

use super::parse::{FEW_KEYS, LAYER_KEY, with_packed_cells};

pub(super) fn parse(text: &str) -> Option<Value> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let root = AnyValue.deserialize(&mut reader).ok()?;
    reader.end().ok().map(|()| root)
}

/// The reader's own limit on depth is within ours.
struct AnyValue;

fn give_up<T, E: Error>() -> Result<T, E> {
    Err(E::custom("left to the full parser"))
}

impl<'de> DeserializeSeed<'de> for AnyValue {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Int(number))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Value, E> {
        number.try_into().map_or_else(|_| give_up(), |number| Ok(Value::Int(number)))
    }

    /// Only the text tells `-0` from `-0.0`, and which way a double rounds that lies halfway between two floats.
    fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
        const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
        let is_halfway = number.to_bits().trailing_zeros() == DROPPED_BITS - 1;
        let is_ordinary = (1e-30..16_777_216.0).contains(&number.abs()) || number.to_bits() == 0;
        if is_ordinary && !is_halfway { Ok(Value::Float(number as f32)) } else { give_up() }
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(Self).transpose()).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut members: Vec<(Name, Value)> = Vec::with_capacity(1);
        while let Some(key) = entries.next_key::<Name>()? {
            let value = entries.next_value_seed(Self)?;
            let value = if key == LAYER_KEY { with_packed_cells(value) } else { value };
            members.push((key, value));
        }
        let keys = || members.iter().map(|(key, _)| key);
        let repeats = if members.len() > FEW_KEYS {
            BTreeSet::from_iter(keys()).len() < members.len()
        } else {
            keys().enumerate().any(|(place, key)| keys().take(place).any(|known| known == key))
        };
        if repeats { give_up() } else { Ok(Value::Record(members.into_iter().collect())) }
    }
}

#[cfg(test)]
mod tests {
    use super::super::parse::parse as parse_any;
    use super::*;

    #[test]
    fn it_reads_what_the_full_parser_reads_or_gives_up() {
        let nested = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
        let (deep, too_deep) = (nested(100), nested(crate::limits::JSON_DEPTH + 1));
        let read = [
            "0",
            "0.0",
            "-7",
            "0.1",
            "1e2",
            r#""\u00e9\n""#,
            r#"{"a":[null,true],"tilemap":{"cells":{"0,0":"1,1"}}}"#,
            &deep,
        ];
        let left = [
            "-0",
            "16777217.0",
            "9223372036854775808",
            "1.0000000596046447753906251",
            "1e-44",
            r#"{"a":1,"a":2}"#,
            "1 2",
            &too_deep,
        ];
        for text in read {
            assert_eq!(Some(parse(text).unwrap()), parse_any("", &format!("/**/{text}")).root, "{text}");
        }
        assert_eq!(left.map(parse), [const { None }; 8]);
    }
}
