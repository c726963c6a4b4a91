//! Handles for fields whose schema has a hint: shapes, polygon points, paths and anchors.

use weft_engine::prelude::*;

use super::ToolContext;
use crate::document::{EditSubject, FieldChange, FieldEdit};
use crate::stage::{Pickable, SpatialField, spatial_fields};
use crate::theme::stage;
use crate::workspace::Workspace;

pub(super) const LABEL: &str = "Drag a handle";

/// On the screen, in points. Handles on shorter edges would leave nothing to move a polygon by.
const MIN_EDGE_LENGTH: f32 = 28.0;

/// What a polygon with too few points becomes when its handle is used.
const DEFAULT_POLYGON: [Vec2; 3] = [Vec2::new(-16.0, 16.0), Vec2::new(16.0, -16.0), Vec2::new(16.0, 16.0)];

pub(super) struct FieldHandle {
    pub position: Vec2,
    field: SpatialField,
    /// From the field's own coordinates to the world.
    frame: Transform,
    kind: HandleKind,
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

pub(super) fn handles_of(viewport: &ToolContext<'_>, workspace: &Workspace, pickable: &Pickable) -> Vec<FieldHandle> {
    let model = workspace.project().model();
    let Some(spec) = model.spec(&viewport.subject(pickable)) else { return Vec::new() };
    if pickable.is_locked {
        return Vec::new();
    }
    let mut handles = Vec::new();
    let from = pickable.pose.position;
    let zoom = viewport.canvas.eye.zoom;
    for field in spatial_fields(model, &spec) {
        let centred = pickable.pose.then(&Transform::at(field.offset));
        // The resize handles serve a shape that matches the entity's bounds; any other shape needs its own handle.
        let needs_handle = workspace.views().shows_colliders
            && field.shape().is_some_and(|shape| !shape.size().abs_diff_eq(pickable.bounds.size(), 0.01));
        let mut add = |frame: Transform, local: Vec2, kind| {
            handles.push(FieldHandle { position: frame.apply(local), field: field.clone(), frame, kind })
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
            (.., Some(points)) if points.len() < DEFAULT_POLYGON.len() => {
                add(centred, DEFAULT_POLYGON[2], HandleKind::NewVertex(2))
            }
            (.., Some(points))
                if workspace.views().shows_colliders
                    || pickable.area().size().max_element() * zoom >= 2.0 * MIN_EDGE_LENGTH =>
            {
                for (index, point) in points.iter().enumerate() {
                    add(centred, *point, HandleKind::Vertex(index));
                }
                for index in (0..points.len()).filter(|index| {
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
        workspace.edit(label, |draft| draft.edit_field(subject, &self.field.component, &self.field.field.name, edit));
    }

    /// A right click removes a vertex, and a click on the middle of an edge adds one.
    pub fn click(self, viewport: &ToolContext<'_>, workspace: &mut Workspace) {
        let Some(subject) = workspace.active_selection().pop() else { return };
        let has_spare = self.field.points().is_some_and(|points| points.len() > DEFAULT_POLYGON.len());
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
            Some(points) if points.len() >= DEFAULT_POLYGON.len() => {
                FieldChange::Insert(index, Value::Vec2(self.frame.unapply(self.position)))
            }
            _ => FieldChange::Set(DEFAULT_POLYGON.to_vec().to_value()),
        };
        self.edit(workspace, LABEL, subject, &change.into());
        Self { kind: HandleKind::Vertex(index), ..self }
    }

    /// Sets the field so that the handle lies at `to`.
    pub fn drag(&self, viewport: &ToolContext<'_>, workspace: &mut Workspace, subject: &EditSubject, to: Vec2) {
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
