//! Where the pictures of a view go.

use egui::{Rect, vec2};
use glam::Vec2;
use weft_data::draw::Frame;

/// So many equal panes, in the grid in which pictures of the size `view` come out largest.
pub fn split(whole: Rect, count: usize, view: Vec2) -> impl Iterator<Item = Rect> {
    const GAP: f32 = 2.0;
    let size = move |columns: usize| whole.size() / vec2(columns as f32, count.div_ceil(columns) as f32);
    let fit = |columns: &usize| (size(*columns) / vec2(view.x, view.y)).min_elem();
    let columns = (1..=count).max_by(|one, other| fit(one).total_cmp(&fit(other))).unwrap_or(1);
    (0..count).map(move |place| {
        let corner = whole.min + size(columns) * vec2((place % columns) as f32, (place / columns) as f32);
        Rect::from_min_size(corner, size(columns)).shrink(if count > 1 { GAP / 2.0 } else { 0.0 })
    })
}

/// The frame's place in a pane, on whole pixels, of which a point has `scale`.
pub(super) fn letterboxed(frame: &Frame, pane: Rect, scale: f32) -> Rect {
    let place = frame.letterbox(Vec2::new(pane.width(), pane.height()) * scale);
    let point = |pixel: Vec2| (pane.min * scale).round() / scale + vec2(pixel.x, pixel.y) / scale;
    Rect::from_min_max(point(place.min), point(place.max))
}
