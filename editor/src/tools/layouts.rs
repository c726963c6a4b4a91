//! Shows layouts, and drags entities within them, into them and out of them.

use egui::{Align2, Shape, Stroke};
use weft_engine::features::Layout;
use weft_engine::prelude::*;

use super::ToolContext;
use crate::document::{EditScope, EditSubject};
use crate::flows::interface::arranging::{self, LayoutDrop};
use crate::stage::{LayoutFrame, Pickable, PickableKind};
use crate::theme::stage;
use crate::workspace::Workspace;

/// In points. So near to its ends, the pointer means a place beside a layout, and not inside it.
const EDGE: f32 = 4.0;
/// In points. A drag that leaves its layout by less still means a place inside it.
const SLACK: f32 = 24.0;

/// Outlines the layouts and spacers that draw nothing, and tints the padding and the gaps of the selected ones.
pub(super) fn paint(viewport: &ToolContext<'_>, workspace: &Workspace) {
    let canvas = viewport.canvas;
    for pickable in viewport.pickables.values().filter(|pickable| pickable.kind == PickableKind::Outlined) {
        if pickable.boxed.is_some() && !pickable.is_of_game && !pickable.is_clipped_at(pickable.pose.position) {
            canvas.outline(pickable.corners(), 1.0, stage::MARKER.gamma_multiply(0.35));
        }
    }
    for pickable in viewport.selected(workspace) {
        let Some((boxed, layout)) = pickable.boxed.as_ref().zip(pickable.layout()) else { continue };
        let whole = Rect::centered(Vec2::ZERO, boxed.size);
        for strip in padding_of(whole, layout).into_iter().chain(gaps_of(layout)) {
            let strip = strip.intersection(whole);
            if strip.size().min_element() > 0.0 {
                let corners = strip.corners().map(|corner| canvas.to_screen(pickable.pose.apply(corner)));
                canvas.painter.add(Shape::convex_polygon(
                    corners.into(),
                    stage::LINK.gamma_multiply(0.25),
                    Stroke::NONE,
                ));
            }
        }
    }
}

fn padding_of(whole: Rect, layout: &LayoutFrame) -> [Rect; 4] {
    let inner = whole.grown(-layout.padding);
    [
        Rect { max: Vec2::new(whole.max.x, inner.min.y), ..whole },
        Rect { min: Vec2::new(whole.min.x, inner.max.y), ..whole },
        Rect { min: Vec2::new(whole.min.x, inner.min.y), max: Vec2::new(inner.min.x, inner.max.y) },
        Rect { min: Vec2::new(inner.max.x, inner.min.y), max: Vec2::new(whole.max.x, inner.max.y) },
    ]
}

/// The room between each two neighbours of a line.
fn gaps_of(layout: &LayoutFrame) -> impl Iterator<Item = Rect> {
    let (along, across) = (layout.axis, 1 - layout.axis);
    layout.slots.windows(2).filter_map(move |pair| {
        let (one, other) = (pair[0].1, pair[1].1);
        let mut gap = one.union(other);
        gap.min[along] = one.max[along].min(other.max[along]);
        gap.max[along] = one.min[along].max(other.min[along]);
        (one.min[across] < other.max[across] && other.min[across] < one.max[across]).then_some(gap)
    })
}

/// In a world, outlines what is selected of the HUD of `game`, and lets a double click open it where it is edited.
pub(super) fn follow_hud(viewport: &ToolContext<'_>, workspace: &mut Workspace) {
    let canvas = viewport.canvas;
    let hud = |id: &Name| viewport.pickables.get(id).filter(|pickable| pickable.is_of_game);
    for pickable in workspace.selection().in_scope(&EditScope::Game).filter_map(|subject| hud(&subject.id)) {
        canvas.outline(pickable.corners(), 1.5, stage::SELECTED);
        let area = pickable.area();
        let is_left = area.center().x < viewport.screen.0.apply(viewport.screen.1 / 2.0).x;
        let (x, align) = if is_left { (area.min.x, Align2::LEFT_TOP) } else { (area.max.x, Align2::RIGHT_TOP) };
        let at = canvas.to_screen(Vec2::new(x, area.max.y)) + egui::vec2(0.0, 4.0);
        canvas.label(at, align, "Double-click to move it in game".into(), stage::MARKER);
    }
    if viewport.response.double_clicked()
        && let Some(pointer) = viewport.pointer()
        && viewport.pickables_at(pointer).all(|pickable| viewport.is_backdrop(pickable))
        && let Some(pickable) = viewport.pickables.values().rfind(|it| it.is_of_game && it.area().contains(pointer))
    {
        workspace.open(EditScope::Game);
        workspace.select([EditScope::Game.subject(&pickable.id)]);
    }
}

/// A place in a layout, with the line that shows it in the world.
pub(super) struct Insertion {
    drop: LayoutDrop,
    line: [Vec2; 2],
    layout: [Vec2; 4],
}

impl Insertion {
    /// The place under `point` for the `dragged` entities, or for a new one. `slack` widens the layouts, in points.
    fn at(
        viewport: &ToolContext<'_>,
        workspace: &Workspace,
        dragged: &[EditSubject],
        point: Vec2,
        accepts: impl Fn(&Pickable) -> bool,
        slack: f32,
    ) -> Option<Self> {
        let model = workspace.model();
        let specs = model.specs(&viewport.scope);
        let is_dragged = |id: &Name| dragged.iter().any(|subject| subject.id == *id);
        let is_on_screen = dragged.first().map(|first| model.screen_root(first).is_some());
        let holder = viewport.pickables.values().rev().find(|pickable| {
            let Some(boxed) = pickable.boxed.as_ref().filter(|boxed| boxed.layout.is_some()) else { return false };
            let points = 1.0 / viewport.canvas.eye.zoom / pickable.pose.scale.abs().max(Vec2::splat(1e-3));
            let inset = (points * -EDGE).max(pickable.bounds.size() / -4.0);
            let area = pickable.bounds.grown(if boxed.is_placed { inset } else { points * slack });
            area.contains(pickable.pose.unapply(point))
                && !pickable.is_locked
                && !pickable.is_clipped_at(point)
                && model.takes_children(&viewport.subject(pickable))
                && is_on_screen.is_none_or(|is_on| is_on == model.screen_root(&viewport.subject(pickable)).is_some())
                && !specs.self_and_ancestors(&pickable.id).any(|above| is_dragged(&above.id))
                && accepts(pickable)
        })?;
        let (layout, local) = (holder.layout()?, holder.pose.unapply(point));
        let axis = layout.axis;
        let distance = |area: &Rect| local.distance(local.max(area.min).min(area.max));
        let nearest = layout.slots.iter().min_by(|(_, one), (_, other)| distance(one).total_cmp(&distance(other)));
        let (drop, mut area, end) = match nearest {
            Some((id, area)) => {
                let is_beyond = local[axis] > area.center()[axis];
                let is_mirrored =
                    axis == 0 && matches!(&layout.slots[..], [one, other, ..] if other.1.max.x <= one.1.min.x);
                let sibling = viewport.scope.subject(id);
                let drop =
                    if is_beyond == is_mirrored { LayoutDrop::Before(sibling) } else { LayoutDrop::After(sibling) };
                (drop, *area, if is_beyond { area.max[axis] + 2.0 } else { area.min[axis] - 2.0 })
            }
            None => (LayoutDrop::Into(viewport.subject(holder)), holder.bounds, holder.bounds.center()[axis]),
        };
        (area.min[axis], area.max[axis]) = (end, end);
        Some(Self { drop, line: [area.min, area.max].map(|end| holder.pose.apply(end)), layout: holder.corners() })
    }

    /// The place for a lone piece on the screen that is being moved. Layouts move as a whole, and a layout that lay
    /// under the pointer at the press is taken for a background.
    pub fn for_loose(
        viewport: &ToolContext<'_>,
        workspace: &Workspace,
        subject: &EditSubject,
        [from, to]: [Vec2; 2],
    ) -> Option<Self> {
        let model = workspace.model();
        let spec = model.spec(subject)?;
        if model.screen_root(subject)? != *subject
            || !model.can_be_placed(&spec)
            || model.built_in(&spec, Layout::NAME).is_some()
        {
            return None;
        }
        Self::at(viewport, workspace, std::slice::from_ref(subject), to, |layout| !layout.area().contains(from), 0.0)
    }

    /// The place under the pointer for a new instance of a type, if that is a part of an interface.
    pub fn for_type(viewport: &ToolContext<'_>, workspace: &Workspace, name: &str) -> Option<Self> {
        let model = workspace.model();
        let spec = model.spec(&EditSubject::of_type(name)).filter(|spec| model.can_be_placed(spec))?;
        spec.components.iter().find(|(component, _)| model.is_of_interface(component))?;
        Self::at(viewport, workspace, &[], viewport.pointer()?, |_| true, 0.0)
    }

    /// Moves entities there.
    pub fn take(&self, workspace: &mut Workspace, label: &str, subjects: &[EditSubject]) {
        arranging::put(workspace, label, subjects, &self.drop);
    }

    /// Shows the place, and on the release moves the entities there.
    pub fn offer(&self, viewport: &ToolContext<'_>, workspace: &mut Workspace, label: &str, dragged: &[EditSubject]) {
        self.paint(viewport);
        if viewport.response.drag_stopped() {
            self.take(workspace, label, dragged);
        }
    }

    /// Draws the line, and outlines its layout.
    pub fn paint(&self, viewport: &ToolContext<'_>) {
        let canvas = viewport.canvas;
        canvas.outline(self.layout, 1.0, stage::LINK);
        let ends = self.line.map(|end| canvas.to_screen(end));
        canvas.painter.line_segment(ends, Stroke::new(3.0, stage::LINK));
        for end in ends {
            canvas.dot(end, 3.5, stage::LINK);
        }
    }
}

/// One frame of the drag of entities that a layout places. Nothing changes until the release.
pub(super) fn drag(
    viewport: &ToolContext<'_>,
    workspace: &mut Workspace,
    label: &str,
    dragged: &[(EditSubject, Pickable)],
    [from, to]: [Vec2; 2],
) {
    let canvas = viewport.canvas;
    for (_, pickable) in dragged {
        canvas.outline(pickable.corners().map(|corner| corner + to - from), 1.0, stage::SELECTED.gamma_multiply(0.7));
    }
    let subjects: Vec<_> = dragged.iter().map(|(subject, _)| subject.clone()).collect();
    let near = |slack| Insertion::at(viewport, workspace, &subjects, to, |_| true, slack);
    if let Some(insertion) = near(0.0).or_else(|| near(SLACK)) {
        return insertion.offer(viewport, workspace, label, &subjects);
    }
    let at = canvas.to_screen(to) + egui::vec2(14.0, 14.0);
    canvas.label(at, Align2::LEFT_TOP, "Out of the layout".into(), stage::MARKER);
    if viewport.response.drag_stopped() {
        let model = workspace.model();
        let pose_of = |(subject, pickable): &(EditSubject, Pickable)| {
            let pose = Transform { position: pickable.pose.position + (to - from).round(), ..pickable.pose };
            if model.screen_root(subject).is_some() { viewport.screen.0.child_for(&pose) } else { pose }
        };
        arranging::take_out(
            workspace,
            label,
            &subjects,
            &Vec::from_iter(dragged.iter().map(pose_of)),
            viewport.screen.1,
        );
    }
}

/// Resizes an entity that has a box, for a drag of its handle at `side` by `way` in the world.
pub(super) fn resize(
    viewport: &ToolContext<'_>,
    workspace: &mut Workspace,
    label: &str,
    (subject, pickable): &(EditSubject, Pickable),
    side: Vec2,
    way: Vec2,
) {
    let Some(boxed) = &pickable.boxed else { return };
    let pulled = pickable.pose.unapply(pickable.pose.position + way) * side;
    // The share of a change of size by which the dragged side moves, while the position stays.
    let pivot = boxed.pivot.unwrap_or(Vec2::splat(0.5));
    let lever = Vec2::select(side.cmpgt(Vec2::ZERO), 1.0 - pivot, pivot);
    let is_anchored = boxed.pivot.is_some() || subject.as_type().is_some();
    let stays = lever.cmpgt(Vec2::splat(if is_anchored { 0.0 } else { 1.0 }));
    let wanted = pickable.bounds.size() + Vec2::select(stays, pulled / lever, pulled);
    let size = ((wanted / viewport.step).round() * viewport.step).max(Vec2::ONE);
    let shift = Vec2::select(stays, Vec2::ZERO, (size - boxed.size) * side * (1.0 - lever));
    let mut own = pickable.own;
    if !boxed.is_placed && subject.as_type().is_none() {
        own.position = own.apply(shift);
    }
    arranging::resize(workspace, label, subject, [0, 1].map(|axis| (side[axis] != 0.0).then_some(size[axis])), own);
}
