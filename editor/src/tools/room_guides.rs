//! Overlays for the parts of a room that draw nothing: where each door leads, and the boxes that steer the camera.

use egui::Align2;
use weft_engine::features::{CameraLimits, CameraZone};
use weft_engine::prelude::*;

use super::ToolContext;
use crate::theme::{self, stage};
use crate::workspace::Workspace;

pub(super) fn paint(viewport: &ToolContext<'_>, workspace: &Workspace) {
    let canvas = viewport.canvas;
    let model = workspace.project().model();
    let specs = model.specs(&viewport.scope);
    for pickable in viewport.pickables.values().filter(|pickable| pickable.has_guides) {
        let Some(spec) = specs.get(&pickable.id) else { continue };
        for (name, values) in &spec.components {
            let size = match name.as_str() {
                CameraLimits::NAME => CameraLimits::from_record(values).size,
                CameraZone::NAME => CameraZone::from_record(values).size,
                _ => continue,
            };
            let area = Rect::centered(Vec2::ZERO, size).placed(pickable.pose.affine());
            let corners = area.corners();
            canvas.dashed(&[&corners[..], &corners[..1]].concat(), stage::FIELD_HANDLE);
            let at = canvas.to_screen(corners[1]) + egui::vec2(-4.0, 3.0);
            canvas.painter.text(at, Align2::RIGHT_TOP, name.replace('_', " "), theme::small(), stage::FIELD_HANDLE);
        }
        let Some(door) = model.doorway(&viewport.subject(pickable)).filter(|_| workspace.views().shows_links) else {
            continue;
        };
        if door.world != door.home {
            let area = pickable.area();
            let at = canvas.to_screen(area.center().with_y(area.max.y)) + egui::vec2(0.0, 6.0);
            canvas.painter.text(at, Align2::CENTER_TOP, format!("to {}", door.world), theme::small(), stage::LINK);
        } else if let Some(at) = door.at.filter(|at| specs.contains_key(at) && *at != pickable.id) {
            canvas.arrow(pickable.pose.position, specs.global_transform(&at).position, stage::LINK);
        }
    }
}
