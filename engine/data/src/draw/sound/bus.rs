//! What a bus does to the sounds that play on it.

use crate::schema::Name;

/// The settings of one bus. The default changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct BusMix {
    /// A factor on the loudness.
    pub volume: f32,
    /// How much reverb is added, from 0 to 1.
    pub reverb: f32,
    /// How long the reverb takes to fall by 60 dB.
    pub reverb_seconds: f32,
    /// Higher frequencies are cut, unless this is [`BusMix::MAX_HERTZ`].
    pub low_pass: f32,
    /// Lower frequencies are cut, unless this is 0.
    pub high_pass: f32,
    /// The buses that make this one dip while they sound.
    pub ducks: Vec<BusDuck>,
}

/// How a bus dips while another sounds.
#[derive(Clone, Debug, PartialEq)]
pub struct BusDuck {
    /// The other bus.
    pub by: Name,
    /// A factor on the loudness meanwhile.
    pub volume: f32,
    /// How long the loudness takes to come back.
    pub seconds: f32,
}

impl Default for BusMix {
    fn default() -> Self {
        Self {
            volume: 1.0,
            reverb: 0.0,
            reverb_seconds: 0.0,
            low_pass: Self::MAX_HERTZ,
            high_pass: 0.0,
            ducks: Vec::new(),
        }
    }
}

impl BusMix {
    /// The bus that all others go through.
    pub const MASTER: &str = "master";
    /// The bus of the effects and loops that name none.
    pub const EFFECTS: &str = "effects";
    /// The bus of the music that names none, and of notes.
    pub const MUSIC: &str = "music";
    /// The buses that every game has.
    pub const BUILT_IN: [&str; 3] = [Self::EFFECTS, Self::MUSIC, Self::MASTER];
    /// The top of what is heard.
    pub const MAX_HERTZ: f32 = 20_000.0;

    /// Adds further settings for the same bus. Volumes multiply, and the stronger of each effect counts.
    pub fn combine(&mut self, other: Self) {
        self.volume = (self.volume * other.volume).min(16.0);
        if other.reverb > self.reverb {
            (self.reverb, self.reverb_seconds) = (other.reverb, other.reverb_seconds);
        }
        self.low_pass = self.low_pass.min(other.low_pass);
        self.high_pass = self.high_pass.max(other.high_pass);
        self.ducks.extend(other.ducks);
    }
}
