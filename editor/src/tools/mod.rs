//! What the pointer does in a viewport. A drag edits the documents as it goes, so it commits exactly what it showed.

mod eyedropper;
mod field_handles;
mod guides;
mod layouts;
mod paint;
mod place;
mod reach_handles;
mod room_guides;
mod select;
mod transform_handles;

use egui::{Modifiers, Response};
use weft_engine::prelude::{Rect, Transform, Vec2};

use crate::document::{EditScope, EditSubject};
use crate::stage::{Canvas, Pickable, PickableKind, Pickables};
use crate::workspace::{Tool, Workspace};

/// What the tools see of one viewport in one frame.
pub struct ToolContext<'a> {
    pub scope: EditScope,
    pub canvas: &'a Canvas,
    pub pickables: &'a Pickables,
    /// Where the game's view lies in the world, and its size.
    pub screen: (Transform, Vec2),
    pub response: &'a Response,
    pub modifiers: Modifiers,
    /// What positions are rounded to: the grid, or a pixel.
    pub step: f32,
    pub snaps_to_cells: bool,
}

/// The state of a drag, from the press to the release.
#[derive(Default)]
pub struct Gesture {
    drag: Option<select::SelectDrag>,
    paint: Option<paint::PaintDrag>,
}

/// Draws the guides, takes drops, and runs the current tool.
pub fn run(viewport: &ToolContext<'_>, workspace: &mut Workspace, gesture: &mut Gesture) {
    guides::paint(viewport, workspace);
    room_guides::paint(viewport, workspace);
    place::take_drops(viewport, workspace);
    match workspace.tools().current().clone() {
        Tool::Select => {
            select::run(viewport, workspace, &mut gesture.drag);
            layouts::follow_hud(viewport, workspace);
        }
        Tool::Paint(mode) => paint::run(viewport, workspace, mode, &mut gesture.paint),
        Tool::Place(name) => place::run(viewport, workspace, &name),
        Tool::Eyedropper { component, field, path } => eyedropper::run(viewport, workspace, &component, &field, path),
    }
}

/// Takes drops on the running game, and while the game is paused runs the current tool in it.
pub fn run_in_game(viewport: &ToolContext<'_>, workspace: &mut Workspace, gesture: &mut Gesture, is_paused: bool) {
    place::take_drops(viewport, workspace);
    match workspace.tools().current().clone() {
        _ if !is_paused => {}
        Tool::Select => select::run(viewport, workspace, &mut gesture.drag),
        Tool::Place(name) => place::run(viewport, workspace, &name),
        Tool::Eyedropper { component, field, path } => eyedropper::run(viewport, workspace, &component, &field, path),
        Tool::Paint(mode) => paint::run(viewport, workspace, mode, &mut gesture.paint),
    }
}

impl ToolContext<'_> {
    /// The selected entities of this viewport.
    fn selection(&self, workspace: &Workspace) -> Vec<EditSubject> {
        workspace.selection().in_scope(&self.scope).cloned().collect()
    }

    fn pointer(&self) -> Option<Vec2> {
        let position = self
            .response
            .interact_pointer_pos()
            .or_else(|| if self.response.contains_pointer() { self.response.ctx.pointer_hover_pos() } else { None });
        position.map(|position| self.canvas.to_world(position))
    }

    fn subject(&self, pickable: &Pickable) -> EditSubject {
        self.scope.subject(&pickable.id)
    }

    fn selected<'s>(&'s self, workspace: &'s Workspace) -> impl Iterator<Item = &'s Pickable> {
        workspace.selection().in_scope(&self.scope).filter_map(|subject| self.pickables.get(&subject.id))
    }

    /// Whether an entity is a tile layer, is distant or fills the view, so that a drag on it is a box selection.
    fn is_backdrop(&self, pickable: &Pickable) -> bool {
        pickable.is_distant
            || pickable.tiles.is_some()
            || pickable.area().size().cmpge(self.canvas.visible().size() * 0.9).all()
    }

    /// The unlocked entities under a point, from front to back.
    fn pickables_at(&self, point: Vec2) -> impl Iterator<Item = &Pickable> {
        let margin = Vec2::splat(2.0 / self.canvas.eye.zoom);
        self.pickables.values().rev().filter(move |pickable| {
            let reach = if pickable.kind == PickableKind::Marker {
                Vec2::ZERO
            } else {
                margin / pickable.pose.scale.abs().max(Vec2::splat(1e-3))
            };
            !pickable.is_locked
                && !pickable.has_gap_at(point)
                && !pickable.is_clipped_at(point)
                && pickable.bounds.grown(reach).contains(pickable.pose.unapply(point))
                && !pickable.is_missed_at(point, 2.0 * margin.x)
        })
    }

    fn snap(&self, point: Vec2) -> Vec2 {
        (point / self.step).round() * self.step
    }

    /// The centre of the cell at `point`: of the frontmost tile layer in sight, or else of the grid.
    fn cell_center(&self, point: Vec2) -> Vec2 {
        let layer =
            self.pickables.values().rev().find_map(|pickable| Some((&pickable.tiles.as_ref()?.0, pickable.pose)));
        match layer {
            Some((layer, pose)) => pose.apply(layer.cell_box(layer.cell_at(pose.unapply(point))).center()),
            None => ((point / self.step).floor() + 0.5) * self.step,
        }
    }

    /// The offset nearest to `offset` that brings an edge of `area` onto the grid, or the centre of a small area.
    /// When snapping to cells, the offset that brings `origin` to the centre of a cell.
    fn snap_offset(&self, origin: Vec2, area: Rect, offset: Vec2) -> Vec2 {
        if self.step <= 1.0 {
            return offset.round();
        } else if self.snaps_to_cells {
            return self.cell_center(origin + offset) - origin;
        }
        let [near, far, middle] = [area.min, area.max, area.center()].map(|line| self.snap(line + offset) - line);
        let by_edge = Vec2::select((near - offset).abs().cmple((far - offset).abs()), near, far);
        Vec2::select(
            area.size().cmplt(Vec2::splat(self.step)) & (middle - offset).abs().cmple((by_edge - offset).abs()),
            middle,
            by_edge,
        )
    }
}
