//! Who is meant: the hero, the other party of a message, and the recipients of one.

use weft_content::EntitySpec;
use weft_data::ecs::{Without, World};
use weft_data::schema::{Component as _, Entity, Schemas, Value};
use weft_sim::Message;

use crate::movement::walker::Walker;
use crate::physics::{Collider, Platformer, Topdown};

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

/// Whether the other party of a message has `tag`. The empty tag matches anything.
pub(crate) fn other_has_tag(world: &World, message: &Message, tag: &str) -> bool {
    if tag.is_empty() {
        return true;
    }
    let Some(other) = message.other() else { return false };
    // A solid limb counts as its body; a sensor, such as a sword or a field of view, only as itself.
    let is_limb = || world.get::<Collider>(other).is_some_and(|collider| !collider.sensor);
    let body = message.get::<Option<Entity>>("other_body").flatten();
    world.has_tag(other, tag) || body.is_some_and(|body| is_limb() && world.has_tag(body, tag))
}

/// The entity `to` and the entities tagged `to_tag`, each once; with neither given, `fallback`.
pub(crate) fn recipients(world: &World, to: Option<Entity>, to_tag: &str, fallback: Option<Entity>) -> Vec<Entity> {
    match (to, to_tag) {
        (None, "") => fallback.into_iter().collect(),
        _ => to.into_iter().chain(world.tagged(to_tag).filter(|&tagged| Some(tagged) != to)).collect(),
    }
}
