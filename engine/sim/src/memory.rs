//! What worlds remember between visits.

use std::collections::BTreeMap;

use weft_content::{Check, Content, Diagnostic, EntitySpec};
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity, Name, Record, Value};
use weft_derive::Component;

use crate::changes::{CELLS_KEY, apply_cells, changed_fields, is_same};
use crate::scene::Scene;
use crate::spawn::unbound;
use crate::{FieldPath, Outbox, Subject};

/// Its removal, and the listed fields, are remembered across visits to its world and in saved games.
#[derive(Component, Clone)]
#[component(group = "Worlds")]
#[non_exhaustive]
pub struct Persist {
    /// Each is `component.field`.
    #[field(hint = Field)]
    pub fields: Vec<Name>,
}

impl Persist {
    pub(crate) fn check(&self, check: &mut Check<'_>) {
        for (index, field) in self.fields.iter().enumerate() {
            let own = |path: FieldPath<'_>| {
                if path.subject == Subject::This {
                    path.resolve(check.schemas())
                } else {
                    Err("only the entity's own fields persist".into())
                }
            };
            if let Err(cause) = FieldPath::parse(field).and_then(own) {
                check.error(&format!("fields.{index}"), cause);
            }
        }
    }
}

/// For each persistent entity that play has changed: those fields by path, or `None` once it is gone.
pub(crate) type Remembered = BTreeMap<Name, Option<Record>>;

/// By world. One that remembers nothing is not listed.
pub(crate) type Memory = BTreeMap<Name, Remembered>;

impl Scene {
    /// Notes what persists of this world.
    pub fn remember(&self, memory: &mut Memory) {
        let mut remembered = Remembered::new();
        for spec in self.state.spec.entities.values() {
            let Some(persist) = spec.component(Persist::NAME).map(Persist::from_record) else { continue };
            let fields = self.world.find(&spec.id).map(|entity| {
                let change = |path: Name| change_at(&path, &self.world, entity, spec).map(|value| (path, value));
                persist.fields.into_iter().filter_map(change).collect::<Record>()
            });
            if fields.as_ref().is_none_or(|fields| !fields.is_empty()) {
                remembered.insert(spec.id.clone(), fields);
            }
        }
        if remembered.is_empty() {
            memory.remove(&self.state.name);
        } else {
            memory.insert(self.state.name.clone(), remembered);
        }
    }

    /// Writes remembered fields into the entities that have just been made from the world's file.
    pub(crate) fn recall(&mut self, remembered: &Remembered, content: &Content, outbox: &mut Outbox) {
        for (id, fields) in remembered {
            let native = self.world.find(id).filter(|entity| !self.state.newcomers.contains(entity));
            let (Some(entity), Some(fields)) = (native, fields) else { continue };
            for (path, value) in fields.iter() {
                if let Err(cause) = write_at(path, value, &mut self.world, entity, content) {
                    outbox.report(Diagnostic::warning(crate::save::SAVED_GAME, format!("{cause}: `{id}`")));
                }
            }
        }
    }
}

/// The value at `path`, unless it is the authored one.
fn change_at(path: &str, world: &World, entity: Entity, spec: &EntitySpec) -> Option<Value> {
    let path = FieldPath::parse(path).ok()?;
    let schema = world.schemas_of(entity).find(|schema| schema.serves_as(path.component))?;
    let (name, live) = (&schema.field(path.field)?.1.name, world.stored_component(entity, &schema.name)?);
    let value = unbound(world, &path.descend(live.get(name)?.clone())?);
    let Some(authored) = spec.component(&schema.name) else { return Some(value) };
    if matches!(value, Value::Cells(_)) {
        return changed_fields(&schema.fields, &live, authored, None).remove(name);
    }
    let before = authored.get(name).and_then(|whole| path.descend(whole.clone()));
    before.is_none_or(|before| !is_same(&value, &before, Some(world))).then_some(value)
}

fn write_at(path: &str, value: &Value, world: &mut World, entity: Entity, content: &Content) -> Result<(), String> {
    let path = FieldPath::parse(path)?;
    let held = world.schemas_of(entity).find(|schema| schema.serves_as(path.component)).cloned();
    let (Some(change), Some(schema)) = (value.get(CELLS_KEY), held) else {
        // Play may have added the component, which does not persist.
        path.write(world, entity, value.clone());
        return Ok(());
    };
    let mut record = world.stored_component(entity, &schema.name).unwrap_or_default();
    let result = apply_cells(&schema.fields, &mut record, path.field, change, content);
    world.insert_component(entity, &schema.name, &record);
    result
}
