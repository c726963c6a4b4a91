//! Handles for fields whose schema has a hint: shapes, polygon points, paths and anchors.

use weft_engine::prelude::*;

use super::Scene;
use crate::document::{Change, FieldEdit, Subject};
use crate::stage::{Figure, Hinted, hinted};
use crate::theme::stage;
use crate::workspace::Workspace;

pub(super) const LABEL: &str = "Drag a handle";

/// On the screen, in points. More handles than that would leave nothing to move a polygon by.
const SHORTEST_EDGE: f32 = 28.0;

/// What a polygon with too few points becomes when its handle is used.
const FIRST_POINTS: [Vec2; 3] = [Vec2::new(-16.0, 16.0), Vec2::new(16.0, -16.0), Vec2::new(16.0, 16.0)];

pub(super) struct FieldHandle {
    pub at: Vec2,
    field: Hinted,
    /// From the field's own coordinates to the world.
    frame: Transform,
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    /// The field is this point; a line leads to it from the entity.
    Point {
        from: Vec2,
    },
    Corner,
    Rim,
    Vertex(usize),
    /// Between two points: it adds one at this place in the list.
    NewVertex(usize),
}

pub(super) fn of(scene: &Scene<'_>, workspace: &Workspace, figure: &Figure) -> Vec<FieldHandle> {
    let model = workspace.project.model();
    let Some(spec) = model.spec(&scene.subject(figure)).filter(|_| !figure.is_locked) else { return Vec::new() };
    let (mut handles, from, zoom) = (Vec::new(), figure.pose.position, scene.canvas.eye.zoom);
    for field in hinted(model, &spec) {
        let centred = figure.pose.then(&Transform::at(field.offset));
        // A shape that is just the figure has the resize grips; any other needs a handle of its own.
        let is_apart = workspace.views.shows_colliders
            && field.shape().is_some_and(|shape| !shape.size().abs_diff_eq(figure.bounds.size(), 0.01));
        let mut add = |frame: Transform, local: Vec2, role| {
            handles.push(FieldHandle { at: frame.apply(local), field: field.clone(), frame, role })
        };
        match (field.hint, field.vector(), field.number(), field.points()) {
            (Hint::Path, Some(way), ..) => add(Transform { position: from, ..figure.frame }, way, Role::Point { from }),
            (Hint::Destination, Some(place), ..) => add(figure.frame, place, Role::Point { from }),
            (Hint::Point, Some(place), ..) if workspace.views.shows_colliders || place != Vec2::ZERO => {
                add(figure.pose, place, Role::Point { from })
            }
            (Hint::Size, Some(size), ..) if is_apart => add(centred, size / 2.0, Role::Corner),
            (Hint::Radius, _, Some(radius), _) if is_apart => add(centred, Vec2::X * radius, Role::Rim),
            (.., Some(points)) if points.len() < FIRST_POINTS.len() => {
                add(centred, FIRST_POINTS[2], Role::NewVertex(2))
            }
            (.., Some(points))
                if workspace.views.shows_colliders
                    || figure.area().size().max_element() * zoom >= 2.0 * SHORTEST_EDGE =>
            {
                points.iter().enumerate().for_each(|(index, point)| add(centred, *point, Role::Vertex(index)));
                (0..points.len())
                    .filter(|index| points[*index].distance(points[(index + 1) % points.len()]) * zoom >= SHORTEST_EDGE)
                    .for_each(|index| {
                        add(
                            centred,
                            points[index].midpoint(points[(index + 1) % points.len()]),
                            Role::NewVertex(index + 1),
                        )
                    });
            }
            _ => {}
        }
    }
    handles
}

impl FieldHandle {
    pub fn paint(&self, scene: &Scene<'_>) {
        let canvas = scene.canvas;
        if let Role::Point { from } = self.role {
            canvas.dashed(&[from, self.at], stage::FIELD_HANDLE);
            if let Some(figure) = scene
                .figures
                .values()
                .find(|figure| figure.pose.position == from)
                .filter(|_| self.field.hint != Hint::Point)
            {
                canvas.outline(
                    figure.corners().map(|corner| corner + self.at - from),
                    1.0,
                    stage::FIELD_HANDLE.gamma_multiply(0.6),
                );
            }
        }
        let (radius, strength) = if matches!(self.role, Role::NewVertex(_)) { (3.0, 0.7) } else { (5.0, 1.0) };
        canvas.dot(canvas.to_screen(self.at), radius, stage::FIELD_HANDLE.gamma_multiply(strength));
    }

    fn edit(&self, workspace: &mut Workspace, label: &str, subject: &Subject, edit: &FieldEdit) {
        workspace.edit(label, |draft| draft.edit_field(subject, &self.field.component, &self.field.field.name, edit));
    }

    /// A right click takes a polygon's point away.
    pub fn click(self, scene: &Scene<'_>, workspace: &mut Workspace) {
        let Some(subject) = workspace.placed_selection().pop() else { return };
        let has_spare = self.field.points().is_some_and(|points| points.len() > FIRST_POINTS.len());
        match self.role {
            Role::Vertex(index) if has_spare && scene.response.secondary_clicked() => {
                self.edit(workspace, "Remove a point", &subject, &Change::Remove(index).into())
            }
            _ => _ = self.grabbed(workspace, &subject),
        }
    }

    /// One that stands between two points becomes a point.
    pub fn grabbed(self, workspace: &mut Workspace, subject: &Subject) -> Self {
        let Role::NewVertex(index) = self.role else { return self };
        let change = match self.field.points() {
            Some(points) if points.len() >= FIRST_POINTS.len() => {
                Change::Insert(index, Value::Vec2(self.frame.unapply(self.at)))
            }
            _ => Change::Set(FIRST_POINTS.to_vec().to_value()),
        };
        self.edit(workspace, LABEL, subject, &change.into());
        Self { role: Role::Vertex(index), ..self }
    }

    pub fn drag(&self, scene: &Scene<'_>, workspace: &mut Workspace, subject: &Subject, to: Vec2) {
        // A way is snapped by its length, so that a lift that starts on the grid ends on it.
        let local = if self.field.hint == Hint::Path {
            scene.snap(self.frame.unapply(to))
        } else {
            self.frame.unapply(scene.snap(to))
        };
        let local = (local * 100.0).round() / 100.0;
        let fitted = |value: Value| self.field.field.convert(&value).map(FieldEdit::set);
        let edit = match self.role {
            Role::Point { .. } => fitted(Value::Vec2(local)),
            Role::Corner => fitted(Value::Vec2((self.frame.unapply(to).abs() * 2.0).round().max(Vec2::ONE))),
            Role::Rim => fitted(Value::Float(self.frame.unapply(to).length().round().max(1.0))),
            Role::Vertex(index) | Role::NewVertex(index) => Some(FieldEdit::set(Value::Vec2(local)).within(index)),
        };
        edit.into_iter().for_each(|edit| self.edit(workspace, LABEL, subject, &edit));
    }
}
