//! The form beside the keys: that of the selected keys, or else of the selected track, or else of the sheet.

use egui::{DragValue, RichText, Ui};
use lucide_icons::Icon;
use weft_engine::motion::{TrackKind, TrackTarget};
use weft_engine::prelude::{FieldType, Value};

use super::{key_form, pickers, rows};
use crate::document::{ListedSequence, ListedTrack};
use crate::flows::sequences::keys;
use crate::theme::palette;
use crate::widgets::{labelled_button, quoted, row};
use crate::workspace::{Views, Workspace};

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, sequence: &ListedSequence) {
    let (selected, tracks) = (workspace.sequence().keys.clone(), keys::tracks_in_hand(workspace));
    let has_selection = !selected.is_empty() || !workspace.sequence().tracks.is_empty();
    let of_keys: Vec<_> = selected.iter().map(|(track, _)| *track).collect();
    let own = if selected.is_empty() { Vec::from_iter(tracks.iter().copied()) } else { of_keys };
    let only = own.first().filter(|first| has_selection && own.last() == Some(*first));
    let only = only.and_then(|&index| Some((index, sequence.tracks.get(index)?)));
    let title = match (only, selected.len()) {
        (_, 2..) => format!("{} keys", selected.len()),
        (Some((_, track)), _) => format!("{}: {}", rows::group_of(workspace, sequence, track).0, track.heading.title()),
        _ if has_selection => format!("{} tracks", tracks.len()),
        _ => return sheet_rows(ui, workspace, sequence),
    };
    ui.add(egui::Label::new(RichText::new(title).color(palette(ui).strong)).truncate());
    match only {
        _ if !selected.is_empty() => {
            // Typed text never carries over to the keys of another track.
            ui.push_id(own.first(), |ui| key_form::show(ui, workspace, sequence, &selected));
        }
        Some((index, track)) => track_rows(ui, workspace, sequence, index, track),
        None => target_row(ui, workspace, sequence, &own),
    }
    // It stands below the rows, so that they stay in place as it comes and goes.
    if let Some(problem) = only.and_then(|(_, track)| track.problem.as_ref()) {
        ui.label(RichText::new(problem).small().color(palette(ui).error));
    }
    let text = if only.is_some() { "Delete the track" } else { "Delete these tracks" };
    if selected.is_empty() && labelled_button(ui, Icon::Trash2, text).on_hover_text("With all keys   Delete").clicked()
    {
        keys::remove_tracks(workspace, &tracks);
    }
}

fn sheet_rows(ui: &mut Ui, workspace: &mut Workspace, sequence: &ListedSequence) {
    let model = workspace.project().model().clone();
    for problem in model.diagnostics.iter().filter(|problem| problem.file == sequence.file && problem.path.len() < 2) {
        ui.label(RichText::new(quoted(&problem.text)).small().color(palette(ui).error));
    }
    row(ui, "time step", None, |ui| {
        let step = DragValue::new(&mut workspace.views_mut().key_step).range(Views::KEY_STEPS).speed(0.001);
        ui.add(step.max_decimals(3).suffix(" s")).accessible_name("Time step");
    })
    .on_hover_text("What times snap to. Hold Ctrl for the opposite");
    ui.weak(match sequence.owner {
        None => "Choose an entity above to preview this sequence on.",
        Some(_) => "Select keys or a track to change them here. A double click in a row adds a key.",
    });
}

/// Gives the tracks another target.
fn target_row(ui: &mut Ui, workspace: &mut Workspace, sequence: &ListedSequence, tracks: &[usize]) {
    let mut all = tracks.iter().filter_map(|index| sequence.tracks.get(*index));
    let Some(first) = all.next() else { return };
    let shared = Some(first).filter(|first| all.all(|other| other.heading.target == first.heading.target));
    let mut chosen = None;
    row(ui, "target", None, |ui| chosen = pickers::target_chooser(ui, workspace, sequence, shared))
        .on_hover_text("Whose field it writes, or who gets its messages");
    if let Some(target) = chosen {
        workspace.edit("Change a track's target", |draft| {
            let target = draft.stable_target(sequence, &target)?;
            let written = (target != TrackTarget::This).then(|| target.to_value());
            tracks.iter().try_for_each(|index| draft.set_track_member(sequence, *index, "target", written.clone()))
        });
    }
}

fn track_rows(ui: &mut Ui, workspace: &mut Workspace, sequence: &ListedSequence, index: usize, track: &ListedTrack) {
    if track.heading.kind != TrackKind::HoldInput {
        target_row(ui, workspace, sequence, &[index]);
    }
    if track.heading.kind == TrackKind::Field {
        let mut chosen = None;
        row(ui, "field", None, |ui| chosen = pickers::field_chooser(ui, workspace, sequence, track));
        if let Some(path) = chosen {
            let written = Some(path.as_str().into());
            workspace.edit("Change a track's field", |draft| draft.set_track_member(sequence, index, "field", written));
        }
    }
    ui.horizontal(|ui| {
        let mut is_enabled = track.is_enabled;
        let on = ui.checkbox(&mut is_enabled, "On").accessible_name("Track is on");
        if on.on_hover_text("A track that is off does nothing, in the game too").changed() {
            let label = if is_enabled { "Turn a track on" } else { "Turn a track off" };
            let written = (!is_enabled).then_some(Value::Bool(false));
            workspace.edit(label, |draft| draft.set_track_member(sequence, index, "enabled", written));
        }
        let mut is_relative = track.heading.is_relative;
        let is_sum = |ty: &FieldType| matches!(ty, FieldType::Int | FieldType::Float | FieldType::Vec2);
        let help = "The keys are offsets from the value at the start, so the sequence works wherever its entity is";
        if (is_relative || track.field.as_ref().is_some_and(|field| is_sum(&field.schema.ty)))
            && ui.checkbox(&mut is_relative, "Relative").on_hover_text(help).changed()
        {
            let label = if is_relative { "Make a track relative" } else { "Make a track absolute" };
            workspace.edit(label, |draft| draft.set_relative(sequence, index, is_relative));
        }
    });
}
