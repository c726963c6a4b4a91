//! The asset browser. A picture can be dragged into the world, and any asset onto a field that takes it.

use egui::Ui;
use lucide_icons::Icon;

use super::gallery::{self, Filter};
use super::types::symbol_menu;
use crate::actions::file;
use crate::document::Kind;
use crate::theme::ROW_HEIGHT;
use crate::widgets::{Picture, empty_state, toolbar};
use crate::workspace::Workspace;

#[derive(Default)]
pub struct Assets {
    filter: Filter,
}

impl Assets {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let model = workspace.model();
        let all = || model.assets().keys().filter(|path| path.starts_with("assets/"));
        toolbar(ui, |ui| {
            self.filter.show(ui, workspace.sources(), "assets", all(), ROW_HEIGHT + 3.0);
            file::ADD_ASSET.button(ui, workspace);
        });
        let paths: Vec<_> = all().filter(|path| self.filter.accepts(path)).collect();
        if paths.is_empty() {
            return empty_state(
                ui,
                Icon::Images,
                if all().next().is_none() {
                    "Drop images, sounds and fonts on this window."
                } else {
                    "No asset fits the filter."
                },
            );
        }
        let current = workspace.inspected.clone().filter(|symbol| symbol.kind == Kind::Asset).map(|symbol| symbol.name);
        gallery::show(ui, workspace, &paths, Picture::Asset, current.as_ref(), |workspace, path, response| {
            if response.clicked() {
                workspace.inspect(Kind::Asset.named(path));
            }
            response.context_menu(|ui| symbol_menu(ui, workspace, Kind::Asset.named(path)));
        });
    }
}
