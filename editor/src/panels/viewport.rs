//! A scope to edit, or the running game.

use std::collections::BTreeMap;

use egui::{Align, Align2, Layout, Response, Sense, Ui};
use weft_engine::prelude::{Rect, Vec2, Viewpoint};
use weft_engine::tooling::paint_frame;

use crate::actions::{self, edit, tiles, view};
use crate::document::Scope;
use crate::stage::{Atlas, Canvas, Figure, Look, Stage, worlds_on};
use crate::theme::{self, palette, stage};
use crate::tools::{self, Gesture, Scene};
use crate::widgets::{elided, toolbar};
use crate::workspace::{Tool, Views, Workspace};

#[derive(Default)]
pub struct Viewports {
    stages: BTreeMap<Scope, Stage>,
    neighbours: Atlas,
    gesture: Gesture,
    /// Where the pointer was when the context menu opened over it.
    menu_place: Option<Vec2>,
}

impl Viewports {
    pub fn begin_frame(&mut self, workspace: &mut Workspace) {
        self.stages.retain(|scope, _| workspace.views.open.contains(scope));
        (workspace.last_pointer, workspace.is_game_shown) = (workspace.pointer.take(), false);
    }

    pub fn cancel_drag(&mut self) {
        self.gesture = Gesture::default();
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, scope: &Scope) {
        toolbar(ui, |ui| tool_row(ui, workspace, scope));
        if workspace.play.as_ref().is_some_and(|play| play.scope == *scope) {
            workspace.is_game_shown = true;
            return super::game::show(ui, workspace);
        }
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, format!("Viewport of {scope}")));
        if !rect.is_positive() {
            return;
        }
        if response.is_pointer_button_down_on() || response.clicked() {
            workspace.views.active = scope.clone();
        }
        let (model, size, is_active) = (
            workspace.project.model().clone(),
            Vec2::new(rect.width(), rect.height()),
            workspace.views.active == *scope,
        );
        let stage = self.stages.entry(scope.clone()).or_insert_with(|| Stage::new(&model, scope));
        stage.follow(&model);
        let wants_framing = is_active && std::mem::take(&mut workspace.wants_framing);
        let eye = workspace
            .views
            .camera(scope)
            .filter(|_| !wants_framing)
            .unwrap_or_else(|| framed(stage, workspace, scope, size, wants_framing));
        let mut canvas = Canvas { painter: ui.painter_at(rect), rect, eye };
        let is_panning = canvas.navigate(ui, &response);
        workspace.views.set_camera(scope, canvas.eye);

        let (frame, figures) = stage.look(canvas.eye, size, &workspace.views);
        let camera = frame.camera.visible(model.game.view);
        paint_frame(&canvas.painter, rect, frame);
        if is_active {
            self.show_neighbours(workspace, &canvas, &response);
        }
        let painted = workspace.tile_layer().filter(|_| is_active && matches!(workspace.tool, Tool::Paint(_)));
        match painted.filter(|_| workspace.views.shows_grid) {
            Some((subject, layer)) => {
                let pose =
                    figures.get(&subject.id).map_or_else(|| model.specs(scope).global(&subject.id), Figure::shown_pose);
                canvas.cells(&layer, &pose);
            }
            None if workspace.views.shows_grid => canvas.grid(workspace.views.grid_size),
            None => {}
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
        super::game::paint_trails(&canvas, workspace, scope);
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
                snaps_to_cells: workspace.views.snaps_to_cells,
            };
            let mut no_gesture = Gesture::default();
            tools::run(&scene, workspace, if is_active { &mut self.gesture } else { &mut no_gesture });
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

    /// The other worlds of the active one's map. A double click opens one.
    fn show_neighbours(&mut self, workspace: &mut Workspace, canvas: &Canvas, response: &Response) {
        const OPACITY: f32 = 0.45;
        let (model, Scope::World(name)) = (workspace.model(), workspace.scope()) else { return };
        let Some(place) = model.worlds.get(&name).and_then(|world| world.map.as_ref()) else { return };
        let own = Rect { min: Vec2::ZERO, max: place.size };
        let mut others = worlds_on(&model, &place.name, place.position);
        // One that lies over this world, as another floor does, would hide it.
        others.retain(|other| other.name != name && !other.area.overlaps(own.grown(Vec2::NEG_ONE)));
        self.neighbours.paint(canvas, &model, &others, OPACITY);
        canvas.outline(own.corners(), 1.0, stage::MARKER);
        let clicked =
            response.interact_pointer_pos().filter(|_| response.double_clicked() && workspace.tool == Tool::Select);
        if let Some(other) =
            clicked.and_then(|place| others.iter().find(|other| other.area.contains(canvas.to_world(place))))
        {
            let scope = Scope::World(other.name.clone());
            workspace.views.set_camera(&scope, Viewpoint { center: canvas.eye.center - other.origin, ..canvas.eye });
            workspace.open(scope);
        }
    }
}

fn tool_row(ui: &mut Ui, workspace: &mut Workspace, scope: &Scope) {
    let playing = workspace.play.as_ref().filter(|play| play.scope == *scope);
    let advice = match (playing, &workspace.tool) {
        (Some(_), _) if workspace.project.model().has_errors() => "The game goes on with the last good content".into(),
        (Some(play), _) => format!(
            "{} at tick {}",
            if play.view.is_paused() {
                "Click to inspect. Paused"
            } else if play.view.run.is_in_past() {
                "Watching"
            } else {
                "Playing"
            },
            play.view.run.position()
        ),
        (_, Tool::Place(name)) => format!("Click to place {name}. Esc ends"),
        (_, Tool::Eyedropper { component, field, .. }) => format!("Click the entity for {component}.{field}. Esc ends"),
        (_, Tool::Paint(_)) => "Right button erases, Alt picks".into(),
        (_, Tool::Select) => String::new(),
    };
    if playing.is_some() {
        [view::COLLIDERS, view::TRAILS, view::TIMER].iter().for_each(|action| action.button(ui, workspace));
    } else {
        let is_painting = matches!(workspace.tool, Tool::Paint(_));
        let of_tiles = if is_painting { tiles::TOOLS } else { &tiles::TOOLS[..1] };
        [view::SELECT].iter().chain(of_tiles).for_each(|action| action.button(ui, workspace));
        ui.separator();
        if is_painting {
            tiles::OF_THE_STAMP.iter().for_each(|action| action.button(ui, workspace));
            ui.separator();
        }
        [view::FRAME, view::GRID, view::SNAP, view::SNAP_TO_CELLS]
            .iter()
            .for_each(|action| action.button(ui, workspace));
        let size =
            egui::DragValue::new(&mut workspace.views.grid_size).range(1.0..=1024.0).max_decimals(0).suffix(" px");
        ui.add(size).accessible_name("Grid size").on_hover_text("Grid size");
        ui.separator();
        [view::COLLIDERS, view::LINKS, view::TRAILS].iter().for_each(|action| action.button(ui, workspace));
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        elided(ui, ui.max_rect().shrink2(egui::vec2(6.0, 0.0)), Align::Max, &advice, theme::body(), palette(ui).accent)
    });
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
