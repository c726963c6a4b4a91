//! Ranges of the matrix as tables for spreadsheets. Text that comes in becomes a [`TablePlan`].

mod cells;
mod column;
mod delimited;
mod heirs;
mod paste;
mod plan;
mod preview;

use weft_engine::prelude::*;

use crate::document::model::{EditSubject, Model};
use cells::needs_formula_guard;
use delimited::write_delimited;

pub use cells::{cell_text, parse_typed};
pub use column::MatrixColumn;
pub use delimited::read_delimited;
pub use plan::TablePlan;
pub use preview::{count_text, holds_more_than, preview};

/// A range of the matrix.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub model: &'a Model,
    pub rows: &'a [EditSubject],
    pub columns: &'a [MatrixColumn],
}

/// `text` with a leading `'` if a spreadsheet would take it for a formula.
fn guarded(text: String) -> String {
    if needs_formula_guard(&text) { format!("'{text}") } else { text }
}

impl Table<'_> {
    fn cells(&self) -> impl Iterator<Item = (&EditSubject, &MatrixColumn)> {
        self.rows.iter().flat_map(|row| self.columns.iter().map(move |column| (row, column)))
    }

    fn value(&self, row: &EditSubject, column: &MatrixColumn) -> Option<Value> {
        column.read(&*self.model.spec(row)?)
    }

    fn texts(&self, row: &EditSubject) -> impl Iterator<Item = String> {
        self.columns.iter().map(move |column| match self.value(row, column).unwrap_or_default() {
            number @ (Value::Int(_) | Value::Float(_)) => cell_text(&number),
            other => guarded(cell_text(&other)),
        })
    }

    /// The range as spreadsheets put one on the clipboard.
    pub fn to_tsv(self) -> String {
        write_delimited(b'\t', self.rows.iter().map(|row| self.texts(row).collect()))
    }

    /// The range with a row of headings and a column of names. The byte-order mark tells Excel that the text is UTF-8.
    pub fn to_csv(self) -> String {
        let corner = if self.rows.iter().all(|row| row.as_type().is_some()) { "type" } else { "id" };
        let headings = std::iter::once(corner.into()).chain(self.columns.iter().map(MatrixColumn::to_string)).collect();
        let rows =
            self.rows.iter().map(|row| std::iter::once(guarded(row.to_string())).chain(self.texts(row)).collect());
        format!("\u{feff}{}", write_delimited(b',', std::iter::once(headings).chain(rows)))
    }

    /// Plans to write what a person typed to every cell. In a range, cells of a component that the row lacks are
    /// skipped.
    pub fn typed(&self, text: &str) -> TablePlan {
        let mut plan = TablePlan::default();
        let is_range = self.rows.len() * self.columns.len() > 1;
        for (row, column) in self.cells() {
            if let Some(field) = column.schema(&self.model.schemas) {
                let default = || match column.axis {
                    _ if is_range => None,
                    Some(axis) => field.default.part(["x", "y"][axis]),
                    None => Some(field.default.clone()),
                };
                if let Some(current) = self.value(row, column).or_else(default) {
                    plan.add(self.model, row, column, parse_typed(self.model, &row.scope, &field, &current, text));
                }
            }
        }
        plan
    }

    /// Plans to turn every component and every boolean field on, or off.
    pub fn switched(&self, is_on: bool) -> TablePlan {
        let mut plan = TablePlan::default();
        let switches = self.cells().filter(|(row, column)| matches!(self.value(row, column), Some(Value::Bool(_))));
        for (row, column) in switches {
            plan.add_value(self.model, row, column, Value::Bool(is_on));
        }
        plan
    }

    /// Plans to copy the first row's values to each other row that has the component.
    pub fn filled_down(&self) -> TablePlan {
        let mut plan = TablePlan::default();
        for (row, column) in self.cells().filter(|(row, column)| self.value(row, column).is_some()) {
            if let Some(value) = self.value(&self.rows[0], column) {
                plan.add_value(self.model, row, column, value);
            }
        }
        plan
    }
}
