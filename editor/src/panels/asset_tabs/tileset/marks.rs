//! The marks on a tileset's image that show in which directions a terrain goes on from each tile.

use egui::{Rect, Response, vec2};
use weft_engine::draw::{Terrain, TerrainKind};
use weft_engine::prelude::{IVec2, Tile};

use super::slots::TileSlots;
use crate::stage::Canvas;
use crate::theme::stage;

/// Shows each tile of the terrain as three by three parts, of which those are filled where it goes on.
pub fn paint(canvas: &Canvas, slots: &TileSlots<'_>, terrain: &Terrain) {
    for (tile, mask) in &terrain.tiles {
        let Some(rect) = slots.slot_of(*tile).map(|slot| slots.grid.rect(canvas, slot)) else { continue };
        if !canvas.rect.intersects(rect) {
            continue;
        }
        let directions = Terrain::DIRECTIONS.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
        // The middle of a corner tile is in the terrain only by its corners. A dot says that the tile belongs to it.
        let inset = if terrain.kind == TerrainKind::Corner { rect.width() / 8.0 } else { 0.5 };
        let parts = directions.map(|(_, (_, direction))| part(rect, *direction).shrink(0.5));
        for filled in parts.chain([part(rect, IVec2::ZERO).shrink(inset)]) {
            canvas.painter.rect_filled(filled, 0.0, stage::LINK.gamma_multiply(0.45));
        }
    }
}

/// The tile that was clicked, with its mask after the clicked part is switched. A right click gives no mask.
pub fn clicked(
    canvas: &Canvas,
    response: &Response,
    slots: &TileSlots<'_>,
    terrain: &Terrain,
) -> Option<(Tile, Option<u8>)> {
    let pointer = response.interact_pointer_pos().filter(|_| response.clicked() || response.secondary_clicked())?;
    let slot = slots.grid.cell_at(canvas, pointer);
    let rect = slots.grid.rect(canvas, slot);
    let tile = slots.tile(slot).filter(|_| rect.contains(pointer))?;
    let switched =
        Terrain::mask_where(|direction| part(rect, direction).contains(pointer)) & terrain.kind.direction_mask();
    Some((tile, response.clicked().then(|| terrain.tiles.get(&tile).unwrap_or(&0) ^ switched)))
}

fn part(tile: Rect, direction: IVec2) -> Rect {
    let size = tile.size() / 3.0;
    Rect::from_center_size(tile.center() + vec2(direction.x as f32, direction.y as f32) * size, size)
}
