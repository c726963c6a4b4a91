//! The page of a tileset's terrains.

use std::collections::BTreeSet;

use egui::{Key, Response, Ui};
use lucide_icons::Icon;
use weft_engine::draw::{Terrain, TerrainKind};
use weft_engine::prelude::*;

use super::marks;
use super::preset::{self, PresetTrial};
use super::slots::TileSlots;
use crate::document::{ChangeWords, steps};
use crate::flows::assets::short_name;
use crate::painting::CellRect;
use crate::panels::asset_tabs::parts::{OpenAsset, value_row};
use crate::stage::Canvas;
use crate::theme::palette;
use crate::widgets::{described, empty_state, labelled, labelled_button, list_row};
use crate::workspace::Workspace;

/// What the page keeps between frames.
#[derive(Default)]
pub struct TerrainsPage {
    /// The terrain whose marks the image shows.
    current: Option<Name>,
    /// Whether clicks on the image change those marks, and select no tiles.
    is_marking: bool,
    trial: Option<PresetTrial>,
    /// The names of the terrains in the last frame, if there was one.
    known: Option<BTreeSet<Name>>,
}

impl TerrainsPage {
    /// What a click on the image does, unless it selects tiles.
    pub fn advice(&self) -> Option<&'static str> {
        if self.trial.is_some() {
            Some("Click the block's top left tile, or drag the block")
        } else {
            self.is_marking.then_some("Click where the terrain goes on. A right click takes a tile out")
        }
    }

    /// Draws the marks, and takes the clicks that change them.
    pub fn show_on_image(
        &mut self,
        workspace: &mut Workspace,
        (canvas, response): (&Canvas, Option<&Response>),
        asset: OpenAsset<'_>,
        slots: &TileSlots<'_>,
    ) {
        if let Some(trial) = &mut self.trial {
            return trial.show_on_image(canvas, response, slots);
        }
        let Some((name, terrain)) = self.current.as_ref().and_then(|name| slots.set.terrains.get_key_value(name))
        else {
            return;
        };
        marks::paint(canvas, slots, terrain);
        let response = response.filter(|_| self.is_marking);
        if let Some((tile, mask)) = response.and_then(|response| marks::clicked(canvas, response, slots, terrain)) {
            let verb = if mask.is_some() { "mark" } else { "take out" };
            let label = format!("{}: {verb} tile {tile}", asset.part_name(name));
            workspace.edit(&label, |draft| draft.set_terrain_tile(asset.file, name, tile, mask));
        }
    }

    /// Goes to a terrain that is new, and leaves one that is gone.
    fn follow(&mut self, names: BTreeSet<Name>) {
        if let Some(added) = self.known.as_ref().and_then(|known| names.difference(known).next()) {
            self.current = Some(added.clone());
            self.trial = None;
        }
        if self.current.as_ref().is_none_or(|name| !names.contains(name)) {
            self.current = names.first().cloned();
            self.is_marking = false;
        }
        self.known = Some(names);
    }

    /// Draws the page. `selected` is the block of the selected tiles.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        asset: OpenAsset<'_>,
        slots: &TileSlots<'_>,
        selected: Option<CellRect>,
    ) {
        let set = slots.set;
        self.follow(set.terrains.keys().cloned().collect());
        if self.advice().is_some() && asset.takes_key(ui, Key::Escape) {
            self.trial = None;
            self.is_marking = false;
        }
        if let Some(trial) = &mut self.trial {
            if !trial.show(ui, workspace, asset, slots) {
                self.trial = None;
                ui.ctx().request_repaint();
            }
            return;
        }
        ui.horizontal(|ui| {
            let button = labelled_button(ui, Icon::LayoutTemplate, "From a preset");
            let button = button.on_hover_text("Make a terrain of a block of tiles in a common arrangement");
            if let Some(preset) = preset::choose(&button, workspace) {
                self.trial = Some(PresetTrial::new(preset, selected.map_or(IVec2::ZERO, |block| block.min)));
                self.is_marking = false;
            }
            let button = ui.button(labelled(Icon::Plus, "By hand")).accessible_name("Add terrain");
            if button.on_hover_text("Make an empty terrain, and mark its tiles yourself").clicked() {
                preset::ask_new_terrain(
                    workspace,
                    asset,
                    set,
                    Terrain { kind: TerrainKind::Blob, ..Terrain::default() },
                );
            }
        });
        if set.terrains.is_empty() {
            let advice =
                "A terrain's tiles join up as you paint. If yours are in a common arrangement, start from a preset.";
            return empty_state(ui, Icon::Mountain, advice);
        }
        for (name, terrain) in &set.terrains {
            let note = format!("{} {}", terrain.tiles.len(), if terrain.tiles.len() == 1 { "tile" } else { "tiles" });
            if list_row(ui, (Icon::Mountain, palette(ui).weak), name, &note, self.current.as_ref() == Some(name))
                .clicked()
            {
                self.current = Some(name.clone());
            }
        }
        if let Some(current) = self.current.as_ref().and_then(|name| set.terrains.get_key_value(name)) {
            ui.separator();
            self.settings(ui, workspace, asset, current, selected.map(|block| slots.tiles_in(block)));
        }
    }

    fn settings(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        asset: OpenAsset<'_>,
        (name, terrain): (&Name, &Terrain),
        selected: Option<impl Iterator<Item = (IVec2, Tile)>>,
    ) {
        let (file, owner) = (asset.file, asset.part_name(name));
        let doc = "Which neighbours count: the sides (edge), the corners (corner), or both (blob).";
        let kind = value_row(
            ui,
            workspace,
            name,
            &described("kind", TerrainKind::field_type(), doc),
            &terrain.kind.to_value(),
        );
        if let Some(kind) = kind.as_ref().and_then(TerrainKind::from_value) {
            let change = ChangeWords::of_setting(&owner, "kind", &terrain.kind.to_value(), &kind.to_value());
            workspace.edit_value(&format!("Set the kind of {name}"), change, |draft| {
                draft.set_terrain_kind(file, name, kind)
            });
        }
        let mark = egui::Button::new(labelled(Icon::Paintbrush, "Mark sides and corners")).selected(self.is_marking);
        let mark = ui.add(mark).accessible_name(format!("Mark {name}"));
        self.is_marking ^= mark.on_hover_text("Click on each tile where the terrain goes on. Esc ends").clicked();

        const PATCH: &str = "Add the selected tiles as a patch";
        const PATCH_HELP: &str = "For selected tiles that show one filled rectangle of the terrain";
        let patch = ui.add_enabled(selected.is_some() && !self.is_marking, egui::Button::new(PATCH));
        let is_patched = patch.on_hover_text(PATCH_HELP).on_disabled_hover_text(PATCH_HELP).clicked();
        if let Some(selected) = selected.filter(|_| is_patched) {
            let tiles: Vec<_> = selected.collect();
            let slots: BTreeSet<_> = tiles.iter().map(|(slot, _)| slot.to_array()).collect();
            let ends = tiles.first().zip(tiles.last());
            let size = ends.map_or(IVec2::ZERO, |(first, last)| (last.0 - first.0).abs() + 1);
            let goes_on = |from: IVec2, to: IVec2| {
                CellRect::between(from, to).cells().all(|slot| slots.contains(&slot.to_array()))
            };
            let mask =
                |slot: IVec2| Terrain::mask_where(|way| goes_on(slot, slot + way)) & terrain.kind.direction_mask();
            workspace.edit(&format!("{owner}: add a patch of {} by {} tiles", size.x, size.y), |draft| {
                tiles.iter().try_for_each(|(slot, tile)| draft.set_terrain_tile(file, name, *tile, Some(mask(*slot))))
            });
        }
        let delete =
            ui.button(labelled(Icon::Trash2, "Delete the terrain")).accessible_name(format!("Delete terrain {name}"));
        if delete.on_hover_text("Tiles that are painted already stay as they are").clicked() {
            workspace.edit(&format!("{}: delete terrain {name}", short_name(asset.path)), |draft| {
                draft.set_member(file, &steps(["terrains"]), name, None)
            });
        }
    }
}
