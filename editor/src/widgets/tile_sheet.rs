//! A tileset laid out in slots, where a drag selects a block. Tiles with their own images follow the sheet's tiles.

use egui::{Response, ScrollArea, Sense, Ui, vec2};
use weft_engine::draw::{Frame, Tileset};
use weft_engine::prelude::*;
use weft_engine::view::paint_frame;

use crate::painting::CellRect;
use crate::theme::stage;

const SLOT_SIDES: std::ops::RangeInclusive<f32> = 8.0..=128.0;
const SEPARATE_SIDE: f32 = 40.0;

/// The layout of a tileset on the screen, for one frame.
pub struct TileSheet<'a> {
    set: &'a Tileset,
    grid: IVec2,
    separate: Vec<Tile>,
    columns: i32,
    /// The size of a slot, in points.
    slot: egui::Vec2,
    rect: egui::Rect,
}

impl<'a> TileSheet<'a> {
    /// Shows a tileset. `respond` draws over the sheet and takes its clicks. Ctrl and the wheel zoom.
    pub fn show(
        ui: &mut Ui,
        set: &'a Tileset,
        name: &str,
        height: f32,
        respond: impl FnOnce(&mut Ui, &Self, &Response),
    ) {
        let grid = set.grid_size().as_ivec2();
        let id = ui.make_persistent_id(name);
        let width = ui.available_width() - 8.0;
        let is_in_grid = |tile: &Tile| tile.place().cmplt(set.grid_size()).all();
        let separate: Vec<_> = set.separate_tiles().filter(|tile| !is_in_grid(tile)).collect();
        let natural = if grid.x > 0 { (width / grid.x as f32).clamp(16.0, 48.0) } else { SEPARATE_SIDE };
        let side = ui.data(|data| data.get_temp(id)).unwrap_or(natural);
        let slot = (vec2(1.0, (set.layout.tile_size.y / set.layout.tile_size.x).clamp(0.25, 4.0)) * side).floor();
        let columns = if grid.x > 0 { grid.x } else { ((width / side) as i32).max(1) };
        let rows = grid.y + separate.len().div_ceil(columns as usize) as i32;
        ScrollArea::both().id_salt(id).max_height(height).auto_shrink([false, true]).show(ui, |ui| {
            let (rect, response) =
                ui.allocate_exact_size(vec2(columns as f32, rows as f32) * slot, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, name));
            let zoom = ui.input(|input| input.zoom_delta());
            if response.hovered() && zoom != 1.0 {
                ui.data_mut(|data| data.insert_temp(id, (side * zoom).clamp(*SLOT_SIDES.start(), *SLOT_SIDES.end())));
            }
            let sheet = Self { set, grid, separate, columns, slot, rect };
            sheet.paint(ui);
            respond(ui, &sheet, &response);
        });
    }

    fn paint(&self, ui: &Ui) {
        let visible = self.rect.intersect(ui.clip_rect());
        let to_vec2 = |point: egui::Vec2| Vec2::new(point.x, point.y);
        if !visible.is_positive() {
            return;
        }
        let item = |(slot, tile): (IVec2, Tile)| {
            let (image, source) = self.set.picture(tile)?;
            let area = self.picture_rect(slot, tile)?;
            let area = Rect::centered(to_vec2(area.center() - visible.min), to_vec2(area.size()));
            Some(Item::new(
                Affine2::IDENTITY,
                Color::WHITE,
                Primitive::Picture { image: image.clone(), source, area, repeats: Vec2::ONE },
            ))
        };
        let size = to_vec2(visible.size());
        ui.painter().rect_filled(visible, 0.0, stage::BACKDROP);
        paint_frame(
            ui.painter(),
            visible,
            Frame::from_items(self.visible_tiles(ui).filter_map(item), ViewPose::identity(size), size),
        );
        self.paint_grid(ui, visible);
    }

    /// A dark line beside a light one shows on any tile.
    fn paint_grid(&self, ui: &Ui, visible: egui::Rect) {
        let (first, last) = (self.slot_at(visible.min), self.slot_at(visible.max));
        for (offset, color) in [(-0.5, stage::SHADOW), (0.5, stage::AXIS)] {
            for column in first.x.max(1)..=last.x {
                ui.painter().vline(
                    self.slot_rect(IVec2::new(column, 0)).left() + offset,
                    visible.y_range(),
                    (1.0, color),
                );
            }
            for row in first.y.max(1)..=last.y {
                ui.painter().hline(visible.x_range(), self.slot_rect(IVec2::new(0, row)).top() + offset, (1.0, color));
            }
        }
    }

    /// The tiles in sight, each with its slot.
    pub fn visible_tiles(&self, ui: &Ui) -> impl Iterator<Item = (IVec2, Tile)> + use<'_, 'a> {
        self.tiles_in(CellRect::between(self.slot_at(ui.clip_rect().min), self.slot_at(ui.clip_rect().max)))
    }

    /// The tiles in a block of slots, each with its slot.
    pub fn tiles_in(&self, block: CellRect) -> impl Iterator<Item = (IVec2, Tile)> {
        block.cells().filter_map(|slot| Some((slot, self.tile(slot)?)))
    }

    /// The tile in a slot.
    pub fn tile(&self, slot: IVec2) -> Option<Tile> {
        match usize::try_from((slot.y - self.grid.y) * self.columns + slot.x) {
            Ok(index) => self.separate.get(index).copied(),
            Err(_) => Tile::new(0, slot.as_uvec2()),
        }
    }

    /// The slot nearest to a point of the window.
    pub fn slot_at(&self, point: egui::Pos2) -> IVec2 {
        let position = (self.rect.shrink(0.5).clamp(point) - self.rect.min) / self.slot;
        IVec2::new(position.x as i32, position.y as i32).max(IVec2::ZERO)
    }

    /// Where a slot is in the window.
    pub fn slot_rect(&self, slot: IVec2) -> egui::Rect {
        egui::Rect::from_min_size(self.rect.min + vec2(slot.x as f32, slot.y as f32) * self.slot, self.slot)
    }

    /// Where the tile's picture is drawn: as large as fits its slot.
    pub fn picture_rect(&self, slot: IVec2, tile: Tile) -> Option<egui::Rect> {
        let size = egui::Vec2::from(self.set.picture(tile)?.1.size().to_array());
        let fitted = if tile.place().cmplt(self.set.grid_size()).all() {
            self.slot
        } else {
            size * (self.slot / size).min_elem()
        };
        Some(egui::Rect::from_center_size(self.slot_rect(slot).center(), fitted))
    }

    /// The block of slots that a click or a drag covers.
    pub fn dragged(&self, response: &Response) -> Option<CellRect> {
        if !response.clicked() && !response.dragged() {
            return None;
        }
        let pointer = response.interact_pointer_pos()?;
        let origin = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        Some(CellRect::between(self.slot_at(origin), self.slot_at(pointer)))
    }

    /// Outlines the tiles for which `is_chosen` holds.
    pub fn mark(&self, ui: &Ui, is_chosen: impl Fn(Tile) -> bool) {
        for (slot, _) in self.visible_tiles(ui).filter(|(_, tile)| is_chosen(*tile)) {
            let fill = stage::SELECTED.gamma_multiply(0.2);
            ui.painter().rect(self.slot_rect(slot), 0.0, fill, (1.5, stage::SELECTED), egui::StrokeKind::Inside);
        }
    }
}
