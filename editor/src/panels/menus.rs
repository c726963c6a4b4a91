//! The context menus that several panels share.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::document::{EditScope, EditSubject, Symbol, SymbolKind};
use crate::flows::{copying, prompts, renaming, rules, scripts};
use crate::widgets::{labelled, labelled_button};
use crate::workspace::{Command, Panel, Tool, Workspace, component_address};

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

/// Opens a component's entry in the manual.
pub fn show_help(workspace: &mut Workspace, component: &str) {
    let address = component_address(workspace.project().model(), component);
    workspace.send(Command::OpenManual(address));
}

/// What can be done to any component, also to one that comes with Weft.
pub fn component_menu(ui: &mut Ui, workspace: &mut Workspace, component: &str) {
    if labelled_button(ui, Icon::CircleQuestionMark, "Read about it in the manual").clicked() {
        show_help(workspace, component);
    }
    if workspace.project().model().behaviour(component).is_some()
        && labelled_button(ui, Icon::CopyPlus, "Duplicate component").clicked()
    {
        copying::duplicate(workspace, &[SymbolKind::Component.named(component)]);
    }
}

/// The top of a tab's menu: what can be done to the world or the type that it shows, and its help.
pub fn tab_menu(ui: &mut Ui, workspace: &mut Workspace, panel: &Panel) {
    if let Panel::Viewport(scope) = panel
        && let Some(symbol) = copying::symbol_of(scope)
    {
        symbol_menu(ui, workspace, symbol);
    }
    if labelled_button(ui, Icon::CircleQuestionMark, "Read about it in the manual").clicked() {
        workspace.send(Command::OpenManual(panel.manual_address().into()));
    }
    ui.separator();
}

/// Whether the symbol has files of its own, and so can be duplicated and copied.
pub fn is_copyable(symbol: &Symbol) -> bool {
    matches!(symbol.kind, SymbolKind::Type | SymbolKind::World | SymbolKind::Component | SymbolKind::Asset)
}

/// Duplicate, Copy and Paste for a symbol that [`is_copyable`].
pub fn copy_menu(ui: &mut Ui, workspace: &mut Workspace, symbol: &Symbol) {
    if labelled_button(ui, Icon::CopyPlus, &format!("Duplicate {}", symbol.kind)).clicked() {
        copying::duplicate(workspace, std::slice::from_ref(symbol));
    }
    let copy = labelled_button(ui, Icon::Copy, &format!("Copy {}", symbol.kind));
    if copy.on_hover_text("With all that it needs, to paste into this project or another").clicked() {
        copying::copy(workspace, std::slice::from_ref(symbol));
    }
    if labelled_button(ui, Icon::ClipboardPaste, "Paste").clicked() {
        ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
    }
}

/// Rename and Delete for a symbol, after its [`copy_menu`].
pub fn symbol_menu(ui: &mut Ui, workspace: &mut Workspace, symbol: Symbol) {
    if is_copyable(&symbol) {
        copy_menu(ui, workspace, &symbol);
    }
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
