//! Which entities are heroes.

use weft_content::EntitySpec;
use weft_data::ecs::{Without, World};
use weft_data::schema::{Component as _, Entity, Schemas, Value};

use super::walker::Walker;
use crate::physics::{Platformer, Topdown};

/// The tag that marks the hero.
pub const HERO_TAG: &str = "player";

/// Whether the entity is one of the [`heroes`].
pub fn is_hero(world: &World, entity: Entity) -> bool {
    world.has_tag(entity, HERO_TAG) || is_steered(world, entity) && world.tagged(HERO_TAG).next().is_none()
}

/// The entities tagged [`HERO_TAG`] or, if there are none, those that the player's keys move.
pub fn heroes(world: &World) -> Vec<Entity> {
    let mut heroes: Vec<_> = world.tagged(HERO_TAG).collect();
    if heroes.is_empty() {
        heroes.extend(
            world
                .iter::<(&Platformer, Without<Walker>)>()
                .filter(|(_, (mover, ()))| mover.input)
                .map(|(entity, _)| entity),
        );
        heroes.extend(
            world
                .iter::<(&Topdown, Without<Walker>)>()
                .filter(|(_, (mover, ()))| mover.input)
                .map(|(entity, _)| entity),
        );
        heroes.sort();
        heroes.dedup();
    }
    heroes
}

/// The hero whose fields a `hero.` path reads for a seat.
pub fn hero_of_seat(world: &World, seat: u8) -> Option<Entity> {
    let own = heroes(world).into_iter().filter(|&hero| world.seat_of(hero) == seat);
    own.min_by_key(|&hero| !is_steered(world, hero))
}

/// Whether an entity of a file is a hero: it has the tag, or the player's keys will move it.
pub fn is_authored_hero(spec: &EntitySpec, schemas: &Schemas) -> bool {
    let takes_input = |name: &str| {
        spec.component_as(name, schemas).is_some_and(|mover| mover.get("input") == Some(&Value::Bool(true)))
    };
    spec.tags.iter().any(|tag| tag == HERO_TAG)
        || (takes_input(Platformer::NAME) || takes_input(Topdown::NAME))
            && spec.component_as(Walker::NAME, schemas).is_none()
}

fn is_steered(world: &World, entity: Entity) -> bool {
    let has_input = world.get::<Platformer>(entity).is_some_and(|mover| mover.input)
        || world.get::<Topdown>(entity).is_some_and(|mover| mover.input);
    has_input && !world.has::<Walker>(entity)
}
