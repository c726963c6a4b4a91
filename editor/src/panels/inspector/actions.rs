//! The game's input actions and the controls that drive each.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::{Name, Value};
use weft_engine::tooling::{Binding, GAME_FILE};

use crate::document::{Edited, Kind, steps};
use crate::panels::types::symbol_menu;
use crate::widgets::{Entry, chip, icon_button, labelled_button, popup, row, search_list};
use crate::workspace::Workspace;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let (model, built_in) = (workspace.model(), Binding::default_actions());
    for (action, bindings) in &model.game.actions {
        let mut edited = bindings.clone();
        let label = row(ui, action, None, |ui| {
            ui.horizontal_wrapped(|ui| {
                edited.retain(|binding| !chip(ui, &binding.to_string()).clicked());
                let free = Binding::keys().chain(Binding::buttons()).filter(|binding| !bindings.contains(binding));
                let button = icon_button(ui, Icon::Plus, &format!("Add a control to {action}"));
                edited.extend(popup(&button, |ui| {
                    search_list(
                        ui,
                        workspace.sources(),
                        free.map(|binding| Entry::new(binding, binding.to_string())).collect(),
                    )
                }));
            });
        });
        if !built_in.contains_key(action) {
            label
                .on_hover_text("Right-click to rename or delete it")
                .context_menu(|ui| symbol_menu(ui, workspace, Kind::Action.named(action)));
        }
        if edited != *bindings {
            let result = bind(workspace, action, &edited);
            workspace.report(result);
        }
    }
    if labelled_button(ui, Icon::Plus, "Add action").clicked() {
        workspace.ask_name(
            Kind::Action,
            "New action",
            "Rules see it in `pressed`, and scripts can ask whether it is held.",
            |workspace, name| bind(workspace, &name.into(), &[]),
        );
    }
}

fn bind(workspace: &mut Workspace, action: &Name, bindings: &[Binding]) -> Edited {
    let names = Value::List(bindings.iter().map(|binding| binding.to_string().as_str().into()).collect());
    workspace.try_edit(&format!("Bind {action}"), |draft| {
        draft.set_member(GAME_FILE, &steps(["actions"]), action, Some(names))
    })
}
