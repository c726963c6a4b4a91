//! How the hero gets into a room: where it stands on arrival, and where it comes from if a game starts there.

use glam::Vec2;
use indexmap::IndexSet;
use weft_content::{Content, EntitySpec, WorldSpec};
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity, Name};
use weft_sim::{Registry, Traveller};

use crate::logic::is_authored_hero;
use crate::physics::{Collider, Platformer};

pub(crate) fn plugin(registry: &mut Registry) {
    registry.hero_test(is_authored_hero);
}

/// From a place's position to where `entity` arrives at it. A platformer that is taller than the place's collider stands
/// as low as that reaches, and not with its feet in the floor.
pub fn arrival_offset(world: &World, entity: Entity, place: Option<&Collider>, pose: Transform) -> Vec2 {
    let depth = |collider: &Collider, pose: Transform| {
        Rect::around(collider.outline()).placed(pose.affine()).max.y - pose.position.y
    };
    let own = world.get::<Collider>(entity).filter(|_| world.has::<Platformer>(entity));
    let excess =
        own.zip(place).map_or(0.0, |(own, place)| depth(own, world.global_transform(entity)) - depth(place, pose));
    Vec2::new(0.0, -excess.max(0.0))
}

fn first_hero<'a>(world: &'a WorldSpec, content: &Content) -> Option<&'a EntitySpec> {
    world.entities.values().map(|spec| &**spec).find(|spec| is_authored_hero(spec, &content.schemas))
}

/// The worlds in the order in which doors and rules lead to them from the first, and then all others.
fn worlds_in_order(content: &Content) -> impl Iterator<Item = (Name, &WorldSpec)> {
    let mut names: IndexSet<Name> = content.game.start.iter().cloned().collect();
    let mut unreached = content.worlds.keys();
    let mut visited = 0;
    std::iter::from_fn(move || {
        loop {
            while visited == names.len() {
                names.insert(unreached.next()?.clone());
            }
            let name = names[visited].clone();
            visited += 1;
            if let Some(world) = content.worlds.get(&name) {
                let links = world.entities.values().flat_map(|spec| spec.world_links(&content.schemas));
                names.extend(links.filter_map(|link| link.world));
                return Some((name, &**world));
            }
        }
    })
}

/// The id of the first entity of `room` at which something in another world lets travellers arrive.
pub fn entrance_of(content: &Content, room: &Name) -> Option<Name> {
    let entities = &content.worlds.get(room)?.entities;
    let others = worlds_in_order(content).filter(|(name, _)| name != room);
    let links =
        others.flat_map(|(_, world)| world.entities.values()).flat_map(|spec| spec.world_links(&content.schemas));
    links
        .filter(|link| link.world.as_ref() == Some(room))
        .filter_map(|link| link.at)
        .find(|at| entities.contains_key(at))
}

/// The world whose hero a player has on coming to `room`: the first world that has a hero. `None` if that is the room
/// itself, or if the room has a hero of its own that no arrival replaces.
pub fn origin_of_hero(content: &Content, room: &Name) -> Option<Name> {
    let own = first_hero(content.worlds.get(room)?, content);
    let (origin, hero) = worlds_in_order(content)
        .filter_map(|(name, world)| Some((name, first_hero(world, content)?)))
        .find(|(_, hero)| own.is_none_or(|own| own.type_name == hero.type_name))?;
    let arrives = || own.is_none() || hero.component(Traveller::NAME).is_some() || entrance_of(content, room).is_some();
    (origin != *room && arrives()).then_some(origin)
}
