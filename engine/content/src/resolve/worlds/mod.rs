//! Resolves a world's file, and the files that add-ons lay over it, into a flat list of entities.

mod cache;
mod entry;
mod item;
mod links;
mod references;
mod update;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec2};
use weft_data::collections::{Rank, RankMap, ShardedMap};
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::schema::{Component as _, Name, Record, Value};
use weft_derive::Field;

use super::blueprint::Blueprint;
use super::entities::{AuthoredPoses, EntityMap, EntitySpec};
use super::index::{FileLayers, same_files};
use crate::diagnostic::Diagnostic;
use crate::files::ProjectFile;
pub use cache::EntityCache;
pub(crate) use entry::WorldContext;
use entry::{EntryLayer, WorldEntry};
use item::{ItemProblem, WorldItem};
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

/// A resolved world. Its versions share all that an edit has not touched.
#[derive(Clone, Debug, Default)]
pub struct WorldSpec {
    /// The entities by id, in the file's order, each instance followed by its type's children.
    pub entities: EntityMap,
    /// Whether the worlds below this world in the stack show through.
    pub transparent: bool,
    /// Whether it is a menu, which is no part of play: saves leave it out, and no pause screen opens over it.
    pub menu: bool,
    /// Where the world lies on a map of worlds.
    pub map: Option<MapPlacement>,
    /// The settings of every system.
    pub systems: BTreeMap<Name, Record>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The entities that lie too far from the origin: where, and in which cell if it is a tile that does.
    pub far_entities: EntityCache<(Vec2, Option<IVec2>)>,
    /// The entities that are tile layers by rule.
    pub ruled_layers: EntityCache<()>,
    /// The entities that have a material for themselves, and draw nothing of their own.
    pub bare_materials: EntityCache<()>,
    /// The entities with a font of their own, or with a template that has a fault or needs something of the project.
    pub doubtful_texts: EntityCache<()>,
    /// The box around what each entity paints, and whether that is tiles or camera limits.
    pub painted_parts: EntityCache<(Rect, bool)>,
    /// The union of the painted parts. It is found once for each version of the world.
    pub painted_area: OnceLock<(Option<Rect>, bool)>,
    layers: FileLayers,
    /// The items of each layer's `entities`.
    items: Vec<RankMap<Value>>,
    entries: RankMap<Arc<WorldEntry>>,
    /// The entries whose ids are their indices.
    without_id: RankMap<()>,
    faulty_entries: RankMap<Arc<WorldEntry>>,
    /// Of the items that are no object or have a faulty id.
    item_problems: Vec<ItemProblem>,
    /// By id, the entities that name it as their parent or in a link.
    referrers: ShardedMap<RankMap<()>>,
    reference_problems: RankMap<Vec<ItemProblem>>,
    /// The entities that lost their parent because it closed a cycle.
    cut_cycles: Vec<Rank>,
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
        self.sources_of(id).next_back()
    }

    /// Like [`WorldSpec::source_of`], for the project's file and then each add-on's.
    pub fn sources_of(&self, id: &str) -> impl DoubleEndedIterator<Item = (&Arc<ProjectFile>, usize)> + use<'_> {
        let items = self.entry(id).into_iter().flat_map(|entry| &entry.written).map(|written| written.item);
        items.map(|item| (&self.layers[item.layer()], self.index_of(item)))
    }

    /// The id of the instance that the item at `index` of a file writes.
    pub fn id_at(&self, file: &str, index: usize) -> Option<&Name> {
        let layer = self.layers.iter().position(|known| known.path() == file)?;
        let (rank, written) = self.items.get(layer)?.at(index)?;
        let first = self.entries.get(WorldItem::new(layer, rank).0);
        first.or_else(|| self.entry(written.get("id")?.as_text()?)).map(|entry| &entry.specs[0].id)
    }

    /// What `find` gives for each entity and its global transform. It may depend on the entity and its ancestors, and
    /// is asked only where those have changed since `cache`, one of this world's, was last used.
    pub fn derive<'a, T: Clone>(
        &self,
        cache: &'a EntityCache<T>,
        find: impl Fn(&EntitySpec, &Transform) -> Option<T>,
    ) -> &'a RankMap<T> {
        cache.current.get_or_init(|| {
            let (earlier, values) = &cache.earlier;
            let mut values = values.clone();
            let mut changed = self.entities.changes_since(earlier).map(|change| change.rank).collect();
            if !earlier.is_empty() {
                self.add_descendants(&mut changed);
            }
            let mut poses = AuthoredPoses::new(&self.entities);
            for rank in changed {
                match self.entities.ranked().get(rank).and_then(|spec| find(spec, &poses.of(spec))) {
                    Some(value) => values.insert(rank, value),
                    None => drop(values.remove(rank)),
                }
            }
            values
        })
    }

    /// The entity, then its ancestors.
    pub fn lineage<'a>(&'a self, spec: &'a EntitySpec) -> impl Iterator<Item = &'a EntitySpec> {
        std::iter::successors(Some(spec), |spec| self.entities.get(spec.parent.as_ref()?).map(Arc::as_ref))
    }

    /// The items of `entities`, in order.
    pub fn written_entries(&self) -> impl Iterator<Item = WrittenEntry<'_>> {
        self.entries
            .values()
            .filter_map(|entry| Some(WrittenEntry { spec: entry.specs.first()?, written: &entry.written, world: self }))
    }

    /// Whether each entry that has no id is unchanged, and at the same index, in `other`.
    pub fn has_same_entries_without_id(&self, other: &Self) -> bool {
        let records = |entry: &WorldEntry| Vec::from_iter(entry.written.iter().map(|written| written.record.clone()));
        let mut entries = self.without_id.ranks().filter_map(|rank| self.entries.get(rank));
        entries.all(|entry| {
            other
                .entry(&entry.specs[0].id)
                .is_some_and(|same| Arc::ptr_eq(same, entry) || records(same) == records(entry))
        })
    }

    /// Whether these files and types would resolve to this world again.
    pub(crate) fn is_current(&self, layers: &FileLayers, changed_types: &[&Name]) -> bool {
        same_files(&self.layers, layers) && changed_types.iter().all(|name| !self.uses.contains_key(*name))
    }

    /// The entry of an entity, or of its instance.
    fn entry(&self, id: &str) -> Option<&Arc<WorldEntry>> {
        let rank = self.entities.rank_of(id.split('/').next()?)?;
        self.entries.get(rank)
    }

    fn written(&self, item: WorldItem) -> Option<&Value> {
        self.items.get(item.layer())?.get(item.rank_in_file())
    }

    fn index_of(&self, item: WorldItem) -> usize {
        self.items[item.layer()].index_of(item.rank_in_file()).unwrap_or_default()
    }
}
