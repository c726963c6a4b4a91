//! Plays a game's sounds through kira. No other module names that library. With no sound device all is silent.

mod built_in_font;
mod mixer;
mod probe;
mod recorder;
mod synth;

use kira::DefaultBackend;

use mixer::Mixer;
pub use probe::probe_sound;
pub use recorder::Recorder;

use weft_content::{Content, Diagnostic, GAME_FILE};
use weft_data::draw::{Sound, Soundscape};

/// The machine's speakers. The device is opened only once there is something to hear.
#[derive(Default)]
pub struct Speakers {
    /// The inner `None` is a device that failed to open.
    mixer: Option<Option<Mixer<DefaultBackend>>>,
}

impl Speakers {
    /// Returns what went wrong; each fault is told once.
    pub fn play(&mut self, content: &Content, soundscape: &Soundscape, sounds: &[Sound]) -> Vec<Diagnostic> {
        if self.mixer.is_none() && (soundscape.music.is_some() || !sounds.is_empty()) {
            match Mixer::new(Default::default()) {
                Ok(mixer) => self.mixer = Some(Some(mixer)),
                Err(cause) => {
                    self.mixer = Some(None);
                    return vec![Diagnostic::warning(
                        GAME_FILE,
                        format!("there is no sound device, so the game is silent ({cause})"),
                    )];
                }
            }
        }
        self.mixer.iter_mut().flatten().flat_map(|mixer| mixer.play(content, soundscape, sounds)).collect()
    }

    /// Holds or resumes all that is playing.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.mixer.iter_mut().flatten().for_each(|mixer| mixer.set_paused(is_paused));
    }
}
