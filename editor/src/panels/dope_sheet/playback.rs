//! Moves a playing playhead on, and plays the sounds that it passes.

use egui::Ui;
use weft_engine::audio::Speakers;
use weft_engine::draw::Soundscape;
use weft_engine::motion::TrackKeys;
use weft_engine::prelude::Sound;

use crate::workspace::Workspace;

/// What is heard of the preview. Dropping it stops the sounds.
#[derive(Default)]
pub(super) struct PreviewPlayback {
    speakers: Option<Speakers>,
}

impl PreviewPlayback {
    pub fn advance(&mut self, ui: &Ui, workspace: &mut Workspace) {
        /// A frame after a rest or a stall does not skip a part of the sequence.
        const MAX_FRAME_SECONDS: f32 = 0.25;
        let session = workspace.sequence();
        if session.pose().is_none() {
            self.speakers = None;
        }
        let Some(sequence) = session.listed().filter(|_| session.is_playing()).cloned() else { return };
        let (from, seconds) = (session.time(), ui.input(|input| input.stable_dt).min(MAX_FRAME_SECONDS));
        let is_forward = session.is_playing_forward();
        workspace.change_sequence(|session| session.advance(seconds));
        let to = workspace.sequence().time();
        let is_passed = |time: f32| match (is_forward, from <= to) {
            (true, true) => (from..to).contains(&time) || time == to && !workspace.sequence().is_playing(),
            (true, false) => (from..=sequence.length()).contains(&time) || time < to,
            (false, _) => time > to && time <= from,
        };
        let mut sounds = Vec::new();
        for track in sequence.played.tracks.iter().filter(|track| track.enabled) {
            let TrackKeys::Sound(keys) = &track.keys else { continue };
            let passed = keys.iter().filter(|key| is_passed(key.time));
            sounds.extend(passed.filter_map(|key| Some(Sound::effect(key.sound.0.as_ref()?, key.volume, key.pitch))));
        }
        if !sounds.is_empty() || self.speakers.is_some() {
            let speakers = self.speakers.get_or_insert_default();
            if let Some(fault) = speakers.play(workspace.project().model(), &Soundscape::default(), &sounds).first() {
                workspace.shell_mut().show_error(&fault.text);
            }
        }
    }
}
