//! Shows the workspace's [`Dialog`].

use egui::{Align, Id, Key, Layout, Modal, ScrollArea, Ui};
use lucide_icons::Icon;

use super::dialog_rows;
use super::file_picker::FilePicker;
use crate::flows::navigation;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{list_row, primary_button, select_text};
use crate::workspace::{Dialog, DialogRowButton, Workspace};

const WIDTH: f32 = 460.0;
const LIST_WIDTH: f32 = 760.0;

/// What the open dialog keeps between frames.
#[derive(Default)]
pub struct DialogWindow {
    picker: FilePicker,
    /// The title of the dialog that has been given the keyboard.
    focused: Option<String>,
}

enum DialogChoice {
    Answer(usize),
    GoTo(usize),
    Press(DialogRowButton),
    Cancel,
}

impl DialogWindow {
    /// Shows the dialog, if one is open, and carries out its answer.
    pub fn show(&mut self, context: &egui::Context, workspace: &mut Workspace) {
        let Some(mut dialog) = workspace.shell_mut().take_dialog() else {
            *self = Self::default();
            return;
        };
        let modal = Modal::new(Id::unique(("dialog", &dialog.title)))
            .frame(egui::Frame::window(&context.global_style()))
            .show(context, |ui| self.contents(ui, workspace, &mut dialog));
        let is_dismissed = modal.should_close();
        match modal.inner {
            Some(DialogChoice::Answer(index)) => {
                let text = dialog.input.as_ref().map_or("", |input| input.text.trim());
                // An answer may open another dialog.
                if let Err(error) = (dialog.answers[index].1)(workspace, text) {
                    workspace.shell_mut().open_dialog(Dialog { failure: Some(error.to_string()), ..dialog });
                }
                self.focused = None;
            }
            Some(DialogChoice::GoTo(index)) => navigation::go_to(workspace, &dialog.uses[index].location),
            Some(DialogChoice::Press(button)) => (button.run)(workspace),
            None if !is_dismissed => return workspace.shell_mut().open_dialog(dialog),
            _ => {}
        }
        context.request_repaint();
    }

    fn contents(&mut self, ui: &mut Ui, workspace: &Workspace, dialog: &mut Dialog) -> Option<DialogChoice> {
        let is_short = dialog.uses.is_empty() && dialog.lines.is_empty() && dialog.rows.is_empty();
        let dialog_width = if is_short { WIDTH } else { LIST_WIDTH };
        ui.set_width(dialog_width);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(&dialog.title);
        let mut invalid = None;
        if let Some(input) = &mut dialog.input {
            let id = Id::unique("dialog input");
            let before = input.text.clone();
            ui.horizontal(|ui| {
                let width = dialog_width - input.browse.map_or(0.0, |_| ROW_HEIGHT + 6.0);
                let edit = egui::TextEdit::singleline(&mut input.text)
                    .id(id)
                    .hint_text(input.label)
                    .align(egui::Align2::LEFT_CENTER);
                let response = ui.add_sized([width, ROW_HEIGHT + 4.0], edit).accessible_name(input.label);
                if !ui.is_sizing_pass() && self.focused.replace(dialog.title.clone()).as_ref() != Some(&dialog.title) {
                    response.request_focus();
                    select_text(ui.ctx(), id, 0..input.text.chars().count());
                }
                if let Some(kind) = input.browse
                    && self.picker.button(ui, kind, &mut input.text)
                {
                    self.focused = None;
                }
            });
            if input.text != before {
                dialog.failure = None;
            }
            if let Some(validate) = &input.validator
                && let Err(error) = validate(workspace.project().model(), input.text.trim())
            {
                invalid = Some(error.to_string());
            }
        }
        // An empty line is not yet a mistake.
        let has_typed = dialog.input.as_ref().is_some_and(|input| !input.text.is_empty());
        let typing_error = if has_typed { invalid.as_ref() } else { None };
        if let Some((notes, input)) = dialog.notes.as_ref().zip(dialog.input.as_ref()).filter(|_| invalid.is_none()) {
            for note in notes(input.text.trim()) {
                ui.colored_label(if note.is_warning { palette(ui).warning } else { palette(ui).text }, note.text);
            }
        }
        if let Some(error) = typing_error.or(dialog.failure.as_ref()) {
            ui.colored_label(palette(ui).error, workspace.worded(error));
        } else if !dialog.text.is_empty() {
            ui.weak(workspace.worded(&dialog.text));
        }
        checkboxes(ui, dialog);
        let pressed = dialog_rows::show(ui, workspace, &dialog.rows).map(DialogChoice::Press);
        let mut choice = list(ui, workspace, dialog).or(pressed);
        ui.allocate_ui_with_layout(egui::vec2(dialog_width, ROW_HEIGHT), Layout::right_to_left(Align::Center), |ui| {
            for (index, (label, _)) in dialog.answers.iter().enumerate() {
                let button = ui
                    .add_enabled_ui(invalid.is_none(), |ui| {
                        if index == 0 { primary_button(ui, label) } else { ui.button(*label) }
                    })
                    .inner;
                if button.accessible_name(format!("{label} in the dialog")).clicked() {
                    choice = Some(DialogChoice::Answer(index));
                }
            }
            if ui.button(dialog.dismiss_label()).clicked() {
                choice = Some(DialogChoice::Cancel);
            }
        });
        // The Enter that opened this dialog must not answer it too.
        let is_entered = !ui.is_sizing_pass()
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter))
            && std::mem::replace(&mut dialog.has_been_shown, true);
        dialog.has_been_shown = true;
        if is_entered && invalid.is_some() {
            self.focused = None;
        }
        if choice.is_none() && is_entered && invalid.is_none() {
            choice = Some(if dialog.answers.is_empty() { DialogChoice::Cancel } else { DialogChoice::Answer(0) });
        }
        choice
    }
}

fn checkboxes(ui: &mut Ui, dialog: &Dialog) {
    for checkbox in &dialog.checkboxes {
        let mut is_checked = checkbox.is_checked.get();
        ui.checkbox(&mut is_checked, &checkbox.text);
        ui.add_space(-6.0);
        checkbox.is_checked.set(is_checked);
    }
}

fn list(ui: &mut Ui, workspace: &Workspace, dialog: &Dialog) -> Option<DialogChoice> {
    let count = dialog.lines.len() + dialog.uses.len();
    let colors = palette(ui);
    let mut choice = None;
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
                            let (text, note) = workspace.describe_use(&found.location);
                            if list_row(ui, icon, &text, &note, false).on_hover_text("Go there").clicked() {
                                choice = Some(DialogChoice::GoTo(index));
                            }
                        }
                        None => {
                            let line = workspace.worded(&dialog.lines[index - dialog.uses.len()]);
                            list_row(ui, (Icon::Dot, colors.weak), &line, "", false).on_hover_text(line);
                        }
                    }
                }
            },
        );
    });
    choice
}
