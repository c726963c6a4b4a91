//! Keeps stamps under names.

use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::Name;

use crate::document::Model;
use crate::painting::Stamp;
use crate::workspace::{Dialog, UiError, UiResult, Workspace};

/// The selected cells, or else the brush's stamp.
fn stamp_in_hand(workspace: &Workspace) -> Option<Stamp> {
    let brush = workspace.tools().brush();
    let stamp = match workspace.paint_target().zip(brush.selection.filter(|_| workspace.tools().is_painting())) {
        Some(((_, layer), block)) => workspace.stamp_of_cells(&layer, block),
        None if brush.terrain.is_none() => brush.stamp.clone(),
        None => return None,
    };
    (!stamp.tiles.is_empty()).then_some(stamp)
}

/// Asks for a name, and keeps the stamp in hand under it.
pub fn ask_keep_stamp(workspace: &mut Workspace) {
    let Some(stamp) = stamp_in_hand(workspace) else { return workspace.shell_mut().show_error(UiError::NoStamp) };
    if !stamp.is_keepable() {
        return workspace.shell_mut().show_error(UiError::StampTooLarge(Stamp::MAX_KEPT_SIDE));
    }
    let text = format!(
        "{} by {} cells. It is kept with the project, and shows in the Tiles panel.",
        stamp.size.x, stamp.size.y
    );
    let dialog =
        Dialog::new("Keep the stamp", text).name("", check_stamp_name).answer("Keep", move |workspace, name| {
            let text = stamp.to_text()?;
            workspace.try_edit(&format!("Keep the stamp {name}"), |draft| draft.keep_stamp(name, text.as_bytes()))
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Asks for another name for a kept stamp.
pub fn ask_rename_stamp(workspace: &mut Workspace, old: &str, file: &Arc<ProjectFile>) {
    let (old, file) = (Name::from(old), file.clone());
    let own = old.to_lowercase();
    let dialog = Dialog::new(format!("Rename the stamp {old}"), "")
        .name(&old, move |model, name| if name.to_lowercase() == own { Ok(()) } else { check_stamp_name(model, name) })
        .answer("Rename", move |workspace, name| {
            workspace
                .try_edit(&format!("Rename the stamp {old} to {name}"), |draft| draft.move_stamp(&file, Some(name)))
        });
    workspace.shell_mut().open_dialog(dialog);
}

fn check_stamp_name(model: &Model, name: &str) -> UiResult {
    if name.is_empty() { Err(UiError::NoStampName.into()) } else { Ok(model.check_new_stamp(name)?) }
}
