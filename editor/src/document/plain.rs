//! Finding and making places in a file's plain value.

use weft_engine::prelude::{List, Name, Record, Value};
use weft_engine::tooling::Step;

pub fn steps<const N: usize>(keys: [&str; N]) -> Vec<Step> {
    keys.map(Step::from).into()
}

/// The value at `path`, in a plain or a resolved value.
pub fn lookup<'a>(value: &'a Value, path: &[Step]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, step| match step {
        Step::Key(key) => value.get(key),
        Step::Index(index) => value.as_list()?.get(*index),
    })
}

/// A value and all the values inside it, in no set order.
pub fn walk(value: &Value) -> impl Iterator<Item = &Value> {
    let mut waiting = Vec::new();
    std::iter::successors(Some(value), move |&value| {
        match value {
            Value::List(items) => waiting.extend(items.iter()),
            Value::Record(record) => waiting.extend(record.iter().map(|(_, member)| member)),
            _ => {}
        }
        waiting.pop()
    })
}

/// The value at `path`. Members that are missing on the way are made; items are not.
pub fn reach<'a>(value: &'a mut Value, path: &[Step]) -> Option<&'a mut Value> {
    path.iter().try_fold(value, |value, step| match step {
        Step::Key(key) => Some(member(record(value), key)),
        Step::Index(index) => items(value).get_mut(*index),
    })
}

/// `value` as an object, which it becomes if it is none.
pub fn record(value: &mut Value) -> &mut Record {
    match value {
        Value::Record(record) => record,
        other => {
            *other = Value::Record(Record::default());
            record(other)
        }
    }
}

/// `value` as a list, which it becomes if it is none. A single name is a list of one.
pub fn items(value: &mut Value) -> &mut Vec<Value> {
    match value {
        Value::List(list) => list.items_mut(),
        other => {
            *other = Value::List(other.as_text().map(Value::from).into_iter().collect::<List>());
            items(other)
        }
    }
}

/// The member `key`, which is added as null if it is missing.
pub fn member<'a>(record: &'a mut Record, key: &str) -> &'a mut Value {
    if record.get(key).is_none() {
        record.set(key, Value::Null);
    }
    record.get_mut(key).expect("the member was just made")
}

/// Gives a member another key, in the same place.
pub fn rename_key(record: &mut Record, old: &str, new: &str) {
    let renamed = |(key, value): (&Name, &Value)| (if key == old { new.into() } else { key.clone() }, value.clone());
    *record = record.iter().filter(|(key, _)| *key != new || old == new).map(renamed).collect();
}

/// Sets a member; a new one goes before the first of `later` that is there.
pub fn set_before(record: &mut Record, key: &str, value: Value, later: &[&str]) {
    if record.get(key).is_none() {
        let mut members: Vec<_> = record.iter().map(|(key, value)| (key.clone(), value.clone())).collect();
        let place = members.iter().position(|(key, _)| later.contains(&key.as_str())).unwrap_or(members.len());
        members.insert(place, (key.into(), Value::Null));
        *record = members.into_iter().collect();
    }
    record.set(key, value);
}

pub fn is_blank(value: &Value) -> bool {
    value.as_record().is_some_and(Record::is_empty) || value.as_list().is_some_and(<[_]>::is_empty)
}

/// One layer that says what `lower` and then `upper` do.
pub fn overlaid(lower: &Record, upper: &Record) -> Record {
    let mut both = lower.clone();
    for (key, value) in upper.iter() {
        let merged = match (both.get(key), value) {
            (Some(Value::Record(below)), Value::Record(above)) => Value::Record(overlaid(below, above)),
            (Some(Value::List(below)), Value::List(above)) if key == "tags" => {
                Value::List(below.iter().chain(above.iter()).cloned().collect())
            }
            _ => value.clone(),
        };
        both.set(key, merged);
    }
    both
}
