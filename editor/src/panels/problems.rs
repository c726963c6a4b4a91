//! Conflicts with the disk, the content's errors and warnings, and the console of the last Play.

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::{Diagnostic, Value};

use crate::document::{Conflict, EditScope, EditSubject, Model, preview};
use crate::flows::navigation;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{empty_state, is_long, labelled, labelled_button, list_row, padded, toolbar};
use crate::workspace::Workspace;

/// Draws the panel.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    if let Some(conflict) = workspace.project().conflicts.first().cloned() {
        padded(ui, |ui| show_conflict(ui, workspace, &conflict));
    }
    if !workspace.play().console().is_empty() {
        toolbar(ui, |ui| {
            if labelled_button(ui, Icon::Eraser, "Clear the log of Play").clicked() {
                workspace.play_mut().clear_console();
            }
        });
    }
    let mut problems: Vec<_> = workspace.problems().collect();
    problems.sort_by_key(|problem| problem.severity);
    let current_count = problems.len();
    problems.extend(&workspace.play().console().outdated);
    let log = &workspace.play().console().log;
    let colors = palette(ui);
    let model = workspace.model();
    let mut clicked = None;
    if problems.is_empty() && log.is_empty() && workspace.project().conflicts.is_empty() {
        return empty_state(
            ui,
            Icon::CircleCheck,
            "Nothing is wrong. Errors, warnings and what scripts log appear here.",
        );
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, problems.len() + log.len(), |ui, range| {
        for index in range {
            let Some(&problem) = problems.get(index) else {
                list_row(ui, (Icon::Terminal, colors.weak), &log[index - problems.len()], "log", false);
                continue;
            };
            let place = place_of(&model, problem);
            let (icon, text, detail) = if index < current_count {
                let icon = if problem.is_error() {
                    (Icon::CircleX, colors.error)
                } else {
                    (Icon::TriangleAlert, colors.warning)
                };
                let times = workspace.play().console().repeat_count(problem).map(|count| format!("{count} times, "));
                (icon, workspace.problem_text(problem), format!("{}{place}", times.unwrap_or_default()))
            } else {
                (
                    (Icon::Clock, colors.weak),
                    format!("Before the file changed: {}", workspace.problem_text(problem)),
                    place,
                )
            };
            let explain = |ui: &mut Ui| {
                ui.label(&text);
                ui.weak(format!("{}, line {}", problem.file, problem.position().0));
            };
            if list_row(ui, icon, &text, &detail, false).on_hover_ui(explain).clicked() {
                clicked = Some(problem.clone());
            }
        }
    });
    if let Some(problem) = clicked {
        navigation::go_to(workspace, &problem);
    }
}

/// An entity by its name, and anything else by its line. The line of an entity would need the text of its whole world.
fn place_of(model: &Model, problem: &Diagnostic) -> String {
    match model.subject_at(&problem.file, &problem.path) {
        Some((subject @ EditSubject { scope: EditScope::World(_), .. }, _)) => {
            format!("{} in {}", model.label(&subject), subject.scope)
        }
        _ if problem.deferred.is_some() && matches!(model.scope_of(&problem.file), Some(EditScope::World(_))) => {
            problem.file.to_string()
        }
        _ => format!("{}:{}", problem.file, problem.position().0),
    }
}

fn in_words(value: &Value) -> String {
    match value {
        _ if is_long(value) => preview(value),
        Value::Null => "nothing".into(),
        Value::List(items) => Vec::from_iter(items.iter().map(in_words)).join(", "),
        Value::Record(record) => {
            Vec::from_iter(record.iter().map(|(key, member)| format!("{key} {}", in_words(member)))).join("; ")
        }
        _ => preview(value),
    }
}

fn show_conflict(ui: &mut Ui, workspace: &mut Workspace, conflict: &Conflict) {
    let side = |value: &Option<Value>| value.as_ref().map_or("removed".into(), in_words);
    let model = workspace.model();
    let text = match &conflict.clash {
        Some(clash) => {
            let path = clash.to_string();
            let (first, rest) = path.split_once('.').unwrap_or((&path, ""));
            let entity = model.scope_of(&conflict.file).map(|scope| scope.subject(first));
            let what = match entity.filter(|subject| model.spec(subject).is_some()) {
                Some(subject) if rest.is_empty() => model.label(&subject).into(),
                Some(subject) => format!("{rest} of {}", model.label(&subject)),
                None => path,
            };
            let [ours, theirs] = [&clash.ours, &clash.theirs].map(side);
            format!("{what} in {} was changed here ({ours}) and on the disk ({theirs}).", conflict.file)
        }
        None => format!("{} was changed here and on the disk, and the two cannot be merged.", conflict.file),
    };
    ui.colored_label(palette(ui).warning, labelled(Icon::GitMerge, &text));
    ui.horizontal(|ui| {
        for (label, takes_theirs) in [("Keep mine", false), ("Take the disk's", true)] {
            if ui.button(label).clicked() {
                let result = workspace.project_mut().resolve(0, takes_theirs);
                workspace.shell_mut().clear_status();
                workspace.report(result);
            }
        }
        if workspace.project().conflicts.len() > 1 {
            ui.weak(format!("{} more to choose", workspace.project().conflicts.len() - 1));
        }
    });
}
