//! The button below a field that names a story.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::*;

use crate::document::EditSubject;
use crate::flows::{scripts, stories};
use crate::widgets::{labelled_button, row};
use crate::workspace::Workspace;

/// Opens the story that all of `values` name, or offers to write one.
pub(super) fn button(
    ui: &mut Ui,
    workspace: &mut Workspace,
    subjects: &[EditSubject],
    at: [Name; 2],
    values: &[&Value],
) {
    if values.iter().any(|value| *value != values[0]) {
        return;
    }
    let model = workspace.model();
    let named = values.first().and_then(|value| model.asset(value.as_text()?));
    let path = named.map(|file| file.path().clone());
    row(ui, "", None, |ui| match &path {
        Some(path) => {
            if labelled_button(ui, Icon::MessagesSquare, "Edit the story").on_hover_text("Open it in a tab").clicked() {
                scripts::open(workspace, path);
            }
        }
        None => {
            if labelled_button(ui, Icon::Plus, "New story").on_hover_text("Write one for it").clicked() {
                stories::ask_new_story_for(workspace, subjects.to_vec(), at);
            }
        }
    });
}
