//! The sheet's image with its grid, on which frames are chosen.

use std::collections::BTreeSet;

use egui::{Align2, Response, StrokeKind, Ui, vec2};
use weft_engine::draw::SpriteSheet;
use weft_engine::prelude::*;

use super::ranges::{MAX_FRAMES, range};
use crate::document::WrittenAnimation;
use crate::panels::asset_tabs::image_view::{CutGrid, highlight, on_screen, paint_pictures, picture, pressed_span};
use crate::stage::Canvas;
use crate::theme::stage;

/// A frame gets its number once it is this wide and high on the screen.
const MIN_NUMBERED_POINTS: f32 = 28.0;

/// The frames that are chosen on the image, in the order in which an animation would get them.
#[derive(Default)]
pub struct FrameChoice {
    pub frames: Vec<i64>,
    /// Where a range that Shift extends begins.
    anchor: Option<i64>,
    /// The choice as the drag in hand would leave it.
    dragged: Option<Vec<i64>>,
}

impl FrameChoice {
    /// Draws the image, and takes its clicks. Returns the frame that was double-clicked.
    pub fn show(
        &mut self,
        ui: &Ui,
        (canvas, response): (&Canvas, Option<&Response>),
        sheet: &SpriteSheet,
        animation: Option<&WrittenAnimation>,
        shows_grid: bool,
    ) -> Option<i64> {
        let grid = CutGrid {
            cell_size: sheet.frame_size.as_vec2(),
            margin: sheet.margin as f32,
            spacing: sheet.spacing as f32,
            count: sheet.grid_size().as_ivec2(),
        };
        self.frames.retain(|frame| *frame < sheet.frame_count());
        self.anchor.take_if(|frame| *frame >= sheet.frame_count());
        let doubled = response.and_then(|response| self.take_pointer(canvas, response, &grid));

        let whole = Rect { min: Vec2::ZERO, max: sheet.image.size.as_vec2() };
        canvas.painter.rect_filled(on_screen(canvas, whole), 0.0, stage::GRID);
        paint_pictures(ui, canvas, [picture(&sheet.image, whole, whole)]);
        if shows_grid {
            grid.paint(canvas, whole.max);
        }
        let used: BTreeSet<_> =
            animation.iter().flat_map(|animation| &animation.steps).map(|step| step.frame).collect();
        for frame in used.iter().filter(|frame| (0..sheet.frame_count()).contains(frame)) {
            let rect = on_screen(canvas, sheet.frame(*frame));
            canvas.painter.rect_stroke(rect, 0.0, (1.5, stage::FIELD_HANDLE), StrokeKind::Inside);
        }
        for frame in BTreeSet::from_iter(self.dragged.as_ref().unwrap_or(&self.frames)) {
            highlight(canvas, on_screen(canvas, sheet.frame(*frame)), stage::SELECTED);
        }
        if shows_grid && grid.cell_size.min_element() * canvas.eye.zoom >= MIN_NUMBERED_POINTS {
            for cell in grid.visible(canvas).into_iter().flat_map(|block| block.cells()) {
                let corner = grid.rect(canvas, cell).min + vec2(2.0, 2.0);
                // Above a single row there is room for the numbers, where they hide nothing.
                let (corner, align) = if grid.count.y == 1 {
                    (corner - vec2(2.0, 4.0), Align2::LEFT_BOTTOM)
                } else {
                    (corner, Align2::LEFT_TOP)
                };
                canvas.label(corner, align, number_of(&grid, cell).to_string(), stage::HANDLE);
            }
        }
        doubled
    }

    fn take_pointer(&mut self, canvas: &Canvas, response: &Response, grid: &CutGrid) -> Option<i64> {
        let Some((origin, pointer)) = pressed_span(response) else {
            // A drag that ends with the button still down was cancelled.
            let is_released = response.ctx.input(|input| input.pointer.primary_released());
            if let Some(frames) = self.dragged.take().filter(|_| is_released) {
                self.frames = frames;
            }
            return None;
        };
        if response.clicked() && !grid.covers(canvas, pointer) {
            *self = Self::default();
            return None;
        }
        let modifiers = response.ctx.input(|input| input.modifiers);
        let [from, to] = [origin, pointer].map(|point| grid.cell_at(canvas, point));
        let [first, last] = [from, to].map(|cell| number_of(grid, cell));
        let span: Vec<_> = match self.anchor.filter(|_| modifiers.shift) {
            Some(anchor) => range(anchor, last).take(MAX_FRAMES).collect(),
            // Many sheets run down their columns.
            None if from.x == to.x => {
                let rows = range(from.y.into(), to.y.into()).take(MAX_FRAMES);
                rows.map(|y| number_of(grid, IVec2::new(from.x, y as i32))).collect()
            }
            None => range(first, last).take(MAX_FRAMES).collect(),
        };
        if !modifiers.shift || self.anchor.is_none() {
            self.anchor = Some(first);
        }
        let mut frames = if modifiers.command { self.frames.clone() } else { Vec::new() };
        if response.clicked() && !modifiers.shift && frames.contains(&last) {
            frames.retain(|frame| *frame != last);
        } else {
            frames.extend(span);
        }
        if response.clicked() {
            self.frames = frames;
        } else {
            self.dragged = Some(frames);
        }
        (response.double_clicked() && modifiers.is_none()).then_some(last)
    }
}

fn number_of(grid: &CutGrid, cell: IVec2) -> i64 {
    i64::from(cell.y) * i64::from(grid.count.x) + i64::from(cell.x)
}
