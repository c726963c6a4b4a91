//! Reduces components to the fields that differ from a type's or the engine's defaults.

use serde_json::{Map, Value as Json};

/// The fields of `components` that differ from `inherited`. Omitted fields follow later edits to the inherited values.
pub(super) fn overrides(components: &Json, inherited: &Json) -> Json {
    let components = components.as_object().into_iter().flatten();
    let changed = components.map(|(name, fields)| (name.clone(), changed_members(fields, &inherited[name])));
    changed.filter(|(_, fields)| !fields.is_empty()).collect()
}

/// The members of an object that differ from those of `defaults`.
pub(super) fn changed_members(object: &Json, defaults: &Json) -> Map<String, Json> {
    let changed = object.as_object().into_iter().flatten().filter(|(key, value)| defaults[key] != **value);
    changed.map(|(key, value)| (key.clone(), value.clone())).collect()
}
