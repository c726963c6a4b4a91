//! Describes the entities with positional ids that a save names. An update may shift those ids, so the save keeps what
//! each entry looked like, and a hash of each entry that it could be mistaken for. `migrate::matching` reads this.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smol_str::format_smolstr;
use weft_content::{Content, WorldSpec, WrittenEntry};
use weft_data::components::Transform;
use weft_data::schema::{Component as _, Name, Value};

use super::entry_hash::{entry_hash, id_hash, position_of};
use super::hash_list::HashList;
use crate::entities::ids::is_positional;
use crate::entities::traveller::Traveller;

/// The entries of one world that an entity with a positional id could be mistaken for, grouped by type.
#[derive(Serialize, Deserialize)]
pub(crate) struct Roster(pub Vec<TypeGroup>);

#[derive(Serialize, Deserialize)]
pub(crate) struct TypeGroup {
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<Name>,
    /// For each entry of the type, in file order: a hash of its id or, if it has none, of all that it says.
    pub hashes: HashList,
    /// The entries that the save names.
    pub entries: BTreeMap<Name, EntryDescription>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct EntryDescription {
    /// The index in the group's `hashes`.
    pub index: usize,
    pub position: Vec2,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub travels: bool,
    /// The tags that the entry itself writes.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub tags: BTreeSet<Name>,
    /// The components that the entry itself writes, except `transform`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub components: BTreeSet<Name>,
    #[serde(skip)]
    pub has_type: bool,
}

impl Roster {
    /// Describes the entries of `world` whose ids are in `named`.
    pub fn new(world: &WorldSpec, named: &BTreeSet<Name>, content: &Content) -> Self {
        let hash = |entry: &WrittenEntry<'_>| {
            if is_positional(&entry.spec.id) { entry_hash(entry, &BTreeMap::new()) } else { id_hash(&entry.spec.id) }
        };
        let mut groups = Vec::new();
        for (type_name, all) in entries_by_type(world) {
            let described = all.iter().enumerate().filter(|(_, entry)| named.contains(&entry.spec.id));
            let entries: BTreeMap<_, _> = described
                .map(|(index, entry)| (entry.spec.id.clone(), EntryDescription::new(index, entry, content)))
                .collect();
            if !entries.is_empty() {
                groups.push(TypeGroup {
                    type_name: type_name.clone(),
                    hashes: HashList(all.iter().map(hash).collect()),
                    entries,
                });
            }
        }
        Self(groups)
    }

    pub(crate) fn described(&self, id: &str) -> Option<(&TypeGroup, &EntryDescription)> {
        self.0.iter().find_map(|group| Some((group, group.entries.get(id)?)))
    }

    /// How a warning names the entity. The label has no `/`, so that it can stand in for the id.
    pub fn label(&self, id: &str) -> Name {
        let Some((group, entry)) = self.described(id) else { return id.into() };
        let what = group.type_name.iter().chain(&entry.tags).chain(&entry.components).next();
        let what = what.and_then(|name| name.rsplit('/').next()).unwrap_or("entity");
        format_smolstr!("{id} ({what} at {}, {})", entry.position.x, entry.position.y)
    }
}
impl EntryDescription {
    pub(crate) fn new(index: usize, entry: &WrittenEntry<'_>, content: &Content) -> Self {
        let written = |key| entry.layers().filter_map(move |layer| layer.get(key));
        let tags = written("tags").flat_map(|tags| tags.as_list().unwrap_or(std::slice::from_ref(tags)));
        let components = written("components").filter_map(Value::as_record).flat_map(|record| record.iter());
        let components = components.filter_map(|(name, _)| Some(content.schemas.get(name)?.name.clone()));
        Self {
            index,
            position: position_of(entry),
            travels: Traveller::is_on(entry.spec),
            has_type: entry.spec.type_name.is_some(),
            tags: tags.filter_map(|tag| tag.as_text().filter(|tag| !tag.starts_with('-'))).map(Name::from).collect(),
            components: components.filter(|name| name != Transform::NAME).collect(),
        }
    }
}

pub(crate) fn entries_by_type(world: &WorldSpec) -> BTreeMap<&Option<Name>, Vec<WrittenEntry<'_>>> {
    let mut types = BTreeMap::<_, Vec<_>>::new();
    for entry in world.written_entries() {
        types.entry(&entry.spec.type_name).or_default().push(entry);
    }
    types
}
