//! The select tool: click, box, move, and whatever handle is under the pointer.

use egui::{CursorIcon, PointerButton};
use weft_engine::content::GAME_ID;
use weft_engine::prelude::{Affine2, Rect, Transform, Vec2};

use super::ToolContext;
use super::field_handles::{self, FieldHandle};
use super::layouts::{self, Insertion};
use super::reach_handles::{self, ReachHandle};
use super::transform_handles::{self, TransformHandle};
use crate::actions::{in_game, undo_label};
use crate::document::{EditScope, EditSubject, EntityMove};
use crate::stage::Pickable;
use crate::theme::stage;
use crate::workspace::Workspace;

/// How near, in points, the pointer must be to a handle.
const PICK_RADIUS: f32 = 7.0;
/// The pick radius inside a small entity, where the handles would leave nothing to move it by.
const INNER_PICK_RADIUS: f32 = 2.5;
/// In points.
const SMALL_ENTITY_SIDE: f32 = 28.0;

/// A drag of the select tool.
pub struct SelectDrag {
    from: Vec2,
    kind: SelectDragKind,
}

enum SelectDragKind {
    Box {
        kept: Vec<EditSubject>,
    },
    /// `starts` has each entity with the pose of its parent and its own pose at the press.
    Move {
        label: String,
        area: Rect,
        starts: Vec<(EditSubject, Transform, Transform)>,
    },
    /// Of entities that a layout places, with the name of the undo step.
    Reorder(String, Vec<(EditSubject, Pickable)>),
    Transform(TransformHandle, Vec<(EditSubject, Pickable)>),
    Field(EditSubject, Box<HintHandle>),
}

/// A handle that a field's hint gives.
enum HintHandle {
    Shape(FieldHandle),
    Reach(ReachHandle),
}

impl HintHandle {
    fn all_of(viewport: &ToolContext<'_>, workspace: &Workspace, pickable: &Pickable) -> Vec<Self> {
        let shapes = field_handles::handles_of(viewport, workspace, pickable).into_iter().map(Self::Shape);
        shapes.chain(reach_handles::handles_of(viewport, workspace, pickable).into_iter().map(Self::Reach)).collect()
    }

    fn as_reach(&self) -> Option<&ReachHandle> {
        match self {
            Self::Shape(_) => None,
            Self::Reach(handle) => Some(handle),
        }
    }

    fn position(&self) -> Vec2 {
        match self {
            Self::Shape(handle) => handle.position,
            Self::Reach(handle) => handle.position,
        }
    }

    fn paint(&self, viewport: &ToolContext<'_>) {
        match self {
            Self::Shape(handle) => handle.paint(viewport),
            Self::Reach(handle) => handle.paint(viewport),
        }
    }

    fn click(self, viewport: &ToolContext<'_>, workspace: &mut Workspace) {
        match self {
            Self::Shape(handle) => handle.click(viewport, workspace),
            Self::Reach(handle) => handle.click(viewport, workspace),
        }
    }

    fn grabbed(self, workspace: &mut Workspace, subject: &EditSubject) -> Self {
        match self {
            Self::Shape(handle) => Self::Shape(handle.grabbed(workspace, subject)),
            Self::Reach(handle) => Self::Reach(handle.grabbed(workspace, subject)),
        }
    }

    fn drag(&self, viewport: &ToolContext<'_>, workspace: &mut Workspace, subject: &EditSubject, to: Vec2) {
        match self {
            Self::Shape(handle) => handle.drag(viewport, workspace, subject, to),
            Self::Reach(handle) => handle.drag(viewport, workspace, subject, to),
        }
    }
}

pub(super) fn run(viewport: &ToolContext<'_>, workspace: &mut Workspace, drag: &mut Option<SelectDrag>) {
    let response = viewport.response;
    let selected: Vec<_> = viewport.selected(workspace).cloned().collect();
    let transform_handles = transform_handles::handles_of(viewport, &selected);
    let field_handles =
        if let [only] = &selected[..] { HintHandle::all_of(viewport, workspace, only) } else { Vec::new() };
    layouts::paint(viewport, workspace);
    for pickable in &selected {
        viewport.canvas.outline(pickable.corners(), 1.5, stage::SELECTED);
    }
    field_handles::paint_shapes(viewport, workspace, &selected);
    if selected.len() > 1
        && let Some(area) = selected.iter().map(Pickable::area).reduce(Rect::union)
    {
        viewport.canvas.outline(area.corners(), 1.0, stage::SELECTED.gamma_multiply(0.5));
    }
    for transform_handle in &transform_handles {
        transform_handle.paint(viewport);
    }
    for field_handle in &field_handles {
        field_handle.paint(viewport);
    }
    if let [only] = &selected[..] {
        let dragged = match drag {
            Some(SelectDrag { kind: SelectDragKind::Field(_, handle), .. }) => handle.as_reach(),
            _ => None,
        };
        let handles: Vec<_> = field_handles.iter().filter_map(HintHandle::as_reach).collect();
        reach_handles::paint_labels(viewport, only, &handles, dragged);
    }

    let Some(pointer) = viewport.pointer() else {
        *drag = None;
        return;
    };
    let origin = response
        .ctx
        .input(|input| input.pointer.press_origin())
        .map_or(pointer, |origin| viewport.canvas.to_world(origin));
    let zoom = viewport.canvas.eye.zoom;
    let is_inside_small = selected
        .iter()
        .map(Pickable::area)
        .any(|area| area.contains(origin) && area.size().min_element() * zoom < SMALL_ENTITY_SIDE);
    let is_near =
        |at: Vec2| at.distance(origin) * zoom <= if is_inside_small { INNER_PICK_RADIUS } else { PICK_RADIUS };
    let transform_handle = transform_handles.into_iter().find(|transform_handle| is_near(transform_handle.position));
    let is_nearest =
        |at: Vec2| transform_handle.as_ref().is_none_or(|other| at.distance(origin) <= other.position.distance(origin));
    let field_handle =
        field_handles.into_iter().find(|handle| is_near(handle.position()) && is_nearest(handle.position()));
    if drag.is_none() {
        match (
            &field_handle,
            &transform_handle,
            viewport.pickables_at(pointer).find(|pickable| !viewport.is_backdrop(pickable)),
        ) {
            (Some(_), ..) => response.ctx.set_cursor_icon(CursorIcon::Grab),
            (_, Some(transform_handle), _) => response.ctx.set_cursor_icon(transform_handle.cursor()),
            (.., Some(pickable)) => {
                viewport.canvas.outline(pickable.corners(), 1.0, stage::SELECTED.gamma_multiply(0.6))
            }
            _ => {}
        }
    }
    if response.drag_started_by(PointerButton::Primary) {
        *drag = begin_drag(viewport, workspace, origin, field_handle, transform_handle)
            .map(|kind| SelectDrag { from: origin, kind });
    } else if response.clicked() || response.secondary_clicked() {
        match field_handle {
            Some(field_handle) => field_handle.click(viewport, workspace),
            None => click(viewport, workspace, pointer),
        }
    }
    if let Some(SelectDrag { from, kind }) = drag {
        update_drag(viewport, workspace, kind, *from, pointer);
    }
    if !response.dragged() {
        *drag = None;
    }
}

/// What a click selects. In a world that is the whole instance, unless it is a double click, a child is selected, or
/// the child is a placed part of an entity that has no type.
fn target(viewport: &ToolContext<'_>, workspace: &Workspace, pickable: &Pickable) -> EditSubject {
    let subject = viewport.subject(pickable);
    let is_inside = workspace
        .selection()
        .subjects()
        .iter()
        .any(|other| other.as_child().is_some() && other.top_level() == subject.top_level());
    let is_of_game = subject.top_level().id == GAME_ID;
    let is_part =
        pickable.is_placed() && workspace.model().spec(&subject.top_level()).is_some_and(|it| it.type_name.is_none());
    if viewport.scope.root().is_some() || is_of_game || is_inside || is_part || viewport.response.double_clicked() {
        subject
    } else {
        subject.top_level()
    }
}

fn click(viewport: &ToolContext<'_>, workspace: &mut Workspace, pointer: Vec2) {
    let mut hits: Vec<_> =
        viewport.pickables_at(pointer).map(|pickable| target(viewport, workspace, pickable)).collect();
    hits.dedup();
    let beneath = hits
        .iter()
        .position(|subject| workspace.selection().contains(subject))
        .map(|selected| (selected + 1) % hits.len());
    let index = if viewport.modifiers.alt { beneath.unwrap_or(0) } else { 0 };
    match hits.get(index).cloned() {
        Some(subject) if viewport.response.secondary_clicked() && workspace.selection().contains(&subject) => {}
        Some(subject) if viewport.modifiers.shift => workspace.select(workspace.selection().toggled(subject)),
        None if viewport.modifiers.shift => {}
        subject => workspace.select(subject),
    }
}

fn begin_drag(
    viewport: &ToolContext<'_>,
    workspace: &mut Workspace,
    from: Vec2,
    field_handle: Option<HintHandle>,
    transform_handle: Option<TransformHandle>,
) -> Option<SelectDragKind> {
    let is_selected = |pickable: &&Pickable| workspace.selection().contains(&target(viewport, workspace, pickable));
    let grabbed = viewport
        .pickables_at(from)
        .find(is_selected)
        .or_else(|| viewport.pickables_at(from).find(|pickable| !viewport.is_backdrop(pickable)));
    if field_handle.is_none() && transform_handle.is_none() {
        match grabbed.map(|pickable| target(viewport, workspace, pickable)) {
            None => {
                return Some(SelectDragKind::Box {
                    kept: if viewport.modifiers.shift { viewport.selection(workspace) } else { Vec::new() },
                });
            }
            Some(subject) if !workspace.selection().contains(&subject) => workspace.select([subject]),
            Some(_) => {}
        }
    }
    let subjects = viewport.selection(workspace);
    let specs = workspace.posed_model().specs(&viewport.scope);
    // An entity that is off screen has no pickable, but moves with the rest of the selection.
    let pickable_of = |subject: &EditSubject| {
        viewport.pickables.get(&subject.id).cloned().unwrap_or_else(|| Pickable::off_screen(&specs, &subject.id))
    };
    let (subjects, pickables): (Vec<_>, Vec<_>) = specs
        .topmost(&subjects)
        .into_iter()
        .map(|subject| (subject.clone(), pickable_of(subject)))
        // A type has no position of its own: each instance gives one.
        .filter(|(subject, pickable)| {
            !pickable.is_locked && (subject.as_type().is_none() || field_handle.is_some() || transform_handle.is_some())
        })
        .unzip();
    let duplicates = field_handle.is_none() && transform_handle.is_none() && viewport.modifiers.alt;
    let label = match (&field_handle, &transform_handle) {
        (Some(_), _) => field_handles::LABEL.into(),
        (_, Some(transform_handle)) => transform_handle.label(workspace, &subjects),
        _ => undo_label(workspace, if duplicates { "Duplicate" } else { "Move" }, &subjects),
    };
    let subjects = match (viewport.scope == EditScope::Live, duplicates) {
        (true, true) => in_game::duplicate_running(workspace, &label, &subjects, Vec2::ZERO)?,
        (true, false) => in_game::ensure_running_ids(workspace, &label, &subjects)?,
        (false, true) => workspace.edit(&label, |draft| draft.duplicate(&subjects))?,
        (false, false) => {
            workspace.edit(&label, |draft| subjects.iter().map(|subject| draft.ensure_id(subject)).collect())?
        }
    };
    if duplicates {
        workspace.select(subjects.clone());
    }
    Some(match (field_handle, transform_handle) {
        (Some(field_handle), _) => {
            let subject = subjects.into_iter().next()?;
            SelectDragKind::Field(subject.clone(), Box::new(field_handle.grabbed(workspace, &subject)))
        }
        (_, Some(transform_handle)) => SelectDragKind::Transform(
            transform_handle.grabbed(workspace, &subjects, label),
            subjects.into_iter().zip(pickables).collect(),
        ),
        _ if pickables.iter().any(Pickable::is_placed) => {
            let placed = subjects.into_iter().zip(pickables).filter(|(_, pickable)| pickable.is_placed());
            SelectDragKind::Reorder(label, placed.collect())
        }
        _ => SelectDragKind::Move {
            label,
            area: grabbed?.area(),
            starts: subjects
                .into_iter()
                .zip(pickables)
                .map(|(subject, pickable)| (subject, pickable.parent_pose, pickable.pose))
                .collect(),
        },
    })
}

fn update_drag(viewport: &ToolContext<'_>, workspace: &mut Workspace, kind: &SelectDragKind, from: Vec2, to: Vec2) {
    match kind {
        SelectDragKind::Box { kept } => {
            // The box is upright in the view, which a game's camera can turn.
            let turn = Affine2::from_angle(viewport.canvas.eye.rotation.to_radians());
            let unturn = turn.inverse();
            let area = Rect::around([from, to].map(|point| unturn.transform_point2(point)));
            viewport.canvas.painter.rect_filled(
                egui::Rect::from_two_pos(viewport.canvas.to_screen(from), viewport.canvas.to_screen(to)),
                0.0,
                stage::SELECTED.gamma_multiply(0.12),
            );
            viewport.canvas.outline(area.corners().map(|corner| turn.transform_point2(corner)), 1.0, stage::SELECTED);
            let boxed = viewport.pickables.values().filter(|pickable| {
                !pickable.is_locked
                    && !viewport.is_backdrop(pickable)
                    && pickable.area().placed(unturn).overlaps(area)
                    && pickable.area().overlaps(area.placed(turn))
            });
            let whole =
                |subject: EditSubject| if viewport.scope.root().is_some() { subject } else { subject.top_level() };
            workspace.select(
                kept.iter()
                    .cloned()
                    .chain(boxed.map(|pickable| whole(viewport.subject(pickable))))
                    .collect::<indexmap::IndexSet<_>>(),
            );
        }
        SelectDragKind::Move { label, area, starts } => {
            let unsnapped = to - from;
            let axes = if !viewport.modifiers.shift {
                Vec2::ONE
            } else if unsnapped.x.abs() > unsnapped.y.abs() {
                Vec2::X
            } else {
                Vec2::Y
            };
            let origin = starts.first().map_or(area.center(), |(.., pose)| pose.position);
            let offset = viewport.snap_offset(origin, *area, unsnapped) * axes;
            let moves = starts.iter().map(|(subject, frame, pose)| EntityMove {
                subject: subject.clone(),
                frame: *frame,
                pose: Transform { position: pose.position + offset, ..*pose },
            });
            let shown = workspace.posed_model();
            workspace.edit_posed(label, |draft| draft.move_entities(&shown, moves));
            if let [(only, ..)] = &starts[..]
                && let Some(insertion) = Insertion::for_loose(viewport, workspace, only, [from, to])
            {
                insertion.offer(viewport, workspace, label, std::slice::from_ref(only));
            }
        }
        SelectDragKind::Reorder(label, dragged) => layouts::drag(viewport, workspace, label, dragged, [from, to]),
        SelectDragKind::Transform(transform_handle, pickables) => {
            transform_handle.drag(viewport, workspace, pickables, from, to)
        }
        SelectDragKind::Field(subject, field_handle) => field_handle.drag(viewport, workspace, subject, to),
    }
}
