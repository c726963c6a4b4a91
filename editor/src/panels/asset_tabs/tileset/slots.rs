//! Where a tileset's tiles lie in its tab: in the image as it is, and those with images of their own in rows below it.

use egui::{StrokeKind, Ui};
use weft_engine::draw::Tileset;
use weft_engine::prelude::*;

use crate::painting::CellRect;
use crate::panels::asset_tabs::image_view::{CutGrid, on_screen, paint_pictures, picture};
use crate::stage::Canvas;
use crate::theme::stage;

const MIN_SEPARATE_COLUMNS: i32 = 8;

/// The slots of a tileset, for one frame.
pub struct TileSlots<'a> {
    pub set: &'a Tileset,
    /// All slots. Some have no tile.
    pub grid: CutGrid,
    /// The columns and rows that the image has.
    pub in_image: IVec2,
    separate: Vec<Tile>,
    first_separate_row: i32,
}

impl<'a> TileSlots<'a> {
    /// Lays a tileset out.
    pub fn of(set: &'a Tileset) -> Self {
        let layout = &set.layout;
        let in_image = set.grid_size().as_ivec2();
        let mut grid = CutGrid {
            cell_size: layout.tile_size,
            margin: layout.margin as f32,
            spacing: layout.spacing as f32,
            count: in_image,
        };
        let separate: Vec<_> = set.separate_tiles().filter(|tile| !tile.place().cmplt(set.grid_size()).all()).collect();
        let image_height = set.image.as_ref().map_or(0.0, |image| image.size.y as f32);
        let first_separate_row = ((image_height / grid.step().y).ceil() as i32).max(in_image.y);
        if !separate.is_empty() {
            let columns = in_image.x.max(MIN_SEPARATE_COLUMNS.min(separate.len() as i32));
            grid.count = IVec2::new(columns, first_separate_row + separate.len().div_ceil(columns as usize) as i32);
        }
        Self { set, grid, in_image, separate, first_separate_row }
    }

    /// The pixels that the image and the separate tiles take.
    pub fn size(&self) -> Vec2 {
        let image = self.set.image.as_ref().map_or(Vec2::ZERO, |image| image.size.as_vec2());
        if self.separate.is_empty() { image } else { image.max(self.grid.area(self.grid.count - 1).max) }
    }

    /// The tile in a slot.
    pub fn tile(&self, slot: IVec2) -> Option<Tile> {
        if slot.cmplt(self.in_image).all() {
            return Tile::new(0, slot.as_uvec2());
        }
        let row = usize::try_from(slot.y - self.first_separate_row).ok().filter(|_| slot.x < self.grid.count.x)?;
        self.separate.get(row * self.grid.count.x as usize + slot.x as usize).copied()
    }

    /// The slot of a tile, if the set has it.
    pub fn slot_of(&self, tile: Tile) -> Option<IVec2> {
        if tile.place().as_ivec2().cmplt(self.in_image).all() {
            return Some(tile.place().as_ivec2());
        }
        let index = self.separate.binary_search(&tile).ok()? as i32;
        Some(IVec2::new(index % self.grid.count.x, self.first_separate_row + index / self.grid.count.x))
    }

    /// The tiles in a block of slots, each with its slot.
    pub fn tiles_in(&self, block: CellRect) -> impl Iterator<Item = (IVec2, Tile)> {
        block.cells().filter_map(|slot| Some((slot, self.tile(slot)?)))
    }

    /// Where a tile's picture is drawn: as large as fits its slot.
    pub fn picture_area(&self, tile: Tile) -> Option<Rect> {
        let (slot, size) = (self.grid.area(self.slot_of(tile)?), self.set.picture(tile)?.1.size());
        Some(Rect::centered(slot.center(), size * (slot.size() / size).min_element()))
    }

    /// Draws the image and the separate tiles.
    pub fn paint(&self, ui: &Ui, canvas: &Canvas, shows_grid: bool) {
        let whole = self.set.image.as_ref().map(|image| (image, Rect { min: Vec2::ZERO, max: image.size.as_vec2() }));
        let own = |tile| {
            let (image, source) = self.set.picture(tile)?;
            let area = self.picture_area(tile).filter(|area| area.overlaps(canvas.visible()))?;
            Some(picture(image, source, area))
        };
        if let Some((_, area)) = whole {
            canvas.painter.rect_filled(on_screen(canvas, area), 0.0, stage::GRID);
        }
        let image = whole.map(|(image, area)| picture(image, area, area));
        paint_pictures(ui, canvas, image.into_iter().chain(self.set.separate_tiles().filter_map(own)));
        if !shows_grid {
            return;
        }
        if let Some((_, area)) = whole {
            CutGrid { count: self.in_image, ..self.grid }.paint(canvas, area.max);
        }
        for slot in self.separate.iter().filter_map(|tile| self.slot_of(*tile)) {
            let stroke = (1.0, stage::HANDLE.gamma_multiply(0.4));
            canvas.painter.rect_stroke(self.grid.rect(canvas, slot), 0.0, stroke, StrokeKind::Inside);
        }
    }
}
