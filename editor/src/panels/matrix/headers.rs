//! The column and row headers of the matrix.

use egui::{Align, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::Schema;

use super::Matrix;
use super::grid::{GROUP_HEIGHT, GridGeometry};
use super::layout::{Sorting, heading};
use crate::actions::{self, edit};
use crate::document::{EditScope, MatrixColumn, SymbolKind};
use crate::panels::menus;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{Thumbnail, elided, labelled_button};
use crate::workspace::{Command, Workspace};

impl Matrix {
    pub(super) fn headers(&mut self, ui: &mut Ui, workspace: &mut Workspace, geometry: &GridGeometry) {
        let &GridGeometry { view, body, .. } = geometry;
        let (rows, columns) = self.visible_cells(geometry);
        let colors = palette(ui);
        ui.painter().rect_filled(view.with_max_y(body.top()), 0.0, colors.band);
        let count = format!(
            "{} ({})",
            if self.options.has_instances { format!("In {}", workspace.listed_scope()) } else { "Types".into() },
            self.layout.rows.len()
        );
        elided(
            ui,
            Rect::from_min_max(view.min + vec2(8.0, GROUP_HEIGHT), body.min),
            Align::Min,
            &count,
            theme::small(),
            colors.weak,
        );

        let mut above = GridGeometry::clipped(ui, view.with_min_x(body.left()).with_max_y(body.top()));
        self.groups(&above, workspace, geometry);
        for column in columns {
            self.column_header(&mut above, workspace, column, geometry);
        }
        let mut beside = GridGeometry::clipped(ui, view.with_min_y(body.top()).with_max_x(body.left()));
        for row in rows {
            self.row_header(&mut beside, workspace, row, geometry);
        }
        ui.painter().vline(body.left(), view.y_range(), (1.0, colors.line));
    }

    /// The upper header row: the group over closed columns, and the component over an open column's fields.
    fn groups(&self, ui: &Ui, workspace: &Workspace, geometry: &GridGeometry) {
        let schemas = &workspace.project().model().schemas;
        let title = |column: &MatrixColumn| {
            if column.field.is_some() {
                Some((column.component.clone(), true))
            } else {
                schemas.get(&column.component).map(|schema| (schema.group.clone(), false))
            }
        };
        let columns = self.visible_cells(geometry).1;
        // One more column, so that a group that continues off screen gets no line at the edge.
        let mut first = *columns.start();
        let last = (columns.end() + 1).min(self.layout.columns.len() - 1);
        for run in self.layout.columns[first..=last].chunk_by(|one, other| title(one) == title(other)) {
            let span = geometry.cell((0, first)).union(geometry.cell((0, first + run.len() - 1)));
            let rect = Rect::from_x_y_ranges(
                span.left().max(geometry.body.left())..=span.right(),
                geometry.view.top()..=geometry.view.top() + GROUP_HEIGHT + 2.0,
            );
            if rect.width() > 24.0
                && let Some((title, is_component)) = title(&run[0])
            {
                elided(
                    ui,
                    rect.shrink2(vec2(6.0, 0.0)),
                    Align::Min,
                    &title,
                    theme::small(),
                    if is_component { palette(ui).accent } else { palette(ui).weak },
                );
            }
            ui.painter().vline(span.right(), geometry.view.top()..=geometry.body.top(), (1.0, palette(ui).line));
            first += run.len();
        }
    }

    fn column_header(&mut self, ui: &mut Ui, workspace: &mut Workspace, index: usize, geometry: &GridGeometry) {
        let model = workspace.model();
        let column = self.layout.columns[index].clone();
        let colors = palette(ui);
        let Some(schema) = model.schemas.get(&column.component) else { return };
        let rect = Rect::from_x_y_ranges(
            geometry.cell((0, index)).x_range(),
            geometry.body.top() - ROW_HEIGHT..=geometry.body.top(),
        );
        let response = ui.interact(rect, geometry.id.with(&column), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ColumnHeader, true, column.to_string()));
        let is_open = self.options.open.contains(&schema.name);
        let sorting = self.options.sorting.as_ref().filter(|sorting| sorting.column == column);
        let icon = match (&column.field, sorting) {
            (None, _) if MatrixColumn::of_fields(schema).next().is_some() => {
                Some(if is_open { Icon::ChevronLeft } else { Icon::ChevronRight })
            }
            (Some(_), Some(sorting)) => Some(if sorting.is_descending { Icon::ArrowDown } else { Icon::ArrowUp }),
            _ => None,
        };
        if response.hovered() {
            ui.painter().rect_filled(rect, 0.0, colors.control);
        }
        elided(
            ui,
            rect.shrink2(vec2(6.0, 0.0)),
            Align::Min,
            &heading(&column),
            theme::body(),
            if is_open && column.field.is_none() { colors.accent } else { colors.text },
        );
        elided(
            ui,
            rect.shrink2(vec2(3.0, 0.0)),
            Align::Max,
            &icon.map(|icon| icon.unicode().to_string()).unwrap_or_default(),
            theme::small(),
            colors.weak,
        );

        match (&column.field, sorting.map(|sorting| sorting.is_descending)) {
            _ if !response.clicked() => {}
            (None, _) if is_open => {
                self.options.open.remove(&schema.name);
            }
            (None, _) => {
                self.options.open.insert(schema.name.clone());
                self.revealed = Some(schema.name.clone());
            }
            (_, Some(true)) => self.options.sorting = None,
            (_, rising) => {
                self.options.sorting = Some(Sorting::new(&model, &self.layout.rows, &column, rising.is_some()))
            }
        }
        let field = column.schema(&model.schemas);
        let response = response.on_hover_ui(|ui| match &field {
            Some(field) => {
                ui.label(format!("{column}: {}", field.doc).trim_end_matches(": "));
                ui.weak("Click to sort by it");
            }
            None => describe_component(ui, workspace, schema),
        });
        response.context_menu(|ui| {
            if labelled_button(ui, Icon::Puzzle, "Show its schema").clicked() {
                workspace.inspect(SymbolKind::Component.named(&schema.name));
            }
            menus::customise_button(ui, workspace, &schema.name);
            menus::component_menu(ui, workspace, &schema.name);
            if model.component_file(&schema.name).is_some() {
                menus::script_button(ui, workspace, &schema.name);
                menus::symbol_menu(
                    ui,
                    workspace,
                    field.map_or(SymbolKind::Component.named(&schema.name), |field| {
                        model.field_symbol(&schema.name, &field)
                    }),
                );
            }
        });
    }

    fn row_header(&mut self, ui: &mut Ui, workspace: &mut Workspace, row: usize, geometry: &GridGeometry) {
        let model = workspace.model();
        let subject = self.layout.rows[row].clone();
        let colors = palette(ui);
        let rect =
            Rect::from_x_y_ranges(geometry.view.left()..=geometry.body.left(), geometry.cell((row, 0)).y_range());
        let response = ui.interact(rect, geometry.id.with(&subject), Sense::CLICK | Sense::DRAG);
        let label = model.label(&subject);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::RowHeader, true, label.as_str()));
        if workspace.selection().contains(&subject) || response.hovered() {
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
            Rect::from_min_size(egui::pos2(left, rect.top()), vec2(ROW_HEIGHT, ROW_HEIGHT)).shrink(2.0),
        );
        // Under its base, a type's folder would only push its name out of sight.
        let shown = if self.layout.depths[row] > 0 { label.rsplit('/').next().unwrap_or(&label) } else { &label };
        elided(
            ui,
            rect.with_min_x(left + ROW_HEIGHT + 3.0).with_max_x(rect.right() - 4.0),
            Align::Min,
            shown,
            theme::body(),
            colors.text,
        );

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

fn describe_component(ui: &mut Ui, workspace: &Workspace, schema: &Schema) {
    let model = workspace.project().model();
    ui.label(format!("{}: {}", schema.name, schema.doc).trim_end_matches(": "));
    let systems = model
        .program
        .engine()
        .systems()
        .iter()
        .filter(|system| system.requires.iter().any(|used| schema.serves_as(used)));
    let answered = model.program.handled_messages().filter(|(_, component)| *component == Some(&schema.name));
    let scripts: indexmap::IndexSet<_> = model
        .scripts()
        .get(&schema.name)
        .map(|script| script.path())
        .into_iter()
        .chain(workspace.analysis().vocabulary().scripts_using(&schema.name))
        .collect();
    let facts: [(_, Vec<_>); 4] = [
        ("Requires", schema.requires.iter().collect()),
        ("Systems", systems.map(|system| &system.name).collect()),
        ("Scripts", scripts.into_iter().collect()),
        ("Answers", answered.map(|(message, _)| message).collect()),
    ];
    for (what, names) in facts.iter().filter(|(_, names)| !names.is_empty()) {
        const MAX_NAMED: usize = 8;
        let more =
            if names.len() > MAX_NAMED { format!(" and {} more", names.len() - MAX_NAMED) } else { String::new() };
        ui.weak(format!(
            "{what}: {}{more}",
            names.iter().take(MAX_NAMED).map(|name| name.as_str()).collect::<Vec<_>>().join(", ")
        ));
    }
    ui.weak("Click to open or close its fields");
}
