//! Selects text with the pointer: by characters, or after a second or third press by words or lines.

use std::ops::Range;

use egui::{Pos2, Response, Ui};

use super::layout::VisibleLines;
use crate::document::TextBuffer;

/// Presses farther apart than this, in points, are no double click.
const MAX_REPEAT_DISTANCE: f32 = 5.0;

#[derive(Default)]
pub(super) struct PointerSelection {
    /// Where and when the last press was.
    last_press: Option<(Pos2, f64)>,
    /// 0 for a single press, 1 for the second in a row, 2 for the third or one in the gutter.
    repeats: u8,
    /// What the press selected. A drag keeps it selected.
    pressed: Option<Range<usize>>,
}

impl PointerSelection {
    /// Returns whether the pointer has set the selection.
    pub fn update(&mut self, ui: &Ui, response: &Response, text: &mut TextBuffer, view: &VisibleLines) -> bool {
        let (pointer, modifiers, now) = ui.input(|input| (input.pointer.clone(), input.modifiers, input.time));
        let Some(point) = pointer.interact_pos() else { return false };
        let offset = view.offset_at(text, point);
        if response.hovered() && pointer.secondary_pressed() && !text.selection().contains(&offset) {
            text.set_cursor(offset);
            return true;
        }
        if response.hovered() && pointer.primary_pressed() {
            let delay = ui.ctx().options(|options| options.input_options.max_double_click_delay);
            let is_repeat = |(at, time): (Pos2, f64)| now - time < delay && at.distance(point) < MAX_REPEAT_DISTANCE;
            self.repeats = match self.last_press.replace((point, now)) {
                _ if point.x < view.text_rect().left() => 2,
                Some(last) if is_repeat(last) => (self.repeats + 1).min(2),
                _ => 0,
            };
            self.pressed =
                Some(if modifiers.shift { text.anchor()..text.anchor() } else { self.unit_at(text, offset) });
        }
        // Both clicks of a double click may fall into one frame.
        if response.double_clicked() {
            self.repeats = self.repeats.max(1);
            self.pressed = Some(self.unit_at(text, offset));
        }
        let Some(pressed) = self.pressed.clone() else { return false };
        let unit = self.unit_at(text, offset);
        if unit.start < pressed.start {
            text.select(pressed.end, unit.start);
        } else {
            text.select(pressed.start, unit.end.max(pressed.end));
        }
        if !pointer.primary_down() {
            self.pressed = None;
        } else if !view.text_rect().contains(point) {
            // The text scrolls on while the pointer rests outside.
            ui.request_repaint();
        }
        true
    }

    /// Whether the button is still down.
    pub fn is_dragging(&self) -> bool {
        self.pressed.is_some()
    }

    fn unit_at(&self, text: &TextBuffer, offset: usize) -> Range<usize> {
        let line = text.line_of(offset);
        match self.repeats {
            0 => offset..offset,
            1 => text.word_at(offset),
            _ => text.whole_lines(line..line + 1),
        }
    }
}
