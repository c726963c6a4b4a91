//! Where the matrix's cells and headings are. Component columns narrow until they fit, and pinned fields stay in sight.

use std::ops::{Range, RangeInclusive};

use egui::{Id, Pos2, Rect, Ui, Vec2, pos2, vec2};
use weft_engine::prelude::FieldType;

use super::layout::{MatrixLayout, heading};

/// A row and a column.
pub type CellIndex = (usize, usize);

pub const CELL_HEIGHT: f32 = 20.0;
/// The strip above the headings that names groups and open components.
pub const GROUP_HEIGHT: f32 = 15.0;
/// The column beside the names that adds components.
pub const ADD_WIDTH: f32 = 20.0;
/// Room for the scroll bars.
pub const MARGIN: Vec2 = vec2(6.0, 8.0);
const COMPONENT_WIDTHS: RangeInclusive<f32> = 15.0..=26.0;
/// A generous average of the width of a letter in a heading, in points.
const LETTER_WIDTH: f32 = 6.6;
/// Pinned fields scroll like the others if they would take more of the cells' room than this.
const MAX_FROZEN_SHARE: f32 = 0.7;

/// The sizes of the matrix in a panel of one size.
pub struct GridMetrics {
    /// The width of the row headers and the height of the column headers.
    pub headers: Vec2,
    /// The left edge of each column, and then the right edge of the last.
    edges: Vec<f32>,
    row_count: usize,
}

impl GridMetrics {
    pub fn new(layout: &MatrixLayout, panel: Vec2) -> Self {
        let components = || layout.columns.iter().filter(|column| column.field.is_none());
        let longest = components().map(|column| column.component.len()).max().unwrap_or(0);
        let upright = (longest as f32 * LETTER_WIDTH + 6.0).min(panel.y * 0.27).clamp(66.0, 104.0);
        let headers = vec2((panel.x * 0.18).clamp(130.0, 200.0) + ADD_WIDTH, GROUP_HEIGHT + upright).round();
        // Open fields do not count, or opening a component would move it from under the pointer.
        let pinned: f32 = (layout.first_pinned..layout.columns.len()).filter_map(|at| field_width(layout, at)).sum();
        let room = (panel.x - headers.x - MARGIN.x - pinned) / components().count().max(1) as f32;
        let narrow = room.floor().clamp(*COMPONENT_WIDTHS.start(), *COMPONENT_WIDTHS.end());
        let mut edges = vec![0.0];
        for index in 0..layout.columns.len() {
            edges.push(edges[index] + field_width(layout, index).unwrap_or(narrow));
        }
        Self { headers, edges, row_count: layout.rows.len() }
    }

    /// The size of all cells and headers.
    pub fn size(&self) -> Vec2 {
        self.headers + vec2(self.edges[self.edges.len() - 1], self.row_count as f32 * CELL_HEIGHT)
    }
}

fn field_width(layout: &MatrixLayout, index: usize) -> Option<f32> {
    let column = &layout.columns[index];
    let min_width = match layout.facts[index].field.as_ref()?.ty {
        FieldType::Bool => 44.0,
        FieldType::Int | FieldType::Float => 56.0,
        FieldType::Enum(_) | FieldType::Color => 88.0,
        _ => 128.0,
    };
    let letters = heading(column).len().max(if index < layout.first_pinned { 0 } else { column.component.len() });
    Some((letters as f32 * LETTER_WIDTH + 14.0).max(min_width).round())
}

/// A run of columns in sight that scroll together.
pub struct GridPane {
    /// Where its cells show.
    pub rect: Rect,
    pub columns: Range<usize>,
}

/// The matrix's rectangles in this frame.
pub struct GridGeometry {
    pub id: Id,
    /// The visible area, headers included.
    pub view: Rect,
    /// The part of `view` that shows cells.
    pub body: Rect,
    /// The top left corner of the first cell.
    origin: Pos2,
    metrics: GridMetrics,
    /// The first of the columns that stay at the right edge, or else the number of columns.
    first_frozen: usize,
    /// How far those are to the left of where they would scroll to.
    frozen_shift: f32,
}

impl GridGeometry {
    /// `corner` is where the whole matrix starts, and `view` the part of the window that shows it.
    pub fn new(id: Id, corner: Pos2, view: Rect, metrics: GridMetrics, first_pinned: usize) -> Self {
        let body = Rect::from_min_max(view.min + metrics.headers, view.max.max(view.min + metrics.headers));
        let count = metrics.edges.len() - 1;
        let fits = metrics.edges[count] - metrics.edges[first_pinned] <= body.width() * MAX_FROZEN_SHARE;
        Self {
            id,
            view,
            body,
            origin: corner + metrics.headers,
            first_frozen: if fits && first_pinned > 0 { first_pinned } else { count },
            frozen_shift: (corner.x + metrics.size().x - view.right()).max(0.0),
            metrics,
        }
    }

    fn column_count(&self) -> usize {
        self.metrics.edges.len() - 1
    }

    /// Where a cell is in the window.
    pub fn cell(&self, (row, column): CellIndex) -> Rect {
        let left = self.origin.x - if column < self.first_frozen { 0.0 } else { self.frozen_shift };
        let rows = self.row(row).y_range();
        Rect::from_x_y_ranges(left + self.metrics.edges[column]..=left + self.metrics.edges[column + 1], rows)
    }

    /// Where a row is, over the width of the view.
    pub fn row(&self, row: usize) -> Rect {
        let top = self.origin.y + row as f32 * CELL_HEIGHT;
        Rect::from_x_y_ranges(self.view.x_range(), top..=top + CELL_HEIGHT)
    }

    /// The id of the text box or list that edits a cell.
    pub fn editor_id(&self) -> Id {
        self.id.with("editor")
    }

    /// The part of `body` that shows the columns which scroll.
    pub fn scrolled_area(&self) -> Rect {
        if self.first_frozen == self.column_count() {
            return self.body;
        }
        self.body.with_max_x(self.cell((0, self.first_frozen)).left())
    }

    fn row_at(&self, y: f32) -> usize {
        (((y - self.origin.y) / CELL_HEIGHT) as usize).min(self.metrics.row_count - 1)
    }

    /// The column of `range` that is nearest to `x`.
    fn column_at(&self, x: f32, range: Range<usize>) -> usize {
        let shift = if range.start < self.first_frozen { 0.0 } else { self.frozen_shift };
        let passed = self.metrics.edges.partition_point(|edge| self.origin.x - shift + edge <= x);
        passed.saturating_sub(1).clamp(range.start, range.end - 1)
    }

    /// The cell that is nearest to a point. There must be a column.
    pub fn index_at(&self, point: Pos2) -> CellIndex {
        let is_frozen = self.first_frozen < self.column_count() && point.x >= self.scrolled_area().right();
        let range = if is_frozen { self.first_frozen..self.column_count() } else { 0..self.first_frozen };
        (self.row_at(point.y), self.column_at(point.x, range))
    }

    /// The rows in sight.
    pub fn visible_rows(&self) -> RangeInclusive<usize> {
        self.row_at(self.body.top())..=self.row_at(self.body.bottom())
    }

    /// The columns in sight: those that scroll, and then the frozen ones.
    pub fn panes(&self) -> Vec<GridPane> {
        let area = self.scrolled_area();
        let mut panes = Vec::new();
        if self.first_frozen > 0 {
            let [first, last] = [area.left(), area.right()].map(|x| self.column_at(x, 0..self.first_frozen));
            panes.push(GridPane { rect: area, columns: first..last + 1 });
        }
        if self.first_frozen < self.column_count() {
            let columns = self.first_frozen..self.column_count();
            panes.push(GridPane { rect: self.body.with_min_x(area.right()), columns });
        }
        panes
    }

    /// What has to be scrolled into the view so that neither headers nor frozen columns cover `rect`.
    pub fn with_covers(&self, rect: Rect) -> Rect {
        let frozen = self.metrics.edges[self.column_count()] - self.metrics.edges[self.first_frozen];
        Rect::from_min_max(rect.min - self.metrics.headers, pos2(rect.right() + frozen, rect.bottom()))
    }

    /// The part of a row that is in sight whatever the horizontal scroll.
    pub fn start_of_row(&self, row: usize) -> Rect {
        self.row(row).with_min_x(self.body.left()).with_max_x(self.body.left() + 1.0)
    }

    /// What to scroll to for a cell.
    pub fn scroll_target(&self, index: CellIndex) -> Rect {
        if index.1 < self.first_frozen { self.cell(index) } else { self.start_of_row(index.0) }
    }

    /// A `ui` that paints and senses only inside `area`.
    pub fn clipped(ui: &mut Ui, area: Rect) -> Ui {
        let mut inner = ui.new_child(egui::UiBuilder::new().max_rect(area));
        inner.set_clip_rect(area.intersect(ui.clip_rect()));
        inner
    }
}
