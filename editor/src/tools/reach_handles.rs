//! Shows how far the selected entity's components act, with a handle for each range, direction and route.

use egui::Align2;
use weft_engine::prelude::*;

use super::ToolContext;
use super::field_handles::LABEL;
use crate::document::{EditSubject, FieldChange, FieldEdit, value_words};
use crate::stage::{Pickable, SpatialField, spatial_fields};
use crate::theme::stage;
use crate::workspace::Workspace;

/// On the screen, in points: how far beyond the entity a handle rests that has no distance of its own.
const RESTING_GAP: f32 = 24.0;
/// On the screen, in points. A shorter leg of a route has no room for a handle in its middle.
const MIN_LEG_LENGTH: f32 = 28.0;
/// On the screen, in points: the gap between the lines of two widths or two heights.
const LANE_GAP: f32 = 18.0;
/// A velocity's arrow shows the way that it covers in this time.
const ARROW_SECONDS: f32 = 0.25;

pub(super) struct ReachHandle {
    pub position: Vec2,
    field: SpatialField,
    /// From the field's own coordinates to the world.
    frame: Transform,
    kind: ReachKind,
    /// The field is zero or lacks this point, so only a small dot shows.
    is_spare: bool,
    /// It lies so near the entity that a dot of full size would hide it.
    is_close: bool,
}

#[derive(Clone, Copy)]
enum ReachKind {
    Circle,
    /// One end of a line along this axis, which points at the handle.
    End(Vec2),
    Top,
    Arrow(AimUnit),
    /// The point of a route at this index, and the point before it in the world.
    Stop(usize, Vec2),
    /// Dragging it inserts a point of a route at this index.
    NewStop(usize),
}

/// What the value of a field with [`Hint::Aim`] is.
#[derive(Clone, Copy, PartialEq)]
enum AimUnit {
    Direction,
    Degrees,
    /// Its arrow is so many pixels long for each unit.
    Scaled(f32),
}

impl AimUnit {
    fn of(field: &FieldSchema) -> Self {
        match (field.unit.as_str(), &field.ty) {
            (unit, _) if unit.contains("/s") => Self::Scaled(ARROW_SECONDS),
            ("°", FieldType::Float) => Self::Degrees,
            ("", FieldType::Vec2) => Self::Direction,
            _ => Self::Scaled(1.0),
        }
    }

    fn vector(self, field: &SpatialField) -> Vec2 {
        match (self, field.vector(), field.number().unwrap_or_default()) {
            (Self::Degrees, _, degrees) => Vec2::from_angle(degrees.to_radians()),
            (Self::Direction, vector, _) => vector.unwrap_or_default().normalize_or_zero(),
            (Self::Scaled(scale), vector, number) => vector.unwrap_or(Vec2::X * number) * scale,
        }
    }
}

pub(super) fn handles_of(viewport: &ToolContext<'_>, workspace: &Workspace, pickable: &Pickable) -> Vec<ReachHandle> {
    let model = &*workspace.posed_model();
    let Some(spec) = model.spec(&viewport.subject(pickable)).filter(|_| !pickable.is_locked) else { return Vec::new() };
    let fields = spatial_fields(model, &spec);
    let zoom = viewport.canvas.eye.zoom;
    let (center, area) = (pickable.pose.position, pickable.area());
    let turned = Transform { scale: pickable.pose.scale.signum(), ..pickable.pose };
    let resting = area.size().max_element() / 2.0 + RESTING_GAP / zoom;
    let mut handles = Vec::new();
    // Each further shape of a kind is set off a little, so that equal values leave every handle free.
    let (mut circles, mut widths, mut heights) = (0.0, 0.0, 0.0);
    for field in fields.iter().filter(|field| !field.field.runtime && field.hint.fits(&field.field.ty)) {
        let mut add = |frame: Transform, local: Vec2, kind, is_spare| {
            let position = frame.apply(local);
            let is_close = position.distance(center) * zoom < RESTING_GAP;
            handles.push(ReachHandle { position, field: field.clone(), frame, kind, is_spare, is_close })
        };
        let number = field.number().unwrap_or_default();
        let is_spare = number <= 0.0;
        let distance = if is_spare { resting + RESTING_GAP / zoom } else { number };
        match field.hint {
            Hint::Reach => {
                let direction = Vec2::from_angle(f32::to_radians(30.0 + 40.0 * circles));
                circles += 1.0;
                add(
                    Transform::at(pickable.pose.apply(field.offset)),
                    direction * distance,
                    ReachKind::Circle,
                    is_spare,
                );
            }
            Hint::Across => {
                let axis = direction_of(&fields, &field.component)
                    .map_or(Vec2::X, |direction| turned.apply(direction) - center);
                let frame = Transform::at(center + axis.perp() * widths * LANE_GAP / zoom);
                widths += 1.0;
                for side in if is_spare { vec![-axis] } else { vec![axis, -axis] } {
                    add(frame, side * distance, ReachKind::End(side), is_spare);
                }
            }
            Hint::Rise => {
                // The rotation handle is above the middle, so this one stands above the left side.
                let height = if is_spare { RESTING_GAP / zoom } else { number };
                let frame = Transform::at(area.min - Vec2::X * heights * LANE_GAP / zoom);
                heights += 1.0;
                add(frame, Vec2::NEG_Y * height, ReachKind::Top, is_spare);
            }
            Hint::Aim => {
                let unit = AimUnit::of(&field.field);
                let vector = unit.vector(field);
                let tip = match unit {
                    _ if vector == Vec2::ZERO => Vec2::X * resting,
                    AimUnit::Scaled(_) => vector,
                    _ => vector * resting,
                };
                add(turned, tip, ReachKind::Arrow(unit), vector == Vec2::ZERO);
            }
            Hint::Route => {
                let frame = Transform { position: center, ..pickable.parent_pose };
                let points = Vec::<Vec2>::from_value(&field.value).unwrap_or_default();
                let (mut last, mut heading) = (Vec2::ZERO, Vec2::X);
                for (index, point) in points.iter().copied().enumerate() {
                    add(frame, point, ReachKind::Stop(index, frame.apply(last)), false);
                    let middle = last.midpoint(point);
                    if last.distance(point) * zoom >= MIN_LEG_LENGTH && !area.contains(frame.apply(middle)) {
                        add(frame, middle, ReachKind::NewStop(index), true);
                    }
                    (last, heading) = (point, (point - last).normalize_or(heading));
                }
                let gap = if points.is_empty() { resting } else { RESTING_GAP / zoom };
                add(frame, last + heading * gap, ReachKind::NewStop(points.len()), true);
            }
            _ => {}
        }
    }
    handles
}

/// Names the handle that is dragged or under the pointer, and each other one whose label covers nothing.
pub(super) fn paint_labels(
    viewport: &ToolContext<'_>,
    pickable: &Pickable,
    handles: &[&ReachHandle],
    dragged: Option<&ReachHandle>,
) {
    const HOVER_RADIUS: f32 = 10.0;
    const DOT_SIDE: f32 = 8.0;
    let canvas = viewport.canvas;
    let is_same_field = |one: &ReachHandle, other: &ReachHandle| {
        (&one.field.component, &one.field.field.name) == (&other.field.component, &other.field.field.name)
    };
    let pointed = viewport.pointer().and_then(|pointer| {
        let distance = |handle: &ReachHandle| handle.position.distance(pointer) * canvas.eye.zoom;
        let is_candidate = |handle: &&ReachHandle| match dragged {
            Some(dragged) => is_same_field(handle, dragged),
            None => distance(handle) <= HOVER_RADIUS,
        };
        handles.iter().copied().filter(is_candidate).min_by(|one, other| distance(one).total_cmp(&distance(other)))
    });
    // Of a large entity only the middle is kept clear, since its handles may all lie on it.
    let size = (pickable.area().size() * canvas.eye.zoom).min(Vec2::splat(2.0 * RESTING_GAP));
    let entity = egui::Rect::from_center_size(canvas.to_screen(pickable.area().center()), egui::vec2(size.x, size.y));
    let mut taken = vec![entity.expand(RESTING_GAP)];
    let mut pointed_text = None;
    if let Some((handle, text)) = pointed.and_then(|handle| Some((handle, handle.text(true)?))) {
        let plate = handle.plate(viewport, &text);
        let corner = plate.min.min(canvas.rect.max - plate.size()).max(canvas.rect.min);
        canvas.label(corner, Align2::LEFT_TOP, text.clone(), stage::HANDLE);
        taken.push(egui::Rect::from_min_size(corner, plate.size()));
        pointed_text = Some(text);
    }
    let dot =
        |handle: &ReachHandle| egui::Rect::from_center_size(canvas.to_screen(handle.position), [DOT_SIDE; 2].into());
    let mut others: Vec<_> = handles.iter().copied().filter(|handle| canvas.rect.intersects(dot(handle))).collect();
    others.sort_by_key(|handle| handle.is_spare);
    for handle in &others {
        let Some(text) = handle.text(false).filter(|text| pointed_text.as_ref() != Some(text)) else { continue };
        let plate = handle.plate(viewport, &text);
        let covers_dot = others.iter().any(|other| other.position != handle.position && plate.intersects(dot(other)));
        if canvas.rect.contains_rect(plate) && !covers_dot && !taken.iter().any(|area| area.intersects(plate)) {
            let color = stage::REACH.gamma_multiply(if handle.is_spare { 0.7 } else { 1.0 });
            canvas.label(plate.min, Align2::LEFT_TOP, text, color);
            taken.push(plate.expand(2.0));
        }
    }
}

/// The direction that a component aims in, if it has one.
fn direction_of(fields: &[SpatialField], component: &Name) -> Option<Vec2> {
    let is_direction = |field: &&SpatialField| {
        field.component == *component && field.hint == Hint::Aim && AimUnit::of(&field.field) == AimUnit::Direction
    };
    fields.iter().find(is_direction)?.vector()?.try_normalize()
}

impl ReachHandle {
    /// Draws the handle, and the shape that it sets.
    pub fn paint(&self, viewport: &ToolContext<'_>) {
        let tick_length = if self.is_close { 4.0 } else { 9.0 };
        let canvas = viewport.canvas;
        let (from, at) = (self.frame.position, canvas.to_screen(self.position));
        let tick = |axis: Vec2| {
            let half = egui::vec2(-axis.y, axis.x) * tick_length;
            canvas.dashed(&[from, self.position], stage::REACH);
            canvas.painter.line_segment([at - half, at + half], (1.5, stage::REACH));
        };
        match self.kind {
            _ if self.is_spare => {}
            ReachKind::Circle => {
                let radius = from.distance(self.position) * canvas.eye.zoom;
                let (fill, rim) = (stage::REACH.gamma_multiply(0.05), stage::REACH.gamma_multiply(0.8));
                canvas.painter.circle(canvas.to_screen(from), radius, fill, (1.2, rim));
            }
            ReachKind::End(axis) => tick(axis),
            ReachKind::Top => tick(Vec2::Y),
            ReachKind::Arrow(_) => canvas.arrow(from, self.position, stage::REACH),
            ReachKind::Stop(_, before) => canvas.dashed(&[before, self.position], stage::REACH),
            ReachKind::NewStop(_) => {}
        }
        let (radius, strength) = match self.kind {
            _ if self.is_spare => (3.5, 0.7),
            ReachKind::Arrow(_) => (3.0, 1.0),
            _ if self.is_close => (2.5, 1.0),
            _ => (5.0, 1.0),
        };
        canvas.dot(at, radius, stage::REACH.gamma_multiply(strength));
    }

    /// Where on the screen the handle's label would lie.
    fn plate(&self, viewport: &ToolContext<'_>, text: &str) -> egui::Rect {
        let outward = (self.position - self.frame.position).normalize_or_zero();
        let (shift, align) = match self.kind {
            ReachKind::Stop(..) | ReachKind::NewStop(_) => ([6.0, -6.0], Align2::LEFT_BOTTOM),
            ReachKind::Top => ([-12.0, 0.0], Align2::RIGHT_CENTER),
            ReachKind::End(_) if outward.x < -0.5 => ([-8.0, 0.0], Align2::RIGHT_CENTER),
            ReachKind::Arrow(_) if outward.x >= 0.0 => ([4.0, -6.0], Align2::LEFT_BOTTOM),
            ReachKind::Arrow(_) => ([-4.0, -6.0], Align2::RIGHT_BOTTOM),
            _ if outward.x < 0.0 => ([-6.0, 4.0], Align2::RIGHT_TOP),
            _ => ([6.0, 4.0], Align2::LEFT_TOP),
        };
        align.anchor_size(viewport.canvas.to_screen(self.position) + shift.into(), viewport.canvas.label_size(text))
    }

    /// What stands beside the handle. Those that would crowd the view show only under the pointer.
    fn text(&self, is_hovered: bool) -> Option<String> {
        let SpatialField { component, field, value, .. } = &self.field;
        let name = format!("{component} {}", field.name).replace('_', " ");
        match self.kind {
            ReachKind::Stop(index, _) => Some((index + 1).to_string()),
            ReachKind::NewStop(_) => is_hovered.then(|| "Drag to add a point".into()),
            ReachKind::End(axis) if !is_hovered && (axis.x, axis.y) > (0.0, 0.0) && !self.is_spare => None,
            ReachKind::Arrow(_) if !is_hovered => None,
            _ if self.is_spare => Some(name),
            _ => Some(format!("{name} {}", value_words(value))),
        }
    }

    fn edit(&self, workspace: &mut Workspace, label: &str, subject: &EditSubject, edit: &FieldEdit) {
        workspace.edit_field(label, std::slice::from_ref(subject), &self.field.component, &self.field.field.name, edit);
    }

    /// A right click removes a point of a route, and a click on a small dot adds one.
    pub fn click(self, viewport: &ToolContext<'_>, workspace: &mut Workspace) {
        let Some(subject) = viewport.selection(workspace).pop() else { return };
        match (self.kind, viewport.response.secondary_clicked()) {
            (ReachKind::Stop(index, _), true) => {
                self.edit(workspace, "Remove a point", &subject, &FieldChange::Remove(index).into())
            }
            (_, true) => {}
            (_, false) => {
                self.grabbed(workspace, &subject);
            }
        }
    }

    /// Begins a drag. A small dot of a route becomes a point.
    pub fn grabbed(self, workspace: &mut Workspace, subject: &EditSubject) -> Self {
        let ReachKind::NewStop(index) = self.kind else { return self };
        let point = Value::Vec2(self.frame.unapply(self.position).round());
        self.edit(workspace, LABEL, subject, &FieldChange::Insert(index, point).into());
        Self { kind: ReachKind::Stop(index, self.position), ..self }
    }

    /// Sets the field so that the handle lies at `to`.
    pub fn drag(&self, viewport: &ToolContext<'_>, workspace: &mut Workspace, subject: &EditSubject, to: Vec2) {
        let local = self.frame.unapply(to);
        let length = |length: f32| Value::Float(viewport.snap(Vec2::splat(length.max(0.0))).x);
        let hundredths = |vector: Vec2| (vector * 100.0).round() / 100.0 + 0.0;
        let degree_step = if viewport.step > 1.0 || viewport.modifiers.shift { 15.0 } else { 1.0 };
        let degrees = (local.to_angle().to_degrees() / degree_step).round() * degree_step + 0.0;
        let value = match self.kind {
            ReachKind::Circle => length(local.length()),
            ReachKind::End(axis) => length(local.dot(axis).abs()),
            ReachKind::Top => length(-local.y),
            ReachKind::Arrow(AimUnit::Degrees) => Value::Float(degrees),
            ReachKind::Arrow(AimUnit::Direction) => Value::Vec2(hundredths(Vec2::from_angle(degrees.to_radians()))),
            ReachKind::Arrow(AimUnit::Scaled(scale)) => {
                let vector = hundredths(viewport.snap(local) / scale);
                if self.field.field.ty == FieldType::Vec2 { Value::Vec2(vector) } else { Value::Float(vector.x) }
            }
            ReachKind::Stop(index, _) | ReachKind::NewStop(index) => {
                let edit = FieldEdit::set(Value::Vec2(hundredths(viewport.snap(local)))).within(index);
                return self.edit(workspace, LABEL, subject, &edit);
            }
        };
        if let Some(value) = self.field.field.convert(&value) {
            self.edit(workspace, LABEL, subject, &FieldEdit::set(value));
        }
    }
}
