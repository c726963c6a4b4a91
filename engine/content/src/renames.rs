//! The project's log of renames, by which a saved game finds what its names are called now. Unlike `was` it has an
//! order, so it stays right when a name is used again or two names swap.

use std::collections::{BTreeMap, BTreeSet};

use weft_data::schema::{Field as _, Name, Value};
use weft_derive::Field;

use crate::Content;
use crate::reader::Reader;

/// The file that holds the log.
pub const RENAMES_FILE: &str = "renames.json";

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
}

/// One entry of the log.
#[derive(Field, Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    /// What sort of thing it is.
    pub kind: NameKind,
    /// What it belonged to, as that was called then: a field's component, a value's field, or an id's world.
    pub of: Name,
    /// The name before.
    pub from: Name,
    /// The name after.
    pub to: Name,
}

pub(crate) fn read_renames(reader: &mut Reader<'_>) -> Vec<Rename> {
    let read = |reader: &mut Reader<'_>, written: &Value| {
        let record = reader.record(written)?;
        if ["kind", "from", "to"].iter().any(|key| record.get(key).is_none()) {
            return reader.fail("a rename needs `kind`, `from` and `to`");
        }
        let rename: Rename = reader.parse(written)?;
        if [&rename.from, &rename.to].iter().any(|name| name.is_empty() || name.trim() != *name) {
            return reader.fail("`from` and `to` are names, so neither may be empty, or start or end with a blank");
        }
        if rename.of.is_empty() && matches!(rename.kind, NameKind::Field | NameKind::Value | NameKind::Id) {
            return reader
                .fail("this rename needs `of`: the component of a field, the field of a value, or the world of an id");
        }
        Some(rename)
    };
    let root = reader.root(&["renames"]);
    reader.member(&root, "renames", |reader, list| reader.items(list, read)).unwrap_or_default()
}

/// A key for each entry that does not depend on its position, which a merge of two branches changes.
pub fn rename_keys(log: &[Rename]) -> Vec<u32> {
    let mut counts = BTreeMap::<String, u64>::new();
    let key = |Rename { kind, of, from, to }: &Rename| {
        let text = format!("{}\0{of}\0{from}\0{to}", kind.to_value());
        let count = counts.entry(text.clone()).or_default();
        *count += 1;
        xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), *count) as u32
    };
    log.iter().map(key).collect()
}

/// The entries of `log` whose keys are not among `known`.
fn unknown<'a>(log: &'a [Rename], known: &[u32]) -> Vec<&'a Rename> {
    let known: BTreeSet<_> = known.iter().collect();
    log.iter().zip(rename_keys(log)).filter(|(_, key)| !known.contains(key)).map(|(rename, _)| rename).collect()
}

/// From the names of an earlier version to the present ones. Owners are given by their present names.
#[derive(Default)]
pub struct Renames {
    names: BTreeMap<(NameKind, Name, Name), Name>,
    /// The worlds and types that were deleted, and whose names others have taken.
    replaced: BTreeSet<(NameKind, Name)>,
}

const DISPLACED: &str = " (the deleted one)";

/// Stands for something that was deleted and whose name another has taken. Nothing has such a name.
pub fn displaced(name: &str) -> Name {
    smol_str::format_smolstr!("{name}{DISPLACED}")
}

pub fn is_displaced(name: &str) -> bool {
    name.ends_with(DISPLACED)
}

/// Whether the editor made the id up: it writes four letters and four digits in turn, which is never a word.
pub fn is_made_up_id(id: &str) -> bool {
    id.len() == 8 && id.bytes().enumerate().all(|(index, letter)| letter.is_ascii_digit() == (index % 2 == 1))
}

impl Renames {
    /// What has been renamed since a version whose log had the keys `known`.
    pub fn since(known: &[u32], content: &Content) -> Self {
        Self::compose(&unknown(&content.renames, known), content)
    }

    /// From `old` to `new`, whose log may be the shorter one after an undo.
    pub fn between(old: &Content, new: &Content) -> Self {
        let undone = unknown(&old.renames, &rename_keys(&new.renames));
        let reverse =
            |rename: &&Rename| Rename { from: rename.to.clone(), to: rename.from.clone(), ..(*rename).clone() };
        let reversed: Vec<_> = undone.iter().rev().map(reverse).collect();
        let done = unknown(&new.renames, &rename_keys(&old.renames));
        Self::compose(&reversed.iter().chain(done).collect::<Vec<_>>(), new)
    }

    /// Goes from the last entry back, so that the map always leads from the names after an entry to the present ones.
    fn compose(entries: &[&Rename], content: &Content) -> Self {
        let mut renames = Self::default();
        for Rename { kind, of, from, to } in entries.iter().rev() {
            let owner = match kind {
                NameKind::Id => renames.world(of, content),
                NameKind::Field | NameKind::Value => renames.field_owner(of, content),
                _ => Name::default(),
            };
            let present = renames.within(*kind, &owner, to);
            // Unless an earlier entry moves it away, what had the new name before was deleted.
            // An id that the editor made up marks a fresh entity, which is meant to take the deleted one's role.
            match kind {
                NameKind::Id if is_made_up_id(from) => {}
                NameKind::Id | NameKind::Component | NameKind::Field | NameKind::Value => {
                    renames.names.insert((*kind, owner.clone(), to.clone()), displaced(to));
                }
                NameKind::World | NameKind::Type => _ = renames.replaced.insert((*kind, to.clone())),
                _ => {}
            }
            renames.replaced.remove(&(*kind, from.clone()));
            renames.names.insert((*kind, owner, from.clone()), present);
        }
        renames
    }

    /// The present form of `component.field.case`.
    fn field_owner(&self, path: &str, content: &Content) -> Name {
        let mut steps = path.split('.');
        let mut owner = self.component(steps.next().unwrap_or_default(), content);
        for step in steps {
            let renamed = self.find(NameKind::Field, &owner, step).or_else(|| self.find(NameKind::Value, &owner, step));
            owner = smol_str::format_smolstr!("{owner}.{}", renamed.map_or(step, Name::as_str));
        }
        owner
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The present name, if `name` was renamed.
    pub fn find(&self, kind: NameKind, owner: &str, name: &str) -> Option<&Name> {
        if self.is_empty() { None } else { self.names.get(&(kind, owner.into(), name.into())) }
    }

    /// Whether this world or type was deleted, and another renamed to its name.
    pub fn is_replaced(&self, kind: NameKind, name: &Name) -> bool {
        self.replaced.contains(&(kind, name.clone()))
    }

    /// The present name of something that has an owner.
    pub fn within(&self, kind: NameKind, owner: &str, name: &str) -> Name {
        self.find(kind, owner, name).cloned().unwrap_or_else(|| name.into())
    }

    /// The present name of something that has no owner.
    pub fn name(&self, kind: NameKind, name: &str) -> Name {
        self.within(kind, "", name)
    }

    /// These three follow `was` too.
    pub fn world(&self, name: &str, content: &Content) -> Name {
        let name = self.name(NameKind::World, name);
        content.world(&name).map_or(name, |(present, _)| present.clone())
    }

    pub fn entity_type(&self, name: &str, content: &Content) -> Name {
        let name = self.name(NameKind::Type, name);
        content.entity_type(&name).and_then(|found| found.blueprint.type_name.clone()).unwrap_or(name)
    }

    pub fn component(&self, name: &str, content: &Content) -> Name {
        let name = self.name(NameKind::Component, name);
        content.schemas.get(&name).map_or(name, |schema| schema.name.clone())
    }

    /// From each present name to an earlier one, whatever its kind.
    pub fn inverse(&self) -> BTreeMap<&str, &str> {
        self.names.iter().map(|((_, _, earlier), present)| (present.as_str(), earlier.as_str())).collect()
    }
}
