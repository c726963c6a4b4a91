//! Keeps input from a world while it has an [`InputHold`]. That is worked out afresh for each tick, and the players'
//! input itself is left as it is, so a hold cannot outlast its entity.

use std::sync::Arc;

use glam::Vec2;
use weft_data::components::InputHold;
use weft_data::ecs::World;
use weft_data::schema::Name;

use super::seats::SeatInputs;

impl SeatInputs {
    /// The input as the players give it, whatever an [`InputHold`] says. Menus read this.
    pub fn ignoring_holds(&self) -> &Self {
        self.before_holds.as_deref().unwrap_or(self)
    }

    /// Takes out the actions that the world holds back, and all typing, turns of the wheel and fingers, until
    /// [`SeatInputs::lift_holds`]. An action that was down then counts as released.
    pub(crate) fn apply_holds(&mut self, world: &World) {
        let holds: Vec<_> = world.iter::<&InputHold>().map(|(_, hold)| hold).collect();
        if holds.is_empty() {
            return;
        }
        let passes = |action: &Name| holds.iter().all(|hold| hold.lets_pass(action));
        self.before_holds = Some(Arc::new(self.clone()));
        for input in self.seats.values_mut() {
            input.strengths.retain(|action, _| passes(action));
            input.edges.retain(|(action, _)| passes(action));
            input.typed.clear();
            input.wheel = Vec2::ZERO;
            input.fingers.clear();
        }
        self.merge_seats();
    }

    pub(crate) fn lift_holds(&mut self) {
        if let Some(before) = self.before_holds.take() {
            *self = Arc::unwrap_or_clone(before);
        }
    }
}
