//! Shakes the gamepads of the seats that a game asks for.

#[cfg(not(target_family = "wasm"))]
mod desktop_motor;
mod mixer;
#[cfg(target_family = "wasm")]
mod web_motor;

use std::collections::BTreeMap;

use weft_data::draw::Sound;

#[cfg(not(target_family = "wasm"))]
use desktop_motor::DesktopMotor as PadMotor;
pub use mixer::{RumbleMixer, RumblePulse};
#[cfg(target_family = "wasm")]
use web_motor::WebMotor as PadMotor;

/// The rumble of one view. Dropping it stops the motors.
#[derive(Default)]
pub(super) struct PadRumble {
    mixer: RumbleMixer,
    /// By gamepad number. The motor is `None` if the gamepad has none.
    running: BTreeMap<usize, (RumblePulse, Option<PadMotor>)>,
}

impl PadRumble {
    /// Takes in the rumbles among `sounds`, and drives each of `pads`, which are gamepad numbers with their seats in the
    /// game. `scale` is the player's setting, and `now` is in seconds.
    pub fn update(&mut self, sounds: &[Sound], pads: impl Iterator<Item = (usize, u8)>, scale: f32, now: f64) {
        self.mixer.update(sounds, now);
        let wanted: BTreeMap<_, _> =
            pads.filter_map(|(pad, seat)| Some((pad, self.mixer.pulse(seat, scale)?))).collect();
        self.running.retain(|pad, (pulse, _)| wanted.get(pad) == Some(&*pulse));
        for (pad, pulse) in wanted {
            // A motor is told when to end, so it stops even if no further frame comes.
            self.running.entry(pad).or_insert_with(|| (pulse, PadMotor::start(pad, pulse.strength, pulse.until - now)));
        }
    }
}
