//! Small pictures of stamps, and the swatches of values.

use egui::{Align, Color32, Response, Sense, StrokeKind, Ui, vec2};
use weft_engine::draw::Frame;
use weft_engine::prelude::*;
use weft_engine::view::paint_frame;

use super::elided;
use crate::document::Model;
use crate::painting::Stamp;
use crate::theme::{self, ROW_HEIGHT, palette, stage};

const MAX_SWATCH_WIDTH: f32 = 150.0;

/// Draws a stamp as large as fits in `rect`.
pub fn paint_stamp(ui: &Ui, model: &Model, stamp: &Stamp, rect: egui::Rect) {
    // A picture that reaches out of the window would be squeezed into it.
    if !ui.is_rect_visible(rect) || !ui.ctx().content_rect().contains_rect(rect) {
        return;
    }
    ui.painter().rect_filled(rect, 2.0, stage::BACKDROP);
    let mut layer = stamp.empty_layer(model);
    if stamp.paste_into(&mut layer, IVec2::ZERO).is_err() || layer.cells.is_empty() {
        return;
    }
    let batch = layer.tile_batch(model, layer.block_box(IVec2::ZERO, stamp.size - 1), 0.0);
    let primitive = Primitive::TileBatch(batch.into());
    let (bounds, size) = (primitive.bounds(), Vec2::new(rect.width(), rect.height()));
    let eye = ViewPose::new(bounds.center(), (size / bounds.size().max(Vec2::ONE)).min_element());
    let item = Item::new(Affine2::IDENTITY, Color::WHITE, primitive);
    paint_frame(ui.painter(), rect, Frame::from_items([item], eye, size));
}

/// A button with a colour and a name. `name` is its accessible name.
pub fn swatch(ui: &mut Ui, name: &str, text: &str, color: Color32, is_on: bool) -> Response {
    let colors = palette(ui);
    let text_width = ui.painter().layout_no_wrap(text.into(), theme::body(), colors.text).size().x;
    let size = vec2((text_width + ROW_HEIGHT + 8.0).min(MAX_SWATCH_WIDTH), ROW_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_on, name));
    let fill = if is_on { colors.selection } else { ui.style().interact(&response).bg_fill };
    let stroke = if is_on { egui::Stroke::new(1.0, colors.accent) } else { egui::Stroke::NONE };
    ui.painter().rect(rect, theme::RADIUS, fill, stroke, StrokeKind::Inside);
    let chip = egui::Rect::from_min_size(rect.min, vec2(ROW_HEIGHT, ROW_HEIGHT)).shrink(4.0);
    ui.painter().rect(chip, 2.0, color, (1.0, colors.weak.gamma_multiply(0.5)), StrokeKind::Inside);
    elided(ui, rect.with_min_x(rect.left() + ROW_HEIGHT + 1.0), Align::Min, text, theme::body(), colors.text);
    response
}
