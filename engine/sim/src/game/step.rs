//! Advances a game by one tick.

use super::state::Game;

impl Game {
    /// Runs one tick of the top world, then makes the change of world that the tick asked for.
    pub fn step(&mut self) {
        self.shared.pending_input.clear();
        self.shared.inputs_at_last_tick = None;
        if self.has_ended {
            return;
        }
        self.shared.requests.saves.clear();
        self.broadcast_seat_changes();
        self.top.tick(&self.program, &mut self.shared);
        self.shared.inputs.end_tick();
        self.tick += 1;
        self.shared.played_ticks += 1;
        self.collect_settings();
        for (entity, point) in std::mem::take(&mut self.shared.requests.teleports) {
            self.top.teleport(entity, point);
        }
        if let Some(change) = self.shared.requests.change.take() {
            self.change_world(change);
        }
    }
}
