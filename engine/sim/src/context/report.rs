//! Reports faults at the place in the content that caused them. Only the first of its kind is described and located.

use std::hash::Hash;

use weft_content::{Content, Diagnostic, EntityRoot, PathSegment};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};

use crate::entities::origin::{EntitySource, Origin};
use crate::plugins::types::Context;

impl Context<'_> {
    /// Reports a problem that involves `entity` to the designer. The game goes on. The same text for another entity of
    /// the same type only adds to the count.
    pub fn report(&mut self, entity: Entity, text: impl AsRef<str>) {
        let text = text.as_ref();
        self.report_with(entity, text, || text.to_owned());
    }

    /// Like [`Context::report`], for a text that is costly or varies. `key` tells one fault from another.
    pub fn report_with(&mut self, entity: Entity, key: impl Hash, describe: impl FnOnce() -> String) {
        let Self { world, scene, program, outbox, .. } = self;
        outbox.report_fault((kind_of(world, &scene.name, entity), key), || {
            error_at_entity(program, world, &scene.name, entity, describe())
        });
    }

    /// Like [`Context::report_with`], but points at the place where a value of one of the entity's components is
    /// written: in its world, its type or a base of that. `path` starts with the field's name, and is part of the key.
    pub fn report_in_component(
        &mut self,
        entity: Entity,
        component: &str,
        path: &[PathSegment],
        key: impl Hash,
        describe: impl FnOnce() -> String,
    ) {
        let Self { world, scene, program, outbox, .. } = self;
        outbox.report_fault((kind_of(world, &scene.name, entity), component, path, key), || {
            let id = world.id(entity).unwrap_or_default();
            let text = describe();
            let located = || {
                let root = match &world.get::<Origin>(entity)?.source {
                    EntitySource::Nowhere => return None,
                    EntitySource::Game => EntityRoot::Game,
                    EntitySource::World(name) => EntityRoot::World(name),
                    EntitySource::Type(name) => EntityRoot::Type(name),
                };
                let held = world.schemas_of(entity).find(|schema| schema.serves_as(component))?;
                let text = if id.starts_with('~') { text.clone() } else { format!("`{id}`: {text}") };
                program.error_in_component(root, &id, held, path, text)
            };
            located().unwrap_or_else(|| error_at_entity(program, world, &scene.name, entity, text))
        });
    }

    /// Reports why messages were dropped, unless their sender has done so.
    #[cold]
    pub(super) fn report_cut_off(&mut self, culprit: Option<Entity>) {
        self.messages.has_refused = false;
        let Some(cause) = self.messages.cut_off.take() else { return };
        // The names in a cause may be made up afresh each time.
        let key = std::mem::discriminant(&cause);
        match culprit {
            Some(entity) => self.report_with(entity, key, || cause.to_string()),
            None => self.outbox.report_fault(key, || self.program.error_at(&self.scene.name, "", cause.to_string())),
        }
    }
}

/// What the entities have in common whose faults are counted together: their type, or else their world.
fn kind_of<'a>(world: &'a World, world_name: &'a Name, entity: Entity) -> Result<&'a Name, &'a Name> {
    match world.get::<Origin>(entity) {
        Some(Origin { type_name: Some(name), .. } | Origin { source: EntitySource::Type(name), .. }) => Ok(name),
        _ => Err(world_name),
    }
}

fn error_at_entity(content: &Content, world: &World, world_name: &str, entity: Entity, text: String) -> Diagnostic {
    let id = world.id(entity).unwrap_or_default();
    let origin = world.get::<Origin>(entity);
    // An instance made at run time is in no world's file, so the diagnostic points at its type.
    let made_from = if id.starts_with('~') { origin.and_then(|origin| origin.type_name.as_ref()) } else { None };
    match made_from.and_then(|name| content.entity_type(name)?.files().first()) {
        Some(file) => Diagnostic::error(file.path(), text),
        None if id.is_empty() => content.error_at(world_name, "", text),
        None => content.error_at(world_name, &id, format!("`{id}`: {text}")),
    }
}
