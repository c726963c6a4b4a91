//! The rows of a dialog that have choices or buttons.

use egui::{Align, Layout, Rect, Response, ScrollArea, Sense, Ui, UiBuilder, vec2};
use weft_engine::prelude::IVec2;

use crate::painting::Stamp;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{elided, icon_toggle, paint_stamp};
use crate::workspace::{DialogRow, DialogRowButton, DialogRowControl, DialogTiles, Workspace};

const VISIBLE_ROWS: usize = 10;
const GAP: f32 = 3.0;
/// The room for a row's choices, which are all equally wide.
const CHOICES_WIDTH: f32 = 360.0;
/// What a note adds to the height of a row.
const NOTE_HEIGHT: f32 = 14.0;
/// The side of a tile's picture. Four fit in one of two choices.
const TILE_SIDE: f32 = 26.0;

/// Shows the rows, and returns the button that was pressed.
pub fn show(ui: &mut Ui, workspace: &Workspace, rows: &[DialogRow]) -> Option<DialogRowButton> {
    if rows.is_empty() {
        return None;
    }
    let has_notes = rows.iter().any(|row| !row.note.is_empty());
    let row_height = ROW_HEIGHT + 2.0 * GAP + if has_notes { NOTE_HEIGHT } else { 0.0 };
    let height = row_height * rows.len().min(VISIBLE_ROWS) as f32;
    let mut pressed = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, 0.0);
        let area = ScrollArea::vertical().id_salt("rows").max_height(height).min_scrolled_height(height);
        area.show_rows(ui, row_height, rows.len(), |ui, range| {
            for index in range {
                let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), row_height), Sense::hover());
                if index % 2 == 0 {
                    ui.painter().rect_filled(rect, theme::RADIUS, palette(ui).band);
                }
                let inside = rect.shrink2(vec2(8.0, GAP));
                let layout = Layout::right_to_left(Align::Center);
                let mut end = ui.new_child(UiBuilder::new().id_salt(index).max_rect(inside).layout(layout));
                if let Some(button) = controls(&mut end, &rows[index]) {
                    pressed = Some(button);
                }
                words(&mut end, workspace, &rows[index], inside);
            }
        });
    });
    pressed
}

fn controls(ui: &mut Ui, row: &DialogRow) -> Option<DialogRowButton> {
    let mut pressed = None;
    match &row.control {
        DialogRowControl::Buttons(buttons) => {
            for button in buttons.iter().rev() {
                if icon_toggle(ui, button.icon, &button.name, button.is_on).on_hover_text(&button.name).clicked() {
                    pressed = Some(button.clone());
                }
            }
        }
        DialogRowControl::Choice { choices, chosen } => {
            let width = (CHOICES_WIDTH + GAP) / choices.len() as f32 - GAP;
            for (index, (word, value)) in choices.iter().enumerate().rev() {
                let text = if value.is_empty() { (*word).to_owned() } else { format!("{word}: {value}") };
                let (name, tiles) = (format!("{word} for {}", row.text), row.pictures.get(index));
                let shown = if tiles.is_some() { *word } else { text.as_str() };
                if choice(ui, width, shown, tiles, &name, chosen.get() == index).on_hover_text(&text).clicked() {
                    chosen.set(index);
                    ui.ctx().request_repaint();
                }
            }
        }
    }
    pressed
}

fn choice(ui: &mut Ui, width: f32, text: &str, tiles: Option<&DialogTiles>, name: &str, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ui.max_rect().height()), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::RadioButton, true, is_chosen, name));
    let colors = palette(ui);
    let (fill, color) = match is_chosen {
        true => (colors.accent, colors.on_accent),
        false if response.hovered() || response.has_focus() => (colors.hovered, colors.strong),
        false => (colors.control, colors.text),
    };
    ui.painter().rect_filled(rect, theme::RADIUS, fill);
    let mut inside = rect.shrink2(vec2(5.0, 0.0));
    if let Some(tiles) = tiles {
        // The word and the pictures stand together in the middle.
        let text_width = ui.painter().layout_no_wrap(text.into(), theme::body(), color).size().x + 2.0 * GAP;
        let spare = inside.width() - text_width - tiles.tiles.len() as f32 * (TILE_SIDE + GAP);
        inside.min.x += spare.max(0.0) / 2.0;
        inside.set_width(text_width);
        pictures(ui, tiles, inside.right_center());
    }
    elided(ui, inside, Align::Center, text, theme::body(), color);
    response
}

/// Draws the tiles in a row that starts at `left`. An empty cell is crossed out.
fn pictures(ui: &Ui, DialogTiles { model, tiles }: &DialogTiles, left: egui::Pos2) {
    for (index, tile) in tiles.iter().enumerate() {
        let corner = left + vec2(GAP + index as f32 * (TILE_SIDE + GAP), -TILE_SIDE / 2.0);
        let rect = Rect::from_min_size(corner.round(), egui::Vec2::splat(TILE_SIDE));
        let tiles = Vec::from_iter(tile.clone().map(|(tileset, tile)| (IVec2::ZERO, tileset, tile)));
        paint_stamp(ui, model, &Stamp { size: IVec2::ONE, tiles, ..Stamp::default() }, rect);
        if tile.is_none() {
            let stroke = egui::Stroke::new(1.0, palette(ui).weak);
            ui.painter().rect_stroke(rect, 0.0, stroke, egui::StrokeKind::Inside);
            ui.painter().line_segment([rect.left_bottom(), rect.right_top()], stroke);
        }
    }
}

/// Draws the swatch, the text and the note in what the controls have left of `inside`.
fn words(ui: &mut Ui, workspace: &Workspace, row: &DialogRow, inside: Rect) {
    let colors = palette(ui);
    let mut rect = inside.with_max_x(ui.min_rect().left() - 8.0);
    if let Some(color) = row.swatch {
        let swatch = Rect::from_center_size(rect.left_center() + vec2(7.0, 0.0), vec2(14.0, 14.0));
        ui.painter().rect(swatch, 3.0, theme::from_content(color), (1.0, colors.line), egui::StrokeKind::Inside);
        rect.min.x += 22.0;
    }
    let note = workspace.worded(&row.note);
    let all = if note.is_empty() { row.text.clone() } else { format!("{}\n{note}", row.text) };
    let response = ui.interact(rect, ui.make_persistent_id("words"), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ListItem, true, &all));
    response.on_hover_text(&all);
    if !note.is_empty() {
        let color = if row.is_warning { colors.warning } else { colors.weak };
        elided(ui, rect.with_min_y(rect.max.y - NOTE_HEIGHT - 2.0), Align::Min, &note, theme::small(), color);
        rect.max.y -= NOTE_HEIGHT;
    }
    elided(ui, rect, Align::Min, &row.text, theme::body(), colors.text);
}
