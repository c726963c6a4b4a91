//! Reads the project's log of renames, by which a saved game finds the current form of its names. Unlike `was`, the
//! log has an order, so it stays right when a name is used again or two names swap.

use std::collections::BTreeMap;

use weft_data::schema::{Field as _, Name, Value};
use weft_derive::Field;

use super::reader::ValueReader;

/// What sort of thing was renamed.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    /// An entity type.
    Type,
    /// A world.
    World,
    /// A component.
    Component,
    /// A field, or a member of a record or variant.
    Field,
    /// A value of an enum, or a case of a variant.
    Value,
    /// A tag.
    Tag,
    /// A message.
    Message,
    /// An input action.
    Action,
    /// An asset's path.
    Asset,
    /// The id of an entity in a world.
    Id,
    /// An animation of a sheet.
    Animation,
    /// A bus of sounds.
    Bus,
    /// A key of a translation.
    Key,
}

/// One entry of the log.
#[derive(Field, Clone, Debug, PartialEq, Eq)]
pub struct RenameEntry {
    /// What sort of thing it is.
    pub kind: NameKind,
    /// What it belonged to, as that was called then: a field's component, a value's field, an id's world, or an
    /// animation's sheet.
    pub of: Name,
    /// The name before.
    pub from: Name,
    /// The name after.
    pub to: Name,
}

pub(crate) fn read_renames(reader: &mut ValueReader<'_>) -> Vec<RenameEntry> {
    let read = |reader: &mut ValueReader<'_>, written: &Value| {
        let record = reader.record(written)?;
        if ["kind", "from", "to"].iter().any(|key| record.get(key).is_none()) {
            return reader.fail("a rename needs `kind`, `from` and `to`");
        }
        let rename: RenameEntry = reader.parse(written)?;
        if [&rename.from, &rename.to].iter().any(|name| name.is_empty() || name.trim() != *name) {
            return reader.fail("`from` and `to` are names, so neither may be empty, or start or end with a blank");
        }
        if rename.of.is_empty() && matches!(rename.kind, NameKind::Field | NameKind::Value | NameKind::Id) {
            return reader
                .fail("this rename needs `of`: the component of a field, the field of a value, or the world of an id");
        }
        if rename.of.is_empty() && rename.kind == NameKind::Animation {
            return reader.fail("this rename needs `of`: the path of the animation's sheet");
        }
        Some(rename)
    };
    let root = reader.root(&["renames"]);
    reader.member(&root, "renames", |reader, list| reader.items(list, read)).unwrap_or_default()
}

/// A key for each entry that does not depend on its position, which a merge of two branches changes.
pub fn rename_keys(log: &[RenameEntry]) -> Vec<u32> {
    let mut counts = BTreeMap::<String, u64>::new();
    let key = |RenameEntry { kind, of, from, to }: &RenameEntry| {
        let text = format!("{}\0{of}\0{from}\0{to}", kind.to_value());
        let count = counts.entry(text.clone()).or_default();
        *count += 1;
        xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), *count) as u32
    };
    log.iter().map(key).collect()
}
