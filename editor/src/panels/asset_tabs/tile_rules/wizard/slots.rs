//! The template in which the designer clicks a tile for each named slot.

use egui::{Rect, Response, Sense, StrokeKind, Ui, vec2};
use weft_engine::draw::Terrain;
use weft_engine::prelude::{IVec2, Name};

use crate::document::Model;
use crate::painting::{CellRect, SlotTemplate, Stamp, TEMPLATE_SLOTS};
use crate::panels::asset_tabs::image_view::{highlight, pressed_span};
use crate::panels::asset_tabs::tileset::TileSlots;
use crate::stage::Canvas;
use crate::theme::{palette, stage};
use crate::widgets::paint_stamp;

const SLOT_SIDE: f32 = 34.0;

/// The slots that are being filled.
#[derive(Default)]
pub struct SlotForm {
    pub template: SlotTemplate,
    /// The slot that the next tile goes into. There is none once the last is filled.
    current: Option<usize>,
    /// The block of tiles that is being dragged over.
    dragged: Option<CellRect>,
}

impl SlotForm {
    /// A form that asks for its first slot.
    pub fn new() -> Self {
        Self { current: Some(0), ..Self::default() }
    }

    /// What to do next.
    pub fn advice(&self) -> String {
        match self.current {
            Some(index) => format!("Click the tile for the {}, or drag over a whole box", TEMPLATE_SLOTS[index].name),
            None => "Click a slot to give it another tile".into(),
        }
    }

    /// Draws the slots.
    pub fn show(&mut self, ui: &mut Ui, model: &Model, tileset: &Name) {
        let (whole, _) = ui.allocate_exact_size(vec2(6.0, 4.0) * SLOT_SIDE + vec2(12.0, 6.0), Sense::hover());
        for (index, slot) in TEMPLATE_SLOTS.iter().enumerate() {
            // Gaps set the box, the thin lines and the inner corners apart.
            let gaps = (slot.place - 2).clamp(IVec2::ZERO, IVec2::splat(2)).as_vec2() * 6.0;
            let corner = slot.place.as_vec2() * SLOT_SIDE + gaps;
            let rect =
                Rect::from_min_size(whole.min + vec2(corner.x, corner.y), vec2(SLOT_SIDE, SLOT_SIDE)).shrink(1.0);
            let response = ui.interact(rect, ui.make_persistent_id(slot.name), Sense::click());
            let is_current = self.current == Some(index);
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Button, true, is_current, format!("Slot for the {}", slot.name))
            });
            match self.template.tile(index) {
                Some(tile) => {
                    let stamp = Stamp {
                        size: IVec2::ONE,
                        tiles: vec![(IVec2::ZERO, tileset.clone(), tile)],
                        ..Stamp::default()
                    };
                    paint_stamp(ui, model, &stamp, rect);
                }
                None => paint_shape(ui, rect, slot.open),
            }
            if is_current || response.hovered() {
                ui.painter().rect_stroke(
                    rect,
                    2.0,
                    (if is_current { 2.0 } else { 1.0 }, palette(ui).accent),
                    StrokeKind::Inside,
                );
            }
            if response.secondary_clicked() {
                self.template.tiles[index] = None;
            }
            if response.on_hover_text(format!("The {}. Right-click to empty it", slot.name)).clicked() {
                self.current = Some(index);
            }
        }
        let [across, down] = &mut self.template.mirrors;
        ui.checkbox(across, "Mirror left and right")
            .on_hover_text("An empty slot takes the tile across from it, mirrored");
        ui.checkbox(down, "Mirror top and bottom")
            .on_hover_text("An empty slot takes the tile across from it, mirrored");
    }

    /// Marks the chosen tiles on the image. A click fills the current slot, and a drag fills a block of slots.
    pub fn show_on_image(&mut self, canvas: &Canvas, response: Option<&Response>, slots: &TileSlots<'_>) {
        for slot in self.template.tiles.iter().filter_map(|tile| slots.slot_of((*tile)?)) {
            highlight(canvas, slots.grid.rect(canvas, slot), stage::SELECTED);
        }
        let Some(response) = response else { return };
        let span = pressed_span(response).filter(|(origin, _)| slots.grid.covers(canvas, *origin));
        let block =
            span.map(|(from, to)| CellRect::between(slots.grid.cell_at(canvas, from), slots.grid.cell_at(canvas, to)));
        let Some(block) = block.or(self.dragged.take().filter(|_| response.drag_stopped())) else { return };
        if response.dragged() {
            highlight(canvas, slots.grid.block_rect(canvas, block), stage::HANDLE);
            self.dragged = Some(block);
        } else if !response.ctx.input(|input| input.pointer.any_down()) {
            self.fill(block, slots);
            response.ctx.request_repaint();
        }
    }

    fn fill(&mut self, block: CellRect, slots: &TileSlots<'_>) {
        let first = match (block.size().min_element(), self.current) {
            (3.., _) => IVec2::ZERO,
            (_, Some(index)) => TEMPLATE_SLOTS[index].place,
            (_, None) => return,
        };
        for (index, slot) in TEMPLATE_SLOTS.iter().enumerate() {
            let cell = block.min + slot.place - first;
            if block.contains(cell) {
                self.template.tiles[index] = slots.tile(cell);
            }
        }
        let later = self.current.unwrap_or(0)..TEMPLATE_SLOTS.len();
        self.current = later.into_iter().find(|index| self.template.tile(*index).is_none());
    }
}

/// Draws the part of a shape that a slot stands for.
fn paint_shape(ui: &Ui, rect: Rect, open: u8) {
    const MARGIN: f32 = 8.0;
    ui.painter().rect_filled(rect, 2.0, stage::BACKDROP);
    ui.painter().rect_filled(rect, 2.0, stage::MARKER.gamma_multiply(0.45));
    for (_, (_, step)) in Terrain::DIRECTIONS.iter().enumerate().filter(|(bit, _)| open >> bit & 1 == 1) {
        let shifted = rect.translate(vec2(step.x as f32, step.y as f32) * (rect.width() - MARGIN));
        ui.painter().rect_filled(shifted.intersect(rect), 0.0, stage::BACKDROP);
    }
}
