//! The Play menu.

use egui::{Key, Modifiers};
use lucide_icons::Icon;
use weft_engine::prelude::Vec2;

use super::{Action, PLAIN};
use crate::play::{Play, SecondSeat};
use crate::workspace::{Panel, Request, Workspace};

pub const PLAY: Action = Action::new("Play", Icon::Play, |workspace| start(workspace, None))
    .global_keys(&[(PLAIN, Key::F5)])
    .lit(is_playing);
pub const PAUSE: Action = Action::new("Pause", Icon::Pause, pause)
    .global_keys(&[(PLAIN, Key::F9)])
    .when(is_playing)
    .lit(|workspace| workspace.play.as_ref().is_some_and(|play| play.view.is_paused()));
pub const STEP: Action =
    Action::new("Step one tick", Icon::StepForward, step).global_keys(&[(PLAIN, Key::F10)]).when(is_playing);
pub const STOP: Action =
    Action::new("Stop", Icon::Square, Workspace::end_play).global_keys(&[(PLAIN, Key::F8)]).when(is_playing);

pub const REWIND: Action =
    Action::new("Go to the start of the run", Icon::SkipBack, |workspace| workspace.seek(0)).when(has_run);
pub const STEP_BACK: Action = Action::new("Step one tick back", Icon::StepBack, step_back)
    .global_keys(&[(Modifiers::SHIFT, Key::F10)])
    .when(has_run);
pub const WATCH: Action = Action::new("Watch the run from here", Icon::MonitorPlay, watch)
    .global_keys(&[(PLAIN, Key::F7)])
    .when(has_run)
    .lit(is_watching);
pub const TO_END: Action =
    Action::new("Go to the end of the run", Icon::SkipForward, |workspace| workspace.seek(u64::MAX)).when(has_run);
pub const TAKE_REPLAY: Action =
    Action::new("Replay the run on the new content", Icon::RefreshCw, Workspace::take_replay).when(|workspace| {
        let is_outdated = workspace.run().is_some_and(|run| !run.is_wholly_of(&workspace.project.model().program));
        is_outdated && workspace.replays.trails.as_ref().is_some_and(|trails| trails.new.is_some())
    });
pub const SAVE_PLAYTEST: Action =
    Action::new("Save the run as a playtest", Icon::FlaskConical, Workspace::save_playtest).when(has_run);
pub const OPEN_RECORDING: Action = Action::new("Open a recording", Icon::FolderOpen, Workspace::ask_open_recording);
pub const KEEP_POSITIONS: Action =
    Action::new("Keep simulated positions", Icon::ArrowDownToLine, Workspace::keep_positions).when(is_playing);

const FROM_CURSOR: Action = Action::new("Play from the cursor", Icon::Crosshair, |workspace| {
    let center = workspace.views.camera(&workspace.views.active).map(|camera| camera.center);
    start(workspace, workspace.pointer.or(center));
});

const TWO_SEATS: Action = Action::new("Play with two seats", Icon::Users, |workspace| {
    start(workspace, None);
    workspace
        .play
        .iter_mut()
        .filter(|play| play.second_seat.is_none())
        .for_each(|play| play.second_seat = Some(SecondSeat::join(&mut play.view)));
})
.global_keys(&[(Modifiers::SHIFT, Key::F5)]);

pub(super) const MENU: &[&[Action]] = &[
    &[PLAY, FROM_CURSOR.global_keys(&[(PLAIN, Key::F6)]), TWO_SEATS],
    &[PAUSE, STEP, STOP],
    &[REWIND, STEP_BACK, WATCH, TO_END, TAKE_REPLAY],
    &[KEEP_POSITIONS, SAVE_PLAYTEST, OPEN_RECORDING],
];

fn is_playing(workspace: &Workspace) -> bool {
    workspace.play.is_some()
}

fn has_run(workspace: &Workspace) -> bool {
    workspace.run().is_some()
}

fn is_watching(workspace: &Workspace) -> bool {
    workspace.play.as_ref().is_some_and(|play| !play.view.is_paused() && play.view.run.is_in_past())
}

fn start(workspace: &mut Workspace, place: Option<Vec2>) {
    let model = workspace.model();
    match workspace.report(Play::start(&model.program, &workspace.scope(), place)) {
        Some(play) => workspace.begin_play(play),
        None => workspace.requests.extend(model.has_errors().then_some(Request::Show(Panel::Problems))),
    }
}

/// Resuming in the past goes on from there, in place of what was recorded.
fn pause(workspace: &mut Workspace) {
    if let Some(play) = &mut workspace.play {
        if play.view.is_paused() {
            play.view.run.cut();
            workspace.context.memory_mut(egui::Memory::stop_text_input);
        }
        play.view.set_paused(!play.view.is_paused());
    }
}

fn step(workspace: &mut Workspace) {
    if let Some(play) = &mut workspace.play {
        play.view.set_paused(true);
        play.view.wanted_steps += 1;
    }
}

fn step_back(workspace: &mut Workspace) {
    workspace.seek(workspace.run().map_or(0, |run| run.position().saturating_sub(1)));
}

fn watch(workspace: &mut Workspace) {
    let was_watching = is_watching(workspace);
    workspace.seek(workspace.run().filter(|run| run.is_in_past()).map_or(0, |run| run.position()));
    workspace.play.iter_mut().for_each(|play| play.view.set_paused(was_watching));
}
