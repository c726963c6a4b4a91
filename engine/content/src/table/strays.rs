//! Finds the few cells that turn a CSV column of numbers into text.

use super::columns::{CellForm, cell_form};
use super::rows::{CsvRows, cell};
use crate::diagnostic::{Diagnostic, Severity};

/// Finding a cell's line reads the file up to there, so the count is bounded.
const MAX_WARNINGS: usize = 20;

/// A warning for each cell that is no number in a column where most are. A column with a code is meant as text.
pub(super) fn stray_cells(table: &CsvRows<'_>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (column, heading) in &table.headings {
        let filled = table.rows.iter().map(|row| (row, cell(row, *column))).filter(|(_, text)| !text.is_empty());
        let others = filled.clone().map(|(row, text)| (row, text, cell_form(text, table.delimiter)));
        let others: Vec<_> = others.filter(|(.., form)| *form != CellForm::Number).collect();
        if others.len() * 2 >= filled.count() || others.iter().any(|(.., form)| *form == CellForm::Code) {
            continue;
        }
        for (row, text, _) in others.into_iter().take(MAX_WARNINGS - warnings.len()) {
            let text = format!(
                "under `{heading}`, `{text}` is not a number, so the whole column is read as text; write a plain \
                 number, or leave the cell empty"
            );
            warnings.push(Diagnostic { severity: Severity::Warning, ..table.error(row, text) });
        }
    }
    warnings
}
