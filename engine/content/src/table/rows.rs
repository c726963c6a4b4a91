//! Splits the text of a CSV file into headings and rows of cells, as spreadsheets save them.

use std::collections::BTreeSet;
use std::io::Read;

use csv::StringRecord;
use weft_data::schema::Name;

use crate::diagnostic::Diagnostic;
use crate::limits::MAX_TABLE_CELLS;

/// The rarer a character is in a cell's text, the earlier it is tried.
const DELIMITERS: [u8; 3] = [b'\t', b';', b','];
const SAMPLED_ROWS: usize = 50;
/// A last row, which no text file can hold. The reader accepts a quote that is never closed, and then swallows this.
const END_MARK: &str = "\0";

/// What a spreadsheet saves for a formula that fails. As text, it would turn a whole column of numbers into text.
const FORMULA_ERRORS: [&str; 8] = ["#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// A CSV file's cells, as text.
pub(super) struct CsvRows<'a> {
    file: &'a str,
    text: &'a str,
    /// The offset of the rows in `text`, which is after a `sep=` line.
    start: usize,
    pub delimiter: u8,
    /// Each column that has a heading, with its index in a row.
    pub headings: Vec<(usize, Name)>,
    /// Without the headings and the blank rows.
    pub rows: Vec<StringRecord>,
}

/// A cell without the spaces around it. A row may end before its last columns.
pub(super) fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or_default().trim()
}

pub(super) fn read_rows<'a>(file: &'a str, text: &'a str) -> Result<CsvRows<'a>, Diagnostic> {
    let (delimiter, start) = declared_delimiter(text).unwrap_or_else(|| (guess_delimiter(text), 0));
    let mut table = CsvRows { file, text, start, delimiter, headings: Vec::new(), rows: Vec::new() };
    for row in filled_rows(&text[start..], delimiter) {
        if row.iter().eq([END_MARK]) {
            break;
        } else if row.iter().next_back().is_some_and(|last| last.ends_with(END_MARK)) {
            return Err(table.error(&row, "a quote that opens a cell of this row is never closed"));
        } else if table.headings.is_empty() {
            table.read_headings(&row)?;
        } else {
            table.add_row(row)?;
        }
    }
    if table.headings.is_empty() {
        return Err(Diagnostic::error(file, "this table is empty; write at least a row of headings"));
    }
    Ok(table)
}

impl CsvRows<'_> {
    fn read_headings(&mut self, row: &StringRecord) -> Result<(), Diagnostic> {
        let mut seen = BTreeSet::new();
        for (column, heading) in filled_cells(row) {
            if !seen.insert(heading) {
                return Err(self.error(row, format!("the heading `{heading}` is written twice; rename one")));
            }
            self.headings.push((column, heading.into()));
        }
        Ok(())
    }

    fn add_row(&mut self, row: StringRecord) -> Result<(), Diagnostic> {
        let has_heading = |column: usize| self.headings.binary_search_by_key(&column, |(column, _)| *column).is_ok();
        if let Some((column, _)) = filled_cells(&row).find(|(column, _)| !has_heading(*column)) {
            let text = format!(
                "cell {} of this row has no heading. The first row must name every column, and a cell that holds {:?} \
                 needs double quotes",
                column + 1,
                char::from(self.delimiter)
            );
            return Err(self.error(&row, text));
        }
        if let Some((column, text)) = filled_cells(&row).find(|(_, text)| FORMULA_ERRORS.contains(text)) {
            let text = format!("cell {} of this row is `{text}`; mend its formula in the spreadsheet", column + 1);
            return Err(self.error(&row, text));
        }
        if (self.rows.len() + 1).saturating_mul(self.headings.len()) > MAX_TABLE_CELLS {
            return Err(self.error(&row, format!("this table has more than {MAX_TABLE_CELLS} cells; split it")));
        }
        self.rows.push(row);
        Ok(())
    }

    /// An error at the line on which `row` starts.
    pub fn error(&self, row: &StringRecord, text: impl Into<String>) -> Diagnostic {
        // A row's position is where the row before it ended, which is before any empty lines.
        let position = row.position().map_or(0, |position| position.byte() as usize);
        let rest = self.text.get(self.start + position..).unwrap_or_default().trim_start_matches(['\r', '\n']);
        let before = &self.text[..self.text.len() - rest.len()];
        let line_ends = before.matches('\n').count().max(before.matches('\r').count());
        Diagnostic::error(self.file, text).at((line_ends + 1, 1))
    }
}

fn filled_cells(row: &StringRecord) -> impl Iterator<Item = (usize, &str)> {
    row.iter().map(str::trim).enumerate().filter(|(_, cell)| !cell.is_empty())
}

/// The rows that are not blank, and then [`END_MARK`].
fn filled_rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let marked = text.as_bytes().chain(&b"\n"[..]).chain(END_MARK.as_bytes());
    let reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(marked);
    // Reading valid UTF-8 from memory cannot fail.
    reader.into_records().flatten().filter(|row| filled_cells(row).next().is_some())
}

/// The delimiter that Excel's first line `sep=;` names, and that line's length.
fn declared_delimiter(text: &str) -> Option<(u8, usize)> {
    let line = text.split(['\r', '\n']).next()?;
    let (key, rest) = line.trim_start_matches('"').split_at_checked("sep=".len())?;
    let delimiter = rest.bytes().next().filter(u8::is_ascii)?;
    key.eq_ignore_ascii_case("sep=").then_some((delimiter, line.len()))
}

/// Prefers a delimiter that splits the headings and gives the first rows as many cells.
fn guess_delimiter(text: &str) -> u8 {
    let fitness = |delimiter: &u8| {
        let rows = filled_rows(text, *delimiter).take(SAMPLED_ROWS).filter(|row| !row.iter().eq([END_MARK]));
        let widths: Vec<_> = rows.map(|row| row.len()).collect();
        match widths.first() {
            Some(&headings @ 2..) if widths.iter().all(|&width| width == headings) => (3, 0),
            Some(&headings @ 2..) => (2, headings),
            // Rows under a title must be refused, and not pass for one column of text.
            _ => (usize::from(widths.iter().any(|&width| width > 1)), 0),
        }
    };
    match DELIMITERS.into_iter().rev().max_by_key(fitness) {
        Some(best) if fitness(&best).0 > 0 => best,
        _ => b',',
    }
}
