//! The running game in a viewport, with the selection and the trails over it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use egui::{Shape, Ui};
use weft_engine::prelude::{Outbox, Primitive, Rect, Vec2, Viewpoint, World};
use weft_engine::tooling::{Session, Shown, split};

use crate::document::Scope;
use crate::play::{Play, SecondSeat};
use crate::stage::Canvas;
use crate::theme::{palette, stage};
use crate::widgets::toolbar;
use crate::workspace::Workspace;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(play) = &mut workspace.play else { return };
    (play.view.shows_wireframes, play.view.shows_timer) =
        (workspace.views.shows_colliders, workspace.views.shows_timer);
    let had_ended = play.game().has_ended();

    // The game shares nothing that it can change with the documents, so dropping it leaves all else sound.
    match catch_unwind(AssertUnwindSafe(|| show_seats(ui, play))) {
        Ok(outbox) => workspace.console.add(outbox),
        Err(panic) => {
            let cause = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied())
                .unwrap_or("no cause was given");
            workspace.end_play();
            workspace.last_run = None;
            workspace.report::<()>(Err(format!("The game crashed, and was stopped: {cause}")));
            return;
        }
    }
    if play.game().has_ended() && !had_ended {
        workspace.end_play();
        workspace.tell("The game ended: its last world was popped");
    } else if let Some(shown) = play.view.shown.take() {
        let (world, is_paused) = (play.game().world().clone(), play.view.is_paused());
        inspect(ui, workspace, &shown, &world, is_paused);
    }
}

/// The host, and beside or below it the guest, if there is one.
fn show_seats(ui: &mut Ui, play: &mut Play) -> Outbox {
    let Some(second) = &mut play.second_seat else { return play.view.show(ui) };
    second.keep_pace_with(&play.view);
    toolbar(ui, |ui| {
        let slider =
            egui::Slider::new(&mut second.latency, 0..=SecondSeat::LONGEST_LATENCY).suffix(" ms").text("Latency");
        let slider = ui.add(slider).on_hover_text("From the guest to the host and back");
        // The keys go back to the game.
        if slider.drag_stopped() {
            slider.surrender_focus();
        }
        let keys =
            play.view.run.game().program().game.seats.first().into_iter().flat_map(|keys| keys.values().flatten());
        let keys: indexmap::IndexSet<_> = keys.map(ToString::to_string).collect();
        match second.view.session.as_ref().and_then(Session::ending) {
            Some(ending) => ui.colored_label(palette(ui).error, ending.to_string()),
            None => ui.weak(format!("The host comes first. The guest has {}", Vec::from_iter(keys).join(" "))),
        };
    });
    let (area, view) = (ui.available_rect_before_wrap(), play.view.run.game().program().game.view);
    let mut outboxes = split(area, 2, view)
        .zip([&mut play.view, &mut second.view])
        .map(|(pane, view)| view.show(&mut ui.new_child(egui::UiBuilder::new().max_rect(pane))));
    let of_host = outboxes.next().unwrap_or_default();
    outboxes.for_each(drop);
    of_host
}

/// A click picks an entity while the game is paused, or with Alt.
fn inspect(ui: &Ui, workspace: &mut Workspace, shown: &Shown, world: &World, is_paused: bool) {
    let canvas_of = |eye: Viewpoint| {
        let eye = Viewpoint { zoom: eye.zoom * shown.picture.width() / shown.view.x, ..eye };
        Canvas { painter: ui.painter_at(shown.picture), rect: shown.picture, eye }
    };
    let click = shown
        .response
        .interact_pointer_pos()
        .filter(|_| shown.response.clicked() && (is_paused || ui.input(|input| input.modifiers.alt)));
    let selected: Vec<_> = workspace
        .selection
        .iter()
        .filter(|subject| subject.scope == Scope::Live)
        .filter_map(|subject| world.find(&subject.id))
        .collect();
    let mut picked = None;
    for (canvas, items) in shown.passes.iter().map(|(eye, items)| (canvas_of(*eye), items)) {
        for entity in &selected {
            let areas = items
                .iter()
                .filter(|(owner, _)| owner == entity)
                .map(|(_, item)| item.primitive.bounds().placed(item.placement));
            areas.reduce(Rect::union).into_iter().for_each(|area| canvas.outline(area.corners(), 1.5, stage::SELECTED));
        }
        let Some(point) = click.map(|place| canvas.to_world(place)) else { continue };
        let under =
            items.iter().rfind(|(_, item)| covers(&item.primitive, item.placement.inverse().transform_point2(point)));
        picked = under.map(|(entity, _)| *entity).or(picked);
    }
    shown.passes.first().into_iter().for_each(|(eye, _)| paint_trails(&canvas_of(*eye), workspace, &Scope::Live));
    if click.is_some() {
        workspace.select(picked.and_then(|entity| world.id(entity)).map(|id| Scope::Live.subject(&id)));
    }
}

fn covers(primitive: &Primitive, point: Vec2) -> bool {
    match primitive {
        Primitive::Mosaic(mosaic) => mosaic.pieces.iter().any(|piece| Rect::around(piece.corners).contains(point)),
        Primitive::Line(_) => false,
        _ => primitive.bounds().contains(point),
    }
}

/// The paths of the run as it was played, and in another colour as it goes on the present content.
pub(super) fn paint_trails(canvas: &Canvas, workspace: &Workspace, scope: &Scope) {
    let is_here = |world| *scope == Scope::Live || *scope == Scope::World(Clone::clone(world));
    let Some(trails) =
        workspace.replays.trails.as_ref().filter(|trails| workspace.views.shows_trails && is_here(trails.world()))
    else {
        return;
    };
    let new = trails.new.iter().flat_map(|(trail, _)| trail).map(|line| (line, stage::NEW_TRAIL));
    for (line, color) in trails.old.iter().map(|line| (line, stage::OLD_TRAIL)).chain(new) {
        let points: Vec<_> = line.iter().map(|point| canvas.to_screen(*point)).collect();
        for part in points
            .chunk_by(|one, other| canvas.rect.intersects(egui::Rect::from_two_pos(*one, *other)))
            .filter(|part| part.len() > 1)
        {
            canvas.painter.add(Shape::line(part.to_vec(), (3.5, stage::SHADOW)));
            canvas.painter.add(Shape::line(part.to_vec(), (1.5, color)));
        }
        points.last().into_iter().for_each(|end| canvas.dot(*end, 3.5, color));
    }
}
