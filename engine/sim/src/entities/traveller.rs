//! The component that takes an entity along when the world changes.

use weft_content::{EntitySpec, GAME_ID};
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity};
use weft_derive::Component;

/// Goes along on `goto`, with its children, and replaces any entity there that has its id.
#[derive(Component, Clone)]
#[component(group = "Worlds")]
#[non_exhaustive]
pub struct Traveller {}

impl Traveller {
    /// Whether the authored entity is a traveller.
    pub(crate) fn is_on(spec: &EntitySpec) -> bool {
        spec.component(Self::NAME).is_some()
    }
}

/// The travellers that are not `game`, nor below `game` or another traveller.
pub(crate) fn traveller_roots(world: &World) -> Vec<Entity> {
    let game = world.find(GAME_ID);
    let is_carried = |entity| {
        Some(entity) == game
            || world.lineage(entity).skip(1).any(|above| world.has::<Traveller>(above) || Some(above) == game)
    };
    world.iter::<&Traveller>().map(|(entity, _)| entity).filter(|&entity| !is_carried(entity)).collect()
}
