//! Reads the data tables of `data/`, from JSON or CSV, and numbers as spreadsheets write them.

mod columns;
mod numbers;
mod rows;
mod strays;

use weft_data::schema::Value;

pub use numbers::{DecimalMarks, NumberError, parse_number};

use crate::diagnostic::{Diagnostic, PathSegment};
use crate::files::ProjectFile;
use crate::json;
use crate::limits::MAX_TABLE_BYTES;

/// The value of a data table: any JSON, or for CSV a list with a record for each row. The error is the first fault in
/// the file. A file is parsed only once, however often it is asked for.
pub fn read_table(file: &ProjectFile) -> Result<Value, Diagnostic> {
    let read = || {
        if file.bytes().is_ok_and(|bytes| bytes.len() > MAX_TABLE_BYTES) {
            let text = format!("this table is larger than {} MB; split it", MAX_TABLE_BYTES >> 20);
            Err(Diagnostic::error(file.path(), text))
        } else if is_csv(file) {
            columns::to_records(&rows::read_rows(file.path(), file.text()?)?)
        } else {
            read_json(file)
        }
    };
    file.table.get_or_init(read).clone()
}

/// The warnings of a table that has no error: each cell that turns a CSV column of numbers or bools into text.
pub fn table_warnings(file: &ProjectFile) -> Vec<Diagnostic> {
    if !is_csv(file) || read_table(file).is_err() {
        return Vec::new();
    }
    let table = file.text().ok().and_then(|text| rows::read_rows(file.path(), text).ok());
    table.as_ref().map(strays::stray_cells).unwrap_or_default()
}

fn is_csv(file: &ProjectFile) -> bool {
    file.path().to_ascii_lowercase().ends_with(".csv")
}

fn read_json(file: &ProjectFile) -> Result<Value, Diagnostic> {
    let parsed = json::parse(file.path(), file.text()?, |_, _| {});
    if let Some(first) = parsed.diagnostics.into_iter().next() {
        return Err(first);
    }
    let root = parsed.root.unwrap_or_default();
    let Some(mut path) = reversed_path_to_infinity(&root) else { return Ok(root) };
    path.reverse();
    Err(file.locate([Diagnostic { path, ..Diagnostic::error(file.path(), "this number is too large") }]).remove(0))
}

/// The parser turns a number that no float holds into infinity, and leaves it to the reader to refuse that.
fn reversed_path_to_infinity(value: &Value) -> Option<Vec<PathSegment>> {
    let (mut path, step) = match value {
        Value::Float(number) => return number.is_infinite().then(Vec::new),
        Value::List(items) => {
            items.iter().enumerate().find_map(|(index, item)| Some((reversed_path_to_infinity(item)?, index.into())))?
        }
        Value::Record(record) => {
            record.iter().find_map(|(name, member)| Some((reversed_path_to_infinity(member)?, name.into())))?
        }
        _ => return None,
    };
    path.push(step);
    Some(path)
}
