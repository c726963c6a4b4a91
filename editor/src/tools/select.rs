//! The select tool: click, box, move, and whatever handle is under the pointer.

use egui::{CursorIcon, PointerButton};
use weft_engine::prelude::{Rect, Transform, Vec2};

use super::Scene;
use super::field_handles::{self, FieldHandle};
use super::transform_handles::{self, Grip};
use crate::document::Subject;
use crate::stage::Figure;
use crate::theme::stage;
use crate::workspace::Workspace;

/// How near, in points, the pointer must be to a handle.
const REACH: f32 = 7.0;
/// The same inside a figure that is smaller than this, where the handles would leave nothing to move it by.
const INNER_REACH: f32 = 2.5;
const SMALL: f32 = 28.0;

pub struct Drag {
    from: Vec2,
    kind: DragKind,
}

enum DragKind {
    Box { kept: Vec<Subject> },
    Move { label: String, area: Rect, starts: Vec<(Subject, Transform, Transform)> },
    Grip(Grip, Vec<(Subject, Figure)>),
    Field(Subject, Box<FieldHandle>),
}

pub(super) fn run(scene: &Scene<'_>, workspace: &mut Workspace, drag: &mut Option<Drag>) {
    let (response, selected): (_, Vec<_>) = (scene.response, scene.selected(workspace).cloned().collect());
    let grips = transform_handles::of(scene, &selected);
    let handles = if let [only] = &selected[..] { field_handles::of(scene, workspace, only) } else { Vec::new() };
    selected.iter().for_each(|figure| scene.canvas.outline(figure.corners(), 1.5, stage::SELECTED));
    let group = selected.iter().map(Figure::area).reduce(Rect::union).filter(|_| selected.len() > 1);
    group.into_iter().for_each(|area| scene.canvas.outline(area.corners(), 1.0, stage::SELECTED.gamma_multiply(0.5)));
    grips.iter().for_each(|grip| grip.paint(scene));
    handles.iter().for_each(|handle| handle.paint(scene));

    let Some(pointer) = scene.pointer() else { return *drag = None };
    let origin = response
        .ctx
        .input(|input| input.pointer.press_origin())
        .map_or(pointer, |origin| scene.canvas.to_world(origin));
    let zoom = scene.canvas.eye.zoom;
    let is_inside_small =
        selected.iter().map(Figure::area).any(|area| area.contains(origin) && area.size().min_element() * zoom < SMALL);
    let is_near = |at: Vec2| at.distance(origin) * zoom <= if is_inside_small { INNER_REACH } else { REACH };
    let (handle, grip) =
        (handles.into_iter().find(|handle| is_near(handle.at)), grips.into_iter().find(|grip| is_near(grip.at)));
    if drag.is_none() {
        match (&handle, &grip, scene.under(pointer).find(|figure| !scene.is_backdrop(figure))) {
            (Some(_), ..) => response.ctx.set_cursor_icon(CursorIcon::Grab),
            (_, Some(grip), _) => response.ctx.set_cursor_icon(grip.cursor()),
            (.., Some(figure)) => scene.canvas.outline(figure.corners(), 1.0, stage::SELECTED.gamma_multiply(0.6)),
            _ => {}
        }
    }
    if response.drag_started_by(PointerButton::Primary) {
        *drag = begin(scene, workspace, origin, handle, grip).map(|kind| Drag { from: origin, kind });
    } else if response.clicked() || response.secondary_clicked() {
        match handle {
            Some(handle) => handle.click(scene, workspace),
            None => click(scene, workspace, pointer),
        }
    }
    if let Some(Drag { from, kind }) = drag {
        follow(scene, workspace, kind, *from, pointer);
    }
    if !response.dragged() {
        *drag = None;
    }
}

/// In a world a click takes a whole instance. Its children are reached by a double click, or once one is selected.
fn target(scene: &Scene<'_>, workspace: &Workspace, figure: &Figure) -> Subject {
    let subject = scene.subject(figure);
    let is_inside =
        workspace.selection.iter().any(|other| other.as_part().is_some() && other.whole() == subject.whole());
    if scene.scope.root().is_some() || is_inside || scene.response.double_clicked() { subject } else { subject.whole() }
}

fn click(scene: &Scene<'_>, workspace: &mut Workspace, pointer: Vec2) {
    let mut under: Vec<_> = scene.under(pointer).map(|figure| target(scene, workspace, figure)).collect();
    under.dedup();
    let beneath = under
        .iter()
        .position(|subject| workspace.selection.contains(subject))
        .map(|selected| (selected + 1) % under.len());
    match under.get(beneath.filter(|_| scene.modifiers.alt).unwrap_or(0)).cloned() {
        Some(subject) if scene.response.secondary_clicked() && workspace.selection.contains(&subject) => {}
        Some(subject) if scene.modifiers.shift => workspace.toggle_selected(subject),
        None if scene.modifiers.shift => {}
        subject => workspace.select(subject),
    }
}

fn begin(
    scene: &Scene<'_>,
    workspace: &mut Workspace,
    from: Vec2,
    handle: Option<FieldHandle>,
    grip: Option<Grip>,
) -> Option<DragKind> {
    let is_selected = |figure: &&Figure| workspace.selection.contains(&target(scene, workspace, figure));
    let grabbed =
        scene.under(from).find(is_selected).or_else(|| scene.under(from).find(|figure| !scene.is_backdrop(figure)));
    if handle.is_none() && grip.is_none() {
        match grabbed.map(|figure| target(scene, workspace, figure)) {
            None => {
                return Some(DragKind::Box {
                    kept: if scene.modifiers.shift { workspace.placed_selection() } else { Vec::new() },
                });
            }
            Some(subject) if !workspace.selection.contains(&subject) => workspace.select([subject]),
            Some(_) => {}
        }
    }
    let (subjects, specs) = (workspace.placed_selection(), workspace.model().specs(&scene.scope));
    // What is out of sight has no figure, and moves along all the same.
    let figure_of = |subject: &Subject| {
        scene.figures.get(&subject.id).cloned().unwrap_or_else(|| Figure::unseen(&specs, &subject.id))
    };
    let (subjects, figures): (Vec<_>, Vec<_>) = specs
        .topmost(&subjects)
        .into_iter()
        .map(|subject| (subject.clone(), figure_of(subject)))
        // A type has no place of its own: each instance brings one.
        .filter(|(subject, figure)| {
            !figure.is_locked && (subject.as_type().is_none() || handle.is_some() || grip.is_some())
        })
        .unzip();
    let duplicates = handle.is_none() && grip.is_none() && scene.modifiers.alt;
    let label = match (&handle, &grip) {
        (Some(_), _) => field_handles::LABEL.into(),
        (_, Some(grip)) => grip.label().into(),
        _ => workspace.labelled(if duplicates { "Duplicate" } else { "Move" }, &subjects),
    };
    let subjects = workspace.edit(&label, |draft| {
        if duplicates {
            draft.duplicate(&subjects)
        } else {
            subjects.iter().map(|subject| draft.lasting(subject)).collect()
        }
    })?;
    if duplicates {
        workspace.select(subjects.clone());
    }
    Some(match (handle, grip) {
        (Some(handle), _) => {
            let subject = subjects.into_iter().next()?;
            DragKind::Field(subject.clone(), Box::new(handle.grabbed(workspace, &subject)))
        }
        (_, Some(grip)) => {
            DragKind::Grip(grip.grabbed(workspace, &subjects), subjects.into_iter().zip(figures).collect())
        }
        _ => DragKind::Move {
            label,
            area: grabbed?.area(),
            starts: subjects
                .into_iter()
                .zip(figures)
                .map(|(subject, figure)| (subject, figure.frame, figure.pose))
                .collect(),
        },
    })
}

fn follow(scene: &Scene<'_>, workspace: &mut Workspace, kind: &DragKind, from: Vec2, to: Vec2) {
    match kind {
        DragKind::Box { kept } => {
            let area = Rect::around([from, to]);
            scene.canvas.painter.rect_filled(
                egui::Rect::from_two_pos(scene.canvas.to_screen(from), scene.canvas.to_screen(to)),
                0.0,
                stage::SELECTED.gamma_multiply(0.12),
            );
            scene.canvas.outline(area.corners(), 1.0, stage::SELECTED);
            let caught = scene
                .figures
                .values()
                .filter(|figure| !figure.is_locked && !scene.is_backdrop(figure) && figure.area().overlaps(area));
            let whole = |subject: Subject| if scene.scope.root().is_some() { subject } else { subject.whole() };
            workspace.select(
                kept.iter()
                    .cloned()
                    .chain(caught.map(|figure| whole(scene.subject(figure))))
                    .collect::<indexmap::IndexSet<_>>(),
            );
        }
        DragKind::Move { label, area, starts } => {
            let free = to - from;
            let axes = if !scene.modifiers.shift {
                Vec2::ONE
            } else if free.x.abs() > free.y.abs() {
                Vec2::X
            } else {
                Vec2::Y
            };
            let origin = starts.first().map_or(area.center(), |(.., pose)| pose.position);
            let way = scene.snap_way(origin, *area, free) * axes;
            workspace.edit(label, |draft| {
                starts.iter().try_for_each(|(subject, frame, pose)| {
                    draft.set_transform(subject, frame.child_for(&Transform { position: pose.position + way, ..*pose }))
                })
            });
        }
        DragKind::Grip(grip, figures) => grip.drag(scene, workspace, figures, from, to),
        DragKind::Field(subject, handle) => handle.drag(scene, workspace, subject, to),
    }
}
