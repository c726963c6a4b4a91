//! The keyboard and the clipboard in the matrix, as in a spreadsheet.

use egui::{Event, Key, Modifiers, Sense, Ui};
use weft_engine::prelude::{FieldType, Hint, Value};

use super::geometry::GridGeometry;
use super::{CellEditing, Matrix, is_overlaid};
use crate::document::{MatrixColumn, Table, TablePlan, cell_text};
use crate::flows::{prompts, rules};
use crate::widgets::is_long;
use crate::workspace::Workspace;

const PAGE: isize = 10;
pub(super) const ALL_KEYS: egui::EventFilter =
    egui::EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };

/// The direction in which the cursor moves, if the event ends the typing in a cell.
fn ends_typing(event: &Event) -> Option<(isize, isize)> {
    let Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
    let forward = if modifiers.shift { -1 } else { 1 };
    match key {
        Key::Enter => Some((forward, 0)),
        Key::Tab => Some((0, forward)),
        Key::ArrowUp => Some((-1, 0)),
        Key::ArrowDown => Some((1, 0)),
        Key::Escape => Some((0, 0)),
        _ => None,
    }
}

impl Matrix {
    /// Handles keys while the matrix has the keyboard. Returns whether it has.
    pub(super) fn hold_keyboard(&mut self, ui: &Ui, workspace: &mut Workspace, geometry: &GridGeometry) -> bool {
        let grid = geometry.id;
        let is_free = !is_overlaid(ui, workspace) && !matches!(self.editing, Some(CellEditing::Choosing));
        let focused = ui.memory(|memory| memory.focused()).or(self.own_revision.is_some().then_some(grid));
        let has_focus = is_free && focused.is_some_and(|id| id == grid || id == geometry.editor_id());
        // Events are handled in order, so that fast typing lands in the right cells.
        if has_focus
            && (focused == Some(grid)
                || ui.input(|input| input.events.iter().any(|event| ends_typing(event).is_some())))
        {
            self.take_keys(ui, workspace);
            ui.memory_mut(|memory| {
                memory.move_focus(egui::FocusDirection::None);
                if self.own_revision.is_none() {
                    memory.surrender_focus(grid)
                } else if memory.focused() != Some(grid) {
                    memory.request_focus(grid)
                }
            });
        }
        let response = ui.interact(geometry.view, grid, Sense::focusable_noninteractive());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Grid, true, "Matrix grid"));
        if response.gained_focus() && self.range.is_none() {
            self.move_cursor(workspace, (0, 0), false);
        }
        ui.memory_mut(|memory| {
            for id in [grid, geometry.editor_id()] {
                memory.set_focus_lock_filter(id, ALL_KEYS);
            }
        });
        has_focus
    }

    /// Consumes the events that the matrix understands, so that none of the window's shortcuts sees them.
    fn take_keys(&mut self, ui: &Ui, workspace: &mut Workspace) {
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        events.retain(|event| {
            let is_on_field = self.is_on_field();
            match (event, &mut self.editing, ends_typing(event)) {
                (Event::Key { key: Key::Escape, pressed: true, .. }, Some(_), _) => self.editing = None,
                (Event::Key { key: Key::Escape, pressed: true, .. }, None, _) => self.own_revision = None,
                (_, Some(_), Some(direction)) => {
                    self.confirm_typing(workspace);
                    if self.range.is_some_and(|(anchor, cursor)| anchor == cursor) {
                        self.step(workspace, direction, false);
                    }
                }
                (Event::Text(more) | Event::Paste(more), Some(CellEditing::Typing { text, .. }), _) => {
                    text.push_str(more)
                }
                (Event::Key { key: Key::Backspace, pressed: true, .. }, Some(CellEditing::Typing { text, .. }), _) => {
                    text.pop();
                }
                (Event::Key { .. }, Some(_), _) => {}
                (Event::Text(text), ..) if text != " " && is_on_field => {
                    self.editing = Some(CellEditing::Typing { text: text.clone(), is_new: true })
                }
                (Event::Text(text), ..) if text == "+" => self.begin_adding(),
                (Event::Copy | Event::Cut, ..) => {
                    self.copy(workspace);
                    if *event == Event::Cut {
                        self.clear(workspace);
                    }
                }
                (Event::Paste(text), ..) => self.paste(workspace, text),
                (Event::Key { key, modifiers, pressed: true, .. }, ..) => {
                    return !self.key(workspace, *key, *modifiers);
                }
                _ => return true,
            }
            false
        });
        ui.input_mut(|input| input.events = events);
    }

    /// Returns whether the matrix consumes the key.
    fn key(&mut self, workspace: &mut Workspace, key: Key, modifiers: Modifiers) -> bool {
        let far = if modifiers.command { isize::MAX } else { 1 };
        let extends = modifiers.shift;
        match key {
            Key::ArrowUp => self.step(workspace, (-far, 0), extends),
            Key::ArrowDown => self.step(workspace, (far, 0), extends),
            Key::ArrowLeft => self.step(workspace, (0, -far), extends),
            Key::ArrowRight => self.step(workspace, (0, far), extends),
            Key::Tab => self.step(workspace, (0, if extends { -1 } else { 1 }), false),
            Key::PageUp => self.step(workspace, (-PAGE, 0), extends),
            Key::PageDown => self.step(workspace, (PAGE, 0), extends),
            Key::Home => self.step(workspace, (0, isize::MIN), extends),
            Key::End => self.step(workspace, (0, isize::MAX), extends),
            Key::Enter | Key::F2 => self.begin_editing(workspace),
            Key::Insert => self.begin_adding(),
            Key::Space => self.toggle(workspace),
            Key::Delete | Key::Backspace => self.clear(workspace),
            Key::D if modifiers.command => self.fill_down(workspace),
            Key::A if modifiers.command => {
                self.move_cursor(workspace, (self.layout.rows.len() - 1, self.layout.columns.len() - 1), false);
                self.move_cursor(workspace, (0, 0), true);
            }
            _ => return !modifiers.command,
        }
        true
    }

    pub(super) fn step(&mut self, workspace: &mut Workspace, (down, right): (isize, isize), extends: bool) {
        let (row, column) = self.range.map_or((0, 0), |(_, cursor)| cursor);
        let index = (
            row.saturating_add_signed(down).min(self.layout.rows.len() - 1),
            column.saturating_add_signed(right).min(self.layout.columns.len() - 1),
        );
        self.move_cursor(workspace, index, extends);
        self.scrolls_to_cursor = true;
    }

    fn is_on_field(&self) -> bool {
        self.range.is_some_and(|(_, (_, column))| self.layout.columns[column].field.is_some())
    }

    fn at_cursor(&self, workspace: &Workspace) -> Option<(Option<FieldType>, Option<Value>)> {
        let model = &workspace.model();
        let (_, (row, column)) = self.range?;
        let row = &self.layout.rows[row];
        let column = &self.layout.columns[column];
        Some((column.schema(&model.schemas).map(|field| field.ty), model.spec(row).and_then(|spec| column.read(&spec))))
    }

    /// Edits the cell at the cursor. On a component's cell this opens or closes the column.
    pub(super) fn begin_editing(&mut self, workspace: &mut Workspace) {
        if let Some((_, (row, column))) = self.range
            && self.layout.columns[column]
                .schema(&workspace.model().schemas)
                .is_some_and(|field| field.hint == Some(Hint::Rules))
            && let Some(owner) = rules::owner_of(workspace, &self.layout.rows[row])
        {
            return rules::open(workspace, owner);
        }
        let model = workspace.model();
        let is_binding = self.range.is_some_and(|(_, (_, column))| {
            let column = &self.layout.columns[column];
            model.is_of_interface(&column.component)
                && column.schema(&model.schemas).is_some_and(|field| field.hint == Some(Hint::Field))
        });
        match (self.at_cursor(workspace), self.range) {
            _ if is_binding => self.editing = Some(CellEditing::Choosing),
            (Some((None, _)), Some((_, (_, column)))) => {
                self.toggle_fields(workspace, &self.layout.facts[column].schema.clone());
            }
            (Some((Some(FieldType::Bool), _)), _) => self.toggle(workspace),
            (
                Some((
                    Some(
                        FieldType::Enum(_)
                        | FieldType::Type
                        | FieldType::World
                        | FieldType::Asset(_)
                        | FieldType::Entity,
                    ),
                    _,
                )),
                _,
            ) => self.editing = Some(CellEditing::Choosing),
            (Some((Some(_), Some(value))), _) if is_long(&value) => {
                workspace.shell_mut().show_info("This value is too long for a cell. Edit it in the inspector");
            }
            (Some((Some(_), value)), _) => {
                self.editing =
                    Some(CellEditing::Typing { text: value.as_ref().map(cell_text).unwrap_or_default(), is_new: true })
            }
            _ => {}
        }
    }

    fn with_selected(&self, workspace: &mut Workspace, label: &'static str, plan: impl FnOnce(Table<'_>) -> TablePlan) {
        if let Some(plan) = self.selected_table(&workspace.model()).map(plan) {
            prompts::apply_plan(workspace, label, plan);
        }
        workspace.project_mut().end_gesture();
    }

    pub(super) fn confirm_typing(&mut self, workspace: &mut Workspace) {
        if let Some(CellEditing::Typing { text, .. }) = self.editing.take() {
            self.with_selected(workspace, "Set cells", |table| table.typed(&text));
        }
    }

    /// Components and switches in the range all take the opposite of the cursor's state.
    fn toggle(&mut self, workspace: &mut Workspace) {
        if let Some((None | Some(FieldType::Bool), value)) = self.at_cursor(workspace) {
            self.with_selected(workspace, "Switch cells", |table| table.switched(value != Some(Value::Bool(true))));
        }
    }

    /// Reverts the fields in the range, or removes its components if the range has no fields.
    pub(super) fn clear(&mut self, workspace: &mut Workspace) {
        let model = workspace.model();
        let Some(table) = self.selected_table(&model) else { return };
        if table.columns.iter().all(|column| column.field.is_none()) {
            return prompts::apply_plan(workspace, "Remove components", table.switched(false));
        }
        let what = match table.columns {
            [only] => only.to_string(),
            many => format!("{} fields", many.len()),
        };
        workspace.edit_each(&format!("{}: revert {what}", workspace.label_of(table.rows)), table.rows, |draft, row| {
            let is_lone_axis = |column: &MatrixColumn| {
                column.axis.is_some_and(|axis| {
                    !table.columns.contains(&MatrixColumn { axis: Some(1 - axis), ..column.clone() })
                })
            };
            table.columns.iter().try_for_each(|column| match &column.field {
                Some(_) if is_lone_axis(column) => draft.revert_axis(row, column),
                Some(field) => draft.revert_field(row, &column.component, field),
                None => Ok(()),
            })
        });
    }

    pub(super) fn fill_down(&mut self, workspace: &mut Workspace) {
        if self.selected().is_some_and(|(rows, _)| rows.count() > 1) {
            self.with_selected(workspace, "Fill down", |table| table.filled_down());
        } else {
            workspace.shell_mut().show_info("Select two or more rows of cells; the top one is copied down");
        }
    }

    pub(super) fn copy(&self, workspace: &Workspace) {
        if let Some(table) = self.selected_table(&workspace.model()) {
            workspace.context().copy_text(table.to_tsv());
        }
    }

    fn paste(&mut self, workspace: &mut Workspace, text: &str) {
        if let Some((rows, columns)) = self.selected() {
            let all = Table { model: &workspace.model(), rows: &self.layout.rows, columns: &self.layout.columns };
            let plan = all.pasted(text, (*rows.start(), *columns.start()), (rows.count(), columns.count()));
            prompts::apply_plan(workspace, "Paste cells", plan);
        }
    }
}
