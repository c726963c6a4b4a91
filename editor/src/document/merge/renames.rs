//! Detects renames, which a merge by name would take for a deletion and an addition.

use std::collections::BTreeSet;

use weft_engine::prelude::{Name, Value};

use super::parts::NamedParts;

/// A part as text, without its id.
pub(super) fn content_of(part: &Value) -> String {
    let mut content = part.clone();
    if let Value::Record(record) = &mut content {
        record.remove("id");
    }
    content.to_json().to_string()
}

/// The parts that `side` has added and that may be renames of a part that both sides have removed: they have its
/// content or its position. Keeping such a part would undo the other side's deletion, or duplicate what both renamed.
pub(super) fn contested(base: &NamedParts<'_>, side: &NamedParts<'_>, other: &NamedParts<'_>) -> Vec<Name> {
    let is_removed = |name: &Name| !side.contains_key(name) && !other.contains_key(name);
    let removed: BTreeSet<_> =
        base.iter().filter(|(name, _)| is_removed(name)).map(|(_, part)| content_of(part)).collect();
    if removed.is_empty() {
        return Vec::new();
    }
    let mut contested = Vec::new();
    let mut next_in_base = 0;
    for (name, part) in side {
        if let Some(index) = base.get_index_of(name) {
            next_in_base = index + 1;
            continue;
        }
        let replaces_removed = base.get_index(next_in_base).is_some_and(|(old, _)| is_removed(old));
        next_in_base += usize::from(replaces_removed);
        // An entity with no id is keyed by its text, which the path of a clash cannot address.
        let is_named = !name.starts_with('{');
        if is_named && !other.contains_key(name) && (replaces_removed || removed.contains(&content_of(part))) {
            contested.push(name.clone());
        }
    }
    contested
}
