//! Reduces components to the fields that differ from a type's or the engine's defaults.

use serde_json::{Map, Value as Json};

/// The fields of `components` that differ from `inherited`. Omitted fields follow later edits to the inherited values.
pub(super) fn overrides(components: &Json, inherited: &Json) -> Json {
    let mut overrides = Map::new();
    for (name, fields) in components.as_object().into_iter().flatten() {
        let Some(fields) = fields.as_object() else { continue };
        let changed = fields.iter().filter(|(field, value)| inherited[name][field] != **value);
        let changed: Map<_, _> = changed.map(|(field, value)| (field.clone(), value.clone())).collect();
        if !changed.is_empty() {
            overrides.insert(name.clone(), changed.into());
        }
    }
    overrides.into()
}
