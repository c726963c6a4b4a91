//! Types, or a world's instances, against components. A column opens into its fields, to edit as in a spreadsheet.

mod adding;
mod cell;
mod column_headers;
mod csv_files;
mod geometry;
mod grid;
mod keys;
mod layout;
mod row_headers;
mod rows;
mod toolbar;

use std::ops::RangeInclusive;

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::document::{EditSubject, MatrixColumn, Model, Table};
use crate::flows::prompts;
use crate::widgets::{empty_state, primary_button};
use crate::workspace::{Command, MatrixView, Workspace};
use geometry::CellIndex;
use layout::MatrixLayout;

/// The Matrix tab.
#[derive(Default)]
pub struct Matrix {
    layout: MatrixLayout,
    /// The anchor of the selected range, and the cursor that the keys move.
    range: Option<(CellIndex, CellIndex)>,
    editing: Option<CellEditing>,
    scrolls_to_cursor: bool,
    /// The cell under the pointer.
    hovered: Option<CellIndex>,
    /// The cell whose context menu was last opened.
    menu_cell: Option<CellIndex>,
    /// The cursor's row is to open its list of components when it is next drawn.
    is_adding_due: bool,
    /// A row and the component that it was just given. The cursor goes there once the cell exists.
    added: Option<(EditSubject, Name)>,
    /// The selection's revision when the matrix last set it. While that is current, the matrix keeps its range, and
    /// takes the keyboard back after a dialog.
    own_revision: Option<u64>,
    /// The revision of the selection that was last scrolled to.
    followed_revision: u64,
    /// The component whose column is to be scrolled to.
    revealed: Option<Name>,
}

enum CellEditing {
    /// `is_new` until the text box has been given the keyboard.
    Typing {
        text: String,
        is_new: bool,
    },
    Choosing,
}

/// The view that the matrix shows, to change. The layout follows in the next frame.
fn view_mut(workspace: &mut Workspace) -> &mut MatrixView {
    workspace.context().request_repaint();
    &mut workspace.views_mut().matrix.current
}

/// Whether a menu or a dialog has the keyboard for now.
fn is_overlaid(ui: &Ui, workspace: &Workspace) -> bool {
    workspace.shell().has_dialog()
        || egui::Popup::is_any_open(ui.ctx())
        || ui.memory(|memory| memory.top_modal_layer().is_some())
}

impl Matrix {
    /// Scrolls to the column of a component that has just been inspected.
    pub fn reveal(&mut self, workspace: &Workspace) {
        if self.followed_revision != workspace.selection().revision()
            && let Some(symbol) = workspace.selection().inspected()
        {
            self.revealed = Some(symbol.name.clone());
        }
    }

    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let is_pressed_elsewhere = ui.input(|input| input.pointer.any_pressed())
            && !ui.rect_contains_pointer(ui.max_rect())
            && !is_overlaid(ui, workspace);
        self.own_revision.take_if(|own| *own != workspace.selection().revision() || is_pressed_elsewhere);
        if self.own_revision.is_none() && self.editing.is_none() {
            self.range = None;
        }
        self.toolbar(ui, workspace);
        self.refresh(workspace);
        self.go_to_added_cell(workspace);
        if !self.layout.rows.is_empty() {
            return self.grid(ui, workspace);
        }
        let filter = workspace.views().matrix.current.rows.clone();
        if filter != filter.cleared() {
            empty_state(ui, Icon::Table2, "No row passes the filters.");
            if ui.vertical_centered(|ui| primary_button(ui, "Clear the filters")).inner.clicked() {
                view_mut(workspace).rows = filter.cleared();
            }
            return;
        }
        if filter.has_instances {
            return empty_state(ui, Icon::Table2, "Each entity that you place in the world gets a row here.");
        }
        empty_state(
            ui,
            Icon::Table2,
            "Each row is an entity type, and each column a component. A click on a cell adds the component.",
        );
        if ui.vertical_centered(|ui| primary_button(ui, "Make the first type")).inner.clicked() {
            prompts::ask_new_type(workspace, None);
        }
    }

    /// Rebuilds a stale layout. The range stays on its rows and columns as others come and go.
    fn refresh(&mut self, workspace: &mut Workspace) {
        if self.layout.is_current(workspace) {
            return;
        }
        let named = |(row, column): CellIndex| {
            let subject = workspace.project().after_last_edit(self.layout.rows.get(row)?);
            Some((row, subject, self.layout.columns.get(column)?.clone()))
        };
        let ends = self.range.and_then(|(anchor, cursor)| named(anchor).zip(named(cursor)));
        self.let_new_type_through(workspace);
        self.layout.follow_instances(workspace);
        if !self.layout.is_current(workspace) {
            self.layout = self.layout.next(workspace);
        }
        let found = |(row, subject, column): (usize, EditSubject, MatrixColumn)| {
            let rows = &self.layout.rows;
            let row = if rows.get(row) == Some(&subject) { row } else { rows.iter().position(|it| *it == subject)? };
            Some((row, self.layout.columns.iter().position(|other| *other == column)?))
        };
        self.range = ends.and_then(|(anchor, cursor)| found(anchor).zip(found(cursor)));
        if self.range.is_none() {
            self.editing = None;
        }
    }

    /// Clears the filters if they would hide a type that has just been made and selected.
    fn let_new_type_through(&self, workspace: &mut Workspace) {
        let (model, filter) = (workspace.model(), workspace.views().matrix.current.rows.clone());
        let Some(subject) = workspace.selection().first().filter(|_| !filter.has_instances) else { return };
        if subject.as_type().is_some_and(|name| self.layout.lacks_type(name))
            && model.spec(subject).is_some_and(|spec| !rows::passes(&model, &filter, subject, &spec))
        {
            view_mut(workspace).rows = filter.cleared();
            workspace.shell_mut().show_info("The matrix's filters are cleared, since they hid the new type");
        }
    }

    fn go_to_added_cell(&mut self, workspace: &mut Workspace) {
        let Some((subject, component)) = self.added.take() else { return };
        let row = self.layout.rows.iter().position(|row| *row == subject);
        let column = self.layout.columns.iter().position(|column| *column == MatrixColumn::of_component(&component));
        if let Some(index) = row.zip(column) {
            self.move_cursor(workspace, index, false);
            self.scrolls_to_cursor = true;
        }
    }

    fn selected(&self) -> Option<(RangeInclusive<usize>, RangeInclusive<usize>)> {
        self.range.map(|(anchor, cursor)| {
            (anchor.0.min(cursor.0)..=anchor.0.max(cursor.0), anchor.1.min(cursor.1)..=anchor.1.max(cursor.1))
        })
    }

    fn selected_table<'a>(&'a self, model: &'a Model) -> Option<Table<'a>> {
        self.selected().map(|(rows, columns)| Table {
            model,
            rows: &self.layout.rows[rows],
            columns: &self.layout.columns[columns],
        })
    }

    /// Moves the cursor, and selects the range's rows for the inspector.
    fn move_cursor(&mut self, workspace: &mut Workspace, index: CellIndex, extends: bool) {
        let anchor = match self.range {
            Some((anchor, _)) if extends => anchor,
            _ => index,
        };
        self.range = Some((anchor, index));
        if let Some((rows, _)) = self.selected() {
            workspace.select(self.layout.rows[rows].to_vec());
        }
        workspace.send(Command::RevealComponent(Some(self.layout.columns[index.1].component.clone())));
        self.own_revision = Some(workspace.selection().revision());
        self.followed_revision = workspace.selection().revision();
    }
}
