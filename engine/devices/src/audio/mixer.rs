//! Two volume groups, the piece of music that is playing, and the sounds that have been decoded.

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
use weft_content::{Content, Diagnostic, File, GAME_FILE, SOUND_FONT_ENDING};
use weft_data::draw::{Sound, Soundscape, Track};
use weft_data::schema::Name;

use super::built_in_font::built_in_font;
use super::probe::{guarded, is_midi, read_midi};
use super::synth::{Note, Synthesised};

#[derive(Clone)]
enum Decoded {
    Samples(Box<StaticSoundData>),
    Midi(Arc<MidiFile>),
}

struct Piece {
    track: Track,
    file: Arc<File>,
    /// Dropping it ends the music.
    handle: TrackHandle,
}

pub(super) struct Mixer<B: Backend> {
    _manager: AudioManager<B>,
    effects: TrackHandle,
    music: TrackHandle,
    volumes: [f32; 2],
    piece: Option<Piece>,
    /// With the file that each was made from, so that a changed one is decoded again.
    decoded: BTreeMap<Name, (Arc<File>, Option<Decoded>)>,
    /// With the project's file, if it has one.
    font: Option<(Option<Arc<File>>, Arc<SoundFont>)>,
    keyboard: Option<Sender<Note>>,
    faults: Vec<Diagnostic>,
}

fn decibels(factor: f32) -> Decibels {
    if factor > 0.0 { Decibels(20.0 * factor.log10()) } else { Decibels::SILENCE }
}

impl<B: Backend<Error: Display>> Mixer<B> {
    pub fn new(backend_settings: B::Settings) -> Result<Self, String> {
        let settings = AudioManagerSettings {
            capacities: Capacities::default(),
            main_track_builder: MainTrackBuilder::new(),
            internal_buffer_size: 128,
            backend_settings,
        };
        let mut manager = AudioManager::<B>::new(settings).map_err(|error| error.to_string())?;
        let mut group = || manager.add_sub_track(TrackBuilder::new()).map_err(|error| error.to_string());
        let (effects, music) = (group()?, group()?);
        Ok(Self {
            _manager: manager,
            effects,
            music,
            volumes: [1.0; 2],
            piece: None,
            decoded: BTreeMap::new(),
            font: None,
            keyboard: None,
            faults: Vec::new(),
        })
    }

    pub fn play(&mut self, content: &Content, soundscape: &Soundscape, sounds: &[Sound]) -> Vec<Diagnostic> {
        let volumes = [soundscape.effects_volume, soundscape.music_volume];
        if std::mem::replace(&mut self.volumes, volumes) != volumes {
            self.effects.set_volume(decibels(volumes[0]), Tween::default());
            self.music.set_volume(decibels(volumes[1]), Tween::default());
        }
        self.follow_music(content, soundscape.music.as_ref());
        // Fifty of one sound in one frame would only be that sound, far too loud.
        for (_, sound) in sounds.iter().enumerate().filter(|(index, sound)| !sounds[..*index].contains(sound)) {
            self.start(content, sound);
        }
        std::mem::take(&mut self.faults)
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        for group in [&mut self.effects, &mut self.music] {
            if is_paused { group.pause(Tween::default()) } else { group.resume(Tween::default()) }
        }
    }

    fn follow_music(&mut self, content: &Content, wanted: Option<&Track>) -> Option<()> {
        let file = wanted.and_then(|track| content.asset(&track.path));
        self.piece.take_if(|piece| {
            !wanted
                .zip(file)
                .is_some_and(|(track, file)| track.repeat == piece.track.repeat && Arc::ptr_eq(file, &piece.file))
        });
        let (track, file) = wanted.zip(file)?;
        if let Some(piece) = &mut self.piece {
            if piece.track != *track {
                piece.handle.set_volume(decibels(track.volume), Tween::default());
                piece.track = track.clone();
            }
            return Some(());
        }
        let decoded = self.decode(file)?;
        let mut handle = self.music.add_sub_track(TrackBuilder::new().volume(decibels(track.volume))).ok()?;
        match decoded {
            Decoded::Samples(samples) => _ = handle.play(if track.repeat { samples.loop_region(..) } else { *samples }),
            Decoded::Midi(midi) => _ = handle.play(Synthesised::piece(&self.font(content)?, &midi, track.repeat, 1.0)?),
        }
        self.piece = Some(Piece { track: track.clone(), file: file.clone(), handle });
        Some(())
    }

    /// A sound that finds every voice busy is left out.
    fn start(&mut self, content: &Content, sound: &Sound) -> Option<()> {
        match *sound {
            Sound::Effect { ref path, volume, pitch } => match self.decode(content.asset(path)?)? {
                Decoded::Samples(samples) => {
                    self.effects.play(samples.volume(decibels(volume)).playback_rate(f64::from(pitch))).ok().map(drop)
                }
                Decoded::Midi(midi) => {
                    let piece = Synthesised::piece(&self.font(content)?, &midi, false, volume)?;
                    self.effects.play(piece).ok()
                }
            },
            Sound::Note { instrument, key, volume, seconds } => {
                let font = self.font(content)?;
                if self.keyboard.is_none() {
                    let (voices, keyboard) = Synthesised::keyboard(&font)?;
                    self.keyboard = self.music.play(voices).ok().map(|()| keyboard);
                }
                self.keyboard.as_ref()?.send(Note { instrument, key, volume, seconds }).ok()
            }
        }
    }

    fn decode(&mut self, file: &Arc<File>) -> Option<Decoded> {
        if let Some((_, decoded)) = self.decoded.get(file.path()).filter(|(known, _)| Arc::ptr_eq(known, file)) {
            return decoded.clone();
        }
        let bytes = file.bytes().ok()?.clone();
        let decoded = if is_midi(file) {
            read_midi(&bytes).map(|midi| Decoded::Midi(midi.into()))
        } else {
            guarded(|| StaticSoundData::from_cursor(Cursor::new(bytes))).map(|samples| Decoded::Samples(samples.into()))
        };
        let decoded = decoded
            .map_err(|cause| {
                self.faults.push(Diagnostic::warning(file.path(), format!("this sound cannot be played: {cause}")))
            })
            .ok();
        self.decoded.insert(file.path().clone(), (file.clone(), decoded.clone()));
        decoded
    }

    /// The project's first `.sf2` file, or else the built-in instruments.
    fn font(&mut self, content: &Content) -> Option<Arc<SoundFont>> {
        let file = content.assets().values().find(|file| file.path().to_ascii_lowercase().ends_with(SOUND_FONT_ENDING));
        if self.font.as_ref().is_none_or(|(known, _)| known.as_ref().map(Arc::as_ptr) != file.map(Arc::as_ptr)) {
            let mut read = |path: &str, bytes: &[u8]| {
                guarded(|| SoundFont::new(&mut Cursor::new(bytes)))
                    .map_err(|error| {
                        self.faults.push(Diagnostic::warning(path, format!("this SoundFont cannot be used: {error}")))
                    })
                    .ok()
            };
            let font = file
                .and_then(|file| read(file.path(), file.bytes().ok()?))
                .or_else(|| read(GAME_FILE, &built_in_font()))?;
            (self.font, self.keyboard) = (Some((file.cloned(), font.into())), None);
        }
        self.font.as_ref().map(|(_, font)| font.clone())
    }
}
