//! The tile palette: which layer is painted, and with what.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Ui, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::actions::tiles::{NEW_LAYER, start_painting};
use crate::document::{EditScope, EditSubject, Model, SymbolKind};
use crate::painting::{PaintMode, Stamp};
use crate::theme::ROW_HEIGHT;
use crate::widgets::{
    PickerEntry, Thumbnail, TileSheet, dropdown, empty_state, icon_button, labelled, popup, search_list, toolbar,
};
use crate::workspace::{Tool, Workspace};

/// The Tiles tab.
#[derive(Default)]
pub struct TilesPanel {
    /// The tileset that is shown, with the revision of the selection that it was chosen for.
    chosen: Option<(Name, u64)>,
    /// A scope's last layer in a model. It is cached, since finding it visits every entity.
    last_layer: Option<(Arc<Model>, EditScope, Option<EditSubject>)>,
}

impl TilesPanel {
    fn last_layer(&mut self, model: &Arc<Model>, scope: EditScope) -> Option<EditSubject> {
        self.last_layer.take_if(|(of, within, _)| !Arc::ptr_eq(of, model) || *within != scope);
        let find = || (model.clone(), scope.clone(), model.tile_layers(&scope).pop());
        self.last_layer.get_or_insert_with(find).2.clone()
    }

    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let model = workspace.model();
        let layer = workspace.tile_layer();
        let layer = layer.or_else(|| {
            let last = self.last_layer(&model, workspace.scope())?;
            Some((last.clone(), model.tile_layer(&last)?))
        });
        let of_layer = layer.iter().flat_map(|(_, layer)| &layer.tilesets).filter_map(|path| path.0.as_ref());
        let inspected = workspace
            .selection()
            .inspected()
            .into_iter()
            .filter(|symbol| symbol.kind == SymbolKind::Asset)
            .map(|asset| &asset.name);
        let fresh = self
            .chosen
            .iter()
            .filter(|(_, revision)| *revision == workspace.selection().revision())
            .map(|(path, _)| path);
        let candidates = fresh.chain(inspected).chain(of_layer);
        let candidates = candidates.chain(self.chosen.iter().map(|(path, _)| path)).chain(model.tilesets());
        let Some((path, set)) = candidates.into_iter().find_map(|path| Some((path.clone(), model.tileset(path)?)))
        else {
            let advice =
                "Drop a sheet of tiles on this window, then press Make a tileset. Or drop a Tiled or LDtk file.";
            return empty_state(ui, Icon::LayoutGrid, advice);
        };
        self.chosen = Some((path.clone(), workspace.selection().revision()));
        toolbar(ui, |ui| {
            let shown = layer.as_ref().map_or("No layer".into(), |(subject, _)| model.label(subject));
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
            let short =
                |path: &Name| path.rsplit('/').next().unwrap_or(path).trim_end_matches(".tileset.json").to_owned();
            let sets = || {
                model
                    .tilesets()
                    .map(|path| PickerEntry::new(path.clone(), short(path)).pictured(Thumbnail::Asset(path.clone())))
                    .collect()
            };
            if let Some(path) =
                chooser(ui, workspace, "Tileset", (&short(&path), Thumbnail::Icon(Icon::LayoutGrid)), sets)
            {
                self.chosen = Some((path, workspace.selection().revision()));
            }
            if icon_button(ui, Icon::Pencil, "Edit the tileset").clicked() {
                workspace.inspect(SymbolKind::Asset.named(&path));
            }
        });
        let mut has_chosen = false;
        egui::Frame::NONE.inner_margin(6).show(ui, |ui| {
            let brush = workspace.tools_mut().brush_mut();
            ui.horizontal_wrapped(|ui| {
                for terrain in set.terrains.keys().map(|name| (path.clone(), name.clone())) {
                    let button = egui::Button::new(labelled(Icon::Mountain, &terrain.1))
                        .selected(brush.terrain.as_ref() == Some(&terrain));
                    if ui
                        .add(button)
                        .accessible_name(format!("Terrain {}", terrain.1))
                        .on_hover_text("Paint tiles that join up")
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
            self.chosen = Some((path, workspace.selection().revision()));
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
