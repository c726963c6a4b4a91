//! The guest's input events that the host has not acknowledged. Each report repeats them.

use std::collections::VecDeque;

use glam::Vec2;
use weft_content::{InputChange, TextEdit};
use weft_sim::Program;

use crate::protocol::messages::{
    DEVICES, GuestInputEvent, MAX_COMPOSED_LETTERS, MAX_INPUT_EVENTS, MAX_INSERTED_LETTERS,
};

#[derive(Default)]
pub(super) struct InputQueue {
    unacked: VecDeque<GuestInputEvent>,
    /// How many events the host has acknowledged, which is the sequence number of the first in `unacked`.
    acked: u64,
}

impl InputQueue {
    pub fn push(&mut self, change: &InputChange, program: &Program) {
        self.unacked.extend(change.view.filter(|view| view.is_finite()).map(GuestInputEvent::View));
        if let Some(index) = DEVICES.iter().position(|device| Some(*device) == change.device) {
            self.unacked.push_back(GuestInputEvent::Device(index as u8));
        }
        // The pointer goes before the actions, so that a click keeps its own position.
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
        if change.wheel != Vec2::ZERO && change.wheel.is_finite() {
            self.unacked.push_back(GuestInputEvent::Wheel(change.wheel));
        }
        for &(finger, position) in &change.touches {
            match position {
                Some(position) if position.is_finite() => {
                    self.unacked.push_back(GuestInputEvent::FingerAt(finger, position))
                }
                Some(_) => {}
                None => self.unacked.push_back(GuestInputEvent::FingerLifted(finger)),
            }
        }
        for edit in &change.typed {
            self.push_edit(edit);
        }
    }

    fn push_edit(&mut self, edit: &TextEdit) {
        match edit {
            TextEdit::Insert(text) => {
                self.unacked.extend(text.chars().take(MAX_INSERTED_LETTERS).map(GuestInputEvent::Letter));
            }
            TextEdit::Compose(text) => {
                self.unacked.push_back(GuestInputEvent::ClearComposition);
                self.unacked.extend(text.chars().take(MAX_COMPOSED_LETTERS).map(GuestInputEvent::ComposedLetter));
            }
            _ => {
                let index = TextEdit::KEYS.iter().position(|(_, known)| known == edit);
                self.unacked.extend(index.map(|index| GuestInputEvent::Edit(index as u8)));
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
