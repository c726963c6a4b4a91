//! Where a sequence is, and which stretches of it an update passes over. All times are in beats.

use weft_data::motion::{Looping, Sequence};
use weft_derive::Field;

use crate::motion::time::{MAX_BEATS, beat_of, seconds_at};

/// Only a loop that is a thousand times shorter than an update has more.
const MAX_PASSES: usize = 1000;

#[derive(Field, Clone, Copy)]
pub(super) struct Playhead {
    #[field(min = 0.0, max = MAX_BEATS)]
    pub beat: i64,
    pub is_backwards: bool,
    /// The keys at `beat` have yet to fire.
    pub is_fresh: bool,
}

/// One stretch in one direction.
#[derive(Clone, Copy)]
pub(super) struct SequencePass {
    pub from: i64,
    pub to: i64,
    pub is_backwards: bool,
    /// Whether the keys at `from` are a part of it. Those at `to` always are.
    pub includes_start: bool,
}

/// What one update has done to a playhead.
#[derive(Default)]
pub(super) struct PlayheadMove {
    pub passes: Vec<SequencePass>,
    pub has_ended: bool,
    /// It has gone from one end to the other without passing through.
    pub has_jumped: bool,
    /// There were more than the limit of passes, and whole loops were left out.
    pub is_cut_short: bool,
}

impl SequencePass {
    /// The items of a list, ordered by `time`, that lie in this stretch.
    pub fn among<K>(self, keys: &[K], time: impl Fn(&K) -> f32) -> &[K] {
        let skipped = i64::from(!self.includes_start);
        let (first, last) =
            if self.is_backwards { (self.to, self.from - skipped) } else { (self.from + skipped, self.to) };
        let start = keys.partition_point(|key| beat_of(time(key)) < first);
        let end = keys.partition_point(|key| beat_of(time(key)) <= last);
        keys.get(start..end).unwrap_or_default()
    }
}

impl Playhead {
    pub fn at_start(sequence: &Sequence, is_backwards: bool) -> Self {
        Self { beat: if is_backwards { beat_of(sequence.length) } else { 0 }, is_backwards, is_fresh: true }
    }

    /// The time in seconds. At the end it is exactly the length.
    pub fn time(self, sequence: &Sequence) -> f32 {
        if self.beat >= beat_of(sequence.length) { sequence.length } else { seconds_at(self.beat) }
    }

    pub fn advance(&mut self, sequence: &Sequence, mut beats: i64) -> PlayheadMove {
        let length = beat_of(sequence.length);
        let mut moved = PlayheadMove::default();
        loop {
            let pass = self.pass(length, beats);
            beats -= (pass.to - pass.from).abs();
            moved.passes.push(pass);
            if self.beat != if self.is_backwards { 0 } else { length } {
                return moved;
            }
            match sequence.looping {
                Looping::Loop if length > 0 => {
                    *self = Self::at_start(sequence, self.is_backwards);
                    moved.has_jumped = true;
                }
                Looping::PingPong if length > 0 => self.is_backwards = !self.is_backwards,
                _ => return PlayheadMove { has_ended: true, ..moved },
            }
            if moved.passes.len() == MAX_PASSES && beats >= 2 * length {
                beats %= 2 * length;
                moved.is_cut_short = true;
            }
        }
    }

    /// Goes to the end that it is heading for, and ends there even in a loop.
    pub fn skip(&mut self, sequence: &Sequence) -> PlayheadMove {
        let pass = self.pass(beat_of(sequence.length), i64::MAX);
        PlayheadMove { passes: vec![pass], has_ended: true, has_jumped: true, is_cut_short: false }
    }

    /// Moves on by `beats`, or to the end if that is nearer.
    fn pass(&mut self, length: i64, beats: i64) -> SequencePass {
        // A reload may have made the sequence shorter.
        let from = self.beat.min(length);
        self.beat = if self.is_backwards { from - beats.min(from) } else { from + beats.min(length - from) };
        let includes_start = std::mem::take(&mut self.is_fresh);
        SequencePass { from, to: self.beat, is_backwards: self.is_backwards, includes_start }
    }
}
