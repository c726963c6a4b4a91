//! Messages as bytes, in postcard's format. Names of fields and variants are not sent, so their order is the format.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).unwrap_or_default()
}

/// `None` unless the bytes are exactly one message.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (message, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(message)
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use weft_data::schema::{FlatValue, Record, Value};

    use super::*;

    #[test]
    fn a_nested_value_comes_back() {
        let list = Value::List([Value::Link("a".into()), Value::Vec2(Vec2::X), Value::Null].into_iter().collect());
        let value = Value::Record(Record::from([("list", list), ("after", Value::Int(-3))]));
        let flat: FlatValue = decode(&encode(&FlatValue::new(&value, &Value::Null))).unwrap();
        assert_eq!(flat.to_value(&Value::Null), Some(value));
    }
}
