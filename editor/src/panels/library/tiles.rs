//! The tile palette: which layer is painted, and with what.

use std::collections::BTreeSet;

use egui::{Ui, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::actions::tiles::{NEW_LAYER, start_painting};
use crate::flows::assets;
use crate::painting::{PaintMode, Stamp};
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{
    PickerEntry, Thumbnail, TileSheet, dropdown, empty_state, icon_button, labelled, popup, search_list, toolbar,
};
use crate::workspace::{Tool, Workspace};

/// The Tiles tab.
#[derive(Default)]
pub struct TilesPanel {
    /// The revision of the selection when the panel was last drawn.
    revision: u64,
}

impl TilesPanel {
    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let model = workspace.model();
        let layer = workspace.brush_layer();
        if std::mem::replace(&mut self.revision, workspace.selection().revision()) != self.revision
            && let Some(asset) = workspace.selection().inspected().filter(|asset| model.tileset(&asset.name).is_some())
        {
            let path = asset.name.clone();
            workspace.tools_mut().show_tileset(path);
        }
        let shown = workspace.tools().tileset(&model);
        let Some((path, set)) = shown.and_then(|path| Some((path.clone(), model.tileset(&path)?))) else {
            let advice =
                "Drop a sheet of tiles on this window, then press Make a tileset. Or drop a Tiled or LDtk file.";
            return empty_state(ui, Icon::LayoutGrid, advice);
        };
        toolbar(ui, |ui| {
            let shown = layer.as_ref().map_or("No layer yet".into(), |(subject, _)| model.label(subject));
            let layers = || {
                model
                    .tile_layers(&workspace.scope())
                    .into_iter()
                    .rev()
                    .map(|layer| PickerEntry::new(layer.clone(), model.label(&layer)))
                    .collect()
            };
            if let Some(layer) = chooser(ui, workspace, "Tile layer", (&shown, Thumbnail::Icon(Icon::Layers)), layers) {
                workspace.select([layer]);
            }
            NEW_LAYER.button(ui, workspace);
        });
        toolbar(ui, |ui| {
            let entry = |path: &Name| {
                let folder = path.rsplit_once('/').and_then(|(folder, _)| folder.strip_prefix("assets/"));
                PickerEntry::new(path.clone(), assets::short_name(path))
                    .noted(folder.unwrap_or_default())
                    .pictured(Thumbnail::Asset(path.clone()))
            };
            let sets = || model.tilesets().map(entry).collect();
            if let Some(path) =
                chooser(ui, workspace, "Tileset", (assets::short_name(&path), Thumbnail::Icon(Icon::LayoutGrid)), sets)
            {
                workspace.tools_mut().show_tileset(path);
            }
            if icon_button(ui, Icon::Pencil, "Edit the tileset").clicked() {
                assets::open(workspace, &path);
            }
        });
        let mut has_chosen = false;
        egui::Frame::NONE.inner_margin(6).show(ui, |ui| {
            let brush = workspace.tools_mut().brush_mut();
            ui.horizontal_wrapped(|ui| {
                for terrain in set.terrains.keys().map(|name| (path.clone(), name.clone())) {
                    let button = egui::Button::new(labelled(Icon::Paintbrush, &format!("Paint {}", terrain.1)))
                        .stroke((1.0, palette(ui).accent))
                        .selected(brush.terrain.as_ref() == Some(&terrain));
                    if ui
                        .add(button)
                        .accessible_name(format!("Terrain {}", terrain.1))
                        .on_hover_text("Paint with this terrain, whose tiles join up")
                        .clicked()
                    {
                        brush.terrain = Some(terrain);
                        has_chosen = true;
                    }
                }
            });
            TileSheet::show(ui, set, "Tile palette", ui.available_height(), |ui, sheet, response| {
                if let Some(block) = sheet.dragged(response) {
                    let tiles =
                        sheet.tiles_in(block).map(|(slot, tile)| (slot - block.min, path.clone(), tile)).collect();
                    brush.set_stamp(Stamp { size: block.size(), tiles });
                }
                has_chosen |= response.clicked() || response.drag_stopped();
                let in_brush = brush.stamp.tiles.iter().filter(|(_, set, _)| *set == path && brush.terrain.is_none());
                let in_brush: BTreeSet<_> = in_brush.map(|(.., tile)| tile.plain()).collect();
                sheet.mark(ui, |tile| in_brush.contains(&tile));
            });
        });
        if has_chosen {
            let mode = match *workspace.tools().current() {
                Tool::Paint(mode @ (PaintMode::Line | PaintMode::Rectangle | PaintMode::Fill)) => mode,
                _ => PaintMode::Brush,
            };
            start_painting(workspace, mode);
            workspace.tools_mut().show_tileset(path);
        }
    }
}

/// A list to choose from, with room for one button beside it.
fn chooser<T>(
    ui: &mut Ui,
    workspace: &Workspace,
    name: &str,
    (text, picture): (&str, Thumbnail),
    entries: impl FnOnce() -> Vec<PickerEntry<T>>,
) -> Option<T> {
    let size = vec2((ui.available_width() - ROW_HEIGHT - 3.0).max(40.0), ROW_HEIGHT);
    let button = ui.allocate_ui(size, |ui| dropdown(ui, name, text, Some((picture, workspace.sources())))).inner;
    popup(&button.on_hover_text(name), |ui| search_list(ui, workspace.sources(), entries()))
}
