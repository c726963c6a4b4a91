//! The terrains of a tileset, and the marks on its sheet that show in which directions each tile connects.

use egui::{Response, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::draw::{Terrain, TerrainKind, Tileset};
use weft_engine::prelude::*;

use super::TilesetEditor;
use crate::document::steps;
use crate::painting::CellRect;
use crate::panels::inspector::rows::plain_row;
use crate::theme::stage;
use crate::widgets::{TileSheet, described, icon_button, icon_toggle, labelled_button, section};
use crate::workspace::{Dialog, UiError, Workspace};

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, file: &Name, set: &Tileset, editor: &mut TilesetEditor) {
    for (name, terrain) in &set.terrains {
        let mut is_removed = false;
        let mut is_toggled = false;
        let is_marked = editor.terrain.as_ref() == Some(name);
        let tools = |ui: &mut Ui| {
            is_removed = icon_button(ui, Icon::Trash2, &format!("Delete terrain {name}")).clicked();
            is_toggled = icon_toggle(ui, Icon::Paintbrush, &format!("Mark {name}"), is_marked)
                .on_hover_text("Mark its tiles on the sheet")
                .clicked();
        };
        section(ui, &format!("Terrain {name}"), true, tools, |ui| {
            let kind = described("kind", TerrainKind::field_type(), "Which neighbours count: sides, corners, or both.");
            if let Some(kind) = plain_row(ui, workspace, name, &kind, &terrain.kind.to_value())
                .as_ref()
                .and_then(TerrainKind::from_value)
            {
                workspace.edit("Set a terrain's kind", |draft| draft.set_terrain_kind(file, name, kind));
            }
            let button =
                ui.add_enabled(!editor.tiles.is_empty(), egui::Button::new("Add the selected tiles as a patch"));
            if button.on_hover_text("For tiles that show one filled rectangle of the terrain").clicked() {
                let is_selected = |slot: IVec2| editor.tiles.iter().any(|(other, _)| *other == slot);
                let directions = |slot: IVec2| {
                    Terrain::mask_where(|direction| CellRect::between(slot, slot + direction).cells().all(is_selected))
                        & terrain.kind.direction_mask()
                };
                workspace.edit("Mark a terrain", |draft| {
                    editor
                        .tiles
                        .iter()
                        .try_for_each(|(slot, tile)| draft.set_terrain_tile(file, name, *tile, Some(directions(*slot))))
                });
                editor.patched = Some(name.clone());
            }
        });
        if is_toggled {
            editor.terrain = (!is_marked).then(|| name.clone());
        }
        if is_removed {
            workspace.edit("Delete a terrain", |draft| draft.set_member(file, &steps(["terrains"]), name, None));
        }
    }
    editor.terrain.take_if(|name| !set.terrains.contains_key(name));
    if labelled_button(ui, Icon::Plus, "Add terrain").clicked() {
        let file = file.clone();
        let taken: Vec<_> = set.terrains.keys().cloned().collect();
        let check = move |_: &_, name: &str| {
            if name.is_empty() || taken.contains(&name.into()) { Err(UiError::TerrainName.into()) } else { Ok(()) }
        };
        let create = move |workspace: &mut Workspace, name: &str| {
            workspace.try_edit("Add a terrain", |draft| draft.set_terrain_kind(&file, name, TerrainKind::Blob))
        };
        let dialog = Dialog::new("New terrain", "Tiles that join up as they are painted.")
            .name("", check)
            .answer("Create", create);
        workspace.shell_mut().open_dialog(dialog);
    }
}

/// Shows each tile as three by three parts, which a click turns on or off.
pub(super) fn mark(
    ui: &Ui,
    workspace: &mut Workspace,
    file: &str,
    (name, terrain): (&Name, &Terrain),
    sheet: &TileSheet<'_>,
    response: &Response,
) {
    paint_marks(ui, terrain, sheet);
    if !response.clicked() && !response.secondary_clicked() {
        return;
    }
    let Some(pointer) = response.interact_pointer_pos() else { return };
    let slot = sheet.slot_at(pointer);
    if let Some(tile) = sheet.tile(slot) {
        let clicked = Terrain::mask_where(|direction| part(sheet, slot, direction).contains(pointer))
            & terrain.kind.direction_mask();
        let directions = response.clicked().then(|| terrain.tiles.get(&tile).unwrap_or(&0) ^ clicked);
        workspace.edit("Mark a terrain", |draft| draft.set_terrain_tile(file, name, tile, directions));
    }
}

pub(super) fn paint_marks(ui: &Ui, terrain: &Terrain, sheet: &TileSheet<'_>) {
    for (slot, directions) in sheet.visible_tiles(ui).filter_map(|(slot, tile)| Some((slot, terrain.tiles.get(&tile)?)))
    {
        let marked = Terrain::DIRECTIONS
            .iter()
            .enumerate()
            .filter(|(bit, _)| directions >> bit & 1 == 1)
            .map(|(_, (_, direction))| *direction);
        for direction in marked.chain([IVec2::ZERO]) {
            ui.painter().rect_filled(part(sheet, slot, direction).shrink(0.5), 0.0, stage::LINK.gamma_multiply(0.65));
        }
    }
}

fn part(sheet: &TileSheet<'_>, slot: IVec2, direction: IVec2) -> egui::Rect {
    let rect = sheet.slot_rect(slot);
    egui::Rect::from_center_size(
        rect.center() + vec2(direction.x as f32, direction.y as f32) * rect.size() / 3.0,
        rect.size() / 3.0,
    )
}
