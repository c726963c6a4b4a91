//! Under the clock, bodies in real time and those in game time are stepped apart. Each step pins the bodies for which no
//! time passes, so that they are immovable obstacles to the others.

use glam::Vec2;
use rapier2d::prelude::{LockedAxes, RigidBodyHandle};
use weft_sim::DueEntities;

use crate::physics::space::Space;

/// What a pinned body gets back after the step.
pub(crate) struct PinnedBody {
    handle: RigidBodyHandle,
    velocity: Vec2,
    spin: f32,
    locked_axes: LockedAxes,
    was_awake: bool,
}

impl Space {
    /// Pins each body that is not due. Locking its axes keeps its contacts, which a change of its type would not.
    pub(crate) fn pin_bodies(&mut self, due: &DueEntities) -> Vec<PinnedBody> {
        let Some(real_time) = due.in_real_time() else { return Vec::new() };
        // Scenery that is not due has not stopped moving, so its next move is still smooth.
        for (&index, &delta) in &self.carriers.last_moves {
            if real_time.contains(index) != due.counts_real_time() {
                self.carriers.moves.entry(index).or_insert(delta);
            }
        }
        let mut pinned = Vec::new();
        for (_, proxy) in self.bodies.iter().filter(|(_, proxy)| !due.contains(proxy.entity)) {
            if self.solver.bodies[proxy.handle].is_fixed() {
                continue;
            }
            let rigid = &mut self.solver.bodies[proxy.handle];
            pinned.push(PinnedBody {
                handle: proxy.handle,
                velocity: rigid.linvel(),
                spin: rigid.angvel(),
                locked_axes: rigid.locked_axes(),
                was_awake: !rigid.is_sleeping(),
            });
            rigid.set_locked_axes(LockedAxes::all(), false);
            rigid.set_linvel(Vec2::ZERO, false);
            rigid.set_angvel(0.0, false);
        }
        pinned
    }

    pub(crate) fn unpin_bodies(&mut self, pinned: Vec<PinnedBody>) {
        for PinnedBody { handle, velocity, spin, locked_axes, was_awake } in pinned {
            let rigid = &mut self.solver.bodies[handle];
            rigid.set_locked_axes(locked_axes, false);
            rigid.set_linvel(velocity, false);
            rigid.set_angvel(spin, false);
            if was_awake {
                self.solver.wake_up(handle, true);
            }
        }
    }
}
