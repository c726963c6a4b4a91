//! The keys that do something other than write a field: messages, sounds, and spans without input.

use weft_data::draw::Sound;
use weft_data::motion::{HoldKey, MessageKey, Sequence, SoundKey, TrackKeys};
use weft_data::schema::Entity;
use weft_sim::{Context, Message};

use super::playhead::{Playhead, SequencePass};
use super::tracks::TrackState;
use crate::motion::time::beat_of;

enum DueKey<'a> {
    Message(&'a MessageKey, Entity),
    Sound(&'a SoundKey, Entity),
}

/// Fires the keys of a pass, in the order in which it meets them. `states` has one for each track.
pub(super) fn fire(
    context: &mut Context<'_>,
    owner: Entity,
    (sequence, states): (&Sequence, &[TrackState]),
    pass: SequencePass,
    is_silent: bool,
) {
    let mut due = Vec::new();
    for (track, state) in sequence.tracks.iter().zip(states).filter(|(track, _)| track.enabled) {
        match (&track.keys, state.entity) {
            (TrackKeys::Message(keys), Some(target)) => {
                due.extend(pass.among(keys, |key| key.time).iter().map(|key| (key.time, DueKey::Message(key, target))));
            }
            (TrackKeys::Sound(keys), target) if !is_silent => {
                let source = target.unwrap_or(owner);
                due.extend(pass.among(keys, |key| key.time).iter().map(|key| (key.time, DueKey::Sound(key, source))));
            }
            _ => {}
        }
    }
    due.sort_by(|(one, _), (other, _)| if pass.is_backwards { other.total_cmp(one) } else { one.total_cmp(other) });
    for (_, key) in due {
        match key {
            DueKey::Message(MessageKey { message, data, .. }, target) if !message.is_empty() => {
                let data = data.as_record().cloned().unwrap_or_default();
                context.messages.send(target, Message::new(message).from(owner).with_data(data));
            }
            DueKey::Sound(SoundKey { sound, volume, pitch, .. }, source) => {
                if let Some(path) = &sound.0 {
                    context.play_from(source, Sound::effect(path, *volume, *pitch), None);
                }
            }
            DueKey::Message(..) => {}
        }
    }
}

pub(super) fn has_events(sequence: &Sequence) -> bool {
    let mut tracks = sequence.tracks.iter().filter(|track| track.enabled);
    tracks.any(|track| matches!(track.keys, TrackKeys::Message(_) | TrackKeys::Sound(_)))
}

/// The spans that the next update begins in.
pub(super) fn holds_at(sequence: &Sequence, playhead: Playhead) -> impl Iterator<Item = &HoldKey> {
    let next = playhead.beat - i64::from(playhead.is_backwards);
    let spans = sequence.tracks.iter().filter(|track| track.enabled).flat_map(|track| match &track.keys {
        TrackKeys::HoldInput(keys) => &keys[..],
        _ => &[],
    });
    let end_of = |key: &HoldKey| if key.seconds > 0.0 { beat_of(key.time) + beat_of(key.seconds) } else { i64::MAX };
    spans.filter(move |key| (beat_of(key.time)..end_of(key)).contains(&next))
}
