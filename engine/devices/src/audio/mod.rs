//! Plays a game's sounds through kira. No other module names that library. With no sound device the game is silent.

mod default_sound_font;
mod error;
mod mixer;
mod offline;
mod probe;
mod speakers;
mod synth;

pub use error::{MixerError, SoundDecodeError, SoundFileError};
pub use offline::OfflineMixer;
pub use probe::probe_sound;
pub use speakers::Speakers;
