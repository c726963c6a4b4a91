//! What actions and tools need to know about the selection that they work on.

use weft_engine::prelude::Vec2;

use crate::document::EditSubject;
use crate::workspace::Workspace;

/// Whether an entity of the active viewport is selected.
pub(super) fn has_active_selection(workspace: &Workspace) -> bool {
    workspace.selection().in_scope(&workspace.views().active).next().is_some()
}

/// The selected entities of the active viewport that are not locked. The status bar names the first locked one.
pub(super) fn unlocked_selection(workspace: &mut Workspace) -> Vec<EditSubject> {
    let model = workspace.model();
    let scope = workspace.scope();
    let is_locked = |subject: &EditSubject| workspace.views().is_locked(&scope, &model.specs(&scope), &subject.id);
    let (locked, unlocked): (Vec<_>, Vec<_>) = workspace.active_selection().into_iter().partition(is_locked);
    if let Some(first) = locked.first() {
        workspace.shell_mut().show_info(format!("{} is locked", model.label(first)));
    }
    unlocked
}

/// Where something new goes: under the pointer, or else in the middle of the viewport.
pub(super) fn spawn_position(workspace: &Workspace) -> Option<Vec2> {
    let views = workspace.views();
    workspace.tools().pointer().or(views.camera(&views.active).map(|camera| camera.center))
}

/// The name of an undo step, such as `Move chest`.
pub fn undo_label(workspace: &Workspace, verb: &str, subjects: &[EditSubject]) -> String {
    format!("{verb} {}", workspace.label_of(subjects))
}
