//! Sound and rumble, as plain data for the devices.

mod bus;
mod cue;
mod listener;
mod one_shot;
mod soundscape;

pub use bus::{BusDuck, BusMix};
pub use cue::SoundCue;
pub use listener::SoundListener;
pub use one_shot::Sound;
pub use soundscape::{LoopingSound, MusicTrack, Soundscape};
