//! Resolves a world's file, and the files that add-ons lay over it, into a flat list of entities.

mod entry;
mod incremental;
mod links;
mod references;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::schema::{Component as _, Name, NameMap, Record};
use weft_derive::Field;

use super::blueprint::Blueprint;
use super::entity_spec::EntitySpec;
use super::index::{FileLayers, same_files};
use super::reader::ValueReader;
use super::settings::overlay_systems;
use crate::diagnostic::Diagnostic;
use crate::files::ProjectFile;
use crate::limits;
pub(crate) use entry::WorldContext;
use entry::{EntryLayer, WorldEntry, collect_entries};
pub use links::{NestedRecord, WorldLink};

/// Where a world lies among others.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct MapPlacement {
    /// Worlds with the same name here share a map.
    #[field(default = Name::from("map"))]
    pub name: Name,
    /// Where the world's origin lies on the map.
    #[field(min = -1e9, max = 1e9, unit = "px")]
    pub position: Vec2,
    /// What the world covers, from its origin. At 0 it covers what is painted.
    #[field(min = 0.0, max = 1e9, unit = "px")]
    pub size: Vec2,
    /// A hero who walks off an edge goes on in the world that lies there.
    pub open_edges: bool,
}

/// A resolved world.
#[derive(Clone, Debug, Default)]
pub struct WorldSpec {
    /// The entities by id, in the file's order, each instance followed by its type's children.
    pub entities: NameMap<Arc<EntitySpec>>,
    /// Whether the worlds below this world in the stack show through.
    pub transparent: bool,
    /// Where the world lies on a map of worlds.
    pub map: Option<MapPlacement>,
    /// The settings of every system.
    pub systems: BTreeMap<Name, Record>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The warning about content too far from the origin, cached so that a reload searches only changed worlds.
    pub far_warning: OnceLock<Option<Diagnostic>>,
    /// The box around what is painted, and whether it has tiles. It is found once for each version of the world.
    pub painted_area: OnceLock<(Option<Rect>, bool)>,
    layers: FileLayers,
    entries: Vec<Arc<WorldEntry>>,
    /// For each entity, the index of its entry.
    entry_indices: Arc<Vec<u32>>,
    /// The types that any entry was built from.
    uses: BTreeMap<Name, Arc<Blueprint>>,
}

/// An item of `entities`, as it is written and as it resolves.
pub struct WrittenEntry<'a> {
    /// The instance itself, without its children.
    pub spec: &'a EntitySpec,
    /// The world that the item belongs to.
    pub world: &'a WorldSpec,
    written: &'a [EntryLayer],
}

impl<'a> WrittenEntry<'a> {
    /// The item in the project's file, then in each add-on's.
    pub fn layers(&self) -> impl Iterator<Item = &'a Record> + use<'a> {
        self.written.iter().map(|written| &written.record)
    }
}

impl WorldSpec {
    /// The global position at which one of this world's entities is authored.
    pub fn position_of(&self, spec: &EntitySpec) -> Vec2 {
        let locals = self.lineage(spec).filter_map(|spec| spec.component(Transform::NAME).map(Transform::from_record));
        locals.reduce(|inner, outer| outer.then(&inner)).unwrap_or_default().position
    }

    /// The files that the world was read from: the project's, then each add-on's.
    pub fn files(&self) -> &[Arc<ProjectFile>] {
        &self.layers
    }

    /// The file and the index in its `entities` of the item that writes the entity, or the entity's instance.
    pub fn source_of(&self, id: &str) -> Option<(&Arc<ProjectFile>, usize)> {
        self.sources_of(id).last()
    }

    /// Like [`WorldSpec::source_of`], for the project's file and then each add-on's.
    pub(crate) fn sources_of(&self, id: &str) -> impl Iterator<Item = (&Arc<ProjectFile>, usize)> + use<'_> {
        let entry = id.split('/').next().and_then(|root| self.entry(root));
        entry.into_iter().flat_map(|entry| &entry.written).map(|written| (&self.layers[written.layer], written.index))
    }

    /// The entity, then its ancestors.
    pub fn lineage<'a>(&'a self, spec: &'a EntitySpec) -> impl Iterator<Item = &'a EntitySpec> {
        std::iter::successors(Some(spec), |spec| self.entities.get(spec.parent.as_ref()?).map(Arc::as_ref))
    }

    /// The items of `entities`, in order.
    pub fn written_entries(&self) -> impl Iterator<Item = WrittenEntry<'_>> {
        self.entries
            .iter()
            .filter_map(|entry| Some(WrittenEntry { spec: entry.specs.first()?, written: &entry.written, world: self }))
    }

    /// Whether each entry that has no id is unchanged, and at the same index, in `other`.
    pub fn has_same_entries_without_id(&self, other: &Self) -> bool {
        self.written_entries().filter(|entry| entry.spec.id.starts_with('@')).all(|entry| {
            other
                .entry(&entry.spec.id)
                .is_some_and(|same| same.written.iter().map(|written| &written.record).eq(entry.layers()))
        })
    }

    /// Whether these files and types would resolve to this world again.
    pub(crate) fn is_current(&self, layers: &FileLayers, changed_types: &[&Name]) -> bool {
        same_files(&self.layers, layers) && changed_types.iter().all(|name| !self.uses.contains_key(*name))
    }

    fn entry(&self, id: &str) -> Option<&WorldEntry> {
        Some(&self.entries[self.entry_indices[self.entities.get_index_of(id)?] as usize])
    }

    /// Resolves a whole world, and reuses the unchanged entries of `previous`.
    pub(crate) fn resolve(layers: &FileLayers, context: &WorldContext<'_>, previous: Option<&Self>) -> Self {
        let mut world = Self { systems: context.game.systems.clone(), layers: layers.clone(), ..Self::default() };
        let mut readers: Vec<_> = layers.iter().map(|file| ValueReader::new(file, context.index)).collect();
        let mut written = NameMap::default();
        for (layer, reader) in readers.iter_mut().enumerate() {
            let root = reader.root(&["entities", "systems", "transparent", "map", "was"]);
            world.transparent = reader.member(&root, "transparent", ValueReader::parse).unwrap_or(world.transparent);
            world.map = reader.member(&root, "map", ValueReader::parse).or(world.map);
            reader.member(&root, "was", ValueReader::names);
            overlay_systems(reader, &root, context.definitions.catalog, &mut world.systems);
            reader.member(&root, "entities", |reader, list| collect_entries(reader, list, layer, &mut written));
        }
        // Counted before any entity is built, so that refusing a huge world takes no memory.
        let size = |entry: &EntryLayer| {
            context.types.get(entry.record.get("type")?.as_text()?).map(|ty| ty.blueprint.entity_count())
        };
        let total: usize = written.values().map(|layers| layers.iter().rev().find_map(size).unwrap_or(1)).sum();
        if total > limits::MAX_ENTITIES_PER_WORLD
            && let Some(reader) = readers.first_mut()
        {
            reader.at("entities", |reader| {
                reader.error(format!(
                    "this world would have {total} entities, and the most is {}",
                    limits::MAX_ENTITIES_PER_WORLD
                ))
            });
            written.clear();
        }
        let mut entry_indices = Vec::with_capacity(written.len());
        world.entities.reserve(written.len());
        for (id, written) in written {
            let old = previous
                .and_then(|previous| previous.entry(&id))
                .filter(|old| old.is_reusable(&written, context.types));
            let max_entities = limits::MAX_ENTITIES_PER_WORLD.saturating_sub(world.entities.len());
            let entry = match old {
                Some(old) => old.moved_to(written),
                None => WorldEntry::resolve(&id, written, &mut readers, context, max_entities),
            };
            world.entities.extend(entry.specs.iter().map(|spec| (spec.id.clone(), spec.clone())));
            entry_indices.resize(world.entities.len(), world.entries.len() as u32);
            world.uses.extend(entry.uses.iter().cloned());
            world.entries.push(Arc::new(entry));
        }
        world.entry_indices = Arc::new(entry_indices);
        world.check_parents(&mut readers, context.game);
        for spec in world.entities.values() {
            world.check_links(spec, &mut readers, context.game);
        }
        world.diagnostics = readers.into_iter().flat_map(ValueReader::finish).collect();
        world
    }
}
