//! The layout of a split screen, and the letterbox inside each pane.

use egui::{Rect, vec2};
use glam::Vec2;
use weft_content::GameSettings;
use weft_data::draw::Frame;

/// Splits `whole` into `count` equal panes, in the grid in which frames of the size `view` come out largest.
pub fn split_panes(whole: Rect, count: usize, view: Vec2) -> impl Iterator<Item = Rect> {
    const GAP_POINTS: f32 = 2.0;
    let size = move |columns: usize| whole.size() / vec2(columns as f32, count.div_ceil(columns) as f32);
    let fit = |columns: &usize| (size(*columns) / vec2(view.x, view.y)).min_elem();
    let columns = (1..=count).max_by(|one, other| fit(one).total_cmp(&fit(other))).unwrap_or(1);
    (0..count).map(move |index| {
        let corner = whole.min + size(columns) * vec2((index % columns) as f32, (index / columns) as f32);
        Rect::from_min_size(corner, size(columns)).shrink(if count > 1 { GAP_POINTS / 2.0 } else { 0.0 })
    })
}

/// The size of the view that fills a pane, as far as the game allows. With `whole_pixels` it is enlarged by a whole
/// factor, and so may grow both ways.
pub(super) fn filling_view(settings: &GameSettings, pane: Rect, pixels_per_point: f32, whole_pixels: bool) -> Vec2 {
    let pixels = Vec2::new(pane.width(), pane.height()) * pixels_per_point;
    let scale = (pixels / settings.view).min_element();
    if scale <= 0.0 {
        return settings.view;
    }
    settings.fitted_view(pixels / if whole_pixels && scale >= 1.0 { scale.floor() } else { scale })
}

/// The frame's rectangle inside a pane, snapped to whole pixels.
pub(super) fn letterboxed(frame: &Frame, pane: Rect, pixels_per_point: f32) -> Rect {
    let pixels = frame.letterbox(Vec2::new(pane.width(), pane.height()) * pixels_per_point);
    let point = |pixel: Vec2| {
        (pane.min * pixels_per_point).round() / pixels_per_point + vec2(pixel.x, pixel.y) / pixels_per_point
    };
    Rect::from_min_max(point(pixels.min), point(pixels.max))
}
