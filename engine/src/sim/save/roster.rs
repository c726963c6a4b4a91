//! Finds entities that have no id again after an update. Their `@` numbers are only positions in a file, so a save
//! keeps what each looked like there, and a hash of each neighbour that it could be mistaken for.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smol_str::format_smolstr;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::value::Hashes;
use crate::content::{Content, EntitySpec, NameKind, Renames, WorldSpec, WrittenEntry};
use crate::schema::{Component as _, Name, Value};
use crate::sim::Transform;
use crate::sim::ids::is_positional;

/// An entity that is found within so many pixels of where it was has only been nudged.
const NEAR: f32 = 32.0;

/// The entries of one world that have the type of an entity with no id that the save names.
#[derive(Serialize, Deserialize)]
pub(super) struct Roster {
    /// In the file's order: a hash of the id, or else of all that the entry says.
    hashes: Hashes,
    entries: BTreeMap<Name, Description>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Description {
    /// In `hashes`.
    index: usize,
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    type_name: Option<Name>,
    position: Vec2,
    /// These two are what the entry itself writes, but for `transform`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    tags: BTreeSet<Name>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    components: BTreeSet<Name>,
}

/// What became of an entity with no id.
pub(super) enum Match {
    Found(Name),
    /// It is elsewhere, and only its position in the file says that it is the same.
    Guessed(Name),
    Gone,
}

impl Roster {
    pub fn new(world: &WorldSpec, named: &BTreeSet<Name>, content: &Content) -> Self {
        let types: BTreeSet<_> = named.iter().filter_map(|id| Some(&world.entities.get(id)?.type_name)).collect();
        let (mut hashes, mut entries) = (Vec::new(), BTreeMap::new());
        for entry in world.written_entries().filter(|entry| types.contains(&entry.spec.type_name)) {
            let id = &entry.spec.id;
            if named.contains(id) {
                entries.insert(id.clone(), Description::new(hashes.len(), &entry, content));
            }
            hashes.push(if is_positional(id) { entry_hash(&entry, &BTreeMap::new()) } else { id_hash(id) });
        }
        Self { hashes: Hashes(hashes), entries }
    }

    /// How a warning names the entity. It has no `/`, so that it can stand in for the id.
    pub fn label(&self, id: &str) -> Name {
        let Some(entry) = self.entries.get(id) else { return format_smolstr!("{id} (unknown)") };
        let what = entry.type_name.iter().chain(&entry.tags).chain(&entry.components).next();
        let what = what.and_then(|name| name.rsplit('/').next()).unwrap_or("entity");
        format_smolstr!("{id} ({what} at {}, {})", entry.position.x, entry.position.y)
    }

    /// For each described entity, which entry of `world` it is now.
    pub fn find_in(&self, world: &WorldSpec, renames: &Renames, content: &Content) -> BTreeMap<Name, Match> {
        let is_listed = |(_, entry): &(&Name, &Description)| entry.index < self.hashes.0.len();
        let sought: Vec<_> =
            self.entries.iter().filter(is_listed).map(|(id, entry)| (id, entry.renamed(renames, content))).collect();
        let types: BTreeSet<_> = sought.iter().map(|(_, entry)| &entry.type_name).collect();
        let present: Vec<_> = world.written_entries().filter(|entry| types.contains(&entry.spec.type_name)).collect();
        let mut pairs = Pairs { new_of: vec![None; self.hashes.0.len()], is_taken: vec![false; present.len()] };
        pairs.join_unchanged(&self.hashes.0, &present, renames);

        let unclaimed = present.iter().enumerate().filter(|(index, _)| !pairs.is_taken[*index]);
        let candidates: BTreeMap<_, _> =
            unclaimed.map(|(index, entry)| (index, Description::new(index, entry, content))).collect();
        pairs.join_by_position(sought.iter().map(|(_, entry)| entry), &candidates);
        let by_order = pairs.gaps();
        let outcome = |entry: &Description| {
            let id = |index: usize| present[index].spec.id.clone();
            if let Some(index) = pairs.new_of[entry.index] {
                return Match::Found(id(index));
            }
            match by_order.get(&entry.index).and_then(|index| candidates.get(index)).filter(|new| entry.resembles(new))
            {
                Some(new) if new.position.distance(entry.position) <= NEAR => Match::Found(id(new.index)),
                Some(new) => Match::Guessed(id(new.index)),
                None => Match::Gone,
            }
        };
        sought.iter().map(|(id, entry)| ((*id).clone(), outcome(entry))).collect()
    }
}

/// Which old entry is which present one, each by its index in its list.
struct Pairs {
    new_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs {
    fn join(&mut self, old: usize, new: usize) {
        self.new_of[old] = Some(new);
        self.is_taken[new] = true;
    }

    /// Joins equal ids, then equal entries. Twins cannot be told apart, and keep their order.
    fn join_unchanged(&mut self, hashes: &[u32], present: &[WrittenEntry<'_>], renames: &Renames) {
        let mut waiting = BTreeMap::<u32, VecDeque<usize>>::new();
        for (index, hash) in hashes.iter().enumerate() {
            waiting.entry(*hash).or_default().push_back(index);
        }
        let (earlier, same) = (renames.inverse(), BTreeMap::new());
        let by_id = |entry: &WrittenEntry<'_>, names: &BTreeMap<&str, &str>| {
            let id = entry.spec.id.as_str();
            (!is_positional(id)).then(|| id_hash(names.get(id).unwrap_or(&id)))
        };
        let without_id = |entry: &WrittenEntry<'_>, names: &BTreeMap<&str, &str>| {
            is_positional(&entry.spec.id).then(|| entry_hash(entry, names))
        };
        // The editor gives an entity an id when something else first refers to it.
        let given_an_id = |entry: &WrittenEntry<'_>, names: &BTreeMap<&str, &str>| Some(entry_hash(entry, names));
        for hash_of in [by_id, without_id, given_an_id] {
            for names in [&earlier, &same] {
                for (new, entry) in present.iter().enumerate() {
                    let hash = if self.is_taken[new] { None } else { hash_of(entry, names) };
                    if let Some(old) = hash.and_then(|hash| waiting.get_mut(&hash)?.pop_front()) {
                        self.join(old, new);
                    }
                }
            }
        }
    }

    /// Joins entries that were edited but stand where they stood, if only one comes into question.
    fn join_by_position<'a>(
        &mut self,
        sought: impl Iterator<Item = &'a Description>,
        candidates: &'a BTreeMap<usize, Description>,
    ) {
        /// More than this at one spot have no position to speak of.
        const MAX_AT_ONE_SPOT: usize = 16;
        let mut spots = BTreeMap::<_, [Vec<&Description>; 2]>::new();
        let old = sought.filter(|entry| self.new_of[entry.index].is_none()).map(|entry| (0, entry));
        for (side, entry) in old.chain(candidates.values().map(|entry| (1, entry))) {
            spots.entry(entry.position.to_array().map(f32::to_bits)).or_default()[side].push(entry);
        }
        for [old, new] in spots.values().filter(|[old, new]| old.len().max(new.len()) <= MAX_AT_ONE_SPOT) {
            for entry in old {
                let alike: Vec<_> = new.iter().filter(|other| entry.resembles(other)).collect();
                if let [only] = alike[..]
                    && old.iter().filter(|rival| rival.resembles(only)).count() == 1
                {
                    self.join(entry.index, only.index);
                }
            }
        }
    }

    /// Pairs what is left by order, where as many old entries as new ones follow the same joined entry.
    fn gaps(&self) -> BTreeMap<usize, usize> {
        let (mut runs, mut start) = (BTreeMap::<usize, Vec<usize>>::new(), 0);
        for (old, new) in self.new_of.iter().enumerate() {
            match new {
                Some(new) => start = new + 1,
                None => runs.entry(start).or_default().push(old),
            }
        }
        let free_from = |start: usize| self.is_taken[start..].iter().take_while(|is_taken| !**is_taken).count();
        let even = runs.into_iter().filter(|(start, run)| free_from(*start) == run.len());
        even.flat_map(|(start, run)| run.into_iter().zip(start..)).collect()
    }
}

impl Description {
    fn new(index: usize, entry: &WrittenEntry<'_>, content: &Content) -> Self {
        let written = |key| entry.layers().filter_map(move |layer| layer.get(key));
        let tags = written("tags").flat_map(|tags| tags.as_list().unwrap_or(std::slice::from_ref(tags)));
        let components = written("components").filter_map(Value::as_record).flat_map(|record| record.iter());
        let components = components.filter_map(|(name, _)| Some(content.schemas.get(name)?.name.clone()));
        Self {
            index,
            type_name: entry.spec.type_name.clone(),
            position: position_of(entry.spec),
            tags: tags.filter_map(|tag| tag.as_text().filter(|tag| !tag.starts_with('-'))).map(Name::from).collect(),
            components: components.filter(|name| name != Transform::NAME).collect(),
        }
    }

    fn renamed(&self, renames: &Renames, content: &Content) -> Self {
        Self {
            type_name: self.type_name.as_ref().map(|name| renames.entity_type(name, content)),
            tags: self.tags.iter().map(|tag| renames.name(NameKind::Tag, tag)).collect(),
            components: self.components.iter().map(|name| renames.component(name, content)).collect(),
            ..*self
        }
    }

    /// Whether an edit could have made one of the other. With no type, at least half of what they have must agree.
    fn resembles(&self, other: &Self) -> bool {
        let count = |entry: &Self| entry.tags.len() + entry.components.len();
        let shared_tags = self.tags.intersection(&other.tags).count();
        let shared = shared_tags + self.components.intersection(&other.components).count();
        self.type_name == other.type_name
            && (shared_tags > 0 || self.tags.is_empty() || other.tags.is_empty())
            && (self.type_name.is_some() || 2 * shared >= count(self) + count(other) - shared)
    }
}

fn position_of(spec: &EntitySpec) -> Vec2 {
    spec.component(Transform::NAME).map(Transform::from_record).unwrap_or_default().position
}

fn id_hash(id: &str) -> u32 {
    xxh3_64_with_seed(id.as_bytes(), 1) as u32
}

/// A hash of what an entry says, with each word in `names` taken as its earlier name. Stored saves hold these
/// hashes, so the function must not change within a format.
fn entry_hash(entry: &WrittenEntry<'_>, names: &BTreeMap<&str, &str>) -> u32 {
    let members =
        entry.layers().flat_map(|layer| layer.iter()).filter(|(key, _)| !["id", "doc"].contains(&key.as_str()));
    members.map(|(key, value)| member_hash(key, value, names)).fold(0, u64::wrapping_add) as u32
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
    // The number of an entity with no id is what an update changes.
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
