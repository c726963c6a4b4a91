//! Reads the files of keyframes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_data::motion::{
    Easing, FieldTrack, HoldKey, KeyCurve, MessageKey, Sequence, SequenceTrack, SoundKey, TrackKeys, TrackKind,
    TrackTarget, ValueKey, animated_field, offset, typed,
};
use weft_data::schema::{AssetKind, Field, FieldSchema, FieldType, Name, Record, Schemas, Value, is_valid_name};

use crate::diagnostic::{Diagnostic, suggestion};
use crate::files::ProjectFile;
use crate::resolve::entities::is_valid_id;
use crate::resolve::index::ProjectIndex;
use crate::resolve::reader::ValueReader;

/// A sequence, with the file that it was read from and what is wrong with that.
#[derive(Clone)]
pub(crate) struct SequenceFile {
    pub sequence: Arc<Sequence>,
    pub diagnostics: Vec<Diagnostic>,
    file: Arc<ProjectFile>,
}

/// Every sequence, by path. `previous` must have been read with the same names, schemas and input actions.
pub(crate) fn read_sequences(
    index: &ProjectIndex,
    schemas: &Schemas,
    actions: &[&Name],
    previous: Option<&BTreeMap<Name, SequenceFile>>,
) -> BTreeMap<Name, SequenceFile> {
    let read = |(path, file): (&Name, &Arc<ProjectFile>)| {
        if let Some(old) = previous.and_then(|old| old.get(path)).filter(|old| Arc::ptr_eq(&old.file, file)) {
            return (path.clone(), old.clone());
        }
        let mut reader = ValueReader::new(file, index);
        let mut reading = SequenceReading { schemas, actions, length: None, ids: BTreeSet::new() };
        let sequence = Arc::new(reading.file(&mut reader));
        (path.clone(), SequenceFile { sequence, diagnostics: reader.finish(), file: file.clone() })
    };
    index.assets.iter().filter(|(path, _)| AssetKind::Sequence.accepts(path)).map(read).collect()
}

/// What reading one part of a file needs to know of the others.
struct SequenceReading<'a> {
    schemas: &'a Schemas,
    /// The game's input actions.
    actions: &'a [&'a Name],
    /// If the file gives one.
    length: Option<f32>,
    ids: BTreeSet<Name>,
}

impl SequenceReading<'_> {
    fn file(&mut self, reader: &mut ValueReader<'_>) -> Sequence {
        let root = reader.root(&["length", "loop", "tracks"]);
        self.length = reader.member(&root, "length", |reader, length| read_seconds(reader, "length", length));
        let looping = reader.member(&root, "loop", ValueReader::parse).unwrap_or_default();
        let tracks = reader.member(&root, "tracks", |reader, tracks| match tracks.as_list().map_or(0, <[_]>::len) {
            count if count > Sequence::MAX_TRACKS => {
                reader.fail(format!("a sequence has at most {} tracks, and this has {count}", Sequence::MAX_TRACKS))
            }
            _ => reader.items(tracks, |reader, track| self.track(reader, track)),
        });
        let tracks = tracks.unwrap_or_default();
        let to_last_key = || tracks.iter().map(end_of).fold(0.0, f32::max).min(Sequence::MAX_SECONDS);
        let length = self.length.unwrap_or_else(to_last_key);
        let holds_nothing = |track: &&SequenceTrack| match &track.keys {
            TrackKeys::HoldInput(keys) => keys.iter().any(|key| key.seconds == 0.0 && key.time == length),
            _ => false,
        };
        for track in tracks.iter().filter(holds_nothing) {
            let text = format!("a key of `{}` holds nothing, since it has no `seconds` and lies at the end", track.id);
            reader.at("tracks", |reader| reader.warn_at_key(text));
        }
        Sequence { length, looping, tracks }
    }

    fn track(&mut self, reader: &mut ValueReader<'_>, written: &Value) -> Option<SequenceTrack> {
        let record = reader.record(written)?;
        let id = self.id(reader, record)?;
        let kind = member_or_default(reader, record, "kind", |reader, kind| reader.parse::<TrackKind>(kind))?;
        let own_keys: &[&str] = if kind == TrackKind::Field { &["field", "relative"] } else { &[] };
        reader.check_keys(record, &[&["id", "kind", "target", "enabled", "keys", "doc"], own_keys].concat());
        let target = member_or_default(reader, record, "target", |reader, target| self.target(reader, target));
        let enabled = reader.member(record, "enabled", ValueReader::parse).unwrap_or(true);
        let keys = match kind {
            TrackKind::Field => TrackKeys::Field(Box::new(self.field_track(reader, record)?)),
            TrackKind::Message => TrackKeys::Message(self.keys(reader, record, read_message_key)),
            TrackKind::Sound => TrackKeys::Sound(self.keys(reader, record, read_sound_key)),
            TrackKind::HoldInput => {
                TrackKeys::HoldInput(self.keys(reader, record, |reader, key, _| self.hold_key(reader, key)))
            }
        };
        Some(SequenceTrack { id, enabled, target: target?, keys })
    }

    fn id(&mut self, reader: &mut ValueReader<'_>, track: &Record) -> Option<Name> {
        if track.get("id").is_none() {
            return reader.fail("this track needs an `id`, which no other track of the file has");
        }
        reader.member(track, "id", |reader, id| match reader.text(id)? {
            id if self.ids.insert(id.clone()) => Some(id),
            id => reader.fail(format!("another track of this file has the id `{id}`")),
        })
    }

    fn target(&self, reader: &mut ValueReader<'_>, written: &Value) -> Option<TrackTarget> {
        let Some(target) = TrackTarget::from_value(written) else {
            let near = written.as_text().map(|word| suggestion(word, TrackTarget::WORDS)).unwrap_or_default();
            return reader.fail(format!(
                "a target is `this`, `parent`, `hero`, `camera` or `game`, or an object with one name under `child`, \
                `link`, `actor` or `id`{near}"
            ));
        };
        match &target {
            TrackTarget::Child(name) | TrackTarget::Id(name) if !name.split('/').all(is_valid_id) => {
                reader.fail(format!("`{name}` cannot name an entity; use letters, digits, `_` and `-`"))
            }
            TrackTarget::Link(path) => reader.at("link", |reader| match animated_field(self.schemas, path) {
                Ok((field, path)) if field.ty == FieldType::Entity => Some(TrackTarget::Link(path.into())),
                Ok(_) => reader.fail(format!("`{path}` is no link to an entity")),
                Err(cause) => reader.fail(cause.to_string()),
            }),
            _ => Some(target),
        }
    }

    fn field_track(&self, reader: &mut ValueReader<'_>, track: &Record) -> Option<FieldTrack> {
        if track.get("field").is_none() {
            return reader.fail("this track needs a `field`, such as `transform.position`, or another `kind`");
        }
        let (schema, path) = reader.member(track, "field", |reader, path| {
            animated_field(self.schemas, &reader.text(path)?).map_err(|cause| reader.error(cause.to_string())).ok()
        })?;
        let relative = reader.member(track, "relative", ValueReader::parse).unwrap_or(false);
        if relative && !matches!(schema.ty, FieldType::Int | FieldType::Float | FieldType::Vec2 | FieldType::Any) {
            let text = format!("only a number or a vector can be relative, and `{path}` is neither");
            return reader.at("relative", |reader| reader.fail(text));
        }
        // An offset may lie outside the range of the value that it is added to.
        let of_keys = if relative { FieldSchema { min: None, max: None, ..schema.clone() } } else { schema.clone() };
        let keys = self.keys(reader, track, |reader, key, time| {
            reader.check_keys(key, &["time", "value", "ease", "doc"]);
            let ease = reader.member(key, "ease", read_curve).unwrap_or_default();
            let value = member_or_default(reader, key, "value", |reader, value| {
                read_key_value(reader, &of_keys, relative, value).map(Some)
            })?;
            Some(ValueKey { time, value, ease })
        });
        Some(FieldTrack { path: path.into(), schema, relative, keys })
    }

    /// The valid keys of a track, ordered by time. `read` is given each key with its time.
    fn keys<K>(
        &self,
        reader: &mut ValueReader<'_>,
        track: &Record,
        read: impl Fn(&mut ValueReader<'_>, &Record, f32) -> Option<K>,
    ) -> Vec<K> {
        let timed = |reader: &mut ValueReader<'_>, written: &Value| {
            let key = reader.record(written)?;
            if key.get("time").is_none() {
                return reader.fail("this key needs a `time`, in seconds");
            }
            let time = reader.member(key, "time", |reader, time| read_seconds(reader, "time", time))?;
            if let Some(length) = self.length.filter(|&length| time > length) {
                let text = format!("this key is never reached, since the sequence ends at {length} s");
                reader.at("time", |reader| reader.warn_at_key(text));
            }
            Some((time, read(reader, key, time)?))
        };
        let mut keys = reader.member(track, "keys", |reader, keys| reader.items(keys, timed)).unwrap_or_default();
        keys.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        keys.into_iter().map(|(_, key)| key).collect()
    }

    fn hold_key(&self, reader: &mut ValueReader<'_>, written: &Record) -> Option<HoldKey> {
        let key: HoldKey = read_by_schema(reader, written)?;
        for (index, action) in key.except.iter().enumerate() {
            if !self.actions.contains(&action) {
                let text = format!("there is no input action `{action}`{}", suggestion(action, self.actions));
                reader.at("except", |reader| reader.at(index, |reader| reader.warn_at_key(text)));
            }
        }
        Some(key)
    }
}

/// The default if the member is absent, and `None` if it is wrong.
fn member_or_default<T: Default>(
    reader: &mut ValueReader<'_>,
    record: &Record,
    key: &str,
    read: impl FnOnce(&mut ValueReader<'_>, &Value) -> Option<T>,
) -> Option<T> {
    record.get(key).map_or_else(|| Some(T::default()), |value| reader.at(key, |reader| read(reader, value)))
}

fn end_of(track: &SequenceTrack) -> f32 {
    match &track.keys {
        TrackKeys::HoldInput(keys) => keys.iter().map(|key| key.time + key.seconds).fold(0.0, f32::max),
        keys => keys.times().pop().unwrap_or_default(),
    }
}

fn read_seconds(reader: &mut ValueReader<'_>, name: &str, written: &Value) -> Option<f32> {
    // The sum turns -0 into 0.
    reader.parse_bounded::<f32>(name, written, 0.0, Sequence::MAX_SECONDS.into()).map(|seconds| seconds + 0.0)
}

fn read_key_value(reader: &mut ValueReader<'_>, field: &FieldSchema, relative: bool, written: &Value) -> Option<Value> {
    let value = reader.value(field, written, &field.default)?;
    let value = if field.ty == FieldType::Any { typed(&value) } else { value };
    if relative && offset(&value, &value).is_none() {
        return reader.expected("a number or a vector, since the track is relative", written);
    }
    Some(value)
}

fn read_curve(reader: &mut ValueReader<'_>, written: &Value) -> Option<KeyCurve> {
    const MAX_HANDLE_HEIGHT: f64 = 1000.0;
    let Some(numbers) = written.as_list() else { return reader.parse::<Easing>(written).map(KeyCurve::Named) };
    if numbers.len() != 4 {
        return reader.expected("the name of an easing, or a curve's handles as [x1, y1, x2, y2]", written);
    }
    let mut handles = [0.0; 4];
    for (index, name) in ["x1", "y1", "x2", "y2"].into_iter().enumerate() {
        let (min, max) = if name.starts_with('x') { (0.0, 1.0) } else { (-MAX_HANDLE_HEIGHT, MAX_HANDLE_HEIGHT) };
        handles[index] = reader.at(index, |reader| reader.parse_bounded(name, &numbers[index], min, max))?;
    }
    Some(KeyCurve::Bezier(handles))
}

fn read_by_schema<K: Field + Default>(reader: &mut ValueReader<'_>, written: &Record) -> Option<K> {
    let (FieldType::Record(fields), Value::Record(mut values)) = (K::field_type(), K::default().to_value()) else {
        return None;
    };
    reader.overlay("key", &fields, written, &mut values);
    K::from_value(&Value::Record(values))
}

fn read_message_key(reader: &mut ValueReader<'_>, written: &Record, _time: f32) -> Option<MessageKey> {
    let key: MessageKey = read_by_schema(reader, written)?;
    if key.data != Value::Null && key.data.as_record().is_none() {
        reader.at("data", |reader| reader.error("`data` needs values with names, such as an `amount` of 3"));
    }
    if key.message.is_empty() {
        reader.warn_at_key("this key sends nothing, since it names no `message`");
    } else if !is_valid_name(&key.message) {
        let text = format!("`{}` cannot name a message; use small letters, digits and `_`", key.message);
        reader.at("message", |reader| reader.error(text));
    }
    Some(key)
}

fn read_sound_key(reader: &mut ValueReader<'_>, written: &Record, _time: f32) -> Option<SoundKey> {
    if written.get("sound").is_none_or(|sound| *sound == Value::Null) {
        reader.warn_at_key("this key plays nothing, since it names no `sound`");
    }
    read_by_schema(reader, written)
}
