//! Takes input from the host between ticks, and tracks which seats are taken.

use glam::Vec2;
use weft_content::InputChange;

use super::state::Game;
use crate::input::actions::Input;
use crate::input::seats::{SeatInputs, seat_message};
use crate::worlds::shared::SharedState;

impl Game {
    /// Changes a seat's input for the next tick.
    pub fn input(&mut self, change: &InputChange) {
        let SharedState { inputs, pending_input, inputs_at_last_tick, unsent_input, .. } = &mut self.shared;
        // A guest has only its own input, which it keeps as seat 0.
        let own_change = unsent_input.is_some().then(|| InputChange { seat: 0, ..change.clone() });
        let change = own_change.as_ref().unwrap_or(change);
        if !inputs.is_changed_by(change) {
            return;
        }
        let before = inputs_at_last_tick.get_or_insert_with(|| inputs.clone());
        inputs.apply(change, before);
        if let Some(unsent_input) = unsent_input {
            unsent_input.push(change.clone());
        }
        // Only the last pointer position between two ticks counts, so a recording needs no earlier one.
        let only_points = |last: &InputChange| {
            *last == InputChange { seat: change.seat, pointer: last.pointer, ..InputChange::default() }
        };
        pending_input.pop_if(|last| only_points(last) && change.pointer.is_some());
        // Nor does it need each size that a window has while it is being dragged.
        let only_resizes =
            |last: &InputChange| *last == InputChange { seat: change.seat, view: last.view, ..InputChange::default() };
        pending_input.pop_if(|last| change.view.is_some() && only_resizes(last));
        pending_input.push(change.clone());
    }

    /// Undoes the input that was given since the last tick.
    pub(crate) fn discard_pending_input(&mut self) {
        self.shared.pending_input.clear();
        if let Some(inputs) = self.shared.inputs_at_last_tick.take() {
            self.shared.inputs = inputs;
        }
    }

    /// A seat's input as the next tick will see it.
    pub fn held_input(&self, seat: u8) -> &Input {
        self.shared.inputs.of_seat(seat)
    }

    /// The size of a seat's view as the next tick will see it.
    pub fn view(&self, seat: u8) -> Vec2 {
        self.shared.inputs.view_for(self.shown_input(seat), &self.program.game)
    }

    /// The input of all seats as the next tick will see it.
    pub fn inputs(&self) -> &SeatInputs {
        &self.shared.inputs
    }

    /// The input of the seat that a frame is drawn for. A guest keeps its own as that of seat 0.
    pub(crate) fn shown_input(&self, seat: u8) -> &Input {
        self.held_input(if self.shared.is_replica() { 0 } else { seat })
    }

    /// The seats that are taken, in ascending order.
    pub fn seats(&self) -> impl Iterator<Item = u8> {
        self.shared.inputs.taken_seats()
    }

    /// Queues `joined` or `left` for each seat that was taken or left since the last tick.
    pub(crate) fn broadcast_seat_changes(&mut self) {
        for (seat, is_taken) in std::mem::take(&mut self.shared.inputs.seat_changes) {
            self.broadcast_to_all_worlds(&seat_message(seat, is_taken));
        }
    }

    /// Call after a restart or a load. If a late `released` caused that, sending it again would repeat it without end.
    pub(crate) fn forget_late_releases(&mut self) {
        for press in &self.shared.late_releases {
            self.top.state.presses.remove(press);
            self.shared.game_presses.remove(press);
            if let Some(kept) = &mut self.top.state.time.kept {
                kept.open.remove(press);
            }
        }
    }
}
