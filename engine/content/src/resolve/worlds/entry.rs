//! One item of a world's `entities` list: collected from each layer, and resolved into an instance with its children.

use std::sync::Arc;

use smol_str::format_smolstr;
use weft_data::schema::{Name, NameMap, Record, Value};

use crate::limits;
use crate::resolve::blueprint::Blueprint;
use crate::resolve::catalog::Definitions;
use crate::resolve::entity_spec::{EntitySpec, GAME_ID, ID_RULE, is_valid_id};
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

/// One item of the `entities` list, cached so that an edit elsewhere need not resolve the item again.
#[derive(Clone, Debug)]
pub(super) struct WorldEntry {
    pub written: Vec<EntryLayer>,
    /// The types that the entry was built from.
    pub uses: Vec<(Name, Arc<Blueprint>)>,
    /// The instance, then its descendants.
    pub specs: Arc<[Arc<EntitySpec>]>,
    /// Whether resolving gave no diagnostic. A reused entry would not report its diagnostics again.
    is_clean: bool,
}

/// What one file writes for an entry.
#[derive(Clone, Debug)]
pub(super) struct EntryLayer {
    /// The file's index among the world's files.
    pub layer: usize,
    /// The item's index in that file's `entities`.
    pub index: usize,
    pub record: Record,
}

pub(super) fn is_type_unchanged(types: &EntityTypes, name: &Name, old: &Arc<Blueprint>) -> bool {
    types.get(name).is_some_and(|new| Arc::ptr_eq(&new.blueprint, old))
}

/// Adds the items of one file to `entries`, by id. An item without a valid id gets an id from its index.
pub(super) fn collect_entries(
    reader: &mut ValueReader<'_>,
    list: &Value,
    layer: usize,
    entries: &mut NameMap<Vec<EntryLayer>>,
) -> Option<()> {
    let mut indices = 0..;
    let collect = |reader: &mut ValueReader<'_>, item: &Value| {
        let index = indices.next()?;
        let record = reader.record(item)?.clone();
        let is_taken =
            |id: &Name| entries.get(id).and_then(|layers| layers.last()).is_some_and(|last| last.layer == layer);
        let id = reader.member(&record, "id", |reader, written| match reader.text(written)? {
            id if id == GAME_ID => reader.fail("the id `game` belongs to the entity that game.json describes"),
            id if !is_valid_id(&id) => reader.fail(format!("`{id}` cannot be an id: {ID_RULE}")),
            id if is_taken(&id) => reader.fail(format!("the id `{id}` is used twice in this world")),
            id => Some(id),
        });
        let id = id.unwrap_or_else(|| {
            if layer == 0 { format_smolstr!("@{index}") } else { format_smolstr!("@{layer}-{index}") }
        });
        entries.entry(id).or_insert_with(|| Vec::with_capacity(1)).push(EntryLayer { layer, index, record });
        Some(())
    };
    reader.items(list, collect).map(drop)
}

impl WorldEntry {
    /// Whether resolving `written` against `types` would give this entry again.
    pub fn is_reusable(&self, written: &[EntryLayer], types: &EntityTypes) -> bool {
        self.is_clean
            && self.written.iter().map(|old| &old.record).eq(written.iter().map(|new| &new.record))
            && self.uses.iter().all(|(name, old)| is_type_unchanged(types, name, old))
    }

    /// This entry with equal records, which may stand at other indices.
    pub fn moved_to(&self, written: Vec<EntryLayer>) -> Self {
        Self { written, ..self.clone() }
    }

    /// `readers` has one reader for each layer. An instance of more than `max_entities` is refused.
    pub fn resolve(
        id: &Name,
        written: Vec<EntryLayer>,
        readers: &mut [ValueReader<'_>],
        context: &WorldContext<'_>,
        max_entities: usize,
    ) -> Self {
        let count_diagnostics =
            |readers: &[ValueReader<'_>]| readers.iter().map(ValueReader::diagnostic_count).sum::<usize>();
        let count_before = count_diagnostics(readers);
        let mut uses = Vec::with_capacity(1);
        let mut lookup = |reader: &mut ValueReader<'_>, written: &Value| {
            let name = reader.type_name(written)?;
            let blueprint = context.types.get(&name)?.blueprint.clone();
            uses.push((name, blueprint.clone()));
            Some(blueprint)
        };
        let mut blueprint = Blueprint::default();
        let mut parent = None;
        for EntryLayer { layer, index, record } in &written {
            let mut read =
                |reader: &mut ValueReader<'_>| {
                    reader.check_keys(record, &ENTRY_KEYS);
                    let ty = reader.member(record, "type", |reader, written| {
                        if *written == Value::Null { None } else { lookup(reader, written) }
                    });
                    if let Some(ty) = ty.filter(|ty| ty.type_name != blueprint.type_name) {
                        blueprint = Blueprint::clone(&ty);
                    }
                    if let Some(written) = record.get("parent") {
                        parent = if *written == Value::Null {
                            None
                        } else {
                            reader.at("parent", |reader| reader.text(written))
                        };
                    }
                    blueprint.apply(record, reader, context.definitions, &mut lookup);
                    if blueprint.entity_count() > max_entities {
                        reader.error(format!(
                            "with this entity the world would have more than {}",
                            limits::MAX_ENTITIES_PER_WORLD
                        ));
                        blueprint = Blueprint::default();
                    }
                };
            readers[*layer].at("entities", |reader| reader.at(*index, &mut read));
        }
        let specs = blueprint.flatten(id, parent, context.definitions.schemas).into_iter().map(Arc::new).collect();
        Self { written, uses, specs, is_clean: count_diagnostics(readers) == count_before }
    }
}
