//! Shows the workspace's [`Dialog`], and the system's file dialogs for it.

use std::path::PathBuf;

use egui::{Align, Id, Key, Layout, Modal, ScrollArea, Ui};
use lucide_icons::Icon;

use crate::task::Task;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{icon_button, list_row, primary_button, select_text};
use crate::workspace::{Browse, Dialog, Workspace};

const WIDTH: f32 = 460.0;
const LIST_WIDTH: f32 = 760.0;

#[derive(Default)]
pub struct DialogWindow {
    browser: Browser,
    /// The title of the dialog that has been given the keyboard.
    focused: Option<String>,
}

enum Outcome {
    Answer(usize),
    GoTo(usize),
    Cancel,
}

impl DialogWindow {
    pub fn show(&mut self, context: &egui::Context, workspace: &mut Workspace) {
        let Some(mut dialog) = workspace.dialog.take() else { return self.focused = None };
        let modal = Modal::new(Id::unique(("dialog", &dialog.title)))
            .frame(egui::Frame::window(&context.global_style()))
            .show(context, |ui| self.contents(ui, workspace, &mut dialog));
        let is_dismissed = modal.should_close();
        match modal.inner {
            Some(Outcome::Answer(index)) => {
                let text = dialog.input.as_ref().map_or("", |input| input.text.trim());
                // The answer may bring a dialog of its own.
                if let Err(failure) = (dialog.answers[index].1)(workspace, text) {
                    workspace.dialog = Some(Dialog { failure: Some(failure), ..dialog });
                }
                self.focused = None;
            }
            Some(Outcome::GoTo(index)) => workspace.go_to(&dialog.uses[index].place),
            None if !is_dismissed => return workspace.dialog = Some(dialog),
            _ => {}
        }
        context.request_repaint();
    }

    fn contents(&mut self, ui: &mut Ui, workspace: &Workspace, dialog: &mut Dialog) -> Option<Outcome> {
        let whole = if dialog.uses.is_empty() && dialog.lines.is_empty() { WIDTH } else { LIST_WIDTH };
        ui.set_width(whole);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(&dialog.title);
        let mut objection = None;
        if let Some(input) = &mut dialog.input {
            let (id, before) = (Id::unique("dialog input"), input.text.clone());
            ui.horizontal(|ui| {
                let width = whole - input.browse.map_or(0.0, |_| ROW_HEIGHT + 6.0);
                let edit = egui::TextEdit::singleline(&mut input.text)
                    .id(id)
                    .hint_text(input.label)
                    .align(egui::Align2::LEFT_CENTER);
                let response = ui.add_sized([width, ROW_HEIGHT + 4.0], edit).accessible_name(input.label);
                if !ui.is_sizing_pass() && self.focused.replace(dialog.title.clone()).as_ref() != Some(&dialog.title) {
                    response.request_focus();
                    select_text(ui.ctx(), id, 0..input.text.chars().count());
                }
                input.browse.into_iter().for_each(|kind| self.browser.button(ui, kind, &mut input.text));
            });
            dialog.failure.take_if(|_| input.text != before);
            objection =
                input.check.as_ref().and_then(|check| check(workspace.project.model(), input.text.trim()).err());
        }
        match objection
            .as_ref()
            .filter(|_| dialog.input.as_ref().is_some_and(|input| !input.text.is_empty()))
            .or(dialog.failure.as_ref())
        {
            Some(fault) => _ = ui.colored_label(palette(ui).error, fault),
            None if !dialog.text.is_empty() => _ = ui.weak(&dialog.text),
            None => {}
        }
        let mut outcome = list(ui, dialog);
        ui.allocate_ui_with_layout(egui::vec2(whole, ROW_HEIGHT), Layout::right_to_left(Align::Center), |ui| {
            for (index, (label, _)) in dialog.answers.iter().enumerate() {
                let button = ui
                    .add_enabled_ui(objection.is_none(), |ui| {
                        if index == 0 { primary_button(ui, label) } else { ui.button(*label) }
                    })
                    .inner;
                outcome = button
                    .accessible_name(format!("{label} in the dialog"))
                    .clicked()
                    .then_some(Outcome::Answer(index))
                    .or(outcome.take());
            }
            outcome = ui
                .button(if dialog.answers.is_empty() { "Close" } else { "Cancel" })
                .clicked()
                .then_some(Outcome::Cancel)
                .or(outcome.take());
        });
        // The Enter that opened this dialog must not answer it too.
        let is_entered = !ui.is_sizing_pass()
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter))
            && std::mem::replace(&mut dialog.has_been_shown, true);
        dialog.has_been_shown = true;
        if is_entered && objection.is_some() {
            self.focused = None;
        }
        outcome.or((is_entered && objection.is_none()).then_some(if dialog.answers.is_empty() {
            Outcome::Cancel
        } else {
            Outcome::Answer(0)
        }))
    }
}

fn list(ui: &mut Ui, dialog: &Dialog) -> Option<Outcome> {
    let (count, colors, mut outcome) = (dialog.lines.len() + dialog.uses.len(), palette(ui), None);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ROW_HEIGHT * count.min(10) as f32;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show_rows(
            ui,
            ROW_HEIGHT,
            count,
            |ui, range| {
                for index in range {
                    match dialog.uses.get(index) {
                        Some(found) => {
                            let icon = if found.is_certain {
                                (Icon::FileCode, colors.weak)
                            } else {
                                (Icon::CircleQuestionMark, colors.warning)
                            };
                            let row = list_row(
                                ui,
                                icon,
                                &format!("{}:{}", found.place.file, found.place.line),
                                &found.place.text,
                                false,
                            );
                            outcome = row
                                .on_hover_text(&found.place.text)
                                .clicked()
                                .then_some(Outcome::GoTo(index))
                                .or(outcome.take());
                        }
                        None => {
                            let line = &dialog.lines[index - dialog.uses.len()];
                            list_row(ui, (Icon::Dot, colors.weak), line, "", false).on_hover_text(line);
                        }
                    }
                }
            },
        );
    });
    outcome
}

/// The system's file dialog, which waits on a thread of its own.
#[derive(Default)]
pub struct Browser(Option<Task<Option<PathBuf>>>);

impl Browser {
    /// A button that puts the chosen path into `text`.
    pub fn button(&mut self, ui: &mut Ui, kind: Browse, text: &mut String) {
        if icon_button(ui, Icon::FolderOpen, "Browse").clicked() {
            self.0 = Some(Task::spawn(ui.ctx(), move || match kind {
                Browse::Folder => rfd::FileDialog::new().pick_folder(),
                Browse::OpenFile => rfd::FileDialog::new().pick_file(),
                Browse::SaveFile => rfd::FileDialog::new().save_file(),
            }));
        }
        Task::finished(&mut self.0).flatten().into_iter().for_each(|path| *text = path.display().to_string());
    }
}
