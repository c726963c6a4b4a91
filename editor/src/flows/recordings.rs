//! Saving a run as a playtest, and opening a playtest on the timeline.

use std::path::Path;

use weft_engine::content::{Expectation, ProjectFile};

use super::playing;
use crate::document::{EditScope, read_external_file};
use crate::play::{self, RunningGame};
use crate::task::StillWanted;
use crate::workspace::{Command, Dialog, FileDialogKind, Panel, UiError, UiResult, Workspace};

/// Saves the run as a playtest that expects the pinned values, and the world that the run ends in.
pub fn ask_save_playtest(workspace: &mut Workspace) {
    const TITLE: &str = "Save the run as a playtest";
    let Some(mut run) = workspace.play().run().cloned() else { return };
    run.seek(run.length());
    let mut playtest = run.playtest();
    let last_world = Expectation::World(run.game().stack().last().copied().cloned());
    playtest.expectations.retain(|(tick, known)| (*tick, known) != (playtest.ticks, &last_world));
    playtest.expectations.push((playtest.ticks, last_world));
    let model = workspace.model();
    let mut names = (1..).map(|number| format!("{}-{number}", playtest.world.as_deref().unwrap_or("game")));
    let free_name = names.find(|name| !model.playtests().contains_key(name.as_str())).unwrap_or_default();
    let dialog = Dialog::new(TITLE, "A slash puts it in a folder.")
        .name(&free_name, |model, name| Ok(model.check_new_playtest(name)?))
        .answer("Save", move |workspace, name| {
            workspace.try_edit(TITLE, |draft| draft.add_playtest(name, &playtest))?;
            workspace.send(Command::Show(Panel::Playtests));
            Ok(())
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Plays a playtest to its end in a job, then shows it on the timeline at `step`, or else at its end.
pub fn open_playtest(workspace: &mut Workspace, file: &ProjectFile, step: Option<u64>) -> UiResult {
    let model = workspace.model();
    let (playtest, diagnostics) = model.read_playtest(file);
    if let Some(error) = diagnostics.into_iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(UiError::InvalidFile(error).into());
    }
    let scope = playtest.world.clone().or_else(|| model.game.start.clone()).map_or(EditScope::Game, EditScope::World);
    let mut run = play::start_recording(&model.program, playtest)?;
    let play_through = move |is_wanted: StillWanted<'_>| {
        while run.is_in_past() {
            if !is_wanted() {
                return None;
            }
            run.step();
        }
        Some(run)
    };
    workspace.jobs_mut().start_cancellable(format!("Playing {}", file.path()), play_through, move |workspace, run| {
        let step = step.unwrap_or(run.length());
        playing::start(workspace, RunningGame::from_recording(run, scope));
        playing::seek(workspace, step);
        workspace.send(Command::Show(Panel::Timeline));
    });
    Ok(())
}

/// Asks for a playtest outside the project, and opens it.
pub fn ask_open_recording(workspace: &mut Workspace) {
    let text = "A playtest, such as one that weft-player --record wrote. It can also be dropped on the window.";
    let dialog = Dialog::new("Open a recording", text)
        .path(Path::new(""), FileDialogKind::OpenFile)
        .answer("Open", |workspace, path| {
            open_playtest(workspace, &ProjectFile::new(path, read_external_file(Path::new(path))?), None)
        });
    workspace.shell_mut().open_dialog(dialog);
}
