//! The project's playtests, and which of them fail on the present content.

use std::sync::Arc;

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use weft_engine::content::ProjectFile;

use crate::actions::play;
use crate::flows::recordings;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{empty_state, labelled_button, list_row, quoted, toolbar};
use crate::workspace::{Dialog, Workspace};

const MAX_SHOWN_FAILURES: usize = 8;

/// The Playtests tab.
#[derive(Default)]
pub struct PlaytestsPanel {
    /// The playtests start to run when the panel is first shown.
    has_been_shown: bool,
}

impl PlaytestsPanel {
    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if !std::mem::replace(&mut self.has_been_shown, true) {
            workspace.play_mut().playtests_mut().set_enabled(true);
            ui.ctx().request_repaint();
        }
        let model = workspace.model();
        let colors = palette(ui);
        toolbar(ui, |ui| {
            for action in [play::SAVE_PLAYTEST, play::OPEN_RECORDING] {
                action.button(ui, workspace);
            }
            ui.separator();
            let mut is_enabled = workspace.play().playtests().is_enabled();
            if ui.checkbox(&mut is_enabled, "Run after each edit").changed() {
                workspace.play_mut().playtests_mut().set_enabled(is_enabled);
            }
            ui.separator();
            let runner = workspace.play().playtests();
            let current = model.playtests().keys().filter_map(|name| runner.verdict_on(name, &model.program));
            let (passed, failed): (Vec<_>, Vec<_>) = current.partition(|verdict| verdict.failures.is_empty());
            ui.weak(match model.playtests().len() - passed.len() - failed.len() {
                _ if model.has_errors() => "They wait until the errors are mended".into(),
                0 => format!("{} passed, {} failed", passed.len(), failed.len()),
                left => format!("{left} to go"),
            });
        });
        if model.playtests().is_empty() {
            return empty_state(
                ui,
                Icon::FlaskConical,
                "Play, then save the run as a playtest. It tells you when an edit breaks that run.",
            );
        }
        let runner = workspace.play().playtests();
        let mut listed: Vec<_> = model.playtests().iter().collect();
        let mut clicked = None;
        let mut renamed = None;
        let mut deleted = None;
        listed.sort_by_key(|(name, _)| runner.last_verdict(name).is_none_or(|verdict| verdict.failures.is_empty()));
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, listed.len(), |ui, range| {
            for &(name, file) in &listed[range] {
                let verdict = runner.last_verdict(name);
                let failures = verdict.iter().flat_map(|verdict| &verdict.failures).take(MAX_SHOWN_FAILURES);
                let faults: Vec<_> = failures.map(|failure| quoted(&model.with_labels(failure))).collect();
                let icon = match runner.verdict_on(name, &model.program) {
                    _ if runner.is_running(name) => (Icon::Loader, colors.accent),
                    Some(_) if faults.is_empty() => (Icon::CircleCheck, colors.accent),
                    Some(_) => (Icon::CircleX, colors.error),
                    None => (Icon::CircleDashed, colors.weak),
                };
                let row = list_row(ui, icon, name, faults.first().map_or("", String::as_str), false);
                row.context_menu(|ui| {
                    renamed =
                        labelled_button(ui, Icon::Pencil, "Rename the playtest").clicked().then_some((name, file));
                    deleted =
                        labelled_button(ui, Icon::Trash2, "Delete the playtest").clicked().then_some((name, file));
                });
                if row
                    .on_hover_text([faults, vec!["Click to open it on the timeline".into()]].concat().join("\n"))
                    .clicked()
                {
                    clicked = Some((file, verdict.and_then(|verdict| verdict.first_failure)));
                }
            }
        });
        if let Some((name, file)) = renamed {
            ask_rename(workspace, name, file.clone());
        }
        if let Some((name, file)) = deleted {
            workspace.edit(&format!("Delete playtest {name}"), |draft| draft.move_playtest(file, None));
        }
        if let Some((file, step)) = clicked {
            let result = recordings::open_playtest(workspace, file, step);
            workspace.report(result);
        }
    }
}

fn ask_rename(workspace: &mut Workspace, name: &str, file: Arc<ProjectFile>) {
    let old = name.to_owned();
    let rename = move |workspace: &mut Workspace, name: &str| {
        workspace.try_edit(&format!("Rename playtest {old} to {name}"), |draft| draft.move_playtest(&file, Some(name)))
    };
    let dialog = Dialog::new("Rename playtest", "A slash puts it in a folder.");
    let dialog = dialog.name(name, |_, _| Ok(())).answer("Rename", rename);
    workspace.shell_mut().open_dialog(dialog);
}
