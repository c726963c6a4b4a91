//! The project's playtests, and which of them fail on the present content.

use std::sync::Arc;

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use weft_engine::content::ProjectFile;

use crate::actions::play;
use crate::document::Model;
use crate::flows::recordings;
use crate::play::PlaytestResult;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{empty_state, labelled_button, list_row, quoted, toolbar};
use crate::workspace::{Dialog, Workspace};

const MAX_SHOWN_FAILURES: usize = 4;
const FAILURE_INDENT: f32 = 20.0;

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
        // Each playtest's own row, and then the index of each failure that has a row under it.
        let rows = listed.into_iter().flat_map(|(name, file)| {
            let count = runner.last_verdict(name).map_or(0, |verdict| verdict.broken.len() + verdict.errors().len());
            let failures = (0..count.min(MAX_SHOWN_FAILURES + 1)).map(Some);
            std::iter::once(None).chain(failures).map(move |failure| (name, file, failure))
        });
        let rows: Vec<_> = rows.collect();
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            for &(name, file, failure) in &rows[range] {
                let verdict = runner.last_verdict(name);
                if let Some((verdict, index)) = verdict.zip(failure) {
                    if failure_row(ui, workspace.project().model(), verdict, index) {
                        clicked = Some((file, verdict.broken.get(index).map(|check| check.step)));
                    }
                    continue;
                }
                let icon = match runner.verdict_on(name, &model.program) {
                    _ if runner.is_running(name) => (Icon::Loader, colors.accent),
                    Some(verdict) if verdict.failures.is_empty() => (Icon::CircleCheck, colors.accent),
                    Some(_) => (Icon::CircleX, colors.error),
                    None => (Icon::CircleDashed, colors.weak),
                };
                let row = list_row(ui, icon, name, "", false);
                row.context_menu(|ui| {
                    renamed =
                        labelled_button(ui, Icon::Pencil, "Rename the playtest").clicked().then_some((name, file));
                    deleted =
                        labelled_button(ui, Icon::Trash2, "Delete the playtest").clicked().then_some((name, file));
                });
                if row.on_hover_text("Click to open it on the timeline").clicked() {
                    clicked = Some((file, verdict.and_then(|verdict| Some(verdict.broken.first()?.step))));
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

/// The failure at `index`, or the count of the rest if there is no room for them. Returns whether it was clicked.
fn failure_row(ui: &mut Ui, model: &Model, verdict: &PlaytestResult, index: usize) -> bool {
    // An error comes last, but is never counted away: it may be the cause of all else.
    let shown = MAX_SHOWN_FAILURES - usize::from(!verdict.errors().is_empty());
    let shown = verdict.broken.len().min(shown);
    let left = verdict.broken.len() + verdict.errors().len() - index;
    let (text, note) = match verdict.broken[..shown].get(index) {
        Some(check) => (check.words(model), format!("tick {}", check.step)),
        None => match verdict.errors().get(index - shown) {
            Some(error) if index < MAX_SHOWN_FAILURES => (quoted(&model.with_labels(error)), String::new()),
            _ => (format!("and {left} more"), String::new()),
        },
    };
    let row = ui.horizontal(|ui| {
        ui.add_space(FAILURE_INDENT);
        list_row(ui, (Icon::X, palette(ui).error), &text, &note, false)
    });
    row.inner.on_hover_text(format!("{text}\nClick to open it on the timeline")).clicked()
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
