//! Turns the edits of a posed scope into keys. What a track writes is always keyed, since the pose would hide a change
//! to its file. Any other field gets a track while recording, and is otherwise edited as ever.

use weft_engine::content::PathSegment;
use weft_engine::features::motion::Sequencer;
use weft_engine::motion::{TrackTarget, animated_field, is_blendable, typed};
use weft_engine::prelude::*;

use super::edits::value_key;
use super::error::SequenceEditError;
use super::listed::{KeySet, ListedSequence, TrackHeading, is_same_time};
use super::rest::RestWorld;
use crate::document::edits::{Draft, LiveEdit, PoseEdits};
use crate::document::error::{EditError, Edited};

/// Whether the dope sheet offers a track for the whole of a field.
pub fn is_animatable(schema: &Schema, field: &FieldSchema) -> bool {
    !schema.is_private() && schema.name != Sequencer::NAME && has_keyable_type(field)
}

fn has_keyable_type(field: &FieldSchema) -> bool {
    !field.is_private()
        && match &field.ty {
            FieldType::List(item) => matches!(item.ty, FieldType::Float | FieldType::Vec2),
            FieldType::Entity | FieldType::Record(_) | FieldType::Variant(_) | FieldType::Cells | FieldType::Any => {
                false
            }
            _ => true,
        }
}

/// The paths that tracks can write in a component with the values `record`, each with the field that it lies in.
pub fn animatable_paths<'a>(schema: &'a Schema, record: &'a Record) -> Vec<(String, &'a FieldSchema)> {
    let mut paths = Vec::new();
    for field in schema.fields_in_use(record).chain(schema.fields.iter().filter(|field| field.runtime)) {
        let path = format!("{}.{}", schema.name, field.name);
        if is_animatable(schema, field) {
            paths.push((path.clone(), field));
            if field.ty == FieldType::Vec2 {
                paths.extend(["x", "y"].map(|axis| (format!("{path}.{axis}"), field)));
            }
        } else if let Some(value) = record.get(&field.name).filter(|_| !field.is_private() && !schema.is_private()) {
            let members = crate::document::plain::members_of(field, value).iter().filter(|it| has_keyable_type(it));
            paths.extend(members.map(|member| (format!("{path}.{}", member.name), member)));
            let free = value.as_record().filter(|_| field.ty == FieldType::Any).into_iter().flat_map(Record::iter);
            let numbers = free.filter(|(_, value)| is_blendable(&typed(value)));
            paths.extend(numbers.map(|(name, _)| (format!("{path}.{name}"), field)));
        }
    }
    paths
}

fn part_at(value: &Value, parts: &[&str]) -> Option<Value> {
    parts.iter().try_fold(value.clone(), |value, part| value.part(part))
}

impl Draft {
    /// Adds a track whose field goes from its value at rest to `value` at `time`. Returns that last key.
    pub fn add_field_track(
        &mut self,
        (sequence, rest): (&ListedSequence, &RestWorld),
        (id, target, path): (&Name, TrackTarget, &str),
        time: f32,
        value: Option<&Value>,
    ) -> Edited<KeySet> {
        let old =
            rest.value(id, path).ok_or_else(|| EditError::other(SequenceEditError::NotAnimatable(path.into())))?;
        let mut keys = vec![value_key(time, value.unwrap_or(&old))];
        if !is_same_time(time, 0.0) {
            keys.insert(0, value_key(0.0, &old));
        }
        let last = keys.len() - 1;
        let track = self.add_track(sequence, &TrackHeading::of_field(target, path), keys)?;
        Ok(KeySet::from([(track, last)]))
    }

    /// Carries out the edits that were held back since [`Draft::posed`] was set. Returns the keys that they wrote.
    pub fn key_posed_edits(
        &mut self,
        (sequence, rest): (&ListedSequence, &RestWorld),
        time: f32,
        is_recording: bool,
    ) -> Edited<KeySet> {
        let mut keys = KeySet::new();
        let Some(PoseEdits { pose, edits }) = self.posed.take() else { return Ok(keys) };
        let model = self.model.clone();
        for LiveEdit { id, component, field, edit } in edits {
            let subject = pose.scope.subject(&id);
            let path = format!("{component}.{}", field.name);
            let shown =
                pose.model.spec(&subject).and_then(|spec| spec.component(&component)?.get(&field.name).cloned());
            let known = model.schemas.get(&component).zip(shown).zip(rest.value(&id, &path));
            let Some(((schema, shown), at_rest)) = known.filter(|_| component != Sequencer::NAME) else {
                self.edit_field(&subject, &component, &field.name, &edit)?;
                continue;
            };
            let Some(new) = field.convert(&edit.applied(&field, &shown)) else { continue };

            // `unkeyed` is the new value, but with the parts that tracks write as they are at rest.
            let (mut keyed, mut unkeyed, mut has_track) = (shown, new.clone(), false);
            for (index, track) in sequence.writers(&id, schema, &field.name).rev() {
                let parts = track.parts();
                has_track = true;
                if let Some(value) =
                    part_at(&new, &parts).filter(|value| Some(value) != part_at(&keyed, &parts).as_ref())
                {
                    keys.extend(self.key_value(sequence, index, time, &value)?);
                    keyed.set_part(&parts, value);
                }
                if let Some(value) = part_at(&at_rest, &parts) {
                    unkeyed.set_part(&parts, value);
                }
            }
            if !is_recording && !has_track {
                self.edit_field(&subject, &component, &field.name, &edit)?;
            } else if !is_recording && keyed != new {
                self.set_field(&subject, &component, &field.name, unkeyed)?;
            } else if keyed != new {
                for parts in parts_to_record(&field, &edit.path, (&keyed, &new), has_track) {
                    let path = [std::slice::from_ref(&path), &parts[..]].concat().join(".");
                    let value = part_at(&new, &Vec::from_iter(parts.iter().map(String::as_str)));
                    let is_keyable = |(part, _): (FieldSchema, String)| match &value {
                        Some(value) if part.ty == FieldType::Any => is_blendable(&typed(value)),
                        value => value.is_some() && has_keyable_type(&part),
                    };
                    if !animated_field(&model.schemas, &path).is_ok_and(is_keyable) {
                        return Err(EditError::other(SequenceEditError::NotAnimatable(path)));
                    }
                    keys.extend(self.add_field_track(
                        (sequence, rest),
                        (&id, rest.target_of(&id), &path),
                        time,
                        value.as_ref(),
                    )?);
                }
            }
        }
        Ok(keys)
    }
}

/// The parts of a field that get new tracks for a change from `old` to `new` by an edit at `path`.
fn parts_to_record(
    field: &FieldSchema,
    path: &[PathSegment],
    (old, new): (&Value, &Value),
    has_track: bool,
) -> Vec<Vec<String>> {
    match field.ty {
        FieldType::Vec2 if has_track => {
            let changed = ["x", "y"].into_iter().filter(|axis| old.part(axis) != new.part(axis));
            changed.map(|axis| vec![axis.into()]).collect()
        }
        FieldType::Record(_) | FieldType::Variant(_) | FieldType::Any => {
            let member =
                |step: &PathSegment| if let PathSegment::Key(key) = step { Some(key.to_string()) } else { None };
            vec![path.iter().map_while(member).collect()]
        }
        _ => vec![Vec::new()],
    }
}
