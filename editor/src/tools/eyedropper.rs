//! Points a link at the entity that is clicked.

use weft_engine::prelude::Value;
use weft_engine::tooling::Step;

use super::Scene;
use crate::document::{Change, FieldEdit};
use crate::theme::stage;
use crate::workspace::{Tool, Workspace};

pub(super) fn run(scene: &Scene<'_>, workspace: &mut Workspace, component: &str, field: &str, path: Vec<Step>) {
    let Some(pointer) = scene.pointer() else { return };
    scene.response.ctx.set_cursor_icon(egui::CursorIcon::Crosshair);
    let target = scene.under(pointer).next();
    target.iter().for_each(|figure| scene.canvas.outline(figure.corners(), 2.0, stage::LINK));
    scene.selected(workspace).for_each(|figure| {
        scene.canvas.arrow(figure.pose.position, target.map_or(pointer, |target| target.pose.position), stage::LINK)
    });
    if let Some(target) = target.filter(|_| scene.response.clicked()) {
        let (subjects, edit) =
            (workspace.placed_selection(), FieldEdit { path, change: Change::Set(Value::Link(target.id.clone())) });
        workspace.edit_each(&format!("Link {component}.{field}"), &subjects, |draft, subject| {
            draft.edit_field(subject, component, field, &edit)
        });
    }
    if scene.response.clicked() || scene.response.secondary_clicked() {
        workspace.tool = Tool::Select;
    }
}
