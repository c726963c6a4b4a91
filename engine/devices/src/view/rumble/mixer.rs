//! Works out how strongly each seat's gamepads shake.

use weft_data::draw::Sound;

/// A steady shake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RumblePulse {
    /// From 0 to 1.
    pub strength: f32,
    /// When it ends, in seconds on the clock that the mixer is given.
    pub until: f64,
}

/// The rumbles that are going on. Of those that overlap, the strongest counts.
#[derive(Default)]
pub struct RumbleMixer {
    /// Each with its seat, or `None` for all seats.
    pulses: Vec<(Option<u8>, RumblePulse)>,
}

impl RumbleMixer {
    /// Starts the rumbles among `sounds`, and forgets those that have ended by `now`, in seconds.
    pub fn update(&mut self, sounds: &[Sound], now: f64) {
        for sound in sounds.iter().filter(|sound| sound.is_playable()) {
            if let Sound::Rumble { seat, strength, seconds } = *sound {
                let until = now + f64::from(seconds);
                self.pulses.retain(|(other, old)| *other != seat || old.strength > strength || old.until > until);
                self.pulses.push((seat, RumblePulse { strength, until }));
            }
        }
        self.pulses.retain(|(_, pulse)| pulse.until > now);
    }

    /// What a seat feels, with the player's `scale` on its strength.
    pub fn pulse(&self, seat: u8, scale: f32) -> Option<RumblePulse> {
        let felt = self.pulses.iter().filter(|(of, _)| of.is_none_or(|of| of == seat)).map(|(_, pulse)| *pulse);
        let strongest = felt.max_by(|one, other| one.strength.total_cmp(&other.strength))?;
        Some(RumblePulse { strength: strongest.strength * scale, ..strongest }).filter(|pulse| pulse.strength > 0.0)
    }
}
