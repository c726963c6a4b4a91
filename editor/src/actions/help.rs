//! The Help menu.

use egui::Key;
use lucide_icons::Icon;

use super::{Action, PLAIN};
use crate::document::SymbolKind;
use crate::workspace::{Command, Dialog, Panel, SHORTCUTS_PAGE, Workspace, component_address};

pub(super) const MENU: &[&[Action]] = &[
    &[Action::new("Help on this panel", Icon::CircleQuestionMark, help_on_panel).global_keys(&[(PLAIN, Key::F1)])],
    &[
        Action::new("Manual", Icon::BookOpen, |workspace| open(workspace, "editor.md")),
        Action::new("Tutorial", Icon::GraduationCap, |workspace| open(workspace, "tutorial.md")),
        Action::new("Reference of components", Icon::Puzzle, |workspace| open(workspace, "components.md")),
        Action::new("Reference of script functions", Icon::FileCode, |workspace| open(workspace, "functions.md")),
        Action::new("Keyboard shortcuts", Icon::Keyboard, |workspace| open(workspace, SHORTCUTS_PAGE)),
    ],
    &[Action::new("About Weft", Icon::Info, about)],
];

fn open(workspace: &mut Workspace, address: &str) {
    workspace.send(Command::OpenManual(address.into()));
}

fn help_on_panel(workspace: &mut Workspace) {
    let address = match (workspace.shell().panel_in_hand(), workspace.selection().inspected()) {
        (Some(Panel::Inspector), Some(symbol)) if symbol.kind == SymbolKind::Component => {
            component_address(workspace.project().model(), &symbol.name)
        }
        (panel, _) => panel.map_or("editor.md", Panel::manual_address).into(),
    };
    open(workspace, &address);
}

fn about(workspace: &mut Workspace) {
    let text = concat!(
        "Version ",
        env!("CARGO_PKG_VERSION"),
        "\n\nA 2D game engine in which a game is data, and its editor.",
        "\n\nWeft is free to use and to change, under the MIT or the Apache 2.0 licence. What you make with it is yours."
    );
    workspace.shell_mut().open_dialog(Dialog::new("About Weft", text));
}
