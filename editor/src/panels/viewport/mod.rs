//! The viewports: each shows a scope to edit, or the running game.

mod game;
mod preview;
mod toolbar;
mod trails;
mod values;

use std::collections::BTreeMap;

use egui::{Align2, Response, Sense, Ui};
use weft_engine::draw::Frame;
use weft_engine::features::room_area;
use weft_engine::prelude::{Color, Rect, Vec2, ViewPose};
use weft_engine::view::paint_frame;

use crate::actions::{self, edit, interface};
use crate::document::{EditScope, Model};
use crate::stage::{Canvas, EditStage, Pickable, PickableKind, Pickables, WorldMap, screen_pose, worlds_on};
use crate::theme::{self, stage};
use crate::tools::{self, Gesture, ToolContext};
use crate::workspace::{Views, Workspace};

/// What the viewports found out while they were drawn in one frame.
#[derive(Default)]
pub struct ViewportReport {
    /// The pointer's position in the world, if it is over the active viewport.
    pub pointer: Option<Vec2>,
    /// Whether a viewport showed the running game.
    pub is_game_visible: bool,
    /// Whether the active viewport was drawn.
    pub is_active_visible: bool,
}

/// What all viewports keep between frames.
#[derive(Default)]
pub struct Viewports {
    stages: BTreeMap<EditScope, EditStage>,
    neighbours: WorldMap,
    gesture: Gesture,
    game: game::GameViewport,
    /// Where the pointer was when the context menu opened over it.
    menu_position: Option<Vec2>,
    /// The active viewport is to fit the selection when it is next drawn.
    is_framing_due: bool,
    /// It is to show the selection, unless that is in sight.
    is_reveal_due: bool,
    report: ViewportReport,
}

impl Viewports {
    /// Drops the stages of viewports that were closed.
    pub fn begin_frame(&mut self, workspace: &Workspace) {
        self.stages.retain(|scope, _| workspace.views().open.contains(scope));
    }

    /// Returns the report of this frame, and starts an empty one.
    pub fn end_frame(&mut self, workspace: &mut Workspace) -> ViewportReport {
        if !self.report.is_game_visible {
            game::step_unseen(workspace);
        }
        std::mem::take(&mut self.report)
    }

    /// Fits the active viewport to the selection when it is next drawn.
    pub fn frame_selection(&mut self) {
        self.is_framing_due = true;
    }

    /// Moves the active viewport to the selection when it is next drawn, unless that is in sight.
    pub fn reveal_selection(&mut self) {
        self.is_reveal_due = true;
    }

    /// Forgets the drag that is under way.
    pub fn cancel_drag(&mut self) {
        self.gesture = Gesture::default();
        self.game.cancel_drag();
    }

    /// Draws the running game.
    pub fn show_game(&mut self, ui: &mut Ui, workspace: &mut Workspace, fills_window: bool) {
        self.report.is_game_visible = true;
        self.report.pointer = self.game.show(ui, workspace, fills_window).or(self.report.pointer);
    }

    /// Draws the viewport of `scope`, and runs the current tool in it.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, scope: &EditScope) {
        self.report.is_active_visible |= workspace.views().active == *scope;
        crate::widgets::toolbar(ui, |ui| toolbar::show(ui, workspace, scope));
        if workspace.play().running_in(scope).is_some() {
            return self.show_game(ui, workspace, false);
        }
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, format!("Viewport of {scope}")));
        if !rect.is_positive() {
            return;
        }
        if response.is_pointer_button_down_on() || response.clicked() {
            workspace.views_mut().active = scope.clone();
        }
        let model = workspace.project().model().clone();
        let size = Vec2::new(rect.width(), rect.height());
        let is_active = workspace.views().active == *scope;
        let stage = self.stages.entry(scope.clone()).or_insert_with(|| EditStage::new(&model, scope));
        stage.sync_posed(&model, workspace.sequence().pose().filter(|pose| pose.scope == *scope));
        let selected =
            workspace.selection().subjects().iter().filter(|it| it.scope == *scope || it.scope == EditScope::Game);
        stage.follow_selection(selected.map(|subject| &subject.id), workspace.views());
        let wants_framing = is_active && std::mem::take(&mut self.is_framing_due);
        let eye = match workspace.views().camera(scope) {
            Some(eye) if !wants_framing => eye,
            _ => framed(stage, workspace, scope, size, wants_framing),
        };
        let wants_revealing = is_active && std::mem::take(&mut self.is_reveal_due);
        let eye = if wants_revealing { revealing(stage, workspace, scope, eye, size) } else { eye };
        let mut canvas = Canvas { painter: ui.painter_at(rect), rect, eye };
        let is_panning = canvas.navigate(ui, &response);
        workspace.views_mut().set_camera(scope, canvas.eye);

        let (mut frame, pickables) = stage.render(canvas.eye, size, workspace.views());
        let view = Rect { min: Vec2::ZERO, max: workspace.views().game_view(&model) };
        let camera = view.corners().map(|corner| frame.camera.to_world(corner, view.max));
        let screen = (screen_pose(frame.camera, view.max), view.max);
        let own_area = area_of_room(&model, scope).filter(|_| is_active);
        // A room is drawn in two layers with its neighbours between them, which effects cannot reach across.
        let whole_room = own_area.filter(|_| frame.mixes_with_backdrop()).map(|area| (area, frame.clone()));
        if let Some(own_area) = own_area {
            paint_frame(&canvas.painter, rect, stage.take_backdrop(&mut frame));
            self.show_neighbours(workspace, &canvas, &response, own_area, &pickables);
        }
        let interface = take_interface(&mut frame);
        paint_frame(&canvas.painter, rect, frame);
        if let Some((area, frame)) = whole_room {
            let on_screen = egui::Rect::from_min_max(canvas.to_screen(area.min), canvas.to_screen(area.max));
            paint_frame(&canvas.painter.with_clip_rect(on_screen), rect, frame);
        }
        if is_active {
            values::paint(&canvas, workspace, &pickables);
        }
        if let Some(own_area) = own_area {
            canvas.outline(own_area.corners(), 1.0, stage::MARKER);
        }
        if workspace.views().shows_grid {
            if is_active
                && workspace.tools().is_painting()
                && let Some((subject, layer)) = workspace.tile_layer()
            {
                let pose = pickables
                    .get(&subject.id)
                    .map_or_else(|| model.specs(scope).global_transform(&subject.id), Pickable::shown_pose);
                canvas.cells(&layer, &pose);
            } else {
                canvas.grid(workspace.views().grid_size);
            }
        }
        if let Some(interface) = interface {
            paint_frame(&canvas.painter, rect, interface);
        }
        if !matches!(scope, EditScope::Type(_)) {
            canvas.outline(camera, 1.0, stage::MARKER.gamma_multiply(0.5));
            canvas.painter.text(
                canvas.to_screen(camera[0]) + egui::vec2(0.0, -2.0),
                Align2::LEFT_BOTTOM,
                "game view",
                theme::small(),
                stage::MARKER,
            );
        }
        if model.specs(scope).is_empty() && workspace.tools().is_selecting() {
            let advice = if model.is_unreadable(scope) {
                "This world's file cannot be read. Problems says where, and a click there opens it."
            } else if model.types.is_empty() {
                "This world is empty. Make a type in the matrix, then drag it here."
            } else {
                "This world is empty. Drag a type here, or click one and then place it."
            };
            canvas.painter.text(rect.center(), Align2::CENTER_CENTER, advice, theme::body(), stage::MARKER);
        }
        trails::paint(&canvas, workspace, scope);
        preview::paint_paths(&canvas, workspace, scope, &pickables);
        let modifiers = ui.input(|input| input.modifiers);
        let step = if workspace.views().snaps != modifiers.command { workspace.views().grid_size } else { 1.0 };
        if !is_panning && (is_active || response.contains_pointer()) {
            let viewport = ToolContext {
                scope: scope.clone(),
                canvas: &canvas,
                pickables: &pickables,
                screen,
                response: &response,
                modifiers,
                step,
                snaps_to_cells: workspace.views().snaps_to_cells,
            };
            let mut no_gesture = Gesture::default();
            tools::run(&viewport, workspace, if is_active { &mut self.gesture } else { &mut no_gesture });
        }
        preview::banner(ui, &canvas, workspace, scope);
        let pointer = response.hover_pos().map(|position| canvas.to_world(position));
        if response.secondary_clicked() {
            self.menu_position = pointer;
        } else if is_active && !response.context_menu_opened() {
            self.menu_position = None;
        }
        if is_active && self.report.pointer.is_none() {
            self.report.pointer = self.menu_position.or(pointer);
        }
        if workspace.tools().is_selecting() && !modifiers.alt {
            response.context_menu(|ui| {
                actions::menu(
                    ui,
                    workspace,
                    &[edit::ON_SELECTION, &[&[edit::NEW_ENTITY, edit::LIMIT_CAMERA]]].concat(),
                );
                interface::submenu(ui, workspace);
            });
        }
    }

    /// Draws the other worlds of the active world's map. A double click opens a world.
    fn show_neighbours(
        &mut self,
        workspace: &mut Workspace,
        canvas: &Canvas,
        response: &Response,
        own: Rect,
        pickables: &Pickables,
    ) {
        const OPACITY: f32 = 0.45;
        let EditScope::World(name) = workspace.scope() else { return };
        let model = workspace.model();
        let Some(location) = model.worlds.get(&name).and_then(|world| world.map.as_ref()) else { return };
        let mut others = worlds_on(&model, &location.name, location.position);
        // A world that lies right under this one, as another floor does, would pass for a part of it.
        others.retain(|other| other.name != name && !other.area.contains(own.center()));
        self.neighbours.paint(canvas, &model, &others, OPACITY);
        if response.double_clicked()
            && workspace.tools().is_selecting()
            && let Some(pointer) = response.interact_pointer_pos()
            && !own.contains(canvas.to_world(pointer))
            && !pickables.values().any(|own| !own.is_distant && own.area().contains(canvas.to_world(pointer)))
            && let Some(other) = others.iter().find(|other| other.area.contains(canvas.to_world(pointer)))
        {
            let scope = EditScope::World(other.name.clone());
            workspace
                .views_mut()
                .set_camera(&scope, ViewPose { center: canvas.eye.center - other.origin, ..canvas.eye });
            workspace.open(scope);
        }
    }
}

/// Moves what is on the screen into a frame of its own, so that the grid does not run through a menu.
fn take_interface(frame: &mut Frame) -> Option<Frame> {
    let has_menu = frame.passes.get(1)?.items.iter().any(|(entity, _)| frame.arrangement.get(*entity).is_some());
    if !has_menu || frame.mixes_with_backdrop() {
        return None;
    }
    let mut passes = std::mem::take(&mut frame.passes);
    let interface = Frame { background: Color::CLEAR, passes: passes.split_off(1), ..frame.clone() };
    frame.passes = passes;
    Some(interface)
}

/// What a world covers, if it is on a map.
fn area_of_room(model: &Model, scope: &EditScope) -> Option<Rect> {
    let EditScope::World(name) = scope else { return None };
    model.worlds.get(name).filter(|world| world.map.is_some()).map(|world| room_area(world, model.game.view))
}

/// A viewpoint that fits the selection, or else everything. A world's first viewpoint is that of its camera.
fn framed(stage: &EditStage, workspace: &Workspace, scope: &EditScope, size: Vec2, is_asked_for: bool) -> ViewPose {
    let mut pickables = stage.all_pickables(workspace.views());
    pickables.retain(|id, it| !it.is_of_game || workspace.selection().contains(&EditScope::Game.subject(id)));
    // An entity that repeats without end has no size to fit.
    let area_of = |chosen: Vec<&Pickable>| {
        chosen.into_iter().map(Pickable::area).filter(|area| area.size().max_element() < 1e7).reduce(Rect::union)
    };
    // A hidden source is seen through the layers that follow it.
    let mut selected = Vec::from_iter(workspace.selection().in_scope(scope).cloned());
    selected.extend(workspace.selection().in_scope(&EditScope::Game).cloned());
    let sources = workspace.project().model().source_layers(scope);
    for source in sources.iter().filter(|source| workspace.selection().contains(&source.subject)) {
        selected.extend(source.readers.iter().map(|reader| reader.subject.clone()));
    }
    let selected = selected.iter().filter(|subject| subject.as_type().is_none());
    let of_selection = area_of(selected.filter_map(|subject| pickables.get(&subject.id)).collect());
    let of_camera = stage.camera_area();
    let area = if is_asked_for || matches!(scope, EditScope::Type(_)) {
        of_selection
            .or_else(|| area_of(pickables.values().filter(|pickable| pickable.kind == PickableKind::Drawn).collect()))
            .or_else(|| area_of(pickables.values().collect()))
            .unwrap_or(of_camera)
    } else {
        of_camera
    };
    fitted(area, size)
}

/// `eye` if the selection is in sight, and else a viewpoint on it. What is on the screen is shown with the whole view.
fn revealing(stage: &EditStage, workspace: &Workspace, scope: &EditScope, eye: ViewPose, size: Vec2) -> ViewPose {
    let Some(subject) = workspace.selection().first() else { return eye };
    let (model, visible) = (workspace.project().model(), eye.visible(size));
    let pickables = stage.render(eye, size, workspace.views()).1;
    match pickables.get(&subject.id).map(Pickable::area) {
        Some(area) if visible.contains(area.min) && visible.contains(area.max) => eye,
        _ if model.screen_root(subject).is_some() => fitted(stage.camera_area(), size),
        _ if subject.scope.root().is_some() => framed(stage, workspace, scope, size, false),
        _ => ViewPose { center: model.specs(scope).global_transform(&subject.id).position, ..eye },
    }
}

/// The viewpoint from which `area` nearly fills a viewport of this size.
fn fitted(area: Rect, size: Vec2) -> ViewPose {
    const MIN_FRAMED_SIDE: f32 = 96.0;
    let fit = (size * 0.88 / area.size().max(Vec2::splat(MIN_FRAMED_SIDE))).min_element();
    ViewPose::new(area.center(), if fit > 1.0 { (fit * 2.0).floor() / 2.0 } else { fit.max(*Views::ZOOMS.start()) })
}
