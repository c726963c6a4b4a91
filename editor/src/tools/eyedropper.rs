//! Points a link at the entity that is clicked.

use weft_engine::content::PathSegment;
use weft_engine::prelude::Value;

use super::ToolContext;
use crate::document::{FieldChange, FieldEdit};
use crate::theme::stage;
use crate::workspace::{Tool, UiError, Workspace};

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
        let subjects = workspace.selection().subjects().to_vec();
        let model = workspace.model();
        if subjects.iter().all(|subject| model.spec(&subject.scope.subject(&target.id)).is_some()) {
            let edit = FieldEdit { path, change: FieldChange::Set(Value::Link(target.id.clone())) };
            workspace.edit_field("Link", &subjects, component, field, &edit);
        } else {
            workspace.shell_mut().show_error(UiError::OnlyInGame(model.label(&viewport.subject(target))));
        }
    }
    if viewport.response.clicked() || viewport.response.secondary_clicked() {
        workspace.tools_mut().set(Tool::Select);
    }
}
