//! Between the world and the points of a viewport, and the marks that are drawn over it.

use egui::{Color32, Key, Painter, PointerButton, Pos2, Response, Shape, Stroke, Ui};
use weft_engine::prelude::{Rect, Tilemap, Transform, Vec2, Viewpoint};

use crate::painting::Block;
use crate::theme::stage;
use crate::workspace::Views;

pub struct Canvas {
    pub painter: Painter,
    pub rect: egui::Rect,
    pub eye: Viewpoint,
}

impl Canvas {
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.rect.width(), self.rect.height())
    }

    pub fn to_screen(&self, point: Vec2) -> Pos2 {
        self.rect.min + egui::Vec2::from(self.eye.to_view(point, self.size()).to_array())
    }

    pub fn to_world(&self, point: Pos2) -> Vec2 {
        self.eye.to_world(Vec2::new(point.x - self.rect.min.x, point.y - self.rect.min.y), self.size())
    }

    pub fn visible(&self) -> Rect {
        self.eye.visible(self.size())
    }

    /// Pans and zooms. Returns whether the pointer is taken up with that.
    pub fn navigate(&mut self, ui: &Ui, response: &Response) -> bool {
        const ZOOM_OF_A_NOTCH: f32 = 1.25;
        let holds_space = ui.input(|input| input.key_down(Key::Space)) && !ui.ctx().text_edit_focused();
        let is_panning = holds_space && response.contains_pointer() || response.dragged_by(PointerButton::Middle);
        let mut shift = if is_panning { response.drag_delta() } else { egui::Vec2::ZERO };
        if is_panning {
            ui.ctx().set_cursor_icon(if response.dragged() {
                egui::CursorIcon::Grabbing
            } else {
                egui::CursorIcon::Grab
            });
        }
        if let Some(place) = response.hover_pos() {
            let (before, mut factor) = (self.to_world(place), 1.0);
            // A wheel turns by lines, and two fingers move by points.
            ui.input(|input| {
                for event in &input.events {
                    match *event {
                        egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, modifiers, .. }
                            if !modifiers.command =>
                        {
                            shift += delta
                        }
                        egui::Event::MouseWheel { unit, delta, .. } => {
                            factor *= ZOOM_OF_A_NOTCH.powf(if unit == egui::MouseWheelUnit::Point {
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
                self.eye.center += before - self.to_world(place);
            }
        }
        self.eye.center -= Vec2::new(shift.x, shift.y) / self.eye.zoom;
        is_panning
    }

    pub fn outline(&self, corners: [Vec2; 4], width: f32, color: Color32) {
        self.painter
            .add(Shape::closed_line(corners.map(|corner| self.to_screen(corner)).into(), Stroke::new(width, color)));
    }

    pub fn dashed(&self, points: &[Vec2], color: Color32) {
        /// Beyond this length on the screen, working out dashes that no one sees would stall the frame.
        const LONGEST_DASHED: f32 = 20_000.0;
        let (points, stroke): (Vec<_>, _) =
            (points.iter().map(|point| self.to_screen(*point)).collect(), Stroke::new(1.5, color));
        if points.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f32>() < LONGEST_DASHED {
            self.painter.extend(Shape::dashed_line(&points, stroke, 5.0, 4.0));
        } else {
            self.painter.add(Shape::line(points, stroke));
        }
    }

    pub fn arrow(&self, from: Vec2, to: Vec2, color: Color32) {
        let (from, tip) = (self.to_screen(from), self.to_screen(to));
        let back = (from - tip).normalized() * 10.0;
        self.painter.line_segment([from, tip + back], Stroke::new(1.5, color));
        self.painter.add(Shape::convex_polygon(
            vec![tip, tip + back + back.rot90() * 0.4, tip + back - back.rot90() * 0.4],
            color,
            Stroke::NONE,
        ));
        self.painter.circle_filled(from, 2.5, color);
    }

    pub fn dot(&self, at: Pos2, radius: f32, color: Color32) {
        self.painter.circle(at, radius, color, Stroke::new(1.0, stage::SHADOW));
    }

    /// The outlines of a layer's cells, unless they would crowd.
    pub fn cells(&self, layer: &Tilemap, pose: &Transform) {
        const MOST_OUTLINED: f32 = 12_000.0;
        let (min, max) = layer.cells_around(Rect::around(self.visible().corners().map(|corner| pose.unapply(corner))));
        let block = Block { min, max };
        for cell in block.cells().take_while(|_| block.size().as_vec2().element_product() < MOST_OUTLINED) {
            // Each cell draws half of its sides, and its neighbours the rest.
            let corners = layer.cell_outline(cell);
            let half = corners[..=corners.len() / 2].iter().map(|corner| self.to_screen(pose.apply(*corner)));
            self.painter.add(Shape::line(half.collect(), Stroke::new(1.0, stage::GRID)));
        }
    }

    /// Lines every `step`, or every so many steps where they would crowd, and the axes.
    pub fn grid(&self, mut step: f32) {
        const CLOSEST: f32 = 10.0;
        while step * self.eye.zoom < CLOSEST {
            step *= 4.0;
        }
        let seen = self.visible();
        for axis in 0..2 {
            let (first, count) = ((seen.min[axis] / step).ceil(), (seen.size()[axis] / step) as usize + 1);
            for place in (0..count).map(|line| (first + line as f32) * step) {
                let (at, stroke) = (
                    self.to_screen(Vec2::splat(place)).round(),
                    Stroke::new(1.0, if place == 0.0 { stage::AXIS } else { stage::GRID }),
                );
                if axis == 0 {
                    self.painter.vline(at.x + 0.5, self.rect.y_range(), stroke)
                } else {
                    self.painter.hline(self.rect.x_range(), at.y + 0.5, stroke)
                };
            }
        }
    }
}
