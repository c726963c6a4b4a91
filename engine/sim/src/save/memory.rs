//! Saves and restores what a world remembers between visits.

use std::collections::BTreeMap;

use weft_content::{Content, EntitySpec, WorldSpec};
use weft_data::schema::{FieldType, Name, Record, Value};

use crate::entities::diff::{CELLS_KEY, changed_fields};
use crate::entities::field_path::FieldPath;
use crate::entities::ids::{is_authored, visit_links};
use crate::entities::persist::RememberedEntities;
use crate::save::migrate::migration::Migration;

/// The saved form of what the world `name` remembers.
pub(crate) fn capture_memory(name: &Name, remembered: &RememberedEntities, content: &Content) -> BTreeMap<Name, Value> {
    let entity = |(id, fields): (&Name, &Option<Record>)| {
        let spec = content.worlds.get(name).and_then(|world| world.entities.get(id));
        let field = |(path, value): (&Name, &Value)| {
            let members = spec.and_then(|spec| changed_members(path, value, spec, content));
            (path.clone(), members.map_or_else(|| value.clone(), Value::Record))
        };
        let fields = fields.as_ref().map(|fields| fields.iter().map(field).collect::<Record>());
        (id.clone(), fields.map(Value::Record).unwrap_or_default())
    };
    remembered.iter().map(entity).collect()
}

/// If `path` leads to a record, the members that play has changed, so that an update takes effect in the others.
fn changed_members(path: &str, value: &Value, spec: &EntitySpec, content: &Content) -> Option<Record> {
    let path = FieldPath::parse(path).ok()?;
    let FieldType::Record(members) = path.resolve(&content.schemas).ok()??.ty else { return None };
    Some(changed_fields(&members, value.as_record()?, authored_at(&path, spec, content)?.as_record()?, None))
}

fn authored_at(path: &FieldPath<'_>, spec: &EntitySpec, content: &Content) -> Option<Value> {
    path.descend(spec.component_as(path.component, &content.schemas)?.get(path.field)?.clone())
}

/// Migrates what the world `name` remembered to the current content.
pub(crate) fn restore_memory(
    name: &Name,
    entities: BTreeMap<Name, Value>,
    migration: &mut Migration<'_>,
) -> RememberedEntities {
    let content = migration.content;
    let mut remembered = RememberedEntities::new();
    for (id, fields) in entities {
        migration.set_subject(name, &id);
        let Some(world) = content.worlds.get(name) else {
            migration.report_loss(format!("the world `{name}` no longer exists, so what it remembered is dropped"));
            continue;
        };
        let Some(spec) = world.entities.get(&id) else {
            migration.report_loss("an entity no longer exists, so what its world remembered of it is dropped");
            continue;
        };
        migration.note_sheets(fields.as_record().into_iter().flat_map(|fields| fields.values()), spec);
        let field = |(path, value): (&Name, &Value)| restore_field(path, value, spec, world, migration);
        let fields = fields.as_record().map(|fields| fields.iter().filter_map(field).collect::<Record>());
        remembered.insert(id, fields);
    }
    remembered
}

/// The field's current path and value, unless it cannot be kept.
fn restore_field(
    path: &str,
    value: &Value,
    spec: &EntitySpec,
    world: &WorldSpec,
    migration: &mut Migration<'_>,
) -> Option<(Name, Value)> {
    let content = migration.content;
    let (path, mut value) = migration.renamer().at_path(path, value);
    let found = FieldPath::parse(&path).and_then(|parsed| Ok((parsed.resolve(&content.schemas)?, parsed)));
    let Ok((field, parsed)) = found else {
        migration.report_loss(format!("the field `{path}` no longer exists, so its value is dropped"));
        return None;
    };
    let component = parsed.component;
    if migration.is_updated && spec.component_as(component, &content.schemas).is_none() {
        migration.report_loss(format!("an update has taken `{component}` away, so what was saved of it is dropped"));
        return None;
    }
    if let Some(field) = field
        && value.get(CELLS_KEY).is_none()
    {
        let base = authored_at(&parsed, spec, content).unwrap_or_else(|| field.default.clone());
        value = migration.value(&path, &field, &value, &base)?;
    }
    visit_links(&mut value, &mut |target| {
        let exists = world.entities.contains_key(target) || content.game.entities.contains_key(target);
        if migration.is_updated && is_authored(target) && !exists {
            migration.report_lost_link(&path, target);
        }
    });
    Some((path, value))
}
