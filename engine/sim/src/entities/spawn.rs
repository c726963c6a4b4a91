//! Spawns live entities from their authored form.

use glam::Vec2;
use smol_str::format_smolstr;
use weft_content::{Content, EntitySpec, suggestion};
use weft_data::collections::Rank;
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};

use super::origin::{EntitySource, Origin};

/// Far more than a tick can simulate, so only a runaway spawner reaches it.
const MAX_ENTITIES: usize = 2_000_000;

/// Why an instance of a type could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CreateError {
    /// The content has no such type.
    #[error("there is no type `{name}`{suggestion}")]
    UnknownType {
        /// The name that was asked for.
        name: Name,
        /// The rest of the message: a similar name, or nothing.
        suggestion: String,
    },
    /// The world is full.
    #[error("a world cannot have more than {MAX_ENTITIES} entities")]
    TooManyEntities,
}

impl From<CreateError> for String {
    fn from(error: CreateError) -> Self {
        error.to_string()
    }
}

/// Makes an instance of a type, with its children, and sends no `start`. [`Context::create`](crate::Context::create)
/// does both.
pub fn instantiate(
    world: &mut World,
    content: &Content,
    type_name: &str,
    position: Vec2,
) -> Result<Entity, CreateError> {
    let missing =
        || CreateError::UnknownType { name: type_name.into(), suggestion: suggestion(type_name, content.types.keys()) };
    let blueprint = &content.entity_type(type_name).ok_or_else(missing)?.blueprint;
    if world.entity_count() >= MAX_ENTITIES {
        return Err(CreateError::TooManyEntities);
    }
    world.spawn_count += 1;
    let root = format_smolstr!("~{}", world.spawn_count);
    let source = EntitySource::Type(blueprint.type_name.clone().unwrap_or_default());
    let specs = blueprint.flatten(&root, None, &content.schemas);
    let entity = spawn_specs(world, specs.iter().zip(0..).map(|(spec, rank)| (spec, &source, rank)))[0];
    let transform = world.get::<Transform>(entity).copied().unwrap_or_default();
    world.insert(entity, Transform { position, ..transform });
    Ok(entity)
}

/// Makes an entity of no type, which has only a position.
pub fn spawn_blank(world: &mut World, position: Vec2) -> Result<Entity, CreateError> {
    if world.entity_count() >= MAX_ENTITIES {
        return Err(CreateError::TooManyEntities);
    }
    world.spawn_count += 1;
    let entity = world.spawn_as(format_smolstr!("~{}", world.spawn_count));
    world.insert(entity, Transform { position, ..Transform::default() });
    Ok(entity)
}

/// Spawns each spec, given with its source and rank. All are spawned before any gets its components, so that they can
/// link to each other in any order.
pub(crate) fn spawn_specs<'a>(
    world: &mut World,
    specs: impl Iterator<Item = (&'a EntitySpec, &'a EntitySource, Rank)> + Clone,
) -> Vec<Entity> {
    let entities: Vec<_> = specs.clone().map(|(spec, ..)| world.spawn_as(spec.id.clone())).collect();
    for (&entity, (spec, source, rank)) in entities.iter().zip(specs) {
        apply_spec(world, entity, spec);
        world.insert(entity, Origin::new(spec, source, rank));
    }
    entities
}

/// Gives an entity the parent, tags and components of `spec`.
pub(crate) fn apply_spec(world: &mut World, entity: Entity, spec: &EntitySpec) {
    world.set_parent(entity, spec.parent.as_ref().and_then(|parent| world.find(parent)));
    for tag in &spec.tags {
        world.tag(entity, tag);
    }
    for (name, record) in &spec.components {
        world.insert_component(entity, name, record);
    }
}
