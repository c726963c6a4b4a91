//! The grid of thumbnails of the Types and Assets panels.

use egui::{Align, Rect, Response, ScrollArea, Sense, Ui, vec2};
use weft_engine::prelude::Name;

use crate::document::descriptor_extension;
use crate::flows::assets::short_name;
use crate::theme::{self, palette};
use crate::widgets::{Thumbnail, elided};
use crate::workspace::Workspace;

const CARD_SIZE: egui::Vec2 = vec2(62.0, 66.0);

/// Shows a card for each name, which can be dragged. `respond` is called for each card that is in sight.
pub fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    names: &[&Name],
    picture: fn(Name) -> Thumbnail,
    current: Option<&Name>,
    mut respond: impl FnMut(&mut Workspace, &Name, Response),
) {
    let columns = ((ui.available_width() - 12.0) / CARD_SIZE.x).max(1.0) as usize;
    let width = (ui.available_width() - 12.0) / columns as f32;
    ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, CARD_SIZE.y, names.len().div_ceil(columns), |ui, rows| {
        for line in names.chunks(columns).skip(rows.start).take(rows.len()) {
            let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), CARD_SIZE.y), Sense::hover());
            for (column, &name) in line.iter().enumerate() {
                let rect =
                    Rect::from_min_size(area.min + vec2(4.0 + column as f32 * width, 0.0), vec2(width, CARD_SIZE.y))
                        .shrink(1.0);
                let response = ui
                    .interact(rect, ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG)
                    .on_hover_text(name.as_str());
                response.widget_info(|| {
                    egui::WidgetInfo::selected(egui::Role::ListItem, true, current == Some(name), name.as_str())
                });
                if current == Some(name) || response.hovered() {
                    ui.painter().rect_filled(
                        rect,
                        theme::RADIUS,
                        if current == Some(name) { palette(ui).selection } else { palette(ui).band },
                    );
                }
                let thumbnail = Rect::from_center_size(rect.center_top() + vec2(0.0, 25.0), vec2(50.0, 42.0));
                workspace.sources().paint(ui, &picture(name.clone()), thumbnail);
                if let Some(extension) = descriptor_extension(name) {
                    let kind = extension.trim_end_matches(".json").trim_start_matches('.');
                    kind_band(ui, thumbnail, &kind.replace("tilerules", "tile rules").replace("sound", "cue"));
                }
                elided(
                    ui,
                    rect.with_min_y(rect.bottom() - 17.0).shrink2(vec2(2.0, 0.0)),
                    Align::Center,
                    short_name(name),
                    theme::small(),
                    palette(ui).text,
                );
                response.dnd_set_drag_payload(picture(name.clone()));
                respond(workspace, name, response);
            }
        }
    });
}

/// Writes "sheet" or "tileset" across the foot of a thumbnail, which would otherwise look like that of its image.
fn kind_band(ui: &Ui, thumbnail: Rect, kind: &str) {
    let band = thumbnail.with_min_y(thumbnail.bottom() - 13.0);
    ui.painter().rect_filled(band, theme::RADIUS - 1, palette(ui).accent);
    elided(ui, band, Align::Center, kind, theme::small(), palette(ui).on_accent);
}
