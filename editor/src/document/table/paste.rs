//! Matches pasted or imported text with the rows and columns of the matrix.

use std::collections::BTreeSet;

use weft_engine::content::{DecimalMarks, suggestion};
use weft_engine::prelude::*;

use super::Table;
use super::cells::find_name;
use super::column::MatrixColumn;
use super::delimited::read_delimited;
use super::plan::TablePlan;
use crate::document::error::{Edited, TableError};

impl Table<'_> {
    /// Plans a paste. Text with headings goes to the rows and columns that it names. Other text starts at the cell
    /// `corner`, and a single value fills the `selected` number of rows and columns.
    pub fn pasted(&self, text: &str, corner: (usize, usize), selected: (usize, usize)) -> TablePlan {
        if let Ok(plan) = self.imported(text) {
            return plan;
        }
        let rows = &self.rows[corner.0.min(self.rows.len())..];
        let columns = &self.columns[corner.1.min(self.columns.len())..];
        let is_text = columns
            .first()
            .and_then(|column| column.schema(&self.model.schemas))
            .is_some_and(|field| field.ty == FieldType::Text);
        let delimiter = if !text.contains('\t') && text.contains(';') && !is_text { b';' } else { b'\t' };
        // A spreadsheet quotes a whole cell. Any other quotes belong to the text.
        let is_prose = is_text
            && !text.contains('\t')
            && text.lines().any(|line| line.starts_with('"'))
            && !text.trim_end().ends_with('"');
        let mut lines = if is_prose {
            text.lines().map(|line| vec![line.to_owned()]).collect()
        } else {
            read_delimited(text, delimiter)
        };
        let is_heading = |(cell, column): (&String, &MatrixColumn)| {
            normalize_heading(cell) == column.to_string()
                || column.field.as_ref().is_some_and(|field| normalize_heading(cell) == *field)
        };
        let heading_line = lines
            .iter()
            .position(|line| line.iter().zip(columns).all(is_heading))
            .filter(|index| *index + 1 < lines.len());
        lines.drain(..heading_line.map_or(0, |index| index + 1));
        // In a single column an empty line is a cell. Elsewhere it only sets rows apart.
        if lines.iter().any(|line| line.len() > 1) && lines.len() != selected.0 {
            lines.retain(|line| line.iter().any(|cell| !cell.trim().is_empty()));
        }
        if let [line] = &lines[..]
            && let [only] = &line[..]
        {
            lines = vec![vec![only.clone(); selected.1]; selected.0];
        }
        let mut plan = TablePlan::default();
        let marks = decimal_marks_of(&lines, delimiter);
        for (line, row) in lines.iter().zip(rows) {
            for (cell, column) in line.iter().zip(columns) {
                plan.add_text(self.model, row, column, cell, marks);
            }
        }
        let widest = lines.iter().map(Vec::len).max().unwrap_or(0);
        if lines.len() > rows.len() || widest > columns.len() {
            plan.warnings.push(format!(
                "The text is {} by {widest} cells, and from here the matrix has {} by {}",
                lines.len(),
                rows.len(),
                columns.len()
            ));
        }
        plan.with_inheritance_warnings(self.model)
    }

    /// Plans the import of a table that has headings such as `loot.coins`, and the names of rows in its first column.
    pub fn imported(&self, text: &str) -> Edited<TablePlan> {
        let model = self.model;
        let all: Vec<_> = model
            .schemas
            .iter()
            .flat_map(|schema| {
                std::iter::once(MatrixColumn::of_component(&schema.name)).chain(MatrixColumn::of_fields(schema))
            })
            .collect();
        let column_of = |cell: &str| {
            let wanted = normalize_heading(cell);
            let shown: Vec<_> = self
                .columns
                .iter()
                .filter(|column| column.axis.is_none() && column.field.as_deref() == Some(&wanted))
                .collect();
            let only_shown = if let [only] = shown[..] { Some(only) } else { None };
            all.iter().find(|column| column.to_string() == wanted).or(only_shown)
        };
        let names: Vec<Name> = self.rows.iter().map(|row| row.to_string().into()).collect();
        let find_headings = |delimiter| {
            let lines = read_delimited(text, delimiter);
            let starts_table = |line: &Vec<String>| {
                column_of(&line[0]).is_none() && line.iter().skip(1).any(|cell| column_of(cell).is_some())
            };
            Some((lines.iter().position(starts_table)?, lines, delimiter))
        };
        let found = [b'\t', b';', b','].into_iter().find_map(find_headings);
        let (top, lines, delimiter) = found.ok_or(TableError::NoHeadings)?;

        let mut plan = TablePlan::default();
        let marks = decimal_marks_of(&lines[top + 1..], delimiter);
        let columns: Vec<_> = lines[top].iter().skip(1).map(|cell| column_of(cell)).collect();
        for (cell, _) in
            lines[top].iter().skip(1).zip(&columns).filter(|(cell, column)| column.is_none() && !cell.trim().is_empty())
        {
            plan.warnings.push(format!(
                "There is no column `{cell}`{}",
                suggestion(cell, all.iter().map(MatrixColumn::to_string))
            ));
        }
        let mut seen = BTreeSet::new();
        for (number, line) in
            lines.iter().enumerate().skip(top + 1).filter(|(_, line)| line.iter().any(|cell| !cell.trim().is_empty()))
        {
            match find_name(line[0].trim_start_matches('\''), "row", names.iter()) {
                Ok(_) if line.iter().skip(lines[top].len()).any(|cell| !cell.trim().is_empty()) => {
                    plan.warnings.push(format!(
                        "Line {} has more cells than there are headings; is a decimal comma not in quotes?",
                        number + 1
                    ));
                }
                Ok(name) if !seen.insert(name) => {
                    plan.warnings.push(format!("Line {}: `{name}` has had a line already", number + 1))
                }
                Ok(name) => {
                    let row = self.rows.iter().zip(&names).find(|(_, known)| *known == name).map(|(row, _)| row);
                    let cells =
                        line.iter().skip(1).zip(&columns).filter_map(|(cell, column)| Some((cell, (*column)?, row?)));
                    for (cell, column, row) in cells {
                        plan.add_text(model, row, column, cell, marks);
                    }
                }
                Err(cause) => plan.warnings.push(format!("Line {}: {cause}", number + 1)),
            }
        }
        Ok(plan.with_inheritance_warnings(model))
    }
}

/// A heading as a column's name: `Loot: Coins` becomes `loot.coins`.
fn normalize_heading(cell: &str) -> String {
    cell.to_lowercase().split([':', '.']).map(|part| part.trim().replace(' ', "_")).collect::<Vec<_>>().join(".")
}

fn decimal_marks_of(lines: &[Vec<String>], delimiter: u8) -> DecimalMarks {
    DecimalMarks::of(lines.iter().flatten().map(String::as_str), delimiter)
}
