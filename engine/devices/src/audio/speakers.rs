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
    is_paused: bool,
}

impl Speakers {
    /// Starts `sounds`, and sets the music, the loops and the buses to the soundscape's. Returns each problem once.
    pub fn play(&mut self, content: &Content, soundscape: &Soundscape, sounds: &[Sound]) -> Vec<Diagnostic> {
        let is_heard = |sound: &Sound| !matches!(sound, Sound::Rumble { .. });
        let has_sound = soundscape.music.is_some() || !soundscape.loops.is_empty() || sounds.iter().any(is_heard);
        if self.mixer.is_none() && !self.has_failed && !self.is_paused && has_sound {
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

    /// Whether the device could not be opened.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Pauses or resumes everything that is playing. Nothing starts during a pause.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        if let Some(mixer) = &mut self.mixer {
            mixer.set_paused(is_paused);
        }
    }
}
