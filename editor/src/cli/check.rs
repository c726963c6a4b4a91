//! `weft check`: lists a project's errors and warnings.

use serde_json::{Value as Json, json};
use weft_engine::logging::log_diagnostics;
use weft_engine::prelude::Diagnostic;

use super::output::{counted, print_line};
use crate::document::{MediaCheck, Model, all_problems};

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Write the list to standard output as JSON
    #[arg(long)]
    json: bool,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

/// Returns whether the project has no errors, and with `strict` no warnings either.
pub fn check(model: &Model, CheckArgs { json, strict }: CheckArgs) -> bool {
    let diagnostics = all_problems(model, &MediaCheck::of(model));
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    log_diagnostics(&diagnostics);
    if json {
        print_line(format_args!("{:#}", diagnostics.iter().map(to_json).collect::<Json>()));
    } else {
        print_line(format_args!("{}, {}", counted(errors, "error"), counted(diagnostics.len() - errors, "warning")));
    }
    if strict { diagnostics.is_empty() } else { errors == 0 }
}

fn to_json(diagnostic: &Diagnostic) -> Json {
    let Diagnostic { file, severity, text, .. } = diagnostic;
    let (line, column) = diagnostic.position();
    json!({ "path": file.as_str(), "line": line, "column": column, "severity": severity.to_string(), "message": text })
}
