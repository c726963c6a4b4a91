//! Lists whose items merge by name over the layers, as rules do.

use std::collections::BTreeSet;

use weft_data::schema::Value;

use super::reader::ValueReader;
use crate::diagnostic::{Diagnostic, PathSegment};

/// The name of an item of a keyed list, unless it has none.
pub fn item_name<'a>(item: &'a Value, key: &str) -> Option<&'a str> {
    item.get(key)?.as_text().filter(|name| !name.is_empty())
}

/// Lays the `written` items over those from `below`. An item with an inherited name changes that item in place, and any
/// other goes last. Unnamed items cannot be told apart, so a layer that writes one replaces them all.
/// `read` lays one written item over another, which for a new item is `default`.
pub(super) fn merge_items<'a>(
    reader: &mut ValueReader<'a>,
    key: &str,
    written: &[Value],
    below: &[Value],
    default: &Value,
    read: impl Fn(&mut ValueReader<'a>, &Value, &Value) -> Option<Value>,
) -> Value {
    let writes_unnamed = written.iter().any(|value| item_name(value, key).is_none());
    let stays = |value: &&Value| !written.is_empty() && (!writes_unnamed || item_name(value, key).is_some());
    let mut merged: Vec<Value> = below.iter().filter(stays).cloned().collect();
    let inherited_count = merged.len();
    let mut seen = BTreeSet::new();
    for (index, value) in written.iter().enumerate() {
        reader.at(index, |reader| {
            let name = item_name(value, key);
            if let Some(name) = name.filter(|name| !seen.insert(*name)) {
                return reader.at(key, |reader| reader.error(format!("the name `{name}` is used twice in this list")));
            }
            match merged[..inherited_count].iter().position(|old| name.is_some() && item_name(old, key) == name) {
                Some(position) => {
                    if let Some(changed) = read(reader, value, &merged[position]) {
                        merged[position] = changed;
                    }
                }
                None => merged.push(read(reader, value, default).unwrap_or_else(|| default.clone())),
            }
        });
    }
    Value::List(merged.into_iter().collect())
}

/// Moves a diagnostic whose path is a field and then an item of the `merged` list to where a layer has `written` that
/// item. `None` if the item is only inherited.
pub(super) fn in_written_list(
    mut found: Diagnostic,
    key: &str,
    merged: &[Value],
    written: &[Value],
) -> Option<Diagnostic> {
    if let Some(PathSegment::Index(index)) = found.path.get_mut(1) {
        let name = item_name(merged.get(*index)?, key);
        let earlier = merged[..*index].iter().filter(|item| item_name(item, key) == name).count();
        *index = (0..written.len()).filter(|&index| item_name(&written[index], key) == name).nth(earlier)?;
    }
    Some(found)
}
