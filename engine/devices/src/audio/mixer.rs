//! Plays what each frame asks for, on any of kira's backends.

use std::fmt::Display;

use kira::backend::Backend;
use kira::clock::{ClockHandle, ClockSpeed};
use kira::track::{MainTrackBuilder, TrackBuilder};
use kira::{AudioManager, AudioManagerSettings, Capacities};
use weft_content::{Content, Diagnostic};
use weft_data::draw::{Sound, Soundscape};

use super::buses::BusTracks;
use super::error::MixerError;
use super::lasting::LastingSounds;
use super::limiter::PeakLimiter;
use super::one_shots::OneShots;
use super::studio::SoundStudio;

pub(super) struct Mixer<B: Backend> {
    _manager: AudioManager<B>,
    /// Counts the seconds that have been played.
    clock: ClockHandle,
    studio: SoundStudio,
    lasting: LastingSounds,
    one_shots: OneShots,
    is_paused: bool,
}

impl<B: Backend<Error: Display>> Mixer<B> {
    pub fn new(backend_settings: B::Settings) -> Result<Self, MixerError> {
        let settings = AudioManagerSettings {
            capacities: Capacities::default(),
            main_track_builder: MainTrackBuilder::new().with_built_effect(Box::new(PeakLimiter::new())),
            internal_buffer_size: 128,
            backend_settings,
        };
        let mut manager = AudioManager::<B>::new(settings).map_err(MixerError::backend)?;
        let studio = SoundStudio::new(BusTracks::new(manager.add_sub_track(TrackBuilder::new())?));
        let mut clock = manager.add_clock(ClockSpeed::TicksPerSecond(1.0))?;
        clock.start();
        Ok(Self {
            _manager: manager,
            clock,
            studio,
            lasting: LastingSounds::default(),
            one_shots: OneShots::default(),
            is_paused: false,
        })
    }

    /// While it is paused nothing starts, so that steps and rewinds leave no pile of sounds for the moment it resumes.
    pub fn play(&mut self, content: &Content, soundscape: &Soundscape, sounds: &[Sound]) -> Vec<Diagnostic> {
        let studio = &mut self.studio;
        studio.library.advance_to(self.clock.time().ticks);
        if !self.is_paused {
            studio.buses.follow(soundscape);
            self.lasting.follow_music(studio, content, soundscape.music.as_ref());
            self.lasting.follow_loops(studio, content, &soundscape.loops);
            self.one_shots.play(studio, content, &soundscape.listeners, sounds);
        }
        studio.take_diagnostics()
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            self.studio.buses.set_paused(is_paused);
        }
    }

    pub fn decoded_bytes(&self) -> usize {
        self.studio.library.decoded_bytes()
    }
}
