//! Every step that can be undone or redone. A click goes to the state after it.

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;

use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{empty_state, list_row};
use crate::workspace::Workspace;

/// Draws the panel.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let history = &workspace.project().history;
    if history.labels().len() == 0 {
        return empty_state(ui, Icon::History, "Each edit is listed here. Click one to go back to it.");
    }
    let mut clicked = None;
    let colors = palette(ui);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
        ui,
        ROW_HEIGHT,
        history.labels().len() + 1,
        |ui, range| {
            for (done, label) in
                std::iter::once(if history.is_truncated() { "As far back as undo goes" } else { "As it was opened" })
                    .chain(history.labels())
                    .enumerate()
                    .skip(range.start)
                    .take(range.len())
            {
                let (icon, color, note) = match done.cmp(&history.done()) {
                    std::cmp::Ordering::Less => (Icon::Check, colors.weak, ""),
                    std::cmp::Ordering::Equal => (Icon::ChevronRight, colors.accent, "now"),
                    std::cmp::Ordering::Greater => (Icon::Undo2, colors.weak, "undone"),
                };
                if list_row(ui, (icon, color), label, note, done == history.done()).on_hover_text(label).clicked() {
                    clicked = Some(done);
                }
            }
        },
    );
    if let Some(done) = clicked {
        workspace.project_mut().go_to(done);
    }
}
