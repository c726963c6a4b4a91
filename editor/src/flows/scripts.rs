//! Opening, creating, renaming and deleting scripts.

use std::sync::Arc;

use weft_engine::prelude::Name;

use crate::document::{Model, changed_range};
use crate::language::is_plain_name;
use crate::workspace::{Command, Dialog, Panel, UiError, UiResult, Workspace};

/// Opens a script's tab, and gives it the keyboard.
pub fn open(workspace: &mut Workspace, path: &Name) {
    if !workspace.views().scripts.contains(path) {
        workspace.views_mut().scripts.push(path.clone());
    }
    workspace.follow_scripts();
    workspace.scripts_mut().set_current(path);
    workspace.send(Command::Show(Panel::Script(path.clone())));
}

/// Opens a script with the cursor at a line and a column, both counted from 1.
pub fn open_at(workspace: &mut Workspace, path: &Name, line: usize, column: usize) {
    open(workspace, path);
    if let Some(buffer) = workspace.scripts_mut().get_mut(path) {
        let offset = buffer.text().offset_at(line.saturating_sub(1), column.saturating_sub(1));
        buffer.cursor_mut().set_cursor(offset);
    }
}

/// Opens a component's script, which is created if the component has none.
pub fn open_for_component(workspace: &mut Workspace, component: &str) {
    if let Some(script) = workspace.project().model().scripts().get(component).cloned() {
        return open(workspace, script.path());
    }
    let label = format!("Give {component} a script");
    if let Some(path) = workspace.edit(&label, |draft| draft.create_script(component)) {
        open_new(workspace, &path);
    }
}

/// Opens a script that was just created, with the cursor in its first function.
fn open_new(workspace: &mut Workspace, path: &Name) {
    open(workspace, path);
    if let Some(buffer) = workspace.scripts_mut().get_mut(path)
        && let Some(brace) = buffer.text().text().find('{')
    {
        buffer.cursor_mut().set_cursor(brace + 1);
    }
}

/// If an undo or a redo from `before` has changed just the text of a script, puts the cursor at the change.
pub fn show_change(workspace: &mut Workspace, before: &Model) {
    let after = workspace.project().model().clone();
    let mut changed = after.files.iter().filter_map(|new| match before.files.get(new.path()) {
        Some(old) if Arc::ptr_eq(old, new) => None,
        old => Some((old, new)),
    });
    if let (Some((Some(old), new)), None) = (changed.next(), changed.next())
        && new.role().is_code()
        && let (Ok(old_text), Ok(new_text)) = (old.text(), new.text())
    {
        open(workspace, new.path());
        if let Some(buffer) = workspace.scripts_mut().get_mut(new.path()) {
            buffer.cursor_mut().set_cursor(changed_range(old_text, new_text).end);
        }
    }
}

/// Creates a component together with its script, and opens the script.
pub fn ask_new_component_script(workspace: &mut Workspace) {
    let text = "The script runs for each entity that you give this component.";
    let dialog = Dialog::new("New component with a script", text)
        .name("", |model, path| Ok(model.check_new_component(path).map(drop)?))
        .answer("Create", |workspace, path| {
            let script = workspace.try_edit(&format!("Create component {path}"), |draft| {
                let name = draft.create_component(path)?;
                draft.refresh();
                draft.create_script(name)
            })?;
            open_new(workspace, &script);
            Ok(())
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Creates a shared script and opens it.
pub fn ask_new_shared_script(workspace: &mut Workspace) {
    let dialog = Dialog::new("New shared script", "Any script can call its functions, as NAME::function().")
        .name("", check_shared_script_name)
        .answer("Create", create_shared_script);
    workspace.shell_mut().open_dialog(dialog);
}

fn check_shared_script_name(model: &Model, name: &str) -> UiResult {
    model.check_new_shared_script(name)?;
    if is_plain_name(name) { Ok(()) } else { Err(UiError::ReservedWord(name.into()).into()) }
}

fn create_shared_script(workspace: &mut Workspace, name: &str) -> UiResult {
    let path = workspace.try_edit(&format!("Create script {name}"), |draft| draft.create_shared_script(name))?;
    open(workspace, &path);
    Ok(())
}

/// Asks for a shared script's new name.
pub fn ask_rename_shared_script(workspace: &mut Workspace, old: Name) {
    let unchanged = old.clone();
    let dialog = Dialog::new(format!("Rename script {old}"), "The scripts that call it follow.")
        .name(&old, move |model, name| if name == unchanged { Ok(()) } else { check_shared_script_name(model, name) })
        .answer("Rename", move |workspace, new| {
            if new == old {
                return Ok(());
            }
            workspace.try_edit(&format!("Rename {old} to {new}"), |draft| draft.rename_shared_script(&old, new))
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Asks whether to delete a script.
pub fn ask_delete(workspace: &mut Workspace, path: Name) {
    let label = format!("Delete {path}");
    let dialog = Dialog::new(&label, "What depends on it will show in Problems. Undo brings it back.")
        .answer("Delete", move |workspace, _| workspace.try_edit(&label, |draft| draft.delete_script(&path)));
    workspace.shell_mut().open_dialog(dialog);
}
