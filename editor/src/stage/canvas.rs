//! Converts between world and screen coordinates, pans and zooms, and draws overlays.

use egui::{Color32, Key, Painter, PointerButton, Pos2, Response, Shape, Stroke, Ui};
use weft_engine::prelude::{Rect, Tilemap, Transform, Vec2, ViewPose};

use crate::painting::CellRect;
use crate::theme::{self, stage};
use crate::workspace::Views;

const LABEL_PADDING: egui::Vec2 = egui::vec2(6.0, 2.0);

/// A rectangle of the window that looks at a world.
pub struct Canvas {
    pub painter: Painter,
    pub rect: egui::Rect,
    pub eye: ViewPose,
}

impl Canvas {
    /// The size in points.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.rect.width(), self.rect.height())
    }

    /// Converts a position in the world to the window.
    pub fn to_screen(&self, point: Vec2) -> Pos2 {
        self.rect.min + egui::Vec2::from(self.eye.to_view(point, self.size()).to_array())
    }

    /// Converts a position in the window to the world.
    pub fn to_world(&self, point: Pos2) -> Vec2 {
        self.eye.to_world(Vec2::new(point.x - self.rect.min.x, point.y - self.rect.min.y), self.size())
    }

    /// The part of the world that is in sight.
    pub fn visible(&self) -> Rect {
        self.eye.visible(self.size())
    }

    /// Pans and zooms. Returns whether the pointer is panning, so that tools must ignore it.
    pub fn navigate(&mut self, ui: &Ui, response: &Response) -> bool {
        const ZOOM_PER_NOTCH: f32 = 1.25;
        let holds_space = ui.input(|input| input.key_down(Key::Space)) && !ui.ctx().text_edit_focused();
        let is_panning = holds_space && response.contains_pointer() || response.dragged_by(PointerButton::Middle);
        let mut pan = if is_panning { response.drag_delta() } else { egui::Vec2::ZERO };
        if is_panning {
            ui.ctx().set_cursor_icon(if response.dragged() {
                egui::CursorIcon::Grabbing
            } else {
                egui::CursorIcon::Grab
            });
        }
        if let Some(pointer) = response.hover_pos() {
            let before = self.to_world(pointer);
            let mut factor = 1.0;
            // A wheel scrolls by lines and zooms; a trackpad scrolls by points and pans.
            ui.input(|input| {
                for event in &input.events {
                    match *event {
                        egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, modifiers, .. }
                            if !modifiers.command =>
                        {
                            pan += delta
                        }
                        egui::Event::MouseWheel { unit, delta, .. } => {
                            factor *= ZOOM_PER_NOTCH.powf(if unit == egui::MouseWheelUnit::Point {
                                delta.y / 40.0
                            } else {
                                delta.y
                            })
                        }
                        egui::Event::Zoom(pinch) => factor *= pinch,
                        _ => {}
                    }
                }
            });
            if factor != 1.0 {
                self.eye.zoom = (self.eye.zoom * factor).clamp(*Views::ZOOMS.start(), *Views::ZOOMS.end());
                self.eye.center += before - self.to_world(pointer);
            }
        }
        self.eye.center -= Vec2::new(pan.x, pan.y) / self.eye.zoom;
        is_panning
    }

    /// Outlines a quadrilateral given in world coordinates.
    pub fn outline(&self, corners: [Vec2; 4], width: f32, color: Color32) {
        self.painter
            .add(Shape::closed_line(corners.map(|corner| self.to_screen(corner)).into(), Stroke::new(width, color)));
    }

    /// Draws a dashed line through points of the world.
    pub fn dashed(&self, points: &[Vec2], color: Color32) {
        /// A line longer than this on screen is not dashed, since its off-screen dashes would stall the frame.
        const MAX_DASHED_LENGTH: f32 = 20_000.0;
        let points: Vec<_> = points.iter().map(|point| self.to_screen(*point)).collect();
        let stroke = Stroke::new(1.5, color);
        if points.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f32>() < MAX_DASHED_LENGTH {
            self.painter.extend(Shape::dashed_line(&points, stroke, 5.0, 4.0));
        } else {
            self.painter.add(Shape::line(points, stroke));
        }
    }

    /// Draws an arrow between points of the world.
    pub fn arrow(&self, from: Vec2, to: Vec2, color: Color32) {
        let from = self.to_screen(from);
        let tip = self.to_screen(to);
        let back = (from - tip).normalized() * 10.0;
        self.painter.line_segment([from, tip + back], Stroke::new(1.5, color));
        self.painter.add(Shape::convex_polygon(
            vec![tip, tip + back + back.rot90() * 0.4, tip + back - back.rot90() * 0.4],
            color,
            Stroke::NONE,
        ));
        self.painter.circle_filled(from, 2.5, color);
    }

    /// Draws a dot at a position in the window.
    pub fn dot(&self, at: Pos2, radius: f32, color: Color32) {
        self.painter.circle(at, radius, color, Stroke::new(1.0, stage::SHADOW));
    }

    /// The size of the plate that [`Canvas::label`] draws.
    pub fn label_size(&self, text: &str) -> egui::Vec2 {
        self.painter.layout_no_wrap(text.into(), theme::small(), stage::MARKER).size() + LABEL_PADDING
    }

    /// Draws a short text on a dark plate. `align` says which of its sides or corners is at `at`.
    pub fn label(&self, at: Pos2, align: egui::Align2, text: String, color: Color32) {
        let galley = self.painter.layout_no_wrap(text, theme::small(), color);
        let plate = align.anchor_size(at, galley.size() + LABEL_PADDING);
        self.painter.rect_filled(plate, 3.0, stage::SHADOW);
        self.painter.galley(plate.center() - galley.size() / 2.0, galley, color);
    }

    /// Outlines a layer's visible cells, unless there are too many.
    pub fn cells(&self, layer: &Tilemap, pose: &Transform) {
        const MAX_OUTLINED_CELLS: f32 = 12_000.0;
        let (min, max) = layer.cells_around(Rect::around(self.visible().corners().map(|corner| pose.unapply(corner))));
        let block = CellRect { min, max };
        if block.size().as_vec2().element_product() >= MAX_OUTLINED_CELLS {
            return;
        }
        for cell in block.cells() {
            // Each cell draws half of its sides, and its neighbours the rest.
            let corners = layer.cell_outline(cell);
            let half = corners[..=corners.len() / 2].iter().map(|corner| self.to_screen(pose.apply(*corner)));
            self.painter.add(Shape::line(half.collect(), Stroke::new(1.0, stage::GRID)));
        }
    }

    /// Draws the axes, and lines every `step`, or at a multiple of `step` where they would crowd.
    pub fn grid(&self, mut step: f32) {
        const MIN_LINE_GAP: f32 = 10.0;
        while step * self.eye.zoom < MIN_LINE_GAP {
            step *= 4.0;
        }
        let visible = self.visible();
        for axis in 0..2 {
            let first = (visible.min[axis] / step).ceil();
            let count = (visible.size()[axis] / step) as usize + 1;
            for coordinate in (0..count).map(|line| (first + line as f32) * step) {
                let at = self.to_screen(Vec2::splat(coordinate)).round();
                let stroke = Stroke::new(1.0, if coordinate == 0.0 { stage::AXIS } else { stage::GRID });
                if axis == 0 {
                    self.painter.vline(at.x + 0.5, self.rect.y_range(), stroke)
                } else {
                    self.painter.hline(self.rect.x_range(), at.y + 0.5, stroke)
                };
            }
        }
    }
}
