//! Points a link at the entity that is clicked.

use weft_engine::content::PathSegment;
use weft_engine::prelude::Value;

use super::ToolContext;
use crate::document::{FieldChange, FieldEdit};
use crate::theme::stage;
use crate::workspace::{Tool, Workspace};

pub(super) fn run(
    viewport: &ToolContext<'_>,
    workspace: &mut Workspace,
    component: &str,
    field: &str,
    path: Vec<PathSegment>,
) {
    let Some(pointer) = viewport.pointer() else { return };
    viewport.response.ctx.set_cursor_icon(egui::CursorIcon::Crosshair);
    let target = viewport.pickables_at(pointer).next();
    if let Some(pickable) = target {
        viewport.canvas.outline(pickable.corners(), 2.0, stage::LINK);
    }
    for pickable in viewport.selected(workspace) {
        viewport.canvas.arrow(
            pickable.pose.position,
            target.map_or(pointer, |target| target.pose.position),
            stage::LINK,
        );
    }
    if viewport.response.clicked()
        && let Some(target) = target
    {
        let subjects = workspace.active_selection();
        let edit = FieldEdit { path, change: FieldChange::Set(Value::Link(target.id.clone())) };
        workspace.edit_each(&format!("Link {component}.{field}"), &subjects, |draft, subject| {
            draft.edit_field(subject, component, field, &edit)
        });
    }
    if viewport.response.clicked() || viewport.response.secondary_clicked() {
        workspace.tools_mut().set(Tool::Select);
    }
}
