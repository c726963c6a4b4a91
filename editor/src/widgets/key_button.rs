//! The diamond that stands for a key of a sequence, and the button that keys a field.

use egui::{Color32, Pos2, Response, Sense, Shape, Stroke, Ui, vec2};

use crate::theme::{self, ROW_HEIGHT, palette};

/// What the open sequence has for a field at the playhead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyMark {
    NoTrack,
    BetweenKeys,
    OnKey,
}

impl KeyMark {
    /// Whether a track writes the field.
    pub fn is_animated(self) -> bool {
        self != Self::NoTrack
    }
}

/// A square on its corner, `radius` from its centre to each tip.
pub fn diamond(center: Pos2, radius: f32, fill: Color32, stroke: impl Into<Stroke>) -> Shape {
    let tips = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(|(x, y)| center + vec2(x, y) * radius);
    let stroke: Stroke = stroke.into();
    Shape::convex_polygon(tips.into(), fill, stroke)
}

pub(super) fn key_button(ui: &mut Ui, field: &str, mark: KeyMark) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(16.0, ROW_HEIGHT), Sense::click());
    let is_on = mark == KeyMark::OnKey;
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_on, format!("Key {field}")));
    let colors = palette(ui);
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, theme::RADIUS, colors.hovered);
    }
    let (fill, line, tip) = match mark {
        KeyMark::NoTrack => {
            (colors.panel, colors.weak.gamma_multiply(0.7), "Animate this: add a track, keyed at the playhead")
        }
        KeyMark::BetweenKeys => (colors.panel, colors.warning, "Add a key at the playhead"),
        KeyMark::OnKey => (colors.warning, colors.warning, "Remove the key at the playhead"),
    };
    ui.painter().add(diamond(rect.center(), 4.5, fill, (1.2, line)));
    response.on_hover_text(tip)
}
