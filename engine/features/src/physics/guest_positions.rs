//! Applies the positions that guests report for the characters that they control. The host simulates these characters
//! too, and accepts a position only if it is near and no wall lies between.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::{Context, Registry};

use super::components::{Authority, Platformer, Topdown, motion_state, record_correction, run_predicted};
use super::space::Space;

/// The greatest age of a reported position that the host allows for.
const MAX_LAG_SECONDS: f32 = 0.5;

/// The seat of the guest that predicts the entity's movement, if any does.
pub fn controlling_guest(world: &World, entity: Entity) -> Option<u8> {
    world.get::<Authority>(entity)?;
    let is_steered = world.get::<Platformer>(entity).is_some_and(|character| character.input)
        || world.get::<Topdown>(entity).is_some_and(|character| character.input);
    let seat = world.seat_above(entity)?;
    (is_steered && !seat.everyone && seat.number != 0).then_some(seat.number as u8)
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Authority>();
    registry.system("authority", apply_guest_positions).run_in_real_time().uses::<Authority>().priority(1000);
}

/// Whether the entity can move by `motion` without passing through a wall.
fn has_clear_path(context: &Context<'_>, entity: Entity, motion: Vec2) -> bool {
    let Some(space) = context.resources().get::<Space>() else { return true };
    space.proxy_of(entity).filter(|own| !own.collider.sensor).is_none_or(|own| space.has_clear_path(own, motion))
}

/// A guest does not know of a dash or a throw, which rules and scripts start, so it must follow the host through one.
fn is_coasting(world: &World, entity: Entity) -> bool {
    world.get::<Platformer>(entity).is_some_and(|character| character.coasting > 0.0)
        || world.get::<Topdown>(entity).is_some_and(|character| character.coasting > 0.0)
}

fn apply_guest_positions(context: &mut Context<'_>) {
    run_predicted(context, |context, moved| {
        for seat in context.seats() {
            for (id, reported) in &context.inputs.of_seat(seat).guest_positions {
                let world = &*context.world;
                let Some(entity) = world
                    .find(id)
                    .filter(|entity| context.dt_of(*entity) > 0.0)
                    .filter(|entity| controlling_guest(world, *entity) == Some(seat) && !moved.contains(entity))
                else {
                    continue;
                };
                let [position, velocity] = motion_state(world, entity);
                let local = world.parent_transform(entity).unapply(*reported);
                let reach = world.get::<Authority>(entity).map_or(0.0, |authority| authority.leeway)
                    + velocity.length() * MAX_LAG_SECONDS;
                let is_possible = !is_coasting(world, entity)
                    && position.distance(*reported) <= reach
                    && has_clear_path(context, entity, *reported - position);
                let world = &mut *context.world;
                match world.get_mut::<Transform>(entity) {
                    Some(transform) if is_possible => transform.position = local,
                    _ => record_correction(world, entity),
                }
            }
        }
    });
}
