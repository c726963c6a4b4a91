//! Mixes effects and music in two volume groups, and caches decoded sounds.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Cursor;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use kira::backend::Backend;
use kira::sound::static_sound::StaticSoundData;
use kira::track::{MainTrackBuilder, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Capacities, Decibels, Tween};
use rustysynth::{MidiFile, SoundFont};
use weft_content::{Content, Diagnostic, GAME_FILE, ProjectFile};
use weft_data::draw::{MusicTrack, Sound, Soundscape};
use weft_data::schema::Name;

use super::default_sound_font::default_sound_font;
use super::error::{MixerError, SoundDecodeError, SoundFileError};
use super::probe::{catch_panic, is_midi, is_sound_font, read_midi, read_sound_font};
use super::synth::{MidiNote, SynthSound};

#[derive(Clone)]
enum DecodedSound {
    Samples(Box<StaticSoundData>),
    Midi(Arc<MidiFile>),
}

struct PlayingMusic {
    track: MusicTrack,
    file: Arc<ProjectFile>,
    /// Dropping the handle stops the music.
    handle: TrackHandle,
}

pub(super) struct Mixer<B: Backend> {
    _manager: AudioManager<B>,
    effects: TrackHandle,
    music: TrackHandle,
    /// Of the effects and of the music.
    volumes: [f32; 2],
    playing: Option<PlayingMusic>,
    /// By path, with the file that was decoded, so that a changed file is decoded again. `None` if decoding failed.
    decoded: BTreeMap<Name, (Arc<ProjectFile>, Option<DecodedSound>)>,
    /// The SoundFont in use, with the project's file, or `None` for the default one.
    sound_font: Option<(Option<Arc<ProjectFile>>, Arc<SoundFont>)>,
    /// Sends single notes to the synthesiser, once one has been played.
    note_sender: Option<Sender<MidiNote>>,
    diagnostics: Vec<Diagnostic>,
}

fn decibels(factor: f32) -> Decibels {
    if factor > 0.0 { Decibels(20.0 * factor.log10()) } else { Decibels::SILENCE }
}

impl<B: Backend<Error: Display>> Mixer<B> {
    pub fn new(backend_settings: B::Settings) -> Result<Self, MixerError> {
        let settings = AudioManagerSettings {
            capacities: Capacities::default(),
            main_track_builder: MainTrackBuilder::new(),
            internal_buffer_size: 128,
            backend_settings,
        };
        let mut manager = AudioManager::<B>::new(settings).map_err(MixerError::backend)?;
        let effects = manager.add_sub_track(TrackBuilder::new())?;
        let music = manager.add_sub_track(TrackBuilder::new())?;
        Ok(Self {
            _manager: manager,
            effects,
            music,
            volumes: [1.0; 2],
            playing: None,
            decoded: BTreeMap::new(),
            sound_font: None,
            note_sender: None,
            diagnostics: Vec::new(),
        })
    }

    pub fn play(&mut self, content: &Content, soundscape: &Soundscape, sounds: &[Sound]) -> Vec<Diagnostic> {
        let volumes = [soundscape.effects_volume, soundscape.music_volume];
        if std::mem::replace(&mut self.volumes, volumes) != volumes {
            self.effects.set_volume(decibels(volumes[0]), Tween::default());
            self.music.set_volume(decibels(volumes[1]), Tween::default());
        }
        self.update_music(content, soundscape.music.as_ref());
        for (index, sound) in sounds.iter().enumerate() {
            // Copies of a sound in one frame would only make it louder.
            if !sounds[..index].contains(sound) {
                self.start(content, sound);
            }
        }
        std::mem::take(&mut self.diagnostics)
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        for group in [&mut self.effects, &mut self.music] {
            if is_paused { group.pause(Tween::default()) } else { group.resume(Tween::default()) }
        }
    }

    /// Keeps the music playing if it is still the wanted track, and else starts that. `None` if no music plays.
    fn update_music(&mut self, content: &Content, wanted: Option<&MusicTrack>) -> Option<()> {
        let wanted = wanted.and_then(|track| Some((track, content.asset(&track.path)?)));
        self.playing.take_if(|playing| {
            !wanted
                .is_some_and(|(track, file)| track.repeat == playing.track.repeat && Arc::ptr_eq(file, &playing.file))
        });
        let (track, file) = wanted?;
        if let Some(playing) = &mut self.playing {
            if playing.track != *track {
                playing.handle.set_volume(decibels(track.volume), Tween::default());
                playing.track = track.clone();
            }
            return Some(());
        }
        let decoded = self.decode(file)?;
        let mut handle = self.music.add_sub_track(TrackBuilder::new().volume(decibels(track.volume))).ok()?;
        match decoded {
            DecodedSound::Samples(samples) => {
                _ = handle.play(if track.repeat { samples.loop_region(..) } else { *samples });
            }
            DecodedSound::Midi(midi) => {
                _ = handle.play(SynthSound::midi_file(&self.sound_font(content)?, &midi, track.repeat, 1.0)?);
            }
        }
        self.playing = Some(PlayingMusic { track: track.clone(), file: file.clone(), handle });
        Some(())
    }

    /// `None` if the sound is dropped, because it cannot be decoded or every voice is busy.
    fn start(&mut self, content: &Content, sound: &Sound) -> Option<()> {
        match *sound {
            Sound::Effect { ref path, volume, pitch } => match self.decode(content.asset(path)?)? {
                DecodedSound::Samples(samples) => {
                    self.effects.play(samples.volume(decibels(volume)).playback_rate(f64::from(pitch))).ok().map(drop)
                }
                DecodedSound::Midi(midi) => {
                    let synth = SynthSound::midi_file(&self.sound_font(content)?, &midi, false, volume)?;
                    self.effects.play(synth).ok()
                }
            },
            Sound::Note { instrument, key, volume, seconds } => {
                let font = self.sound_font(content)?;
                if self.note_sender.is_none() {
                    let (synth, sender) = SynthSound::live_notes(&font)?;
                    self.music.play(synth).ok()?;
                    self.note_sender = Some(sender);
                }
                self.note_sender.as_ref()?.send(MidiNote { instrument, key, volume, seconds }).ok()
            }
        }
    }

    fn decode(&mut self, file: &Arc<ProjectFile>) -> Option<DecodedSound> {
        if let Some((_, decoded)) = self.decoded.get(file.path()).filter(|(cached, _)| Arc::ptr_eq(cached, file)) {
            return decoded.clone();
        }
        let bytes = file.bytes().ok()?.clone();
        let decoded = if is_midi(file) {
            read_midi(&bytes).map(|midi| DecodedSound::Midi(midi.into()))
        } else {
            catch_panic(|| StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(SoundDecodeError::decoder))
                .map(|samples| DecodedSound::Samples(samples.into()))
        };
        let decoded = self.ok_or_warn(file.path(), decoded.map_err(SoundFileError::Sound));
        self.decoded.insert(file.path().clone(), (file.clone(), decoded.clone()));
        decoded
    }

    /// The project's first `.sf2` file, or else the built-in instruments.
    fn sound_font(&mut self, content: &Content) -> Option<Arc<SoundFont>> {
        let file = content.assets().values().find(|file| is_sound_font(file));
        if self.sound_font.as_ref().is_none_or(|(cached, _)| cached.as_ref().map(Arc::as_ptr) != file.map(Arc::as_ptr))
        {
            let mut read = |path: &str, bytes: &[u8]| {
                self.ok_or_warn(path, read_sound_font(bytes).map_err(SoundFileError::SoundFont))
            };
            let font = file
                .and_then(|file| read(file.path(), file.bytes().ok()?))
                .or_else(|| read(GAME_FILE, &default_sound_font()))?;
            self.sound_font = Some((file.cloned(), font.into()));
            self.note_sender = None;
        }
        self.sound_font.as_ref().map(|(_, font)| font.clone())
    }

    fn ok_or_warn<T>(&mut self, path: &str, result: Result<T, SoundFileError>) -> Option<T> {
        if let Err(error) = &result {
            self.diagnostics.push(Diagnostic::warning(path, error.to_string()));
        }
        result.ok()
    }
}
