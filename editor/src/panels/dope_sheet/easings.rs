//! The list of easings, each with a picture of its curve.

use egui::{Align, Color32, Rect, Sense, Shape, Ui, WidgetInfo, lerp, pos2, vec2};
use weft_engine::motion::{Easing, KeyCurve};

use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{dropdown, elided, popup};

const CELL: egui::Vec2 = vec2(74.0, 48.0);
const COLUMNS: usize = 6;

/// The handles of a curve. For a named one, those of the Bézier curve that meets it at a third and at two thirds.
pub(super) fn handles_of(curve: KeyCurve) -> [f32; 4] {
    if let KeyCurve::Bezier(handles) = curve {
        return handles;
    }
    let (first, second) = (9.0 * curve.at(1.0 / 3.0) - 1.0 / 3.0, 9.0 * curve.at(2.0 / 3.0) - 8.0 / 3.0);
    let handles = [1.0 / 3.0, (2.0 * first - second) / 6.0, 2.0 / 3.0, (2.0 * second - first) / 6.0];
    handles.map(|number| (number * 1000.0).round() / 1000.0 + 0.0)
}

fn name_of(curve: KeyCurve) -> String {
    match curve {
        KeyCurve::Named(easing) => easing.name().replace('_', " "),
        KeyCurve::Bezier(_) => "own curve".into(),
    }
}

fn paint(ui: &Ui, rect: Rect, curve: KeyCurve, color: Color32) {
    const SEGMENTS: u8 = 48;
    let point = |step: u8| {
        let time = f32::from(step) / f32::from(SEGMENTS);
        pos2(lerp(rect.x_range(), time), lerp(rect.bottom()..=rect.top(), curve.at(time).clamp(-0.4, 1.4)))
    };
    let points: Vec<_> = (0..=SEGMENTS).map(point).collect();
    ui.painter().add(Shape::line(points, (1.3, color)));
}

/// A picture of `current`, which is `None` if the keys differ, and a list. Returns what is chosen there.
pub(super) fn chooser(ui: &mut Ui, current: Option<KeyCurve>) -> Option<KeyCurve> {
    if let Some(curve) = current {
        let (rect, _) = ui.allocate_exact_size(vec2(ROW_HEIGHT, ROW_HEIGHT), Sense::hover());
        paint(ui, rect.shrink2(vec2(2.0, 4.0)), curve, palette(ui).accent);
    }
    let button = dropdown(ui, "Easing", &current.map_or("mixed".into(), name_of), None);
    popup(&button, |ui| {
        ui.set_width(CELL.x * COLUMNS as f32);
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let own = match current {
            Some(own @ KeyCurve::Bezier(_)) => own,
            _ => KeyCurve::Bezier([0.4, 0.0, 0.2, 1.0]),
        };
        // The plain easings and the own curve fill the first row, so each family has three cells of one row.
        let mut all: Vec<_> = Easing::ALL.iter().copied().map(KeyCurve::Named).collect();
        all.insert(COLUMNS - 1, own);
        let mut chosen = None;
        for row in all.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for &curve in row {
                    if cell(ui, curve, current == Some(curve)) {
                        chosen = Some(curve);
                    }
                }
            });
        }
        chosen
    })
}

/// Returns whether it was clicked.
fn cell(ui: &mut Ui, curve: KeyCurve, is_current: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(CELL, Sense::click());
    let (colors, name) = (palette(ui), name_of(curve));
    response.widget_info(|| WidgetInfo::selected(egui::Role::ListBoxOption, true, is_current, format!("Ease {name}")));
    if is_current || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, theme::RADIUS, if is_current { colors.selection } else { colors.control });
    }
    let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - 16.0);
    paint(ui, picture.shrink2(vec2(17.0, 6.0)), curve, colors.accent);
    elided(ui, caption, Align::Center, &name, theme::small(), colors.text);
    let is_own = matches!(curve, KeyCurve::Bezier(_));
    response.on_hover_text(if is_own { "Drag its handles in the curves" } else { name.as_str() }).clicked()
}
