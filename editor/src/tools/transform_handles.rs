//! The handles that rotate and resize the selection.

use egui::{CursorIcon, Stroke};
use weft_engine::prelude::{Rect, Transform, Vec2};

use super::{ToolContext, layouts};
use crate::document::{EditSubject, EntityMove};
use crate::stage::{Pickable, PickableKind, SpatialField, spatial_fields};
use crate::theme::stage;
use crate::workspace::Workspace;

/// From the selection's top to the rotate handle, in points.
const ROTATE_HANDLE_DISTANCE: f32 = 22.0;
/// In points. On a smaller entity, handles would leave nothing to move it by.
const MIN_RESIZABLE_SIDE: f32 = 14.0;
const ROTATION_STEP_DEGREES: f32 = 15.0;

pub(super) struct TransformHandle {
    pub position: Vec2,
    kind: TransformHandleKind,
    /// The name of the undo step, once the handle is grabbed.
    label: String,
}

enum TransformHandleKind {
    Rotate {
        pivot: Vec2,
        foot: Vec2,
    },
    /// `side` is -1, 0 or 1 on each axis. `fields` are the fields that stretch; if there are none, the scale changes.
    Resize {
        side: Vec2,
        fields: Vec<SpatialField>,
    },
}

pub(super) fn handles_of(viewport: &ToolContext<'_>, selected: &[Pickable]) -> Vec<TransformHandle> {
    let zoom = viewport.canvas.eye.zoom;
    let (pose, bounds) = match selected {
        _ if selected.is_empty() || selected.iter().any(|pickable| pickable.is_locked) => return Vec::new(),
        [only] => (only.pose, only.bounds),
        many => {
            let area = many.iter().map(Pickable::area).reduce(Rect::union).unwrap_or_default();
            (Transform::at(area.center()), Rect::centered(Vec2::ZERO, area.size()))
        }
    };
    let point = |side: Vec2| pose.apply(bounds.center() + side * bounds.size() / 2.0);
    let foot = point(Vec2::NEG_Y);
    let mut handles = vec![TransformHandle {
        position: foot + pose.turn(Vec2::NEG_Y) * pose.scale.y.signum() * ROTATE_HANDLE_DISTANCE / zoom,
        kind: TransformHandleKind::Rotate { pivot: pose.position, foot },
        label: String::new(),
    }];
    // It would lie over the neighbour in a layout, where a turn is seldom wanted.
    if selected.iter().any(Pickable::is_placed) {
        handles.clear();
    }
    let on_screen = bounds.size() * pose.scale.abs() * zoom;
    if matches!(selected, [only] if only.kind != PickableKind::Marker) && on_screen.max_element() >= MIN_RESIZABLE_SIDE
    {
        let sides = (0..9)
            .map(|cell| Vec2::new((cell % 3 - 1) as f32, (cell / 3 - 1) as f32))
            .filter(|side| *side != Vec2::ZERO);
        // On a small entity the corner handles are dropped first, since the side handles are used more.
        let has_room = |side: &Vec2| {
            (0..2).all(|axis| side[axis] == 0.0 || on_screen[axis] >= MIN_RESIZABLE_SIDE * side.abs().element_sum())
        };
        handles.extend(sides.filter(has_room).map(|side| TransformHandle {
            position: point(side),
            kind: TransformHandleKind::Resize { side, fields: Vec::new() },
            label: String::new(),
        }));
    }
    handles
}

impl TransformHandle {
    /// Draws the handle.
    pub fn paint(&self, viewport: &ToolContext<'_>) {
        let canvas = viewport.canvas;
        let position = viewport.canvas.to_screen(self.position);
        if let TransformHandleKind::Rotate { foot, .. } = self.kind {
            canvas.painter.line_segment([canvas.to_screen(foot), position], Stroke::new(1.0, stage::SELECTED));
            canvas.dot(position, 4.5, stage::HANDLE);
        } else {
            canvas.painter.rect(
                egui::Rect::from_center_size(position, egui::Vec2::splat(7.0)),
                1.0,
                stage::HANDLE,
                Stroke::new(1.0, stage::SELECTED),
                egui::StrokeKind::Middle,
            );
        }
    }

    /// The cursor that shows over the handle.
    pub fn cursor(&self) -> CursorIcon {
        match self.kind {
            TransformHandleKind::Rotate { .. } => CursorIcon::Crosshair,
            TransformHandleKind::Resize { side, .. } if side.x == 0.0 => CursorIcon::ResizeVertical,
            TransformHandleKind::Resize { side, .. } if side.y == 0.0 => CursorIcon::ResizeHorizontal,
            TransformHandleKind::Resize { side, .. } if side.x == side.y => CursorIcon::ResizeNwSe,
            TransformHandleKind::Resize { .. } => CursorIcon::ResizeNeSw,
        }
    }

    /// The name of the undo step.
    pub fn label(&self, workspace: &Workspace, subjects: &[EditSubject]) -> String {
        let verb = if matches!(self.kind, TransformHandleKind::Rotate { .. }) { "Rotate" } else { "Resize" };
        format!("{verb} {}", workspace.label_of(subjects))
    }

    /// Notes the values that a resize starts from.
    pub fn grabbed(mut self, workspace: &Workspace, subjects: &[EditSubject], label: String) -> Self {
        self.label = label;
        let model = workspace.posed_model();
        if let (TransformHandleKind::Resize { fields, .. }, Some(spec)) =
            (&mut self.kind, subjects.first().and_then(|subject| model.spec(subject)))
            && !model.has_fixed_picture(&spec)
        {
            *fields = spatial_fields(&model, &spec);
        }
        self
    }

    /// Rotates or resizes the entities for a drag from `from` to `to`. `pickables` are as of the press.
    pub fn drag(
        &self,
        viewport: &ToolContext<'_>,
        workspace: &mut Workspace,
        pickables: &[(EditSubject, Pickable)],
        from: Vec2,
        to: Vec2,
    ) {
        let shown = workspace.posed_model();
        match (&self.kind, pickables) {
            (TransformHandleKind::Rotate { pivot, .. }, [(_, first), ..]) => {
                let step = if viewport.modifiers.shift { ROTATION_STEP_DEGREES } else { 1.0 };
                let start = first.pose.rotation;
                let angle = ((start + (from - pivot).angle_to(to - pivot).to_degrees()) / step).round() * step - start;
                let turn = Transform { rotation: angle, ..Transform::at(*pivot) };
                let turned = pickables.iter().map(|(subject, pickable)| EntityMove {
                    subject: subject.clone(),
                    frame: pickable.parent_pose,
                    pose: turn.then(&Transform { position: pickable.pose.position - pivot, ..pickable.pose }),
                });
                workspace.edit_posed(&self.label, |draft| draft.move_entities(&shown, turned));
            }
            (TransformHandleKind::Resize { side, .. }, [only]) if only.1.boxed.is_some() => {
                layouts::resize(viewport, workspace, &self.label, only, *side, to - from);
            }
            (TransformHandleKind::Resize { side, fields }, [(subject, pickable)]) => {
                let old = pickable.bounds;
                let local = pickable.pose.unapply(viewport.snap(self.position + to - from));
                // A type grows about its centre, since its instances would not follow a change of its position.
                let anchor =
                    if subject.as_type().is_some() { Vec2::ZERO } else { old.center() - side * old.size() / 2.0 };
                let length = ((old.center() + side * old.size() / 2.0 - anchor) * side).max(Vec2::splat(0.01));
                let stretch =
                    Vec2::select(side.cmpeq(Vec2::ZERO), Vec2::ONE, ((local - anchor) * side).max(Vec2::ONE) / length);
                let factor =
                    if viewport.modifiers.shift { Vec2::splat((stretch * side.abs()).max_element()) } else { stretch };
                // Fields stretch if they give the entity its size; a picture of fixed size needs the scale.
                let has_fields = fields
                    .iter()
                    .filter_map(SpatialField::shape)
                    .any(|shape| shape.size().abs_diff_eq(old.size(), 0.01));
                let scale = if has_fields { pickable.pose.scale } else { pickable.pose.scale * factor };
                let pose =
                    Transform { position: pickable.pose.apply(anchor - anchor * factor), scale, ..pickable.pose };
                workspace.edit_posed(&self.label, |draft| {
                    draft.move_entities(
                        &shown,
                        [EntityMove { subject: subject.clone(), frame: pickable.parent_pose, pose }],
                    )?;
                    if has_fields {
                        for field in fields {
                            if let Some(value) = field.stretched(factor) {
                                draft.set_field(subject, &field.component, &field.field.name, value)?;
                            }
                        }
                    }
                    Ok(())
                });
            }
            _ => {}
        }
    }
}
