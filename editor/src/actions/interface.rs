//! The Interface menu: the ready pieces of menus and HUDs.

use egui::Ui;
use lucide_icons::Icon;

use super::{Action, menu};
use crate::flows::interface::add_piece;
use crate::flows::interface::arranging::wrap_selection;
use crate::widgets::labelled;
use crate::workspace::Workspace;

const SHOWING: &[Action] = &[
    Action::new("Add hearts", Icon::Heart, |workspace| add_piece(workspace, "hearts")),
    Action::new("Add a bar", Icon::BatteryMedium, |workspace| add_piece(workspace, "bar")),
    Action::new("Add a text", Icon::Type, |workspace| add_piece(workspace, "text")),
    Action::new("Add a heading", Icon::Heading, |workspace| add_piece(workspace, "heading")),
    Action::new("Add a picture", Icon::Image, |workspace| add_piece(workspace, "picture")),
];

const CONTROLS: &[Action] = &[
    Action::new("Add a button", Icon::MousePointerClick, |workspace| add_piece(workspace, "button")),
    Action::new("Add a slider", Icon::SlidersHorizontal, |workspace| add_piece(workspace, "slider")),
    Action::new("Add a toggle", Icon::ToggleRight, |workspace| add_piece(workspace, "toggle")),
    Action::new("Add a choice", Icon::ChevronsLeftRight, |workspace| add_piece(workspace, "choice")),
    Action::new("Add a text field", Icon::TextCursorInput, |workspace| add_piece(workspace, "text_field")),
];

const LAYOUTS: &[Action] = &[
    Action::new("Add a panel", Icon::PanelTop, |workspace| add_piece(workspace, "panel")),
    Action::new("Add a column", Icon::Rows3, |workspace| add_piece(workspace, "column")),
    Action::new("Add a row", Icon::Columns3, |workspace| add_piece(workspace, "row")),
    Action::new("Add a grid", Icon::Grid2x2, |workspace| add_piece(workspace, "grid")),
    Action::new("Add a scrolled list", Icon::ScrollText, |workspace| add_piece(workspace, "scrolled_list")),
    Action::new("Add an inventory", Icon::Backpack, |workspace| add_piece(workspace, "inventory")),
    Action::new("Add a spacer", Icon::MoveHorizontal, |workspace| add_piece(workspace, "spacer")),
];

const WRAPPING: &[Action] = &[
    Action::new("Wrap in a column", Icon::Rows3, |workspace| wrap_selection(workspace, "column")).when(can_wrap),
    Action::new("Wrap in a row", Icon::Columns3, |workspace| wrap_selection(workspace, "row")).when(can_wrap),
];

const LARGE_TEXT: Action =
    Action::new("Preview large text", Icon::ALargeSmall, |workspace| workspace.views_mut().shows_large_text ^= true)
        .checked_when(|workspace| workspace.views().shows_large_text);

const WIDEST_VIEW: Action = Action::new("Preview the widest view", Icon::Proportions, |workspace| {
    workspace.views_mut().shows_widest_view ^= true
})
.when(|workspace| workspace.project().model().game.aspect.is_some())
.checked_when(|workspace| workspace.views().shows_widest_view);

pub(super) const MENU: &[&[Action]] = &[SHOWING, CONTROLS, LAYOUTS, WRAPPING, &[LARGE_TEXT, WIDEST_VIEW]];

/// The last row of a context menu, which opens the pieces.
pub fn submenu(ui: &mut Ui, workspace: &mut Workspace) {
    const TITLE: &str = "Interface";
    ui.separator();
    let rows = |ui: &mut Ui| menu(ui, workspace, &[SHOWING, CONTROLS, LAYOUTS, WRAPPING]);
    ui.menu_button(labelled(Icon::LayoutTemplate, TITLE), rows).response.accessible_name(TITLE);
}

fn can_wrap(workspace: &Workspace) -> bool {
    let model = workspace.model();
    workspace.selection().first().is_some_and(|first| {
        first.scope.root().as_ref() != Some(first) && model.spec(first).is_some_and(|spec| model.can_be_placed(&spec))
    })
}
