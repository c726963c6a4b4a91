//! The grips that rotate and resize the selection.

use egui::{CursorIcon, Stroke};
use weft_engine::prelude::{Rect, Transform, Vec2};

use super::Scene;
use crate::document::Subject;
use crate::stage::{Figure, Hinted, Look, hinted};
use crate::theme::stage;
use crate::workspace::Workspace;

/// From the selection's top to the grip that turns it, in points.
const STALK: f32 = 22.0;
/// On a smaller figure, in points, grips would leave nothing to move it by.
const SMALLEST_GRIPPED: f32 = 14.0;
const ROTATION_STEP: f32 = 15.0;

pub(super) struct Grip {
    pub at: Vec2,
    kind: GripKind,
}

enum GripKind {
    Rotate {
        pivot: Vec2,
        foot: Vec2,
    },
    /// `side` is -1, 0 or 1 on each axis. `fields` are those that stretch; with none, the scale does.
    Resize {
        side: Vec2,
        fields: Vec<Hinted>,
    },
}

pub(super) fn of(scene: &Scene<'_>, selected: &[Figure]) -> Vec<Grip> {
    let zoom = scene.canvas.eye.zoom;
    let (pose, bounds) = match selected {
        _ if selected.is_empty() || selected.iter().any(|figure| figure.is_locked) => return Vec::new(),
        [only] => (only.pose, only.bounds),
        many => {
            let area = many.iter().map(Figure::area).reduce(Rect::union).unwrap_or_default();
            (Transform::at(area.center()), Rect::centered(Vec2::ZERO, area.size()))
        }
    };
    let point = |side: Vec2| pose.apply(bounds.center() + side * bounds.size() / 2.0);
    let foot = point(Vec2::NEG_Y);
    let mut grips = vec![Grip {
        at: foot + pose.turn(Vec2::NEG_Y) * pose.scale.y.signum() * STALK / zoom,
        kind: GripKind::Rotate { pivot: pose.position, foot },
    }];
    let on_screen = bounds.size() * pose.scale.abs() * zoom;
    if matches!(selected, [only] if only.look != Look::Marker) && on_screen.max_element() >= SMALLEST_GRIPPED {
        let sides = (0..9)
            .map(|cell| Vec2::new((cell % 3 - 1) as f32, (cell / 3 - 1) as f32))
            .filter(|side| *side != Vec2::ZERO);
        // The ends of a thin platform are what is pulled most, so corners give way first.
        let has_room = |side: &Vec2| {
            (0..2).all(|axis| side[axis] == 0.0 || on_screen[axis] >= SMALLEST_GRIPPED * side.abs().element_sum())
        };
        grips.extend(
            sides
                .filter(has_room)
                .map(|side| Grip { at: point(side), kind: GripKind::Resize { side, fields: Vec::new() } }),
        );
    }
    grips
}

impl Grip {
    pub fn paint(&self, scene: &Scene<'_>) {
        let (canvas, at) = (scene.canvas, scene.canvas.to_screen(self.at));
        if let GripKind::Rotate { foot, .. } = self.kind {
            canvas.painter.line_segment([canvas.to_screen(foot), at], Stroke::new(1.0, stage::SELECTED));
            canvas.dot(at, 4.5, stage::HANDLE);
        } else {
            canvas.painter.rect(
                egui::Rect::from_center_size(at, egui::Vec2::splat(7.0)),
                1.0,
                stage::HANDLE,
                Stroke::new(1.0, stage::SELECTED),
                egui::StrokeKind::Middle,
            );
        }
    }

    pub fn cursor(&self) -> CursorIcon {
        match self.kind {
            GripKind::Rotate { .. } => CursorIcon::Crosshair,
            GripKind::Resize { side, .. } if side.x == 0.0 => CursorIcon::ResizeVertical,
            GripKind::Resize { side, .. } if side.y == 0.0 => CursorIcon::ResizeHorizontal,
            GripKind::Resize { side, .. } if side.x == side.y => CursorIcon::ResizeNwSe,
            GripKind::Resize { .. } => CursorIcon::ResizeNeSw,
        }
    }

    pub fn label(&self) -> &'static str {
        if matches!(self.kind, GripKind::Rotate { .. }) { "Rotate" } else { "Resize" }
    }

    /// Notes the values that a resize starts from.
    pub fn grabbed(mut self, workspace: &Workspace, subjects: &[Subject]) -> Self {
        let model = workspace.model();
        if let (GripKind::Resize { fields, .. }, Some(spec)) =
            (&mut self.kind, subjects.first().and_then(|subject| model.spec(subject)))
        {
            *fields = hinted(&model, &spec);
        }
        self
    }

    pub fn drag(
        &self,
        scene: &Scene<'_>,
        workspace: &mut Workspace,
        figures: &[(Subject, Figure)],
        from: Vec2,
        to: Vec2,
    ) {
        match (&self.kind, figures) {
            (GripKind::Rotate { pivot, .. }, [(_, first), ..]) => {
                let (step, start) = (if scene.modifiers.shift { ROTATION_STEP } else { 1.0 }, first.pose.rotation);
                let angle = ((start + (from - pivot).angle_to(to - pivot).to_degrees()) / step).round() * step - start;
                let turn = Transform { rotation: angle, ..Transform::at(*pivot) };
                let turned = |figure: &Figure| {
                    figure
                        .frame
                        .child_for(&turn.then(&Transform { position: figure.pose.position - pivot, ..figure.pose }))
                };
                workspace.edit(self.label(), |draft| {
                    figures.iter().try_for_each(|(subject, figure)| draft.set_transform(subject, turned(figure)))
                });
            }
            (GripKind::Resize { side, fields }, [(subject, figure)]) => {
                let (old, local) = (figure.bounds, figure.pose.unapply(scene.snap(self.at + to - from)));
                // A type grows about its centre, since its instances would not follow a change of its position.
                let anchor =
                    if subject.as_type().is_some() { Vec2::ZERO } else { old.center() - side * old.size() / 2.0 };
                let length = ((old.center() + side * old.size() / 2.0 - anchor) * side).max(Vec2::splat(0.01));
                let stretch =
                    Vec2::select(side.cmpeq(Vec2::ZERO), Vec2::ONE, ((local - anchor) * side).max(Vec2::ONE) / length);
                let factor =
                    if scene.modifiers.shift { Vec2::splat((stretch * side.abs()).max_element()) } else { stretch };
                // Fields stretch where they are what gives the figure its size; a picture of fixed size needs the scale.
                let has_fields =
                    fields.iter().filter_map(Hinted::shape).any(|shape| shape.size().abs_diff_eq(old.size(), 0.01));
                let scale = if has_fields { figure.pose.scale } else { figure.pose.scale * factor };
                let pose = Transform { position: figure.pose.apply(anchor - anchor * factor), scale, ..figure.pose };
                workspace.edit(self.label(), |draft| {
                    draft.set_transform(subject, figure.frame.child_for(&pose))?;
                    let mut stretched = fields
                        .iter()
                        .filter(|_| has_fields)
                        .filter_map(|field| Some((field, field.stretched(factor)?)));
                    stretched.try_for_each(|(field, value)| {
                        draft.set_field(subject, &field.component, &field.field.name, value)
                    })
                });
            }
            _ => {}
        }
    }
}
