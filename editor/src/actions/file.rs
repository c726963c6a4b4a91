//! The File menu.

use egui::Key;
use lucide_icons::Icon;

use super::{Action, CTRL, CTRL_SHIFT};
use crate::document::{Draft, EditScope, Symbol};
use crate::export::ExportTarget;
use crate::flows::{copying, exporting, importing, navigation, project, prompts, scripts, shaders, stories};
use crate::integration;
use crate::workspace::{Command, Destination, Panel, Workspace};

pub const NEW_TYPE: Action =
    Action::new("New type", Icon::PackagePlus, |workspace| prompts::ask_new_type(workspace, None))
        .global_keys(&[(CTRL, Key::T)]);
pub const NEW_WORLD: Action =
    Action::new("New world", Icon::FilePlus, prompts::ask_new_world).global_keys(&[(CTRL, Key::N)]);
pub const NEW_COMPONENT: Action =
    Action::new("New component", Icon::Puzzle, |workspace| prompts::ask_new_component(workspace, Vec::new()))
        .global_keys(&[(CTRL_SHIFT, Key::N)]);
pub const ADD_ASSET: Action = Action::new("Add an asset", Icon::FileInput, importing::ask_add_asset);
pub const SAVE: Action = Action::new("Save", Icon::Save, save).global_keys(&[(CTRL, Key::S)]);

pub(super) const MENU: &[&[Action]] = &[
    &[
        NEW_TYPE,
        NEW_WORLD,
        NEW_COMPONENT,
        Action::new("Add the ready-made screens", Icon::PanelsTopLeft, copying::add_screens)
            .when(|workspace| !workspace.model().has_screens()),
    ],
    &[
        Action::new("Duplicate this world", Icon::CopyPlus, |workspace| on_world(workspace, copying::duplicate))
            .when(is_in_world),
        Action::new("Copy this world", Icon::Copy, |workspace| on_world(workspace, copying::copy)).when(is_in_world),
    ],
    &[
        Action::new("New component with a script", Icon::FileCode, scripts::ask_new_component_script),
        Action::new("New shared script", Icon::FileCode, scripts::ask_new_shared_script),
        Action::new("Open the script in an external editor", Icon::ExternalLink, open_script_externally)
            .when(|workspace| workspace.scripts().current().is_some()),
    ],
    &[
        ADD_ASSET,
        Action::new("New shader", Icon::Sparkles, shaders::ask_new_shader),
        Action::new("New story", Icon::MessagesSquare, stories::ask_new_story),
        Action::new("Give the lines of stories ids", Icon::Hash, stories::give_ids)
            .when(|workspace| workspace.model().stories().next().is_some()),
        Action::new("Import a map or sprite sheet", Icon::Import, importing::ask_import),
        Action::new("Imports", Icon::RefreshCw, importing::show_imports),
    ],
    &[SAVE],
    &[
        Action::new("Export for the desktop", Icon::Package, |workspace| {
            exporting::ask_export(workspace, ExportTarget::Native)
        })
        .global_keys(&[(CTRL, Key::E)]),
        Action::new("Export for the web", Icon::Globe, |workspace| exporting::ask_export(workspace, ExportTarget::Web)),
    ],
    &[
        Action::new("Game settings", Icon::Settings, |workspace| show_settings(workspace, EditScope::Game))
            .global_keys(&[(CTRL, Key::Comma)]),
        Action::new("World settings", Icon::SlidersHorizontal, |workspace| show_settings(workspace, workspace.scope()))
            .when(|workspace| workspace.views().active.root().is_none()),
    ],
    &[
        Action::new("Format all files", Icon::Braces, format_all),
        Action::new("Set up git merging", Icon::GitMerge, set_up_git),
        Action::new("Write schemas for text editors", Icon::FileCode, write_schemas),
    ],
    &[
        Action::new("Open project", Icon::FolderOpen, project::ask_open).global_keys(&[(CTRL, Key::O)]),
        Action::new("Close project", Icon::X, |workspace| project::leave(workspace, Destination::StartScreen)),
        Action::new("Quit", Icon::LogOut, |workspace| project::leave(workspace, Destination::Quit))
            .global_keys(&[(CTRL, Key::Q)]),
    ],
];

fn is_in_world(workspace: &Workspace) -> bool {
    matches!(workspace.views().active, EditScope::World(_))
}

fn on_world(workspace: &mut Workspace, run: fn(&mut Workspace, &[Symbol])) {
    run(workspace, copying::symbol_of(&workspace.scope()).as_slice());
}

fn save(workspace: &mut Workspace) {
    let result = project::save(workspace);
    workspace.report(result);
}

fn open_script_externally(workspace: &mut Workspace) {
    if let Some(path) = workspace.scripts().current().cloned() {
        navigation::open_externally(workspace, &path);
    }
}

fn format_all(workspace: &mut Workspace) {
    if let Some(faults) = workspace.edit("Format all files", Draft::format_all) {
        workspace.shell_mut().show_info(if faults.is_empty() {
            "All files are laid out in the same way now"
        } else {
            "Files that cannot be read were left as they are. Problems lists them"
        });
    }
}

fn set_up_git(workspace: &mut Workspace) {
    let result = integration::install_merge_driver(&workspace.project().root);
    if workspace.report(result).is_some() {
        workspace.shell_mut().show_info("git now merges this project by entity and by field. Commit .gitattributes");
    }
}

fn write_schemas(workspace: &mut Workspace) {
    let result = integration::write_schemas(&workspace.project().root, &workspace.model().program);
    if workspace.report(result).is_some() {
        workspace
            .shell_mut()
            .show_info("Text editors can now check and complete this project's files. See the folder schemas");
    }
}

/// The inspector shows a scope's settings while nothing in it is selected.
fn show_settings(workspace: &mut Workspace, scope: EditScope) {
    workspace.open(scope);
    workspace.select([]);
    workspace.send(Command::Show(Panel::Inspector));
}
