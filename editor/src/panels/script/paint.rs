//! Paints a script: the gutter, the text with its selection and marks, and the notes at the ends of lines.

use std::ops::Range;

use egui::{Align2, Color32, Id, Painter, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::layout::{MARGIN, MARK_WIDTH, VisibleLines};
use super::marks::ProblemMarks;
use super::syntax::SyntaxCache;
use crate::document::TextBuffer;
use crate::theme::{self, palette};
use crate::widgets::quoted;

/// The room before a note at the end of a line.
const NOTE_GAP: f32 = 22.0;

/// All that is painted in one frame.
pub(super) struct ScriptPicture<'a> {
    pub id: Id,
    pub text: &'a TextBuffer,
    pub view: &'a VisibleLines,
    pub syntax: &'a SyntaxCache,
    pub marks: &'a ProblemMarks,
    /// What the find bar has found.
    pub matches: &'a [Range<usize>],
    /// The name that a click would go to the definition of.
    pub link: Option<Range<usize>>,
    /// The text that an input method is composing.
    pub preedit: &'a str,
    /// The values of a line, counted from 0, at the paused tick.
    pub values: &'a dyn Fn(usize) -> Option<String>,
    pub has_keyboard: bool,
}

impl ScriptPicture<'_> {
    /// Returns the width of the widest line in sight, with its notes.
    pub fn paint(&self, ui: &Ui) -> f32 {
        let painter = ui.painter_at(self.view.text_rect());
        if self.text.selection().is_empty() {
            ui.painter().rect_filled(self.view.row(self.text.line_of(self.text.cursor())), 0.0, palette(ui).band);
        }
        self.backgrounds(ui, &painter);
        let mut width: f32 = 0.0;
        for line in self.view.lines.clone() {
            self.gutter(ui, line);
            let Some((corner, galley)) = self.view.galley(line) else { continue };
            painter.galley(corner, galley.clone(), palette(ui).text);
            self.underlines(ui, &painter, line);
            width = width.max(self.notes(ui, &painter, line, corner.x + galley.size().x) - corner.x);
        }
        for area in self.link.iter().flat_map(|link| self.view.areas(self.text, link.clone())) {
            painter.hline(area.x_range(), area.bottom() - 1.5, (1.0, palette(ui).accent));
        }
        if self.has_keyboard {
            self.cursor(ui, &painter);
        }
        width
    }

    fn backgrounds(&self, ui: &Ui, painter: &Painter) {
        let colors = palette(ui);
        let shown = self.text.whole_lines(self.view.lines.clone());
        let first = self.matches.partition_point(|found| found.end <= shown.start);
        for found in self.matches[first..].iter().take_while(|found| found.start < shown.end) {
            for area in self.view.areas(self.text, found.clone()) {
                painter.rect_filled(area, 2.0, colors.code.found);
            }
        }
        for area in self.view.areas(self.text, self.text.selection()).into_iter().filter(Rect::is_positive) {
            painter.rect_filled(area, 0.0, colors.selection);
            if self.matches.get(first..).is_some_and(|shown| shown.contains(&self.text.selection())) {
                painter.rect_stroke(area, 2.0, (1.0, colors.accent), StrokeKind::Inside);
            }
        }
        if self.has_keyboard && self.text.selection().is_empty() {
            for bracket in self.syntax.brackets_at(self.text.cursor()).into_iter().flatten() {
                for area in self.view.areas(self.text, bracket..bracket + 1) {
                    painter.rect_filled(area, 2.0, colors.hovered);
                }
            }
        }
    }

    fn gutter(&self, ui: &Ui, line: usize) {
        let colors = palette(ui);
        let row = self.view.row(line);
        let is_current = line == self.text.line_of(self.text.cursor());
        let right = pos2(self.view.text_rect().left() - MARGIN.x, row.center().y);
        let color = if is_current { colors.text } else { colors.code.line_number };
        ui.painter().text(right, Align2::RIGHT_CENTER, line + 1, theme::code(), color);
        if let Some(mark) = self.marks.on_line(line).first() {
            let (icon, color) = mark.icon(colors);
            let center = pos2(row.left() + MARK_WIDTH / 2.0 + 1.0, row.center().y);
            ui.painter().text(center, Align2::CENTER_CENTER, icon.unicode(), theme::small(), color);
        }
    }

    fn underlines(&self, ui: &Ui, painter: &Painter, line: usize) {
        const STEP: f32 = 2.0;
        for mark in self.marks.on_line(line).iter().rev() {
            for area in self.view.areas(self.text, mark.range.clone()) {
                let steps = (area.width().max(self.view.metrics.letter_width) / STEP).ceil() as usize;
                let point =
                    |step: usize| area.left_bottom() + vec2(step as f32 * STEP, -0.5 - (step % 2) as f32 * STEP);
                painter.line((0..=steps).map(point).collect(), Stroke::new(1.0, mark.icon(palette(ui)).1));
            }
        }
    }

    /// Paints a line's values and its worst problem after `left`, and returns where they end.
    fn notes(&self, ui: &Ui, painter: &Painter, line: usize, mut left: f32) -> f32 {
        let colors = palette(ui);
        let row = self.view.row(line);
        let mut note = |text: &str, font, color: Color32| {
            let galley = painter.layout_no_wrap(text.replace('\n', " "), font, color);
            let rect = Align2::LEFT_CENTER.anchor_size(pos2(left + NOTE_GAP, row.center().y), galley.size());
            painter.rect_filled(rect.expand2(vec2(5.0, 0.5)), theme::RADIUS, color.gamma_multiply(0.1));
            painter.galley(rect.min, galley, color);
            // The painter alone tells a screen reader nothing.
            ui.interact(rect, self.id.with((line, text)), Sense::hover()).widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Label, true, format!("Line {}: {text}", line + 1))
            });
            left = rect.right();
        };
        if let Some(values) = (self.values)(line) {
            note(&values, theme::code_note(), colors.weak);
        }
        if let Some(mark) = self.marks.on_line(line).first() {
            note(&quoted(&mark.problem.text), theme::code_note(), mark.icon(colors).1);
        }
        left
    }

    fn cursor(&self, ui: &Ui, painter: &Painter) {
        let colors = palette(ui);
        let Some(mut caret) = self.view.caret(self.text, self.text.cursor()) else { return };
        if !self.preedit.is_empty() {
            let galley = painter.layout_no_wrap(self.preedit.into(), theme::code(), colors.strong);
            let area = Align2::LEFT_CENTER.anchor_size(caret.center(), galley.size());
            painter.rect_filled(area, 0.0, colors.control);
            painter.galley(area.min, galley, colors.strong);
            painter.hline(area.x_range(), area.bottom(), (1.0, colors.accent));
            caret = caret.translate(vec2(area.width(), 0.0));
        }
        painter.vline(caret.left(), caret.y_range(), (2.0, colors.accent));
        ui.output_mut(|output| {
            output.ime = Some(egui::output::IMEOutput {
                purpose: egui::IMEPurpose::Normal,
                rect: caret,
                cursor_rect: caret,
                should_interrupt_composition: false,
            });
        });
    }
}
