//! The project's playtests, and which of them fail on the present content.

use std::sync::Arc;

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use weft_engine::tooling::File;

use crate::actions::play;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{empty_state, labelled_button, list_row, toolbar};
use crate::workspace::{Dialog, Workspace};

#[derive(Default)]
pub struct Playtests {
    /// They start to run once the panel has been looked at.
    has_been_shown: bool,
}

impl Playtests {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if !std::mem::replace(&mut self.has_been_shown, true) {
            workspace.replays.watches_playtests = true;
            ui.ctx().request_repaint();
        }
        let (model, colors) = (workspace.model(), palette(ui));
        toolbar(ui, |ui| {
            [play::SAVE_PLAYTEST, play::OPEN_RECORDING].iter().for_each(|action| action.button(ui, workspace));
            ui.separator();
            ui.checkbox(&mut workspace.replays.watches_playtests, "Run after each edit");
            ui.separator();
            let current = workspace.replays.verdicts.values().filter(|(of, _)| Arc::ptr_eq(of, &model.program));
            let (passed, failed): (Vec<_>, Vec<_>) = current.partition(|(_, verdict)| verdict.faults.is_empty());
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
        let verdicts = &workspace.replays.verdicts;
        let (mut listed, mut clicked): (Vec<_>, _) = (model.playtests().iter().collect(), None);
        let (mut renamed, mut deleted) = (None, None);
        listed.sort_by_key(|(name, _)| verdicts.get(*name).is_none_or(|(_, verdict)| verdict.faults.is_empty()));
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, listed.len(), |ui, range| {
            for &(name, file) in &listed[range] {
                let verdict = verdicts.get(name).map(|(_, verdict)| verdict);
                let faults = verdict.map_or(&[][..], |verdict| &verdict.faults);
                let icon = match verdicts.get(name) {
                    _ if workspace.replays.judged() == Some(name) => (Icon::Loader, colors.accent),
                    Some((of, _)) if Arc::ptr_eq(of, &model.program) && faults.is_empty() => {
                        (Icon::CircleCheck, colors.accent)
                    }
                    Some((of, _)) if Arc::ptr_eq(of, &model.program) => (Icon::CircleX, colors.error),
                    _ => (Icon::CircleDashed, colors.weak),
                };
                let row = list_row(ui, icon, name, faults.first().map_or("", String::as_str), false);
                row.context_menu(|ui| {
                    renamed =
                        labelled_button(ui, Icon::Pencil, "Rename the playtest").clicked().then_some((name, file));
                    deleted = labelled_button(ui, Icon::Trash2, "Delete the playtest").clicked().then_some(file);
                });
                if row
                    .on_hover_text([faults, &["Click to open it on the timeline".into()]].concat().join("\n"))
                    .clicked()
                {
                    clicked = Some((file, verdict.and_then(|verdict| verdict.first_failure)));
                }
            }
        });
        if let Some((name, file)) = renamed {
            ask_rename(workspace, name, file.clone());
        }
        if let Some(file) = deleted {
            workspace.edit("Delete a playtest", |draft| draft.move_playtest(file, None));
        }
        if let Some((file, step)) = clicked {
            let result = workspace.open_playtest(file, step);
            workspace.report(result);
        }
    }
}

fn ask_rename(workspace: &mut Workspace, name: &str, file: Arc<File>) {
    let rename = move |workspace: &mut Workspace, name: &str| {
        workspace.try_edit("Rename a playtest", |draft| draft.move_playtest(&file, Some(name)))
    };
    let dialog = Dialog::new("Rename playtest", "A slash puts it in a folder.");
    workspace.dialog = Some(dialog.name(name, |_, _| Ok(())).answer("Rename", rename));
}
