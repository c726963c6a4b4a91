//! Keys as text, so that they can be pasted at another time, into another track, or into another sequence.

use weft_engine::content::ProjectFile;
use weft_engine::content::json::print;
use weft_engine::motion::TrackKind;
use weft_engine::prelude::*;

use super::edits::{set_key_member, tracks_with};
use super::error::SequenceEditError;
use super::listed::{KeySet, ListedSequence, ListedTrack, TrackHeading, rounded_time, time_of};
use crate::document::edits::Draft;
use crate::document::error::{EditError, Edited};

/// The member by which copied keys are told from other text.
const MARK: &str = "sequence_keys";

impl ListedSequence {
    /// Some keys with the headings of their tracks.
    pub fn copy_keys(&self, keys: &KeySet) -> String {
        let tracks = tracks_with(self, keys).map(|(index, track)| {
            let mut copy = Record::default();
            track.heading.write(&mut copy);
            let own = track.keys.iter().enumerate().filter(|(position, _)| keys.contains(&(index, *position)));
            copy.set("keys", Value::List(own.map(|(_, key)| key.written.clone()).collect()));
            Value::Record(copy)
        });
        print(&Value::Record(Record::from([(MARK, Value::List(tracks.collect()))])).to_plain())
    }
}

impl Draft {
    /// Adds copied keys so that the first is at `time`. Those of a single track go to the track `onto` if they fit it.
    /// Others go to the track with their heading, which is made if there is none. Returns where they are.
    pub fn paste_keys(
        &mut self,
        sequence: &ListedSequence,
        text: &str,
        time: f32,
        onto: Option<usize>,
    ) -> Edited<KeySet> {
        let file = ProjectFile::new("clipboard", text);
        let tracks = file.root().and_then(|root| root.get(MARK)?.as_list()).unwrap_or_default();
        let keys_of = |track: &Value| track.get("keys").and_then(Value::as_list).unwrap_or_default().to_vec();
        let first = tracks.iter().flat_map(keys_of).map(|key| time_of(&key)).reduce(f32::min);
        let first = first.ok_or_else(|| EditError::other(SequenceEditError::NoCopiedKeys))?;
        let (mut pasted, mut added, mut taken) = (KeySet::new(), Vec::new(), Vec::new());
        for track in tracks {
            let (heading, mut keys) = (TrackHeading::read(track), keys_of(track));
            for key in &mut keys {
                let moved = rounded_time(time_of(key) - first + time);
                set_key_member(key, "time", Some(Value::Float(moved)));
            }
            let fits = |index: &usize| sequence.tracks.get(*index).is_some_and(|own| takes(own, &heading, &keys));
            let is_same = |index: &usize| sequence.tracks[*index].heading == heading && !taken.contains(index);
            let chosen = onto.filter(|_| tracks.len() == 1).filter(fits);
            match chosen.or_else(|| (0..sequence.tracks.len()).find(is_same)) {
                Some(index) => {
                    taken.push(index);
                    added.extend(keys.into_iter().map(|key| (index, key)));
                }
                None => {
                    let count = keys.len();
                    let index = self.add_track(sequence, &heading, keys)?;
                    pasted.extend((0..count).map(|position| (index, position)));
                }
            }
        }
        pasted.extend(self.add_keys(sequence, added)?);
        Ok(pasted)
    }
}

/// Whether keys that were copied from a track with `heading` mean the same in `track`.
fn takes(track: &ListedTrack, heading: &TrackHeading, keys: &[Value]) -> bool {
    let is_of_type = |schema: FieldSchema| {
        let is_like = |value: &Value| {
            let converted = schema.convert(value).map(|converted| converted.to_plain());
            converted
                .is_some_and(|converted| converted == *value || converted.as_number().and(value.as_number()).is_some())
        };
        keys.iter().filter_map(|key| key.get("value")).all(is_like)
    };
    (track.heading.kind, track.heading.is_relative) == (heading.kind, heading.is_relative)
        && (heading.kind != TrackKind::Field
            || track.heading.path == heading.path
            || track.key_schema().is_some_and(is_of_type))
}
