//! The tabs in which sheets, tilesets and tile rules are edited, beside the worlds.

mod image_view;
mod parts;
mod sheet;
mod tile_rules;
mod tileset;

use std::collections::BTreeMap;

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::{AssetKind, Name};

pub use tile_rules::RuleWizard;

use crate::flows::assets::short_name;
use crate::widgets::{empty_state, labelled};
use crate::workspace::Workspace;

/// What the tabs keep between frames, by the path of their asset.
#[derive(Default)]
pub struct AssetTabs {
    sheets: BTreeMap<Name, sheet::SheetTab>,
    tilesets: BTreeMap<Name, tileset::TilesetTab>,
    tile_rules: BTreeMap<Name, tile_rules::TileRulesTab>,
    /// The tab that was last clicked in, unless something else was clicked since. It gets the editing keys.
    focused: Option<Name>,
}

impl AssetTabs {
    /// Draws the tab of the asset at `path`.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, path: &Name) {
        self.sheets.retain(|path, _| workspace.views().assets.contains(path));
        self.tilesets.retain(|path, _| workspace.views().assets.contains(path));
        self.tile_rules.retain(|path, _| workspace.views().assets.contains(path));
        let model = workspace.project().model().clone();
        let Some(file) = model.asset(path) else { return };
        if file.valid_root().is_none() {
            return empty_state(ui, Icon::TriangleAlert, "This file cannot be read. Problems says where it is broken.");
        }
        let context = ui.ctx().clone();
        let is_covered = context.memory(|memory| memory.top_modal_layer().is_some())
            || workspace.shell().has_dialog()
            || egui::Popup::is_any_open(&context);
        if !is_covered && ui.input(|input| input.pointer.any_pressed()) {
            self.focused.take_if(|focused| focused == path);
            if ui.rect_contains_pointer(ui.max_rect()) {
                self.focused = Some(path.clone());
            }
        }
        let has_keys = self.focused.as_ref() == Some(path) && !is_covered && !context.text_edit_focused();
        let asset = parts::OpenAsset { model: &model, path, file: file.path(), has_keys };
        if AssetKind::Tileset.accepts(path) {
            self.tilesets.entry(path.clone()).or_default().show(ui, workspace, asset);
        } else if AssetKind::TileRules.accepts(path) {
            self.tile_rules.entry(path.clone()).or_default().show(ui, workspace, asset);
        } else {
            self.sheets.entry(path.clone()).or_default().show(ui, workspace, asset);
        }
    }
}

/// The text on a tab, with a dot for unsaved work.
pub fn title(workspace: &Workspace, path: &Name) -> String {
    let project = workspace.project();
    let is_unsaved = project.model().asset(path).is_some_and(|file| project.unsaved().contains(file.path()));
    let (icon, kind) = match path {
        _ if AssetKind::Tileset.accepts(path) => (Icon::LayoutGrid, ""),
        _ if AssetKind::TileRules.accepts(path) => (Icon::ListOrdered, " rules"),
        _ => (Icon::Film, ""),
    };
    labelled(icon, &format!("{}{kind}{}", short_name(path), if is_unsaved { " •" } else { "" }))
}
