//! A cue: a file that says how recordings are played.

use weft_derive::Field;

use crate::schema::{Name, RecordingPath};

/// The contents of a `.sound.json` file. A plain recording plays as a cue with these defaults does.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct SoundCue {
    /// The recordings. Each play picks one by chance, and never the same twice running.
    pub files: Vec<RecordingPath>,
    /// 1 is as recorded.
    #[field(default = 1.0, min = 0.0, max = 4.0)]
    pub volume: f32,
    /// Each play is quieter by chance, by up to this share.
    #[field(min = 0.0, max = 1.0)]
    pub random_volume: f32,
    /// 2 is an octave higher, and twice as fast.
    #[field(default = 1.0, min = 0.125, max = 8.0)]
    pub pitch: f32,
    /// Each play is higher or lower by chance, by up to this much.
    #[field(min = 0.0, max = 24.0, unit = "semitones")]
    pub random_pitch: f32,
    /// How many plays of it sound at once. One more ends the oldest.
    #[field(default = 8, min = 1.0, max = 32.0)]
    pub max_voices: i64,
    /// The bus that it plays on. With none, that is `effects`, or `music` for music.
    #[field(hint = Bus)]
    pub bus: Name,
    /// It comes from the entity that plays it, and fades out this far from the middle of the view. With 0 it is the same
    /// everywhere.
    #[field(min = 0.0, unit = "px")]
    pub range: f32,
}

impl SoundCue {
    /// How the name of a cue's file ends.
    pub const EXTENSION: &str = ".sound.json";

    /// Whether `path` names a cue.
    pub fn is_at(path: &str) -> bool {
        path.to_ascii_lowercase().ends_with(Self::EXTENSION)
    }

    /// The paths of the recordings.
    pub fn paths(&self) -> impl Iterator<Item = &Name> {
        self.files.iter().filter_map(|file| file.0.as_ref())
    }

    /// The cap on equal voices of a cue, or with `None` of a plain recording.
    pub fn voices_of(cue: Option<&Self>) -> usize {
        cue.map_or_else(|| Self::default().max_voices, |cue| cue.max_voices).max(1) as usize
    }
}
