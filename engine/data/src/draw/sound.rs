//! Sound effects, notes and music, as plain data for an audio device.

use crate::schema::Name;

/// Something to play once, now.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Sound {
    /// A sound file.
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
}

impl Sound {
    /// The file at `path`, with factors on its loudness (up to 4) and its speed (0.05 to 20).
    pub fn effect(path: &str, volume: f32, pitch: f32) -> Self {
        Self::Effect { path: path.into(), volume: volume.clamp(0.0, 4.0), pitch: pitch.clamp(0.05, 20.0) }
    }

    /// Whether the numbers are in the ranges that rules and scripts keep to. A sound from the network may not be.
    pub fn is_playable(&self) -> bool {
        match *self {
            Self::Effect { volume, pitch, .. } => (0.0..=4.0).contains(&volume) && (0.05..=20.0).contains(&pitch),
            Self::Note { instrument, key, volume, seconds } => {
                instrument.unwrap_or(0).max(key) < 128
                    && (0.0..=1.0).contains(&volume)
                    && (0.0..=60.0).contains(&seconds)
            }
        }
    }
}

/// The music and the volumes, which hold until a later frame changes them.
#[derive(Clone, Debug, PartialEq)]
pub struct Soundscape {
    /// The music, if any.
    pub music: Option<MusicTrack>,
    /// A factor on all effects.
    pub effects_volume: f32,
    /// A factor on the track and on notes.
    pub music_volume: f32,
}

impl Default for Soundscape {
    fn default() -> Self {
        Self { music: None, effects_volume: 1.0, music_volume: 1.0 }
    }
}

/// A piece of music.
#[derive(Clone, Debug, PartialEq)]
pub struct MusicTrack {
    /// The asset.
    pub path: Name,
    /// A factor on the loudness.
    pub volume: f32,
    /// Whether the track loops.
    pub repeat: bool,
}
