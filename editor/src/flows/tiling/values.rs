//! Asks before a value is deleted.

use std::cell::Cell;
use std::rc::Rc;

use crate::document::SourceValue;
use crate::workspace::{Dialog, DialogCheckbox, Workspace};

/// Tells what goes with a value, and deletes it if the designer agrees.
pub fn ask_delete_value(workspace: &mut Workspace, value: &SourceValue) {
    let model = workspace.project().model();
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let painted = model.cells_of_value(value).into_iter();
    let lines: Vec<_> = painted
        .map(|(layer, cells)| format!("{} of {} in {}", counted(cells.len(), "cell"), model.label(&layer), layer.scope))
        .collect();
    let text = if lines.is_empty() { "It is painted nowhere." } else { "It is erased from the layers below." };
    let prunes_rules = Rc::new(Cell::new(true));
    let count = model.count_rules_needing(value);
    let checkbox = DialogCheckbox {
        text: format!("Also delete the {} that cannot apply without it", counted(count, "rule")),
        is_checked: prunes_rules.clone(),
    };
    let (label, value) = (format!("Delete the value {}", value.name), value.clone());
    let dialog = Dialog::new(&label, format!("{text} Undo brings it back."))
        .lines(lines)
        .checkboxes(Vec::from_iter((count > 0).then_some(checkbox)))
        .answer("Delete", move |workspace, _| {
            workspace.try_edit(&label, |draft| draft.delete_value(&value, prunes_rules.get()))
        });
    workspace.shell_mut().open_dialog(dialog);
}
