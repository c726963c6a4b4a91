//! MIDI files and single notes, as sounds for the mixer.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use rustysynth::{MidiFile, MidiFileSequencer, SoundFont, Synthesizer, SynthesizerSettings};

/// The synthesiser runs at one rate, and is resampled to the device's, which can change.
const RATE: i32 = 44_100;
const BLOCK: usize = 64;
const BLOCK_SECONDS: f32 = BLOCK as f32 / RATE as f32;
const DRUM_CHANNEL: i32 = 9;
const PROGRAM_CHANGE: i32 = 0xc0;
/// How long the last notes of a piece may ring on.
const TAIL_SECONDS: f32 = 2.0;

pub(super) struct Note {
    pub instrument: Option<u8>,
    pub key: u8,
    pub volume: f32,
    pub seconds: f32,
}

enum Source {
    Piece { sequencer: MidiFileSequencer, seconds_left: f32 },
    Keyboard(Keyboard),
}

struct Keyboard {
    synthesizer: Synthesizer,
    notes: Receiver<Note>,
    /// Channel, key and the seconds until it is let go.
    held: Vec<(i32, i32, f32)>,
    is_unplugged: bool,
}

pub(super) struct Synthesised {
    source: Source,
    block: [[f32; BLOCK]; 2],
    /// The next sample of the block to be taken.
    next: usize,
    /// The two samples around the present moment, and how far it is between them.
    around: [Frame; 2],
    phase: f64,
}

impl Synthesised {
    pub fn piece(font: &Arc<SoundFont>, midi: &Arc<MidiFile>, repeats: bool, volume: f32) -> Option<Self> {
        let mut sequencer = MidiFileSequencer::new(synthesizer(font, volume)?);
        sequencer.play(midi, repeats);
        let seconds_left = if repeats { f32::INFINITY } else { midi.get_length() as f32 + TAIL_SECONDS };
        Some(Self::new(Source::Piece { sequencer, seconds_left }))
    }

    /// It plays for as long as the sender lives.
    pub fn keyboard(font: &Arc<SoundFont>) -> Option<(Self, Sender<Note>)> {
        let (sender, notes) = channel();
        let keyboard = Keyboard {
            synthesizer: synthesizer(font, 1.0)?,
            notes,
            held: Vec::with_capacity(256),
            is_unplugged: false,
        };
        Some((Self::new(Source::Keyboard(keyboard)), sender))
    }

    fn new(source: Source) -> Self {
        Self { source, block: [[0.0; BLOCK]; 2], next: BLOCK, around: [Frame::ZERO; 2], phase: 0.0 }
    }

    fn next_sample(&mut self) -> Frame {
        let [left, right] = &mut self.block;
        if self.next == BLOCK {
            self.next = 0;
            match &mut self.source {
                Source::Keyboard(keyboard) => keyboard.render(left, right),
                Source::Piece { sequencer, seconds_left } => {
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
    let mut synthesizer = Synthesizer::new(font, &SynthesizerSettings::new(RATE)).ok()?;
    synthesizer.set_master_volume(synthesizer.get_master_volume() * volume);
    Some(synthesizer)
}

impl Keyboard {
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
                Err(error) => break self.is_unplugged = error == TryRecvError::Disconnected,
            }
        }
        self.synthesizer.render(left, right);
    }

    fn press(&mut self, note: &Note) {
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

impl Sound for Synthesised {
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info<'_>) {
        for frame in out {
            self.phase += dt * f64::from(RATE);
            while self.phase >= 1.0 {
                self.phase -= 1.0;
                self.around = [self.around[1], self.next_sample()];
            }
            *frame = self.around[0] + (self.around[1] - self.around[0]) * self.phase as f32;
        }
    }

    fn finished(&self) -> bool {
        match &self.source {
            Source::Piece { seconds_left, .. } => *seconds_left <= 0.0,
            Source::Keyboard(keyboard) => keyboard.is_unplugged,
        }
    }
}

impl SoundData for Synthesised {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
