//! Finds whom a behaviour is after: the entities with a tag, or the hero where the tag is left empty.

use weft_data::ecs::World;
use weft_data::schema;
use weft_features::physics::Collider;
use weft_features::{hero_of_seat, heroes, is_hero};

use crate::vm::ValueKind::*;
use crate::vm::{FunctionTable, NamedKind, ValueKind};

const TAG: (&str, ValueKind) = ("tag", Named(NamedKind::Tag));

pub(super) fn register(table: &mut FunctionTable) {
    table.function(
        "is_target",
        &[("entity", OptionalEntity), TAG],
        Bool,
        "Whether the entity has the tag, or is a solid part of one that has. The empty tag means the hero: what is tagged `player` or, if nothing is, what the player's keys move.",
        |call, args| {
            call.spend(20)?;
            let (world, tag) = (call.world(), args.text(1)?);
            Ok(args.optional_entity(0).is_some_and(|entity| is_target(world, entity, tag)))
        },
    );
    table.function(
        "hero",
        &[],
        OptionalEntity,
        "The hero of the seat that drives `this`, or `()`. A rule's expression has it as `hero`.",
        |call, _| {
            call.spend(20 + call.world().entity_count() / 64)?;
            Ok(hero_of_seat(call.world(), call.world().seat_of(call.this()?)))
        },
    );
    table.function(
        "nearest_target",
        &[TAG],
        OptionalEntity,
        "The other entity with the tag that is nearest to `this`, or `()`. The empty tag means the hero.",
        |call, args| {
            let (this, world, tag) = (call.this()?, call.world(), args.text(0)?);
            let candidates = if tag.is_empty() { heroes(world) } else { world.tagged(tag).collect() };
            let here = world.global_transform(this).position;
            let distance = |entity| world.global_transform(entity).position.distance_squared(here);
            let others = candidates.iter().filter(|&&entity| entity != this).map(|&entity| (distance(entity), entity));
            let nearest = others.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, entity)| entity);
            call.spend(10 + world.entity_count() / 64 + 4 * candidates.len())?;
            Ok(nearest)
        },
    );
}

fn is_target(world: &World, entity: schema::Entity, tag: &str) -> bool {
    let is_meant = |entity| if tag.is_empty() { is_hero(world, entity) } else { world.has_tag(entity, tag) };
    let is_limb = world.get::<Collider>(entity).is_some_and(|collider| !collider.sensor);
    if is_limb { world.lineage(entity).any(is_meant) } else { is_meant(entity) }
}
