//! The game's input actions and the controls that drive each.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::content::{GAME_FILE, InputBinding};
use weft_engine::prelude::{Name, Value};

use crate::document::{SymbolKind, steps};
use crate::flows::prompts;
use crate::panels::menus::symbol_menu;
use crate::widgets::{PickerEntry, chip, icon_button, labelled_button, popup, row, search_list};
use crate::workspace::{UiResult, Workspace};

/// Draws a row of controls for each action.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let model = workspace.model();
    let built_in = InputBinding::default_actions();
    for (action, bindings) in &model.game.actions {
        let mut edited = bindings.clone();
        let label = row(ui, action, None, |ui| {
            ui.horizontal_wrapped(|ui| {
                edited.retain(|binding| !chip(ui, &binding.to_string()).clicked());
                let free =
                    InputBinding::keys().chain(InputBinding::buttons()).filter(|binding| !bindings.contains(binding));
                let button = icon_button(ui, Icon::Plus, &format!("Add a control to {action}"));
                edited.extend(popup(&button, |ui| {
                    search_list(
                        ui,
                        workspace.sources(),
                        free.map(|binding| PickerEntry::new(binding, binding.to_string())).collect(),
                    )
                }));
            });
        });
        if !built_in.contains_key(action) && !model.game.offered_actions.contains(action) {
            label
                .on_hover_text("Right-click to rename or delete it")
                .context_menu(|ui| symbol_menu(ui, workspace, SymbolKind::Action.named(action)));
        }
        if edited != *bindings {
            let result = bind(workspace, action, &edited);
            workspace.report(result);
        }
    }
    if labelled_button(ui, Icon::Plus, "Add action").clicked() {
        prompts::ask_name(
            workspace,
            SymbolKind::Action,
            "New action",
            "Rules can react when it is pressed, and scripts can ask whether it is held.",
            |workspace, name| bind(workspace, &name.into(), &[]),
        );
    }
}

fn bind(workspace: &mut Workspace, action: &Name, bindings: &[InputBinding]) -> UiResult {
    let names = Value::List(bindings.iter().map(|binding| binding.to_string().as_str().into()).collect());
    let model = workspace.model();
    let lacking =
        |these: &[InputBinding], those: &[InputBinding]| these.iter().find(|one| !those.contains(one)).copied();
    let label = match model.game.actions.get(action).map(|old| (lacking(bindings, old), lacking(old, bindings))) {
        Some((Some(added), _)) => format!("Action {action}: add {added}"),
        Some((_, Some(removed))) => format!("Action {action}: remove {removed}"),
        _ => format!("Create action {action}"),
    };
    workspace.try_edit(&label, |draft| draft.set_member(GAME_FILE, &steps(["actions"]), action, Some(names)))
}
