//! Tells which file and which entity of the last import has become which, where the source has renamed or reordered them.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use weft_engine::prelude::{Name, Value};

use super::names::{ending, key_of, symbol_of};
use super::record::{ImportRecord, MadeContent, MadeFile, MadeFiles};
use crate::document::mentions::SymbolKind;
use crate::document::merge::entries_of;
use crate::document::model::stem;
use crate::document::plain;

/// How alike two things under different names must be to count as one.
const MIN_LIKENESS: f32 = 0.4;
/// Pairing by likeness takes quadratic time. Where more has changed at once, things go by their names.
const MAX_PAIRS: usize = 1_000_000;

/// From each new name to the old name of the same thing.
pub(super) type NamePairs = BTreeMap<Name, Name>;

/// The smallest hashes of a thing's features, which estimate how alike two things are (MinHash).
pub(super) struct ContentSketch(Vec<u64>);

impl ContentSketch {
    const SIZE: usize = 128;

    fn new(features: impl Iterator<Item = u64>) -> Self {
        let mut hashes: Vec<_> = features.collect();
        hashes.sort_unstable();
        hashes.dedup();
        hashes.truncate(Self::SIZE);
        Self(hashes)
    }

    /// The cells and objects of an import's worlds. An import with no world goes by its images.
    pub fn of_import(files: &MadeFiles) -> Self {
        let worlds =
            Vec::from_iter(files.iter().filter(|(key, _)| is_world(key)).filter_map(|(_, file)| file.content.json()));
        if !worlds.is_empty() {
            return Self::new(worlds.into_iter().flat_map(world_features));
        }
        Self::new(files.values().filter_map(|file| match &file.content {
            MadeContent::Hash(image) => Some(hash(image)),
            MadeContent::Json(_) => None,
        }))
    }

    /// The share of their features that both have.
    pub fn likeness(&self, other: &Self) -> f32 {
        let limit = [self, other].iter().filter_map(|sketch| sketch.0.get(Self::SIZE - 1)).min().copied();
        let [ours, theirs] =
            [self, other].map(|sketch| sketch.0.partition_point(|hash| limit.is_none_or(|limit| *hash <= limit)));
        let shared = self.0[..ours].iter().filter(|hash| other.0.binary_search(hash).is_ok()).count();
        shared as f32 / (ours + theirs - shared).max(1) as f32
    }
}

fn hash(feature: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    feature.hash(&mut hasher);
    hasher.finish()
}

fn is_world(key: &str) -> bool {
    symbol_of(key).kind == SymbolKind::World
}

pub(super) fn id_of(entity: &Value) -> Option<&str> {
    entity.get("id")?.as_text()
}

/// The items of a world's `entities` by id.
pub(super) fn entities_by_id(world: &Value) -> BTreeMap<&str, &Value> {
    entries_of(world).iter().filter_map(|entity| Some((id_of(entity)?, entity))).collect()
}

/// An object's id ends in the id that it has in its own tool, after a hyphen. A layer's id is made from its name.
pub(super) fn own_id(id: &str) -> Option<&str> {
    id.split_once('-').map(|(_, own)| own)
}

fn cell_features(entity: &Value) -> impl Iterator<Item = u64> {
    let cells =
        plain::walk(entity).filter_map(|value| if let Value::Cells(cells) = value { Some(cells) } else { None });
    cells.flat_map(|cells| cells.iter()).map(|(cell, tile)| hash((cell.x, cell.y, tile.place().to_array())))
}

fn world_features(world: &Value) -> impl Iterator<Item = u64> {
    entries_of(world).iter().flat_map(|entity| {
        let transform = entity.get("components").and_then(|components| components.get("transform"));
        let object = id_of(entity).and_then(own_id).map(|id| hash((id, transform.map(Value::to_string))));
        cell_features(entity).chain(object)
    })
}

/// Adds the pairs that are most alike first. `likeness` takes an old index and a new one.
fn pair_by_likeness(old: &[&str], new: &[&str], likeness: impl Fn(usize, usize) -> f32, pairs: &mut NamePairs) {
    if old.len() * new.len() > MAX_PAIRS {
        return;
    }
    let all = (0..old.len()).flat_map(|from| (0..new.len()).map(move |to| (from, to)));
    let scored = all.map(|(from, to)| (likeness(from, to), old[from] == new[to], from, to));
    let mut scored: Vec<_> = scored.filter(|(score, ..)| *score >= MIN_LIKENESS).collect();
    scored.sort_by(|one, other| other.0.total_cmp(&one.0).then(other.1.cmp(&one.1)));
    let mut taken = BTreeSet::new();
    for (_, _, from, to) in scored {
        if !pairs.contains_key(new[to]) && taken.insert(from) {
            pairs.insert(new[to].into(), old[from].into());
        }
    }
}

/// The names of each side that are in no pair yet.
fn unpaired<'a>(sides: [impl Iterator<Item = &'a str>; 2], pairs: &NamePairs) -> [Vec<&'a str>; 2] {
    let [old, new] = sides;
    let taken: BTreeSet<_> = pairs.values().map(Name::as_str).collect();
    [old.filter(|name| !taken.contains(name)).collect(), new.filter(|name| !pairs.contains_key(*name)).collect()]
}

/// Adds the pairs whose `key` is equal, and is that of nothing else on either side.
fn pair_by_key<'a, K: Ord>(sides: [Vec<&'a str>; 2], key: impl Fn(usize, &'a str) -> Option<K>, pairs: &mut NamePairs) {
    let mut groups = BTreeMap::<K, [Vec<&str>; 2]>::new();
    for (side, names) in sides.into_iter().enumerate() {
        for name in names {
            if let Some(key) = key(side, name) {
                groups.entry(key).or_default()[side].push(name);
            }
        }
    }
    for [old, new] in groups.into_values() {
        if let ([old], [new]) = (&old[..], &new[..]) {
            pairs.insert((*new).into(), (*old).into());
        }
    }
}

/// Pairs the files of two imports of one source.
pub(super) fn pair_files(old: &ImportRecord, new: &ImportRecord) -> NamePairs {
    let is_renamed = stem(&old.source) != stem(&new.source);
    let identities = [old, new].map(file_identities);
    let sides @ [old, new] = [&old.files, &new.files];
    let rest = |pairs: &NamePairs| unpaired(sides.map(|files| files.keys().map(Name::as_str)), pairs);
    let kind = |key: &str| (symbol_of(key).kind, Name::from(if key.starts_with("assets/") { ending(key) } else { "" }));
    let mut pairs = NamePairs::new();
    pair_by_key(rest(&pairs), |side, key| Some((kind(key), identities[side].get(key)?)), &mut pairs);
    pair_by_key(rest(&pairs), |side, key| Some((kind(key), sides[side][key].origin.as_ref()?)), &mut pairs);
    // A tileset without an origin is known by its images, which have one.
    let images = |side: usize, key: &str| {
        let texts = plain::walk(sides[side][key].content.json().filter(|_| key.starts_with("assets/"))?)
            .filter_map(Value::as_text);
        let origins = BTreeSet::from_iter(texts.filter_map(|path| sides[side].get(path)?.origin.clone()));
        (!origins.is_empty()).then(|| (kind(key), origins))
    };
    pair_by_key(rest(&pairs), images, &mut pairs);
    pair_by_key(rest(&pairs), |_, key| Some(key), &mut pairs);
    if is_renamed {
        let is_named_by_source = |key: &str| matches!(symbol_of(key).kind, SymbolKind::World | SymbolKind::Asset);
        pair_by_key(rest(&pairs), |_, key| Some((kind(key), key.split_once('/')?.1.split_once('/')?.1)), &mut pairs);
        pair_by_key(rest(&pairs), |_, key| is_named_by_source(key).then(|| kind(key)), &mut pairs);
    }
    let [old_keys, new_keys] = rest(&pairs).map(|keys| Vec::from_iter(keys.into_iter().filter(|key| is_world(key))));
    if !old_keys.is_empty() && !new_keys.is_empty() {
        let sketch = |file: &MadeFile| ContentSketch::new(file.content.json().into_iter().flat_map(world_features));
        let old_sketches = Vec::from_iter(old_keys.iter().map(|key| sketch(&old[*key])));
        let new_sketches = Vec::from_iter(new_keys.iter().map(|key| sketch(&new[*key])));
        let likeness = |from: usize, to: usize| match [part_of(&old[old_keys[from]]), part_of(&new[new_keys[to]])] {
            [Some(one), Some(other)] => f32::from(one == other),
            _ => old_sketches[from].likeness(&new_sketches[to]),
        };
        pair_by_likeness(&old_keys, &new_keys, likeness, &mut pairs);
    }
    pairs
}

/// The identities of the files that have one, by their paths.
pub(super) fn file_identities(record: &ImportRecord) -> BTreeMap<Name, &Name> {
    let keys = record.identities.iter().map(|(identity, symbol)| (key_of(symbol), identity));
    keys.filter(|(key, _)| record.files.contains_key(key)).collect()
}

/// The id that a level has in its source.
fn part_of(world: &MadeFile) -> Option<&str> {
    Some(world.origin.as_ref()?.rsplit_once('#')?.1)
}

/// A layer's id without the number that tells it from its namesakes.
pub(super) fn without_number(id: &str) -> &str {
    id.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(id, |(name, _)| name)
}

/// Pairs the entities of two imports of one world.
pub(super) fn pair_entities(old: &Value, new: &Value) -> NamePairs {
    let sides = [old, new].map(entities_by_id);
    let rest = |pairs: &NamePairs| unpaired(sides.each_ref().map(|side| side.keys().copied()), pairs);
    let mut pairs = NamePairs::new();
    pair_by_key(
        rest(&pairs),
        |_, id| Some(own_id(id).map_or((false, without_number(id)), |own| (true, own))),
        &mut pairs,
    );
    let [old_ids, new_ids] = rest(&pairs).map(|ids| Vec::from_iter(ids.into_iter().filter(|id| own_id(id).is_none())));
    if !old_ids.is_empty() && !new_ids.is_empty() {
        let [old_sketches, new_sketches] = [layer_sketches(&sides[0], &old_ids), layer_sketches(&sides[1], &new_ids)];
        pair_by_likeness(&old_ids, &new_ids, |from, to| old_sketches[from].likeness(&new_sketches[to]), &mut pairs);
    }
    pair_by_key(rest(&pairs), |_, id| Some(id), &mut pairs);
    pairs
}

/// A layer is known by its cells and children. One that has neither is known by its components and its images.
fn layer_sketches(entities: &BTreeMap<&str, &Value>, ids: &[&str]) -> Vec<ContentSketch> {
    let mut children = BTreeMap::<&str, Vec<u64>>::new();
    for (id, entity) in entities {
        if let Some(parent) = entity.get("parent").and_then(Value::as_text) {
            children.entry(parent).or_default().push(hash(id));
        }
    }
    let sketch = |id: &&str| {
        let entity = entities[*id];
        let sketch = ContentSketch::new(cell_features(entity).chain(children.get(*id).into_iter().flatten().copied()));
        let components = entity.get("components").and_then(Value::as_record).into_iter().flat_map(|all| all.iter());
        let kind =
            Vec::from_iter(components.map(|(name, fields)| (name, fields.get("image").and_then(Value::as_text))));
        if sketch.0.is_empty() { ContentSketch(vec![hash(kind)]) } else { sketch }
    };
    ids.iter().map(sketch).collect()
}
