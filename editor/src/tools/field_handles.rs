//! Handles for fields whose schema has a hint: shapes, polygon points, paths and anchors.

use weft_engine::prelude::*;

use super::ToolContext;
use crate::document::{EditSubject, FieldChange, FieldEdit};
use crate::stage::{Pickable, PickableKind, SpatialField, shape_outlines, spatial_fields};
use crate::theme::stage;
use crate::workspace::Workspace;

pub(super) const LABEL: &str = "Drag a handle";

/// On the screen, in points. Handles on shorter edges would leave nothing to move a polygon by.
const MIN_EDGE_LENGTH: f32 = 28.0;

/// On the screen, in points: how far a shape's handle gives way to a resize handle at the same place.
const HANDLE_INSET: f32 = 11.0;

/// More selected entities than this show no shapes.
const MAX_SHOWN_SHAPES: usize = 256;

/// What a polygon with too few points becomes when its handle is used.
const DEFAULT_POLYGON: [Vec2; 3] = [Vec2::new(-16.0, 16.0), Vec2::new(16.0, -16.0), Vec2::new(16.0, 16.0)];

const DEFAULT_LINE: [Vec2; 2] = [Vec2::ZERO, Vec2::new(32.0, 0.0)];

/// The simplest shape that a list of points can be.
fn least_points(field: &SpatialField) -> &'static [Vec2] {
    if field.hint == Hint::Polyline { &DEFAULT_LINE } else { &DEFAULT_POLYGON }
}

pub(super) struct FieldHandle {
    pub position: Vec2,
    field: SpatialField,
    /// From the field's own coordinates to the world.
    frame: Transform,
    kind: HandleKind,
    /// From where the handle shows to the point that it stands for.
    shift: Vec2,
}

#[derive(Clone, Copy)]
enum HandleKind {
    /// The field is this point; a line leads to it from the entity.
    Point {
        from: Vec2,
    },
    Corner,
    Rim,
    Vertex(usize),
    /// The middle of an edge. Dragging it inserts a point at this index.
    NewVertex(usize),
}

/// Outlines the shapes of the selected entities, such as what they collide with.
pub(super) fn paint_shapes(viewport: &ToolContext<'_>, workspace: &Workspace, selected: &[Pickable]) {
    let model = workspace.posed_model();
    let canvas = viewport.canvas;
    for pickable in selected.iter().filter(|it| selected.len() <= MAX_SHOWN_SHAPES && it.boxed.is_none()) {
        let Some(spec) = model.spec(&viewport.subject(pickable)) else { continue };
        for outline in shape_outlines(&model, &spec) {
            let mut points: Vec<_> =
                outline.points.iter().map(|point| canvas.to_screen(pickable.pose.apply(*point))).collect();
            points.dedup_by(|one, other| one.distance(*other) < 0.1);
            if outline.is_tinted {
                let tint = stage::FIELD_HANDLE.gamma_multiply(0.22);
                canvas.painter.add(egui::Shape::convex_polygon(points.clone(), tint, egui::Stroke::NONE));
            }
            canvas.painter.add(egui::Shape::closed_line(points.clone(), (3.5, stage::SHADOW)));
            canvas.painter.add(egui::Shape::closed_line(points, (1.5, stage::FIELD_HANDLE)));
        }
    }
}

/// The way from a shape's handle at `at` to where it can show without covering a resize handle.
fn inset(pickable: &Pickable, at: Vec2, center: Vec2, zoom: f32) -> Vec2 {
    let corners = pickable.corners();
    let mut resize_handles =
        (0..4).flat_map(|index| [corners[index], corners[index].midpoint(corners[(index + 1) % 4])]);
    let is_covering = resize_handles.any(|other| other.distance(at) * zoom < HANDLE_INSET / 2.0);
    if is_covering { ((center - at) * 0.4).clamp_length_max(HANDLE_INSET / zoom) } else { Vec2::ZERO }
}

pub(super) fn handles_of(viewport: &ToolContext<'_>, workspace: &Workspace, pickable: &Pickable) -> Vec<FieldHandle> {
    let model = &*workspace.posed_model();
    let Some(spec) = model.spec(&viewport.subject(pickable)) else { return Vec::new() };
    // The size of a box has the resize handles.
    if pickable.is_locked || pickable.boxed.is_some() {
        return Vec::new();
    }
    let mut handles = Vec::new();
    let from = pickable.pose.position;
    let zoom = viewport.canvas.eye.zoom;
    for field in spatial_fields(model, &spec) {
        let centred = pickable.pose.then(&Transform::at(field.offset));
        // The resize handles serve the shape that gives the entity its bounds. Any other needs a handle of its own.
        let is_over_picture =
            field.field.fits_picture && pickable.kind == PickableKind::Drawn && model.has_own_picture(&spec);
        let needs_handle = field.shape().is_some_and(|shape| {
            let has_room = (shape.size() * pickable.pose.scale.abs()).max_element() * zoom >= MIN_EDGE_LENGTH;
            (is_over_picture || !shape.size().abs_diff_eq(pickable.bounds.size(), 0.01))
                && (has_room || workspace.views().shows_colliders)
        });
        let mut add = |frame: Transform, local: Vec2, kind| {
            let at = frame.apply(local);
            let gives_way = matches!(kind, HandleKind::Corner | HandleKind::Rim);
            let inset = if gives_way { inset(pickable, at, frame.position, zoom) } else { Vec2::ZERO };
            handles.push(FieldHandle { position: at + inset, field: field.clone(), frame, kind, shift: -inset })
        };
        match (field.hint, field.vector(), field.number(), field.points()) {
            (Hint::Path, Some(offset), ..) => {
                add(Transform { position: from, ..pickable.parent_pose }, offset, HandleKind::Point { from })
            }
            (Hint::Destination, Some(point), ..) => add(pickable.parent_pose, point, HandleKind::Point { from }),
            (Hint::Point, Some(point), ..) if workspace.views().shows_colliders || point != Vec2::ZERO => {
                add(pickable.pose, point, HandleKind::Point { from })
            }
            (Hint::Size, Some(size), ..) if needs_handle => add(centred, size / 2.0, HandleKind::Corner),
            (Hint::Radius, _, Some(radius), _) if needs_handle => add(centred, Vec2::X * radius, HandleKind::Rim),
            (.., Some(points)) if points.len() < least_points(&field).len() => {
                let last = least_points(&field).len() - 1;
                add(centred, least_points(&field)[last], HandleKind::NewVertex(last))
            }
            (.., Some(points))
                if workspace.views().shows_colliders
                    || pickable.area().size().max_element() * zoom >= 2.0 * MIN_EDGE_LENGTH =>
            {
                for (index, point) in points.iter().enumerate() {
                    add(centred, *point, HandleKind::Vertex(index));
                }
                let edges = points.len() - usize::from(field.hint == Hint::Polyline);
                for index in (0..edges).filter(|index| {
                    points[*index].distance(points[(index + 1) % points.len()]) * zoom >= MIN_EDGE_LENGTH
                }) {
                    add(
                        centred,
                        points[index].midpoint(points[(index + 1) % points.len()]),
                        HandleKind::NewVertex(index + 1),
                    );
                }
            }
            _ => {}
        }
    }
    handles
}

impl FieldHandle {
    /// Draws the handle, and for a point the line that leads to it.
    pub fn paint(&self, viewport: &ToolContext<'_>) {
        let canvas = viewport.canvas;
        if let HandleKind::Point { from } = self.kind {
            canvas.dashed(&[from, self.position], stage::FIELD_HANDLE);
            if self.field.hint != Hint::Point
                && let Some(pickable) = viewport.pickables.values().find(|pickable| pickable.pose.position == from)
            {
                canvas.outline(
                    pickable.corners().map(|corner| corner + self.position - from),
                    1.0,
                    stage::FIELD_HANDLE.gamma_multiply(0.6),
                );
            }
        }
        let (radius, strength) = if matches!(self.kind, HandleKind::NewVertex(_)) { (3.0, 0.7) } else { (5.0, 1.0) };
        canvas.dot(canvas.to_screen(self.position), radius, stage::FIELD_HANDLE.gamma_multiply(strength));
    }

    fn edit(&self, workspace: &mut Workspace, label: &str, subject: &EditSubject, edit: &FieldEdit) {
        workspace.edit_field(label, std::slice::from_ref(subject), &self.field.component, &self.field.field.name, edit);
    }

    /// A right click removes a vertex, and a click on the middle of an edge adds one.
    pub fn click(self, viewport: &ToolContext<'_>, workspace: &mut Workspace) {
        let Some(subject) = viewport.selection(workspace).pop() else { return };
        let has_spare = self.field.points().is_some_and(|points| points.len() > least_points(&self.field).len());
        match self.kind {
            HandleKind::Vertex(index) if has_spare && viewport.response.secondary_clicked() => {
                self.edit(workspace, "Remove a point", &subject, &FieldChange::Remove(index).into())
            }
            _ => {
                self.grabbed(workspace, &subject);
            }
        }
    }

    /// Begins a drag. The handle in the middle of an edge becomes a vertex.
    pub fn grabbed(self, workspace: &mut Workspace, subject: &EditSubject) -> Self {
        let HandleKind::NewVertex(index) = self.kind else { return self };
        let change = match self.field.points() {
            Some(points) if points.len() >= least_points(&self.field).len() => {
                FieldChange::Insert(index, Value::Vec2(self.frame.unapply(self.position)))
            }
            _ => FieldChange::Set(least_points(&self.field).to_vec().to_value()),
        };
        self.edit(workspace, LABEL, subject, &change.into());
        Self { kind: HandleKind::Vertex(index), ..self }
    }

    /// Sets the field so that the handle lies at `to`.
    pub fn drag(&self, viewport: &ToolContext<'_>, workspace: &mut Workspace, subject: &EditSubject, to: Vec2) {
        let to = to + self.shift;
        // A path is snapped by its length, so that a lift that starts on the grid ends on it.
        let local = if self.field.hint == Hint::Path {
            viewport.snap(self.frame.unapply(to))
        } else {
            self.frame.unapply(viewport.snap(to))
        };
        let local = (local * 100.0).round() / 100.0;
        let fitted = |value: Value| self.field.field.convert(&value).map(FieldEdit::set);
        let edit = match self.kind {
            HandleKind::Point { .. } => fitted(Value::Vec2(local)),
            HandleKind::Corner => fitted(Value::Vec2((self.frame.unapply(to).abs() * 2.0).round().max(Vec2::ONE))),
            HandleKind::Rim => fitted(Value::Float(self.frame.unapply(to).length().round().max(1.0))),
            HandleKind::Vertex(index) | HandleKind::NewVertex(index) => {
                Some(FieldEdit::set(Value::Vec2(local)).within(index))
            }
        };
        if let Some(edit) = edit {
            self.edit(workspace, LABEL, subject, &edit);
        }
    }
}
