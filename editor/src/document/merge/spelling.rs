//! `16` and `16.0` are one number, so a side that only spells it differently has not changed it.

use std::collections::BTreeMap;

use weft_engine::prelude::Value;

/// Whether two values differ at most in how their numbers are spelt.
pub fn is_same_value(one: &Value, other: &Value) -> bool {
    match (one, other) {
        _ if one == other => true,
        (Value::Int(_), Value::Float(_)) | (Value::Float(_), Value::Int(_)) => one.as_number() == other.as_number(),
        (Value::List(one), Value::List(other)) => {
            one.len() == other.len() && one.iter().zip(other.iter()).all(|(one, other)| is_same_value(one, other))
        }
        (Value::Record(one), Value::Record(other)) => {
            one.len() == other.len()
                && one.iter().zip(other.iter()).all(|(one, other)| one.0 == other.0 && is_same_value(one.1, other.1))
        }
        _ => false,
    }
}

/// The base and their side, with one spelling for each number that two sides share. Ours goes first.
pub fn spelt_alike(base: &Value, ours: &Value, theirs: &Value) -> [Value; 2] {
    let theirs = spelt_as(theirs, ours);
    [spelt_as(&spelt_as(base, &theirs), ours), theirs]
}

fn spelt_as(value: &Value, pattern: &Value) -> Value {
    fn id_of(item: &Value) -> Option<&str> {
        item.get("id")?.as_text()
    }
    let part = |part: &Value, pattern: Option<&Value>| pattern.map_or_else(|| part.clone(), |it| spelt_as(part, it));
    match (value, pattern) {
        _ if is_same_value(value, pattern) => pattern.clone(),
        (Value::Record(members), _) => {
            Value::Record(members.iter().map(|(key, member)| (key.clone(), part(member, pattern.get(key)))).collect())
        }
        (Value::List(items), Value::List(patterns)) => {
            let by_id: BTreeMap<_, _> = patterns.iter().filter_map(|item| Some((id_of(item)?, item))).collect();
            let item = |(index, item)| part(item, id_of(item).map_or(patterns.get(index), |id| by_id.get(id).copied()));
            Value::List(items.iter().enumerate().map(item).collect())
        }
        _ => value.clone(),
    }
}
