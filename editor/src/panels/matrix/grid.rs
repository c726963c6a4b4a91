//! Draws the matrix and scrolls it. Only the cells in sight are made, and the headers stay put.

use egui::{Rect, ScrollArea, Sense, Ui};

use super::Matrix;
use super::geometry::{CellIndex, GridGeometry, GridMetrics, GridPane, MARGIN};
use crate::theme::palette;
use crate::workspace::Workspace;

impl Matrix {
    pub(super) fn grid(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let id = ui.make_persistent_id("matrix");
        let metrics = GridMetrics::new(&self.layout, ui.available_size());
        ScrollArea::both()
            .auto_shrink(false)
            .scroll_source(egui::scroll_area::ScrollSource::SCROLL_BAR | egui::scroll_area::ScrollSource::MOUSE_WHEEL)
            .show_viewport(ui, |ui, viewport| {
                let (content, _) = ui.allocate_exact_size(metrics.size() + egui::vec2(0.0, MARGIN.y), Sense::hover());
                let view = viewport.translate(content.min.to_vec2());
                let geometry = GridGeometry::new(id, content.min, view, metrics, self.layout.first_pinned);
                self.hovered = None;
                if !self.layout.columns.is_empty() {
                    let has_focus = self.hold_keyboard(ui, workspace, &geometry);
                    self.body(ui, workspace, &geometry, has_focus);
                }
                self.column_headers(ui, workspace, &geometry);
                self.row_headers(ui, workspace, &geometry);
                self.scroll(ui, workspace, &geometry);
            });
    }

    fn body(&mut self, ui: &mut Ui, workspace: &mut Workspace, geometry: &GridGeometry, has_focus: bool) {
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(geometry.body));
        self.hovered = pointer.and_then(|pointer| {
            let index = geometry.index_at(pointer);
            geometry.cell(index).contains(pointer).then_some(index)
        });
        for pane in geometry.panes() {
            let mut ui = GridGeometry::clipped(ui, pane.rect);
            self.backdrop(&ui, workspace, geometry, &pane, has_focus);
            self.cells(&mut ui, workspace, geometry, &pane);
            if let Some((_, cursor)) = self.range.filter(|(_, (_, column))| pane.columns.contains(column)) {
                let color = if has_focus { palette(&ui).accent } else { palette(&ui).weak };
                ui.painter().rect_stroke(geometry.cell(cursor), 2.0, (1.5, color), egui::StrokeKind::Inside);
            }
        }
        if let Some((_, cursor)) = self.range {
            self.cell_editor(&mut GridGeometry::clipped(ui, geometry.body), workspace, cursor, geometry);
        }
    }

    /// The lines, the selection, and bands that lead from the hovered cell to its headers.
    fn backdrop(&self, ui: &Ui, workspace: &Workspace, geometry: &GridGeometry, pane: &GridPane, has_focus: bool) {
        let (colors, painter) = (palette(ui), ui.painter());
        let rows = geometry.visible_rows();
        let (first, last) = (pane.columns.start, pane.columns.end - 1);
        let span = |one: CellIndex, other: CellIndex| geometry.cell(one).union(geometry.cell(other));
        let all = span((*rows.start(), first), (*rows.end(), last));
        for row in rows.clone() {
            if workspace.selection().contains(&self.layout.rows[row]) || self.hovered.is_some_and(|at| at.0 == row) {
                painter.rect_filled(span((row, first), (row, last)), 0.0, colors.band);
            }
        }
        if let Some((row, column)) = self.hovered.filter(|(_, column)| pane.columns.contains(column)) {
            painter.rect_filled(span((*rows.start(), column), (row, column)), 0.0, colors.band);
        }
        if let Some((rows, columns)) = self.selected() {
            let (left, right) = (first.max(*columns.start()), last.min(*columns.end()));
            if left <= right {
                let color = colors.selection.gamma_multiply(if has_focus { 1.0 } else { 0.45 });
                painter.rect_filled(span((*rows.start(), left), (*rows.end(), right)), 0.0, color);
            }
        }
        for row in rows {
            painter.hline(all.x_range(), geometry.row(row).bottom(), (1.0, colors.band));
        }
        for column in pane.columns.clone() {
            let ends_run = self.caption(column) != self.caption(column + 1);
            let color = if ends_run { colors.hovered } else { colors.band };
            painter.vline(geometry.cell((0, column)).right() - 0.5, all.y_range(), (1.0, color));
        }
        if first == self.layout.first_pinned {
            painter.vline(all.left() + 0.5, all.y_range(), (1.0, colors.hovered));
        }
    }

    fn cells(&mut self, ui: &mut Ui, workspace: &mut Workspace, geometry: &GridGeometry, pane: &GridPane) {
        let model = workspace.model();
        let may_have_errors = model.has_errors();
        for row in geometry.visible_rows() {
            let layers = model.layers(&self.layout.rows[row]);
            for column in pane.columns.clone() {
                let response = self.cell(ui, workspace, &layers, (row, column), geometry, may_have_errors);
                if response.dragged_by(egui::PointerButton::Primary)
                    && let Some(pointer) = response.interact_pointer_pos()
                {
                    self.move_cursor(workspace, geometry.index_at(pointer), true);
                    self.scrolls_to_cursor = true;
                }
            }
        }
    }

    /// The rectangle to scroll to for a row. The visible columns stay, unless the row has nothing in any of them.
    fn reveal_rect(&self, row: usize, workspace: &Workspace, geometry: &GridGeometry) -> Rect {
        let spec = workspace.model().spec(&self.layout.rows[row]).unwrap_or_default();
        let is_held = |column: &usize| spec.component(&self.layout.columns[*column].component).is_some();
        let mut visible = geometry.panes().into_iter().flat_map(|pane| pane.columns);
        match (0..self.layout.first_pinned).find(is_held) {
            Some(first) if !visible.any(|column| is_held(&column)) => geometry.cell((row, first)),
            _ => geometry.start_of_row(row),
        }
    }

    /// The rectangle to scroll to for a component: its column, and as many of its open fields as fit.
    fn component_rect(&self, component: &str, geometry: &GridGeometry) -> Option<Rect> {
        let columns = &self.layout.columns[..self.layout.first_pinned];
        let first = columns.iter().position(|column| column.component == component)?;
        let count = columns[first..].iter().take_while(|column| column.component == component).count();
        let all = geometry.cell((0, first)).union(geometry.cell((0, first + count - 1)));
        let right = all.right().min(all.left() + geometry.scrolled_area().width());
        Some(Rect::from_x_y_ranges(all.left()..=right, geometry.body.top()..=geometry.body.top() + 1.0))
    }

    fn scroll(&mut self, ui: &Ui, workspace: &Workspace, geometry: &GridGeometry) {
        let revealed = if self.layout.is_current(workspace) { self.revealed.take() } else { None };
        let of_column = revealed.and_then(|name| self.component_rect(&name, geometry));
        let of_cursor = match self.range {
            Some((_, cursor)) if std::mem::take(&mut self.scrolls_to_cursor) => Some(geometry.scroll_target(cursor)),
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
            ui.scroll_to_rect_animation(geometry.with_covers(rect), None, egui::style::ScrollAnimation::none());
        }
    }
}
