//! Splits a value into the named parts that merge independently.

use indexmap::IndexMap;
use weft_engine::prelude::{Name, Value};

/// The parts of a value that merge independently, by name.
pub(super) type NamedParts<'a> = IndexMap<Name, &'a Value>;

/// The members of an object, the entities of a world, tile rules or tracks by id, keyframes by time, the entries of the log of renames, or the
/// names in a set.
pub(super) fn named_parts<'a>(key: &str, value: &'a Value) -> Option<NamedParts<'a>> {
    let Value::List(items) = value else {
        return Some(value.as_record()?.iter().map(|(key, value)| (key.clone(), value)).collect());
    };
    let mut parts = NamedParts::new();
    for item in items.iter() {
        let name = match (key, item.get("id").unwrap_or(item)) {
            ("entities" | "tags" | "requires" | "was" | "addons", Value::Text(name)) => name.clone(),
            ("groups" | "rules" | "tracks", Value::Text(id)) if item.as_record().is_some() => id.clone(),
            ("keys", keyframe) => format!("{} s", keyframe.get("time")?.as_number()?).into(),
            ("entities" | "renames", entry @ Value::Record(_)) => (0..)
                .map(|occurrence| Name::from(format!("{entry}{occurrence}")))
                .find(|name| !parts.contains_key(name))?,
            _ => return None,
        };
        if parts.insert(name, item).is_some() {
            return None;
        }
    }
    Some(parts)
}
