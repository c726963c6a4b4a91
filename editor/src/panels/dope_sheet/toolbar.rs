//! The row above the sheet: which sequence on which entity, the playhead, recording, and the view.

use egui::{Button, DragValue, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::motion::{Looping, Sequence};
use weft_engine::prelude::{Field, Value};

use super::pickers;
use crate::actions::sequence as actions;
use crate::document::{ListedSequence, rounded_number, rounded_time};
use crate::theme::{ROW_HEIGHT, stage};
use crate::widgets::{PickerEntry, icon_toggle, labelled, popup, search_list};
use crate::workspace::Workspace;

const LOOPINGS: [(Looping, Icon, &str, &str); 3] = [
    (Looping::Once, Icon::ArrowRightToLine, "Once", "It stops at its end"),
    (Looping::Loop, Icon::Repeat, "Loop", "It starts again at its end"),
    (Looping::PingPong, Icon::ArrowLeftRight, "There and back", "It turns round at each end"),
];

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    /// Of all but the two lists.
    const FIXED_WIDTH: f32 = 575.0;
    let list_size = vec2(((ui.available_width() - FIXED_WIDTH) / 2.0).clamp(70.0, 170.0), ROW_HEIGHT);
    let Some(sequence) = workspace.sequence().listed().cloned() else {
        ui.allocate_ui(vec2(170.0, ROW_HEIGHT), |ui| pickers::sequence_chooser(ui, workspace, None));
        return;
    };
    ScrollArea::horizontal().show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.allocate_ui(list_size, |ui| pickers::sequence_chooser(ui, workspace, Some(&sequence)));
        ui.weak(" on ");
        ui.allocate_ui(list_size, |ui| pickers::owner_chooser(ui, workspace, &sequence));
        ui.separator();
        for action in [actions::TO_START, actions::PREVIOUS_KEY, actions::PLAY, actions::NEXT_KEY] {
            action.button(ui, workspace);
        }
        if let Some(time) = seconds_box(ui, "Playhead", workspace.sequence().time()) {
            workspace.change_sequence(|session| session.seek(time));
        }
        ui.weak(" of ");
        ui.add_enabled_ui(sequence.is_readable, |ui| length_and_loop(ui, workspace, &sequence));
        ui.separator();
        record_button(ui, workspace);
        for action in [actions::ADD_KEY, actions::PREVIEW] {
            action.button(ui, workspace);
        }
        ui.separator();
        for action in [actions::CURVES, actions::SNAP, actions::FIT] {
            action.button(ui, workspace);
        }
    });
}

/// Returns the new time.
fn seconds_box(ui: &mut Ui, name: &str, seconds: f32) -> Option<f32> {
    let mut edited = seconds;
    let drag = DragValue::new(&mut edited).range(0.0..=Sequence::MAX_SECONDS).speed(0.01).suffix(" s");
    let drag = drag.min_decimals(2).max_decimals(3).update_while_editing(false);
    let response = ui.add_sized([58.0, ROW_HEIGHT], drag).accessible_name(name).on_hover_text(name);
    (response.changed() && edited != seconds).then(|| rounded_time(edited))
}

fn length_and_loop(ui: &mut Ui, workspace: &mut Workspace, sequence: &ListedSequence) {
    if let Some(length) = seconds_box(ui, "Length of the sequence", sequence.length()) {
        const LABEL: &str = "Set the length";
        workspace.edit(LABEL, |draft| draft.set_sequence_member(sequence, "length", Some(Value::Float(length))));
        workspace.retitle_step(LABEL, format!("{LABEL} to {} s", rounded_number(length)));
    }
    let current = sequence.played.looping;
    let (_, icon, name, _) = LOOPINGS.into_iter().find(|(looping, ..)| *looping == current).unwrap_or(LOOPINGS[0]);
    let button =
        icon_toggle(ui, icon, "Loop mode", current != Looping::Once).on_hover_text(format!("Loop mode: {name}"));
    let entries = LOOPINGS.map(|(looping, _, name, help)| PickerEntry {
        is_current: looping == current,
        ..PickerEntry::new(looping, name).explained(help)
    });
    if let Some(looping) = popup(&button, |ui| search_list(ui, workspace.sources(), Vec::from(entries))) {
        let written = (looping != Looping::Once).then(|| looping.to_value());
        workspace.edit("Set the loop mode", |draft| draft.set_sequence_member(sequence, "loop", written));
    }
}

fn record_button(ui: &mut Ui, workspace: &mut Workspace) {
    let action = actions::RECORD;
    let text = RichText::new(labelled(Icon::CircleDot, "Record"));
    let button = match workspace.sequence().is_recording() {
        true => Button::new(text.color(stage::HANDLE)).fill(stage::RECORDING),
        false => Button::new(text),
    };
    let tip = format!("Edits in the inspector and the viewport set keys   {}", action.shortcut_text(ui.ctx()));
    let response = ui.add_enabled(action.is_enabled(workspace), button).accessible_name(action.name);
    let response =
        response.on_hover_text(tip).on_disabled_hover_text("It needs an entity to preview on, and no running game");
    if response.clicked() {
        workspace.send(action.command(workspace));
    }
}
