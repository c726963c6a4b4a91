//! Saving, opening and leaving a project, and recovering its unsaved work after a crash.

use std::path::Path;
use std::rc::Rc;

use weft_engine::content::GAME_FILE;
use weft_engine::prelude::Name;

use crate::document::RecoveredWork;
use crate::workspace::{Command, Destination, Dialog, FileDialogKind, Panel, Tool, UiError, UiResult, Workspace};

/// Saves all files. Conflicts with the disk prevent that, and bring up the Problems panel.
pub fn save(workspace: &mut Workspace) -> UiResult {
    let result = workspace.project_mut().save();
    if !workspace.project().conflicts.is_empty() {
        workspace.send(Command::Show(Panel::Problems));
    }
    result?;
    workspace.shell_mut().clear_status();
    Ok(())
}

/// Asks for another project's folder, and goes there.
pub fn ask_open(workspace: &mut Workspace) {
    let dialog = Dialog::new("Open project", "The folder that holds game.json.")
        .path(&workspace.project().root, FileDialogKind::Folder)
        .answer("Open", |workspace, path| {
            if !Path::new(path).join(GAME_FILE).exists() {
                return Err(UiError::NotAProject.into());
            }
            leave(workspace, Destination::Project(path.into()));
            Ok(())
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Leaves the project, after asking about unsaved work.
pub fn leave(workspace: &mut Workspace, destination: Destination) {
    if workspace.project().unsaved().is_empty() {
        return workspace.send(Command::Leave(destination));
    }
    let answer = |saves: bool| {
        let destination = destination.clone();
        move |workspace: &mut Workspace, _: &str| {
            if saves {
                save(workspace)?;
            }
            workspace.send(Command::Leave(destination.clone()));
            Ok(())
        }
    };
    let dialog = Dialog::new("Save your work?", "These files have changes that are not saved.")
        .lines(workspace.project().unsaved().iter().map(Name::to_string).collect())
        .answer("Save", answer(true))
        .answer("Don't save", answer(false));
    workspace.shell_mut().open_dialog(dialog);
    workspace.tools_mut().set(Tool::Select);
}

/// Asks whether to bring back the unsaved work that a journal holds.
pub fn ask_recover(workspace: &mut Workspace, recovered: RecoveredWork) {
    let recovered = Rc::new(recovered);
    let answer = |recovers: bool| {
        let recovered = recovered.clone();
        move |workspace: &mut Workspace, _: &str| {
            if recovers {
                workspace.project_mut().recover(&recovered);
            }
            recovered.discard();
            Ok(())
        }
    };
    let text = "Weft ended while these files had changes that were not saved. Cancel asks again next time.";
    let dialog = Dialog::new("Recover unsaved work?", text)
        .lines(recovered.paths().map(ToString::to_string).collect())
        .answer("Recover", answer(true))
        .answer("Discard", answer(false));
    workspace.shell_mut().open_dialog(dialog);
}
