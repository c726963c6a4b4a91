//! Types, or a world's instances, against components. A column opens into its fields, and then it is a spreadsheet.

mod cell;
mod grid;
mod headers;
mod keys;
mod sheet;
mod toolbar;

use std::ops::RangeInclusive;

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::document::{Model, Table};
use crate::widgets::{empty_state, primary_button};
use crate::workspace::Workspace;
use sheet::{Sheet, Shown};

/// A row and a column.
type Place = (usize, usize);

#[derive(Default)]
pub struct Matrix {
    shown: Shown,
    sheet: Sheet,
    /// Where the selected range began, and the cell that the keys move.
    range: Option<(Place, Place)>,
    editing: Option<Editing>,
    wants_cursor_in_sight: bool,
    /// The selection that the range made. While that stands, the keys come back here after a menu or a dialog.
    own_selection: Option<u64>,
    /// The selection that was last scrolled to.
    followed_selection: u64,
    /// A component whose column should come into sight.
    revealed: Option<Name>,
}

enum Editing {
    /// `is_new` until the text box has been given the keyboard.
    Typing {
        text: String,
        is_new: bool,
    },
    Choosing,
}

/// Whether a menu or a dialog has the keyboard for now.
fn is_overlaid(ui: &Ui, workspace: &Workspace) -> bool {
    workspace.dialog.is_some()
        || egui::Popup::is_any_open(ui.ctx())
        || ui.memory(|memory| memory.top_modal_layer().is_some())
}

impl Matrix {
    pub fn reveal(&mut self, workspace: &Workspace) {
        self.revealed = workspace
            .inspected
            .as_ref()
            .filter(|_| self.followed_selection != workspace.selection_number)
            .map(|symbol| symbol.name.clone())
            .or(self.revealed.take());
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let is_pressed_elsewhere = ui.input(|input| input.pointer.any_pressed())
            && !ui.rect_contains_pointer(ui.max_rect())
            && !is_overlaid(ui, workspace);
        self.own_selection.take_if(|own| *own != workspace.selection_number || is_pressed_elsewhere);
        if self.own_selection.is_none() && self.editing.is_none() {
            self.range = None;
        }
        self.toolbar(ui, workspace);
        self.refresh(workspace);
        if !self.sheet.rows.is_empty() {
            return self.grid(ui, workspace);
        }
        if self.shown.has_instances || !workspace.model().types.is_empty() {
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
            workspace.ask_new_type(None);
        }
    }

    /// The range stays on its rows and columns as others come and go.
    fn refresh(&mut self, workspace: &Workspace) {
        if self.sheet.is_current(workspace, &self.shown) {
            return;
        }
        let old = std::mem::replace(&mut self.sheet, Sheet::new(workspace, &self.shown));
        let moved = |(row, column): Place| {
            let (subject, column) = (workspace.project.after_last_edit(old.rows.get(row)?), old.columns.get(column)?);
            Some((
                self.sheet.rows.iter().position(|other| *other == subject)?,
                self.sheet.columns.iter().position(|other| other == column)?,
            ))
        };
        self.range = self.range.and_then(|(anchor, cursor)| Some((moved(anchor)?, moved(cursor)?)));
        self.editing.take_if(|_| self.range.is_none());
    }

    fn selected(&self) -> Option<(RangeInclusive<usize>, RangeInclusive<usize>)> {
        self.range.map(|(anchor, cursor)| {
            (anchor.0.min(cursor.0)..=anchor.0.max(cursor.0), anchor.1.min(cursor.1)..=anchor.1.max(cursor.1))
        })
    }

    fn selected_table<'a>(&'a self, model: &'a Model) -> Option<Table<'a>> {
        self.selected().map(|(rows, columns)| Table {
            model,
            rows: &self.sheet.rows[rows],
            columns: &self.sheet.columns[columns],
        })
    }

    /// Moves the cursor, and selects the range's rows for the inspector.
    fn go_to(&mut self, workspace: &mut Workspace, place: Place, extends: bool) {
        self.range = Some((self.range.filter(|_| extends).map_or(place, |(anchor, _)| anchor), place));
        self.selected().into_iter().for_each(|(rows, _)| workspace.select(self.sheet.rows[rows].to_vec()));
        workspace.revealed = Some(self.sheet.columns[place.1].component.clone());
        (self.own_selection, self.followed_selection) = (Some(workspace.selection_number), workspace.selection_number);
    }
}
