//! What can be done to the open sequence's keys and playhead.

use std::collections::BTreeSet;

use weft_engine::motion::TrackKind;
use weft_engine::prelude::*;

use crate::document::{KeySet, ListedSequence, ListedTrack, is_same_time, rounded_time};
use crate::workspace::Workspace;

/// "key" or "3 keys".
pub fn counted(keys: &KeySet) -> String {
    if keys.len() == 1 { "a key".into() } else { format!("{} keys", keys.len()) }
}

/// The selected tracks, or else those with a selected key, or else all.
pub fn tracks_in_hand(workspace: &Workspace) -> BTreeSet<usize> {
    let session = workspace.sequence();
    match session.listed() {
        _ if !session.tracks.is_empty() => session.tracks.clone(),
        _ if !session.keys.is_empty() => session.keys.iter().map(|(track, _)| *track).collect(),
        listed => (0..listed.map_or(0, |listed| listed.tracks.len())).collect(),
    }
}

/// A key of a message, a sound or held input. It is like `model`, if there is one.
pub fn event_key(sequence: &ListedSequence, kind: TrackKind, time: f32, model: Option<&Value>) -> Value {
    let mut key = model.and_then(Value::as_record).cloned().unwrap_or_default();
    key.set("time", Value::Float(rounded_time(time)));
    if kind == TrackKind::HoldInput {
        let left = rounded_time(sequence.length() - time);
        key.set("seconds", Value::Float(if left > 0.0 { left } else { 1.0 }));
    }
    Value::Record(key).to_plain()
}

/// Adds a key to each of `tracks` that has none at `time`. A field keeps the value that it has then.
pub fn add(workspace: &mut Workspace, tracks: &BTreeSet<usize>, time: f32) {
    workspace.edit_keys("Add a key", |draft, sequence| {
        let new_key = |track: &ListedTrack| match track.heading.kind {
            TrackKind::Field => Some(track.new_value_key(time, &track.value_at(time)?)),
            kind => {
                let before = track.keys.iter().rfind(|key| key.time <= time).or(track.keys.first());
                Some(event_key(sequence, kind, time, before.map(|key| &key.written)))
            }
        };
        let (mut there, mut new) = (KeySet::new(), Vec::new());
        for (index, track) in tracks.iter().filter_map(|index| Some((*index, sequence.tracks.get(*index)?))) {
            match track.key_at(time) {
                Some(key) => there.extend([(index, key)]),
                None => new.extend(new_key(track).map(|key| (index, key))),
            }
        }
        there.extend(draft.add_keys(sequence, new)?);
        Ok(there)
    });
}

/// Adds keys at the playhead to the tracks in hand. With nothing selected, those are the tracks of fields.
pub fn add_at_playhead(workspace: &mut Workspace) {
    let session = workspace.sequence();
    let mut tracks = tracks_in_hand(workspace);
    if let Some(sequence) = session.listed().filter(|_| session.tracks.is_empty() && session.keys.is_empty()) {
        tracks.retain(|index| sequence.tracks[*index].heading.kind == TrackKind::Field);
    }
    add(workspace, &tracks, session.time());
}

/// Keys a field of entities at the playhead, with a new track if it has none. If each is keyed there, removes the keys.
pub fn toggle(workspace: &mut Workspace, ids: &[Name], schema: &Schema, field: &str) {
    let time = workspace.sequence().time();
    let Some(sequence) = workspace.sequence().listed().cloned() else { return };
    let (mut tracks, mut lacking) = (BTreeSet::new(), Vec::new());
    for id in ids {
        let own: Vec<_> = sequence.writers(id, schema, field).map(|(index, _)| index).collect();
        lacking.extend(own.is_empty().then_some(id));
        tracks.extend(own);
    }
    let there: KeySet =
        tracks.iter().filter_map(|&index| Some((index, sequence.tracks[index].key_at(time)?))).collect();
    if lacking.is_empty() && there.len() == tracks.len() {
        return remove(workspace, &there);
    }
    add(workspace, &tracks, time);
    for id in lacking {
        workspace.add_field_track("Add a key", id, None, &format!("{}.{field}", schema.name));
    }
    workspace.change_sequence(|session| session.seek(time));
}

fn remove(workspace: &mut Workspace, keys: &KeySet) {
    let label = format!("Delete {}", counted(keys));
    workspace.edit_keys(&label, |draft, sequence| draft.remove_keys(sequence, keys).map(|()| KeySet::new()));
}

/// Removes tracks with their keys.
pub fn remove_tracks(workspace: &mut Workspace, tracks: &BTreeSet<usize>) {
    let label = if tracks.len() == 1 { "Delete a track".into() } else { format!("Delete {} tracks", tracks.len()) };
    workspace.edit_keys(&label, |draft, sequence| draft.remove_tracks(sequence, tracks).map(|()| KeySet::new()));
}

/// Deletes the selected keys, or else the selected tracks.
pub fn delete(workspace: &mut Workspace) {
    match (workspace.sequence().keys.clone(), workspace.sequence().tracks.clone()) {
        (keys, _) if !keys.is_empty() => remove(workspace, &keys),
        (_, tracks) if !tracks.is_empty() => remove_tracks(workspace, &tracks),
        _ => workspace.shell_mut().show_info("Select keys or tracks first"),
    }
}

/// The selected keys, or else all keys of the selected tracks. The status bar says if there are none.
fn keys_in_hand(workspace: &mut Workspace) -> Option<(std::sync::Arc<ListedSequence>, KeySet)> {
    let session = workspace.sequence();
    let sequence = session.listed()?.clone();
    let keys = if session.keys.is_empty() { sequence.keys_of(session.tracks.clone()) } else { session.keys.clone() };
    if keys.is_empty() {
        workspace.shell_mut().show_info("Select keys first");
        return None;
    }
    Some((sequence, keys))
}

/// Puts the keys in hand on the clipboard.
pub fn copy(workspace: &mut Workspace) {
    if let Some((sequence, keys)) = keys_in_hand(workspace) {
        workspace.context().copy_text(sequence.copy_keys(&keys));
        workspace.shell_mut().show_info(format!("Copied {}. Paste goes to the playhead", counted(&keys)));
    }
}

/// Copies and removes the keys in hand.
pub fn cut(workspace: &mut Workspace) {
    if let Some((sequence, keys)) = keys_in_hand(workspace) {
        workspace.context().copy_text(sequence.copy_keys(&keys));
        remove(workspace, &keys);
    }
}

/// Pastes keys at the playhead, into the selected track if they fit it.
pub fn paste(workspace: &mut Workspace, text: &str) {
    let session = workspace.sequence();
    let (time, onto) = (session.time(), session.tracks.first().copied().filter(|_| session.tracks.len() == 1));
    workspace.edit_keys("Paste keys", |draft, sequence| draft.paste_keys(sequence, text, time, onto));
}

/// Copies the keys in hand to the playhead, or just after themselves if the playhead is among them.
pub fn duplicate(workspace: &mut Workspace) {
    let Some((sequence, keys)) = keys_in_hand(workspace) else { return };
    let (first, last) = sequence.span_of(&keys).unwrap_or_default();
    let playhead = workspace.sequence().time();
    let time = if (first..=last).contains(&playhead) { last + workspace.views().key_step } else { playhead };
    workspace.edit_keys(&format!("Duplicate {}", counted(&keys)), |draft, sequence| {
        let copies = keys.iter().filter_map(|&address| {
            let (_, key) = sequence.key(address)?;
            let mut copy = key.written.clone();
            key.shift(&mut copy, time - first);
            Some((address.0, copy))
        });
        draft.add_keys(sequence, copies.collect())
    });
}

/// Selects each key.
pub fn select_all(workspace: &mut Workspace) {
    let all = workspace.sequence().listed().map(|listed| listed.keys_of(0..listed.tracks.len()));
    workspace.change_sequence(|session| session.select_keys(all.unwrap_or_default()));
}

/// Moves the selected keys by steps, or else the playhead.
pub fn nudge(workspace: &mut Workspace, steps: f32) {
    let (keys, offset) = (workspace.sequence().keys.clone(), steps * workspace.views().key_step);
    if keys.is_empty() {
        workspace.change_sequence(|session| session.seek(session.time() + offset));
    } else {
        let label = format!("Move {}", counted(&keys));
        workspace.edit_keys(&label, |draft, sequence| draft.move_keys(sequence, &keys, offset));
    }
}

/// Moves the playhead to the next or the last key of the selected tracks, or of all. The start and the end count too.
pub fn step(workspace: &mut Workspace, is_forward: bool) {
    let session = workspace.sequence();
    let Some(sequence) = session.listed() else { return };
    let is_wanted = |index: &usize| session.tracks.is_empty() || session.tracks.contains(index);
    let keys = sequence.tracks.iter().enumerate().filter(|(index, _)| is_wanted(index)).flat_map(|(_, it)| &it.keys);
    let times = keys.map(|key| key.time).chain([0.0, sequence.length()]);
    let beyond = times.filter(|time| !is_same_time(*time, session.time()) && (*time > session.time()) == is_forward);
    if let Some(time) = beyond.reduce(if is_forward { f32::min } else { f32::max }) {
        workspace.change_sequence(|session| session.seek(time));
    }
}
