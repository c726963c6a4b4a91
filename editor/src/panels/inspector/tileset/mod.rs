//! The tileset editor: how the image is cut, what the selected tiles block and do, and which terrains they form.

mod terrains;

use egui::{Align2, Sense, Shape, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::draw::{Frame, TileCollision, TileDetails, TileFrame, Tileset, TilesetLayout};
use weft_engine::prelude::*;
use weft_engine::view::paint_frame;

use super::rows::plain_row;
use crate::document::{FieldChange, FieldEdit, members_of};
use crate::theme::{self, stage};
use crate::widgets::{FieldMark, Form, TileSheet, labelled_button, section};
use crate::workspace::Workspace;

const SHEET_HEIGHT: f32 = 260.0;
const CLOSE_UP_SIDE: f32 = 128.0;

/// What the tileset editor keeps between frames.
#[derive(Default)]
pub struct TilesetEditor {
    /// The selected tiles, with their slots in the sheet.
    tiles: Vec<(IVec2, Tile)>,
    /// The terrain that clicks on the sheet mark.
    terrain: Option<Name>,
    /// The terrain that last got a patch, whose marks show while tiles are selected.
    patched: Option<Name>,
    /// The polygon and the corner that is being dragged.
    corner: Option<(usize, usize)>,
}

fn fields_of<T: Field>() -> Vec<FieldSchema> {
    members_of(&FieldSchema::new("", T::field_type()), &Value::Null).to_vec()
}

impl TilesetEditor {
    /// Draws the sheet, the selected tiles' details, the terrains and the image's layout.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, file: &Name, set: &Tileset) {
        TileSheet::show(ui, set, "Tiles of the set", SHEET_HEIGHT, |ui, sheet, response| {
            if let Some(terrain) = self.terrain.as_ref().and_then(|name| set.terrains.get_key_value(name)) {
                return terrains::mark(ui, workspace, file, terrain, sheet, response);
            }
            if let Some(block) = sheet.dragged(response) {
                self.tiles = sheet.tiles_in(block).collect();
            }
            for (slot, tile) in sheet.visible_tiles(ui) {
                if let Some(((details, rect), (_, part))) =
                    set.details.get(&tile).zip(sheet.picture_rect(slot, tile)).zip(set.picture(tile))
                {
                    paint_collision(ui, details, rect.shrink(1.0), part.size());
                    paint_badges(ui, details, rect);
                }
            }
            if let Some(terrain) = self.patched.as_ref().and_then(|name| set.terrains.get(name)) {
                terrains::paint_marks(ui, terrain, sheet);
            }
            sheet.mark(ui, |tile| self.tiles.iter().any(|(_, chosen)| *chosen == tile));
        });
        match self.tiles[..] {
            _ if self.terrain.is_some() => {
                ui.weak("Click where the terrain goes on from each tile. A right click takes a tile out.");
            }
            [] => {
                ui.weak("Click or drag over tiles to set their collision, tags and animation.");
            }
            [(_, only)] => {
                section(ui, &format!("Tile {only}"), true, |_| {}, |ui| self.details(ui, workspace, file, set));
            }
            ref many => {
                section(
                    ui,
                    &format!("{} tiles", many.len()),
                    true,
                    |_| {},
                    |ui| self.details(ui, workspace, file, set),
                );
            }
        }
        terrains::show(ui, workspace, file, set, self);
        section(ui, "Image", true, |_| {}, |ui| self.layout(ui, workspace, file, set));
    }

    fn layout(&mut self, ui: &mut Ui, workspace: &mut Workspace, file: &Name, set: &Tileset) {
        let values = set.layout.to_value();
        for field in fields_of::<TilesetLayout>() {
            if let Some(new) =
                plain_row(ui, workspace, "tileset", &field, values.get(&field.name).unwrap_or(&field.default))
            {
                workspace
                    .edit(&format!("Set {}", field.name), |draft| draft.set_member(file, &[], &field.name, Some(new)));
            }
        }
        let mut own = FieldSchema::new("add a tile", ImagePath::field_type());
        own.doc = "A tile with an image of its own.".into();
        // Slots are taken from the last row up, so that a sheet that grows never reaches them.
        let slots =
            (0..Tile::PLACES).rev().flat_map(|row| (0..Tile::PLACES).map(move |column| UVec2::new(column, row)));
        if let Some(image) = plain_row(ui, workspace, "tileset", &own, &Value::Null) {
            let free = slots.filter_map(|slot| Tile::new(0, slot)).find(|tile| !set.details.contains_key(tile));
            edit_tiles(workspace, file, set, free.as_slice(), "image", &FieldEdit::set(image));
        }
    }

    fn details(&mut self, ui: &mut Ui, workspace: &mut Workspace, file: &Name, set: &Tileset) {
        let tiles: Vec<_> = self.tiles.iter().map(|(_, tile)| *tile).collect();
        let first = set.details.get(&tiles[0]).cloned().unwrap_or_default();
        let values: Vec<_> = tiles.iter().map(|tile| values_of(set, *tile)).collect();
        if let [only] = tiles[..] {
            if let Some(edit) = self.close_up(ui, set, only, &first) {
                edit_tiles(workspace, file, set, &tiles, "polygons", &edit);
            }
        } else if labelled_button(ui, Icon::Film, "Animate the first through all").clicked() {
            let frames: Vec<_> =
                tiles.iter().map(|tile| TileFrame { tile: tile.to_string().into(), ..TileFrame::default() }).collect();
            edit_tiles(workspace, file, set, &tiles[..1], "frames", &FieldEdit::set(frames.to_value()));
            self.tiles.truncate(1);
        }
        let is_in_use = |field: &FieldSchema| match field.name.as_str() {
            "heights" => first.collision == TileCollision::Slope,
            "polygons" => first.collision == TileCollision::Polygon,
            "image" | "region" => first.image.0.is_some(),
            _ => true,
        };
        for field in fields_of::<TileDetails>().into_iter().filter(is_in_use) {
            let mut form = Form::new(workspace.sources(), None, format!("tile.{}", field.name));
            let of_field: Vec<_> = values.iter().filter_map(|value| value.get(&field.name)).collect();
            form.show(ui, &field, &of_field, FieldMark::None).on_hover_text(&field.doc);
            let Some(mut edit) = form.edit else { continue };
            if let (FieldChange::Insert(_, points), true) =
                (&mut edit.change, field.name == "polygons" && edit.path.is_empty())
            {
                *points = Rect { min: Vec2::ZERO, max: set.layout.tile_size }.corners().to_vec().to_value();
            }
            edit_tiles(workspace, file, set, &tiles, &field.name, &edit);
        }
    }

    /// The tile enlarged and animated. Returns what a drag or a click on a corner does to its polygons.
    fn close_up(&mut self, ui: &mut Ui, set: &Tileset, tile: Tile, details: &TileDetails) -> Option<FieldEdit> {
        let (image, part) = set.picture(set.frame_at(tile, ui.input(|input| input.time) as f32))?;
        let scale = CLOSE_UP_SIDE / part.size().max_element();
        let (whole, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), CLOSE_UP_SIDE + 12.0), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Close-up"));
        let rect = egui::Rect::from_center_size(whole.center(), vec2(part.size().x, part.size().y) * scale);
        ui.painter().rect_filled(rect, 0.0, stage::BACKDROP);
        if ui.ctx().content_rect().contains_rect(rect) {
            paint_frame(ui.painter(), rect, Frame::from_picture(image, part));
        }
        if !details.frames.is_empty() {
            ui.ctx().request_repaint_after_secs(0.05);
        }
        paint_collision(ui, details, rect, part.size());
        if details.collision != TileCollision::Polygon {
            return None;
        }
        let polygons = details.polygons.iter().enumerate();
        let corners: Vec<_> = polygons
            .flat_map(|(polygon, points)| {
                points
                    .iter()
                    .enumerate()
                    .map(move |(corner, point)| ((polygon, corner), rect.min + vec2(point.x, point.y) * scale))
            })
            .collect();
        for (_, at) in &corners {
            ui.painter().circle_filled(*at, 3.5, stage::FIELD_HANDLE);
        }
        let response = if corners.is_empty() {
            response
        } else {
            response.on_hover_text("Drag a corner. Click to add one, and right-click to take one out")
        };
        let pointer = response.interact_pointer_pos()?;
        let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        let ((polygon, nearest), _) =
            *corners.iter().min_by(|one, other| one.1.distance(origin).total_cmp(&other.1.distance(origin)))?;
        if response.drag_started() {
            self.corner = Some((polygon, nearest));
        } else if !response.dragged() {
            self.corner = None;
        }
        let position = (rect.clamp(pointer) - rect.min) / scale;
        let point = Value::Vec2(Vec2::new(position.x, position.y).round());
        match self.corner {
            Some((polygon, corner)) => Some(FieldEdit::set(point).within(corner).within(polygon)),
            None if response.clicked() => {
                Some(FieldEdit::from(FieldChange::Insert(nearest + 1, point)).within(polygon))
            }
            None => response.secondary_clicked().then(|| FieldEdit::from(FieldChange::Remove(nearest)).within(polygon)),
        }
    }
}

fn values_of(set: &Tileset, tile: Tile) -> Value {
    set.details.get(&tile).cloned().unwrap_or_default().to_value()
}

fn edit_tiles(workspace: &mut Workspace, file: &str, set: &Tileset, tiles: &[Tile], name: &str, edit: &FieldEdit) {
    let Some(field) = fields_of::<TileDetails>().into_iter().find(|field| field.name == name) else { return };
    workspace.edit(&format!("Set {name} of tiles"), |draft| {
        tiles.iter().try_for_each(|tile| {
            draft.edit_tile(file, *tile, (&field, values_of(set, *tile).get(name).unwrap_or(&field.default)), edit)
        })
    });
}

/// Marks a tile that has tags, and a tile that is animated.
fn paint_badges(ui: &Ui, details: &TileDetails, rect: egui::Rect) {
    let badges = [
        (Icon::Tag, details.tags.len(), Align2::LEFT_BOTTOM),
        (Icon::Film, details.frames.len(), Align2::RIGHT_BOTTOM),
    ];
    for (icon, _, corner) in badges.into_iter().filter(|(_, count, _)| *count > 0) {
        let badge = corner.align_size_within_rect(vec2(13.0, 13.0), rect.shrink(2.0));
        ui.painter().rect_filled(badge, 2.0, stage::SHADOW);
        ui.painter().text(badge.center(), Align2::CENTER_CENTER, icon.unicode(), theme::small(), stage::HANDLE);
    }
}

/// Outlines a tile's collision shapes. `rect` shows a picture of `size` pixels.
fn paint_collision(ui: &Ui, details: &TileDetails, rect: egui::Rect, size: Vec2) {
    let color = if details.collision.is_sensor() { stage::LINK } else { stage::FIELD_HANDLE };
    let shapes = if details.collision == TileCollision::OneWay {
        vec![vec![Vec2::ZERO, size * Vec2::X]]
    } else {
        details.shapes(size)
    };
    for points in shapes {
        let on_screen = points.into_iter().map(|point| rect.lerp_inside((point / size).to_array())).collect();
        ui.painter().add(Shape::closed_line(on_screen, (1.5, color)));
    }
}
