//! The place tool, and types and pictures that are dragged into the viewport.

use egui::PointerButton;
use weft_engine::prelude::*;
use weft_engine::view::paint_frame;

use super::ToolContext;
use super::layouts::Insertion;
use crate::document::value_words;
use crate::theme::stage;
use crate::widgets::Thumbnail;
use crate::workspace::{Tool, UiError, Workspace};

const GHOST_OPACITY: f32 = 0.6;

pub(super) fn run(viewport: &ToolContext<'_>, workspace: &mut Workspace, name: &Name) {
    let Some(position) = show_ghost(viewport, workspace, name) else { return };
    if viewport.response.clicked() || viewport.response.drag_stopped_by(PointerButton::Primary) {
        place(viewport, workspace, name, position);
    } else if viewport.response.secondary_clicked() {
        workspace.tools_mut().set(Tool::Select);
    }
}

pub(super) fn take_drops(viewport: &ToolContext<'_>, workspace: &mut Workspace) {
    let Some((dragged, pointer)) = viewport.response.dnd_hover_payload::<Thumbnail>().zip(viewport.pointer()) else {
        return;
    };
    let is_dropped = viewport.response.dnd_release_payload::<Thumbnail>().is_some();
    match &*dragged {
        Thumbnail::Type(name) => {
            if let Some(position) = show_ghost(viewport, workspace, name)
                && is_dropped
            {
                place(viewport, workspace, name, position);
            }
        }
        Thumbnail::Asset(path) if is_dropped && AssetKind::Image.accepts(path) => {
            let scope = workspace.file_scope(&viewport.scope);
            let label = format!("Place {}", value_words(&Value::Text(path.clone())));
            let new = workspace.edit(&label, |draft| draft.place_picture(&scope, path, viewport.snap(pointer)));
            workspace.select(new.map(|new| viewport.scope.subject(&new.id)));
        }
        Thumbnail::Asset(_) if is_dropped => workspace.shell_mut().show_error(UiError::NotPlaceable),
        _ => {}
    }
}

/// Shows the instance that a click would make, and returns its position.
fn show_ghost(viewport: &ToolContext<'_>, workspace: &Workspace, name: &Name) -> Option<Vec2> {
    let canvas = viewport.canvas;
    if let Some(insertion) = Insertion::for_type(viewport, workspace, name) {
        insertion.paint(viewport);
        return viewport.pointer();
    }
    let drawn = workspace.analysis().thumbnails().of_type(workspace.project().model(), name);
    let bounds = drawn.as_ref().map(|(_, bounds)| *bounds).unwrap_or_default();
    let position = viewport.snap_offset(Vec2::ZERO, bounds, viewport.pointer()?);
    if let Some((mut frame, _)) = drawn {
        frame.size = canvas.size();
        for pass in &mut frame.passes {
            pass.viewpoint = ViewPose { center: canvas.eye.center - position, ..canvas.eye };
            for (_, item) in &mut pass.items {
                item.color = item.color.faded(GHOST_OPACITY);
            }
        }
        paint_frame(&canvas.painter, canvas.rect, frame);
    }
    canvas.outline(
        bounds.grown(Vec2::splat(1.0 / canvas.eye.zoom)).corners().map(|corner| corner + position),
        1.0,
        stage::SELECTED,
    );
    Some(position)
}

fn place(viewport: &ToolContext<'_>, workspace: &mut Workspace, name: &Name, position: Vec2) {
    let frame = viewport
        .scope
        .root()
        .map(|root| workspace.model().specs(&viewport.scope).global_transform(&root.id))
        .unwrap_or_default();
    let scope = workspace.file_scope(&viewport.scope);
    let insertion = Insertion::for_type(viewport, workspace, name);
    if let Some(new) = workspace.edit("Place", |draft| draft.place(&scope, Some(name), frame.unapply(position))) {
        workspace.retitle_step("Place", format!("Place {}", workspace.model().label(&new)));
        let new = [viewport.scope.subject(&new.id)];
        workspace.select(new.clone());
        if let Some(insertion) = insertion {
            insertion.take(workspace, "Place", &new);
        }
    }
}
