//! Saving a run as a playtest, and opening a playtest on the timeline.

use std::path::Path;
use std::rc::Rc;

use weft_engine::content::{Playtest, ProjectFile};

use super::playing;
use crate::document::{EditScope, Model, read_external_file};
use crate::play::{self, Proposal, RunningGame};
use crate::task::StillWanted;
use crate::workspace::{Command, Dialog, DialogCheckbox, FileDialogKind, Panel, UiError, UiResult, Workspace};

/// Replays the run in a job, and then asks for the playtest's name and for which of the run's results it expects.
pub fn ask_save_playtest(workspace: &mut Workspace) {
    if let Some(play) = workspace.play_mut().running_mut() {
        play.view.set_paused(true);
    }
    let Some(run) = workspace.play().run() else { return };
    let model = workspace.project().model().clone();
    let mut playtest = run.playtest();
    let is_replayed = !run.ran_entirely_on(&model.program);
    let work = move |is_wanted: StillWanted<'_>| Some((play::propose(&model, &mut playtest, is_wanted)?, playtest));
    workspace.jobs_mut().start_cancellable(
        "Playing the run again".into(),
        work,
        move |workspace, (result, playtest)| {
            if let Some(proposals) = workspace.report(result) {
                let dialog = save_dialog(&workspace.model(), playtest, proposals, is_replayed);
                workspace.shell_mut().open_dialog(dialog);
            }
        },
    );
}

fn save_dialog(model: &Model, playtest: Playtest, proposals: Vec<Proposal>, is_replayed: bool) -> Dialog {
    let mut names = (1..).map(|number| format!("{}-{number}", playtest.world.as_deref().unwrap_or("game")));
    let free_name = names.find(|name| !model.playtests().contains_key(name.as_str())).unwrap_or_default();
    let checkbox = |proposal: &Proposal| DialogCheckbox {
        text: proposal.text.clone(),
        is_checked: Rc::new(proposal.is_default.into()),
    };
    let checkboxes: Vec<_> = proposals.iter().map(checkbox).collect();
    let text = if is_replayed {
        "The project has changed since the run began, so your input was played again. The playtest checks that:"
    } else {
        "The playtest repeats your input, and checks that:"
    };
    Dialog::new("Save the run as a playtest", text)
        .name(&free_name, |model, name| Ok(model.check_new_playtest(name)?))
        .checkboxes(checkboxes.clone())
        .answer("Save", move |workspace, name| {
            let chosen = proposals.iter().zip(&checkboxes).filter(|(_, checkbox)| checkbox.is_checked.get());
            let mut expectations: Vec<_> = chosen.flat_map(|(proposal, _)| proposal.expectations.clone()).collect();
            expectations.sort_by_key(|(tick, _)| *tick);
            let playtest = Playtest { expectations, ..playtest.clone() };
            workspace.try_edit(&format!("Save playtest {name}"), |draft| draft.add_playtest(name, &playtest))?;
            workspace.send(Command::Show(Panel::Playtests));
            Ok(())
        })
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
