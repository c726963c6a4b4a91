//! A file of keyframes, as it was read, and the value of a track at a time.

use weft_derive::Field;

use super::blend::{blend, is_blendable, offset};
use super::curve::KeyCurve;
use super::target::TrackTarget;
use crate::schema::{FieldSchema, Name, SoundPath, Value};

/// Tracks of keys over one span of time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sequence {
    /// In seconds.
    pub length: f32,
    /// What happens at the end.
    pub looping: Looping,
    /// In the order of the file. A track with an error that leaves it no meaning is left out.
    pub tracks: Vec<SequenceTrack>,
}

/// What a sequence does at its end.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looping {
    /// It stops.
    Once,
    /// It starts again.
    Loop,
    /// It turns round, and again at its start.
    PingPong,
}

/// What a track's keys do.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrackKind {
    /// They give a field values.
    Field,
    /// They send messages.
    Message,
    /// They play sounds.
    Sound,
    /// They hold the players' input.
    HoldInput,
}

/// One row of keys.
#[derive(Clone, Debug, PartialEq)]
pub struct SequenceTrack {
    /// No other track of the file has it.
    pub id: Name,
    /// When off, it does nothing.
    pub enabled: bool,
    /// Whose field it writes, or who gets its messages.
    pub target: TrackTarget,
    /// Ordered by time, and then as in the file.
    pub keys: TrackKeys,
}

/// The keys of a track, by its kind.
#[derive(Clone, Debug, PartialEq)]
pub enum TrackKeys {
    /// Values for a field.
    Field(Box<FieldTrack>),
    /// Messages to the target.
    Message(Vec<MessageKey>),
    /// Sounds.
    Sound(Vec<SoundKey>),
    /// Spans without the players' input.
    HoldInput(Vec<HoldKey>),
}

/// The values of one field over time.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldTrack {
    /// `component.field[.part]`, in current names.
    pub path: Name,
    /// Of the value at `path`.
    pub schema: FieldSchema,
    /// Whether the values are added to the field's value at the start.
    pub relative: bool,
    /// Ordered by time.
    pub keys: Vec<ValueKey>,
}

/// A field's value at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueKey {
    /// In seconds.
    pub time: f32,
    /// Of the field's type. `None` is the field's value at the start.
    pub value: Option<Value>,
    /// The shape of the way to the next key.
    pub ease: KeyCurve,
}

/// A message at a time.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct MessageKey {
    /// When it is sent.
    #[field(min = 0.0, max = Sequence::MAX_SECONDS, unit = "s")]
    pub time: f32,
    /// What it sends.
    #[field(hint = Message)]
    pub message: Name,
    /// Named values that go with it.
    pub data: Value,
}

/// A sound at a time.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct SoundKey {
    /// When it starts.
    #[field(min = 0.0, max = Sequence::MAX_SECONDS, unit = "s")]
    pub time: f32,
    /// What it plays.
    pub sound: SoundPath,
    /// 1 is as recorded.
    #[field(default = 1.0, min = 0.0, max = 4.0)]
    pub volume: f32,
    /// 2 is an octave higher, and twice as fast.
    #[field(default = 1.0, min = 0.125, max = 8.0)]
    pub pitch: f32,
}

/// A span in which the players' input is held.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct HoldKey {
    /// When it begins.
    #[field(min = 0.0, max = Sequence::MAX_SECONDS, unit = "s")]
    pub time: f32,
    /// How long it lasts. With 0, it lasts to the end of the sequence.
    #[field(min = 0.0, max = Sequence::MAX_SECONDS, unit = "s")]
    pub seconds: f32,
    /// The actions that still work.
    #[field(hint = Action)]
    pub except: Vec<Name>,
}

impl Sequence {
    /// The greatest length, which is a day.
    pub const MAX_SECONDS: f32 = 86_400.0;

    /// The most tracks in one file.
    pub const MAX_TRACKS: usize = 1000;

    /// The track with this id.
    pub fn track(&self, id: &str) -> Option<&SequenceTrack> {
        self.tracks.iter().find(|track| track.id == id)
    }

    /// The tracks that are on and write a field.
    pub fn field_tracks(&self) -> impl Iterator<Item = (&SequenceTrack, &FieldTrack)> {
        self.tracks.iter().filter(|track| track.enabled).filter_map(|track| match &track.keys {
            TrackKeys::Field(field) => Some((track, &**field)),
            _ => None,
        })
    }
}

impl TrackKeys {
    /// The track's kind.
    pub fn kind(&self) -> TrackKind {
        match self {
            Self::Field(_) => TrackKind::Field,
            Self::Message(_) => TrackKind::Message,
            Self::Sound(_) => TrackKind::Sound,
            Self::HoldInput(_) => TrackKind::HoldInput,
        }
    }

    /// The time of each key.
    pub fn times(&self) -> Vec<f32> {
        match self {
            Self::Field(field) => field.keys.iter().map(|key| key.time).collect(),
            Self::Message(keys) => keys.iter().map(|key| key.time).collect(),
            Self::Sound(keys) => keys.iter().map(|key| key.time).collect(),
            Self::HoldInput(keys) => keys.iter().map(|key| key.time).collect(),
        }
    }
}

impl FieldTrack {
    /// The field's value at `time`, if it was `start` when the sequence began. It is not yet held to the field's range.
    pub fn value_at(&self, time: f32, start: &Value) -> Value {
        let value_of = |key: &ValueKey| match &key.value {
            Some(value) if self.relative => offset(start, value).unwrap_or_else(|| start.clone()),
            Some(value) => value.clone(),
            None => start.clone(),
        };
        let next = self.keys.partition_point(|key| key.time <= time);
        match (next.checked_sub(1).map(|index| &self.keys[index]), self.keys.get(next)) {
            (Some(before), Some(after)) => {
                let (from, part) = (value_of(before), (time - before.time) / (after.time - before.time));
                blend(&from, &value_of(after), before.ease.at(part)).unwrap_or(from)
            }
            (Some(last), None) => value_of(last),
            (None, Some(first)) if is_blendable(start) => value_of(first),
            (None, _) => start.clone(),
        }
    }
}
