//! Synthesises MIDI files and single notes, as sources for voices.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use kira::Frame;
use rustysynth::{MidiFile, MidiFileSequencer, SoundFont, Synthesizer, SynthesizerSettings};

use super::source::FrameSource;

/// The synthesiser runs at this rate, and is resampled to the device's, which can change.
const SAMPLE_RATE: i32 = 44_100;
const BLOCK_SAMPLES: usize = 64;
const BLOCK_SECONDS: f32 = BLOCK_SAMPLES as f32 / SAMPLE_RATE as f32;
const DRUM_CHANNEL: i32 = 9;
const PROGRAM_CHANGE: i32 = 0xc0;
/// How long the last notes of a file may ring on.
const TAIL_SECONDS: f32 = 2.0;

pub struct MidiNote {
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
}

pub struct SynthSound {
    source: SynthSource,
    block: [[f32; BLOCK_SAMPLES]; 2],
    /// The next sample of the block to be taken.
    next: usize,
}

impl SynthSound {
    pub fn midi_file(font: &Arc<SoundFont>, midi: &Arc<MidiFile>, repeats: bool) -> Option<Self> {
        let mut sequencer = MidiFileSequencer::new(synthesizer(font)?);
        sequencer.play(midi, repeats);
        let seconds_left = if repeats { f32::INFINITY } else { midi.get_length() as f32 + TAIL_SECONDS };
        Some(Self::new(SynthSource::File { sequencer, seconds_left }))
    }

    /// A sound that plays the notes that are sent to it.
    pub fn live_notes(font: &Arc<SoundFont>) -> Option<(Self, Sender<MidiNote>)> {
        let (sender, notes) = channel();
        let player = NotePlayer { synthesizer: synthesizer(font)?, notes, held: Vec::with_capacity(256) };
        Some((Self::new(SynthSource::Notes(player)), sender))
    }

    fn new(source: SynthSource) -> Self {
        Self { source, block: [[0.0; BLOCK_SAMPLES]; 2], next: BLOCK_SAMPLES }
    }
}

fn synthesizer(font: &Arc<SoundFont>) -> Option<Synthesizer> {
    Synthesizer::new(font, &SynthesizerSettings::new(SAMPLE_RATE)).ok()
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
        while let Ok(note) = self.notes.try_recv() {
            self.press(&note);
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

impl FrameSource for SynthSound {
    fn sample_rate(&self) -> u32 {
        SAMPLE_RATE.cast_unsigned()
    }

    fn next_frame(&mut self) -> Option<Frame> {
        let [left, right] = &mut self.block;
        if self.next == BLOCK_SAMPLES {
            match &mut self.source {
                SynthSource::Notes(player) => player.render(left, right),
                SynthSource::File { seconds_left, .. } if *seconds_left <= 0.0 => return None,
                SynthSource::File { sequencer, seconds_left } => {
                    sequencer.render(left, right);
                    *seconds_left -= BLOCK_SECONDS;
                }
            }
            self.next = 0;
        }
        self.next += 1;
        Some(Frame::new(left[self.next - 1], right[self.next - 1]))
    }
}
