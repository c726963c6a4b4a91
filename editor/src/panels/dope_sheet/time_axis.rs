//! Where a time lies in the panel: zoom, pan, and the marks of the ruler.

use egui::{Align2, Event, MouseWheelUnit, PointerButton, Rangef, Rect, Response, Ui, pos2};

use crate::document::rounded_number;
use crate::theme::{self, palette};

/// The room before time 0 and after the end, so that keys there can be grabbed.
const MARGIN: f32 = 14.0;
const SCALES: std::ops::RangeInclusive<f32> = 0.05..=6000.0;

/// The part of a sequence that is in sight.
#[derive(Clone, Copy)]
pub(super) struct TimeAxis {
    range: Rangef,
    /// The time at the left margin.
    start: f32,
    points_per_second: f32,
    /// The designer has neither zoomed nor panned.
    is_fitted: bool,
}

impl TimeAxis {
    /// Shows all of `length` in `range`.
    pub fn fitted(range: Rangef, length: f32) -> Self {
        let scale = (range.span() - 2.0 * MARGIN) / (length.max(0.1) * 1.08);
        Self { range, start: 0.0, is_fitted: true, points_per_second: scale.clamp(*SCALES.start(), *SCALES.end()) }
    }

    /// The same times in a panel of another width.
    pub fn moved_to(self, range: Rangef) -> Self {
        let factor = (range.span() - 2.0 * MARGIN).max(1.0) / (self.range.span() - 2.0 * MARGIN).max(1.0);
        Self {
            range,
            points_per_second: (self.points_per_second * factor).clamp(*SCALES.start(), *SCALES.end()),
            ..self
        }
    }

    pub fn is_fitted(&self) -> bool {
        self.is_fitted
    }

    pub fn x_of(&self, time: f32) -> f32 {
        self.range.min + MARGIN + (time - self.start) * self.points_per_second
    }

    pub fn time_at(&self, x: f32) -> f32 {
        self.start + (x - self.range.min - MARGIN) / self.points_per_second
    }

    /// Whether something at `time` is in sight.
    pub fn shows(&self, time: f32) -> bool {
        self.range.expand(MARGIN).contains(self.x_of(time))
    }

    /// Pans as little as brings `time` into sight.
    pub fn reveal(&mut self, time: f32) {
        let last = self.time_at(self.range.max - MARGIN);
        self.start = (self.start + (time - last).max(0.0)).min(time).max(0.0);
    }

    /// Zooms with Ctrl and the wheel, or with the wheel alone if `wheel_zooms`. Pans with Shift and the wheel, a sideways
    /// scroll or the middle button.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, wheel_zooms: bool) {
        const ZOOM_PER_NOTCH: f32 = 1.25;
        const POINTS_PER_NOTCH: f32 = 40.0;
        let mut pan = if response.dragged_by(PointerButton::Middle) { response.drag_delta().x } else { 0.0 };
        if let Some(pointer) = response.hover_pos() {
            let mut factor = 1.0;
            for event in ui.input(|input| input.events.clone()) {
                match event {
                    Event::MouseWheel { unit, delta, modifiers, .. } => {
                        let delta = if unit == MouseWheelUnit::Point { delta } else { delta * POINTS_PER_NOTCH };
                        pan += delta.x;
                        if modifiers.shift {
                            pan += delta.y;
                        } else if modifiers.command || wheel_zooms {
                            factor *= ZOOM_PER_NOTCH.powf(delta.y / POINTS_PER_NOTCH);
                        }
                    }
                    Event::Zoom(pinch) => factor *= pinch,
                    _ => {}
                }
            }
            if factor != 1.0 {
                self.is_fitted = false;
                let before = self.time_at(pointer.x);
                self.points_per_second = (self.points_per_second * factor).clamp(*SCALES.start(), *SCALES.end());
                self.start += before - self.time_at(pointer.x);
            }
        }
        self.is_fitted &= pan == 0.0;
        self.start = (self.start - pan / self.points_per_second).max(0.0);
    }

    /// Draws the marks and numbers in `ruler`, and a faint line for each number down through `body`.
    pub fn paint_marks(&self, ui: &Ui, ruler: Rect, body: Rect) {
        const MIN_LABEL_GAP: f32 = 52.0;
        const PARTS: i64 = 5;
        let colors = palette(ui);
        let painter = ui.painter_at(ruler.union(body));
        let step = round_step(MIN_LABEL_GAP / self.points_per_second) / PARTS as f32;
        let first = (self.time_at(self.range.min).max(0.0) / step).ceil() as i64;
        let count = (self.range.span() / self.points_per_second / step) as i64 + 1;
        for mark in first..first.saturating_add(count) {
            let time = mark as f32 * step;
            let x = self.x_of(time).round() + 0.5;
            if mark % PARTS == 0 {
                painter.vline(x, ruler.top() + 6.0..=ruler.bottom(), (1.0, colors.weak.gamma_multiply(0.6)));
                painter.vline(x, body.y_range(), (1.0, colors.line));
                let text = rounded_number(time);
                painter.text(pos2(x + 4.0, ruler.top() + 3.0), Align2::LEFT_TOP, text, theme::small(), colors.weak);
            } else {
                painter.vline(x, ruler.bottom() - 4.0..=ruler.bottom(), (1.0, colors.weak.gamma_multiply(0.4)));
            }
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub(super) fn round_step(least: f32) -> f32 {
    let power = 10.0_f32.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|step| *step >= least).unwrap_or(10.0 * power)
}
