//! The context menus that several panels share.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::document::{EditScope, EditSubject, Symbol, SymbolKind};
use crate::flows::{prompts, renaming, rules, scripts};
use crate::widgets::{labelled, labelled_button};
use crate::workspace::{Tool, Workspace};

/// What can be done to a type, wherever it is shown.
pub fn type_menu(ui: &mut Ui, workspace: &mut Workspace, name: &Name) {
    let mut item = |icon, text: &str| labelled_button(ui, icon, text).clicked();
    if item(Icon::MousePointer2, "Place it") {
        workspace.tools_mut().set(Tool::Place(name.clone()));
    }
    if item(Icon::Shapes, "Edit it with its children") {
        workspace.open(EditScope::Type(name.clone()));
    }
    if item(Icon::Workflow, "Edit its rules")
        && let Some(owner) = rules::owner_of(workspace, &EditSubject::of_type(name))
    {
        rules::open(workspace, owner);
    }
    if item(Icon::PackagePlus, "New type that extends it") {
        prompts::ask_new_type(workspace, Some(name.clone()));
    }
    symbol_menu(ui, workspace, SymbolKind::Type.named(name));
}

/// Opens the script of one of the project's components, or gives the component one.
pub fn script_button(ui: &mut Ui, workspace: &mut Workspace, component: &str) {
    let has_script = workspace.project().model().scripts().contains_key(component);
    if labelled_button(ui, Icon::FileCode, if has_script { "Open its script" } else { "Give it a script" }).clicked() {
        scripts::open_for_component(workspace, component);
    }
}

/// What Customise does, for its tooltips.
pub const CUSTOMISE_HELP: &str = "Copies this ready-made behaviour into the project, where you can change how it works";

/// Copies a ready-made behaviour into the project, and shows the copy.
pub fn customise(workspace: &mut Workspace, component: &str) {
    if workspace.edit(&format!("Customise {component}"), |draft| draft.customise_behaviour(component)).is_some() {
        workspace.inspect(SymbolKind::Component.named(component));
    }
}

/// The button for [`customise`], if the component is a ready-made behaviour.
pub fn customise_button(ui: &mut Ui, workspace: &mut Workspace, component: &str) {
    if workspace.project().model().behaviour(component).is_some()
        && labelled_button(ui, Icon::Wrench, "Customise").on_hover_text(CUSTOMISE_HELP).clicked()
    {
        customise(workspace, component);
    }
}

/// Rename and Delete for a symbol.
pub fn symbol_menu(ui: &mut Ui, workspace: &mut Workspace, symbol: Symbol) {
    let mut item = |icon, verb: &str| {
        ui.button(labelled(icon, &format!("{verb} {}", symbol.kind)))
            .accessible_name(format!("{verb} {}", symbol.kind))
            .clicked()
    };
    match (item(Icon::Pencil, "Rename"), item(Icon::Trash2, "Delete")) {
        (true, _) => renaming::ask_rename(workspace, symbol),
        (_, true) => prompts::ask_delete(workspace, symbol),
        _ => {}
    }
}
