//! The asset browser. A picture can be dragged into the world, and any asset onto a field that takes it.

use egui::Ui;
use lucide_icons::Icon;

use super::gallery;
use crate::actions::file;
use crate::document::{SymbolKind, kept_stamp_name};
use crate::flows::assets;
use crate::panels::menus::symbol_menu;
use crate::theme::ROW_HEIGHT;
use crate::widgets::{PathFilter, Thumbnail, empty_state, toolbar};
use crate::workspace::Workspace;

/// The Assets tab.
#[derive(Default)]
pub struct AssetsPanel {
    filter: PathFilter,
}

impl AssetsPanel {
    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let model = workspace.model();
        let all =
            || model.assets().keys().filter(|path| path.starts_with("assets/") && kept_stamp_name(path).is_none());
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
        let current = workspace
            .selection()
            .inspected()
            .filter(|symbol| symbol.kind == SymbolKind::Asset)
            .map(|symbol| symbol.name.clone());
        gallery::show(ui, workspace, &paths, Thumbnail::Asset, current.as_ref(), |workspace, path, response| {
            if response.double_clicked() {
                assets::open(workspace, path);
            } else if response.clicked() {
                workspace.inspect(SymbolKind::Asset.named(path));
            }
            response.context_menu(|ui| symbol_menu(ui, workspace, SymbolKind::Asset.named(path)));
        });
    }
}
