//! Starts effects and notes, and keeps a crowd of equal effects from growing loud.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use glam::Vec2;
use rustysynth::SoundFont;
use weft_content::Content;
use weft_data::draw::{Sound, SoundCue, SoundListener};
use weft_data::schema::Name;

use super::buses::VolumeGroup;
use super::sources::{MidiNote, SynthSound};
use super::studio::{SoundStudio, SoundTake, VoiceRequest};
use super::voice::{MixerVoice, VoiceHandle, VoiceLevels, crowd_factor};

/// One more effect ends the oldest.
const MAX_EFFECTS: usize = 96;

struct NoteVoice {
    font: Arc<SoundFont>,
    sender: Sender<MidiNote>,
    _voice: VoiceHandle,
}

#[derive(Default)]
pub(super) struct OneShots {
    /// The oldest comes first.
    effects: Vec<SoundTake>,
    /// The synthesiser of single notes, once one has been played.
    notes: Option<NoteVoice>,
    /// Those of the frame before, which hear a door's sound although its world was left in the same tick.
    last_listeners: Vec<SoundListener>,
}

impl OneShots {
    pub fn play(&mut self, studio: &mut SoundStudio, content: &Content, listeners: &[SoundListener], sounds: &[Sound]) {
        self.effects.retain(SoundTake::is_sounding);
        let mut by_path: BTreeMap<&Name, Vec<VoiceLevels>> = BTreeMap::new();
        for (index, sound) in sounds.iter().enumerate() {
            let (path, gains, pitch) = match *sound {
                Sound::Effect { ref path, volume, pitch } => (path, [volume; 2], pitch),
                Sound::Placed { ref path, volume, pitch, ref world, position, range } => {
                    (path, self.gains(listeners, world, position, range).map(|gain| gain * volume), pitch)
                }
                Sound::Note { instrument, key, volume, seconds } if !sounds[..index].contains(sound) => {
                    self.play_note(studio, content, MidiNote { instrument, key, volume, seconds });
                    continue;
                }
                Sound::Note { .. } | Sound::Rumble { .. } => continue,
            };
            // Copies of a sound that start together would only make it louder.
            let copies = by_path.entry(path).or_default();
            match copies.iter_mut().find(|copy| copy.pitch == pitch) {
                Some(copy) => copy.gains = louder(copy.gains, gains),
                None if gains == [0.0; 2] => {}
                None => copies.push(VoiceLevels { gains, pitch }),
            }
        }
        for (path, copies) in by_path {
            self.start_copies(studio, content, path, copies);
        }
        listeners.clone_into(&mut self.last_listeners);
    }

    /// What the nearest view of `world` hears. With no such view, the sound is as one with no position.
    fn gains(&self, listeners: &[SoundListener], world: &Name, position: Vec2, range: f32) -> [f32; 2] {
        let heard_by = |listeners: &[SoundListener]| {
            let of_world = listeners.iter().filter(|listener| listener.world == *world);
            of_world.map(|listener| listener.gains(position, range)).reduce(louder)
        };
        heard_by(listeners).or_else(|| heard_by(&self.last_listeners)).unwrap_or([1.0; 2])
    }

    fn start_copies(&mut self, studio: &mut SoundStudio, content: &Content, path: &Name, mut copies: Vec<VoiceLevels>) {
        let max_voices = SoundCue::voices_of(content.sound_cue(path));
        let loudness = |levels: &VoiceLevels| levels.gains[0].max(levels.gains[1]);
        copies.sort_by(|one, other| loudness(other).total_cmp(&loudness(one)));
        copies.truncate(max_voices);
        let factor = crowd_factor(copies.iter().map(|copy| copy.gains));
        for copy in copies {
            let request = VoiceRequest {
                path,
                bus: "",
                group: VolumeGroup::Effects,
                levels: copy.scaled(factor, 1.0),
                repeats: false,
                starts_anywhere: false,
                fade_in_seconds: None,
            };
            self.effects.extend(studio.start(content, &request));
        }
        let mut surplus = self.effects.iter().filter(|take| take.path == *path).count().saturating_sub(max_voices);
        self.effects.retain(|take| {
            let is_surplus = surplus > 0 && take.path == *path;
            surplus -= usize::from(is_surplus);
            !is_surplus
        });
        self.effects.drain(..self.effects.len().saturating_sub(MAX_EFFECTS));
    }

    /// `None` if the note is dropped.
    fn play_note(&mut self, studio: &mut SoundStudio, content: &Content, note: MidiNote) -> Option<()> {
        let font = studio.library.sound_font(content)?;
        if self.notes.as_ref().is_none_or(|notes| !Arc::ptr_eq(&notes.font, &font)) {
            let (synth, sender) = SynthSound::live_notes(&font)?;
            let (voice, handle) = MixerVoice::new(Box::new(synth), VoiceLevels { gains: [1.0; 2], pitch: 1.0 }, None);
            let has_started = studio.buses.play("", VolumeGroup::Music, voice);
            self.notes = has_started.then_some(NoteVoice { font, sender, _voice: handle });
        }
        self.notes.as_ref()?.sender.send(note).ok()
    }
}

fn louder(one: [f32; 2], other: [f32; 2]) -> [f32; 2] {
    [one[0].max(other[0]), one[1].max(other[1])]
}
