//! The rows of a layer by rule that a generated form would not do justice to.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::*;

use super::rows::field_help;
use crate::document::{EditSubject, FieldEdit, RuledField};
use crate::flows::assets;
use crate::theme::ROW_HEIGHT;
use crate::widgets::{labelled, row};
use crate::workspace::Workspace;

/// Shows a field of one layer in place of its form, if it is one of these. Returns whether it did.
pub(super) fn replace_row(
    ui: &mut Ui,
    workspace: &mut Workspace,
    subjects: &[EditSubject],
    (schema, field): (&Schema, &FieldSchema),
) -> bool {
    let (Some(kind), [subject]) = (RuledField::of(&schema.name, &field.name), subjects) else { return false };
    let model = workspace.model();
    let Some(layer) = model.auto_tiles(subject) else { return false };
    match kind {
        RuledField::Rules => return false,
        RuledField::Options => {
            let rules = layer.rules.0.as_ref().and_then(|path| model.tile_rules(path));
            let offered = rules.map(|rules| rules.options()).unwrap_or_default();
            if let Some(options) = options(ui, field, &offered, &layer.options) {
                let edit = FieldEdit::set(options.to_value());
                workspace.edit_field("Set the options", subjects, &schema.name, &field.name, &edit);
            }
        }
        RuledField::Kept if layer.kept.is_empty() => {}
        RuledField::Kept => {
            if kept(ui, field, layer.kept.len()) {
                let label = format!("{}: let the rules choose all tiles", model.label(subject));
                workspace.edit(&label, |draft| draft.revert_field(subject, &schema.name, &field.name));
            }
        }
    }
    true
}

/// The button that opens the rules, if one layer by rule is selected.
pub(super) fn open_button(ui: &mut Ui, workspace: &mut Workspace, subjects: &[EditSubject]) {
    const TEXT: &str = "Edit the rules";
    let [subject] = subjects else { return };
    let Some(path) = workspace.model().layer_by_rule(subject).and_then(|layer| layer.rules) else { return };
    let button =
        ui.add_sized([ui.available_width(), ROW_HEIGHT + 2.0], egui::Button::new(labelled(Icon::ListOrdered, TEXT)));
    if button.accessible_name(TEXT).on_hover_text("Edit them in a tab beside the worlds").clicked() {
        assets::open(workspace, &path);
    }
}

/// A box to tick for each option that the rules ask for, or that the layer has. Returns the new list.
fn options(ui: &mut Ui, field: &FieldSchema, offered: &[&Name], chosen: &[Name]) -> Option<Vec<Name>> {
    let mut changed = None;
    let label = row(ui, &field.name, None, |ui| {
        ui.vertical(|ui| {
            for option in offered.iter().copied().chain(chosen.iter().filter(|option| !offered.contains(option))) {
                let mut is_on = chosen.contains(option);
                if ui.checkbox(&mut is_on, option.as_str()).accessible_name(format!("Option {option}")).changed() {
                    let others = chosen.iter().filter(|other| *other != option);
                    changed = Some(others.chain(is_on.then_some(option)).cloned().collect());
                }
            }
            if offered.is_empty() && chosen.is_empty() {
                ui.horizontal(|ui| ui.weak("The rules have none"));
            }
        });
    });
    label.on_hover_text(field_help(field));
    changed
}

/// Returns whether the cells are to be dropped.
fn kept(ui: &mut Ui, field: &FieldSchema, count: usize) -> bool {
    let mut is_dropped = false;
    let label = row(ui, &field.name, None, |ui| {
        ui.horizontal(|ui| {
            ui.label(format!("{count} cell{}", if count == 1 { "" } else { "s" }));
            let button = ui.button("Drop").accessible_name("Drop the kept cells");
            is_dropped = button.on_hover_text("Let the rules choose the tiles of these cells too").clicked();
        });
    });
    label.on_hover_text(field_help(field));
    is_dropped
}
