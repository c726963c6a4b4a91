//! Finds the entities with positional ids again after an update, by matching a saved roster against a world's entries.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec2;
use weft_content::{Content, NameKind, RenameMap, WorldSpec, WrittenEntry};
use weft_data::schema::Name;

use crate::entities::ids::is_positional;
use crate::entities::traveller::Traveller;
use crate::plugins::types::Program;
use crate::save::format::entry_hash::{entry_hash, id_hash, position_of};
use crate::save::format::roster::{EntryDescription, Roster, TypeGroup, entries_by_type};

/// An entity within this distance of its old position counts as the same one, nudged.
const MAX_NUDGE_PX: f32 = 32.0;

/// What became of an entity with a positional id.
pub(crate) enum EntryMatch {
    Found(Name),
    /// The likeliest entry, though the update can be read in another way.
    Guessed(Name),
    Gone,
}

impl EntryMatch {
    pub fn id(&self) -> Option<&Name> {
        if let Self::Found(id) | Self::Guessed(id) = self { Some(id) } else { None }
    }
}

/// Whether any entry of `world` with a positional id has another id in `new`, or is gone.
pub(crate) fn has_moved_entries(old: &Program, new: &Program, world: &str) -> bool {
    let Some((before, after)) = old.worlds.get(world).zip(new.worlds.get(world)) else { return false };
    if Arc::ptr_eq(before, after) || before.has_same_entries_without_id(after) {
        return false;
    }
    let ids = before.entities.keys().filter(|id| is_positional(id) && !id.contains('/')).cloned().collect();
    let matches = Roster::new(before, &ids, old).find_in(after, &RenameMap::default(), new);
    matches.iter().any(|(id, found)| found.id() != Some(id))
}

impl Roster {
    /// For each described entity, the entry of `world` that it is now.
    pub fn find_in(&self, world: &WorldSpec, renames: &RenameMap, content: &Content) -> BTreeMap<Name, EntryMatch> {
        let types = entries_by_type(world);
        let mut matches = BTreeMap::new();
        for group in &self.0 {
            let type_name = group.type_name.as_ref().map(|name| renames.entity_type(name, content));
            matches.extend(group.find_among(types.get(&type_name).map_or(&[], Vec::as_slice), renames, content));
        }
        // If exactly one traveller is unmatched on each side, it is the player's character, however it was edited.
        let is_traveller = |id: &Name| self.described(id).is_some_and(|(_, entry)| entry.travels);
        let lost: Vec<_> = matches
            .iter()
            .filter(|(id, found)| found.id().is_none() && is_traveller(id))
            .map(|(id, _)| id.clone())
            .collect();
        let is_free = |id: &Name| is_positional(id) && matches.values().all(|found| found.id() != Some(id));
        let travellers = world.written_entries().filter(|entry| Traveller::is_on(entry.spec));
        let free: Vec<_> = travellers.map(|entry| entry.spec.id.clone()).filter(is_free).collect();
        if let ([old], [new]) = (&lost[..], &free[..]) {
            matches.insert(old.clone(), EntryMatch::Guessed(new.clone()));
        }
        matches
    }
}

impl TypeGroup {
    fn find_among(
        &self,
        present: &[WrittenEntry<'_>],
        renames: &RenameMap,
        content: &Content,
    ) -> Vec<(Name, EntryMatch)> {
        let listed = self.entries.iter().filter(|(_, entry)| entry.index < self.hashes.0.len());
        let has_type = self.type_name.is_some();
        let sought: Vec<_> =
            listed.map(|(id, entry)| (id, EntryDescription { has_type, ..entry.renamed(renames, content) })).collect();
        let mut pairs = Pairing { new_of: vec![None; self.hashes.0.len()], is_taken: vec![false; present.len()] };
        pairs.join_unchanged(&self.hashes.0, present, renames);

        let unclaimed = present.iter().enumerate().filter(|(index, _)| !pairs.is_taken[*index]);
        let candidates: BTreeMap<_, _> =
            unclaimed.map(|(index, entry)| (index, EntryDescription::new(index, entry, content))).collect();
        pairs.join_by_position(sought.iter().map(|(_, entry)| entry), &candidates);
        let by_order = pairs.gaps();
        let is_ambiguous = pairs.may_be_a_moved_row(present);
        let outcome = |entry: &EntryDescription| {
            let id = |index: usize| present[index].spec.id.clone();
            let in_its_gap = || candidates.get(by_order.get(&entry.index)?).filter(|new| entry.resembles(new));
            match (pairs.new_of[entry.index], in_its_gap()) {
                (Some(index), _) if is_ambiguous => EntryMatch::Guessed(id(index)),
                (Some(index), _) => EntryMatch::Found(id(index)),
                (None, Some(new)) if new.position.distance(entry.position) <= MAX_NUDGE_PX => {
                    EntryMatch::Found(id(new.index))
                }
                (None, Some(new)) => EntryMatch::Guessed(id(new.index)),
                (None, None) => EntryMatch::Gone,
            }
        };
        sought.iter().map(|(id, entry)| ((*id).clone(), outcome(entry))).collect()
    }
}

/// Pairs the old entries of one type with the current ones, by their indices.
struct Pairing {
    /// For each old entry, the current entry that it is paired with.
    new_of: Vec<Option<usize>>,
    /// For each current entry, whether it is paired.
    is_taken: Vec<bool>,
}

impl Pairing {
    fn join(&mut self, old: usize, new: usize) {
        self.new_of[old] = Some(new);
        self.is_taken[new] = true;
    }

    /// Pairs equal ids, then equal entries. Identical entries cannot be told apart, and keep their order.
    fn join_unchanged(&mut self, hashes: &[u32], present: &[WrittenEntry<'_>], renames: &RenameMap) {
        let mut waiting = BTreeMap::<u32, VecDeque<usize>>::new();
        for (index, hash) in hashes.iter().enumerate() {
            waiting.entry(*hash).or_default().push_back(index);
        }
        let earlier = renames.inverse();
        let same = BTreeMap::new();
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

    /// Pairs entries that were edited but not moved, where only one candidate fits.
    fn join_by_position<'a>(
        &mut self,
        sought: impl Iterator<Item = &'a EntryDescription>,
        candidates: &'a BTreeMap<usize, EntryDescription>,
    ) {
        /// With more entries than this at one position, the position identifies nothing.
        const MAX_AT_ONE_POSITION: usize = 16;
        let mut by_position = BTreeMap::<_, [Vec<&EntryDescription>; 2]>::new();
        let old = sought.filter(|entry| self.new_of[entry.index].is_none()).map(|entry| (0, entry));
        for (side, entry) in old.chain(candidates.values().map(|entry| (1, entry))) {
            by_position.entry(entry.position.to_array().map(f32::to_bits)).or_default()[side].push(entry);
        }
        for [old, new] in by_position.values().filter(|[old, new]| old.len().max(new.len()) <= MAX_AT_ONE_POSITION) {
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

    /// An evenly spaced row that moved by its own spacing looks as if it had lost one end and grown at the other.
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

    /// Pairs the remaining entries by order, where as many old ones as new ones follow the same paired entry.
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

impl EntryDescription {
    fn renamed(&self, renames: &RenameMap, content: &Content) -> Self {
        Self {
            tags: self.tags.iter().map(|tag| renames.name(NameKind::Tag, tag)).collect(),
            components: self.components.iter().map(|name| renames.component(name, content)).collect(),
            ..*self
        }
    }

    /// Whether an edit could have turned one entry into the other. Without a type, at least half of their tags and
    /// components must agree.
    fn resembles(&self, other: &Self) -> bool {
        let count = |entry: &Self| entry.tags.len() + entry.components.len();
        let shared_tags = self.tags.intersection(&other.tags).count();
        let shared = shared_tags + self.components.intersection(&other.components).count();
        (shared_tags > 0 || self.tags.is_empty() || other.tags.is_empty())
            && (self.has_type || 2 * shared >= count(self) + count(other) - shared)
    }
}
