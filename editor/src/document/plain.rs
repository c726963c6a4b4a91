//! Reads and changes the plain form of a value, which is what a JSON file holds, by paths of keys and indices.

use weft_engine::content::{PathSegment, item_name};
use weft_engine::prelude::{FieldSchema, FieldType, List, Name, Record, Value};

/// A path that consists of object keys.
pub fn steps<const N: usize>(keys: [&str; N]) -> Vec<PathSegment> {
    keys.map(PathSegment::from).into()
}

/// The value at `path`, in a plain or a resolved value.
pub fn lookup<'a>(value: &'a Value, path: &[PathSegment]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, step| match step {
        PathSegment::Key(key) => value.get(key),
        PathSegment::Index(index) => value.as_list()?.get(*index),
    })
}

/// A value and all the values inside it, in no set order.
pub fn walk(value: &Value) -> impl Iterator<Item = &Value> {
    let mut stack = Vec::new();
    std::iter::successors(Some(value), move |&value| {
        match value {
            Value::List(items) => stack.extend(items.iter()),
            Value::Record(record) => stack.extend(record.iter().map(|(_, member)| member)),
            _ => {}
        }
        stack.pop()
    })
}

/// The value at `path`, to change. Missing object members on the way are created; missing list items are not.
pub fn lookup_or_insert<'a>(value: &'a mut Value, path: &[PathSegment]) -> Option<&'a mut Value> {
    path.iter().try_fold(value, |value, step| match step {
        PathSegment::Key(key) => Some(member(record(value), key)),
        PathSegment::Index(index) => items(value).get_mut(*index),
    })
}

/// `value` as an object. Any other value is replaced by an empty object.
pub fn record(value: &mut Value) -> &mut Record {
    match value {
        Value::Record(record) => record,
        other => {
            *other = Value::Record(Record::default());
            record(other)
        }
    }
}

/// `value` as a list. A text becomes a list of that text, and any other value an empty list.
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

/// Gives a member another key, and keeps its position.
pub fn rename_key(record: &mut Record, old: &str, new: &str) {
    let renamed = |(key, value): (&Name, &Value)| (if key == old { new.into() } else { key.clone() }, value.clone());
    *record = record.iter().filter(|(key, _)| *key != new || old == new).map(renamed).collect();
}

/// Sets a member. A new member is inserted before the first key that is listed in `later`.
pub fn set_before(record: &mut Record, key: &str, value: Value, later: &[&str]) {
    if record.get(key).is_none() {
        let mut members: Vec<_> = record.iter().map(|(key, value)| (key.clone(), value.clone())).collect();
        let index = members.iter().position(|(key, _)| later.contains(&key.as_str())).unwrap_or(members.len());
        members.insert(index, (key.into(), Value::Null));
        *record = members.into_iter().collect();
    }
    record.set(key, value);
}

/// Whether `value` is an empty object or an empty list.
pub fn is_empty_container(value: &Value) -> bool {
    value.as_record().is_some_and(Record::is_empty) || value.as_list().is_some_and(<[_]>::is_empty)
}

/// `upper` merged over `lower`. Objects merge by member, tags are joined, and any other value is replaced.
pub fn overlaid(lower: &Record, upper: &Record) -> Record {
    let mut merged_layer = lower.clone();
    for (key, value) in upper.iter() {
        let merged = match (merged_layer.get(key), value) {
            (Some(Value::Record(below)), Value::Record(above)) => Value::Record(overlaid(below, above)),
            (Some(Value::List(below)), Value::List(above)) if key == "tags" => {
                Value::List(below.iter().chain(above.iter()).cloned().collect())
            }
            _ => value.clone(),
        };
        merged_layer.set(key, merged);
    }
    merged_layer
}

/// The index in `items` of the item that is at `index` in `other`. Both are lists whose member `key` names an item, and
/// items without a name are matched in their order.
pub fn index_by_name(items: &[Value], other: &[Value], index: usize, key: &str) -> Option<usize> {
    let name = item_name(other.get(index)?, key);
    let earlier =
        if name.is_some() { 0 } else { other[..index].iter().filter(|it| item_name(it, key).is_none()).count() };
    (0..items.len()).filter(|at| item_name(&items[*at], key) == name).nth(earlier)
}

/// One written list that does what `upper` does over `lower`, where the member `key` names an item.
pub fn merged_by_name(lower: &[Value], upper: &[Value], key: &str) -> Vec<Value> {
    let has_unnamed = upper.iter().any(|item| item_name(item, key).is_none());
    let stays = |item: &&Value| !upper.is_empty() && (!has_unnamed || item_name(item, key).is_some());
    let mut merged: Vec<_> = lower.iter().filter(stays).cloned().collect();
    for item in upper {
        let name = item_name(item, key);
        match (merged.iter_mut().find(|old| name.is_some() && item_name(old, key) == name), item) {
            (Some(Value::Record(old)), Value::Record(new)) => *old = overlaid(old, new),
            _ => merged.push(item.clone()),
        }
    }
    merged
}

/// The members of a record, or of the case of a variant that `value` is.
pub fn members_of<'a>(field: &'a FieldSchema, value: &Value) -> &'a [FieldSchema] {
    match &field.ty {
        FieldType::Record(members) => members,
        FieldType::Variant(cases) => {
            let kind =
                value.get("kind").or_else(|| field.default.get("kind")).and_then(Value::as_text).unwrap_or_default();
            cases.iter().find(|(case, _)| case.eq_ignore_ascii_case(kind)).map_or(&[], |(_, members)| members)
        }
        _ => &[],
    }
}

/// Each link to an entity inside a resolved value, with the path to the link.
pub fn links_in(value: &Value) -> Vec<(Vec<PathSegment>, &Name)> {
    fn below(step: PathSegment, inner: &Value) -> impl Iterator<Item = (Vec<PathSegment>, &Name)> {
        links_in(inner).into_iter().map(move |(path, id)| ([vec![step.clone()], path].concat(), id))
    }
    match value {
        Value::Link(id) => vec![(Vec::new(), id)],
        Value::List(items) => items.iter().enumerate().flat_map(|(index, item)| below(index.into(), item)).collect(),
        Value::Record(record) => record.iter().flat_map(|(key, member)| below(key.into(), member)).collect(),
        _ => Vec::new(),
    }
}
