//! What the selected tiles block and do, and the marks that show this on the image.

use egui::{Align2, Painter, Sense, Shape, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::draw::{Frame, TileCollision, TileDetails, TileFrame, TileSorting, Tileset};
use weft_engine::prelude::*;
use weft_engine::view::paint_frame;

use crate::document::{ChangeWords, FieldChange, FieldEdit, value_words};
use crate::flows::assets::short_name;
use crate::panels::asset_tabs::parts::fields_of;
use crate::theme::{self, stage};
use crate::widgets::{FieldMark, Form, labelled_button};
use crate::workspace::Workspace;

const CLOSE_UP_SIDE: f32 = 128.0;

/// The page of the selected tiles.
#[derive(Default)]
pub struct TileDetailsPage {
    /// The polygon and the corner that is being dragged.
    corner: Option<(usize, usize)>,
}

impl TileDetailsPage {
    /// Draws the page for at least one tile. Returns whether only the first is to stay selected.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, file: &Name, set: &Tileset, tiles: &[Tile]) -> bool {
        let mut is_animated = false;
        let first = set.details.get(&tiles[0]).cloned().unwrap_or_default();
        let values: Vec<_> = tiles.iter().map(|tile| values_of(set, *tile)).collect();
        if let [only] = *tiles {
            if let Some(edit) = self.close_up(ui, set, only, &first) {
                edit_tiles(workspace, file, set, tiles, "polygons", &edit);
            }
        } else if labelled_button(ui, Icon::Film, "Animate the first through all")
            .on_hover_text("The first tile shows each of these in turn")
            .clicked()
        {
            let frames: Vec<_> =
                tiles.iter().map(|tile| TileFrame { tile: tile.to_string().into(), ..TileFrame::default() }).collect();
            edit_tiles(workspace, file, set, &tiles[..1], "frames", &FieldEdit::set(frames.to_value()));
            is_animated = true;
        }
        let is_in_use = |field: &FieldSchema| match field.name.as_str() {
            "heights" => first.collision == TileCollision::Slope,
            "polygons" => first.collision.has_polygons(),
            "rows_to_foot" => first.sorting != TileSorting::Flat,
            "image" | "region" => first.image.0.is_some(),
            _ => true,
        };
        for field in fields_of::<TileDetails>().into_iter().filter(is_in_use) {
            let mut form = Form::new(workspace.sources(), None, format!("tile.{}", field.name));
            let of_field: Vec<_> = values.iter().filter_map(|value| value.get(&field.name)).collect();
            let mut shown = field.clone();
            shown.name = field.name.replace('_', " ").into();
            form.show(ui, &shown, &of_field, FieldMark::None).on_hover_text(&field.doc);
            if field.name == "sorting" {
                ui.label(egui::RichText::new(sorting_words(set, tiles[0])).small().weak());
            }
            let Some(mut edit) = form.edit else { continue };
            if let (FieldChange::Insert(_, points), true) =
                (&mut edit.change, field.name == "polygons" && edit.path.is_empty())
            {
                *points = Rect { min: Vec2::ZERO, max: set.layout.tile_size }.corners().to_vec().to_value();
            }
            edit_tiles(workspace, file, set, tiles, &field.name, &edit);
        }
        is_animated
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
        paint_collision(ui.painter(), details, rect, part.size());
        if !details.collision.has_polygons() {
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

/// What a tile's `sorting` and `rows_to_foot` come to.
fn sorting_words(set: &Tileset, tile: Tile) -> String {
    let outcome = match set.rows_to_foot(tile, set.layout.tile_size.y) {
        None => "lies below all sprites".into(),
        Some(0) => "stands among the sprites".into(),
        Some(1) => "stands with the tile below it".into(),
        Some(rows) => format!("stands with the tile {rows} rows below it"),
    };
    format!("In a layer that is sorted by y, it {outcome}.")
}

fn values_of(set: &Tileset, tile: Tile) -> Value {
    set.details.get(&tile).cloned().unwrap_or_default().to_value()
}

/// Makes one edit to the field `name` of each tile.
pub fn edit_tiles(workspace: &mut Workspace, file: &str, set: &Tileset, tiles: &[Tile], name: &str, edit: &FieldEdit) {
    let Some(field) = fields_of::<TileDetails>().into_iter().find(|field| field.name == name) else { return };
    let which = if let [only] = tiles { format!("tile {only}") } else { format!("({} tiles)", tiles.len()) };
    let values: Vec<_> = tiles.iter().map(|tile| values_of(set, *tile)).collect();
    let old: Vec<_> = values.iter().filter_map(|values| values.get(name)).collect();
    let change = ChangeWords::of_edit(&format!("{} {which}", short_name(file)), name, &old, edit, value_words);
    workspace.edit_value(&format!("Set the {name} of tiles"), change, |draft| {
        tiles.iter().try_for_each(|tile| {
            draft.edit_tile(file, *tile, (&field, values_of(set, *tile).get(name).unwrap_or(&field.default)), edit)
        })
    });
}

/// Marks a tile that has tags, that is animated, or that is set to stand upright.
pub fn paint_badges(painter: &Painter, details: &TileDetails, rect: egui::Rect) {
    let is_upright =
        details.sorting == TileSorting::Upright || details.sorting != TileSorting::Flat && details.rows_to_foot > 0;
    let badges = [
        (Icon::ArrowUpFromLine, usize::from(is_upright), Align2::RIGHT_TOP),
        (Icon::Tag, details.tags.len(), Align2::LEFT_BOTTOM),
        (Icon::Film, details.frames.len(), Align2::RIGHT_BOTTOM),
    ];
    for (icon, _, corner) in badges.into_iter().filter(|(_, count, _)| *count > 0) {
        let badge = corner.align_size_within_rect(vec2(13.0, 13.0), rect.shrink(2.0));
        painter.rect_filled(badge, 2.0, stage::SHADOW);
        painter.text(badge.center(), Align2::CENTER_CENTER, icon.unicode(), theme::small(), stage::HANDLE);
    }
}

/// Outlines a tile's collision shapes. `rect` shows a picture of `size` pixels.
pub fn paint_collision(painter: &Painter, details: &TileDetails, rect: egui::Rect, size: Vec2) {
    let color = if details.collision.is_sensor() { stage::LINK } else { stage::FIELD_HANDLE };
    let shapes = if details.collision == TileCollision::OneWay {
        vec![vec![Vec2::ZERO, size * Vec2::X]]
    } else {
        details.shapes(size)
    };
    for points in shapes {
        let on_screen = points.into_iter().map(|point| rect.lerp_inside((point / size).to_array())).collect();
        painter.add(Shape::closed_line(on_screen, (1.5, color)));
    }
}
