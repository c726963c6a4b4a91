//! What is heard for as long as the frames say so: music, loops and the settings of the buses.

use std::collections::BTreeMap;

use super::{BusMix, SoundListener};
use crate::schema::{Entity, Name};

/// The lasting sounds and the settings of a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Soundscape {
    /// The music, if any.
    pub music: Option<MusicTrack>,
    /// The player's factor on all effects and loops, on any bus.
    pub effects_volume: f32,
    /// The player's factor on the music and on notes, on any bus.
    pub music_volume: f32,
    /// The player's factor on rumble.
    pub rumble_strength: f32,
    /// The buses that do something, by name.
    pub buses: BTreeMap<Name, BusMix>,
    /// The loops that get a voice.
    pub loops: Vec<LoopingSound>,
    /// One for each world that is shown, in each pane.
    pub listeners: Vec<SoundListener>,
}

impl Default for Soundscape {
    fn default() -> Self {
        Self {
            music: None,
            effects_volume: 1.0,
            music_volume: 1.0,
            rumble_strength: 1.0,
            buses: BTreeMap::new(),
            loops: Vec::new(),
            listeners: Vec::new(),
        }
    }
}

impl Soundscape {
    /// The most loops that sound at once.
    pub const MAX_LOOPS: usize = 24;

    /// Adds what another pane of a split screen hears. A loop that both hear is as loud as in the nearer pane.
    pub fn add_pane(&mut self, other: &Self) {
        self.listeners.extend_from_slice(&other.listeners);
        for heard in &other.loops {
            match self.loops.iter_mut().find(|known| known.entity == heard.entity && known.path == heard.path) {
                Some(known) => known.gains = [0, 1].map(|side| known.gains[side].max(heard.gains[side])),
                None => self.loops.push(heard.clone()),
            }
        }
        self.keep_loudest_loops(|_| Self::MAX_LOOPS);
    }

    /// Drops all but the loudest loops, with at most `max_voices` of each asset.
    pub fn keep_loudest_loops(&mut self, max_voices: impl Fn(&Name) -> usize) {
        self.loops.sort_by(|one, other| other.loudness().total_cmp(&one.loudness()));
        let mut free_voices = BTreeMap::new();
        let has_voice = |heard: &LoopingSound| {
            if !free_voices.contains_key(&heard.path) {
                free_voices.insert(heard.path.clone(), max_voices(&heard.path));
            }
            free_voices.get_mut(&heard.path).filter(|free| **free > 0).map(|free| *free -= 1).is_some()
        };
        self.loops = std::mem::take(&mut self.loops).into_iter().filter(has_voice).take(Self::MAX_LOOPS).collect();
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
    /// The seconds in which it takes over from another track, or gives way to silence.
    pub fade: f32,
}

/// A sound that repeats, as one frame hears it.
#[derive(Clone, Debug, PartialEq)]
pub struct LoopingSound {
    /// What makes it.
    pub entity: Entity,
    /// The asset.
    pub path: Name,
    /// The bus, or the empty name for that of the asset.
    pub bus: Name,
    /// The factors on the left and the right channel.
    pub gains: [f32; 2],
    /// A factor on the playback rate.
    pub pitch: f32,
    /// The seconds in which it fades in and out.
    pub fade: f32,
}

impl LoopingSound {
    /// The factor on the louder channel.
    pub fn loudness(&self) -> f32 {
        self.gains[0].max(self.gains[1])
    }
}
