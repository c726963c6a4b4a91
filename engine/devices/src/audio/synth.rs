//! Synthesises MIDI files and single notes, as sounds for the mixer.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use rustysynth::{MidiFile, MidiFileSequencer, SoundFont, Synthesizer, SynthesizerSettings};

/// The synthesiser runs at this rate, and is resampled to the device's, which can change.
const SAMPLE_RATE: i32 = 44_100;
const BLOCK_SAMPLES: usize = 64;
const BLOCK_SECONDS: f32 = BLOCK_SAMPLES as f32 / SAMPLE_RATE as f32;
const DRUM_CHANNEL: i32 = 9;
const PROGRAM_CHANGE: i32 = 0xc0;
/// How long the last notes of a file may ring on.
const TAIL_SECONDS: f32 = 2.0;

pub(super) struct MidiNote {
    /// `None` for the drum kit.
    pub instrument: Option<u8>,
    pub key: u8,
    pub volume: f32,
    pub seconds: f32,
}

enum SynthSource {
    File { sequencer: MidiFileSequencer, seconds_left: f32 },
    Notes(NotePlayer),
}

/// Plays the notes that arrive from the game.
struct NotePlayer {
    synthesizer: Synthesizer,
    notes: Receiver<MidiNote>,
    /// Channel, key and the seconds until the note is released.
    held: Vec<(i32, i32, f32)>,
    is_disconnected: bool,
}

pub(super) struct SynthSound {
    source: SynthSource,
    block: [[f32; BLOCK_SAMPLES]; 2],
    /// The next sample of the block to be taken.
    next: usize,
    /// The two samples that the output lies between, at the fraction `phase`.
    neighbours: [Frame; 2],
    phase: f64,
}

impl SynthSound {
    pub fn midi_file(font: &Arc<SoundFont>, midi: &Arc<MidiFile>, repeats: bool, volume: f32) -> Option<Self> {
        let mut sequencer = MidiFileSequencer::new(synthesizer(font, volume)?);
        sequencer.play(midi, repeats);
        let seconds_left = if repeats { f32::INFINITY } else { midi.get_length() as f32 + TAIL_SECONDS };
        Some(Self::new(SynthSource::File { sequencer, seconds_left }))
    }

    /// A sound that plays the notes that are sent to it, until the sender is dropped.
    pub fn live_notes(font: &Arc<SoundFont>) -> Option<(Self, Sender<MidiNote>)> {
        let (sender, notes) = channel();
        let player = NotePlayer {
            synthesizer: synthesizer(font, 1.0)?,
            notes,
            held: Vec::with_capacity(256),
            is_disconnected: false,
        };
        Some((Self::new(SynthSource::Notes(player)), sender))
    }

    fn new(source: SynthSource) -> Self {
        Self { source, block: [[0.0; BLOCK_SAMPLES]; 2], next: BLOCK_SAMPLES, neighbours: [Frame::ZERO; 2], phase: 0.0 }
    }

    fn next_sample(&mut self) -> Frame {
        let [left, right] = &mut self.block;
        if self.next == BLOCK_SAMPLES {
            self.next = 0;
            match &mut self.source {
                SynthSource::Notes(player) => player.render(left, right),
                SynthSource::File { sequencer, seconds_left } => {
                    sequencer.render(left, right);
                    *seconds_left -= BLOCK_SECONDS;
                }
            }
        }
        self.next += 1;
        Frame::new(left[self.next - 1], right[self.next - 1])
    }
}

fn synthesizer(font: &Arc<SoundFont>, volume: f32) -> Option<Synthesizer> {
    let mut synthesizer = Synthesizer::new(font, &SynthesizerSettings::new(SAMPLE_RATE)).ok()?;
    synthesizer.set_master_volume(synthesizer.get_master_volume() * volume);
    Some(synthesizer)
}

impl NotePlayer {
    fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        // Releases come first, or the end of a note would cut off its own repetition.
        self.held.retain_mut(|(channel, key, seconds)| {
            *seconds -= BLOCK_SECONDS;
            if *seconds <= 0.0 {
                self.synthesizer.note_off(*channel, *key);
            }
            *seconds > 0.0
        });
        loop {
            match self.notes.try_recv() {
                Ok(note) => self.press(&note),
                Err(error) => {
                    self.is_disconnected = error == TryRecvError::Disconnected;
                    break;
                }
            }
        }
        self.synthesizer.render(left, right);
    }

    fn press(&mut self, note: &MidiNote) {
        // A note keeps the instrument that it began with, so instruments can share a channel.
        let channel = note.instrument.map_or(DRUM_CHANNEL, |instrument| i32::from(instrument) % DRUM_CHANNEL);
        let key = i32::from(note.key);
        self.synthesizer.process_midi_message(channel, PROGRAM_CHANGE, note.instrument.unwrap_or(0).into(), 0);
        self.synthesizer.note_off(channel, key);
        self.held.retain(|held| (held.0, held.1) != (channel, key));
        self.synthesizer.note_on(channel, key, (note.volume.sqrt() * 127.0) as i32);
        self.held.push((channel, key, note.seconds));
    }
}

impl Sound for SynthSound {
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info<'_>) {
        for frame in out {
            self.phase += dt * f64::from(SAMPLE_RATE);
            while self.phase >= 1.0 {
                self.phase -= 1.0;
                self.neighbours = [self.neighbours[1], self.next_sample()];
            }
            *frame = self.neighbours[0] + (self.neighbours[1] - self.neighbours[0]) * self.phase as f32;
        }
    }

    fn finished(&self) -> bool {
        match &self.source {
            SynthSource::File { seconds_left, .. } => *seconds_left <= 0.0,
            SynthSource::Notes(player) => player.is_disconnected,
        }
    }
}

impl SoundData for SynthSound {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
