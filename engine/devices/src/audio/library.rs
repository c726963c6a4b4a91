//! Opens sound files, keeps the short ones decoded while they are in use, and reports each broken one once.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use rustysynth::{MidiFile, SoundFont};
use weft_content::{Content, Diagnostic, GAME_FILE, ProjectFile};
use weft_data::schema::Name;

use super::error::SoundFileError;
use super::probe::{is_midi, is_sound_font, read_midi, read_sound_font};
use super::sources::{ClipSource, DecodedClip, FrameSource, StreamFault, StreamSource, SynthSound, default_sound_font};

/// A clip that has not been started for this long is let go.
const KEEP_SECONDS: u64 = 60;

#[derive(Clone)]
enum LoadedSound {
    Clip(DecodedClip),
    Midi(Arc<MidiFile>),
    Streamed,
    Broken,
}

struct LibraryEntry {
    /// The version that was loaded, so that a changed file is loaded again.
    file: Arc<ProjectFile>,
    sound: LoadedSound,
    last_used: u64,
    has_broken_off: bool,
}

pub(super) struct SoundLibrary {
    entries: BTreeMap<Name, LibraryEntry>,
    /// The SoundFont in use, with the project's file, or `None` for the default one.
    sound_font: Option<(Option<Arc<ProjectFile>>, Arc<SoundFont>)>,
    fault_sender: Sender<StreamFault>,
    faults: Receiver<StreamFault>,
    /// The seconds that the mixer has played.
    now: u64,
    diagnostics: Vec<Diagnostic>,
}

impl SoundLibrary {
    pub fn new() -> Self {
        let (fault_sender, faults) = channel();
        Self { entries: BTreeMap::new(), sound_font: None, fault_sender, faults, now: 0, diagnostics: Vec::new() }
    }

    /// Moves on to the time `now`, in seconds, and lets go of what is long unused. A voice keeps its own clip.
    pub fn advance_to(&mut self, now: u64) {
        if std::mem::replace(&mut self.now, now) != now {
            self.entries.retain(|_, entry| {
                matches!(entry.sound, LoadedSound::Streamed | LoadedSound::Broken)
                    || now < entry.last_used + KEEP_SECONDS
            });
        }
    }

    /// The size of the samples that are kept decoded.
    pub fn decoded_bytes(&self) -> usize {
        let size =
            |entry: &LibraryEntry| if let LoadedSound::Clip(clip) = &entry.sound { clip.byte_count() } else { 0 };
        self.entries.values().map(size).sum()
    }

    /// The problems since the last call.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        for (path, error) in self.faults.try_iter() {
            if let Some(entry) = self.entries.get_mut(&path).filter(|entry| !entry.has_broken_off) {
                entry.has_broken_off = true;
                self.diagnostics.push(Diagnostic::warning(&path, SoundFileError::BrokeOff(error).to_string()));
            }
        }
        std::mem::take(&mut self.diagnostics)
    }

    /// The samples of a file, or `None` if it is broken. A clip begins at the share `start` of its length.
    pub fn open(
        &mut self,
        content: &Content,
        file: &Arc<ProjectFile>,
        repeats: bool,
        start: f32,
    ) -> Option<Box<dyn FrameSource>> {
        match self.load(file)? {
            LoadedSound::Clip(clip) => Some(Box::new(ClipSource::new(&clip, repeats, start))),
            LoadedSound::Midi(midi) => {
                Some(Box::new(SynthSound::midi_file(&self.sound_font(content)?, &midi, repeats)?))
            }
            LoadedSound::Streamed => {
                let stream = StreamSource::open(file.path(), file.bytes().ok()?, repeats, self.fault_sender.clone());
                Some(Box::new(stream.ok()?))
            }
            LoadedSound::Broken => None,
        }
    }

    fn load(&mut self, file: &Arc<ProjectFile>) -> Option<LoadedSound> {
        if let Some(entry) = self.entries.get_mut(file.path()).filter(|entry| Arc::ptr_eq(&entry.file, file)) {
            entry.last_used = self.now;
            return Some(entry.sound.clone());
        }
        let bytes = file.bytes().ok()?;
        let loaded = if is_midi(file) {
            read_midi(bytes).map(|midi| LoadedSound::Midi(midi.into()))
        } else {
            DecodedClip::decode(bytes).map(|clip| clip.map_or(LoadedSound::Streamed, LoadedSound::Clip))
        };
        let sound = self.ok_or_warn(file.path(), loaded.map_err(SoundFileError::Sound)).unwrap_or(LoadedSound::Broken);
        let entry =
            LibraryEntry { file: file.clone(), sound: sound.clone(), last_used: self.now, has_broken_off: false };
        self.entries.insert(file.path().clone(), entry);
        Some(sound)
    }

    /// The project's first `.sf2` file, or else the built-in instruments.
    pub fn sound_font(&mut self, content: &Content) -> Option<Arc<SoundFont>> {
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
