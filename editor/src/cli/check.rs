//! `weft check`: lists a project's errors and warnings.

use serde_json::{Value as Json, json};
use weft_engine::logging::log_diagnostics;
use weft_engine::prelude::Diagnostic;

use super::output::{counted, print_line};
use crate::document::{MediaCheck, Model};

/// Returns whether the project has no errors.
pub fn check(model: &Model, as_json: bool) -> bool {
    let of_playtests = model.playtests().values().flat_map(|file| model.read_playtest(file).1);
    let diagnostics: Vec<_> =
        model.diagnostics.iter().cloned().chain(MediaCheck::of(model).problems).chain(of_playtests).collect();
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    log_diagnostics(&diagnostics);
    if as_json {
        print_line(format_args!("{:#}", diagnostics.iter().map(to_json).collect::<Json>()));
    } else {
        print_line(format_args!("{}, {}", counted(errors, "error"), counted(diagnostics.len() - errors, "warning")));
    }
    errors == 0
}

fn to_json(diagnostic: &Diagnostic) -> Json {
    let Diagnostic { file, line, column, severity, text, .. } = diagnostic;
    json!({ "path": file.as_str(), "line": line, "column": column, "severity": severity.to_string(), "message": text })
}
