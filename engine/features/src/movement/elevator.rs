//! Platforms that shuttle between two points.

use glam::Vec2;
use weft_data::ecs::Mut;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use super::track::KinematicTrack;
use crate::MAX_COUNTER;
use crate::physics::{Body, Collider};

/// Shuttles between its start and start + offset, and carries riders. Its body becomes kinematic.
#[derive(Component, Clone)]
#[component(group = "Movement", requires(Body, Collider))]
pub struct Elevator {
    /// From its start to the far end.
    #[field(default = Vec2::new(0.0, -96.0), min = -1e6, max = 1e6, unit = "px", hint = Path)]
    pub offset: Vec2,
    /// How fast it travels.
    #[field(default = 48.0, min = 0.0, max = 1e4, unit = "px/s")]
    pub speed: f32,
    /// The pause at each end.
    #[field(min = 0.0, unit = "s")]
    pub wait: f32,
    /// When off, it stays where it is.
    #[field(default = true)]
    pub enabled: bool,
    #[field(runtime, name = "_track")]
    track: KinematicTrack,
    #[field(runtime, name = "_returning")]
    is_returning: bool,
    #[field(runtime, name = "_waiting", min = 0.0, max = MAX_COUNTER)]
    ticks_to_wait: i64,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Elevator>();
    registry.system("elevator", shuttle).run_in_real_time().uses::<Elevator>().uses::<Body>();
}

fn shuttle(context: &mut Context<'_>) {
    let (updates_in, due) = (context.update_counter(), context.due());
    context.world.each_with_world::<(Mut<Elevator>, Mut<Body>)>(|world, entity, (mut elevator, mut body)| {
        if !due.contains(entity) || !elevator.track.controls(&body) {
            return;
        }
        let position = world.global_transform(entity).position;
        if elevator.track.reset_if_teleported(position) {
            elevator.is_returning = false;
        }
        let offset = world.parent_transform(entity).affine().transform_vector2(elevator.offset);
        let end = if elevator.is_returning { elevator.track.home } else { elevator.track.home + offset };
        let next = if elevator.enabled && elevator.ticks_to_wait == 0 {
            position.move_towards(end, elevator.speed * context.dt)
        } else {
            position
        };
        if elevator.enabled && elevator.ticks_to_wait > 0 {
            elevator.ticks_to_wait -= 1;
        } else if elevator.enabled && next.distance(end) < 0.01 {
            elevator.is_returning = !elevator.is_returning;
            elevator.ticks_to_wait = updates_in(elevator.wait);
        }
        elevator.track.drive(&mut body, position, next, context.dt);
    });
}
