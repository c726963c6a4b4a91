//! A tileset's tab: its image in the middle, and at the left a page for the tiles, the terrains or the image's grid.

mod details;
mod marks;
mod preset;
mod slots;
mod terrains;

use egui::{Align, Key, Layout, Response, ScrollArea, Ui};
use lucide_icons::Icon;
use weft_engine::draw::{Tileset, TilesetLayout};
use weft_engine::prelude::*;

use super::image_view::{ImageView, highlight, on_screen, pressed_span};
use super::parts::{BAR_HEIGHT, OpenAsset, area, bar, fields_of, hint, value_row};
use crate::document::{ChangeWords, FieldEdit, value_words};
use crate::painting::CellRect;
use crate::stage::Canvas;
use crate::theme::{palette, stage};
use crate::widgets::{described, empty_state, padded};
use crate::workspace::Workspace;
pub(super) use marks::paint as paint_terrain_marks;
pub(super) use preset::PresetTrial;
pub(super) use slots::TileSlots;

/// The form compares the values of all selected tiles in each frame, so a selection has at most this many columns and rows.
const MAX_SELECTED_SIDE: i32 = 128;

#[derive(Clone, Copy, Default, PartialEq)]
enum TilesetPage {
    #[default]
    Tiles,
    Terrains,
    Image,
}

/// What a tileset's tab keeps between frames.
#[derive(Default)]
pub struct TilesetTab {
    view: ImageView,
    page: TilesetPage,
    /// The selected slots.
    selected: Option<CellRect>,
    details: details::TileDetailsPage,
    terrains: terrains::TerrainsPage,
}

impl TilesetTab {
    /// Draws the tab.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, asset: OpenAsset<'_>) {
        let Some(set) = asset.model.tileset(asset.path) else {
            return empty_state(ui, Icon::TriangleAlert, "This tileset cannot be used. Problems says why.");
        };
        let slots = TileSlots::of(set);
        self.selected.take_if(|block| slots.tiles_in(*block).next().is_none());
        let whole = ui.available_rect_before_wrap();
        let (left, right) = whole.split_left_right_at_x(whole.left() + (whole.width() * 0.25).clamp(250.0, 320.0));
        let (tabs, page) = left.split_top_bottom_at_y(left.top() + BAR_HEIGHT);
        let (top, middle) = right.split_top_bottom_at_y(right.top() + BAR_HEIGHT);
        ui.painter().vline(left.right() - 0.5, left.y_range(), (1.0, palette(ui).line));

        let is_empty = slots.size() == Vec2::ZERO;
        if is_empty {
            self.page = TilesetPage::Image;
        }
        bar(ui, "pages", tabs).with_layout(Layout::left_to_right(Align::Center), |ui| self.page_buttons(ui));
        // A typed value is confirmed by the press that selects other tiles, so the page goes first.
        ScrollArea::vertical().auto_shrink(false).id_salt(self.page as u8).show(&mut area(ui, "page", page), |ui| {
            padded(ui, |ui| match self.page {
                TilesetPage::Tiles => self.selected_tiles(ui, workspace, asset.file, &slots),
                TilesetPage::Terrains => self.terrains.show(ui, workspace, asset, &slots, self.selected),
                TilesetPage::Image => layout(ui, workspace, asset.file, set),
            })
        });
        if is_empty {
            let advice = "No tiles yet. Choose an image to cut into tiles, or add tiles that each have their own.";
            return empty_state(&mut area(ui, "no tiles", right), Icon::LayoutGrid, advice);
        }
        let advice = self.terrains.advice().filter(|_| self.page == TilesetPage::Terrains);
        let mut row = bar(ui, "view", top);
        self.view.buttons(&mut row);
        let plain = format!("{} by {} tiles. Click or drag to select", slots.grid.count.x, slots.grid.count.y);
        hint(&mut row, advice.unwrap_or(&plain));
        if middle.is_positive() {
            let (canvas, response) = self.view.show(ui, middle, "Tiles of the set", slots.size());
            slots.paint(ui, &canvas, !self.view.hides_grid);
            match self.page {
                TilesetPage::Tiles => paint_details(&canvas, &slots),
                TilesetPage::Terrains => {
                    self.terrains.show_on_image(workspace, (&canvas, response.as_ref()), asset, &slots)
                }
                TilesetPage::Image => {}
            }
            if advice.is_none() {
                self.select(&canvas, response.as_ref(), &slots);
            }
            asset.paint_problem(&canvas);
        }
        self.take_keys(ui, asset);
    }

    fn page_buttons(&mut self, ui: &mut Ui) {
        let pages = [
            (TilesetPage::Tiles, "Tiles", "The collision, tags and animation of the selected tiles"),
            (TilesetPage::Terrains, "Terrains", "Tiles that join up as they are painted"),
            (TilesetPage::Image, "Image", "How the image is cut into tiles"),
        ];
        for (page, name, help) in pages {
            ui.selectable_value(&mut self.page, page, name).accessible_name(format!("{name} page")).on_hover_text(help);
        }
    }

    fn take_keys(&mut self, ui: &Ui, asset: OpenAsset<'_>) {
        if asset.takes_key(ui, Key::Escape) {
            self.selected = None;
        }
        if asset.takes_key(ui, Key::F) {
            self.view.fit();
        }
        self.view.hides_grid ^= asset.takes_key(ui, Key::G);
        // These would reach the selected entities, or the tileset's file, while the designer looks at tiles.
        for key in [Key::Delete, Key::Backspace, Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown] {
            asset.takes_key(ui, key);
        }
    }

    fn select(&mut self, canvas: &Canvas, response: Option<&Response>, slots: &TileSlots<'_>) {
        if let Some((response, (origin, pointer))) =
            response.and_then(|response| Some((response, pressed_span(response)?)))
        {
            let extends = response.ctx.input(|input| input.modifiers.shift);
            let from = self.selected.filter(|_| extends).map_or(slots.grid.cell_at(canvas, origin), |block| block.min);
            let to =
                slots.grid.cell_at(canvas, pointer).clamp(from - MAX_SELECTED_SIDE + 1, from + MAX_SELECTED_SIDE - 1);
            let is_beside = response.clicked() && !slots.grid.covers(canvas, pointer);
            self.selected = (!is_beside).then(|| CellRect::between(from, to));
            response.ctx.request_repaint();
        }
        if let Some(block) = self.selected {
            highlight(canvas, slots.grid.block_rect(canvas, block), stage::SELECTED);
        }
    }

    fn selected_tiles(&mut self, ui: &mut Ui, workspace: &mut Workspace, file: &Name, slots: &TileSlots<'_>) {
        let Some(block) = self.selected else {
            let advice = "Click or drag over tiles to set their collision, tags and animation.";
            return empty_state(ui, Icon::MousePointer2, advice);
        };
        let tiles: Vec<_> = slots.tiles_in(block).map(|(_, tile)| tile).collect();
        ui.strong(if let [only] = tiles[..] { format!("Tile {only}") } else { format!("{} tiles", tiles.len()) });
        let id = (block.min.to_array(), block.max.to_array());
        if ui.push_id(id, |ui| self.details.show(ui, workspace, file, slots.set, &tiles)).inner {
            self.selected = slots.slot_of(tiles[0]).map(|slot| CellRect::between(slot, slot));
        }
    }
}

/// Marks the collision, tags and animation of each tile in sight.
fn paint_details(canvas: &Canvas, slots: &TileSlots<'_>) {
    /// A smaller tile would be hidden by its badges.
    const MIN_BADGED_POINTS: f32 = 28.0;
    for (tile, details) in &slots.set.details {
        let Some((area, (_, source))) = slots.picture_area(*tile).zip(slots.set.picture(*tile)) else { continue };
        let rect = on_screen(canvas, area);
        if canvas.rect.intersects(rect) {
            details::paint_collision(&canvas.painter, details, rect.shrink(2.0), source.size());
            if rect.width() >= MIN_BADGED_POINTS {
                details::paint_badges(&canvas.painter, details, rect);
            }
        }
    }
}

/// The rows that say how the image is cut, and the row that adds a tile with an image of its own.
fn layout(ui: &mut Ui, workspace: &mut Workspace, file: &Name, set: &Tileset) {
    let values = set.layout.to_value();
    for field in fields_of::<TilesetLayout>() {
        if let Some(new) =
            value_row(ui, workspace, "tileset", &field, values.get(&field.name).unwrap_or(&field.default))
        {
            let label = format!("Set the tileset's {}", field.name.replace('_', " "));
            let old = values.get(&field.name).unwrap_or(&field.default);
            let change = ChangeWords::of_setting(&value_words(&Value::Text(file.clone())), &field.name, old, &new);
            workspace.edit_value(&label, change, |draft| draft.set_member(file, &[], &field.name, Some(new)));
        }
    }
    ui.separator();
    let own = described("add a tile", ImagePath::field_type(), "A tile with an image of its own.");
    if let Some(image) = value_row(ui, workspace, "tileset", &own, &Value::Null) {
        // Places are taken from the last row up, so that an image that grows never reaches them.
        let places =
            (0..Tile::PLACES).rev().flat_map(|row| (0..Tile::PLACES).map(move |column| UVec2::new(column, row)));
        let free = places.filter_map(|place| Tile::new(0, place)).find(|tile| !set.details.contains_key(tile));
        details::edit_tiles(workspace, file, set, free.as_slice(), "image", &FieldEdit::set(image));
    }
}
