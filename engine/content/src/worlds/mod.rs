//! Resolves a world's file, and those that add-ons lay over it, into a flat list of entities.

mod revision;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::Vec2;
use indexmap::IndexSet;
use smol_str::format_smolstr;
use weft_data::components::Transform;
use weft_data::schema::{Component as _, Name, NameMap, Record, Value};
use weft_derive::Field;

use super::blueprint::{Blueprint, EntitySpec, GAME_ID, ID_RULE, Vocabulary, is_valid_id};
use super::index::{Index, Layers, same_files};
use super::reader::Reader;
use super::settings::{GameSettings, overlay_systems};
use super::types::Types;
use super::{Diagnostic, File, Step, limits, suggestion};

const ENTRY_KEYS: [&str; 9] = ["id", "type", "parent", "tags", "components", "children", "name", "order", "doc"];

/// Where a world lies among others. Only the editor reads it.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct MapPlace {
    /// Worlds with the same name here share a map.
    #[field(default = Name::from("map"))]
    pub name: Name,
    /// Where the world's origin lies on the map.
    #[field(min = -1e9, max = 1e9, unit = "px")]
    pub position: Vec2,
    /// What the world covers, from its origin.
    #[field(default = Vec2::new(640.0, 360.0), min = 0.0, max = 1e9, unit = "px")]
    pub size: Vec2,
}

/// A resolved world.
#[derive(Clone, Debug, Default)]
pub struct WorldSpec {
    /// Its entities by id, in the file's order, each instance followed by its type's children.
    pub entities: NameMap<Arc<EntitySpec>>,
    /// Whether the worlds below it show through.
    pub transparent: bool,
    /// Its place on a map of worlds.
    pub map: Option<MapPlace>,
    /// The settings of every system.
    pub systems: BTreeMap<Name, Record>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Of content too far from the origin. It is kept here so that a reload searches only the worlds that changed.
    pub far_warning: OnceLock<Option<Diagnostic>>,
    layers: Layers,
    entries: Vec<Arc<Entry>>,
    /// For each of `entities`, its place in `entries`.
    entry_places: Arc<Vec<u32>>,
    /// The types that any entry was built from.
    uses: BTreeMap<Name, Arc<Blueprint>>,
}

/// One item of the `entities` list, kept so that an edit elsewhere need not resolve it again.
#[derive(Clone, Debug)]
struct Entry {
    written: Vec<Written>,
    uses: Vec<(Name, Arc<Blueprint>)>,
    specs: Arc<[Arc<EntitySpec>]>,
    is_clean: bool,
}

#[derive(Clone, Debug)]
struct Written {
    layer: usize,
    place: usize,
    record: Record,
}

/// An item of `entities`, as it is written and as it resolves.
pub struct WrittenEntry<'a> {
    /// The instance itself, without its children.
    pub spec: &'a EntitySpec,
    pub world: &'a WorldSpec,
    written: &'a [Written],
}

impl<'a> WrittenEntry<'a> {
    /// The item in the project's file, then in each add-on's.
    pub fn layers(&self) -> impl Iterator<Item = &'a Record> + use<'a> {
        self.written.iter().map(|written| &written.record)
    }
}

/// What worlds are resolved against.
pub(super) struct Surroundings<'a> {
    pub index: &'a Index,
    pub words: Vocabulary<'a>,
    pub types: &'a Types,
    pub game: &'a GameSettings,
}

impl WorldSpec {
    /// The global position at which one of this world's entities is authored.
    pub fn position_of(&self, spec: &EntitySpec) -> Vec2 {
        let locals = self.lineage(spec).filter_map(|spec| spec.component(Transform::NAME).map(Transform::from_record));
        locals.reduce(|inner, outer| outer.then(&inner)).unwrap_or_default().position
    }

    /// The files that it was read from: the project's, then each add-on's.
    pub fn files(&self) -> &[Arc<File>] {
        &self.layers
    }

    /// The file and the place in its `entities` where the entity, or the instance that it is part of, is written.
    pub fn source_of(&self, id: &str) -> Option<(&Arc<File>, usize)> {
        let written = self.entry(id.split('/').next()?)?.written.last()?;
        Some((&self.layers[written.layer], written.place))
    }

    /// The entity, then its ancestors.
    pub fn lineage<'a>(&'a self, spec: &'a EntitySpec) -> impl Iterator<Item = &'a EntitySpec> {
        std::iter::successors(Some(spec), |spec| self.entities.get(spec.parent.as_ref()?).map(Arc::as_ref))
    }

    pub fn written_entries(&self) -> impl Iterator<Item = WrittenEntry<'_>> {
        self.entries
            .iter()
            .filter_map(|entry| Some(WrittenEntry { spec: entry.specs.first()?, written: &entry.written, world: self }))
    }

    /// Whether each entry that has no id is written the same, and at the same position, in `other`.
    pub fn has_same_entries_without_id(&self, other: &Self) -> bool {
        self.written_entries().filter(|entry| entry.spec.id.starts_with('@')).all(|entry| {
            other
                .entry(&entry.spec.id)
                .is_some_and(|same| same.written.iter().map(|written| &written.record).eq(entry.layers()))
        })
    }

    pub(super) fn is_current(&self, layers: &Layers, changed_types: &[&Name]) -> bool {
        same_files(&self.layers, layers) && changed_types.iter().all(|name| !self.uses.contains_key(*name))
    }

    fn has_current_types(&self, types: &Types) -> bool {
        self.uses.iter().all(|(name, was)| is_current(types, name, was))
    }

    fn entry(&self, id: &str) -> Option<&Entry> {
        Some(&self.entries[self.entry_places[self.entities.get_index_of(id)?] as usize])
    }

    pub(super) fn resolve(layers: &Layers, around: &Surroundings<'_>, previous: Option<&Self>) -> Self {
        let mut world = Self { systems: around.game.systems.clone(), layers: layers.clone(), ..Self::default() };
        let mut readers: Vec<_> = layers.iter().map(|file| Reader::new(file, around.index)).collect();
        let mut written = NameMap::default();
        for (layer, reader) in readers.iter_mut().enumerate() {
            let root = reader.root(&["entities", "systems", "transparent", "map", "was"]);
            world.transparent = reader.member(&root, "transparent", Reader::parse).unwrap_or(world.transparent);
            world.map = reader.member(&root, "map", Reader::parse).or(world.map);
            reader.member(&root, "was", Reader::names);
            overlay_systems(reader, &root, around.words.catalog, &mut world.systems);
            reader.member(&root, "entities", |reader, list| collect_entries(reader, list, layer, &mut written));
        }
        // Counted before any is made, so that the refusal takes no memory.
        let size = |entry: &Written| {
            around.types.get(entry.record.get("type")?.as_text()?).map(|ty| ty.blueprint.entity_count())
        };
        let total: usize = written.values().map(|layers| layers.iter().rev().find_map(size).unwrap_or(1)).sum();
        if let Some(reader) = readers.first_mut().filter(|_| total > limits::ENTITIES) {
            reader.at("entities", |reader| {
                reader.error(format!("this world would have {total} entities, and the most is {}", limits::ENTITIES))
            });
            written.clear();
        }
        let mut entry_places = Vec::with_capacity(written.len());
        world.entities.reserve(written.len());
        for (id, written) in written {
            let old =
                previous.and_then(|previous| previous.entry(&id)).filter(|old| old.still_means(&written, around.types));
            let room = limits::ENTITIES.saturating_sub(world.entities.len());
            let entry = match old {
                Some(old) => Entry { written, ..old.clone() },
                None => Entry::resolve(&id, written, &mut readers, around, room),
            };
            world.entities.extend(entry.specs.iter().map(|spec| (spec.id.clone(), spec.clone())));
            entry_places.resize(world.entities.len(), world.entries.len() as u32);
            world.uses.extend(entry.uses.iter().cloned());
            world.entries.push(Arc::new(entry));
        }
        world.entry_places = Arc::new(entry_places);
        world.check_parents(&mut readers, around.game);
        world.entities.values().for_each(|spec| world.check_links(spec, &mut readers, around.game));
        world.diagnostics = readers.into_iter().flat_map(Reader::finish).collect();
        world
    }

    fn report(&self, readers: &mut [Reader<'_>], id: &str, path: &[&str], text: String) {
        let mut parts = id.split('/');
        let Some(written) = parts.next().and_then(|root| self.entry(root)?.written.last()) else { return };
        let steps = parts.flat_map(|child| ["children", child]).chain(path.iter().copied()).map(Step::from);
        let path = ["entities".into(), written.place.into()].into_iter().chain(steps).collect();
        readers[written.layer].note(Diagnostic { path, ..Diagnostic::error("", text) }, false);
    }

    /// Cuts an entity loose from a parent that is missing or lies below it.
    fn check_parents(&mut self, readers: &mut [Reader<'_>], game: &GameSettings) {
        let mut is_settled = vec![false; self.entities.len()];
        for start in 0..self.entities.len() {
            is_settled[start] |= self.entities[start].parent.is_none();
            let mut trail = IndexSet::new();
            let mut at = start;
            while !is_settled[at] && trail.insert(at) {
                let spec = self.entities[at].clone();
                let Some(parent) = &spec.parent else { break };
                let fault = match self.entities.get_index_of(parent) {
                    Some(next) if !trail.contains(&next) => {
                        at = next;
                        continue;
                    }
                    Some(_) => format!("`{}` is its own ancestor, through `{parent}`", spec.id),
                    None if game.entities.contains_key(parent) => "only game.json can give `game` children".to_owned(),
                    None => format!(
                        "there is no entity `{parent}` to be the parent{}",
                        suggestion(parent, self.entities.keys())
                    ),
                };
                self.report(readers, &spec.id, &["parent"], fault);
                Arc::make_mut(&mut self.entities[at]).parent = None;
            }
            trail.into_iter().for_each(|visited| is_settled[visited] = true);
        }
    }

    fn check_links(&self, spec: &EntitySpec, readers: &mut [Reader<'_>], game: &GameSettings) {
        for (component, record) in &spec.components {
            for (field, value) in record.iter() {
                value.any_reference(&mut |link| {
                    if let Value::Link(target) = link
                        && !self.entities.contains_key(target)
                        && !game.entities.contains_key(target)
                    {
                        let near = suggestion(target, self.entities.keys());
                        let text = format!(
                            "`{component}.{field}` of `{}` points at `{target}`, which this world does not have{near}",
                            spec.id
                        );
                        self.report(readers, &spec.id, &["components", component, field], text);
                    }
                    false
                });
            }
        }
    }
}

fn is_current(types: &Types, name: &Name, was: &Arc<Blueprint>) -> bool {
    types.get(name).is_some_and(|now| Arc::ptr_eq(&now.blueprint, was))
}

fn collect_entries(
    reader: &mut Reader<'_>,
    list: &Value,
    layer: usize,
    entries: &mut NameMap<Vec<Written>>,
) -> Option<()> {
    let mut places = 0..;
    let collect = |reader: &mut Reader<'_>, item: &Value| {
        let (place, record) = (places.next()?, reader.record(item)?.clone());
        let is_taken =
            |id: &Name| entries.get(id).and_then(|layers| layers.last()).is_some_and(|last| last.layer == layer);
        let id = reader.member(&record, "id", |reader, written| match reader.text(written)? {
            id if id == GAME_ID => reader.fail("the id `game` belongs to the entity that game.json describes"),
            id if !is_valid_id(&id) => reader.fail(format!("`{id}` cannot be an id: {ID_RULE}")),
            id if is_taken(&id) => reader.fail(format!("the id `{id}` is used twice in this world")),
            id => Some(id),
        });
        let id = id.unwrap_or_else(|| {
            if layer == 0 { format_smolstr!("@{place}") } else { format_smolstr!("@{layer}-{place}") }
        });
        entries.entry(id).or_insert_with(|| Vec::with_capacity(1)).push(Written { layer, place, record });
        Some(())
    };
    reader.items(list, collect).map(drop)
}

impl Entry {
    fn still_means(&self, written: &[Written], types: &Types) -> bool {
        self.is_clean
            && self.written.iter().map(|old| &old.record).eq(written.iter().map(|new| &new.record))
            && self.uses.iter().all(|(name, was)| is_current(types, name, was))
    }

    fn resolve(
        id: &Name,
        written: Vec<Written>,
        readers: &mut [Reader<'_>],
        around: &Surroundings<'_>,
        room: usize,
    ) -> Self {
        let findings = |readers: &[Reader<'_>]| readers.iter().map(Reader::finding_count).sum::<usize>();
        let findings_before = findings(readers);
        let mut uses = Vec::with_capacity(1);
        let mut lookup = |reader: &mut Reader<'_>, written: &Value| {
            let name = reader.type_name(written)?;
            let blueprint = around.types.get(&name)?.blueprint.clone();
            uses.push((name, blueprint.clone()));
            Some(blueprint)
        };
        let (mut blueprint, mut parent) = (Blueprint::default(), None);
        for Written { layer, place, record } in &written {
            let mut read = |reader: &mut Reader<'_>| {
                reader.check_keys(record, &ENTRY_KEYS);
                let ty = reader.member(record, "type", |reader, written| {
                    (*written != Value::Null).then(|| lookup(reader, written))?
                });
                if let Some(ty) = ty.filter(|ty| ty.type_name != blueprint.type_name) {
                    blueprint = Blueprint::clone(&ty);
                }
                if let Some(written) = record.get("parent") {
                    parent =
                        (*written != Value::Null).then(|| reader.at("parent", |reader| reader.text(written))).flatten();
                }
                blueprint.apply(record, reader, around.words, &mut lookup);
                if blueprint.entity_count() > room {
                    reader.error(format!("with this entity the world would have more than {}", limits::ENTITIES));
                    blueprint = Blueprint::default();
                }
            };
            readers[*layer].at("entities", |reader| reader.at(*place, &mut read));
        }
        let specs = blueprint.flatten(id, parent, around.words.schemas).into_iter().map(Arc::new).collect();
        Self { written, uses, specs, is_clean: findings(readers) == findings_before }
    }
}
