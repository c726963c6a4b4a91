//! Plays a game's sounds through kira. No other module names that library. With no sound device the game is silent.
//!
//! ```text
//! source -> voice (pitch, pan, fade) -> the player's volume -> bus -> master bus -> limiter
//! ```

mod bus_effect;
mod buses;
mod error;
mod lasting;
mod library;
mod limiter;
mod mixer;
mod offline;
mod one_shots;
mod probe;
mod sources;
mod speakers;
mod studio;
mod voice;

pub use error::{MixerError, SoundDecodeError, SoundFileError};
pub use offline::OfflineMixer;
pub use probe::probe_sound;
pub use speakers::Speakers;
