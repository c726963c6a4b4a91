//! The Play menu.

use egui::Key;
use lucide_icons::Icon;
use weft_engine::prelude::Vec2;

use super::{Action, PLAIN};
use crate::play::{Console, Play};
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
pub const STOP: Action = Action::new("Stop", Icon::Square, |workspace| workspace.play = None)
    .global_keys(&[(PLAIN, Key::F8)])
    .when(is_playing);

const FROM_CURSOR: Action = Action::new("Play from the cursor", Icon::Crosshair, |workspace| {
    let center = workspace.views.camera(&workspace.views.active).map(|camera| camera.center);
    start(workspace, workspace.pointer.or(center));
});

pub(super) const MENU: &[&[Action]] = &[&[PLAY, FROM_CURSOR.global_keys(&[(PLAIN, Key::F6)])], &[PAUSE, STEP, STOP]];

fn is_playing(workspace: &Workspace) -> bool {
    workspace.play.is_some()
}

fn start(workspace: &mut Workspace, place: Option<Vec2>) {
    let (model, scope) = (workspace.model(), workspace.scope());
    let play = Play::start(&model.program, &scope, place);
    (workspace.console, workspace.notice) = (Console::default(), None);
    workspace.play = workspace.report(play);
    workspace.requests.push(Request::Show(if model.has_errors() { Panel::Problems } else { Panel::Viewport(scope) }));
    // The game takes the keyboard once nothing else has it.
    workspace.context.memory_mut(egui::Memory::stop_text_input);
}

fn pause(workspace: &mut Workspace) {
    workspace.play.iter_mut().for_each(|play| play.view.set_paused(!play.view.is_paused()));
}

fn step(workspace: &mut Workspace) {
    if let Some(play) = &mut workspace.play {
        play.view.set_paused(true);
        play.view.wanted_steps += 1;
    }
}
