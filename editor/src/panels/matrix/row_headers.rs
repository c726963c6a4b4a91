//! The names at the left of the matrix.

use egui::{Align, Rect, Sense, Ui, vec2};

use super::Matrix;
use super::geometry::{ADD_WIDTH, CELL_HEIGHT, GridGeometry};
use crate::actions::{self, edit};
use crate::document::EditScope;
use crate::panels::menus;
use crate::theme::{self, palette};
use crate::widgets::{Thumbnail, elided};
use crate::workspace::{Command, Workspace};

impl Matrix {
    pub(super) fn row_headers(&mut self, ui: &mut Ui, workspace: &mut Workspace, geometry: &GridGeometry) {
        let &GridGeometry { view, body, .. } = geometry;
        let count = self.layout.rows.len();
        let count = match (workspace.views().matrix.current.rows.has_instances, count) {
            (true, _) => format!("{count} in {}", workspace.listed_scope()),
            (false, 1) => "1 type".into(),
            (false, _) => format!("{count} types"),
        };
        let corner =
            Rect::from_x_y_ranges(view.left() + 8.0..=body.left() - ADD_WIDTH, body.top() - CELL_HEIGHT..=body.top());
        elided(ui, corner, Align::Min, &count, theme::small(), palette(ui).weak);
        self.add_column_button(ui, workspace, geometry);

        let mut beside = GridGeometry::clipped(ui, view.with_min_y(body.top()).with_max_x(body.left()));
        for row in geometry.visible_rows() {
            self.row_header(&mut beside, workspace, row, geometry);
            self.add_component_button(&mut beside, workspace, row, geometry);
        }
        ui.painter().vline(body.left() - 0.5, view.y_range(), (1.0, palette(ui).hovered));
    }

    fn row_header(&mut self, ui: &mut Ui, workspace: &mut Workspace, row: usize, geometry: &GridGeometry) {
        let model = workspace.model();
        let subject = self.layout.rows[row].clone();
        let colors = palette(ui);
        let rect = geometry.row(row).with_max_x(geometry.body.left() - ADD_WIDTH);
        let response = ui.interact(rect, geometry.id.with(&subject), Sense::CLICK | Sense::DRAG);
        let label = model.label(&subject);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::RowHeader, true, label.as_str()));
        if workspace.selection().contains(&subject) || response.hovered() || self.hovered.is_some_and(|at| at.0 == row)
        {
            ui.painter().rect_filled(
                rect,
                0.0,
                if workspace.selection().contains(&subject) { colors.selection } else { colors.band },
            );
        }
        let left = rect.left() + 6.0 + self.layout.depths[row].min(5) as f32 * 12.0;
        workspace.sources().paint(
            ui,
            &Thumbnail::of(&model, &subject),
            Rect::from_min_size(egui::pos2(left, rect.top()), vec2(CELL_HEIGHT, CELL_HEIGHT)).shrink(1.5),
        );
        // Under its base, or where all rows share it, a type's folder would only push its name out of sight.
        let shown = match self.layout.depths[row] {
            0 => label.strip_prefix(&workspace.views().matrix.current.rows.path.folder).unwrap_or(&label),
            _ => label.rsplit('/').next().unwrap_or(&label),
        };
        let area = rect.with_min_x(left + CELL_HEIGHT + 3.0).with_max_x(rect.right() - 4.0);
        let is_cut = || ui.painter().layout_no_wrap(shown.into(), theme::body(), colors.text).size().x > area.width();
        let shown = match shown.rsplit_once('/') {
            Some((_, name)) if is_cut() => &format!("…/{name}"),
            _ => shown,
        };
        elided(ui, area, Align::Min, shown, theme::body(), colors.text);

        if response.clicked() || response.secondary_clicked() && !workspace.selection().contains(&subject) {
            let anchor = self
                .layout
                .rows
                .iter()
                .position(|other| {
                    ui.input(|input| input.modifiers.shift) && workspace.selection().first() == Some(other)
                })
                .unwrap_or(row);
            workspace.select(self.layout.rows[anchor.min(row)..=anchor.max(row)].to_vec());
            // Keys then act on the rows themselves: Delete deletes them, and F2 renames a row.
            self.own_revision = None;
            ui.memory_mut(|memory| memory.surrender_focus(geometry.id));
        }
        match subject.as_type() {
            Some(name) if response.double_clicked() => workspace.open(EditScope::Type(name.clone())),
            Some(name) => {
                response.dnd_set_drag_payload(Thumbnail::Type(name.clone()));
                response.on_hover_text(name.as_str()).context_menu(|ui| menus::type_menu(ui, workspace, name));
            }
            None if response.double_clicked() => workspace.send(Command::FrameSelection),
            None => {
                response.context_menu(|ui| actions::menu(ui, workspace, edit::ON_SELECTION));
            }
        }
    }
}
