//! Steers a kinematic body by its velocity, so that the solver sees the move and carries riders.

use glam::Vec2;
use weft_derive::Field;

use crate::physics::{Body, BodyKind};

/// The home of a body that is driven by its velocity. A teleport gives it a new one.
#[derive(Field, Clone)]
pub(crate) struct KinematicTrack {
    is_laid: bool,
    pub home: Vec2,
    /// Where the last tick's velocity should have brought it.
    expected: Vec2,
}

impl KinematicTrack {
    /// Whether the track moves the body. The first update makes the body kinematic, and a later change of its kind,
    /// such as by `fall`, releases it.
    pub fn controls(&self, body: &Body) -> bool {
        !self.is_laid || body.kind == BodyKind::Kinematic
    }

    /// Makes `position` the home, at the first update or after a teleport. Returns whether it did.
    pub fn reset_if_teleported(&mut self, position: Vec2) -> bool {
        const MIN_TELEPORT_PX: f32 = 0.5;
        let is_reset = !self.is_laid || position.distance(self.expected) > MIN_TELEPORT_PX;
        if is_reset {
            self.is_laid = true;
            self.home = position;
        }
        is_reset
    }

    /// Gives `body` the velocity that takes it from `from` to `to` in `dt` seconds.
    pub fn drive(&mut self, body: &mut Body, from: Vec2, to: Vec2, dt: f32) {
        self.expected = to;
        body.kind = BodyKind::Kinematic;
        body.velocity = (to - from) / dt;
    }
}
