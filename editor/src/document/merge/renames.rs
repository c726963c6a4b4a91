//! A merge by name takes a rename for a deletion and an addition. This tells the two apart where that matters.

use std::collections::BTreeSet;

use weft_engine::prelude::{Name, Value};

use super::values::Parts;

/// What a part says, but for its id.
pub(super) fn content_of(part: &Value) -> String {
    let mut content = part.clone();
    if let Value::Record(record) = &mut content {
        record.remove("id");
    }
    content.to_json().to_string()
}

/// What `side` has added that may be a part that both sides have taken away, under a new name: it says the same, or
/// stands in that one's place. To keep it would undo the other side's deletion, or double what both have renamed.
pub(super) fn contested(base: &Parts<'_>, side: &Parts<'_>, other: &Parts<'_>) -> Vec<Name> {
    let is_gone = |name: &Name| !side.contains_key(name) && !other.contains_key(name);
    let gone: BTreeSet<_> = base.iter().filter(|(name, _)| is_gone(name)).map(|(_, part)| content_of(part)).collect();
    let (mut contested, mut next_in_base) = (Vec::new(), 0);
    for (name, part) in side.iter().filter(|_| !gone.is_empty()) {
        if let Some(index) = base.get_index_of(name) {
            next_in_base = index + 1;
            continue;
        }
        let is_in_place = base.get_index(next_in_base).is_some_and(|(old, _)| is_gone(old));
        next_in_base += usize::from(is_in_place);
        // An entity with no id is named by its text, and a clash could not lead to it.
        let is_named = !name.starts_with('{');
        if is_named && !other.contains_key(name) && (is_in_place || gone.contains(&content_of(part))) {
            contested.push(name.clone());
        }
    }
    contested
}
