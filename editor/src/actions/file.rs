//! The File menu.

use egui::Key;
use lucide_icons::Icon;

use super::{Action, CTRL, CTRL_SHIFT};
use crate::document::Scope;
use crate::workspace::{Destination, Panel, Request, Workspace};

pub const NEW_TYPE: Action =
    Action::new("New type", Icon::PackagePlus, |workspace| workspace.ask_new_type(None)).global_keys(&[(CTRL, Key::T)]);
pub const NEW_WORLD: Action =
    Action::new("New world", Icon::FilePlus, Workspace::ask_new_world).global_keys(&[(CTRL, Key::N)]);
pub const NEW_COMPONENT: Action =
    Action::new("New component", Icon::Puzzle, |workspace| workspace.ask_new_component(Vec::new()))
        .global_keys(&[(CTRL_SHIFT, Key::N)]);
pub const ADD_ASSET: Action = Action::new("Add an asset", Icon::FileInput, Workspace::ask_import_asset);
pub const SAVE: Action = Action::new("Save", Icon::Save, save).global_keys(&[(CTRL, Key::S)]);

pub(super) const MENU: &[&[Action]] = &[
    &[NEW_TYPE, NEW_WORLD, NEW_COMPONENT, ADD_ASSET],
    &[SAVE],
    &[
        Action::new("Game settings", Icon::Settings, |workspace| show_settings(workspace, Scope::Game))
            .global_keys(&[(CTRL, Key::Comma)]),
        Action::new("World settings", Icon::SlidersHorizontal, |workspace| show_settings(workspace, workspace.scope()))
            .when(|workspace| workspace.views.active.root().is_none()),
    ],
    &[
        Action::new("Open project", Icon::FolderOpen, Workspace::ask_open_project).global_keys(&[(CTRL, Key::O)]),
        Action::new("Close project", Icon::X, |workspace| workspace.leave(Destination::StartScreen)),
        Action::new("Quit", Icon::LogOut, |workspace| workspace.leave(Destination::Quit))
            .global_keys(&[(CTRL, Key::Q)]),
    ],
];

fn save(workspace: &mut Workspace) {
    let result = workspace.save();
    workspace.report(result);
}

/// The inspector shows a scope's settings while nothing in it is selected.
fn show_settings(workspace: &mut Workspace, scope: Scope) {
    workspace.open(scope);
    workspace.select([]);
    workspace.requests.push(Request::Show(Panel::Inspector));
}
