//! The form of the selected keys: their time, and their value and easing or what else their kind has.

use egui::Ui;
use weft_engine::motion::{HoldKey, KeyCurve, MessageKey, Sequence, SoundKey, TrackKind, is_blendable};
use weft_engine::prelude::*;

use super::easings;
use crate::document::{EditSubject, FieldEdit, KeySet, ListedKey, ListedSequence, ListedTrack, set_key_member};
use crate::flows::sequences::keys::counted;
use crate::widgets::{FieldMark, Form, described, quoted, row};
use crate::workspace::Workspace;

type KeyList<'a> = [(&'a ListedTrack, &'a ListedKey)];

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, sequence: &ListedSequence, selected: &KeySet) {
    let keys: Vec<_> = selected.iter().filter_map(|key| sequence.key(*key)).collect();
    let (Some(&(track, _)), Some((first, _))) = (keys.first(), sequence.span_of(selected)) else { return };
    let subject = sequence.owner.as_ref().zip(track.entity.as_ref()).map(|(owner, id)| owner.scope.subject(id));

    let mut time =
        described("time", FieldType::Float, "When the first of these keys is. The others keep their distance.");
    (time.min, time.max, time.unit) = (Some(0.0), Some(Sequence::MAX_SECONDS.into()), "s".into());
    let old = Value::Float(first);
    if let Some(edit) = field_row(ui, workspace, None, &time, std::slice::from_ref(&old))
        && let Some(new) = edit.applied(&time, &old).as_number()
    {
        return retime(ui, workspace, sequence, selected, new as f32);
    }
    if keys.iter().any(|(other, _)| other.heading.kind != track.heading.kind) {
        return;
    }
    let members = match track.heading.kind {
        TrackKind::Field => return value_rows(ui, workspace, (sequence, selected), &keys, subject.as_ref()),
        TrackKind::Message => MessageKey::field_type(),
        TrackKind::Sound => SoundKey::field_type(),
        TrackKind::HoldInput => HoldKey::field_type(),
    };
    let FieldType::Record(members) = members else { return };
    for member in members.iter().filter(|member| member.name != "time") {
        let value_of = |key: &ListedKey| {
            key.written
                .get(&member.name)
                .and_then(|value| member.convert(value))
                .unwrap_or_else(|| member.default.clone())
        };
        let values: Vec<_> = keys.iter().map(|(_, key)| value_of(key)).collect();
        if let Some(edit) = field_row(ui, workspace, subject.as_ref(), member, &values) {
            workspace.edit_keys(&format!("Set the {} of {}", member.name, counted(selected)), |draft, _| {
                draft.change_keys(sequence, selected, |_, key, written| {
                    let new = edit.applied(member, &value_of(key));
                    set_key_member(written, &member.name, Some(new).filter(|new| *new != member.default.to_plain()));
                })
            });
        }
    }
}

/// Moves the keys so that the first is at `time`. A drag in the box moves them from where they were at its press, so
/// that they replace no key that they only pass.
fn retime(ui: &Ui, workspace: &mut Workspace, sequence: &ListedSequence, selected: &KeySet, time: f32) {
    let label = format!("Move {}", counted(selected));
    let id = egui::Id::unique("retimed keys");
    let Some(current) = workspace.sequence().listed().filter(|listed| listed.path == sequence.path).cloned() else {
        return;
    };
    let is_going_on = workspace.project_mut().history.title_mut(&label).is_some();
    let pressed = ui.data(|data| data.get_temp::<(std::sync::Arc<ListedSequence>, KeySet)>(id)).filter(|_| is_going_on);
    let (base, keys) = pressed.unwrap_or_else(|| (current, selected.clone()));
    let first = base.span_of(&keys).map_or(0.0, |(first, _)| first);
    workspace.edit_keys(&label, |draft, _| draft.move_keys(&base, &keys, time - first));
    ui.data_mut(|data| data.insert_temp(id, (base, keys)));
}

fn value_rows(
    ui: &mut Ui,
    workspace: &mut Workspace,
    (sequence, selected): (&ListedSequence, &KeySet),
    keys: &KeyList<'_>,
    subject: Option<&EditSubject>,
) {
    let (track, first) = keys[0];
    let Some(mut field) = track.key_schema() else { return };
    let is_alike = |other: &ListedTrack| {
        other.heading.is_relative == track.heading.is_relative
            && other.field.as_ref().is_some_and(|other| other.schema.ty == field.ty)
    };
    let value_of = |track: &ListedTrack, key: &ListedKey| {
        track.held_by(key).or_else(|| Some(track.key_schema()?.default)).unwrap_or_default()
    };
    let values: Vec<_> = keys.iter().map(|(track, key)| value_of(track, key)).collect();
    if keys.iter().all(|(other, _)| is_alike(other)) {
        field.name = if track.heading.is_relative { "offset" } else { "value" }.into();
        if let Some(edit) = field_row(ui, workspace, subject, &field, &values) {
            workspace.edit_keys(&format!("Set the value of {}", counted(selected)), |draft, _| {
                draft.change_keys(sequence, selected, |track, key, written| {
                    let new = edit.applied(&field, &value_of(track, key));
                    let in_range = track.key_schema().and_then(|own| own.convert(&new));
                    set_key_member(written, "value", Some(in_range.unwrap_or(new)));
                })
            });
        }
    }
    if values.iter().any(is_blendable) {
        let shared = Some(first.ease).filter(|ease| keys.iter().all(|(_, key)| key.ease == *ease));
        let mut chosen = None;
        row(ui, "easing", None, |ui| chosen = easings::chooser(ui, shared))
            .on_hover_text("The shape of the way from this key to the next");
        if let Some(ease) = chosen {
            let ease = (ease != KeyCurve::default()).then(|| ease.to_value());
            workspace.edit_keys(&format!("Set the easing of {}", counted(selected)), |draft, _| {
                draft.change_keys(sequence, selected, |_, _, written| set_key_member(written, "ease", ease.clone()))
            });
        }
    }
    let mut is_start = keys.iter().all(|(_, key)| key.written.get("value").is_none());
    let help = "The key takes whatever value the field has when the sequence begins";
    if ui.checkbox(&mut is_start, "As at the start").on_hover_text(help).changed() {
        workspace.edit_keys(&format!("Set the value of {}", counted(selected)), |draft, _| {
            draft.change_keys(sequence, selected, |track, key, written| {
                set_key_member(written, "value", (!is_start).then(|| value_of(track, key)));
            })
        });
    }
}

/// The schema's own editor of `values`, of which there is at least one.
fn field_row(
    ui: &mut Ui,
    workspace: &Workspace,
    subject: Option<&EditSubject>,
    field: &FieldSchema,
    values: &[Value],
) -> Option<FieldEdit> {
    let mut form = Form::new(workspace.sources(), subject, format!("key.{}", field.name));
    let label = form.show(ui, field, &Vec::from_iter(values), FieldMark::None);
    if !field.doc.is_empty() {
        label.on_hover_text(quoted(&field.doc));
    }
    form.edit
}
