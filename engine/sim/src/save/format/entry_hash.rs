//! Short hashes of the entries in a world's file, which a rename does not change. Stored saves hold them, so they must
//! stay the same within a format.

use std::collections::BTreeMap;

use glam::Vec2;
use weft_content::WrittenEntry;
use weft_data::schema::Value;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::entities::ids::is_positional;

/// The entry's position in its world.
pub(crate) fn position_of(entry: &WrittenEntry<'_>) -> Vec2 {
    entry.world.position_of(entry.spec)
}

pub(crate) fn id_hash(id: &str) -> u32 {
    xxh3_64_with_seed(id.as_bytes(), 1) as u32
}

/// A hash of what an entry says. `names` maps current names to the names that they had when the game was saved.
pub(crate) fn entry_hash(entry: &WrittenEntry<'_>, names: &BTreeMap<&str, &str>) -> u32 {
    let members =
        entry.layers().flat_map(|layer| layer.iter()).filter(|(key, _)| !["id", "doc"].contains(&key.as_str()));
    // A parent's positional id is not hashed, so only position tells its children from identical ones elsewhere.
    let has_unnamed_parent = entry.spec.parent.as_deref().is_some_and(is_positional);
    let start = if has_unnamed_parent { value_hash(&Value::Vec2(position_of(entry)), names) } else { 0 };
    members.map(|(key, value)| member_hash(key, value, names)).fold(start, u64::wrapping_add) as u32
}

fn member_hash(key: &str, value: &Value, names: &BTreeMap<&str, &str>) -> u64 {
    chain(text_hash(key, names), value_hash(value, names))
}

fn value_hash(value: &Value, names: &BTreeMap<&str, &str>) -> u64 {
    match value {
        Value::Text(text) => text_hash(text, names),
        Value::List(items) => items.iter().map(|item| value_hash(item, names)).fold(2, chain),
        // A sum, since the order of members means nothing.
        Value::Record(record) => {
            record.iter().map(|(key, value)| member_hash(key, value, names)).fold(3, u64::wrapping_add)
        }
        _ => xxh3_64(value.to_string().as_bytes()),
    }
}

/// Hashes word by word, since a name may be part of a field's path or of a child's id.
fn text_hash(text: &str, names: &BTreeMap<&str, &str>) -> u64 {
    let earlier = |text| names.get(text).copied().unwrap_or(text);
    let whole = names.get(text);
    let words = whole.copied().unwrap_or(text).trim_start_matches('-').split(['.', '/', '{', '}']);
    // An update may change a positional id, so all of them hash alike.
    let words = words.map(|word| {
        if is_positional(word) {
            "@"
        } else if whole.is_some() {
            word
        } else {
            earlier(word)
        }
    });
    words.map(|word| xxh3_64(word.as_bytes())).fold(1, chain)
}

fn chain(first: u64, second: u64) -> u64 {
    xxh3_64_with_seed(&second.to_le_bytes(), first)
}
