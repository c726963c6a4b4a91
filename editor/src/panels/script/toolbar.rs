//! The row above a script, and its context menu.

use egui::{Align, Layout, RichText, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use super::keys::{CLIPBOARD, ScriptCommand, TOOLS};
use super::marks::ProblemMarks;
use crate::document::SymbolKind;
use crate::flows::{navigation, scripts};
use crate::theme::palette;
use crate::widgets::{icon_button, icon_toggle, labelled, toolbar};
use crate::workspace::Workspace;

/// Returns the command whose button was pressed.
pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, path: &Name, marks: &ProblemMarks) -> Option<ScriptCommand> {
    let (line, column) = workspace.scripts().get(path).map(|open| open.text().position_of(open.text().cursor()))?;
    let mut pressed = None;
    toolbar(ui, |ui| {
        for tool in TOOLS {
            let tip = format!("{}   {}", tool.name, ui.ctx().format_shortcut(&tool.shortcut));
            if icon_toggle(ui, tool.icon, tool.name, false).on_hover_text(tip).clicked() {
                pressed = Some(tool.command);
            }
        }
        ui.separator();
        if let Some(component) = component_of(workspace, path)
            && icon_button(ui, Icon::Puzzle, &format!("Show the fields of {component}")).clicked()
        {
            workspace.inspect(SymbolKind::Component.named(&component));
        }
        if icon_button(ui, Icon::ExternalLink, "Open in external editor").clicked() {
            navigation::open_externally(workspace, path);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_space(4.0);
            ui.weak(format!("Line {}, column {}", line + 1, column + 1));
            ui.add_space(8.0);
            next_problem_buttons(ui, workspace, path, marks, line);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(8.0);
                ui.add(egui::Label::new(RichText::new(path.as_str()).weak()).truncate());
            });
        });
    });
    pressed
}

/// The component whose script this is.
pub(super) fn component_of(workspace: &Workspace, path: &Name) -> Option<Name> {
    let model = workspace.project().model();
    let (name, _) = model.scripts().iter().find(|(_, file)| file.path() == path)?;
    model.schemas.get(name).map(|schema| schema.name.clone())
}

/// The counts of the script's errors and warnings. A click on a count goes to the next such problem after `line`.
fn next_problem_buttons(ui: &mut Ui, workspace: &mut Workspace, path: &Name, marks: &ProblemMarks, line: usize) {
    // From right to left.
    for (is_error, noun) in [(false, "warning"), (true, "error")] {
        let alike: Vec<_> = marks.all().iter().filter(|mark| mark.problem.is_error() == is_error).collect();
        let Some(next) = alike.iter().find(|mark| mark.line > line).or(alike.first()) else { continue };
        let (icon, color) = next.icon(palette(ui));
        let count = RichText::new(format!("{} {}", icon.unicode(), alike.len())).color(color);
        let name = format!("Go to the next {noun} of {}", alike.len());
        let button = ui.add(egui::Button::new(count).frame_when_inactive(false));
        if button.accessible_name(&name).on_hover_text(name).clicked() {
            scripts::open_at(workspace, path, next.line + 1, next.problem.column);
        }
    }
}

/// Returns the command that was chosen.
pub(super) fn context_menu(ui: &mut Ui) -> Option<ScriptCommand> {
    let mut chosen = None;
    for (index, row) in CLIPBOARD.iter().chain(&TOOLS).enumerate() {
        if index == CLIPBOARD.len() {
            ui.separator();
        }
        let button =
            egui::Button::new(labelled(row.icon, row.name)).shortcut_text(ui.ctx().format_shortcut(&row.shortcut));
        if ui.add(button).accessible_name(row.name).clicked() {
            chosen = Some(row.command);
            ui.close();
        }
    }
    chosen
}
