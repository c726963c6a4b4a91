//! Advances a game by one tick.

use super::state::Game;

impl Game {
    /// Runs one tick of the top world, unless a transition holds it, then makes the change of world that the tick asked for.
    pub fn step(&mut self) {
        self.shared.pending_input.clear();
        self.shared.inputs_at_last_tick = None;
        if self.has_ended {
            return;
        }
        self.shared.requests.saves.clear();
        self.broadcast_seat_changes();
        if self.advance_transition() {
            self.shared.inputs.apply_holds(&self.top.world);
            self.shared.paused_worlds.extend(self.below.iter_mut().map(|scene| std::mem::take(&mut scene.world)));
            self.top.tick(&self.program, &mut self.shared, self.below.len());
            for (scene, world) in self.below.iter_mut().zip(self.shared.paused_worlds.drain(..)) {
                scene.world = world;
            }
            self.shared.inputs.lift_holds();
        } else {
            self.shared.skipped_ticks = self.shared.skipped_ticks.saturating_add(1);
        }
        self.shared.inputs.end_tick();
        self.tick += 1;
        self.shared.played_ticks += 1;
        self.collect_settings();
        self.top.apply_teleports(&mut self.shared);
        let transition = self.shared.requests.transition.take();
        if let Some(change) = self.shared.requests.change.take() {
            self.begin_change(change, transition);
        }
    }
}
