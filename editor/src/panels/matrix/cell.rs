//! One cell: a shape that tells how a row has a component, or the value of a field.

use std::borrow::Cow;

use std::sync::Arc;

use egui::{Align, Color32, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::{Diagnostic, FieldSchema, FieldType, Schema, Value};

use super::geometry::{CELL_HEIGHT, CellIndex, GridGeometry};
use super::layout::ColumnFacts;
use super::{CellEditing, Matrix};
use crate::document::{LayerStack, Model, Presence, cell_text, preview};
use crate::flows::prompts;
use crate::theme::{self, ThemeColors, palette};
use crate::widgets::{Form, Thumbnail, elided, search_long_list, while_shown};
use crate::workspace::{Command, Workspace};

impl Matrix {
    /// Draws a cell. Looking for an error in each costs time, so `may_have_errors` says whether the project has any.
    pub(super) fn cell(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        layers: &LayerStack<'_>,
        index: CellIndex,
        geometry: &GridGeometry,
        may_have_errors: bool,
    ) -> Response {
        let (column, facts) = (&self.layout.columns[index.1], &self.layout.facts[index.1]);
        let rect = geometry.cell(index);
        let response = ui.interact(rect, geometry.id.with(index), Sense::CLICK | Sense::DRAG);
        let is_about = |path: &[_]| column.field.as_ref().is_none_or(|field| path.first() == Some(&field.into()));
        let problems = if may_have_errors { layers.problems(&column.component) } else { Vec::new() };
        let error = problems.iter().find(|(problem, path)| problem.is_error() && is_about(path));
        let state: Cow<'_, str> = match &facts.field {
            _ if error.is_some() => {
                let sign = Icon::TriangleAlert.unicode().to_string();
                elided(ui, rect, Align::Center, &sign, theme::body(), palette(ui).error);
                "error".into()
            }
            Some(field) => column.read(&layers.spec).map_or("".into(), |value| {
                let is_number = matches!(value, Value::Int(_) | Value::Float(_));
                let number = value.as_number().filter(|_| is_number && workspace.views().matrix.current.is_shaded);
                let share = number.and_then(|number| self.layout.share(index.1, number));
                paint_value(ui, workspace, rect, field, &value, layers.overrides(&facts.schema, field), share).into()
            }),
            None => {
                let presence = layers.presence(&facts.schema);
                paint_presence(ui.painter(), rect.center(), &presence, response.hovered(), palette(ui)).into()
            }
        };
        response.widget_info(|| {
            let name = format!("{} {column}", workspace.model().label(&layers.subject));
            let mut info = egui::WidgetInfo::labeled(egui::Role::Cell, true, name);
            info.current_text_value = Some(state.to_string());
            info
        });
        if response.contains_pointer() || response.clicked() || self.menu_cell == Some(index) {
            self.handle_pointer(workspace, layers, index, geometry, &response);
            self.cell_tooltip(workspace, layers, index.1, error.map(|(problem, _)| *problem), &response);
        }
        response
    }

    fn handle_pointer(
        &mut self,
        workspace: &mut Workspace,
        layers: &LayerStack<'_>,
        index: CellIndex,
        geometry: &GridGeometry,
        response: &Response,
    ) {
        let context = &response.ctx;
        let facts = &self.layout.facts[index.1];
        let (schema, field) = (facts.schema.clone(), facts.field.clone());
        let (is_pressed, extends) = context.input(|input| (input.pointer.any_pressed(), input.modifiers.shift));
        let is_in_range =
            self.selected().is_some_and(|(rows, columns)| rows.contains(&index.0) && columns.contains(&index.1));
        if is_pressed
            && response.contains_pointer()
            && !(is_in_range && context.input(|input| input.pointer.secondary_down()))
        {
            self.confirm_typing(workspace);
            self.move_cursor(workspace, index, extends);
            context.memory_mut(|memory| memory.request_focus(geometry.id));
        }
        if response.double_clicked() && field.is_some() {
            self.begin_editing(workspace);
        } else if response.clicked()
            && field.is_none()
            && !extends
            && matches!(layers.presence(&schema), Presence::Absent | Presence::Removed(_))
        {
            let label = format!("Add {} to {}", schema.name, workspace.model().label(&layers.subject));
            workspace.edit(&label, |draft| draft.add_component(&layers.subject, &schema.name));
            workspace.send(Command::RevealComponent(Some(schema.name.clone())));
        }
        if response.secondary_clicked() {
            self.menu_cell = Some(index);
        }
        response.context_menu(|ui| self.cell_menu(ui, workspace, layers, &schema, field.as_ref()));
    }

    fn cell_tooltip(
        &self,
        workspace: &Workspace,
        layers: &LayerStack<'_>,
        column: usize,
        error: Option<&Diagnostic>,
        response: &Response,
    ) {
        let ColumnFacts { schema, field, .. } = &self.layout.facts[column];
        response.clone().on_hover_ui(|ui| {
            let model = workspace.model();
            ui.label(format!("{} · {}", model.label(&layers.subject), self.layout.columns[column]));
            if let Some(error) = error {
                ui.colored_label(palette(ui).error, workspace.worded(&error.text));
            }
            ui.weak(match field {
                Some(field) if layers.spec.component(&schema.name).is_some() => layers.describe_source(schema, field),
                _ => describe(&layers.presence(schema)),
            });
            let count = || overriders(&model, layers, schema, field.as_ref());
            if let Some(line) = while_shown(ui, response.id.with(Arc::as_ptr(&model.program)), count) {
                ui.weak(line);
            }
            if field.as_ref().is_some_and(|field| matches!(field.ty, FieldType::Int | FieldType::Float)) {
                ui.weak("Type a number, or *1.1, /2, +5 or -=5, for all selected cells");
            }
        });
    }

    fn cell_menu(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        layers: &LayerStack<'_>,
        schema: &Schema,
        field: Option<&FieldSchema>,
    ) {
        let mut item = |text: &str, keys: &str| {
            ui.add(egui::Button::new(text).shortcut_text(keys)).accessible_name(text).clicked()
        };
        if item("Copy cells", "Ctrl+C") {
            self.copy(workspace);
        }
        if item("Paste cells", "Ctrl+V") {
            workspace.context().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        }
        if item("Fill down", "Ctrl+D") {
            self.fill_down(workspace);
        }
        if item(if field.is_some() { "Revert" } else { "Remove the component" }, "Delete") {
            self.clear(workspace);
        }
        if let Some((field, target)) = field.filter(|field| layers.overrides(schema, field)).zip(layers.parent_type())
            && item(&format!("Apply to the type {target}"), "")
        {
            workspace.edit(
                &format!("{}: apply {} to its type", workspace.model().label(&layers.subject), field.name),
                |draft| draft.apply_to_type(&layers.subject, &schema.name, &field.name),
            );
        }
    }

    pub(super) fn cell_editor(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        cursor: CellIndex,
        geometry: &GridGeometry,
    ) {
        let rect = geometry.cell(cursor);
        let id = geometry.editor_id();
        match &mut self.editing {
            Some(CellEditing::Typing { text, is_new }) => {
                let edit = egui::TextEdit::singleline(text)
                    .id(id)
                    .event_filter(super::keys::ALL_KEYS)
                    .align(egui::Align2::LEFT_CENTER);
                // The box is wider than a narrow cell, and must not leave the panel.
                let width = rect.width().max(96.0);
                let left = rect.left().min(geometry.body.right() - width);
                let place = Rect::from_x_y_ranges(left..=left + width, rect.y_range());
                let response = ui.place(place, edit).accessible_name("Cell");
                if std::mem::take(is_new) {
                    response.request_focus();
                    crate::widgets::select_text(ui.ctx(), id, text.chars().count()..text.chars().count());
                } else if !response.has_focus() {
                    self.confirm_typing(workspace);
                }
            }
            Some(CellEditing::Choosing) => {
                let model = workspace.model();
                let row = self.layout.rows[cursor.0].clone();
                let column = &self.layout.columns[cursor.1];
                let Some(field) = column.schema(&model.schemas) else { return };
                let mut is_open = true;
                let popup = egui::Popup::new(id, ui.ctx().clone(), rect, ui.layer_id())
                    .open_bool(&mut is_open)
                    .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
                let list = |ui: &mut Ui| {
                    ui.set_width(240.0);
                    search_long_list(ui, workspace.sources(), || {
                        Form::new(workspace.sources(), Some(&row), column.to_string())
                            .choices(&field, model.spec(&row).and_then(|spec| column.read(&spec)).as_ref())
                    })
                };
                let chosen = popup.show(list).and_then(|shown| shown.inner);
                if let Some((value, table)) = chosen.as_ref().zip(self.selected_table(&model)) {
                    prompts::apply_plan(workspace, "Set cells", table.typed(&cell_text(value)));
                }
                if chosen.is_some() || !is_open {
                    self.editing = None;
                    ui.memory_mut(|memory| memory.request_focus(geometry.id));
                }
            }
            None => {}
        }
    }
}

fn describe(presence: &Presence) -> String {
    match presence {
        Presence::Absent => "It does not have this component. A click on the component's cell adds it".into(),
        Presence::Own => "Its own. Delete or Space takes it away".into(),
        Presence::Inherited(giver) => format!("Inherited from {giver}"),
        Presence::Overridden(giver) => format!("Inherited from {giver}, with values of its own"),
        Presence::Required => "There because another component requires it".into(),
        Presence::Removed(giver) => format!("{giver} has it, and this removes it. Click to bring it back"),
    }
}

/// How many of a type's instances write a value of their own.
fn overriders(model: &Model, layers: &LayerStack<'_>, schema: &Schema, field: Option<&FieldSchema>) -> Option<String> {
    layers.subject.as_type().and(layers.spec.component(&schema.name))?;
    let mut instances = model.inheritors(&layers.subject);
    instances.retain(|heir| heir.subject.scope.root().is_none());
    let overrides = |heir: &&LayerStack<'_>| {
        field.map_or_else(
            || matches!(heir.presence(schema), Presence::Overridden(_) | Presence::Removed(_)),
            |field| heir.overrides(schema, field),
        )
    };
    (!instances.is_empty())
        .then(|| format!("{} of {} instances override it", instances.iter().filter(overrides).count(), instances.len()))
}

/// Draws the shape of a presence. Returns the presence's accessible name.
fn paint_presence(
    painter: &Painter,
    center: Pos2,
    presence: &Presence,
    is_hovered: bool,
    colors: &ThemeColors,
) -> &'static str {
    const RADIUS: f32 = 4.5;
    let cross = |arms: [egui::Vec2; 2], color: Color32| {
        for arm in arms {
            painter.line_segment([center - arm, center + arm], Stroke::new(1.5, color));
        }
    };
    let ring = |color: Color32| {
        painter.circle_stroke(center, RADIUS, Stroke::new(1.5, color));
    };
    match presence {
        Presence::Absent if is_hovered => cross([vec2(RADIUS, 0.0), vec2(0.0, RADIUS)], colors.weak),
        Presence::Absent => {}
        Presence::Own => {
            painter.rect_filled(
                Rect::from_center_size(center, egui::Vec2::splat(2.0 * RADIUS + 1.0)),
                2.0,
                colors.accent,
            );
        }
        Presence::Inherited(_) => ring(colors.accent),
        Presence::Overridden(_) => {
            ring(colors.accent);
            painter.circle_filled(center, 2.0, colors.accent);
        }
        Presence::Required => {
            let corners =
                [vec2(0.0, -4.5), vec2(4.5, 0.0), vec2(0.0, 4.5), vec2(-4.5, 0.0)].map(|corner| center + corner);
            painter.add(egui::Shape::convex_polygon(corners.into(), colors.weak, Stroke::NONE));
        }
        Presence::Removed(_) => cross([vec2(4.0, 4.0), vec2(4.0, -4.0)], colors.warning),
    }
    match presence {
        Presence::Absent => "absent",
        Presence::Own => "own",
        Presence::Inherited(_) => "inherited",
        Presence::Overridden(_) => "overridden",
        Presence::Required => "required",
        Presence::Removed(_) => "removed",
    }
}

/// A value that the row writes itself is bright, and has a mark in its corner. `share` is how strongly to shade the
/// cell. Returns the text.
fn paint_value(
    ui: &Ui,
    workspace: &Workspace,
    rect: Rect,
    field: &FieldSchema,
    value: &Value,
    is_own: bool,
    share: Option<f32>,
) -> String {
    let colors = palette(ui);
    if let Some(share) = share {
        // The inset leaves the selection's colour in sight around the shade.
        ui.painter().rect_filled(rect.shrink(2.0), 2.0, colors.heat.gamma_multiply(0.1 + 0.9 * share));
    }
    let mut inside = rect.shrink2(vec2(6.0, 0.0));
    let badge = Rect::from_center_size(inside.left_center() + vec2(7.0, 0.0), egui::Vec2::splat(CELL_HEIGHT - 4.0));
    match (&field.ty, value) {
        (_, Value::Color(color)) => {
            ui.painter().rect(
                badge.shrink(2.0),
                2.0,
                theme::from_content(*color),
                (1.0, colors.line),
                egui::StrokeKind::Outside,
            );
        }
        (FieldType::Type, Value::Text(name)) => workspace.sources().paint(ui, &Thumbnail::Type(name.clone()), badge),
        (FieldType::Asset(_), Value::Text(path)) => {
            workspace.sources().paint(ui, &Thumbnail::Asset(path.clone()), badge)
        }
        _ => inside.min.x -= badge.width() + 2.0,
    }
    inside.min.x += badge.width() + 2.0;
    let (shown, align) = match (&field.ty, value) {
        (_, Value::Bool(is_on)) => {
            ((if *is_on { Icon::SquareCheck } else { Icon::Square }).unicode().to_string(), Align::Center)
        }
        (_, Value::Int(_) | Value::Float(_)) => (cell_text(value), Align::Max),
        (FieldType::Asset(_), Value::Text(path)) => {
            (path.rsplit('/').next().unwrap_or_default().to_owned(), Align::Min)
        }
        (_, Value::Null) => ("none".into(), Align::Min),
        _ => (preview(value), Align::Min),
    };
    let inherited = if share.is_some() { colors.text } else { colors.weak };
    elided(ui, inside, align, &shown, theme::body(), if is_own { colors.strong } else { inherited });
    if is_own {
        let corner = rect.min + vec2(1.0, 1.0);
        ui.painter().add(egui::Shape::convex_polygon(
            vec![corner, corner + vec2(6.0, 0.0), corner + vec2(0.0, 6.0)],
            colors.accent,
            Stroke::NONE,
        ));
    }
    if *value == Value::Null { shown } else { preview(value) }
}
