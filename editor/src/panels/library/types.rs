//! The palette of types to place.

use egui::Ui;
use lucide_icons::Icon;

use super::gallery;
use crate::actions::file;
use crate::document::EditScope;
use crate::panels::menus::type_menu;
use crate::theme::ROW_HEIGHT;
use crate::widgets::{PathFilter, Thumbnail, empty_state, toolbar};
use crate::workspace::{Tool, Workspace};

/// The Types tab.
#[derive(Default)]
pub struct TypesPanel {
    filter: PathFilter,
}

impl TypesPanel {
    /// Draws the panel.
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
        let current = if let Tool::Place(name) = workspace.tools().current() { Some(name.clone()) } else { None };
        gallery::show(ui, workspace, &names, Thumbnail::Type, current.as_ref(), |workspace, name, response| {
            if response.double_clicked() {
                workspace.open(EditScope::Type(name.clone()));
            } else if response.clicked() {
                workspace.tools_mut().set(if current.as_ref() == Some(name) {
                    Tool::Select
                } else {
                    Tool::Place(name.clone())
                });
            }
            response.context_menu(|ui| type_menu(ui, workspace, name));
        });
    }
}
