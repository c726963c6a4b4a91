//! What a playing sequence knows of each track, and the writing of its fields.

use weft_data::ecs::World;
use weft_data::motion::{
    Easing, FieldTrack, KeyCurve, Looping, Sequence, SequenceTrack, TrackKeys, TrackTarget, difference, is_blendable,
};
use weft_data::schema::{Entity, Name, Value};
use weft_derive::Field;

use super::playhead::{Playhead, PlayheadMove, SequencePass};
use super::targets::{bind_links, track_target};
use crate::motion::time::beat_of;
use crate::motion::writer::{MotionWriter, WriteManner, carried_along};

/// One track of a playing sequence.
#[derive(Field, Clone)]
pub(super) struct TrackState {
    id: Name,
    /// As the file had it. The entity is looked for again only if this changes, since a track may change who is the hero
    /// or the camera.
    target: Value,
    pub entity: Option<Entity>,
    #[field(hint = Field)]
    field: Name,
    /// Whether `start` is known.
    has_start: bool,
    /// The field's value at the start. That of a relative track follows whatever else changes the field.
    #[field(hint = Operand)]
    start: Value,
    /// What a relative track last put into the field, or null.
    written: Value,
    /// What the field held at the start, if `start` is that of an earlier track instead. Otherwise null.
    #[field(hint = Operand)]
    found: Value,
    /// Whether the track is on its way to end at `start`.
    comes_back: bool,
}

impl TrackState {
    /// Whether the field is away from its value only until the track ends.
    pub fn is_lent(&self) -> bool {
        self.has_start && self.comes_back
    }

    /// Gives the field the value that it would have without the track.
    pub fn put_back(&self, world: &mut World, writer: &mut MotionWriter<'_>) -> Option<()> {
        let (entity, slot) = (self.entity.filter(|_| self.has_start)?, writer.slot(world, &self.field)?);
        let present = slot.read(world, entity)?;
        let value = match &self.written {
            Value::Null => self.start.clone(),
            written => carried_along(&self.start, written, &present),
        };
        let manner = WriteManner { is_jump: true, ..WriteManner::default() };
        writer.write(world, (entity, &slot), &present, &value, manner).map(drop)
    }

    /// Lets go of the field before the track's end.
    pub fn release(&mut self, world: &mut World, writer: &mut MotionWriter<'_>) {
        if self.is_lent() {
            self.put_back(world, writer);
        }
        self.has_start = false;
    }

    /// Takes for its start that of the `others` which have the same field, a part of it or the whole on loan.
    pub fn inherit_start<'a>(&mut self, others: impl Iterator<Item = &'a Self>) {
        let mut start = self.start.clone();
        for other in others.filter(|other| other.is_lent() && other.entity == self.entity) {
            if let Some(steps) = steps_below(&other.field, &self.field) {
                start = steps.iter().try_fold(other.start.clone(), |whole, step| whole.part(step)).unwrap_or(start);
                break;
            }
            if let Some(steps) = steps_below(&self.field, &other.field) {
                _ = start.set_part(&steps, other.start.clone());
            }
        }
        if self.has_start && start != self.start {
            self.found = std::mem::replace(&mut self.start, start);
        }
    }

    fn does_the_work_of(&self, track: &SequenceTrack) -> bool {
        matches!(&track.keys, TrackKeys::Field(field) if field.path == self.field)
            && TrackTarget::from_value(&self.target).as_ref() == Some(&track.target)
    }
}

/// The steps from the path `whole` down to the path `part`, if that is the same or lies within it.
fn steps_below<'a>(whole: &str, part: &'a str) -> Option<Vec<&'a str>> {
    let mut steps = part.split('.');
    whole.split('.').all(|step| steps.next() == Some(step)).then(|| steps.collect())
}

/// Brings `states` into the order of the file's tracks, which a reload may have changed, and finds their entities.
pub(super) fn align(
    states: &mut Vec<TrackState>,
    world: &mut World,
    writer: &mut MotionWriter<'_>,
    owner: Entity,
    sequence: &Sequence,
) {
    if !states.iter().map(|state| &state.id).eq(sequence.tracks.iter().map(|track| &track.id)) {
        for mut removed in reorder(states, sequence).into_iter().rev() {
            removed.release(world, writer);
        }
    }
    for (track, state) in sequence.tracks.iter().zip(states) {
        if !track.enabled {
            if state.is_lent() {
                state.release(world, writer);
            }
            continue;
        }
        let is_same = TrackTarget::from_value(&state.target).as_ref() == Some(&track.target);
        if !is_same {
            state.target = track.target.to_value();
        }
        if !is_same || state.entity.is_none_or(|entity| !world.contains(entity)) {
            let entity = track_target(world, owner, &track.target);
            if entity != state.entity {
                state.release(world, writer);
                state.entity = entity;
            }
        }
        if let TrackKeys::Field(field) = &track.keys
            && field.path != state.field
        {
            state.release(world, writer);
            state.field = field.path.clone();
        }
    }
}

/// A track keeps the state that has its id, or else its target and field. Returns the states that are left over.
fn reorder(states: &mut Vec<TrackState>, sequence: &Sequence) -> Vec<TrackState> {
    let mut old = std::mem::take(states);
    let mut take = |fits: &dyn Fn(&TrackState) -> bool| old.iter().position(fits).map(|index| old.remove(index));
    let by_id: Vec<_> = sequence.tracks.iter().map(|track| take(&|state| state.id == track.id)).collect();
    for (track, known) in sequence.tracks.iter().zip(by_id) {
        let known = known.or_else(|| take(&|state| state.does_the_work_of(track)));
        states.push(TrackState { id: track.id.clone(), ..known.unwrap_or_default() });
    }
    old
}

/// The fields of one playing sequence, in one update.
pub(super) struct FieldUpdate<'a> {
    pub owner: Entity,
    pub sequence: &'a Sequence,
    pub playhead: Playhead,
    /// `None` when it is started, and every field is written.
    pub moved: Option<&'a PlayheadMove>,
}

impl FieldUpdate<'_> {
    /// All offsets are taken off first, so that each track starts from the field as it is without this sequence's, and a
    /// later offset lies on top of an earlier track.
    pub fn write(&self, world: &mut World, writer: &mut MotionWriter<'_>, states: &mut [TrackState]) {
        for (track, state) in self.sequence.tracks.iter().zip(&mut *states).rev() {
            if let Some(field) = active(track) {
                self.prepare(world, writer, field, state);
            }
        }
        for (track, state) in self.sequence.tracks.iter().zip(states) {
            if let Some(field) = active(track) {
                if self.moved.is_none() {
                    state.found = Value::Null;
                }
                self.apply(world, writer, field, state);
                state.comes_back = state.has_start && self.comes_back(field, &state.start);
            }
        }
    }

    fn comes_back(&self, field: &FieldTrack, start: &Value) -> bool {
        let Playhead { beat, is_backwards, .. } = self.playhead;
        let is_once = self.sequence.looping == Looping::Once;
        let is_over = is_once && !is_backwards && beat >= beat_of(field.keys[field.keys.len() - 1].time);
        !is_over && field.value_at(if is_backwards { 0.0 } else { self.sequence.length }, start) == *start
    }

    fn prepare(
        &self,
        world: &mut World,
        writer: &mut MotionWriter<'_>,
        field: &FieldTrack,
        state: &mut TrackState,
    ) -> Option<()> {
        if state.has_start && !field.relative {
            return None;
        }
        let (entity, slot) = (state.entity?, writer.slot(world, &field.path)?);
        let present = slot.read(world, entity)?;
        if !state.has_start {
            state.has_start = true;
            (state.written, state.found) = (Value::Null, Value::Null);
            state.start = present.clone();
            // Played backwards, a lid is open at first: the offset of the end is in the field already.
            if field.relative && self.moved.is_none() && self.playhead.is_backwards {
                let shown = field.value_at(self.playhead.time(self.sequence), &present);
                state.start = difference(&difference(&present, &shown)?, &present)?;
                state.written = present.clone();
            }
        }
        if field.relative && state.written != Value::Null {
            state.start = carried_along(&state.start, &state.written, &present);
            let manner = WriteManner { is_relative: true, ..WriteManner::default() };
            state.written = writer.write(world, (entity, &slot), &present, &state.start, manner)?;
        }
        Some(())
    }

    fn apply(
        &self,
        world: &mut World,
        writer: &mut MotionWriter<'_>,
        field: &FieldTrack,
        state: &mut TrackState,
    ) -> Option<()> {
        if !state.has_start || !field.relative && !self.is_changing(field, &state.start) {
            return None;
        }
        let (entity, slot) = (state.entity?, writer.slot(world, &field.path)?);
        let present = slot.read(world, entity)?;
        if field.relative && state.written != present {
            state.start = present.clone();
        }
        let time = self.time_in(field);
        // It sets out from where it found the field, so that nothing jumps.
        let sets_out =
            state.found != Value::Null && field.keys.get(1).is_some_and(|key| key.value.is_some() && time < key.time);
        let mut value = field.value_at(time, if sets_out { &state.found } else { &state.start });
        bind_links(world, self.owner, &mut value);
        let manner = if slot.position_axes.any() { self.manner(field) } else { WriteManner::default() };
        let written = writer.write(world, (entity, &slot), &present, &value, manner)?;
        if field.relative {
            state.written = written;
        }
        Some(())
    }

    /// The playhead's time, which rounding must not put before a key that it has reached.
    fn time_in(&self, field: &FieldTrack) -> f32 {
        let reached = field.keys.partition_point(|key| beat_of(key.time) <= self.playhead.beat);
        let time = self.playhead.time(self.sequence);
        field.keys[..reached].last().map_or(time, |key| key.time.max(time))
    }

    /// After its last key a track leaves its field to the game, and so does one that steps between its keys.
    fn is_changing(&self, field: &FieldTrack, start: &Value) -> bool {
        let Some(moved) = self.moved.filter(|moved| !moved.has_jumped) else {
            return is_blendable(start) || self.moved.is_some() || field.keys[0].time <= self.time_in(field);
        };
        let last = beat_of(field.keys[field.keys.len() - 1].time);
        moved.passes.iter().any(|pass| {
            // Going backwards, a key's value ends as the playhead leaves it.
            let touched = SequencePass { includes_start: pass.includes_start || pass.is_backwards, ..*pass };
            !touched.among(&field.keys, |key| key.time).is_empty()
                || is_blendable(start) && pass.from.min(pass.to) < last
        })
    }

    fn manner(&self, field: &FieldTrack) -> WriteManner {
        let Some(moved) = self.moved else {
            return WriteManner { is_relative: field.relative, ..WriteManner::default() };
        };
        let mut manner = WriteManner { is_jump: moved.has_jumped, is_arrival: false, is_relative: field.relative };
        for key in moved.passes.iter().flat_map(|pass| pass.among(&field.keys, |key| key.time)) {
            let first = field.keys.partition_point(|other| other.time < key.time);
            let is_doubled = field.keys.get(first + 1).is_some_and(|next| next.time == key.time);
            let is_stepped_to = first > 0 && field.keys[first - 1].ease == KeyCurve::Named(Easing::Step);
            manner.is_jump |= is_doubled || is_stepped_to;
            manner.is_arrival = true;
        }
        manner
    }
}

fn active(track: &SequenceTrack) -> Option<&FieldTrack> {
    match &track.keys {
        TrackKeys::Field(field) if track.enabled && !field.keys.is_empty() => Some(field),
        _ => None,
    }
}

/// What is wrong with the first track that has nothing to act on. A link and a hero may well be missing.
pub(super) fn first_fault(states: &[TrackState], sequence: &Sequence) -> Option<String> {
    sequence.tracks.iter().zip(states).filter(|(track, _)| track.enabled).find_map(|(track, state)| {
        let cause = match (&track.keys, &track.target, state.entity) {
            (TrackKeys::Sound(_) | TrackKeys::HoldInput(_), ..) => return None,
            (_, TrackTarget::Child(name), None) => format!("it has no child `{name}`"),
            (_, TrackTarget::Id(id), None) => format!("this world has no entity `{id}`"),
            (_, TrackTarget::Actor(role), None) => format!("none of its `sequencer.actors` plays `{role}`"),
            (_, TrackTarget::Camera, None) => "this world has no camera".into(),
            (_, TrackTarget::Parent, None) => "it has no parent".into(),
            (_, _, Some(_)) if !state.has_start => format!("its target has no `{}`", active(track)?.path),
            _ => return None,
        };
        Some(format!("the track `{}` does nothing, since {cause}", track.id))
    })
}
