//! The tile palette: which layer is painted, and with what.

mod stamps;
mod values;

use std::collections::BTreeSet;

use egui::{ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::draw::Tileset;
use weft_engine::prelude::{AssetKind, Name};

use crate::actions::tiles::{EDIT_RULES, KEEP_STAMP, NEW_LAYER, NEW_LAYER_BY_RULE, resume_painting};
use crate::document::{EditSubject, Model};
use crate::flows::{assets, tiling};
use crate::painting::Stamp;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{
    PickerEntry, Thumbnail, TileSheet, dropdown, empty_state, icon_button, labelled, popup, primary_button,
    search_list, toolbar,
};
use crate::workspace::Workspace;

/// The room that values and stamps leave to the tileset, where the panel has it.
const MIN_SHEET_HEIGHT: f32 = 110.0;

/// The Tiles tab.
#[derive(Default)]
pub struct TilesPanel {
    /// The revision of the selection when the panel was last drawn.
    revision: u64,
    values: values::ValuePalette,
    stamps: stamps::KeptStamps,
}

impl TilesPanel {
    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let model = workspace.model();
        if std::mem::replace(&mut self.revision, workspace.selection().revision()) != self.revision
            && let Some(asset) = workspace.selection().inspected().filter(|asset| model.tileset(&asset.name).is_some())
        {
            let path = asset.name.clone();
            workspace.tools_mut().show_tileset(path);
        }
        let shown = workspace.tools().tileset(&model);
        let Some((path, set)) = shown.and_then(|path| Some((path.clone(), model.tileset(&path)?))) else {
            return no_tileset(ui, workspace);
        };
        toolbar(ui, |ui| layer_row(ui, workspace));
        let source = workspace.brush_source();
        if source.is_some() || model.kept_stamps().next().is_some() {
            let height = (ui.available_height() - MIN_SHEET_HEIGHT).max(ui.available_height() / 2.0);
            ScrollArea::vertical().id_salt("values").max_height(height).auto_shrink([false, true]).show(ui, |ui| {
                if let Some(source) = &source {
                    self.values.show(ui, workspace, source);
                }
                egui::Frame::NONE
                    .inner_margin(egui::Margin::symmetric(6, 0))
                    .show(ui, |ui| self.stamps.show(ui, workspace));
            });
        }
        toolbar(ui, |ui| tileset_row(ui, workspace, &path));
        if egui::Frame::NONE.inner_margin(6).show(ui, |ui| tiles(ui, workspace, &path, set)).inner {
            let paints_values = workspace.tools().brush().paints_values();
            tiling::switch_brush(workspace, paints_values);
            resume_painting(workspace);
            workspace.tools_mut().show_tileset(path);
        }
    }
}

/// Tells how to get a tileset, and offers the project's images.
fn no_tileset(ui: &mut Ui, workspace: &mut Workspace) {
    let model = workspace.model();
    let is_image =
        |path: &&Name| path.starts_with("assets/") && AssetKind::Image.accepts(path) && !assets::has_tab(path);
    let mut images = model.assets().keys().filter(is_image).peekable();
    if images.peek().is_none() {
        let advice = "Drop a sheet of tiles on this window, then press Make a tileset. Or drop a Tiled or LDtk file.";
        return empty_state(ui, Icon::LayoutGrid, advice);
    }
    empty_state(ui, Icon::LayoutGrid, "Painting needs a tileset. Make one of an image, or drop a Tiled or LDtk file.");
    let button = ui.vertical_centered(|ui| primary_button(ui, "Make a tileset…")).inner;
    let button = button.accessible_name("Choose an image for a tileset").on_hover_text("Cut an image into tiles");
    let entry = |path: &Name| {
        PickerEntry::new(path.clone(), path.trim_start_matches("assets/")).pictured(Thumbnail::Asset(path.clone()))
    };
    if let Some(image) = popup(&button, |ui| search_list(ui, workspace.sources(), images.map(entry).collect())) {
        assets::make_tileset(workspace, &image);
    }
}

fn layer_row(ui: &mut Ui, workspace: &mut Workspace) {
    let (model, scope) = (workspace.model(), workspace.scope());
    let layer = workspace.brush_layer().map(|(subject, _)| subject);
    let shown = layer.as_ref().map_or("No layer yet".into(), |subject| model.label(subject));
    let has_rules = EDIT_RULES.is_enabled(workspace);
    let layers = || {
        let sources = model.source_layers(&scope);
        let entry = |layer: EditSubject| {
            let note = match model.layer_by_rule(&layer) {
                Some(_) => "by rule",
                None if sources.iter().any(|source| source.subject == layer) => "source",
                None => "",
            };
            PickerEntry::new(layer.clone(), model.label(&layer)).noted(note)
        };
        model.tile_layers(&scope).into_iter().rev().map(entry).collect()
    };
    let button_count = 2 + u8::from(has_rules);
    if let Some(layer) = chooser(ui, workspace, ("Tile layer", button_count), (&shown, Icon::Layers), layers) {
        workspace.select([layer]);
    }
    if has_rules {
        EDIT_RULES.button(ui, workspace);
    }
    NEW_LAYER_BY_RULE.button(ui, workspace);
    NEW_LAYER.button(ui, workspace);
}

fn tileset_row(ui: &mut Ui, workspace: &mut Workspace, path: &Name) {
    let model = workspace.model();
    let sets = || assets::tileset_entries(&model);
    if let Some(path) = chooser(ui, workspace, ("Tileset", 2), (assets::short_name(path), Icon::LayoutGrid), sets) {
        workspace.tools_mut().show_tileset(path);
    }
    if icon_button(ui, Icon::Pencil, "Edit the tileset").clicked() {
        assets::open(workspace, path);
    }
    KEEP_STAMP.button(ui, workspace);
}

/// The terrains and the tiles of a tileset. Returns whether the brush has got any of them.
fn tiles(ui: &mut Ui, workspace: &mut Workspace, path: &Name, set: &Tileset) -> bool {
    let are_values = is_of_values(&workspace.model(), workspace, path);
    let brush = workspace.tools_mut().brush_mut();
    let mut has_chosen = false;
    if !set.terrains.is_empty() {
        ui.horizontal_wrapped(|ui| {
            for name in set.terrains.keys() {
                let button = egui::Button::new(labelled(Icon::Paintbrush, &format!("Paint {name}")))
                    .stroke((1.0, palette(ui).accent))
                    .selected(brush.terrain == Some((path.clone(), name.clone())));
                let button = ui.add(button).accessible_name(format!("Terrain {name}"));
                if button.on_hover_text("Paint with this terrain, whose tiles join up").clicked() {
                    brush.set_terrain(path, name);
                    has_chosen = true;
                }
            }
        });
    }
    TileSheet::show(ui, set, "Tile palette", ui.available_height(), |ui, sheet, response| {
        if let Some(block) = sheet.dragged(response) {
            let tiles = sheet.tiles_in(block).map(|(slot, tile)| (slot - block.min, path.clone(), tile)).collect();
            brush.set_stamp(Stamp { size: block.size(), tiles, are_values, ..Stamp::default() });
        }
        has_chosen |= response.clicked() || response.drag_stopped();
        let is_shown = brush.terrain.is_none() && brush.stamp.are_values == are_values;
        let in_brush = brush.stamp.tiles.iter().filter(|(_, set, _)| set == path && is_shown);
        let in_brush: BTreeSet<_> = in_brush.map(|(.., tile)| tile.plain()).collect();
        sheet.mark(ui, |tile| in_brush.contains(&tile));
    });
    has_chosen
}

/// Whether a tileset holds the values of the brush's source, and no rule's art.
fn is_of_values(model: &Model, workspace: &Workspace, path: &Name) -> bool {
    workspace.brush_source().is_some_and(|source| {
        source.holds_only_values
            && model.tilesets_of(&source.subject).contains(path)
            && source.readers.iter().all(|reader| model.ruled_tileset(&reader.subject).as_ref() != Some(path))
    })
}

/// A list to choose from, with room for some buttons beside it.
fn chooser<T>(
    ui: &mut Ui,
    workspace: &Workspace,
    (name, button_count): (&str, u8),
    (text, icon): (&str, Icon),
    entries: impl FnOnce() -> Vec<PickerEntry<T>>,
) -> Option<T> {
    let size = vec2((ui.available_width() - (ROW_HEIGHT + 3.0) * f32::from(button_count)).max(40.0), ROW_HEIGHT);
    let picture = Some((Thumbnail::Icon(icon), workspace.sources()));
    let button = ui.allocate_ui(size, |ui| dropdown(ui, name, text, picture)).inner;
    popup(&button.on_hover_text(format!("{name}: {text}")), |ui| search_list(ui, workspace.sources(), entries()))
}
