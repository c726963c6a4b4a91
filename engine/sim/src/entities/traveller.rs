//! The component that takes an entity along when the world changes.

use std::collections::BTreeSet;

use weft_content::{EntitySpec, GAME_ID};
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity};
use weft_derive::Component;

/// Goes along to the next world, with its children, and replaces the entity there that has its id, or else the only
/// traveller of its type.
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

/// The travellers and `companions` that are not `game`, nor below `game` or another of them.
pub(crate) fn traveller_roots(world: &World, companions: &[Entity]) -> Vec<Entity> {
    let game = world.find(GAME_ID);
    let mut all: BTreeSet<_> = world.iter::<&Traveller>().map(|(entity, _)| entity).collect();
    all.extend(companions.iter().filter(|&&entity| world.contains(entity)));
    let is_carried = |entity| {
        Some(entity) == game || world.lineage(entity).skip(1).any(|above| all.contains(&above) || Some(above) == game)
    };
    let mut roots: Vec<_> = all.iter().copied().filter(|&entity| !is_carried(entity)).collect();
    roots.sort_by_key(|entity| entity.index);
    roots
}
