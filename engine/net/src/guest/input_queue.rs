//! The guest's input events that the host has not acknowledged. Each report repeats them.

use std::collections::VecDeque;

use weft_content::InputChange;
use weft_sim::Program;

use crate::protocol::messages::{GuestInputEvent, MAX_INPUT_EVENTS};

#[derive(Default)]
pub(super) struct InputQueue {
    unacked: VecDeque<GuestInputEvent>,
    /// How many events the host has acknowledged, which is the sequence number of the first in `unacked`.
    acked: u64,
}

impl InputQueue {
    pub fn push(&mut self, change: &InputChange, program: &Program) {
        // The pointer goes first, so that a click keeps its own position.
        if let Some(position) = change.pointer
            && position.is_finite()
        {
            self.unacked.push_back(GuestInputEvent::Pointer(position));
        }
        let presses = change.press.iter().map(|action| (action, 1.0));
        let releases = change.release.iter().map(|action| (action, 0.0));
        let strengths = change.strength.iter().map(|(action, strength)| (action, *strength));
        for (action, strength) in presses.chain(releases).chain(strengths) {
            if strength.is_finite()
                && let Some(index) = program.game.actions.get_index_of(action)
                && let Ok(index) = u16::try_from(index)
            {
                self.unacked.push_back(GuestInputEvent::Action(index, strength));
            }
        }
    }

    /// Drops the events that are among the first `ack` of the session.
    pub fn acknowledge(&mut self, ack: u64) {
        let newly_acked = ack.saturating_sub(self.acked).min(self.unacked.len() as u64);
        self.unacked.drain(..newly_acked as usize);
        self.acked += newly_acked;
    }

    pub fn acked(&self) -> u64 {
        self.acked
    }

    /// The oldest unacknowledged events, as many as fit a report.
    pub fn unacked(&self) -> Vec<GuestInputEvent> {
        self.unacked.iter().take(MAX_INPUT_EVENTS).copied().collect()
    }
}
