//! A sequence's tracks in the order of their file, with the faulty ones that the engine leaves out.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_engine::content::PathSegment;
use weft_engine::motion::{
    Easing, FieldTrack, KeyCurve, Sequence, TrackKeys, TrackKind, TrackTarget, difference, offset, typed,
};
use weft_engine::prelude::*;

use super::rest::RestWorld;
use crate::document::model::{EditSubject, Model};

/// Keys, each by the index of its track and its index there.
pub type KeySet = BTreeSet<(usize, usize)>;

/// A time as files get it: in whole milliseconds, and within the greatest length.
pub fn rounded_time(time: f32) -> f32 {
    if time > 0.0 { ((f64::from(time.min(Sequence::MAX_SECONDS)) * 1000.0).round() / 1000.0) as f32 } else { 0.0 }
}

/// Whether two times round to one.
pub fn is_same_time(one: f32, other: f32) -> bool {
    rounded_time(one) == rounded_time(other)
}

/// One version of a sequence, as one entity would play it.
pub struct ListedSequence {
    pub path: Name,
    /// The path of its file, which may lie in an add-on.
    pub file: Name,
    /// What the engine makes of it.
    pub played: Sequence,
    /// The length, if the file gives one.
    pub written_length: Option<f32>,
    pub is_readable: bool,
    /// The entity that it is previewed on, if that exists.
    pub owner: Option<EditSubject>,
    pub tracks: Vec<ListedTrack>,
}

/// What a track acts on.
#[derive(Clone, PartialEq)]
pub struct TrackHeading {
    pub kind: TrackKind,
    pub target: TrackTarget,
    /// Of its field. Empty for the other kinds.
    pub path: Name,
    pub is_relative: bool,
}

/// One track.
pub struct ListedTrack {
    pub heading: TrackHeading,
    pub is_enabled: bool,
    /// Ordered by time.
    pub keys: Vec<ListedKey>,
    /// What the engine makes of a valid track of a field.
    pub field: Option<FieldTrack>,
    /// The id of its target.
    pub entity: Option<Name>,
    /// The target's value before the sequence plays.
    pub rest: Option<Value>,
    /// Why the track, or one of its keys, does nothing.
    pub problem: Option<String>,
}

/// One key.
pub struct ListedKey {
    pub time: f32,
    pub ease: KeyCurve,
    pub written: Value,
    /// From it to the end of the sequence.
    seconds_left: f32,
}

impl ListedSequence {
    /// `None` if the project has no such file.
    pub fn read(model: &Model, path: &Name, rest: Option<&RestWorld>) -> Option<Arc<Self>> {
        let file = model.asset(path)?;
        let root = file.document().map(|document| document.head());
        let played = model.sequence(path).map(|played| Sequence::clone(played)).unwrap_or_default();
        let rest = rest.filter(|rest| model.spec(&rest.owner).is_some());
        let written = root.and_then(|root| root.get("tracks")?.as_list()).unwrap_or_default();
        let problems: Vec<_> = model.diagnostics.iter().filter(|problem| problem.file == *file.path()).collect();
        let tracks = written.iter().take(Sequence::MAX_TRACKS).enumerate().map(|(index, written)| {
            let mut track = ListedTrack::read(written, &played, rest);
            for key in &mut track.keys {
                key.seconds_left = played.length - key.time;
            }
            let is_own = |problem: &&&Diagnostic| problem.path.get(1) == Some(&PathSegment::Index(index));
            let of_file = problems.iter().find(is_own).map(|problem| sentence(&problem.text));
            track.problem = rest.and_then(|rest| track.missing_part(model, &rest.owner)).or(of_file);
            track
        });
        Some(Arc::new(Self {
            path: path.clone(),
            file: file.path().clone(),
            written_length: root.and_then(|root| root.get("length")?.as_number()).map(|length| length as f32),
            is_readable: file.syntax_errors().is_empty() && root.is_some_and(|root| root.as_record().is_some()),
            owner: rest.map(|rest| rest.owner.clone()),
            tracks: tracks.collect(),
            played,
        }))
    }

    /// In seconds.
    pub fn length(&self) -> f32 {
        self.played.length
    }

    /// One key with its track.
    pub fn key(&self, (track, key): (usize, usize)) -> Option<(&ListedTrack, &ListedKey)> {
        let track = self.tracks.get(track)?;
        Some((track, track.keys.get(key)?))
    }

    /// Every key of some tracks.
    pub fn keys_of(&self, tracks: impl IntoIterator<Item = usize>) -> KeySet {
        let count = |track: usize| self.tracks.get(track).map_or(0, |track| track.keys.len());
        tracks.into_iter().flat_map(|track| (0..count(track)).map(move |key| (track, key))).collect()
    }

    /// The times of the first and the last of some keys.
    pub fn span_of(&self, keys: &KeySet) -> Option<(f32, f32)> {
        let times = keys.iter().filter_map(|key| self.key(*key)).map(|(_, key)| (key.time, key.time));
        times.reduce(|(first, last), (time, _)| (first.min(time), last.max(time)))
    }

    /// The tracks that are on and write a field of an entity or a part of it, each with its index.
    pub fn writers<'a>(
        &'a self,
        id: &'a str,
        schema: &'a Schema,
        field: &'a str,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a ListedTrack)> {
        self.tracks.iter().enumerate().filter(move |(_, track)| {
            let mut steps = track.heading.path.split('.');
            track.is_enabled
                && track.rest.is_some()
                && track.entity.as_deref() == Some(id)
                && steps.next().is_some_and(|component| schema.serves_as(component))
                && steps.next() == Some(field)
        })
    }
}

impl TrackHeading {
    /// A track of absolute values.
    pub fn of_field(target: TrackTarget, path: &str) -> Self {
        Self { kind: TrackKind::Field, target, path: path.into(), is_relative: false }
    }

    pub(super) fn read(track: &Value) -> Self {
        Self {
            kind: track.get("kind").and_then(TrackKind::from_value).unwrap_or(TrackKind::Field),
            target: track.get("target").and_then(TrackTarget::from_value).unwrap_or_default(),
            path: track.get("field").and_then(Value::as_text).unwrap_or_default().into(),
            is_relative: track.get("relative") == Some(&Value::Bool(true)),
        }
    }

    /// Adds the members that differ from their defaults.
    pub(super) fn write(&self, track: &mut Record) {
        if self.kind != TrackKind::Field {
            track.set("kind", self.kind.to_value());
        }
        if self.target != TrackTarget::This {
            track.set("target", self.target.to_value());
        }
        if self.kind == TrackKind::Field {
            track.set("field", Value::Text(self.path.clone()));
        }
        if self.is_relative {
            track.set("relative", Value::Bool(true));
        }
    }

    /// What the track is called.
    pub fn title(&self) -> &str {
        match self.kind {
            TrackKind::Field if self.path.is_empty() => "no field",
            TrackKind::Field => &self.path,
            TrackKind::Message => "messages",
            TrackKind::Sound => "sounds",
            TrackKind::HoldInput => "held input",
        }
    }

    /// How the track names its target, in a designer's words.
    pub fn target_words(&self) -> String {
        match &self.target {
            TrackTarget::This => "itself".into(),
            TrackTarget::Parent => "its parent".into(),
            TrackTarget::Hero => "the hero".into(),
            TrackTarget::Camera => "the camera".into(),
            TrackTarget::Game => "the game".into(),
            TrackTarget::Child(name) => format!("its child {name}"),
            TrackTarget::Link(path) => format!("its {path}"),
            TrackTarget::Actor(role) => format!("the role {role}"),
            TrackTarget::Id(id) => id.to_string(),
        }
    }
}

impl ListedTrack {
    fn read(written: &Value, played: &Sequence, rest: Option<&RestWorld>) -> Self {
        let mut heading = TrackHeading::read(written);
        let played = written.get("id").and_then(Value::as_text).and_then(|id| played.track(id));
        let field = match played.map(|track| &track.keys) {
            Some(TrackKeys::Field(field)) if heading.kind == TrackKind::Field => Some(FieldTrack::clone(field)),
            _ => None,
        };
        if let Some(field) = &field {
            heading.path = field.path.clone();
        }
        let listed = written.get("keys").and_then(Value::as_list).unwrap_or_default();
        let mut keys: Vec<_> = listed.iter().map(ListedKey::read).collect();
        keys.sort_by(|one, other| one.time.total_cmp(&other.time));
        let entity = rest.and_then(|rest| rest.resolve(&heading.target));
        let value = rest.zip(entity.as_ref()).zip(field.as_ref()).and_then(|((rest, id), field)| {
            let value = rest.value(id, &field.path)?;
            Some(if field.schema.ty == FieldType::Any { typed(&value) } else { value })
        });
        let is_enabled = written.get("enabled") != Some(&Value::Bool(false));
        Self { heading, is_enabled, keys, field, entity, rest: value, problem: None }
    }

    /// What the owner's scope lacks for this track.
    fn missing_part(&self, model: &Model, owner: &EditSubject) -> Option<String> {
        let name = model.label(owner);
        let Some(id) = &self.entity else {
            return Some(match &self.heading.target {
                TrackTarget::Parent => format!("{name} has no parent"),
                TrackTarget::Child(child) => format!("{name} has no child called {child}"),
                TrackTarget::Link(path) => format!("The {path} of {name} links to nothing"),
                TrackTarget::Actor(role) => format!("No actor of {name} has the role {role}"),
                TrackTarget::Hero => format!("There is no hero in {}", owner.scope),
                TrackTarget::Camera => format!("There is no camera in {}", owner.scope),
                _ => format!("There is no entity called {} in {}", self.heading.target_words(), owner.scope),
            });
        };
        let lacks_field = self.field.is_some() && self.rest.is_none();
        lacks_field.then(|| format!("{} has no {}", model.label(&owner.scope.subject(id)), self.heading.path))
    }

    /// The value that the field starts from. With no target, it is the default, or zero for a relative track.
    fn start(&self) -> Option<Value> {
        let schema = &self.field.as_ref()?.schema;
        let stand_in = || if self.heading.is_relative { schema.ty.zero() } else { schema.default.clone() };
        Some(self.rest.clone().unwrap_or_else(stand_in))
    }

    /// The field's value at a time.
    pub fn value_at(&self, time: f32) -> Option<Value> {
        Some(self.field.as_ref()?.value_at(time, &self.start()?))
    }

    /// The schema of what the keys hold. An offset may lie outside the field's range.
    pub fn key_schema(&self) -> Option<FieldSchema> {
        let schema = self.field.as_ref()?.schema.clone();
        Some(if self.heading.is_relative { FieldSchema { min: None, max: None, ..schema } } else { schema })
    }

    /// What a key holds, of the field's type: for a relative track, an offset.
    pub fn held_by(&self, key: &ListedKey) -> Option<Value> {
        let schema = self.key_schema()?;
        match key.written.get("value") {
            Some(value) if schema.ty == FieldType::Any => Some(typed(value)),
            Some(value) => schema.convert(value),
            None => Some(self.held_for(&self.start()?)),
        }
    }

    /// The value that a key gives the field.
    pub fn value_of(&self, key: &ListedKey) -> Option<Value> {
        let held = self.held_by(key)?;
        if self.heading.is_relative { offset(&self.start()?, &held) } else { Some(held) }
    }

    /// What a key must hold to give the field `value`.
    pub fn held_for(&self, value: &Value) -> Value {
        let offset = self.start().filter(|_| self.heading.is_relative).and_then(|start| difference(&start, value));
        // Subtraction leaves noise in the last digits.
        let tidy = |number: f32| ((f64::from(number) * 1e4).round() / 1e4) as f32;
        match offset {
            Some(Value::Float(number)) => Value::Float(tidy(number)),
            Some(Value::Vec2(vector)) => Value::Vec2(vector.map(tidy)),
            offset => offset.unwrap_or_else(|| value.clone()),
        }
    }

    /// The index of the key that counts at a time, if one lies there.
    pub fn key_at(&self, time: f32) -> Option<usize> {
        self.keys.iter().rposition(|key| is_same_time(key.time, time))
    }

    /// The steps from the field down to the part that the track writes.
    pub fn parts(&self) -> Vec<&str> {
        self.heading.path.split('.').skip(2).collect()
    }
}

impl ListedKey {
    fn read(written: &Value) -> Self {
        let ease = match written.get("ease") {
            Some(Value::List(items)) => {
                let numbers: Vec<_> = items.iter().filter_map(Value::as_number).map(|number| number as f32).collect();
                <[f32; 4]>::try_from(numbers).ok().map(KeyCurve::Bezier)
            }
            ease => ease.and_then(Easing::from_value).map(KeyCurve::Named),
        };
        Self { time: time_of(written), ease: ease.unwrap_or_default(), written: written.clone(), seconds_left: 0.0 }
    }

    /// For how long a key of held input holds it.
    pub fn seconds(&self) -> f32 {
        let written = self.written.get("seconds").and_then(Value::as_number).filter(|&seconds| seconds > 0.0);
        rounded_time(written.map_or(self.seconds_left, |seconds| seconds as f32))
    }
}

pub(super) fn time_of(key: &Value) -> f32 {
    key.get("time").and_then(Value::as_number).map_or(0.0, |time| (time as f32).clamp(0.0, Sequence::MAX_SECONDS))
}

/// A message of the engine with a capital, and without its backticks.
fn sentence(text: &str) -> String {
    let mut letters = text.chars().filter(|letter| *letter != '`');
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
