//! Lays the matrix out. Only the cells in sight are made, and the headers stay put while it scrolls.

use egui::{Id, Rect, ScrollArea, Sense, Ui, pos2, vec2};

use super::{Matrix, Place};
use crate::theme::{ROW_HEIGHT, palette};
use crate::workspace::Workspace;

pub(super) const NAME_WIDTH: f32 = 184.0;
pub(super) const GROUP_HEIGHT: f32 = 16.0;
const HEADER_HEIGHT: f32 = GROUP_HEIGHT + ROW_HEIGHT;

/// Where things are in this frame.
pub(super) struct Geometry {
    pub id: Id,
    /// All that is in sight, headers included.
    pub view: Rect,
    /// The part of that where cells are.
    pub body: Rect,
    /// The top left corner of the first cell.
    origin: egui::Pos2,
    edges: Vec<f32>,
}

impl Geometry {
    pub fn cell(&self, (row, column): Place) -> Rect {
        let top = self.origin.y + row as f32 * ROW_HEIGHT;
        Rect::from_min_max(
            pos2(self.origin.x + self.edges[column], top),
            pos2(self.origin.x + self.edges[column + 1], top + ROW_HEIGHT),
        )
    }

    pub fn editor_id(&self) -> Id {
        self.id.with("editor")
    }

    fn place_at(&self, point: egui::Pos2, rows: usize) -> Place {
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
        if self.sheet.columns.is_empty() {
            return crate::widgets::empty_state(
                ui,
                lucide_icons::Icon::Table2,
                "Every column is empty, and so hidden.",
            );
        }
        let (id, edges) = (ui.make_persistent_id("matrix"), self.sheet.edges.clone());
        let size = vec2(NAME_WIDTH + edges[edges.len() - 1], HEADER_HEIGHT + self.sheet.rows.len() as f32 * ROW_HEIGHT);
        ScrollArea::both()
            .auto_shrink(false)
            .scroll_source(egui::scroll_area::ScrollSource::SCROLL_BAR | egui::scroll_area::ScrollSource::MOUSE_WHEEL)
            .show_viewport(ui, |ui, viewport| {
                let (content, _) = ui.allocate_exact_size(size + vec2(12.0, 8.0), Sense::hover());
                let (view, headers) = (viewport.translate(content.min.to_vec2()), vec2(NAME_WIDTH, HEADER_HEIGHT));
                let geometry = Geometry {
                    id,
                    view,
                    body: Rect::from_min_max(view.min + headers, view.max),
                    origin: content.min + headers,
                    edges,
                };
                let has_focus = self.hold_keyboard(ui, workspace, &geometry);
                self.cells(&mut Geometry::clipped(ui, geometry.body), workspace, &geometry, has_focus);
                self.headers(ui, workspace, &geometry);
                self.scroll(ui, workspace, &geometry, headers);
            });
    }

    pub(super) fn in_sight(
        &self,
        geometry: &Geometry,
    ) -> (std::ops::RangeInclusive<usize>, std::ops::RangeInclusive<usize>) {
        let [first, last] =
            [geometry.body.min, geometry.body.max].map(|corner| geometry.place_at(corner, self.sheet.rows.len()));
        (first.0..=last.0, first.1..=last.1)
    }

    fn cells(&mut self, ui: &mut Ui, workspace: &mut Workspace, geometry: &Geometry, has_focus: bool) {
        let ((rows, columns), colors, model) = (self.in_sight(geometry), palette(ui), workspace.model());
        let span = |(top, left): Place, (bottom, right): Place| {
            geometry.cell((top, left)).union(geometry.cell((bottom, right)))
        };
        for row in rows.clone().filter(|row| workspace.selection.contains(&self.sheet.rows[*row])) {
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
        rows.clone().for_each(|row| {
            _ = ui.painter().hline(all.x_range(), geometry.cell((row, 0)).bottom(), (1.0, colors.band))
        });
        for column in columns.clone() {
            let ends_component = self.sheet.columns.get(column + 1).is_none_or(|next| next.field.is_none());
            ui.painter().vline(
                geometry.cell((0, column)).right(),
                all.y_range(),
                (1.0, if ends_component { colors.line } else { colors.band }),
            );
        }
        for row in rows {
            let layers = model.layers(&self.sheet.rows[row]);
            for column in columns.clone() {
                let response = self.cell(ui, workspace, &layers, (row, column), geometry);
                if let Some(pointer) =
                    response.interact_pointer_pos().filter(|_| response.dragged_by(egui::PointerButton::Primary))
                {
                    self.go_to(workspace, geometry.place_at(pointer, self.sheet.rows.len()), true);
                    self.wants_cursor_in_sight = true;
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

    /// What to bring into sight of a row. The columns stay, unless the row has nothing in any of them.
    fn sight_of(&self, row: usize, workspace: &Workspace, geometry: &Geometry) -> Rect {
        let spec = workspace.model().spec(&self.sheet.rows[row]).unwrap_or_default();
        let is_held = |column: &usize| spec.component(&self.sheet.columns[*column].component).is_some();
        match (0..self.sheet.columns.len()).find(is_held) {
            Some(first) if !self.in_sight(geometry).1.any(|column| is_held(&column)) => geometry.cell((row, first)),
            _ => geometry.cell((row, 0)).with_min_x(geometry.body.left()).with_max_x(geometry.body.left() + 1.0),
        }
    }

    fn scroll(&mut self, ui: &Ui, workspace: &Workspace, geometry: &Geometry, headers: egui::Vec2) {
        let revealed = self.revealed.take_if(|_| self.sheet.is_current(workspace, &self.shown));
        let fits =
            |first: usize, last: &usize| self.sheet.edges[last + 1] - self.sheet.edges[first] < geometry.body.width();
        let column = revealed.and_then(|name| {
            let first = self.sheet.columns.iter().position(|column| column.component == name)?;
            (first..self.sheet.columns.len())
                .take_while(|last| self.sheet.columns[*last].component == name && (*last == first || fits(first, last)))
                .last()
        });
        let of_column = column.map(|column| {
            geometry.cell((0, column)).with_min_y(geometry.body.top()).with_max_y(geometry.body.top() + 1.0)
        });
        let of_cursor = self
            .range
            .filter(|_| std::mem::take(&mut self.wants_cursor_in_sight))
            .map(|(_, cursor)| geometry.cell(cursor));
        let is_new_selection =
            std::mem::replace(&mut self.followed_selection, workspace.selection_number) != workspace.selection_number;
        let row = self
            .sheet
            .rows
            .iter()
            .take_while(|_| is_new_selection)
            .position(|row| workspace.selection.first() == Some(row));
        let of_row = row.map(|row| self.sight_of(row, workspace, geometry));
        if let Some(rect) = of_cursor.or(of_column).or(of_row) {
            ui.scroll_to_rect_animation(
                Rect::from_min_max(rect.min - headers, rect.max),
                None,
                egui::style::ScrollAnimation::none(),
            );
        }
    }
}
