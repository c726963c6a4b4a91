//! The running game in a viewport, with the selection and the trails over it.

use egui::Ui;
use weft_engine::net::NetSession;
use weft_engine::prelude::{Outbox, Primitive, Rect, Vec2, Viewpoint, World};
use weft_engine::view::{ShownFrame, split_panes};

use super::trails;
use crate::document::EditScope;
use crate::flows::playing;
use crate::play::{RunningGame, SecondSeat};
use crate::stage::Canvas;
use crate::task::catch_panic;
use crate::theme::{palette, stage};
use crate::widgets::toolbar;
use crate::workspace::{UiError, Workspace};

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let shows_colliders = workspace.views().shows_colliders;
    let shows_timer = workspace.views().shows_timer;
    let Some(play) = workspace.play_mut().running_mut() else { return };
    play.view.shows_wireframes = shows_colliders;
    play.view.shows_timer = shows_timer;
    advance(workspace, |play| show_seats(ui, play));
    if let Some(play) = workspace.play_mut().running_mut()
        && let Some(shown) = play.view.shown_frame.take()
    {
        let world = play.game().world().clone();
        let is_paused = play.view.is_paused();
        inspect(ui, workspace, &shown, &world, is_paused);
    }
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

/// A click picks an entity while the game is paused, or with Alt.
fn inspect(ui: &Ui, workspace: &mut Workspace, shown: &ShownFrame, world: &World, is_paused: bool) {
    let canvas_of = |eye: Viewpoint| {
        let eye = Viewpoint { zoom: eye.zoom * shown.rect.width() / shown.view.x, ..eye };
        Canvas { painter: ui.painter_at(shown.rect), rect: shown.rect, eye }
    };
    let is_picking = shown.response.clicked() && (is_paused || ui.input(|input| input.modifiers.alt));
    let click = if is_picking { shown.response.interact_pointer_pos() } else { None };
    let selected: Vec<_> =
        workspace.selection().in_scope(&EditScope::Live).filter_map(|subject| world.find(&subject.id)).collect();
    let mut picked = None;
    for (canvas, items) in shown.passes.iter().map(|(eye, items)| (canvas_of(*eye), items)) {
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
    if let Some((eye, _)) = shown.passes.first() {
        trails::paint(&canvas_of(*eye), workspace, &EditScope::Live);
    }
    if click.is_some() {
        workspace.select(picked.and_then(|entity| world.id(entity)).map(|id| EditScope::Live.subject(&id)));
    }
}

fn covers(primitive: &Primitive, point: Vec2) -> bool {
    match primitive {
        Primitive::TileBatch(mosaic) => mosaic.quads.iter().any(|piece| Rect::around(piece.corners).contains(point)),
        Primitive::Line(_) => false,
        _ => primitive.bounds().contains(point),
    }
}
