//! The Matrix menu: what the matrix shows, and its saved views.

use egui::Key;
use lucide_icons::Icon;

use super::{Action, CTRL};
use crate::workspace::{Command, Dialog, FillTarget, MatrixViews, Panel, UiError, Workspace};

const FILL: Action = Action::new("Fill the window with the matrix", Icon::Maximize2, |workspace| {
    workspace.send(Command::ToggleFill(FillTarget::Panel(Panel::Matrix)))
})
.keys(&[(CTRL, Key::M)]);
pub const ALL_COLUMNS: Action = Action::new("Show unused columns", Icon::Columns3, |workspace| {
    shown_views(workspace).current.shows_all_columns ^= true
})
.checked_when(|workspace| workspace.views().matrix.current.shows_all_columns);
pub const SHADE: Action =
    Action::new("Shade numbers by size", Icon::Blend, |workspace| shown_views(workspace).current.is_shaded ^= true)
        .checked_when(|workspace| workspace.views().matrix.current.is_shaded);

/// What can be done with views.
pub const ON_VIEWS: &[Action] = &[
    Action::new("Save as a new view", Icon::BookmarkPlus, ask_save),
    Action::new("Update this view", Icon::Save, update).when(|workspace| workspace.views().matrix.has_changes()),
    Action::new("Rename this view", Icon::Pencil, ask_rename).when(has_chosen),
    Action::new("Delete this view", Icon::Trash2, ask_delete).when(has_chosen),
    Action::new("Back to the default view", Icon::RotateCcw, |workspace| shown_views(workspace).choose(None)),
];

pub(super) const MENU: &[&[Action]] = &[&[FILL, ALL_COLUMNS, SHADE], ON_VIEWS];

/// The views to change, with the matrix brought to the front so that the change is seen.
fn shown_views(workspace: &mut Workspace) -> &mut MatrixViews {
    workspace.send(Command::Show(Panel::Matrix));
    &mut workspace.views_mut().matrix
}

fn has_chosen(workspace: &Workspace) -> bool {
    workspace.views().matrix.chosen().is_some()
}

/// A dialog that asks for a name which no other view has. `own` is the view's present name, or empty.
fn name_dialog(workspace: &Workspace, title: &str, text: &str, own: &str) -> Dialog {
    let taken: Vec<_> = workspace.views().matrix.saved().keys().filter(|name| *name != own).cloned().collect();
    Dialog::new(title, text).name(own, move |_, name| match name.trim() {
        "" => Err(UiError::NoViewName.into()),
        name if taken.iter().any(|other| other == name) => Err(UiError::ViewNameTaken(name.into()).into()),
        _ => Ok(()),
    })
}

fn ask_save(workspace: &mut Workspace) {
    let text = "A view keeps the matrix's filters, order and shading, and its open, pinned and hidden columns.";
    let dialog = name_dialog(workspace, "New view", text, "").answer("Save", |workspace, name| {
        shown_views(workspace).save_as(name.trim());
        Ok(())
    });
    workspace.shell_mut().open_dialog(dialog);
}

fn update(workspace: &mut Workspace) {
    if let Some(name) = workspace.views().matrix.chosen().map(str::to_owned) {
        shown_views(workspace).save_as(&name);
    }
}

fn ask_rename(workspace: &mut Workspace) {
    let Some(old) = workspace.views().matrix.chosen() else { return };
    let dialog = name_dialog(workspace, &format!("Rename the view {old}"), "", old);
    let dialog = dialog.answer("Rename", |workspace, name| {
        shown_views(workspace).rename_chosen(name.trim());
        Ok(())
    });
    workspace.shell_mut().open_dialog(dialog);
}

fn ask_delete(workspace: &mut Workspace) {
    let Some(name) = workspace.views().matrix.chosen() else { return };
    let dialog = Dialog::new(format!("Delete the view {name}"), "The game does not change. Undo cannot bring it back.");
    let dialog = dialog.answer("Delete", |workspace, _| {
        shown_views(workspace).delete_chosen();
        Ok(())
    });
    workspace.shell_mut().open_dialog(dialog);
}
