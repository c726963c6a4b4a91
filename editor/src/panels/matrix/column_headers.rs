//! The headings above the matrix: upright for components, and level for fields.

use egui::{Align, Color32, Rect, Response, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::{Name, Schema};

use super::geometry::{CELL_HEIGHT, GROUP_HEIGHT, GridGeometry, GridPane};
use super::layout::heading;
use super::{Matrix, view_mut};
use crate::document::{MatrixColumn, SymbolKind};
use crate::panels::menus;
use crate::theme::{self, palette};
use crate::widgets::{elided, labelled, labelled_button, quoted};
use crate::workspace::{RowOrder, Workspace};

/// What stands above a run of headings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ColumnCaption<'a> {
    Group(&'a Name),
    OpenComponent(&'a Name),
    Pinned,
}

/// Draws text that reads from the bottom of `rect` upward.
pub(super) fn upright(ui: &Ui, rect: Rect, text: &str, color: Color32) {
    const PADDING: f32 = 5.0;
    let mut job = egui::text::LayoutJob::simple_singleline(text.into(), egui::FontId::proportional(12.0), color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.height() - PADDING);
    let galley = ui.painter().layout_job(job);
    let start = pos2(rect.center().x - galley.size().y / 2.0 - 0.5, rect.bottom() - PADDING).round();
    ui.painter().add(egui::epaint::TextShape::new(start, galley, color).with_angle(-std::f32::consts::FRAC_PI_2));
}

impl Matrix {
    pub(super) fn column_headers(&mut self, ui: &mut Ui, workspace: &mut Workspace, geometry: &GridGeometry) {
        let strip = geometry.view.with_max_y(geometry.body.top());
        ui.painter().rect_filled(strip, 0.0, palette(ui).band);
        for pane in geometry.panes() {
            let mut ui = GridGeometry::clipped(ui, Rect::from_x_y_ranges(pane.rect.x_range(), strip.y_range()));
            for column in pane.columns.clone() {
                self.column_header(&mut ui, workspace, column, geometry);
            }
            self.captions(&ui, geometry, &pane);
        }
    }

    /// `None` past the last column.
    pub(super) fn caption(&self, index: usize) -> Option<ColumnCaption<'_>> {
        let schema = &self.layout.facts.get(index)?.schema;
        let is_open_field =
            |index: usize| index < self.layout.first_pinned && self.layout.columns[index].field.is_some();
        Some(if index >= self.layout.first_pinned {
            ColumnCaption::Pinned
        } else if is_open_field(index) || is_open_field(index + 1) {
            ColumnCaption::OpenComponent(&schema.name)
        } else {
            ColumnCaption::Group(&schema.group)
        })
    }

    fn captions(&self, ui: &Ui, geometry: &GridGeometry, pane: &GridPane) {
        let colors = palette(ui);
        let height = geometry.view.top()..=geometry.body.top();
        let columns = Vec::from_iter(pane.columns.clone());
        for run in columns.chunk_by(|one, other| self.caption(*one) == self.caption(*other)) {
            let (first, last) = (run[0], run[run.len() - 1]);
            let span = geometry.cell((0, first)).union(geometry.cell((0, last)));
            let rect = Rect::from_x_y_ranges(
                span.left().max(pane.rect.left()) + 3.0..=span.right().min(pane.rect.right()) - 1.0,
                geometry.view.top()..=geometry.view.top() + GROUP_HEIGHT,
            );
            let (text, color) = match self.caption(first) {
                Some(ColumnCaption::Group(group)) => (group.to_string(), colors.weak),
                Some(ColumnCaption::OpenComponent(name)) => (name.to_string(), colors.accent),
                _ => (labelled(Icon::Pin, "Pinned"), colors.weak),
            };
            // A caption that is cut to a letter or two says nothing.
            if rect.width() >= (text.len() as f32 * 5.5).min(40.0) {
                elided(ui, rect, Align::Min, &text, theme::small(), color);
            }
            if self.caption(last) != self.caption(last + 1) {
                ui.painter().vline(span.right() - 0.5, height.clone(), (1.0, colors.hovered));
            }
            if first == self.layout.first_pinned {
                ui.painter().vline(span.left() + 0.5, height.clone(), (1.0, colors.hovered));
            }
        }
    }

    fn column_header(&mut self, ui: &mut Ui, workspace: &mut Workspace, index: usize, geometry: &GridGeometry) {
        let column = self.layout.columns[index].clone();
        let rect = Rect::from_x_y_ranges(
            geometry.cell((0, index)).x_range(),
            geometry.view.top() + GROUP_HEIGHT..=geometry.body.top(),
        );
        let response = ui.interact(rect, geometry.id.with(&column), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ColumnHeader, true, column.to_string()));
        let has_cursor = self.range.is_some_and(|(_, cursor)| cursor.1 == index);
        if has_cursor {
            ui.painter().rect_filled(rect, 0.0, palette(ui).selection);
        } else if response.hovered() || self.hovered.is_some_and(|at| at.1 == index) {
            ui.painter().rect_filled(rect, 0.0, palette(ui).hovered);
        }
        if column.field.is_some() {
            self.field_header(ui, workspace, index, &response);
        } else {
            self.component_header(ui, workspace, index, &response);
        }
        response.context_menu(|ui| self.header_menu(ui, workspace, index));
    }

    fn component_header(&mut self, ui: &Ui, workspace: &mut Workspace, index: usize, response: &Response) {
        let schema = self.layout.facts[index].schema.clone();
        let is_open = workspace.views().matrix.current.open.contains(&schema.name);
        upright(ui, response.rect, &schema.name, if is_open { palette(ui).accent } else { palette(ui).text });
        if response.clicked() {
            self.toggle_fields(workspace, &schema);
        }
        response.clone().on_hover_ui(|ui| describe_component(ui, workspace, &schema));
    }

    /// Opens or closes a component's fields.
    pub(super) fn toggle_fields(&mut self, workspace: &mut Workspace, schema: &Schema) {
        if MatrixColumn::of_fields(schema).next().is_none() {
            return workspace.shell_mut().show_info(format!("{} has no fields to set", schema.name));
        }
        view_mut(workspace).toggle_open(&schema.name);
        self.revealed = Some(schema.name.clone());
    }

    fn field_header(&self, ui: &Ui, workspace: &mut Workspace, index: usize, response: &Response) {
        let column = &self.layout.columns[index];
        let colors = palette(ui);
        let order = workspace.views().matrix.current.order.as_ref().filter(|order| order.column == *column);
        let is_descending = order.map(|order| order.is_descending);
        let mut line = response.rect.with_min_y(response.rect.bottom() - CELL_HEIGHT).shrink2(vec2(6.0, 0.0));
        elided(ui, line, Align::Min, &heading(column), theme::body(), colors.text);
        line = line.translate(vec2(0.0, -15.0));
        if index >= self.layout.first_pinned {
            elided(ui, line, Align::Min, &column.component, theme::small(), colors.weak);
            line = line.translate(vec2(0.0, -15.0));
        }
        if let Some(is_descending) = is_descending {
            let arrow = if is_descending { Icon::ArrowDown } else { Icon::ArrowUp };
            elided(ui, line, Align::Min, &arrow.unicode().to_string(), theme::body(), colors.accent);
        }
        if response.clicked() {
            view_mut(workspace).order = match is_descending {
                Some(true) => None,
                was => Some(RowOrder { column: column.clone(), is_descending: was.is_some() }),
            };
        }
        response.clone().on_hover_ui(|ui| {
            let help = self.layout.facts[index].field.as_ref().map_or("", |field| &field.doc);
            ui.label(quoted(&format!("{column}: {help}")).trim_end_matches(": "));
            ui.weak("Click to sort by it. Right-click to pin or hide it");
        });
    }

    fn header_menu(&self, ui: &mut Ui, workspace: &mut Workspace, index: usize) {
        let model = workspace.model();
        let (column, facts) = (&self.layout.columns[index], &self.layout.facts[index]);
        let name = &facts.schema.name;
        if column.field.is_none() {
            pin_menu(ui, workspace, &facts.schema);
        } else {
            let (icon, text) =
                if index < self.layout.first_pinned { (Icon::Pin, "Pin") } else { (Icon::PinOff, "Unpin") };
            if labelled_button(ui, icon, &format!("{text} this field")).clicked() {
                view_mut(workspace).toggle_pin(column);
            }
        }
        if labelled_button(ui, Icon::EyeOff, "Hide this column").clicked() {
            view_mut(workspace).hide(column);
        }
        if labelled_button(ui, Icon::ListFilter, &format!("Only rows with {name}")).clicked() {
            view_mut(workspace).rows.component = Some(name.clone());
        }
        ui.separator();
        if labelled_button(ui, Icon::Puzzle, "Show its schema").clicked() {
            workspace.inspect(SymbolKind::Component.named(name));
        }
        menus::customise_button(ui, workspace, name);
        menus::component_menu(ui, workspace, name);
        if model.component_file(name).is_some() {
            menus::script_button(ui, workspace, name);
            let field = facts.field.as_ref().map(|field| model.field_symbol(name, field));
            menus::symbol_menu(ui, workspace, field.unwrap_or_else(|| SymbolKind::Component.named(name)));
        }
    }
}

/// A submenu that pins and unpins the fields of a component.
fn pin_menu(ui: &mut Ui, workspace: &mut Workspace, schema: &Schema) {
    if MatrixColumn::of_fields(schema).next().is_none() {
        return;
    }
    let menu = ui.menu_button(labelled(Icon::Pin, "Pin a field"), |ui| {
        egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            for column in MatrixColumn::of_fields(schema) {
                let mut is_pinned = workspace.views().matrix.current.pinned.contains(&column);
                if ui.checkbox(&mut is_pinned, heading(&column)).accessible_name(format!("Pin {column}")).clicked() {
                    view_mut(workspace).toggle_pin(&column);
                }
            }
        });
    });
    menu.response.accessible_name("Pin a field");
}

fn describe_component(ui: &mut Ui, workspace: &Workspace, schema: &Schema) {
    let model = workspace.project().model();
    ui.label(quoted(&format!("{}: {}", schema.name, schema.doc)).trim_end_matches(": "));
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
    let facts: [(_, Vec<_>); 5] = [
        ("Group", vec![&schema.group]),
        ("Requires", schema.requires.iter().collect()),
        ("Systems", systems.map(|system| &system.name).collect()),
        ("Scripts", scripts.into_iter().collect()),
        ("Answers the messages", answered.map(|(message, _)| message).collect()),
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
    ui.weak("Click to open or close its fields. Right-click to pin one, or for more");
}
