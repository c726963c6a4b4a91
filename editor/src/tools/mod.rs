//! What the pointer does in a viewport. A drag edits the documents as it goes, so it commits exactly what it showed.

mod eyedropper;
mod field_handles;
mod guides;
mod paint;
mod place;
mod select;
mod transform_handles;

use egui::{Modifiers, Response};
use weft_engine::prelude::{Rect, Vec2};

use crate::document::{Scope, Subject};
use crate::stage::{Canvas, Figure, Figures, Look};
use crate::workspace::{Tool, Workspace};

/// One frame of a viewport.
pub struct Scene<'a> {
    pub scope: Scope,
    pub canvas: &'a Canvas,
    pub figures: &'a Figures,
    pub response: &'a Response,
    pub modifiers: Modifiers,
    /// What positions are rounded to: the grid, or a pixel.
    pub step: f32,
    pub snaps_to_cells: bool,
}

/// What the pointer has in hand, from a press to its release.
#[derive(Default)]
pub struct Gesture {
    drag: Option<select::Drag>,
    dab: Option<paint::Dab>,
}

pub fn run(scene: &Scene<'_>, workspace: &mut Workspace, gesture: &mut Gesture) {
    guides::paint(scene, workspace);
    place::take_drops(scene, workspace);
    match workspace.tool.clone() {
        Tool::Select => select::run(scene, workspace, &mut gesture.drag),
        Tool::Paint(mode) => paint::run(scene, workspace, mode, &mut gesture.dab),
        Tool::Place(name) => place::run(scene, workspace, &name),
        Tool::Eyedropper { component, field, path } => eyedropper::run(scene, workspace, &component, &field, path),
    }
}

impl Scene<'_> {
    fn pointer(&self) -> Option<Vec2> {
        let place = self
            .response
            .interact_pointer_pos()
            .or_else(|| self.response.ctx.pointer_hover_pos().filter(|_| self.response.contains_pointer()));
        place.map(|place| self.canvas.to_world(place))
    }

    fn subject(&self, figure: &Figure) -> Subject {
        self.scope.subject(&figure.id)
    }

    fn selected<'s>(&'s self, workspace: &'s Workspace) -> impl Iterator<Item = &'s Figure> {
        workspace
            .selection
            .iter()
            .filter(|subject| subject.scope == self.scope)
            .filter_map(|subject| self.figures.get(&subject.id))
    }

    /// Whether it fills the view or is painted afar, so that a drag on it is more likely meant as a box.
    fn is_backdrop(&self, figure: &Figure) -> bool {
        figure.is_distant
            || figure.tiles.is_some()
            || figure.area().size().cmpge(self.canvas.visible().size() * 0.9).all()
    }

    /// What lies under a point and is not locked, from the front.
    fn under(&self, point: Vec2) -> impl Iterator<Item = &Figure> {
        let slack = Vec2::splat(2.0 / self.canvas.eye.zoom);
        self.figures.values().rev().filter(move |figure| {
            let reach = if figure.look == Look::Marker {
                Vec2::ZERO
            } else {
                slack / figure.pose.scale.abs().max(Vec2::splat(1e-3))
            };
            !figure.is_locked
                && !figure.has_gap_at(point)
                && figure.bounds.grown(reach).contains(figure.pose.unapply(point))
        })
    }

    fn snap(&self, point: Vec2) -> Vec2 {
        (point / self.step).round() * self.step
    }

    /// Of the frontmost tile layer in sight, or else of the grid.
    fn middle_of_cell(&self, point: Vec2) -> Vec2 {
        let layer = self.figures.values().rev().find_map(|figure| Some((&figure.tiles.as_ref()?.0, figure.pose)));
        match layer {
            Some((layer, pose)) => pose.apply(layer.cell_box(layer.cell_at(pose.unapply(point))).center()),
            None => ((point / self.step).floor() + 0.5) * self.step,
        }
    }

    /// The way nearest to `way` that brings an edge of `area` onto the grid, or the middle of a small one.
    /// Or the way that brings `origin` to the middle of a cell.
    fn snap_way(&self, origin: Vec2, area: Rect, way: Vec2) -> Vec2 {
        if self.step <= 1.0 {
            return way.round();
        } else if self.snaps_to_cells {
            return self.middle_of_cell(origin + way) - origin;
        }
        let [near, far, middle] = [area.min, area.max, area.center()].map(|line| self.snap(line + way) - line);
        let by_edge = Vec2::select((near - way).abs().cmple((far - way).abs()), near, far);
        Vec2::select(
            area.size().cmplt(Vec2::splat(self.step)) & (middle - way).abs().cmple((by_edge - way).abs()),
            middle,
            by_edge,
        )
    }
}
