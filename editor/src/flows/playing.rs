//! Starting, stopping and rewinding Play, and keeping its results in the documents.

use weft_engine::content::FieldAssignment;
use weft_engine::prelude::*;

use crate::document::{EditScope, EditSubject, preview};
use crate::play::RunningGame;
use crate::workspace::{Dialog, Workspace, authored_subject};

/// Runs `play` in its viewport, after stopping any other game.
pub fn start(workspace: &mut Workspace, play: RunningGame) {
    stop(workspace);
    let scope = play.scope.clone();
    workspace.open(scope.clone());
    workspace.shell_mut().clear_status();
    let documents = workspace.project().model().clone();
    workspace.play_mut().start(play, &documents);
    move_selection(workspace, &scope, &EditScope::Live);
    // The game takes the keyboard once no text field has it.
    workspace.context().memory_mut(egui::Memory::stop_text_input);
}

/// Stops the game and keeps its run.
pub fn stop(workspace: &mut Workspace) {
    let Some(stopped) = workspace.play_mut().stop() else { return };
    move_selection(workspace, &EditScope::Live, &stopped.scope);
    ask_keep_changes(workspace, stopped.temporary);
}

/// Offers to write the changes that were made for one run into the documents.
fn ask_keep_changes(workspace: &mut Workspace, temporary: Vec<(Name, FieldAssignment)>) {
    let model = workspace.project().model();
    let mut changes = Vec::new();
    let mut lines = Vec::new();
    for (world, FieldAssignment { entity, field, value }) in temporary {
        let subject = authored_subject(&world, &entity);
        let (component, field) = field.split_once('.').unwrap_or_default();
        let field_schema = model.schemas.get(component).and_then(|schema| schema.field(field));
        if field_schema.is_some_and(|(_, field)| !field.runtime) && model.spec(&subject).is_some() {
            lines.push(format!("{}: {component}.{field} = {}", model.label(&subject), preview(&value)));
            changes.push((subject, Name::from(component), Name::from(field), value));
        }
    }
    if changes.is_empty() {
        return;
    }
    let dialog = Dialog::new("Keep these changes?", "They were made in the running game, and go with it otherwise.")
        .lines(lines)
        .answer("Keep", move |workspace, _| {
            workspace.try_edit("Keep changes from Play", |draft| {
                for (subject, component, field, value) in &changes {
                    draft.set_field(subject, component, field, value.clone())?;
                }
                Ok(())
            })
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Selects the same ids in another scope, as between a world and the running game.
fn move_selection(workspace: &mut Workspace, from: &EditScope, to: &EditScope) {
    let selection = workspace.selection();
    if selection.in_scope(from).next().is_some() && from.root().is_none() {
        let moved: Vec<_> = selection.subjects().iter().map(|subject| to.subject(&subject.id)).collect();
        workspace.select(moved);
    }
}

/// Pauses at a step of the run. A stopped run is opened again.
pub fn seek(workspace: &mut Workspace, step: u64) {
    if let Some((scope, run)) = workspace.play_mut().take_last_run() {
        start(workspace, RunningGame::from_recording(run, scope));
    }
    let documents = workspace.project().model().clone();
    workspace.play_mut().seek(step, &documents);
}

/// Replaces the run with its replay on the present content, and goes to the same step of that.
pub fn adopt_replay(workspace: &mut Workspace) {
    if let Some(step) = workspace.play_mut().adopt_replay() {
        seek(workspace, step);
    }
}

/// Brings the run's analysis nearer to its end. A panel that shows the analysis calls this in each frame.
pub fn advance_analysis(workspace: &mut Workspace) {
    let result = workspace.play_mut().advance_analysis();
    workspace.report(result);
}

/// The entity in the documents that a running entity was made from, if there is one.
pub fn source_of(workspace: &Workspace, id: &Name) -> Option<EditSubject> {
    let subject = authored_subject(&workspace.play().running()?.world(), id);
    workspace.project().model().spec(&subject).is_some().then_some(subject)
}

/// Writes the simulated transforms of the selected entities into their world; with none selected, of all loose bodies.
pub fn keep_positions(workspace: &mut Workspace) {
    let Some(play) = workspace.play().running() else { return };
    let world = play.game().world();
    let is_loose = |entity: &Entity| {
        world.get::<Body>(*entity).is_some_and(|body| body.kind == BodyKind::Dynamic)
            && !world.has::<Platformer>(*entity)
            && !world.has::<Topdown>(*entity)
    };
    let selected: Vec<_> =
        workspace.selection().in_scope(&EditScope::Live).filter_map(|subject| world.find(&subject.id)).collect();
    let chosen = if selected.is_empty() { world.entities().filter(is_loose).collect() } else { selected };
    let pose = |entity| Some((source_of(workspace, &world.id(entity)?)?, *world.get::<Transform>(entity)?));
    let poses: Vec<_> = chosen.into_iter().filter_map(pose).collect();
    // Adding zero turns -0 into 0.
    let rounded = |number: f32| (number * 100.0).round() / 100.0 + 0.0;
    let kept = workspace.edit("Keep simulated positions", |draft| {
        for (subject, pose) in &poses {
            draft.set_field(subject, Transform::NAME, "position", Value::Vec2(pose.position.map(rounded)))?;
            if rounded(pose.rotation) != draft.model.specs(&subject.scope).local_transform(&subject.id).rotation {
                draft.set_field(subject, Transform::NAME, "rotation", Value::Float(rounded(pose.rotation)))?;
            }
        }
        Ok(())
    });
    if kept.is_some() {
        workspace.shell_mut().show_info(format!("Positions kept: {}", poses.len()));
    }
}
