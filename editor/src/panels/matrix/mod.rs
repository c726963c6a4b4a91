//! Types, or a world's instances, against components. A column opens into its fields, to edit as in a spreadsheet.

mod cell;
mod grid;
mod headers;
mod keys;
mod layout;
mod toolbar;

use std::ops::RangeInclusive;

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::document::{Model, Table};
use crate::flows::prompts;
use crate::widgets::{empty_state, primary_button};
use crate::workspace::{Command, Workspace};
use layout::{MatrixLayout, MatrixOptions};

/// A row and a column.
type CellIndex = (usize, usize);

/// The Matrix tab.
#[derive(Default)]
pub struct Matrix {
    options: MatrixOptions,
    layout: MatrixLayout,
    /// The anchor of the selected range, and the cursor that the keys move.
    range: Option<(CellIndex, CellIndex)>,
    editing: Option<CellEditing>,
    scrolls_to_cursor: bool,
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
        if !self.layout.rows.is_empty() {
            return self.grid(ui, workspace);
        }
        if self.options.has_instances || !workspace.model().types.is_empty() {
            return empty_state(
                ui,
                Icon::Table2,
                "There are no rows. Clear the filter, or place something in the world.",
            );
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
    fn refresh(&mut self, workspace: &Workspace) {
        if self.layout.is_current(workspace, &self.options) {
            return;
        }
        let old = std::mem::replace(&mut self.layout, MatrixLayout::new(workspace, &self.options));
        let moved = |(row, column): CellIndex| {
            let subject = workspace.project().after_last_edit(old.rows.get(row)?);
            let column = old.columns.get(column)?;
            Some((
                self.layout.rows.iter().position(|other| *other == subject)?,
                self.layout.columns.iter().position(|other| other == column)?,
            ))
        };
        self.range = self.range.and_then(|(anchor, cursor)| Some((moved(anchor)?, moved(cursor)?)));
        if self.range.is_none() {
            self.editing = None;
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
