//! Holds updates that arrive unevenly, and releases one for each tick. The delay adapts: it grows whenever the buffer
//! runs dry, and shrinks when part of it went unused for a while.

use std::collections::VecDeque;

use crate::protocol::messages::DeltaUpdate;

/// The delay never shrinks below this, so that there is a later update to interpolate toward when one is lost.
const MIN_DELAY_TICKS: u64 = 2;
/// How often the unused part of the delay is dropped.
const WINDOW_TICKS: u32 = 60;

pub(super) struct JitterBuffer {
    updates: VecDeque<DeltaUpdate>,
    /// The sequence number of the newest update received, or 0 before the first.
    newest: u64,
    /// The sequence number that is due to be shown. It never passes `newest`.
    playback: u64,
    /// The least that `playback` was behind `newest` in the present window.
    least_delay_ticks: u64,
    ticks_in_window: u32,
}

impl JitterBuffer {
    pub fn new() -> Self {
        Self { updates: VecDeque::new(), newest: 0, playback: 0, least_delay_ticks: u64::MAX, ticks_in_window: 0 }
    }

    pub fn newest(&self) -> u64 {
        self.newest
    }

    /// False for an update that is out of date, or that overtook the reliable update which is its baseline.
    pub fn accepts(&self, update: &DeltaUpdate) -> bool {
        update.baseline <= self.newest && update.sequence > self.newest
    }

    pub fn push(&mut self, update: DeltaUpdate) {
        if self.newest == 0 {
            self.playback = update.sequence;
        }
        self.newest = update.sequence;
        self.updates.push_back(update);
    }

    /// Counts one tick, and returns the sequence number that is due.
    pub fn advance(&mut self) -> u64 {
        self.playback = self.playback.saturating_add(1).min(self.newest);
        self.least_delay_ticks = self.least_delay_ticks.min(self.newest - self.playback);
        self.ticks_in_window += 1;
        if self.ticks_in_window == WINDOW_TICKS {
            self.playback += self.least_delay_ticks.saturating_sub(MIN_DELAY_TICKS);
            self.least_delay_ticks = u64::MAX;
            self.ticks_in_window = 0;
        }
        self.playback
    }

    /// Takes the oldest update, unless it is later than `sequence`.
    pub fn pop_up_to(&mut self, sequence: u64) -> Option<DeltaUpdate> {
        self.updates.pop_front_if(|update| update.sequence <= sequence)
    }

    pub fn peek(&self) -> Option<&DeltaUpdate> {
        self.updates.front()
    }
}
