//! The running game in a viewport, with the selection and the trails over it. While it is paused the tools work in it.

use egui::{Key, Modifiers, PointerButton, Ui};
use weft_engine::net::NetSession;
use weft_engine::prelude::{Outbox, Primitive, Rect, Vec2, ViewPose};
use weft_engine::view::{ShownFrame, split_panes};

use super::{trails, values};
use crate::actions::{self, edit, interface};
use crate::document::EditScope;
use crate::flows::playing;
use crate::play::{RunCheckpoint, RunningGame, SecondSeat};
use crate::stage::{Canvas, Pickables, game_pickables, screen_pose};
use crate::task::catch_panic;
use crate::theme::{palette, stage};
use crate::tools::{self, Gesture, ToolContext};
use crate::widgets::toolbar;
use crate::workspace::{Tool, UiError, Workspace};

/// What the game's viewport keeps between frames.
#[derive(Default)]
pub(super) struct GameViewport {
    gesture: Gesture,
    /// The run as it was when the drag began.
    before_drag: Option<RunCheckpoint>,
    is_drag_cancelled: bool,
}

impl GameViewport {
    /// Forgets the drag that is under way. Its changes to the run are taken back when the game is next shown.
    pub fn cancel_drag(&mut self) {
        self.gesture = Gesture::default();
        self.is_drag_cancelled = true;
    }

    /// Runs and draws the game. Returns the pointer's position in its world, if the game is paused.
    /// A game that fills the window has nothing drawn over it until it is paused.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, fills_window: bool) -> Option<Vec2> {
        let shows_colliders = workspace.views().shows_colliders;
        let shows_timer = workspace.views().shows_timer;
        let simulates_touch = workspace.views().simulates_touch;
        let play = workspace.play_mut().running_mut()?;
        play.view.simulates_touch = simulates_touch;
        let was_paused = play.view.is_paused();
        let has_overlays = was_paused || !fills_window;
        play.view.shows_wireframes = shows_colliders && has_overlays;
        play.view.shows_timer = shows_timer && has_overlays;
        if std::mem::take(&mut self.is_drag_cancelled)
            && let Some(checkpoint) = self.before_drag.take()
        {
            play.restore(checkpoint);
            workspace.refresh_live_values();
        }
        // The game would take this Escape for its own.
        if was_paused
            && !workspace.tools().is_selecting()
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
        {
            workspace.tools_mut().set(Tool::Select);
        }
        advance(workspace, |play| show_seats(ui, play));
        let play = workspace.play_mut().running_mut()?;
        let shown = play.view.shown_frame.take()?;
        let is_paused = play.view.is_paused();
        if is_paused && shown.response.drag_started() {
            self.before_drag = Some(play.checkpoint());
        } else if !shown.response.dragged() {
            self.before_drag = None;
        }
        if shown.response.is_pointer_button_down_on() {
            let scope = play.scope.clone();
            workspace.views_mut().active = scope;
        }
        let canvas = canvas_of(ui, &shown, shown.passes.first()?.0);
        if has_overlays {
            trails::paint(&canvas, workspace, &EditScope::Live);
            if !is_paused {
                inspect(ui, workspace, &shown);
            }
        }
        self.run_tools(ui, workspace, &shown, &canvas, is_paused);
        shown.response.hover_pos().filter(|_| is_paused).map(|position| canvas.to_world(position))
    }

    fn run_tools(&mut self, ui: &Ui, workspace: &mut Workspace, shown: &ShownFrame, canvas: &Canvas, is_paused: bool) {
        let pickables = match workspace.play().running() {
            Some(play) if is_paused => {
                let selected: Vec<_> = workspace.selection().in_scope(&EditScope::Live).cloned().collect();
                game_pickables(shown, play.game().world(), &workspace.model(), &selected)
            }
            _ => Pickables::default(),
        };
        let modifiers = ui.input(|input| input.modifiers);
        let views = workspace.views();
        let viewport = ToolContext {
            scope: EditScope::Live,
            canvas,
            pickables: &pickables,
            screen: (
                shown.passes.first().map(|(eye, _)| screen_pose(*eye, shown.view)).unwrap_or_default(),
                shown.view,
            ),
            response: &shown.response,
            modifiers,
            step: if views.snaps != modifiers.command { views.grid_size } else { 1.0 },
            snaps_to_cells: views.snaps_to_cells,
        };
        if is_paused && workspace.file_scope(&EditScope::Live) == workspace.scope() {
            values::paint(canvas, workspace, &pickables);
        }
        tools::run_in_game(&viewport, workspace, &mut self.gesture, is_paused);
        if !is_paused {
            return;
        }
        let is_zooming = ui.input(|input| {
            input.events.iter().any(|event| matches!(event, egui::Event::MouseWheel { .. } | egui::Event::Zoom(_)))
        });
        if is_zooming && shown.response.hovered() || shown.response.dragged_by(PointerButton::Middle) {
            workspace.shell_mut().show_info("This is the game's own camera. Stop the game (F8) to pan and zoom");
        }
        if workspace.tools().is_selecting() && !modifiers.alt {
            shown.response.context_menu(|ui| {
                actions::menu(ui, workspace, edit::ON_SELECTION);
                interface::submenu(ui, workspace);
            });
        }
    }
}

/// The frame's rectangle, as seen from the viewpoint of one of its passes.
fn canvas_of(ui: &Ui, shown: &ShownFrame, eye: ViewPose) -> Canvas {
    let eye = ViewPose { zoom: eye.zoom * shown.rect.width() / shown.view.x, ..eye };
    Canvas { painter: ui.painter_at(shown.rect), rect: shown.rect, eye }
}

/// Runs the single steps that were asked for while another tab, such as a script, hides the game.
pub(super) fn step_unseen(workspace: &mut Workspace) {
    if workspace.play().running().is_some_and(|play| play.view.wanted_steps > 0) {
        advance(workspace, |play| play.view.run_wanted_steps());
        workspace.context().request_repaint();
    }
}

/// Lets `run` step the game, and takes the game's output. A game that ends or panics is stopped.
fn advance(workspace: &mut Workspace, run: impl FnOnce(&mut RunningGame) -> Outbox) {
    let Some(play) = workspace.play_mut().running_mut() else { return };
    let had_ended = play.game().has_ended();
    // The game shares no mutable state with the documents, so dropping it after a panic leaves them sound.
    let outbox = match catch_panic(|| run(play)) {
        Ok(outbox) => outbox,
        Err(panic) => {
            playing::stop(workspace);
            workspace.play_mut().take_last_run();
            workspace.shell_mut().show_error(UiError::GameCrashed(panic));
            return;
        }
    };
    if play.game().has_ended() && !had_ended {
        playing::stop(workspace);
        workspace.shell_mut().show_info("The game has ended, since its last world was closed");
    }
    workspace.play_mut().add_output(outbox);
}

/// Shows the host, and beside or below it the guest, if there is one. Returns the host's outbox.
fn show_seats(ui: &mut Ui, play: &mut RunningGame) -> Outbox {
    let Some(second) = &mut play.second_seat else { return play.view.show(ui) };
    second.keep_pace_with(&play.view);
    toolbar(ui, |ui| {
        let slider =
            egui::Slider::new(&mut second.latency_ms, 0..=SecondSeat::MAX_LATENCY_MS).suffix(" ms").text("Latency");
        let slider = ui.add(slider).on_hover_text("From the guest to the host and back");
        // The keys go back to the game.
        if slider.drag_stopped() {
            slider.surrender_focus();
        }
        let keys =
            play.view.run.game().program().game.seats.first().into_iter().flat_map(|keys| keys.values().flatten());
        let keys: indexmap::IndexSet<_> = keys.map(ToString::to_string).collect();
        match second.view.session.as_ref().and_then(NetSession::disconnect_reason) {
            Some(ending) => ui.colored_label(palette(ui).error, ending.to_string()),
            None => ui.weak(format!("The host comes first. The guest has {}", Vec::from_iter(keys).join(" "))),
        };
    });
    let area = ui.available_rect_before_wrap();
    let view = play.view.run.game().program().game.view;
    let mut outboxes = Vec::new();
    for (pane, view) in split_panes(area, 2, view).zip([&mut play.view, &mut second.view]) {
        outboxes.push(view.show(&mut ui.new_child(egui::UiBuilder::new().max_rect(pane))));
    }
    outboxes.into_iter().next().unwrap_or_default()
}

/// Outlines the selection while the game runs. A click with Alt picks an entity.
fn inspect(ui: &Ui, workspace: &mut Workspace, shown: &ShownFrame) {
    let Some(world) = workspace.play().running().map(|play| play.game().world()) else { return };
    let is_picking = shown.response.clicked() && ui.input(|input| input.modifiers.alt);
    let click = if is_picking { shown.response.interact_pointer_pos() } else { None };
    let selected: Vec<_> =
        workspace.selection().in_scope(&EditScope::Live).filter_map(|subject| world.find(&subject.id)).collect();
    let mut picked = None;
    for (canvas, items) in shown.passes.iter().map(|(eye, items)| (canvas_of(ui, shown, *eye), items)) {
        for entity in &selected {
            let areas = items
                .iter()
                .filter(|(owner, _)| owner == entity)
                .map(|(_, item)| item.primitive.bounds().placed(item.placement));
            if let Some(area) = areas.reduce(Rect::union) {
                canvas.outline(area.corners(), 1.5, stage::SELECTED);
            }
        }
        let Some(point) = click.map(|position| canvas.to_world(position)) else { continue };
        let under =
            items.iter().rfind(|(_, item)| covers(&item.primitive, item.placement.inverse().transform_point2(point)));
        picked = under.map(|(entity, _)| *entity).or(picked);
    }
    if click.is_some() {
        let id = picked.and_then(|entity| world.id(entity));
        workspace.select(id.map(|id| EditScope::Live.subject(&id)));
    }
}

fn covers(primitive: &Primitive, point: Vec2) -> bool {
    match primitive {
        Primitive::TileBatch(mosaic) => mosaic.quads.iter().any(|piece| Rect::around(piece.corners).contains(point)),
        Primitive::Line(_) => false,
        _ => primitive.bounds().contains(point),
    }
}
