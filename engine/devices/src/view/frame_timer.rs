//! The overlay that says how long frames take.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

const HISTORY_FRAMES: usize = 120;
/// A frame that takes this long fills the height of the graph.
const GRAPH_HEIGHT_SECONDS: f32 = 1.0 / 20.0;

#[derive(Clone, Copy, Default)]
pub(super) struct FrameTimes {
    /// The time since the previous frame.
    pub interval: Duration,
    pub simulation: Duration,
    pub drawing: Duration,
}

/// The latest frames, newest first.
#[derive(Default)]
pub(super) struct FrameTimer(VecDeque<FrameTimes>);

impl FrameTimer {
    pub fn record(&mut self, sample: FrameTimes) {
        self.0.truncate(HISTORY_FRAMES - 1);
        self.0.push_front(sample);
    }

    pub fn paint(&self, painter: &Painter, corner: Pos2, entities: usize) {
        let mean_ms = |part: fn(&FrameTimes) -> Duration| {
            self.0.iter().map(part).sum::<Duration>().as_secs_f32() * 1000.0 / self.0.len().max(1) as f32
        };
        let interval = mean_ms(|sample| sample.interval);
        let simulation = mean_ms(|sample| sample.simulation);
        let drawing = mean_ms(|sample| sample.drawing);
        let text =
            format!("frame {interval:6.2} ms\nticks {simulation:6.2} ms\ndraw  {drawing:6.2} ms\n{entities} entities");
        let panel = Rect::from_min_size(corner + vec2(8.0, 8.0), vec2(HISTORY_FRAMES as f32 + 16.0, 104.0));
        painter.rect_filled(panel, 4.0, Color32::from_black_alpha(190));
        painter.text(panel.min + vec2(8.0, 6.0), Align2::LEFT_TOP, text, FontId::monospace(12.0), Color32::WHITE);
        for (age, sample) in self.0.iter().enumerate() {
            let foot = panel.max - vec2(8.0 + age as f32, 6.0);
            let height = (sample.interval.as_secs_f32() / GRAPH_HEIGHT_SECONDS).min(1.0) * 28.0;
            painter.rect_filled(Rect::from_two_pos(foot, foot - vec2(1.0, height)), 0.0, Color32::LIGHT_GREEN);
        }
    }
}
