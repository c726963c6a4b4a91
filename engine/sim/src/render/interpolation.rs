//! Smooths motion between ticks, by interpolating from the transforms before the last tick.

use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::Name;

use crate::game::state::Game;
use crate::time::scene_time::snapshot_transforms;

/// A move this long in one tick is a teleport, and is not interpolated.
const MAX_INTERPOLATED_PX: f32 = 256.0;

/// The transform at `progress` (0 to 1) from `before` to `now`, turning the short way. `None` if the move is a
/// teleport.
#[inline(always)]
pub fn interpolate(before: &Transform, now: &Transform, progress: f32) -> Option<Transform> {
    let turn = now.rotation - before.rotation;
    let turn = if turn.abs() <= 180.0 { turn } else { (turn + 180.0).rem_euclid(360.0) - 180.0 };
    (before.position.distance_squared(now.position) < MAX_INTERPOLATED_PX * MAX_INTERPOLATED_PX).then(|| Transform {
        position: before.position.lerp(now.position, progress),
        rotation: now.rotation - turn * (1.0 - progress),
        ..*now
    })
}

/// The top world's transforms before a tick, for drawing the frames between ticks.
#[derive(Clone)]
pub struct PoseSnapshot {
    pub(crate) transforms: World,
    pub(crate) world_name: Name,
    pub(crate) world_tick: u64,
}

impl Game {
    /// Takes a snapshot of the transforms. Call it before a step, and pass the result in
    /// [`RenderOptions`](crate::RenderOptions) to draw the frames after that step smoothly.
    pub fn poses(&self) -> PoseSnapshot {
        let state = &self.top.state;
        PoseSnapshot {
            transforms: snapshot_transforms(&self.top.world),
            world_name: state.name.clone(),
            world_tick: state.tick,
        }
    }
}
