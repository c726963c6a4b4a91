//! Reads the data tables of `data/`, from JSON or CSV.

use weft_data::schema::Value;

use crate::diagnostic::Diagnostic;
use crate::files::ProjectFile;
use crate::json;

/// The value of a data table. The error is the first fault in the file.
pub fn read_table(file: &ProjectFile) -> Result<Value, Diagnostic> {
    let parsed = json::parse(file.path(), file.text()?, |_, _| {});
    parsed.diagnostics.into_iter().next().map_or(Ok(parsed.root.unwrap_or_default()), Err)
}
