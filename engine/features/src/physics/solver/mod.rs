//! Steps Rapier, and corrects the result to what a designer expects: fast bodies do not tunnel, and no body is pressed
//! into a wall.

mod confine;
mod continuous;
mod escape;
mod hooks;
mod pinning;
mod tile_chunks;

use weft_data::ecs::BitSet;

use self::hooks::SolverHooks;
use super::components::BodyKind;
use super::query::ContactFilter;
use super::space::Space;
use super::state::SteppedBody;

impl Space {
    /// Steps Rapier, and returns the bodies that may have moved. `isolated` are the characters that need no contacts
    /// with scenery.
    pub(crate) fn step(&mut self, isolated: &BitSet) -> Vec<SteppedBody> {
        let bodies = self.bodies.iter().filter(|(_, proxy)| proxy.body.kind != BodyKind::Static);
        let bodies = bodies.map(|(_, proxy)| (Some(proxy.entity), proxy.handle));
        let mut stepped: Vec<_> = bodies
            .chain(self.carriers.handles().map(|handle| (None, handle)))
            .map(|(entity, handle)| SteppedBody { entity, handle, before: *self.solver.bodies[handle].position() })
            .collect();
        self.load_tiles(&stepped, isolated);
        self.hook_passing_pairs();
        let filter = ContactFilter { colliders: &self.colliders, touches: &self.touches, tiles: &self.tiles };
        self.solver.step_with_events(&SolverHooks { filter, isolated }, &());
        self.snap_carriers();
        self.update_tile_layer_poses();

        stepped.retain(|body| {
            let rigid = &self.solver.bodies[body.handle];
            let proxy = body.entity.and_then(|entity| self.bodies.get(entity.index));
            !rigid.is_sleeping()
                || *rigid.position() != body.before
                || proxy.is_some_and(|proxy| rigid.linvel() != proxy.body.velocity)
        });
        for body in &stepped {
            self.keep_awake_if_drifting(body);
        }
        stepped
    }

    /// Rapier puts all that moves slower than 2 px/s to sleep. That is meant for jitter, so steady movement is spared.
    fn keep_awake_if_drifting(&mut self, body: &SteppedBody) {
        /// In pixels a second.
        const MIN_DRIFT_SPEED: f32 = 0.05;
        /// The greatest change of a steady body's velocity in one step, as a fraction of its speed.
        const MAX_STEADY_CHANGE: f32 = 0.1;
        let rigid = &self.solver.bodies[body.handle];
        let time_to_sleep = rigid.activation().time_until_sleep - rigid.activation().time_since_can_sleep;
        let is_about_to_sleep = rigid.is_dynamic() && time_to_sleep <= 2.0 * self.solver.dt();
        if !is_about_to_sleep {
            return;
        }
        let Some(proxy) = body.entity.and_then(|entity| self.bodies.get(entity.index)) else {
            return;
        };
        let radius = self.solver.radius(rigid).max(1.0);
        let speed = rigid.linvel().length() + rigid.angvel().abs() * radius;
        let change = rigid.linvel().distance(proxy.body.velocity)
            + (rigid.angvel() - proxy.body.angular_velocity.to_radians()).abs() * radius;
        let has_moved = self.solver.travel(body) > speed * self.solver.dt() / 2.0;
        if speed > MIN_DRIFT_SPEED && change < speed * MAX_STEADY_CHANGE && has_moved {
            self.solver.wake_up(body.handle, true);
        }
    }
}
