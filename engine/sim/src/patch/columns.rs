//! Rebuilds the columns of components whose schemas changed.

use weft_data::ecs::World;
use weft_data::schema::Name;

use crate::plugins::types::Program;

/// Converts the values of each component whose schema changed, as far as they fit the new schema.
pub(crate) fn migrate_columns(world: &mut World, old: &Program, new: &Program) {
    let is_unchanged = |name: &Name| {
        old.schemas.get(name) == new.schemas.get(name)
            && old.component_file(name).is_some() == new.component_file(name).is_some()
    };
    let stale: Vec<_> = old
        .schemas
        .iter()
        .filter(|schema| !is_unchanged(&schema.name) || !schema.bases.iter().all(is_unchanged))
        .collect();
    let mut rows = Vec::new();
    for entity in world.entities().collect::<Vec<_>>() {
        let held: Vec<_> =
            world.schemas_of(entity).filter(|held| stale.contains(held)).map(|held| held.name.clone()).collect();
        for name in held {
            if let Some(record) = world.stored_component(entity, &name) {
                rows.push((entity, name.clone(), record));
            }
            world.remove_component(entity, &name);
        }
    }
    for schema in &stale {
        world.undefine(&schema.name);
    }
    for schema in new.schemas.iter() {
        if world.schema(&schema.name).is_none() {
            world.define(schema.clone(), new.column_type(&schema.name));
        }
    }
    for (entity, name, record) in rows {
        if let Some(schema) = new.schemas.get(&name) {
            world.insert_component(entity, &schema.name, &schema.convert(&record));
        }
    }
}
