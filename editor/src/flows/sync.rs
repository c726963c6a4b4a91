//! The start of a frame: finished jobs, changes on the disk, and all that is derived from the documents.

use weft_engine::content::ProjectWatcher;

use super::{importing, playing};
use crate::workspace::{Command, Dialog, Panel, UiError, Workspace};

/// How many of the selected entities get a trail.
const MAX_TRAILS: usize = 8;

/// Starts to watch the project's folder. A failure shows in the status bar.
pub fn watch_folder(workspace: &mut Workspace) -> Option<ProjectWatcher> {
    let context = workspace.context().clone();
    let watcher = ProjectWatcher::new(&workspace.project().root, move || context.request_repaint());
    workspace.report(watcher.map_err(|error| UiError::Watch(error.into())))
}

/// Brings the workspace up to date. Returns whether a finished edit or a reload has changed the documents.
pub fn begin_frame(workspace: &mut Workspace, watcher: Option<&ProjectWatcher>) -> bool {
    workspace.pace_typing();
    // Jobs and reloads wait for a gesture to end or typing to pause, so that their changes do not land in its undo step.
    let is_in_gesture = workspace.project().history.is_in_gesture();
    if !is_in_gesture && !workspace.scripts().has_pending_text() {
        finish_job(workspace);
        if let Some(watcher) = watcher {
            reload_changed_files(workspace, watcher);
        }
        importing::follow_sources(workspace);
    }
    let model = workspace.project().model().clone();
    workspace.play_mut().sync(&model);
    workspace.sync_sequence();
    drop_what_is_gone(workspace);

    let active = workspace.scope();
    let traced = workspace.selection().entity_ids().take(MAX_TRAILS).cloned().collect();
    let result = workspace.play_mut().update_trails(&model, &active, traced);
    workspace.report(result);
    let is_editing = is_in_gesture || workspace.play().is_content_held();
    workspace.play_mut().playtests_mut().update(&model.program, is_editing);

    let has_changed = !is_in_gesture && workspace.analysis_mut().set_source(&model);
    let result = workspace.analysis_mut().update(&model);
    workspace.report(result);

    if !workspace.shell().has_dialog() && !workspace.project().recovery_notes.is_empty() {
        let notes = std::mem::take(&mut workspace.project_mut().recovery_notes);
        workspace.shell_mut().open_dialog(Dialog::new("A save was interrupted", "Nothing is lost.").lines(notes));
    }
    has_changed
}

/// A job may end in a dialog, so it waits while another dialog is open.
fn finish_job(workspace: &mut Workspace) {
    if !workspace.shell().has_dialog()
        && let Some(complete) = workspace.jobs_mut().take_finished()
    {
        complete(workspace);
        workspace.project_mut().end_gesture();
    }
}

fn reload_changed_files(workspace: &mut Workspace, watcher: &ProjectWatcher) {
    let conflict_count = workspace.project().conflicts.len();
    match &workspace.project_mut().sync_from_disk(watcher)[..] {
        _ if workspace.project().conflicts.len() > conflict_count => workspace.send(Command::Show(Panel::Problems)),
        [] => {}
        [path] => workspace.shell_mut().show_info(format!("Reloaded {path}")),
        many => workspace.shell_mut().show_info(format!("Reloaded {} files", many.len())),
    }
}

/// Forgets the entities, types, worlds and scripts that the documents no longer have, and stops a game whose tab was closed.
fn drop_what_is_gone(workspace: &mut Workspace) {
    let model = workspace.project().model().clone();
    let playing = workspace.play().running().map(|play| play.scope.clone());
    workspace.selection_mut().retain_existing(&model, playing.is_some());
    workspace.views_mut().retain_existing(&model, playing.as_ref());
    workspace.tools_mut().retain_existing(&model);
    workspace.follow_brush_layer();
    workspace.follow_scripts();
    if playing.is_some_and(|scope| !workspace.views().open.contains(&scope)) {
        playing::stop(workspace);
    }
}
