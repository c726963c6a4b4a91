//! Joins what several imports make of one class. A map knows only the properties that its own objects set, so the
//! class's component gets the fields of all, and its type the components of all.

use weft_engine::prelude::{Name, Record, Value};

use crate::document::plain;

/// The members of the object under `key`.
pub(super) fn members<'a>(owner: &'a Value, key: &str) -> impl Iterator<Item = (&'a Name, &'a Value)> + use<'a> {
    owner.get(key).and_then(Value::as_record).into_iter().flat_map(Record::iter)
}

/// The member `name` of the object under `key`.
pub(super) fn member<'a>(owner: &'a Value, key: &str, name: &str) -> Option<&'a Value> {
    owner.get(key)?.get(name)
}

/// Whether `whole` says all that `part` does.
pub(super) fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Record(whole), Value::Record(part)) => {
            part.iter().all(|(key, part)| whole.get(key).is_some_and(|whole| contains(whole, part)))
        }
        (Value::List(whole), Value::List(part)) if part.iter().all(|item| item.as_text().is_some()) => {
            part.iter().all(|item| whole.contains(item))
        }
        _ => whole == part,
    }
}

/// Whether two types differ only in components that have no values.
pub(super) fn can_join_types(one: &Value, other: &Value) -> bool {
    let fits = |one: &Value, other: &Value| {
        let mut keys = one.as_record().into_iter().flat_map(Record::iter);
        keys.all(|(key, value)| key == "components" || other.get(key) == Some(value))
            && members(one, "components").all(|(name, fields)| match member(other, "components", name) {
                Some(known) => known == fields,
                None => plain::is_empty_container(fields),
            })
    };
    fits(one, other) && fits(other, one)
}

/// The type that holds the values of both fields.
fn wider_type<'a>(one: &'a Value, other: &'a Value) -> Option<&'a str> {
    match [one, other].map(|field| field.get("type").and_then(Value::as_text).unwrap_or_default()) {
        [one, other] if one == other => Some(one),
        ["int" | "float", "int" | "float"] => Some("float"),
        ["enum" | "text", "enum" | "text"] => Some("text"),
        _ => None,
    }
}

/// Whether one field can serve for both. An entity leaves out a value that is its field's default, so the defaults
/// must agree, unless both come from one definition and one of them is merely out of date.
pub(super) fn can_join_fields(one: &Value, other: &Value, has_one_definition: bool) -> bool {
    let is_zero = |value: &&Value| {
        matches!(value, Value::Null | Value::Bool(false))
            || value.as_number() == Some(0.0)
            || value.as_text() == Some("")
            || plain::is_empty_container(value)
    };
    let defaults = [one, other].map(|field| field.get("default").filter(|default| !is_zero(default)));
    let numbers = defaults.map(|default| default.and_then(Value::as_number));
    let hints = [one, other].map(|field| field.get("hint").filter(|hint| hint.as_text() != Some("multiline")));
    let fits =
        |one: &Value, other: Option<&Value>| other.is_none_or(|other| can_join_fields(one, other, has_one_definition));
    wider_type(one, other).is_some()
        && (has_one_definition || defaults[0] == defaults[1] || numbers[0].is_some() && numbers[0] == numbers[1])
        && hints[0] == hints[1]
        && one.get("of").is_none_or(|item| fits(item, other.get("of")))
        && members(one, "fields").all(|(name, field)| fits(field, member(other, "fields", name)))
}

/// One type or component from what each import makes of it. Each part has its revision.
pub(super) fn join_all(parts: impl IntoIterator<Item = (Value, i64)>) -> Option<Value> {
    let join = |(all, newest): (Value, i64), (part, revision): (Value, i64)| {
        (join(&all, &part, revision > newest), newest.max(revision))
    };
    parts.into_iter().reduce(join).map(|(all, _)| all)
}

/// Joins two types, two components or two fields.
fn join(one: &Value, other: &Value, is_other_newer: bool) -> Value {
    let mut joined = one.clone();
    let Some(wider) = wider_type(one, other).filter(|_| one != other) else { return joined };
    let record = plain::record(&mut joined);
    for (key, theirs) in other.as_record().into_iter().flat_map(Record::iter) {
        let value = match (key.as_str(), one.get(key)) {
            ("type", _) => wider.into(),
            ("default", Some(_)) if is_other_newer => theirs.clone(),
            ("of", Some(ours)) => join(ours, theirs, is_other_newer),
            ("fields" | "components", Some(Value::Record(ours))) => {
                let mut all = ours.clone();
                for (name, theirs) in members(other, key) {
                    all.set(
                        name,
                        ours.get(name).map_or_else(|| theirs.clone(), |ours| join(ours, theirs, is_other_newer)),
                    );
                }
                Value::Record(all)
            }
            ("values", Some(Value::List(ours))) => {
                let more = theirs.as_list().unwrap_or_default().iter().filter(|value| !ours.contains(value));
                Value::List(ours.iter().chain(more).cloned().collect())
            }
            ("min", Some(ours)) if theirs.as_number() < ours.as_number() => theirs.clone(),
            ("max", Some(ours)) if theirs.as_number() > ours.as_number() => theirs.clone(),
            (_, ours) => ours.unwrap_or(theirs).clone(),
        };
        record.set(key, value);
    }
    for key in ["min", "max", "values"] {
        if one.get(key).is_none() || other.get(key).is_none() {
            record.remove(key);
        }
    }
    joined
}
