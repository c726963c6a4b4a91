//! Lending an entity's movement to a guest. The host goes on moving it by the guest's input, and takes the guest's word
//! for where it is, if no wall lies between. Any other move is a correction, which the guest must follow.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::ecs::{BitSet, World};
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use super::{Body, Platformer, Space, Topdown};
use crate::MOST_COUNTED;

/// How long before the host's moment a guest's word may be from.
const LONGEST_LAG: f32 = 0.5;

/// Over a network, its seat's own machine moves its `platformer` or `topdown`, so that it answers at once. Rules and
/// scripts can still move or throw it.
#[derive(Component, Clone)]
#[component(group = "Players", requires(Body), sync = All)]
pub struct Authority {
    /// A guest who puts it farther than this from where the host has it, beyond what its speed explains, is corrected.
    #[field(default = 64.0, min = 0.0, unit = "px")]
    pub leeway: f32,
    #[field(runtime, name = "_corrections", min = 0.0, max = MOST_COUNTED)]
    pub corrections: i64,
    /// These two are as of the last correction, in the world's frame.
    #[field(runtime, name = "_place")]
    pub place: Vec2,
    #[field(runtime, name = "_velocity")]
    pub velocity: Vec2,
    /// The place and the velocity that its own movement left it with.
    #[field(local, name = "_left")]
    left: Vec<Vec2>,
}

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Authority>();
    registry.system("authority", take_guests_word).uses::<Authority>().priority(1000);
}

/// The guest's seat that the entity is lent to just now.
pub fn driver(world: &World, entity: Entity) -> Option<u8> {
    world.get::<Authority>(entity)?;
    let is_steered = world.get::<Platformer>(entity).is_some_and(|hero| hero.input)
        || world.get::<Topdown>(entity).is_some_and(|hero| hero.input);
    world
        .seat_above(entity)
        .filter(|seat| is_steered && !seat.everyone && seat.number != 0)
        .map(|seat| seat.number as u8)
}

pub fn lendable(world: &World) -> BitSet {
    world.holders_of::<Authority>()
}

fn state(world: &World, entity: Entity) -> [Vec2; 2] {
    [world.global_transform(entity).position, world.get::<Body>(entity).map_or(Vec2::ZERO, |body| body.velocity)]
}

fn correct(world: &mut World, entity: Entity) {
    let [place, velocity] = state(world, entity);
    if let Some(authority) = world.get_mut::<Authority>(entity) {
        (authority.corrections, authority.place, authority.velocity) = (authority.corrections + 1, place, velocity);
    }
}

/// Runs a system whose moves a guest makes too. It is told which entities something else has moved since the last such.
pub(super) fn own_moves(context: &mut Context<'_>, work: impl FnOnce(&mut Context<'_>, &[Entity])) {
    /// A change of parent rounds the place.
    const ROUNDING: f32 = 0.01;
    let world = &mut *context.world;
    let all = world.iter::<&Authority>().map(|(entity, _)| entity);
    let lent: Vec<_> = all.filter(|entity| !context.is_replica && world.seat_of(*entity) != 0).collect();
    let is_moved = |entity: &Entity| {
        let left = world.get::<Authority>(*entity).into_iter().flat_map(|authority| &authority.left);
        left.zip(state(world, *entity)).any(|(then, now)| !then.abs_diff_eq(now, ROUNDING))
    };
    let moved: Vec<_> = lent.iter().copied().filter(is_moved).collect();
    moved.iter().for_each(|entity| correct(world, *entity));
    work(context, &moved);
    for entity in lent {
        let left = state(context.world, entity);
        context.world.get_mut::<Authority>(entity).into_iter().for_each(|authority| authority.left = left.into());
    }
}

fn has_way(context: &Context<'_>, entity: Entity, motion: Vec2) -> bool {
    let Some(space) = context.resources().get::<Space>() else { return true };
    space.proxy_of(entity).filter(|own| !own.collider.sensor).is_none_or(|own| space.has_way(own, motion))
}

fn take_guests_word(context: &mut Context<'_>) {
    own_moves(context, |context, moved| {
        for seat in context.seats() {
            for (id, place) in &context.inputs.of(seat).places {
                let world = &*context.world;
                let Some(entity) =
                    world.find(id).filter(|entity| driver(world, *entity) == Some(seat) && !moved.contains(entity))
                else {
                    continue;
                };
                let ([position, velocity], local) =
                    (state(world, entity), world.parent_transform(entity).unapply(*place));
                let reach = world.get::<Authority>(entity).map_or(0.0, |authority| authority.leeway)
                    + velocity.length() * LONGEST_LAG;
                let is_possible = position.distance(*place) <= reach && has_way(context, entity, *place - position);
                let world = &mut *context.world;
                match world.get_mut::<Transform>(entity).filter(|_| is_possible) {
                    Some(transform) => transform.position = local,
                    None => correct(world, entity),
                }
            }
        }
    });
}
