//! Carriers: hidden kinematic bodies for scenery that is moved by its transform, and the recent moves of that scenery.

use std::collections::BTreeMap;

use glam::Vec2;
use rapier2d::prelude::{Pose, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use crate::physics::swept_moves::MAX_SHIFT_ERROR_PX;

/// A turn that differs from the expected one by more than this is a teleport.
const MAX_TURN_ERROR_RADIANS: f32 = 0.25;
/// A teleport of up to this length takes riders along. A longer one leaves them behind.
const MAX_SHORT_TELEPORT_PX: f32 = 64.0;

/// The carriers of a world. Each map is keyed by the entity index of the collider.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Carriers {
    pub bodies: BTreeMap<u32, RigidBodyHandle>,
    /// The moves since the last step.
    pub moves: BTreeMap<u32, PoseDelta>,
    /// The moves of the step before.
    pub last_moves: BTreeMap<u32, PoseDelta>,
}

/// The difference between two poses. `turn` is in radians.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct PoseDelta {
    pub shift: Vec2,
    pub turn: f32,
}

impl PoseDelta {
    pub fn between(from: &Pose, to: &Pose) -> Self {
        Self { shift: to.translation - from.translation, turn: (to.rotation * from.rotation.inverse()).angle() }
    }

    pub fn is_short_teleport(self) -> bool {
        self.shift != Vec2::ZERO && self.shift.length() <= MAX_SHORT_TELEPORT_PX
    }
}

impl Carriers {
    pub fn handles(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.bodies.values().copied()
    }

    pub fn get(&self, index: u32) -> Option<RigidBodyHandle> {
        self.bodies.get(&index).copied()
    }

    /// Records a collider's move, and returns whether it is smooth: close to `travel`, the shift from `motion` and the
    /// like, or to the move of the tick before. Any other move is a teleport, so that a single jump flings nothing.
    pub(crate) fn record_move(&mut self, index: u32, delta: PoseDelta, travel: Vec2) -> bool {
        let last = self.last_moves.get(&index).copied();
        self.moves.insert(index, delta);
        let mut expected = last.map(|last| last.shift).into_iter().chain((travel != Vec2::ZERO).then_some(travel));
        expected.any(|shift| delta.shift.distance(shift) <= MAX_SHIFT_ERROR_PX)
            && [0.0, last.unwrap_or_default().turn]
                .iter()
                .any(|turn| (delta.turn - turn).abs() <= MAX_TURN_ERROR_RADIANS)
    }
}
