//! What a tick asks to be played once.

use glam::Vec2;

use crate::schema::Name;

/// Something to play once, now.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Sound {
    /// A recording or a cue.
    Effect {
        /// The asset.
        path: Name,
        /// A factor on the loudness.
        volume: f32,
        /// A factor on the playback rate: 2 is an octave up.
        pitch: f32,
    },
    /// One note of the synthesiser.
    Note {
        /// The General MIDI program from 0 to 127, or `None` for the drums.
        instrument: Option<u8>,
        /// The MIDI key; 69 is the A at 440 Hz.
        key: u8,
        /// From 0 to 1.
        volume: f32,
        /// How long the key is held.
        seconds: f32,
    },
    /// An effect with a position. Each machine works out what its own views hear of it.
    Placed {
        /// The asset.
        path: Name,
        /// A factor on the loudness.
        volume: f32,
        /// A factor on the playback rate.
        pitch: f32,
        /// The world that it is made in.
        world: Name,
        /// Where it is made.
        position: Vec2,
        /// How far from the middle of a view it fades out.
        range: f32,
    },
    /// A gamepad's rumble. It takes the same way to the devices and to guests as sounds do.
    Rumble {
        /// Whose gamepads shake, or `None` for everyone's.
        seat: Option<u8>,
        /// From 0 to 1.
        strength: f32,
        /// How long it lasts.
        seconds: f32,
    },
}

impl Sound {
    /// The longest rumble.
    pub const MAX_RUMBLE_SECONDS: f32 = 10.0;

    /// The file at `path`, with factors on its loudness (up to 4) and its speed (0.05 to 20).
    pub fn effect(path: &str, volume: f32, pitch: f32) -> Self {
        Self::Effect { path: path.into(), volume: volume.clamp(0.0, 4.0), pitch: pitch.clamp(0.05, 20.0) }
    }

    /// A rumble of one seat's gamepads or of all, with a strength up to 1, for up to 10 seconds.
    pub fn rumble(seat: Option<u8>, strength: f32, seconds: f32) -> Self {
        Self::Rumble { seat, strength: strength.clamp(0.0, 1.0), seconds: seconds.clamp(0.0, Self::MAX_RUMBLE_SECONDS) }
    }

    /// Gives an effect a position, unless `range` is 0. Anything else stays as it is.
    pub fn at(self, world: &Name, position: Vec2, range: f32) -> Self {
        match self {
            Self::Effect { path, volume, pitch } if range > 0.0 => {
                Self::Placed { path, volume, pitch, world: world.clone(), position, range }
            }
            other => other,
        }
    }

    /// Whether the numbers are in the ranges that rules and scripts keep to. A sound from the network may not be.
    pub fn is_playable(&self) -> bool {
        match *self {
            Self::Effect { volume, pitch, .. } | Self::Placed { volume, pitch, .. } => {
                (0.0..=4.0).contains(&volume) && (0.05..=20.0).contains(&pitch)
            }
            Self::Note { instrument, key, volume, seconds } => {
                instrument.unwrap_or(0).max(key) < 128
                    && (0.0..=1.0).contains(&volume)
                    && (0.0..=60.0).contains(&seconds)
            }
            Self::Rumble { strength, seconds, .. } => {
                (0.0..=1.0).contains(&strength) && (0.0..=Self::MAX_RUMBLE_SECONDS).contains(&seconds)
            }
        }
    }
}
