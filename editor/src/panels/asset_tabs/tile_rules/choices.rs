//! The tiles and stamps that a rule places, and the tileset to pick them from.

use egui::{Popup, PopupCloseBehavior, RectAlign, Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::draw::Tileset;
use weft_engine::prelude::IVec2;
use weft_engine::tiling::{RuleChoice, TileRule};

use super::open_rules::OpenRules;
use crate::painting::{CellRect, Stamp};
use crate::theme::{palette, stage};
use crate::widgets::{TileSheet, labelled, labelled_button, paint_stamp, primary_button};
use crate::workspace::Workspace;

const CHOICE_SIDE: f32 = 34.0;
const PICKER_SIZE: egui::Vec2 = vec2(400.0, 260.0);

/// What the editor of a rule's tiles keeps between frames.
#[derive(Default)]
pub struct ChoicesEditor {
    /// The block that is being dragged over.
    dragged: Option<CellRect>,
    /// A block gives a choice for each of its tiles, and not one stamp.
    splits_blocks: bool,
}

impl ChoicesEditor {
    /// Draws the editor.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, open: &OpenRules<'_>, rule: &TileRule) {
        let Some(set) = open.tileset.as_ref().and_then(|path| open.asset.model.tileset(path)) else {
            ui.weak("Choose the rules' tileset first, under the list.");
            return;
        };
        let pick = labelled_button(ui, Icon::LayoutGrid, "Pick tiles")
            .on_hover_text("Choose the tiles or stamps, of which the rule places one at random");
        // It opens towards the list, so that the preview stays in sight.
        Popup::menu(&pick)
            .anchor(pick.rect.with_max_x(ui.max_rect().right()))
            .align(RectAlign::BOTTOM_END)
            .align_alternatives(&[RectAlign::TOP_END])
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| self.picker(ui, workspace, (open, rule), set).inspect(|()| ui.close()));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            for index in 0..rule.choices.len() {
                choice_button(ui, workspace, (open, rule), index);
            }
            if rule.choices.is_empty() {
                ui.colored_label(palette(ui).warning, "It has no tile to place yet.");
            }
        });
    }

    /// Returns something once the designer is done.
    fn picker(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        (open, rule): (&OpenRules<'_>, &TileRule),
        set: &Tileset,
    ) -> Option<()> {
        ui.set_width(PICKER_SIZE.x);
        ui.weak("Click a tile to add it or take it out. Drag over several for a stamp.");
        TileSheet::show(ui, set, "Tiles for the rule", PICKER_SIZE.y, |ui, sheet, response| {
            sheet.mark(ui, |tile| {
                rule.choices.iter().flat_map(|choice| &choice.tiles).any(|(_, its)| its.plain() == tile)
            });
            let Some(block) = sheet.dragged(response).or(self.dragged.take().filter(|_| response.drag_stopped()))
            else {
                return;
            };
            let block = CellRect::sized(block.min, block.size().min(IVec2::splat(RuleChoice::MAX_SIDE)));
            if response.dragged() {
                let area = sheet.slot_rect(block.min).union(sheet.slot_rect(block.max));
                ui.painter().rect_stroke(area, 0.0, (2.0, stage::HANDLE), egui::StrokeKind::Inside);
                self.dragged = Some(block);
            } else if !ui.input(|input| input.pointer.any_down()) {
                let tiles: Vec<_> = sheet.tiles_in(block).map(|(slot, tile)| (slot - block.min, tile)).collect();
                let picked = match self.splits_blocks || tiles.is_empty() {
                    true => tiles.into_iter().map(|(_, tile)| RuleChoice::single(tile)).collect(),
                    false => vec![RuleChoice { tiles, covers: false }],
                };
                open.change_rule(workspace, "pick the tiles", rule, |rule| toggle(&mut rule.choices, picked));
            }
        });
        ui.horizontal(|ui| {
            let is_done = primary_button(ui, "Done").on_hover_text("Close the tileset   Esc").clicked();
            ui.checkbox(&mut self.splits_blocks, "A drag adds each tile on its own");
            is_done.then_some(())
        })
        .inner
    }
}

/// Adds the `picked` choices, or takes them out if all of them are there.
fn toggle(choices: &mut Vec<RuleChoice>, mut picked: Vec<RuleChoice>) {
    let is_in = |list: &[RuleChoice], choice: &RuleChoice| list.iter().any(|other| other.tiles == choice.tiles);
    if picked.iter().all(|choice| is_in(choices, choice)) {
        choices.retain(|choice| !is_in(&picked, choice));
    } else {
        picked.retain(|choice| !is_in(choices, choice));
        choices.append(&mut picked);
    }
}

fn choice_button(ui: &mut Ui, workspace: &mut Workspace, (open, rule): (&OpenRules<'_>, &TileRule), index: usize) {
    let choice = &rule.choices[index];
    let (rect, response) = ui.allocate_exact_size(vec2(CHOICE_SIDE, CHOICE_SIDE), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Choice {}", index + 1)));
    paint_stamp(ui, open.asset.model, &open.stamp(choice), rect.shrink(1.0));
    if response.hovered() {
        ui.painter().rect_stroke(rect, 2.0, (1.0, palette(ui).accent), egui::StrokeKind::Inside);
    }
    Popup::menu(&response.on_hover_text("Click to remove, repeat or mirror it")).show(|ui| {
        let item = |ui: &mut Ui, icon, text: &str| ui.button(labelled(icon, text)).accessible_name(text).clicked();
        let mut choices = rule.choices.clone();
        if item(ui, Icon::Trash2, "Remove the choice") {
            choices.remove(index);
        }
        if item(ui, Icon::CopyPlus, "Make it likelier") {
            choices.insert(index, choice.clone());
        }
        let turns = [
            (Icon::FlipHorizontal2, "Flip it across", Stamp::flip_x as fn(&mut Stamp)),
            (Icon::FlipVertical2, "Flip it down", Stamp::flip_y),
            (Icon::RotateCw, "Turn it", Stamp::rotate_clockwise),
        ];
        for (icon, text, turn) in turns {
            if item(ui, icon, text) {
                let mut stamp = open.stamp(choice);
                turn(&mut stamp);
                choices[index].tiles = stamp.tiles.into_iter().map(|(slot, _, tile)| (slot, tile)).collect();
            }
        }
        let mut covers = choice.covers;
        if (rule.settings.stack || covers) && ui.checkbox(&mut covers, "It hides what later rules place").changed() {
            choices[index].covers = covers;
        }
        if choices != rule.choices {
            open.change_rule(workspace, "change the tiles", rule, |rule| rule.choices = choices);
        }
    });
}
