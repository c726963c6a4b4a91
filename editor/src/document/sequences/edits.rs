//! Edits of a sequence's tracks and keys. Those of keys start from a listed version, so each step of a drag starts
//! from the keys as they were at the press, and what it passes over is not lost.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::content::PathSegment;
use weft_engine::features::motion::Sequencer;
use weft_engine::motion::{KeyCurve, Sequence, TrackKind, TrackTarget};
use weft_engine::prelude::*;

use super::error::SequenceEditError;
use super::listed::{KeySet, ListedKey, ListedSequence, ListedTrack, TrackHeading, rounded_time, time_of};
use crate::document::edits::Draft;
use crate::document::error::{EditError, Edited};
use crate::document::mentions::SymbolKind;
use crate::document::model::{EditSubject, random_id, stem};
use crate::document::plain;

const NEW_LENGTH_SECONDS: i64 = 2;
const TRACK_KEY_ORDER: [&str; 7] = ["id", "kind", "target", "enabled", "field", "relative", "keys"];

/// What an edit does to a key.
#[derive(Clone, Copy, PartialEq)]
enum KeyFate {
    Kept,
    Changed,
    /// It is new at its time, where it takes the place of a field's other key.
    Placed,
}

/// Writes a member of a key, or with `None` removes it.
pub fn set_key_member(key: &mut Value, name: &str, value: Option<Value>) {
    let later: &[&str] = if name == "value" { &["ease"] } else { &[] };
    match value {
        Some(value) => plain::set_before(plain::record(key), name, value.to_plain(), later),
        None => drop(plain::record(key).remove(name)),
    }
}

/// A key of a field, as it is written.
pub fn value_key(time: f32, value: &Value) -> Value {
    Value::Record(Record::from([("time", Value::Float(rounded_time(time))), ("value", value.clone())])).to_plain()
}

fn path_of_track(track: usize) -> Vec<PathSegment> {
    vec!["tracks".into(), track.into()]
}

impl Draft {
    /// Makes an empty sequence that is named after `owner`, who plays it unless it has one already. Returns the path.
    pub fn create_sequence(&mut self, owner: &EditSubject) -> Edited<Name> {
        let label = self.model.label(owner);
        let letters = stem(&label).chars().take(40);
        let name: String = letters.map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
        let path_for = |number: usize| match number {
            1 => format!("assets/sequences/{name}.sequence.json"),
            _ => format!("assets/sequences/{name}_{number}.sequence.json"),
        };
        let is_free = |path: &String| self.model.check_new_name(&SymbolKind::Asset.named(path)).is_ok();
        let path = (1..=self.model.assets().len() + 2).map(path_for).find(is_free).unwrap_or_else(|| path_for(1));
        let root = Record::from([("length", Value::Int(NEW_LENGTH_SECONDS)), ("tracks", Value::List(List::default()))]);
        self.create(SymbolKind::Asset, &path, &path, root)?;
        let spec = self.model.spec(owner).unwrap_or_default();
        if spec.component(Sequencer::NAME).and_then(|record| record.get("sequence")?.as_text()).is_none() {
            self.set_field(owner, Sequencer::NAME, "sequence", path.as_str().into())?;
        }
        Ok(path.into())
    }

    /// Writes `length` or `loop`, or with `None` removes it.
    pub fn set_sequence_member(&mut self, sequence: &ListedSequence, name: &str, value: Option<Value>) -> Edited {
        let root = plain::record(self.at(&sequence.file, &[])?);
        match value {
            Some(value) => plain::set_before(root, name, value.to_plain(), &["loop", "tracks"]),
            None => drop(root.remove(name)),
        }
        Ok(())
    }

    /// `target` as a file can write it. An entity that it names by its index gets an id.
    pub fn stable_target(&mut self, sequence: &ListedSequence, target: &TrackTarget) -> Edited<TrackTarget> {
        Ok(match (target, &sequence.owner) {
            (TrackTarget::Id(id), Some(owner)) => TrackTarget::Id(self.ensure_id(&owner.scope.subject(id))?.id),
            _ => target.clone(),
        })
    }

    /// Adds a track at the end. Returns its index.
    pub fn add_track(&mut self, sequence: &ListedSequence, heading: &TrackHeading, keys: Vec<Value>) -> Edited<usize> {
        let heading = TrackHeading { target: self.stable_target(sequence, &heading.target)?, ..heading.clone() };
        let mut track = Record::from([("id", Value::Text(random_id()))]);
        heading.write(&mut track);
        self.lengthen(sequence, keys.iter())?;
        track.set("keys", Value::List(keys.into_iter().collect()));
        let tracks = plain::items(self.at(&sequence.file, &["tracks".into()])?);
        if tracks.len() >= Sequence::MAX_TRACKS {
            return Err(EditError::other(SequenceEditError::TooManyTracks));
        }
        tracks.push(Value::Record(track).to_plain());
        Ok(tracks.len() - 1)
    }

    /// Removes tracks with their keys.
    pub fn remove_tracks(&mut self, sequence: &ListedSequence, removed: &BTreeSet<usize>) -> Edited {
        let tracks = plain::items(self.at(&sequence.file, &["tracks".into()])?);
        let kept = std::mem::take(tracks).into_iter().enumerate().filter(|(index, _)| !removed.contains(index));
        tracks.extend(kept.map(|(_, track)| track));
        Ok(())
    }

    /// Writes a member of a track, or with `None` removes it.
    pub fn set_track_member(
        &mut self,
        sequence: &ListedSequence,
        track: usize,
        name: &str,
        value: Option<Value>,
    ) -> Edited {
        let track = plain::record(self.at(&sequence.file, &path_of_track(track))?);
        let later: Vec<_> = TRACK_KEY_ORDER.into_iter().skip_while(|known| *known != name).skip(1).collect();
        match value {
            Some(value) => plain::set_before(track, name, value.to_plain(), &later),
            None => drop(track.remove(name)),
        }
        Ok(())
    }

    /// Turns a track's values into offsets from the value at the start, or back. The preview looks as it did.
    pub fn set_relative(&mut self, sequence: &ListedSequence, index: usize, is_relative: bool) -> Edited {
        let Some(track) = sequence.tracks.get(index) else { return Ok(()) };
        let after = ListedTrack {
            heading: TrackHeading { is_relative, ..track.heading.clone() },
            is_enabled: true,
            keys: Vec::new(),
            field: track.field.clone(),
            entity: None,
            rest: track.rest.clone(),
            problem: None,
        };
        self.change_keys(sequence, &sequence.keys_of([index]), |_, key, written| {
            if let Some(value) = track.value_of(key).filter(|_| track.rest.is_some() && written.get("value").is_some())
            {
                set_key_member(written, "value", Some(after.held_for(&value)));
            }
        })?;
        self.set_track_member(sequence, index, "relative", is_relative.then_some(Value::Bool(true)))
    }

    /// Lets `change` rewrite each of `keys`. Returns where they are afterwards.
    pub fn change_keys(
        &mut self,
        sequence: &ListedSequence,
        keys: &KeySet,
        mut change: impl FnMut(&ListedTrack, &ListedKey, &mut Value),
    ) -> Edited<KeySet> {
        // An earlier step of a drag may have lengthened it.
        if sequence.written_length != self.length_so_far(sequence)? {
            self.set_sequence_member(sequence, "length", sequence.written_length.map(Value::Float))?;
        }
        let mut changed = KeySet::new();
        for (index, track) in tracks_with(sequence, keys) {
            let rewritten = track.keys.iter().enumerate().map(|(position, key)| {
                let mut written = key.written.clone();
                if !keys.contains(&(index, position)) {
                    return (written, KeyFate::Kept);
                }
                change(track, key, &mut written);
                let fate = if time_of(&written) == key.time { KeyFate::Changed } else { KeyFate::Placed };
                (written, fate)
            });
            changed.extend(self.write_keys(sequence, index, rewritten.collect())?);
        }
        Ok(changed)
    }

    /// Moves keys in time, by as much of `offset` as keeps the first from going before 0.
    pub fn move_keys(&mut self, sequence: &ListedSequence, keys: &KeySet, offset: f32) -> Edited<KeySet> {
        let offset = sequence.span_of(keys).map_or(0.0, |(first, _)| offset.max(-first));
        self.change_keys(sequence, keys, |_, key, written| key.shift(written, offset))
    }

    /// Adds written keys to the tracks with these indices. Returns where they are.
    pub fn add_keys(&mut self, sequence: &ListedSequence, new: Vec<(usize, Value)>) -> Edited<KeySet> {
        let mut by_track = BTreeMap::<usize, Vec<_>>::new();
        for (index, key) in new {
            by_track.entry(index).or_default().push((key, KeyFate::Placed));
        }
        let mut added = KeySet::new();
        for (index, new) in by_track {
            let Some(track) = sequence.tracks.get(index) else { continue };
            let old = track.keys.iter().map(|key| (key.written.clone(), KeyFate::Kept));
            added.extend(self.write_keys(sequence, index, old.chain(new).collect())?);
        }
        Ok(added)
    }

    /// Removes keys. Their tracks stay.
    pub fn remove_keys(&mut self, sequence: &ListedSequence, keys: &KeySet) -> Edited {
        for (index, track) in tracks_with(sequence, keys) {
            let kept = track.keys.iter().enumerate().filter(|(position, _)| !keys.contains(&(index, *position)));
            self.write_keys(sequence, index, kept.map(|(_, key)| (key.written.clone(), KeyFate::Kept)).collect())?;
        }
        Ok(())
    }

    /// Gives a field's track a value at a time, by a new key or the one that is there.
    pub fn key_value(&mut self, sequence: &ListedSequence, index: usize, time: f32, value: &Value) -> Edited<KeySet> {
        let Some(track) = sequence.tracks.get(index) else { return Ok(KeySet::new()) };
        let mut keys: Vec<_> = track.keys.iter().map(|key| (key.written.clone(), KeyFate::Kept)).collect();
        match track.key_at(time) {
            Some(position) => {
                set_key_member(&mut keys[position].0, "value", Some(track.held_for(value)));
                keys[position].1 = KeyFate::Changed;
            }
            None => keys.push((track.new_value_key(time, value), KeyFate::Placed)),
        }
        self.write_keys(sequence, index, keys)
    }

    fn write_keys(
        &mut self,
        sequence: &ListedSequence,
        index: usize,
        mut keys: Vec<(Value, KeyFate)>,
    ) -> Edited<KeySet> {
        let instant = |key: &Value| rounded_time(time_of(key)).to_bits();
        if sequence.tracks[index].heading.kind == TrackKind::Field {
            let placed = keys.iter().filter(|(_, fate)| *fate == KeyFate::Placed);
            let taken: BTreeSet<_> = placed.map(|(key, _)| instant(key)).collect();
            keys.retain(|(key, fate)| *fate != KeyFate::Kept || !taken.contains(&instant(key)));
        }
        keys.sort_by(|(one, _), (other, _)| time_of(one).total_cmp(&time_of(other)));
        let touched = || keys.iter().enumerate().filter(|(_, (_, fate))| *fate != KeyFate::Kept);
        self.lengthen(sequence, touched().map(|(_, (key, _))| key))?;
        let positions = touched().map(|(position, _)| (index, position)).collect();
        let path = [path_of_track(index), vec!["keys".into()]].concat();
        *self.at(&sequence.file, &path)? = Value::List(keys.into_iter().map(|(key, _)| key).collect());
        Ok(positions)
    }

    fn length_so_far(&mut self, sequence: &ListedSequence) -> Edited<Option<f32>> {
        Ok(self.at(&sequence.file, &[])?.get("length").and_then(Value::as_number).map(|length| length as f32))
    }

    /// Makes the sequence long enough to reach the end of each of `keys`.
    fn lengthen<'a>(&mut self, sequence: &ListedSequence, keys: impl Iterator<Item = &'a Value>) -> Edited {
        let end_of = |key: &Value| time_of(key) + key.get("seconds").and_then(Value::as_number).unwrap_or(0.0) as f32;
        let end = rounded_time(keys.map(end_of).fold(0.0, f32::max));
        if self.length_so_far(sequence)?.is_some_and(|length| rounded_time(length) < end) {
            self.set_sequence_member(sequence, "length", Some(Value::Float(end)))?;
        }
        Ok(())
    }
}

impl ListedKey {
    /// Gives `written` this key's time plus `offset`.
    pub fn shift(&self, written: &mut Value, offset: f32) {
        if offset != 0.0 {
            set_key_member(written, "time", Some(Value::Float(rounded_time(self.time + offset))));
        }
    }
}

impl ListedTrack {
    /// A key that gives the field `value`, with the named easing of the key before it.
    pub fn new_value_key(&self, time: f32, value: &Value) -> Value {
        let mut key = value_key(time, &self.held_for(value));
        let before = self.keys.iter().rfind(|key| key.time <= time).map(|key| key.ease);
        if let Some(ease @ KeyCurve::Named(_)) = before.filter(|ease| *ease != KeyCurve::default()) {
            set_key_member(&mut key, "ease", Some(ease.to_value()));
        }
        key
    }
}

/// The tracks that have any of `keys`, each with its index.
pub(super) fn tracks_with<'a>(
    sequence: &'a ListedSequence,
    keys: &'a KeySet,
) -> impl Iterator<Item = (usize, &'a ListedTrack)> {
    sequence.tracks.iter().enumerate().filter(|(index, _)| keys.range((*index, 0)..(index + 1, 0)).next().is_some())
}
