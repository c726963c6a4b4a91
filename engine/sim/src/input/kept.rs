//! The input of the ticks in which game time stands still, kept for its next step.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use weft_content::TextEdit;
use weft_data::schema::Name;

use super::actions::Input;
use super::fingers::{Finger, MAX_LISTED_FINGERS};
use super::presses::{InputEvent, Presses};
use super::seats::SeatInputs;

/// What the entities that follow the clock have yet to see. However often an action is pressed between two steps, they
/// see one press, and the action is held for at least that step.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct KeptInput {
    /// The presses for which they have received `pressed` but no `released`.
    pub open: Presses,
    /// The presses since the last step.
    pub pressed: Presses,
    /// Where each seat has clicked.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    clicks: BTreeMap<u8, Vec2>,
    /// The seats whose pointer has moved.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pointing: BTreeSet<u8>,
    /// The latest position that each guest has reported for each of its entities.
    #[serde(skip)]
    guest_positions: BTreeMap<(u8, Name), Vec2>,
    /// What each seat has typed, turned and touched.
    #[serde(skip)]
    gestures: BTreeMap<u8, KeptGestures>,
}

/// The input of one seat that lasts a single tick and is no action.
#[derive(Clone, Default)]
struct KeptGestures {
    typed: Vec<TextEdit>,
    wheel: Vec2,
    /// Those that went down or lifted.
    fingers: Vec<Finger>,
}

impl KeptGestures {
    /// Bounds what a game that stands still for long keeps.
    const MAX_EDITS: usize = 1024;

    fn keep(&mut self, input: &Input) {
        self.typed.extend(input.typed.iter().take(Self::MAX_EDITS.saturating_sub(self.typed.len())).cloned());
        self.wheel = (self.wheel + input.wheel).clamp(Vec2::MIN, Vec2::MAX);
        for finger in input.fingers.iter().filter(|finger| finger.began || finger.ended) {
            if let Some(known) = self.fingers.iter_mut().find(|known| known.number == finger.number && !known.ended) {
                *known = Finger { began: true, ..*finger };
            } else if self.fingers.len() < MAX_LISTED_FINGERS {
                self.fingers.push(*finger);
            }
        }
    }

    fn give(self, input: &mut Input) {
        (input.typed, input.wheel) = (self.typed, self.wheel);
        for finger in &mut input.fingers {
            finger.began = self.fingers.iter().any(|kept| kept.number == finger.number && !kept.ended);
        }
        input.fingers.extend(self.fingers.into_iter().filter(|finger| finger.ended));
    }
}

impl KeptInput {
    /// Begins to keep input for a world that has these open presses.
    pub fn new(open: &Presses) -> Self {
        Self { open: open.clone(), ..Self::default() }
    }

    /// Whether the entities that follow the clock have seen all that the others have, whose open presses are `open`.
    pub fn has_caught_up(&self, open: &Presses) -> bool {
        self.pressed.is_empty() && self.gestures.is_empty() && self.open == *open
    }

    /// Adds the input of a tick.
    pub fn keep(&mut self, inputs: &SeatInputs) {
        self.pressed.extend(inputs.pressed());
        for (&seat, input) in &inputs.seats {
            if input.pressed("click") {
                self.clicks.insert(seat, input.pointer);
            }
            if input.pointer_moved {
                self.pointing.insert(seat);
            }
            let has_touched = input.fingers.iter().any(|finger| finger.began || finger.ended);
            if has_touched || !input.typed.is_empty() || input.wheel != Vec2::ZERO {
                self.gestures.entry(seat).or_default().keep(input);
            }
            self.guest_positions.extend(input.guest_positions.iter().map(|(id, at)| ((seat, id.clone()), *at)));
        }
    }

    pub fn drop_presses(&mut self) {
        self.pressed.clear();
        self.clicks.clear();
        self.gestures.clear();
    }

    /// The input of the next step, and its messages. `present` has what the players hold now.
    pub fn take_step(&mut self, present: &SeatInputs) -> (SeatInputs, Vec<InputEvent>) {
        let Self { open, mut pressed, clicks, pointing, guest_positions, mut gestures } = std::mem::take(self);
        pressed.retain(|(seat, _)| present.seats.contains_key(seat));
        let (still_open, released): (Presses, Presses) =
            open.into_iter().partition(|press| !pressed.contains(press) && present.of_seat(press.0).held(&press.1));
        self.open = still_open.union(&pressed).cloned().collect();

        let mut inputs = present.clone();
        inputs.end_tick();
        let mut events = Vec::new();
        let ups = released.into_iter().map(|press| (press, false));
        for ((seat, action), is_down) in ups.chain(pressed.into_iter().map(|press| (press, true))) {
            if let Some(input) = inputs.seats.get_mut(&seat) {
                input.edges.push((action.clone(), is_down));
                if is_down && !input.held(&action) {
                    input.strengths.insert(action.clone(), 1.0);
                }
            }
            events.push(InputEvent { seat, action, is_down, is_for_world: true, is_for_game: false });
        }
        for (seat, input) in &mut inputs.seats {
            input.pointer = clicks.get(seat).copied().unwrap_or(input.pointer);
            input.pointer_moved = pointing.contains(seat);
            gestures.remove(seat).unwrap_or_default().give(input);
        }
        for ((seat, id), position) in guest_positions {
            if let Some(input) = inputs.seats.get_mut(&seat) {
                input.guest_positions.push((id, position));
            }
        }
        inputs.merge_seats();
        (inputs, events)
    }
}
