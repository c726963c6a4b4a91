//! An image that can be zoomed and panned, and the grid of frames or tiles that is drawn over it.

use egui::{Color32, Pos2, Response, Sense, Stroke, StrokeKind, Ui};
use lucide_icons::Icon;
use weft_engine::draw::{Frame, Texture};
use weft_engine::prelude::*;
use weft_engine::view::paint_frame;

use crate::painting::CellRect;
use crate::stage::Canvas;
use crate::theme::{self, stage};
use crate::widgets::{icon_button, icon_toggle};
use crate::workspace::Views;

/// Cells that are smaller than this on the screen get no lines or marks, which would only make a veil.
const MIN_CELL_POINTS: f32 = 4.0;
/// What a fitted image leaves free. The numbers of frames may stand above it.
const FITTED_MARGINS: Vec2 = Vec2::new(16.0, 36.0);
const MAX_FITTED_ZOOM: f32 = 12.0;

/// How an image is being looked at.
#[derive(Default)]
pub struct ImageView {
    /// `None` while the view fits the image, whatever the tab's size.
    chosen: Option<ViewPose>,
    /// The viewpoint of the last frame.
    shown: Option<ViewPose>,
    pub hides_grid: bool,
}

impl ImageView {
    /// The buttons for the zoom and the grid, from right to left.
    pub fn buttons(&mut self, ui: &mut Ui) {
        if icon_toggle(ui, Icon::Scan, "Fit the image", false).on_hover_text("Fit the image   F").clicked() {
            self.fit();
        }
        let Some(eye) = self.shown else { return };
        let zoomed = |zoom: f32| Some(ViewPose { zoom: zoom.clamp(*Views::ZOOMS.start(), *Views::ZOOMS.end()), ..eye });
        if icon_button(ui, Icon::ZoomIn, "Zoom in").clicked() {
            self.chosen = zoomed((eye.zoom.log2().floor() + 1.0).exp2());
        }
        ui.weak(format!("{:.0}%", eye.zoom * 100.0))
            .on_hover_text("The wheel zooms. Drag with the middle button or with Space to pan");
        if icon_button(ui, Icon::ZoomOut, "Zoom out").clicked() {
            self.chosen = zoomed((eye.zoom.log2().ceil() - 1.0).exp2());
        }
        let grid = icon_toggle(ui, Icon::Grid3x3, "Show the image's grid", !self.hides_grid);
        self.hides_grid ^= grid.on_hover_text("Show the grid   G").clicked();
    }

    /// Fits the whole image into the view.
    pub fn fit(&mut self) {
        self.chosen = None;
    }

    /// Fills `rect` with a view of something of `size` pixels. The response is `None` while the pointer pans.
    pub fn show(&mut self, ui: &mut Ui, rect: egui::Rect, name: &str, size: Vec2) -> (Canvas, Option<Response>) {
        let room = (Vec2::new(rect.width(), rect.height()) - FITTED_MARGINS).max(Vec2::ONE);
        let fit = (room / size.max(Vec2::ONE)).min_element().min(MAX_FITTED_ZOOM);
        let fitted = ViewPose::new(size / 2.0, if fit > 4.0 { fit.floor() } else { fit });
        let eye = self.chosen.unwrap_or(fitted);
        let mut canvas = Canvas { painter: ui.painter_at(rect), rect, eye };
        let picture = on_screen(&canvas, Rect { min: Vec2::ZERO, max: size });
        ui.interact(picture, ui.make_persistent_id(name), Sense::hover())
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, name));
        let response = ui.interact(rect, ui.make_persistent_id("image view"), Sense::CLICK | Sense::DRAG);
        let is_panning = canvas.navigate(ui, &response);
        if canvas.eye != eye {
            self.chosen = Some(canvas.eye);
        }
        if self.shown.replace(canvas.eye) != Some(canvas.eye) {
            ui.ctx().request_repaint();
        }
        canvas.painter.rect_filled(rect, 0.0, stage::BACKDROP);
        (canvas, (!is_panning).then_some(response))
    }
}

/// Where a part of the image is in the window.
pub fn on_screen(canvas: &Canvas, area: Rect) -> egui::Rect {
    egui::Rect::from_min_max(canvas.to_screen(area.min), canvas.to_screen(area.max))
}

/// Draws the part `source` of an image into `area`.
pub fn picture(image: &std::sync::Arc<Texture>, source: Rect, area: Rect) -> Item {
    Item::new(
        Affine2::IDENTITY,
        Color::WHITE,
        Primitive::Picture { image: image.clone(), source, area, repeats: Vec2::ONE },
    )
}

/// Draws pictures on the canvas.
pub fn paint_pictures(ui: &Ui, canvas: &Canvas, items: impl IntoIterator<Item = Item>) {
    // A picture that reaches out of the window would be squeezed into it.
    if ui.ctx().content_rect().expand(1.0).contains_rect(canvas.rect) {
        paint_frame(&canvas.painter, canvas.rect, Frame::from_items(items, canvas.eye, canvas.size()));
    }
}

/// A canvas on which `bounds` fills `rect`, but for a small margin.
pub fn fitted_canvas(ui: &Ui, rect: egui::Rect, bounds: Rect) -> Canvas {
    let zoom = ((Vec2::new(rect.width(), rect.height()) - 6.0) / bounds.size()).min_element().max(1e-3);
    let canvas = Canvas { painter: ui.painter_at(rect), rect, eye: ViewPose::new(bounds.center(), zoom) };
    canvas.painter.rect_filled(rect, theme::RADIUS, stage::BACKDROP);
    canvas
}

/// Where the pointer was pressed and where it is, during a click or a drag with the first button.
pub fn pressed_span(response: &Response) -> Option<(Pos2, Pos2)> {
    if !response.clicked() && !response.dragged_by(egui::PointerButton::Primary) {
        return None;
    }
    let pointer = response.interact_pointer_pos()?;
    Some((response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer), pointer))
}

/// How an image is cut into cells, in its pixels.
#[derive(Clone, Copy)]
pub struct CutGrid {
    pub cell_size: Vec2,
    pub margin: f32,
    pub spacing: f32,
    pub count: IVec2,
}

impl CutGrid {
    /// The distance from one cell to the next.
    pub fn step(&self) -> Vec2 {
        self.cell_size + self.spacing
    }

    /// The pixels of a cell.
    pub fn area(&self, cell: IVec2) -> Rect {
        let min = cell.as_vec2() * self.step() + self.margin;
        Rect { min, max: min + self.cell_size }
    }

    /// Where a block of cells is in the window.
    pub fn block_rect(&self, canvas: &Canvas, block: CellRect) -> egui::Rect {
        on_screen(canvas, self.area(block.min).union(self.area(block.max)))
    }

    /// Where a cell is in the window.
    pub fn rect(&self, canvas: &Canvas, cell: IVec2) -> egui::Rect {
        on_screen(canvas, self.area(cell))
    }

    /// The cell nearest to a point of the window.
    pub fn cell_at(&self, canvas: &Canvas, point: Pos2) -> IVec2 {
        let position = (canvas.to_world(point) - self.margin + self.spacing / 2.0) / self.step();
        position.floor().as_ivec2().min(self.count - 1).max(IVec2::ZERO)
    }

    /// Whether a point of the window is on the cells or between them.
    pub fn covers(&self, canvas: &Canvas, point: Pos2) -> bool {
        self.count.min_element() > 0
            && self.block_rect(canvas, CellRect::sized(IVec2::ZERO, self.count)).contains(point)
    }

    /// The cells in sight, unless they are too small to be marked.
    pub fn visible(&self, canvas: &Canvas) -> Option<CellRect> {
        let is_legible = self.step().min_element() * canvas.eye.zoom >= MIN_CELL_POINTS && self.count.min_element() > 0;
        is_legible
            .then(|| CellRect::between(self.cell_at(canvas, canvas.rect.min), self.cell_at(canvas, canvas.rect.max)))
    }

    /// Draws the lines between the cells, and darkens what no cell covers of an image of `size`.
    pub fn paint(&self, canvas: &Canvas, size: Vec2) {
        let image = on_screen(canvas, Rect { min: Vec2::ZERO, max: size });
        let shade = |rect: egui::Rect| {
            if rect.is_positive() {
                canvas.painter.rect_filled(rect, 0.0, stage::SHADOW);
            }
        };
        if self.count.min_element() == 0 {
            return shade(image);
        }
        let cells = self.block_rect(canvas, CellRect::sized(IVec2::ZERO, self.count));
        let middle = image.with_min_y(cells.top()).with_max_y(cells.bottom());
        shade(image.with_max_y(cells.top()));
        shade(image.with_min_y(cells.bottom()));
        shade(middle.with_max_x(cells.left()));
        shade(middle.with_min_x(cells.right()));
        let Some(visible) = self.visible(canvas) else { return };
        let gap = self.spacing * canvas.eye.zoom;
        for axis in 0..2 {
            let strip = |from: f32, to: f32| {
                let mut rect = cells;
                (rect.min[axis], rect.max[axis]) = (from, to);
                rect
            };
            // A dark line beside a light one shows on any art.
            let line = |at: f32| {
                let at = at.round();
                canvas.painter.rect_filled(strip(at, at + 1.0), 0.0, stage::SHADOW.gamma_multiply(0.6));
                canvas.painter.rect_filled(strip(at - 1.0, at), 0.0, stage::HANDLE.gamma_multiply(0.4));
            };
            for index in visible.min[axis]..=visible.max[axis] {
                let cell = self.rect(canvas, IVec2::splat(index));
                let is_last = index + 1 == self.count[axis];
                if !is_last {
                    shade(strip(cell.max[axis], cell.max[axis] + gap));
                }
                line(cell.min[axis]);
                if is_last || gap >= 3.0 {
                    line(cell.max[axis]);
                }
            }
        }
    }
}

/// Tints and outlines a cell.
pub fn highlight(canvas: &Canvas, rect: egui::Rect, color: Color32) {
    if canvas.rect.intersects(rect) {
        canvas.painter.rect(rect, 0.0, color.gamma_multiply(0.25), Stroke::new(2.0, color), StrokeKind::Inside);
    }
}
