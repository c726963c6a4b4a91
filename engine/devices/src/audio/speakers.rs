//! The mixer on the machine's default sound device.

use kira::DefaultBackend;
use weft_content::{Content, Diagnostic, GAME_FILE};
use weft_data::draw::{Sound, Soundscape};

use super::mixer::Mixer;

/// The machine's speakers. The device is opened only once there is something to play.
#[derive(Default)]
pub struct Speakers {
    mixer: Option<Mixer<DefaultBackend>>,
    /// A device that failed to open is not tried again.
    has_failed: bool,
}

impl Speakers {
    /// Starts `sounds`, and sets the music and the volumes to the soundscape's. Returns each problem once.
    pub fn play(&mut self, content: &Content, soundscape: &Soundscape, sounds: &[Sound]) -> Vec<Diagnostic> {
        if self.mixer.is_none() && !self.has_failed && (soundscape.music.is_some() || !sounds.is_empty()) {
            match Mixer::new(Default::default()) {
                Ok(mixer) => self.mixer = Some(mixer),
                Err(error) => {
                    self.has_failed = true;
                    let text = format!("there is no sound device, so the game is silent ({error})");
                    return vec![Diagnostic::warning(GAME_FILE, text)];
                }
            }
        }
        match &mut self.mixer {
            Some(mixer) => mixer.play(content, soundscape, sounds),
            None => Vec::new(),
        }
    }

    /// Pauses or resumes everything that is playing.
    pub fn set_paused(&mut self, is_paused: bool) {
        if let Some(mixer) = &mut self.mixer {
            mixer.set_paused(is_paused);
        }
    }
}
