//! The `authority` component, which lets a guest predict its own character. Any move that the guest could not have
//! predicted is a correction, which the guest must apply.

use glam::Vec2;
use weft_data::ecs::{BitSet, World};
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::Context;

use super::body::Body;
use crate::MAX_COUNTER;

/// Over a network, its seat's own machine moves its `platformer` or `topdown`, so that it answers at once. Rules and
/// scripts can still move or throw it.
#[derive(Component, Clone)]
#[component(group = "Players", requires(Body), sync = All)]
pub struct Authority {
    /// A guest who puts it farther than this from where the host has it, beyond what its speed explains, is corrected.
    #[field(default = 64.0, min = 0.0, unit = "px", advanced)]
    pub leeway: f32,
    /// How often the host has overruled the guest.
    #[field(runtime, name = "_corrections", min = 0.0, max = MAX_COUNTER)]
    pub corrections: i64,
    /// At the last correction, in the world's frame.
    #[field(runtime, name = "_place")]
    pub position: Vec2,
    /// At the last correction.
    #[field(runtime, name = "_velocity")]
    pub velocity: Vec2,
    /// Its position and velocity after its own last move.
    #[field(local, name = "_left")]
    predicted: Vec<Vec2>,
}

/// The indices of the entities whose movement a guest may predict.
pub fn entities_with_authority(world: &World) -> BitSet {
    world.holders_of::<Authority>()
}

/// The entity's global position and its velocity.
pub(crate) fn motion_state(world: &World, entity: Entity) -> [Vec2; 2] {
    [world.global_transform(entity).position, world.get::<Body>(entity).map_or(Vec2::ZERO, |body| body.velocity)]
}

/// Makes the guest take over the host's position and velocity.
pub(crate) fn record_correction(world: &mut World, entity: Entity) {
    let [position, velocity] = motion_state(world, entity);
    if let Some(authority) = world.get_mut::<Authority>(entity) {
        authority.corrections += 1;
        authority.position = position;
        authority.velocity = velocity;
    }
}

/// Runs `work`, a system whose moves a guest predicts. An entity that anything else has moved since the last such
/// system gets a correction, and is in the list that `work` is given.
pub(crate) fn run_predicted(context: &mut Context<'_>, work: impl FnOnce(&mut Context<'_>, &[Entity])) {
    /// Reparenting rounds a position by up to this much.
    const ROUNDING: f32 = 0.01;
    if context.is_replica {
        return work(context, &[]);
    }
    let world = &mut *context.world;
    let all = world.iter::<&Authority>().map(|(entity, _)| entity);
    let guest_owned: Vec<_> = all.filter(|entity| world.seat_of(*entity) != 0).collect();
    let is_moved = |entity: &Entity| {
        let predicted = world.get::<Authority>(*entity).into_iter().flat_map(|authority| &authority.predicted);
        predicted.zip(motion_state(world, *entity)).any(|(then, now)| !then.abs_diff_eq(now, ROUNDING))
    };
    let moved: Vec<_> = guest_owned.iter().copied().filter(is_moved).collect();
    for &entity in &moved {
        record_correction(world, entity);
    }
    work(context, &moved);
    for entity in guest_owned {
        let predicted = motion_state(context.world, entity);
        if let Some(authority) = context.world.get_mut::<Authority>(entity) {
            authority.predicted = predicted.into();
        }
    }
}
