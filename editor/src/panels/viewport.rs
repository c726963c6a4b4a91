//! A scope to edit, or the running game.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use egui::{Align, Align2, Key, Layout, PointerButton, Response, Sense, Ui};
use weft_engine::prelude::{Rect, Vec2, Viewpoint};
use weft_engine::tooling::paint_frame;

use crate::actions::{self, edit, view};
use crate::document::Scope;
use crate::stage::{Canvas, Figure, Look, Stage};
use crate::theme::{self, palette, stage};
use crate::tools::{self, Drag, Scene};
use crate::widgets::{elided, toolbar};
use crate::workspace::{Tool, Views, Workspace};

#[derive(Default)]
pub struct Viewports {
    stages: BTreeMap<Scope, Stage>,
    drag: Option<Drag>,
    /// Where the pointer was when the context menu opened over it.
    menu_place: Option<Vec2>,
}

impl Viewports {
    pub fn begin_frame(&mut self, workspace: &mut Workspace) {
        self.stages.retain(|scope, _| workspace.views.open.contains(scope));
        (workspace.last_pointer, workspace.is_game_shown) = (workspace.pointer.take(), false);
    }

    pub fn cancel_drag(&mut self) {
        self.drag = None;
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, scope: &Scope) {
        toolbar(ui, |ui| tool_row(ui, workspace, scope));
        if workspace.play.as_ref().is_some_and(|play| play.scope == *scope) {
            workspace.is_game_shown = true;
            return show_game(ui, workspace);
        }
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, format!("Viewport of {scope}")));
        if !rect.is_positive() {
            return;
        }
        if response.is_pointer_button_down_on() || response.clicked() {
            workspace.views.active = scope.clone();
        }
        let (model, size, is_active) =
            (workspace.model(), Vec2::new(rect.width(), rect.height()), workspace.views.active == *scope);
        let stage = self.stages.entry(scope.clone()).or_insert_with(|| Stage::new(&model, scope));
        stage.follow(&model);
        let wants_framing = is_active && std::mem::take(&mut workspace.wants_framing);
        let eye = workspace
            .views
            .camera(scope)
            .filter(|_| !wants_framing)
            .unwrap_or_else(|| framed(stage, workspace, scope, size, wants_framing));
        let mut canvas = Canvas { painter: ui.painter_at(rect), rect, eye };
        let is_panning = navigate(ui, &response, &mut canvas);
        workspace.views.set_camera(scope, canvas.eye);

        let (frame, figures) = stage.look(canvas.eye, size, &workspace.views);
        let camera = frame.camera.visible(model.game.view);
        paint_frame(&canvas.painter, rect, frame);
        if workspace.views.shows_grid {
            canvas.grid(workspace.views.grid_size);
        }
        if !matches!(scope, Scope::Type(_)) {
            canvas.outline(camera.corners(), 1.0, stage::MARKER.gamma_multiply(0.5));
            canvas.painter.text(
                canvas.to_screen(camera.min) + egui::vec2(0.0, -2.0),
                Align2::LEFT_BOTTOM,
                "game view",
                theme::small(),
                stage::MARKER,
            );
        }
        if model.specs(scope).is_empty() && workspace.tool == Tool::Select {
            let advice = if model.is_unreadable(scope) {
                "This world's file cannot be read. Problems says where, and a click there opens it."
            } else if model.types.is_empty() {
                "This world is empty. Make a type in the matrix, then drag it here."
            } else {
                "This world is empty. Drag a type here, or click one and then place it."
            };
            canvas.painter.text(rect.center(), Align2::CENTER_CENTER, advice, theme::body(), stage::MARKER);
        }
        let modifiers = ui.input(|input| input.modifiers);
        let step = if workspace.views.snaps != modifiers.command { workspace.views.grid_size } else { 1.0 };
        if !is_panning && (is_active || response.contains_pointer()) {
            let scene = Scene {
                scope: scope.clone(),
                canvas: &canvas,
                figures: &figures,
                response: &response,
                modifiers,
                step,
            };
            let mut no_drag = None;
            tools::run(&scene, workspace, if is_active { &mut self.drag } else { &mut no_drag });
        }
        let pointer = response.hover_pos().map(|place| canvas.to_world(place));
        self.menu_place = if response.secondary_clicked() {
            pointer
        } else {
            self.menu_place.filter(|_| response.context_menu_opened() || !is_active)
        };
        workspace.pointer = workspace.pointer.or(self.menu_place.or(pointer).filter(|_| is_active));
        if workspace.tool == Tool::Select && !modifiers.alt {
            response.context_menu(|ui| {
                actions::menu(ui, workspace, &[edit::ON_SELECTION, &[&[edit::NEW_ENTITY]]].concat())
            });
        }
    }
}

fn tool_row(ui: &mut Ui, workspace: &mut Workspace, scope: &Scope) {
    let playing = workspace.play.as_ref().filter(|play| play.scope == *scope);
    let advice = match (playing, &workspace.tool) {
        (Some(_), _) if workspace.project.model().has_errors() => "The game goes on with the last good content".into(),
        (Some(play), _) => format!(
            "{} at tick {}",
            if play.view.is_paused() { "Paused" } else { "Playing" },
            play.view.runner.game.tick()
        ),
        (_, Tool::Place(name)) => format!("Click to place {name}. Esc ends"),
        (_, Tool::Eyedropper { component, field, .. }) => format!("Click the entity for {component}.{field}. Esc ends"),
        (_, Tool::Select) => String::new(),
    };
    if playing.is_some() {
        [view::COLLIDERS, view::TIMER].iter().for_each(|action| action.button(ui, workspace));
    } else {
        [view::SELECT, view::FRAME].iter().for_each(|action| action.button(ui, workspace));
        ui.separator();
        [view::GRID, view::SNAP].iter().for_each(|action| action.button(ui, workspace));
        let size =
            egui::DragValue::new(&mut workspace.views.grid_size).range(1.0..=1024.0).max_decimals(0).suffix(" px");
        ui.add(size).accessible_name("Grid size").on_hover_text("Grid size");
        ui.separator();
        [view::COLLIDERS, view::LINKS].iter().for_each(|action| action.button(ui, workspace));
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        elided(ui, ui.max_rect().shrink2(egui::vec2(6.0, 0.0)), Align::Max, &advice, theme::body(), palette(ui).accent)
    });
}

fn show_game(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(play) = &mut workspace.play else { return };
    (play.view.shows_wireframes, play.view.shows_timer) =
        (workspace.views.shows_colliders, workspace.views.shows_timer);

    // The game shares nothing that it can change with the documents, so dropping it leaves all else sound.
    match catch_unwind(AssertUnwindSafe(|| play.view.show(ui))) {
        Ok(outbox) => workspace.console.add(outbox),
        Err(panic) => {
            let cause = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied())
                .unwrap_or("no cause was given");
            workspace.report::<()>(Err(format!("The game crashed, and was stopped: {cause}")));
            workspace.play = None;
        }
    }
    if workspace.play.take_if(|play| play.view.runner.game.has_ended()).is_some() {
        workspace.tell("The game ended: its last world was popped");
    }
}

/// Looks at the selection or at everything. A world's first view is what its camera sees.
fn framed(stage: &Stage, workspace: &Workspace, scope: &Scope, size: Vec2, is_asked_for: bool) -> Viewpoint {
    const LEAST_SHOWN: f32 = 96.0;
    let (figures, view) = (stage.all_figures(&workspace.views), workspace.project.model().game.view);
    // Something that repeats without end has no size to show.
    let area_of = |chosen: Vec<&Figure>| {
        chosen.into_iter().map(Figure::area).filter(|area| area.size().max_element() < 1e7).reduce(Rect::union)
    };
    let of_selection = area_of(
        workspace
            .selection
            .iter()
            .filter(|subject| subject.scope == *scope && subject.as_type().is_none())
            .filter_map(|subject| figures.get(&subject.id))
            .collect(),
    );
    let of_camera = stage.camera().visible(view);
    let area = if is_asked_for || matches!(scope, Scope::Type(_)) {
        of_selection
            .or_else(|| area_of(figures.values().filter(|figure| figure.look == Look::Drawn).collect()))
            .or_else(|| area_of(figures.values().collect()))
            .unwrap_or(of_camera)
    } else {
        of_camera
    };
    let fit = (size * 0.88 / area.size().max(Vec2::splat(LEAST_SHOWN))).min_element();
    Viewpoint {
        center: area.center(),
        zoom: if fit > 1.0 { (fit * 2.0).floor() / 2.0 } else { fit.max(*Views::ZOOMS.start()) },
    }
}

/// Pans and zooms. Returns whether the pointer is taken up with that.
fn navigate(ui: &Ui, response: &Response, canvas: &mut Canvas) -> bool {
    const ZOOM_OF_A_NOTCH: f32 = 1.25;
    let holds_space = ui.input(|input| input.key_down(Key::Space)) && !ui.ctx().text_edit_focused();
    let is_panning = holds_space && response.contains_pointer() || response.dragged_by(PointerButton::Middle);
    let mut shift = if is_panning { response.drag_delta() } else { egui::Vec2::ZERO };
    if is_panning {
        ui.ctx().set_cursor_icon(if response.dragged() { egui::CursorIcon::Grabbing } else { egui::CursorIcon::Grab });
    }
    if let Some(place) = response.hover_pos() {
        let (before, mut factor) = (canvas.to_world(place), 1.0);
        // A wheel turns by lines, and two fingers move by points.
        ui.input(|input| {
            for event in &input.events {
                match *event {
                    egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, modifiers, .. }
                        if !modifiers.command =>
                    {
                        shift += delta
                    }
                    egui::Event::MouseWheel { unit, delta, .. } => {
                        factor *= ZOOM_OF_A_NOTCH.powf(if unit == egui::MouseWheelUnit::Point {
                            delta.y / 40.0
                        } else {
                            delta.y
                        })
                    }
                    egui::Event::Zoom(pinch) => factor *= pinch,
                    _ => {}
                }
            }
        });
        canvas.eye.zoom = (canvas.eye.zoom * factor).clamp(*Views::ZOOMS.start(), *Views::ZOOMS.end());
        canvas.eye.center += before - canvas.to_world(place);
    }
    canvas.eye.center -= Vec2::new(shift.x, shift.y) / canvas.eye.zoom;
    is_panning
}
