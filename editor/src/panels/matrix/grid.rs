//! Lays the matrix out. Only the cells in sight are made, and the headers stay put while it scrolls.

use egui::{Id, Rect, ScrollArea, Sense, Ui, pos2, vec2};

use super::{CellIndex, Matrix};
use crate::theme::{ROW_HEIGHT, palette};
use crate::workspace::Workspace;

pub(super) const NAME_WIDTH: f32 = 184.0;
pub(super) const GROUP_HEIGHT: f32 = 16.0;
const HEADER_HEIGHT: f32 = GROUP_HEIGHT + ROW_HEIGHT;

/// The matrix's rectangles in this frame.
pub(super) struct GridGeometry {
    pub id: Id,
    /// The visible area, headers included.
    pub view: Rect,
    /// The part of `view` that shows cells.
    pub body: Rect,
    /// The top left corner of the first cell.
    origin: egui::Pos2,
    edges: Vec<f32>,
}

impl GridGeometry {
    /// Where a cell is in the window.
    pub fn cell(&self, (row, column): CellIndex) -> Rect {
        let top = self.origin.y + row as f32 * ROW_HEIGHT;
        Rect::from_min_max(
            pos2(self.origin.x + self.edges[column], top),
            pos2(self.origin.x + self.edges[column + 1], top + ROW_HEIGHT),
        )
    }

    /// The id of the text box or list that edits a cell.
    pub fn editor_id(&self) -> Id {
        self.id.with("editor")
    }

    fn index_at(&self, point: egui::Pos2, rows: usize) -> CellIndex {
        let column = self.edges.partition_point(|edge| self.origin.x + edge <= point.x).saturating_sub(1);
        ((((point.y - self.origin.y) / ROW_HEIGHT) as usize).min(rows - 1), column.min(self.edges.len() - 2))
    }

    /// A `ui` that paints and senses only inside `area`.
    pub fn clipped(ui: &mut Ui, area: Rect) -> Ui {
        let mut inner = ui.new_child(egui::UiBuilder::new().max_rect(area));
        inner.set_clip_rect(area.intersect(ui.clip_rect()));
        inner
    }
}

impl Matrix {
    pub(super) fn grid(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if self.layout.columns.is_empty() {
            return crate::widgets::empty_state(
                ui,
                lucide_icons::Icon::Table2,
                "Every column is empty, and so hidden.",
            );
        }
        let id = ui.make_persistent_id("matrix");
        let edges = self.layout.edges.clone();
        let size =
            vec2(NAME_WIDTH + edges[edges.len() - 1], HEADER_HEIGHT + self.layout.rows.len() as f32 * ROW_HEIGHT);
        ScrollArea::both()
            .auto_shrink(false)
            .scroll_source(egui::scroll_area::ScrollSource::SCROLL_BAR | egui::scroll_area::ScrollSource::MOUSE_WHEEL)
            .show_viewport(ui, |ui, viewport| {
                let (content, _) = ui.allocate_exact_size(size + vec2(12.0, 8.0), Sense::hover());
                let view = viewport.translate(content.min.to_vec2());
                let headers = vec2(NAME_WIDTH, HEADER_HEIGHT);
                let geometry = GridGeometry {
                    id,
                    view,
                    body: Rect::from_min_max(view.min + headers, view.max),
                    origin: content.min + headers,
                    edges,
                };
                let has_focus = self.hold_keyboard(ui, workspace, &geometry);
                self.cells(&mut GridGeometry::clipped(ui, geometry.body), workspace, &geometry, has_focus);
                self.headers(ui, workspace, &geometry);
                self.scroll(ui, workspace, &geometry, headers);
            });
    }

    pub(super) fn visible_cells(
        &self,
        geometry: &GridGeometry,
    ) -> (std::ops::RangeInclusive<usize>, std::ops::RangeInclusive<usize>) {
        let [first, last] =
            [geometry.body.min, geometry.body.max].map(|corner| geometry.index_at(corner, self.layout.rows.len()));
        (first.0..=last.0, first.1..=last.1)
    }

    fn cells(&mut self, ui: &mut Ui, workspace: &mut Workspace, geometry: &GridGeometry, has_focus: bool) {
        let (rows, columns) = self.visible_cells(geometry);
        let colors = palette(ui);
        let model = workspace.model();
        let span = |(top, left): CellIndex, (bottom, right): CellIndex| {
            geometry.cell((top, left)).union(geometry.cell((bottom, right)))
        };
        for row in rows.clone().filter(|row| workspace.selection().contains(&self.layout.rows[*row])) {
            ui.painter().rect_filled(span((row, *columns.start()), (row, *columns.end())), 0.0, colors.band);
        }
        if let Some((anchor, cursor)) = self.range {
            ui.painter().rect_filled(
                span(anchor, cursor),
                0.0,
                colors.selection.gamma_multiply(if has_focus { 1.0 } else { 0.45 }),
            );
        }
        let all = span((*rows.start(), *columns.start()), (*rows.end(), *columns.end()));
        for row in rows.clone() {
            ui.painter().hline(all.x_range(), geometry.cell((row, 0)).bottom(), (1.0, colors.band));
        }
        for column in columns.clone() {
            let ends_component = self.layout.columns.get(column + 1).is_none_or(|next| next.field.is_none());
            ui.painter().vline(
                geometry.cell((0, column)).right(),
                all.y_range(),
                (1.0, if ends_component { colors.line } else { colors.band }),
            );
        }
        for row in rows {
            let layers = model.layers(&self.layout.rows[row]);
            for column in columns.clone() {
                let response = self.cell(ui, workspace, &layers, (row, column), geometry);
                if response.dragged_by(egui::PointerButton::Primary)
                    && let Some(pointer) = response.interact_pointer_pos()
                {
                    self.move_cursor(workspace, geometry.index_at(pointer, self.layout.rows.len()), true);
                    self.scrolls_to_cursor = true;
                }
            }
        }
        if let Some((_, cursor)) = self.range {
            ui.painter().rect_stroke(
                geometry.cell(cursor),
                2.0,
                (1.5, if has_focus { colors.accent } else { colors.weak }),
                egui::StrokeKind::Inside,
            );
            self.cell_editor(ui, workspace, cursor, geometry);
        }
    }

    /// The rectangle to scroll to for a row. The visible columns stay, unless the row has nothing in any of them.
    fn reveal_rect(&self, row: usize, workspace: &Workspace, geometry: &GridGeometry) -> Rect {
        let spec = workspace.model().spec(&self.layout.rows[row]).unwrap_or_default();
        let is_held = |column: &usize| spec.component(&self.layout.columns[*column].component).is_some();
        match (0..self.layout.columns.len()).find(is_held) {
            Some(first) if !self.visible_cells(geometry).1.any(|column| is_held(&column)) => {
                geometry.cell((row, first))
            }
            _ => geometry.cell((row, 0)).with_min_x(geometry.body.left()).with_max_x(geometry.body.left() + 1.0),
        }
    }

    fn scroll(&mut self, ui: &Ui, workspace: &Workspace, geometry: &GridGeometry, headers: egui::Vec2) {
        let revealed = if self.layout.is_current(workspace, &self.options) { self.revealed.take() } else { None };
        let fits =
            |first: usize, last: &usize| self.layout.edges[last + 1] - self.layout.edges[first] < geometry.body.width();
        let column = revealed.and_then(|name| {
            let first = self.layout.columns.iter().position(|column| column.component == name)?;
            (first..self.layout.columns.len())
                .take_while(|last| {
                    self.layout.columns[*last].component == name && (*last == first || fits(first, last))
                })
                .last()
        });
        let of_column = column.map(|column| {
            geometry.cell((0, column)).with_min_y(geometry.body.top()).with_max_y(geometry.body.top() + 1.0)
        });
        let of_cursor = match self.range {
            Some((_, cursor)) if std::mem::take(&mut self.scrolls_to_cursor) => Some(geometry.cell(cursor)),
            _ => None,
        };
        let is_new_selection = std::mem::replace(&mut self.followed_revision, workspace.selection().revision())
            != workspace.selection().revision();
        let row = match workspace.selection().first() {
            Some(first) if is_new_selection => self.layout.rows.iter().position(|row| row == first),
            _ => None,
        };
        let of_row = row.map(|row| self.reveal_rect(row, workspace, geometry));
        if let Some(rect) = of_cursor.or(of_column).or(of_row) {
            ui.scroll_to_rect_animation(
                Rect::from_min_max(rect.min - headers, rect.max),
                None,
                egui::style::ScrollAnimation::none(),
            );
        }
    }
}
