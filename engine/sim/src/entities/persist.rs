//! The `persist` component, and how its fields are read from an entity and written back on a later visit.

use std::collections::BTreeMap;

use weft_content::{Check, Content, EntitySpec};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Record, Schemas, Value};
use weft_derive::Component;

use super::captured::to_unbound;
use super::diff::{CELLS_KEY, SavedCellsError, apply_cells, changed_fields, equals_authored};
use super::field_path::{FieldPath, FieldPathError, PathSubject};

/// Its removal, and the listed fields, are remembered across visits to its world and in saved games.
#[derive(Component, Clone)]
#[component(group = "Worlds")]
#[non_exhaustive]
pub struct Persist {
    /// The fields to remember, such as `health.current`.
    #[field(hint = Field)]
    pub fields: Vec<Name>,
}

impl Persist {
    pub(crate) fn check(&self, check: &mut Check<'_>) {
        for (index, field) in self.fields.iter().enumerate() {
            if let Err(error) = resolve_own_field(field, check.schemas()) {
                check.error(&format!("fields.{index}"), error.to_string());
            }
        }
    }
}

/// Why a persistent field is invalid, or could not be restored.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PersistError {
    #[error("only the entity's own fields persist")]
    ForeignField,
    #[error(transparent)]
    Path(#[from] FieldPathError),
    #[error(transparent)]
    Cells(#[from] SavedCellsError),
}

/// By id, each persistent entity that play has changed: its changed fields by path, or `None` if it was despawned.
pub(crate) type RememberedEntities = BTreeMap<Name, Option<Record>>;

/// What each world remembers between visits. A world that remembers nothing has no entry.
pub(crate) type WorldMemory = BTreeMap<Name, RememberedEntities>;

fn resolve_own_field(field: &str, schemas: &Schemas) -> Result<(), PersistError> {
    let path = FieldPath::parse(field)?;
    if path.subject != PathSubject::This {
        return Err(PersistError::ForeignField);
    }
    path.resolve(schemas)?;
    Ok(())
}

/// The entity's value at `path`, unless it equals the authored one.
pub(crate) fn persisted_change(path: &str, world: &World, entity: Entity, spec: &EntitySpec) -> Option<Value> {
    let path = FieldPath::parse(path).ok()?;
    let schema = world.schemas_of(entity).find(|schema| schema.serves_as(path.component))?;
    let name = &schema.field(path.field)?.1.name;
    let live = world.stored_component(entity, &schema.name)?;
    let value = to_unbound(world, &path.descend(live.get(name)?.clone())?);
    let Some(authored) = spec.component(&schema.name) else { return Some(value) };
    if matches!(value, Value::Cells(_)) {
        return changed_fields(&schema.fields, &live, authored, None).remove(name);
    }
    let before = authored.get(name).and_then(|whole| path.descend(whole.clone()));
    before.is_none_or(|before| !equals_authored(&value, &before, Some(world))).then_some(value)
}

/// Writes back a value that [`persisted_change`] returned.
pub(crate) fn write_persisted(
    path: &str,
    value: &Value,
    world: &mut World,
    entity: Entity,
    content: &Content,
) -> Result<(), PersistError> {
    let path = FieldPath::parse(path)?;
    let held = world.schemas_of(entity).find(|schema| schema.serves_as(path.component)).cloned();
    let (Some(change), Some(schema)) = (value.get(CELLS_KEY), held) else {
        // The write may fail: play may have added the component, and that does not persist.
        path.write(world, entity, value.clone());
        return Ok(());
    };
    let mut record = world.stored_component(entity, &schema.name).unwrap_or_default();
    let result = apply_cells(&schema.fields, &mut record, path.field, change, content);
    world.insert_component(entity, &schema.name, &record);
    Ok(result?)
}
