//! Turns the path of a sound into a playing voice: it rolls a cue's dice, opens the recording and finds the bus.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_content::{Content, Diagnostic, GAME_FILE, ProjectFile};
use weft_data::draw::SoundCue;
use weft_data::schema::Name;
use weft_sim::Random;

use super::bus_effect::MAX_BUSES;
use super::buses::{BusTracks, VolumeGroup};
use super::library::SoundLibrary;
use super::voice::{MixerVoice, VoiceHandle, VoiceLevels};

/// How a sound is to be played.
pub(super) struct VoiceRequest<'a> {
    pub path: &'a Name,
    /// The empty name leaves it to the cue.
    pub bus: &'a str,
    pub group: VolumeGroup,
    pub levels: VoiceLevels,
    pub repeats: bool,
    /// Whether a clip begins anywhere, so that equal loops are out of step.
    pub starts_anywhere: bool,
    pub fade_in_seconds: Option<f32>,
}

/// One play of a sound.
pub(super) struct SoundTake {
    pub path: Name,
    /// `None` if the recording is broken, or there was no room for a voice.
    voice: Option<VoiceHandle>,
    /// What it was made from.
    cue: Option<SoundCue>,
    recording: (Name, Arc<ProjectFile>),
    /// The cue's factors, as they were rolled.
    volume: f32,
    pitch: f32,
}

impl SoundTake {
    pub fn set_levels(&mut self, levels: VoiceLevels) {
        if let Some(voice) = &mut self.voice {
            voice.set_levels(levels.scaled(self.volume, self.pitch));
        }
    }

    /// Sets how long it fades once it is dropped.
    pub fn set_fade_out(&mut self, seconds: f32) {
        if let Some(voice) = &mut self.voice {
            voice.fade_out_seconds = seconds;
        }
    }

    pub fn is_sounding(&self) -> bool {
        self.voice.as_ref().is_some_and(|voice| !voice.has_finished())
    }

    /// Whether it is a play of `path`, whose files no reload has changed since.
    pub fn is_of(&self, content: &Content, path: &Name) -> bool {
        let (recording_path, file) = &self.recording;
        self.path == *path
            && content.sound_cue(path) == self.cue.as_ref()
            && content.asset(recording_path).is_some_and(|current| Arc::ptr_eq(current, file))
    }
}

pub(super) struct SoundStudio {
    pub library: SoundLibrary,
    pub buses: BusTracks,
    /// Apart from the game's, and seeded alike each time, so that offline rendering repeats.
    random: Random,
    /// The recording that each cue played last.
    last_picks: BTreeMap<Name, Name>,
    has_run_out_of_buses: bool,
    diagnostics: Vec<Diagnostic>,
}

impl SoundStudio {
    pub fn new(buses: BusTracks) -> Self {
        Self {
            library: SoundLibrary::new(),
            buses,
            random: Random::from_state(0),
            last_picks: BTreeMap::new(),
            has_run_out_of_buses: false,
            diagnostics: Vec::new(),
        }
    }

    /// The problems since the last call.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.diagnostics.append(&mut self.library.take_diagnostics());
        std::mem::take(&mut self.diagnostics)
    }

    /// `None` if the project has no such sound.
    pub fn start(&mut self, content: &Content, request: &VoiceRequest<'_>) -> Option<SoundTake> {
        let cue = content.sound_cue(request.path);
        let (recording, volume, pitch) = match cue {
            Some(cue) => (
                self.pick(request.path, cue)?,
                cue.volume * self.random.between(1.0 - cue.random_volume, 1.0),
                cue.pitch * (self.random.between(-cue.random_pitch, cue.random_pitch) / 12.0).exp2(),
            ),
            None => (request.path.clone(), 1.0, 1.0),
        };
        let file = content.asset(&recording)?;
        let bus = cue.filter(|_| request.bus.is_empty()).map_or(request.bus, |cue| cue.bus.as_str());
        if self.buses.lacks_room_for(bus) && !std::mem::replace(&mut self.has_run_out_of_buses, true) {
            let text = format!("a game has at most {MAX_BUSES} buses, so the sounds of `{bus}` play on a built-in bus");
            self.diagnostics.push(Diagnostic::warning(GAME_FILE, text));
        }
        let start = if request.starts_anywhere { self.random.unit() } else { 0.0 };
        let voice = self.library.open(content, file, request.repeats, start).and_then(|source| {
            let (voice, handle) =
                MixerVoice::new(source, request.levels.scaled(volume, pitch), request.fade_in_seconds);
            self.buses.play(bus, request.group, voice).then_some(handle)
        });
        let recording = (recording, file.clone());
        Some(SoundTake { path: request.path.clone(), voice, cue: cue.cloned(), recording, volume, pitch })
    }

    /// One of a cue's recordings, but not the last one again unless there is no other.
    fn pick(&mut self, path: &Name, cue: &SoundCue) -> Option<Name> {
        let others: Vec<_> = cue.paths().filter(|other| self.last_picks.get(path) != Some(*other)).collect();
        let index = (self.random.unit() * others.len() as f32) as usize;
        let picked = others.get(index).copied().or_else(|| cue.paths().next())?;
        self.last_picks.insert(path.clone(), picked.clone());
        Some(picked.clone())
    }
}
