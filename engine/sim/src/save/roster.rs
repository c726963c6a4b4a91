//! Finds entities that have no id again after an update. Their `@` numbers are only positions in a file, so a save
//! keeps what each looked like there, and a hash of each neighbour that it could be mistaken for.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smol_str::format_smolstr;
use weft_content::{Content, NameKind, Renames, WorldSpec, WrittenEntry};
use weft_data::components::Transform;
use weft_data::schema::{Component as _, Name, Value};

use super::entry_hash::{entry_hash, id_hash, position_of};
use super::value::Hashes;
use crate::Traveller;
use crate::ids::is_positional;

/// An entity that is found within so many pixels of where it was has only been nudged.
const NEAR: f32 = 32.0;

/// The entries of one world that an entity with no id could be mistaken for, by type.
#[derive(Serialize, Deserialize)]
pub(super) struct Roster(Vec<Group>);

#[derive(Serialize, Deserialize)]
struct Group {
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    type_name: Option<Name>,
    /// For each entry of that type, in the file's order: a hash of its id, or else of all that it says.
    hashes: Hashes,
    /// Those that the save names.
    entries: BTreeMap<Name, Description>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Description {
    /// In `hashes`.
    index: usize,
    position: Vec2,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    travels: bool,
    /// These two are what the entry itself writes, but for `transform`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    tags: BTreeSet<Name>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    components: BTreeSet<Name>,
    #[serde(skip)]
    has_type: bool,
}

/// What became of an entity with no id.
pub(super) enum Match {
    Found(Name),
    /// This is the likeliest, but the update can be read in another way.
    Guessed(Name),
    Gone,
}

impl Match {
    pub fn id(&self) -> Option<&Name> {
        if let Self::Found(id) | Self::Guessed(id) = self { Some(id) } else { None }
    }
}

fn by_type(world: &WorldSpec) -> BTreeMap<&Option<Name>, Vec<WrittenEntry<'_>>> {
    let mut types = BTreeMap::<_, Vec<_>>::new();
    for entry in world.written_entries() {
        types.entry(&entry.spec.type_name).or_default().push(entry);
    }
    types
}

impl Roster {
    pub fn new(world: &WorldSpec, named: &BTreeSet<Name>, content: &Content) -> Self {
        let hash = |entry: &WrittenEntry<'_>| {
            if is_positional(&entry.spec.id) { entry_hash(entry, &BTreeMap::new()) } else { id_hash(&entry.spec.id) }
        };
        let mut groups = Vec::new();
        for (type_name, all) in by_type(world) {
            let described = all.iter().enumerate().filter(|(_, entry)| named.contains(&entry.spec.id));
            let entries: BTreeMap<_, _> = described
                .map(|(index, entry)| (entry.spec.id.clone(), Description::new(index, entry, content)))
                .collect();
            if !entries.is_empty() {
                groups.push(Group {
                    type_name: type_name.clone(),
                    hashes: Hashes(all.iter().map(hash).collect()),
                    entries,
                });
            }
        }
        Self(groups)
    }

    fn described(&self, id: &str) -> Option<(&Group, &Description)> {
        self.0.iter().find_map(|group| Some((group, group.entries.get(id)?)))
    }

    /// How a warning names the entity. It has no `/`, so that it can stand in for the id.
    pub fn label(&self, id: &str) -> Name {
        let Some((group, entry)) = self.described(id) else { return id.into() };
        let what = group.type_name.iter().chain(&entry.tags).chain(&entry.components).next();
        let what = what.and_then(|name| name.rsplit('/').next()).unwrap_or("entity");
        format_smolstr!("{id} ({what} at {}, {})", entry.position.x, entry.position.y)
    }

    /// For each described entity, which entry of `world` it is now.
    pub fn find_in(&self, world: &WorldSpec, renames: &Renames, content: &Content) -> BTreeMap<Name, Match> {
        let (types, mut matches) = (by_type(world), BTreeMap::new());
        for group in &self.0 {
            let type_name = group.type_name.as_ref().map(|name| renames.entity_type(name, content));
            matches.extend(group.find_among(types.get(&type_name).map_or(&[], Vec::as_slice), renames, content));
        }
        // A world's one traveller is its hero, however he has been edited.
        let is_hero = |id: &Name| self.described(id).is_some_and(|(_, entry)| entry.travels);
        let lost: Vec<_> = matches
            .iter()
            .filter(|(id, found)| found.id().is_none() && is_hero(id))
            .map(|(id, _)| id.clone())
            .collect();
        let is_free = |id: &Name| is_positional(id) && matches.values().all(|found| found.id() != Some(id));
        let travellers = world.written_entries().filter(|entry| Traveller::is_on(entry.spec));
        let free: Vec<_> = travellers.map(|entry| entry.spec.id.clone()).filter(is_free).collect();
        if let ([old], [new]) = (&lost[..], &free[..]) {
            matches.insert(old.clone(), Match::Guessed(new.clone()));
        }
        matches
    }
}

impl Group {
    fn find_among(&self, present: &[WrittenEntry<'_>], renames: &Renames, content: &Content) -> Vec<(Name, Match)> {
        let listed = self.entries.iter().filter(|(_, entry)| entry.index < self.hashes.0.len());
        let has_type = self.type_name.is_some();
        let sought: Vec<_> =
            listed.map(|(id, entry)| (id, Description { has_type, ..entry.renamed(renames, content) })).collect();
        let mut pairs = Pairs { new_of: vec![None; self.hashes.0.len()], is_taken: vec![false; present.len()] };
        pairs.join_unchanged(&self.hashes.0, present, renames);

        let unclaimed = present.iter().enumerate().filter(|(index, _)| !pairs.is_taken[*index]);
        let candidates: BTreeMap<_, _> =
            unclaimed.map(|(index, entry)| (index, Description::new(index, entry, content))).collect();
        pairs.join_by_position(sought.iter().map(|(_, entry)| entry), &candidates);
        let (by_order, is_ambiguous) = (pairs.gaps(), pairs.may_be_a_moved_row(present));
        let outcome = |entry: &Description| {
            let id = |index: usize| present[index].spec.id.clone();
            let in_its_gap = || candidates.get(by_order.get(&entry.index)?).filter(|new| entry.resembles(new));
            match (pairs.new_of[entry.index], in_its_gap()) {
                (Some(index), _) if is_ambiguous => Match::Guessed(id(index)),
                (Some(index), _) => Match::Found(id(index)),
                (None, Some(new)) if new.position.distance(entry.position) <= NEAR => Match::Found(id(new.index)),
                (None, Some(new)) => Match::Guessed(id(new.index)),
                (None, None) => Match::Gone,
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

    /// An even row that has moved by its own spacing looks as if it had lost one end and grown at the other.
    fn may_be_a_moved_row(&self, present: &[WrittenEntry<'_>]) -> bool {
        let is_shifted = |by: isize| {
            let target = |old: usize| old.checked_add_signed(by).filter(|new| *new < present.len());
            self.new_of.iter().enumerate().all(|(old, new)| *new == target(old))
        };
        let step = |pair: &[WrittenEntry<'_>]| position_of(&pair[1]) - position_of(&pair[0]);
        present.len() == self.new_of.len()
            && present.len() > 2
            && (is_shifted(-1) || is_shifted(1))
            && present.windows(2).all(|pair| step(pair) == step(present) && step(pair) != Vec2::ZERO)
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
            position: position_of(entry),
            travels: Traveller::is_on(entry.spec),
            has_type: entry.spec.type_name.is_some(),
            tags: tags.filter_map(|tag| tag.as_text().filter(|tag| !tag.starts_with('-'))).map(Name::from).collect(),
            components: components.filter(|name| name != Transform::NAME).collect(),
        }
    }

    fn renamed(&self, renames: &Renames, content: &Content) -> Self {
        Self {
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
        (shared_tags > 0 || self.tags.is_empty() || other.tags.is_empty())
            && (self.has_type || 2 * shared >= count(self) + count(other) - shared)
    }
}
