//! The Play menu.

use egui::{Key, Modifiers};
use lucide_icons::Icon;
use weft_engine::prelude::Vec2;

use super::selection::spawn_position;
use super::{Action, CTRL, PLAIN};
use crate::flows::{playing, recordings, translations};
use crate::play::{RunningGame, SecondSeat};
use crate::workspace::{Command, FillTarget, Panel, Workspace};

pub const PLAY: Action = Action::new("Play", Icon::Play, |workspace| start(workspace, None))
    .global_keys(&[(PLAIN, Key::F5)])
    .checked_when(is_playing);
pub const PAUSE: Action = Action::new("Pause", Icon::Pause, pause)
    .global_keys(&[(PLAIN, Key::F9)])
    .when(is_playing)
    .checked_when(|workspace| workspace.play().running().is_some_and(|play| play.view.is_paused()));
pub const STEP: Action =
    Action::new("Step one tick", Icon::StepForward, step).global_keys(&[(PLAIN, Key::F10)]).when(is_playing);
pub const STOP: Action =
    Action::new("Stop", Icon::Square, playing::stop).global_keys(&[(PLAIN, Key::F8)]).when(is_playing);

pub const REWIND: Action =
    Action::new("Go to the start of the run", Icon::SkipBack, |workspace| playing::seek(workspace, 0)).when(has_run);
pub const STEP_BACK: Action = Action::new("Step one tick back", Icon::StepBack, step_back)
    .global_keys(&[(Modifiers::SHIFT, Key::F10)])
    .when(has_run);
pub const WATCH: Action = Action::new("Watch the run from here", Icon::MonitorPlay, watch)
    .global_keys(&[(PLAIN, Key::F7)])
    .when(has_run)
    .checked_when(is_watching);
pub const TO_END: Action =
    Action::new("Go to the end of the run", Icon::SkipForward, |workspace| playing::seek(workspace, u64::MAX))
        .when(has_run);
pub const TAKE_REPLAY: Action =
    Action::new("Replay the run on the new content", Icon::RefreshCw, playing::adopt_replay).when(|workspace| {
        let is_outdated =
            workspace.play().run().is_some_and(|run| !run.ran_entirely_on(&workspace.project().model().program));
        is_outdated && workspace.play().tracer().trails().is_some_and(|trails| trails.replayed().is_some())
    });
pub const SAVE_PLAYTEST: Action =
    Action::new("Save the run as a playtest", Icon::FlaskConical, recordings::ask_save_playtest).when(has_run);
pub const OPEN_RECORDING: Action = Action::new("Open a recording", Icon::FolderOpen, recordings::ask_open_recording);
pub const KEEP_POSITIONS: Action =
    Action::new("Keep simulated positions", Icon::ArrowDownToLine, playing::keep_positions).when(is_playing);

const FROM_CURSOR: Action =
    Action::new("Play from the cursor", Icon::Crosshair, |workspace| start(workspace, spawn_position(workspace)));

const TWO_SEATS: Action =
    Action::new("Play with two seats", Icon::Users, start_with_two_seats).global_keys(&[(Modifiers::SHIFT, Key::F5)]);

const IN_WHOLE_WINDOW: Action = Action::new("Play in the whole window", Icon::Maximize2, |workspace| {
    start(workspace, None);
    workspace.send(Command::ToggleFill(FillTarget::Game));
})
.global_keys(&[(CTRL, Key::F5)]);

const SIMULATE_TOUCH: Action =
    Action::new("Simulate a touch screen", Icon::Smartphone, |workspace| workspace.views_mut().simulates_touch ^= true)
        .checked_when(|workspace| workspace.views().simulates_touch);

pub(super) const MENU: &[&[Action]] = &[
    &[PLAY, IN_WHOLE_WINDOW, FROM_CURSOR.global_keys(&[(PLAIN, Key::F6)]), TWO_SEATS],
    &[SIMULATE_TOUCH],
    &[PAUSE, STEP, STOP],
    &[REWIND, STEP_BACK, WATCH, TO_END, TAKE_REPLAY],
    &[KEEP_POSITIONS, SAVE_PLAYTEST, OPEN_RECORDING],
];

fn is_playing(workspace: &Workspace) -> bool {
    workspace.play().running().is_some()
}

fn has_run(workspace: &Workspace) -> bool {
    workspace.play().run().is_some()
}

fn is_watching(workspace: &Workspace) -> bool {
    workspace.play().running().is_some_and(|play| !play.view.is_paused() && play.view.run.is_in_past())
}

fn start(workspace: &mut Workspace, hero_position: Option<Vec2>) {
    let model = workspace.model();
    match workspace.report(RunningGame::start(&model.program, &workspace.scope(), hero_position)) {
        Some(play) => {
            playing::start(workspace, play);
            if !workspace.views().language.is_empty() {
                translations::set_language_of_play(workspace);
            }
        }
        None if model.has_errors() => workspace.send(Command::Show(Panel::Problems)),
        None => {}
    }
}

fn start_with_two_seats(workspace: &mut Workspace) {
    start(workspace, None);
    if let Some(play) = workspace.play_mut().running_mut()
        && play.second_seat.is_none()
    {
        play.second_seat = Some(SecondSeat::join(&mut play.view));
    }
}

/// Pauses or resumes. Resuming in the past discards the recorded future.
fn pause(workspace: &mut Workspace) {
    let Some(play) = workspace.play_mut().running_mut() else { return };
    let resumes = play.view.is_paused();
    if resumes {
        play.view.run.discard_future();
    }
    play.view.set_paused(!resumes);
    if resumes {
        workspace.context().memory_mut(egui::Memory::stop_text_input);
    }
}

fn step(workspace: &mut Workspace) {
    if let Some(play) = workspace.play_mut().running_mut() {
        play.view.set_paused(true);
        play.view.wanted_steps += 1;
    }
}

fn step_back(workspace: &mut Workspace) {
    let step = workspace.play().run().map_or(0, |run| run.position().saturating_sub(1));
    playing::seek(workspace, step);
}

fn watch(workspace: &mut Workspace) {
    let was_watching = is_watching(workspace);
    let step = workspace.play().run().filter(|run| run.is_in_past()).map_or(0, |run| run.position());
    playing::seek(workspace, step);
    if let Some(play) = workspace.play_mut().running_mut() {
        play.view.set_paused(was_watching);
    }
}
