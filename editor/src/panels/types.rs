//! The palette of types to place.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use super::gallery::{self, Filter};
use crate::actions::file;
use crate::document::{Kind, Scope};
use crate::theme::ROW_HEIGHT;
use crate::widgets::{Picture, empty_state, labelled, labelled_button, toolbar};
use crate::workspace::{Tool, Workspace};

#[derive(Default)]
pub struct Types {
    filter: Filter,
}

impl Types {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let model = workspace.model();
        toolbar(ui, |ui| {
            self.filter.show(ui, workspace.sources(), "types", model.types.keys(), ROW_HEIGHT + 3.0);
            file::NEW_TYPE.button(ui, workspace);
        });
        let names: Vec<_> = model.types.keys().filter(|name| self.filter.accepts(name)).collect();
        if names.is_empty() {
            return empty_state(
                ui,
                Icon::Boxes,
                if model.types.is_empty() {
                    "Types that you make appear here, to be dragged into the world."
                } else {
                    "No type fits the filter."
                },
            );
        }
        let current = if let Tool::Place(name) = &workspace.tool { Some(name.clone()) } else { None };
        gallery::show(ui, workspace, &names, Picture::Type, current.as_ref(), |workspace, name, response| {
            if response.double_clicked() {
                workspace.open(Scope::Type(name.clone()));
            } else if response.clicked() {
                workspace.tool = if current.as_ref() == Some(name) { Tool::Select } else { Tool::Place(name.clone()) };
            }
            response.context_menu(|ui| menu(ui, workspace, name));
        });
    }
}

/// What can be done to a type, wherever it is shown.
pub fn menu(ui: &mut Ui, workspace: &mut Workspace, name: &Name) {
    let mut item = |icon, text: &str| labelled_button(ui, icon, text).clicked();
    if item(Icon::MousePointer2, "Place it") {
        workspace.tool = Tool::Place(name.clone());
    }
    if item(Icon::Shapes, "Edit it with its children") {
        workspace.open(Scope::Type(name.clone()));
    }
    if item(Icon::PackagePlus, "New type that extends it") {
        workspace.ask_new_type(Some(name.clone()));
    }
    symbol_menu(ui, workspace, Kind::Type.named(name));
}

pub fn symbol_menu(ui: &mut Ui, workspace: &mut Workspace, symbol: crate::document::Symbol) {
    let mut item = |icon, verb: &str| {
        ui.button(labelled(icon, &format!("{verb} {}", symbol.kind)))
            .accessible_name(format!("{verb} {}", symbol.kind))
            .clicked()
    };
    match (item(Icon::Pencil, "Rename"), item(Icon::Trash2, "Delete")) {
        (true, _) => workspace.ask_rename(symbol),
        (_, true) => workspace.ask_delete(symbol),
        _ => {}
    }
}
