//! The place tool, and types and pictures that are dragged into the viewport.

use egui::PointerButton;
use weft_engine::prelude::*;
use weft_engine::tooling::paint_frame;

use super::Scene;
use crate::theme::stage;
use crate::widgets::Picture;
use crate::workspace::{Tool, Workspace};

const GHOST_OPACITY: f32 = 0.6;

pub(super) fn run(scene: &Scene<'_>, workspace: &mut Workspace, name: &Name) {
    let Some(position) = show_ghost(scene, workspace, name) else { return };
    if scene.response.clicked() || scene.response.drag_stopped_by(PointerButton::Primary) {
        place(scene, workspace, name, position);
    } else if scene.response.secondary_clicked() {
        workspace.tool = Tool::Select;
    }
}

pub(super) fn take_drops(scene: &Scene<'_>, workspace: &mut Workspace) {
    let Some((dragged, pointer)) = scene.response.dnd_hover_payload::<Picture>().zip(scene.pointer()) else { return };
    let is_dropped = scene.response.dnd_release_payload::<Picture>().is_some();
    match &*dragged {
        Picture::Type(name) => show_ghost(scene, workspace, name)
            .filter(|_| is_dropped)
            .into_iter()
            .for_each(|position| place(scene, workspace, name, position)),
        Picture::Asset(path) if is_dropped && AssetKind::Image.accepts(path) => {
            let new =
                workspace.edit("Place a picture", |draft| draft.place_picture(&scene.scope, path, scene.snap(pointer)));
            workspace.select(new);
        }
        _ => {}
    }
}

/// Shows the instance that a click would make, and returns its position.
fn show_ghost(scene: &Scene<'_>, workspace: &Workspace, name: &Name) -> Option<Vec2> {
    let (canvas, drawn) = (scene.canvas, workspace.thumbnails.of_type(workspace.project.model(), name));
    let bounds = drawn.as_ref().map(|(_, bounds)| *bounds).unwrap_or_default();
    let position = scene.snap_way(Vec2::ZERO, bounds, scene.pointer()?);
    if let Some((mut frame, _)) = drawn {
        frame.size = canvas.size();
        for pass in &mut frame.passes {
            pass.viewpoint = Viewpoint { center: canvas.eye.center - position, ..canvas.eye };
            pass.items.iter_mut().for_each(|(_, item)| item.color = item.color.faded(GHOST_OPACITY));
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

fn place(scene: &Scene<'_>, workspace: &mut Workspace, name: &Name, position: Vec2) {
    let frame =
        scene.scope.root().map(|root| workspace.model().specs(&scene.scope).global(&root.id)).unwrap_or_default();
    if let Some(new) =
        workspace.edit(&format!("Place {name}"), |draft| draft.place(&scene.scope, Some(name), frame.unapply(position)))
    {
        workspace.select([new]);
    }
}
