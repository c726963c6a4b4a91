//! The field in which an animation's frames are typed.

use egui::{Align2, Area, Key, Order, StrokeKind, Ui, vec2};

use super::ranges;
use crate::theme::{self, palette};
use crate::widgets::text_field;

const NAME: &str = "Frames";

/// Keeps a text that was refused, so that it can be mended.
#[derive(Default)]
pub struct FramesField {
    refused: Option<RefusedFrames>,
}

struct RefusedFrames {
    text: String,
    cause: String,
    /// The animation's frames and the sheet's last frame at the time.
    basis: (Vec<i64>, i64),
}

impl FramesField {
    /// Fills the rest of a row. Returns new frames, none of them above `last`.
    pub fn show(&mut self, ui: &mut Ui, frames: Vec<i64>, last: i64) -> Option<Vec<i64>> {
        let basis = (frames, last);
        let is_escaped = ui.input(|input| input.key_pressed(Key::Escape));
        self.refused.take_if(|refused| is_escaped || refused.basis != basis);
        ui.weak(NAME).on_hover_text("Numbers and ranges, such as 0-7 or 0-3, 2, 1");
        let shown = self.refused.as_ref().map_or_else(|| ranges::format(&basis.0), |refused| refused.text.clone());
        let (id, rect) = (ui.make_persistent_id(NAME), ui.available_rect_before_wrap());
        if let Some(text) = text_field(ui, NAME, &shown, "such as 0-7", false) {
            self.refused = None;
            match ranges::parse(&text, last) {
                Ok(frames) => return Some(frames),
                Err(error) => self.refused = Some(RefusedFrames { text, cause: error.to_string(), basis }),
            }
            if ui.input(|input| input.key_pressed(Key::Enter)) {
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            ui.ctx().request_repaint();
        }
        let (refused, color) = (self.refused.as_ref()?, palette(ui).error);
        ui.painter().rect_stroke(rect, theme::RADIUS, (1.5, color), StrokeKind::Inside);
        let above = Area::new(id.with("refusal")).order(Order::Middle).interactable(false).pivot(Align2::LEFT_BOTTOM);
        above.fixed_pos(rect.left_top() - vec2(0.0, 3.0)).show(ui.ctx(), |ui| {
            ui.set_max_width(360.0);
            egui::Frame::popup(ui.style()).show(ui, |ui| ui.colored_label(color, &refused.cause));
        });
        None
    }
}
