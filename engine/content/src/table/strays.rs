//! Finds the few cells that turn a CSV column of numbers or bools into text.

use super::columns::{CellForm, cell_form};
use super::rows::{CsvRows, cell};
use crate::diagnostic::{Diagnostic, Severity};

/// Finding a cell's line reads the file up to there, so the count is bounded.
const MAX_WARNINGS: usize = 20;

/// A warning for each cell that is unlike most of its column. A column with a code is meant as text.
pub(super) fn stray_cells(table: &CsvRows<'_>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (column, heading) in &table.headings {
        let filled = table.rows.iter().map(|row| (row, cell(row, *column))).filter(|(_, text)| !text.is_empty());
        let cells: Vec<_> = filled.map(|(row, text)| (row, text, cell_form(text, table.delimiter))).collect();
        let count = |wanted| cells.iter().filter(|(.., form)| *form == wanted).count();
        let forms = [(CellForm::Number, "a plain number"), (CellForm::Bool, "true or false")];
        let usual = forms.into_iter().find(|(form, _)| count(*form) * 2 > cells.len() && count(CellForm::Code) == 0);
        let Some((usual, wanted)) = usual else { continue };
        for (row, text, _) in cells.iter().filter(|(.., form)| *form != usual).take(MAX_WARNINGS - warnings.len()) {
            let text = format!(
                "under `{heading}`, `{text}` is not {wanted}, so the whole column is read as text; mend the cell, or \
                 leave it empty"
            );
            warnings.push(Diagnostic { severity: Severity::Warning, ..table.error(row, text) });
        }
    }
    warnings
}
