//! The items that a world's files have for one id, resolved into an instance with its children.

use std::sync::Arc;

use weft_data::collections::Rank;
use weft_data::schema::{Name, Record, Value};

use super::item::{ItemProblem, WorldItem};
use crate::limits::MAX_ENTITIES_PER_WORLD;
use crate::resolve::blueprint::Blueprint;
use crate::resolve::catalog::Definitions;
use crate::resolve::entities::EntitySpec;
use crate::resolve::index::ProjectIndex;
use crate::resolve::reader::ValueReader;
use crate::resolve::settings::GameSettings;
use crate::resolve::types::EntityTypes;

const ENTRY_KEYS: [&str; 9] = ["id", "type", "parent", "tags", "components", "children", "name", "order", "doc"];

/// What worlds are resolved against.
pub(crate) struct WorldContext<'a> {
    pub index: &'a ProjectIndex,
    pub definitions: Definitions<'a>,
    pub types: &'a EntityTypes,
    pub game: &'a GameSettings,
}

/// One instance, cached so that an edit elsewhere need not resolve it again.
#[derive(Clone, Debug)]
pub(super) struct WorldEntry {
    /// There is at least one.
    pub written: Vec<EntryLayer>,
    /// The types that the entry was built from.
    pub uses: Vec<(Name, Arc<Blueprint>)>,
    /// The instance with its parent as it is written, then its descendants.
    pub specs: Arc<[Arc<EntitySpec>]>,
    pub problems: Vec<ItemProblem>,
}

/// What one file writes for an entry.
#[derive(Clone, Debug)]
pub(super) struct EntryLayer {
    pub item: WorldItem,
    pub record: Record,
}

pub(super) fn is_type_unchanged(types: &EntityTypes, name: &Name, old: &Arc<Blueprint>) -> bool {
    types.get(name).is_some_and(|new| Arc::ptr_eq(&new.blueprint, old))
}

impl WorldEntry {
    /// The instance's rank, which is that of its first item.
    pub fn rank(&self) -> Rank {
        self.written[0].item.0
    }

    /// The descendants have the ranks just after the instance's.
    pub fn ranked_specs(&self) -> impl Iterator<Item = (Rank, &Arc<EntitySpec>)> + Clone {
        (self.rank()..).zip(self.specs.iter())
    }

    pub fn has_current_types(&self, types: &EntityTypes) -> bool {
        self.uses.iter().all(|(name, old)| is_type_unchanged(types, name, old))
    }

    /// Whether resolving `written` against `types` would give the same entities, and no problem.
    pub fn is_reusable(&self, written: &[EntryLayer], types: &EntityTypes) -> bool {
        self.problems.is_empty()
            && self.written.iter().map(|old| &old.record).eq(written.iter().map(|new| &new.record))
            && self.has_current_types(types)
    }

    /// `readers` has one reader for each of the world's files. An instance of more than `max_entities` is refused.
    pub fn resolve(
        id: &Name,
        written: Vec<EntryLayer>,
        index_of: impl Fn(WorldItem) -> usize,
        readers: &mut [ValueReader<'_>],
        context: &WorldContext<'_>,
        max_entities: usize,
    ) -> Self {
        let mut uses = Vec::with_capacity(1);
        let mut lookup = |reader: &mut ValueReader<'_>, written: &Value| {
            let name = reader.type_name(written)?;
            let blueprint = context.types.get(&name)?.blueprint.clone();
            uses.push((name, blueprint.clone()));
            Some(blueprint)
        };
        let mut blueprint = Blueprint::default();
        let mut parent = None;
        let mut problems = Vec::new();
        for EntryLayer { item, record } in &written {
            item.read(index_of(*item), &mut readers[item.layer()], &mut problems, |reader| {
                reader.check_keys(record, &ENTRY_KEYS);
                let ty =
                    reader.member(
                        record,
                        "type",
                        |reader, written| {
                            if *written == Value::Null { None } else { lookup(reader, written) }
                        },
                    );
                if let Some(ty) = ty.filter(|ty| ty.type_name != blueprint.type_name) {
                    blueprint = Blueprint::clone(&ty);
                }
                if let Some(written) = record.get("parent") {
                    parent = (*written != Value::Null).then(|| reader.at("parent", |it| it.text(written))).flatten();
                }
                blueprint.apply(record, reader, context.definitions, &mut lookup);
                if blueprint.entity_count() > max_entities {
                    reader.error(format!("with this entity the world would have more than {MAX_ENTITIES_PER_WORLD}"));
                    blueprint = Blueprint::default();
                }
            });
        }
        let specs = blueprint.flatten(id, parent, context.definitions.schemas).into_iter().map(Arc::new).collect();
        Self { written, uses, specs, problems }
    }
}
