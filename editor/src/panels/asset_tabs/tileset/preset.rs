//! Lays a terrain on a block of tiles by a preset. Nothing changes until it is applied.

use egui::{Response, Sense, StrokeKind, Ui, vec2};
use weft_engine::draw::{Terrain, Tileset};
use weft_engine::prelude::*;

use super::marks;
use super::slots::TileSlots;
use crate::flows::assets::short_name;
use crate::painting::{CellRect, TERRAIN_PRESETS, TerrainPreset, sample_of};
use crate::panels::asset_tabs::image_view::{fitted_canvas, paint_pictures, picture, pressed_span};
use crate::panels::asset_tabs::parts::OpenAsset;
use crate::stage::Canvas;
use crate::theme::{palette, stage};
use crate::widgets::{PickerEntry, dropdown, popup, primary_button, row, search_list};
use crate::workspace::{Dialog, UiError, Workspace};

/// A preset that is being tried on the image.
pub struct PresetTrial {
    preset: &'static TerrainPreset,
    /// The top left tile of its block.
    corner: IVec2,
    /// The terrain that it replaces. With none it makes a new one.
    target: Option<Name>,
    /// The corner when the drag in hand began.
    grabbed: Option<IVec2>,
}

/// The list of presets, under a button that was clicked.
pub fn choose(button: &Response, workspace: &Workspace) -> Option<&'static TerrainPreset> {
    popup(button, |ui| {
        ui.set_width(270.0);
        let entries = TERRAIN_PRESETS.iter().map(|preset| PickerEntry::new(preset, preset.name).explained(preset.help));
        search_list(ui, workspace.sources(), entries.collect())
    })
}

/// Asks for the name of a new terrain, makes it of `terrain`, and gives it to the brush.
pub fn ask_new_terrain(workspace: &mut Workspace, asset: OpenAsset<'_>, set: &Tileset, terrain: Terrain) {
    let (path, file) = (asset.path.clone(), asset.file.clone());
    let taken: Vec<_> = set.terrains.keys().cloned().collect();
    let check = move |_: &_, name: &str| {
        if name.is_empty() || taken.contains(&name.into()) { Err(UiError::TerrainName.into()) } else { Ok(()) }
    };
    let create = move |workspace: &mut Workspace, name: &str| {
        let label = format!("{}: add terrain {name}", short_name(&path));
        workspace.try_edit(&label, |draft| draft.set_terrain(&file, name, &terrain))?;
        workspace.tools_mut().choose_terrain(&path, name);
        Ok(())
    };
    let dialog =
        Dialog::new("New terrain", "Tiles that join up as they are painted.").name("", check).answer("Create", create);
    workspace.shell_mut().open_dialog(dialog);
}

impl PresetTrial {
    /// Starts with the block's top left tile at `corner`.
    pub fn new(preset: &'static TerrainPreset, corner: IVec2) -> Self {
        Self { preset, corner, target: None, grabbed: None }
    }

    /// The preset that is being tried.
    pub fn preset(&self) -> &'static TerrainPreset {
        self.preset
    }

    /// The terrain that the block would be.
    pub fn terrain(&self) -> Terrain {
        self.preset.terrain_at(self.corner)
    }

    /// What to say if the image is too small for the block.
    pub fn misfit(&self, slots: &TileSlots<'_>) -> Option<String> {
        let (size, has) = (self.preset.size(), slots.in_image);
        size.cmpgt(has).any().then(|| {
            format!("This preset needs {} by {} tiles, and the image has {} by {}.", size.x, size.y, has.x, has.y)
        })
    }

    fn block(&self) -> CellRect {
        CellRect::sized(self.corner, self.preset.size())
    }

    fn keep_within(&mut self, slots: &TileSlots<'_>) {
        self.corner = self.corner.min(slots.in_image - self.preset.size()).max(IVec2::ZERO);
    }

    /// Draws the block on the image. A click puts its top left tile there, and a drag moves it.
    pub fn show_on_image(&mut self, canvas: &Canvas, response: Option<&Response>, slots: &TileSlots<'_>) {
        match response.and_then(|response| Some((response.clicked(), pressed_span(response)?))) {
            Some((is_click, (origin, pointer))) => {
                let [from, to] = [origin, pointer].map(|point| slots.grid.cell_at(canvas, point));
                let before = *self.grabbed.get_or_insert(self.corner);
                let is_inside = CellRect::sized(before, self.preset.size()).contains(from);
                self.corner = if is_inside && !is_click { before + to - from } else { to };
            }
            None => self.grabbed = None,
        }
        self.keep_within(slots);
        marks::paint(canvas, slots, &self.preset.terrain_at(self.corner));
        canvas.painter.rect_stroke(
            slots.grid.block_rect(canvas, self.block()),
            0.0,
            (2.0, stage::SELECTED),
            StrokeKind::Outside,
        );
    }

    /// Draws the page with a painted sample. Returns whether the trial goes on.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        asset: OpenAsset<'_>,
        slots: &TileSlots<'_>,
    ) -> bool {
        let set = slots.set;
        self.target.take_if(|name| !set.terrains.contains_key(name));
        row(ui, "preset", None, |ui| {
            let button = dropdown(ui, "Preset", self.preset.name, None).on_hover_text(self.preset.help);
            self.preset = choose(&button, workspace).unwrap_or(self.preset);
        });
        row(ui, "for", None, |ui| {
            const NEW: &str = "A new terrain";
            let button = dropdown(ui, "Terrain of the preset", self.target.as_deref().unwrap_or(NEW), None);
            let target = popup(&button, |ui| {
                let old = set
                    .terrains
                    .keys()
                    .map(|name| PickerEntry::new(Some(name.clone()), name.as_str()).noted("replace"));
                search_list(ui, workspace.sources(), std::iter::once(PickerEntry::new(None, NEW)).chain(old).collect())
            });
            self.target = target.unwrap_or(self.target.take());
        });
        self.keep_within(slots);
        let (terrain, misfit) = (self.terrain(), self.misfit(slots));
        let fits = misfit.is_none();
        if let Some(text) = misfit {
            ui.colored_label(palette(ui).warning, text);
        } else {
            paint_sample(ui, set, &terrain);
            ui.weak("If the edges do not join up here, move the block or try another preset.");
        }
        let buttons = ui.horizontal(|ui| {
            let apply =
                ui.add_enabled_ui(fits, |ui| primary_button(ui, "Apply")).inner.accessible_name("Apply the preset");
            let cancel = ui.button("Cancel").accessible_name("Cancel the preset");
            (
                apply.on_hover_text("Mark the block's tiles as the terrain").clicked(),
                cancel.on_hover_text("Cancel   Esc").clicked(),
            )
        });
        let (is_applied, is_cancelled) = buttons.inner;
        match &self.target {
            _ if !is_applied => return !is_cancelled,
            Some(name) => {
                let label = format!("{}: lay out as {}", asset.part_name(name), self.preset.name);
                if workspace.edit(&label, |draft| draft.set_terrain(asset.file, name, &terrain)).is_some() {
                    workspace.tools_mut().choose_terrain(asset.path, name);
                }
            }
            // The trial ends once the terrain is there, so that a cancelled dialog leads back to it.
            None => ask_new_terrain(workspace, asset, set, terrain),
        }
        self.target.is_none()
    }
}

/// Shows what painting with the terrain would give.
fn paint_sample(ui: &mut Ui, set: &Tileset, terrain: &Terrain) {
    let cells = sample_of(set, terrain);
    let (min, max) = cells.bounds().unwrap_or_default();
    let side = set.layout.tile_size;
    let bounds = Rect { min: min.as_vec2() * side, max: (max + 1).as_vec2() * side };
    let width = ui.available_width();
    let (rect, response) = ui.allocate_exact_size(vec2(width, width * 0.62), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Painted sample"));
    let canvas = fitted_canvas(ui, rect, bounds);
    let item = |(cell, tile): (IVec2, Tile)| {
        let (image, source) = set.picture(tile)?;
        Some(picture(image, source, Rect { min: cell.as_vec2() * side, max: (cell + 1).as_vec2() * side }))
    };
    paint_pictures(ui, &canvas, cells.iter().filter_map(item));
}
