//! `weft strings`: translations to and from CSV.

use std::path::{Path, PathBuf};

use weft_engine::content::{ProjectFile, language_code, write_atomically};
use weft_engine::logging::log_diagnostics;
use weft_engine::prelude::{Diagnostic, Engine, Name};

use super::error::CommandError;
use super::output::{counted, print_line};
use super::project::open_project;
use crate::document::{EditError, StringError, StringImport, StringTable, read_external_file};

#[derive(clap::Subcommand)]
pub enum StringsCommand {
    /// Write all keys and their texts to a CSV file
    Export {
        project: PathBuf,
        file: PathBuf,
        /// Only this language, beside the game's own; may be given several times
        #[arg(long, value_name = "CODE")]
        language: Vec<String>,
    },
    /// Take the new and changed texts of a CSV file, and list them
    Import {
        project: PathBuf,
        file: PathBuf,
        /// Only this language; may be given several times
        #[arg(long, value_name = "CODE")]
        language: Vec<String>,
        /// Only list what would change
        #[arg(long)]
        dry_run: bool,
    },
    /// List the keys that each language lacks, and fail if there are any
    Missing { project: PathBuf },
}

/// Returns whether nothing was left out or is missing.
pub fn strings(engine: &Engine, command: &StringsCommand) -> Result<bool, CommandError> {
    match command {
        StringsCommand::Export { project, file, language } => export(engine, project, file, language),
        StringsCommand::Import { project, file, language, dry_run } => {
            import(engine, project, file, language, *dry_run)
        }
        StringsCommand::Missing { project } => {
            let table = StringTable::of(open_project(engine, project)?.model());
            let mut count = 0;
            for (column, language) in table.languages.iter().enumerate() {
                for key in table.missing(column) {
                    print_line(format_args!("{} {key}", language.code));
                    count += 1;
                }
            }
            Ok(count == 0)
        }
    }
}

fn export(engine: &Engine, root: &Path, file: &Path, only: &[String]) -> Result<bool, CommandError> {
    if !file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) {
        return Err(CommandError::NotCsv);
    }
    let model = open_project(engine, root)?.model().clone();
    let only = only.iter().map(|code| model.translations().require(code)).collect::<Result<Vec<_>, _>>()?;
    let table = StringTable::of(&model);
    let csv = table.to_csv(|code| only.is_empty() || only.iter().any(|wanted| wanted == code));
    write_atomically(file, csv.as_bytes()).map_err(|source| CommandError::Write { path: file.into(), source })?;
    print_line(format_args!("wrote {} to {}", counted(table.rows.len(), "key"), file.display()));
    let errors =
        model.diagnostics.iter().filter(|found| found.is_error() && found.file.to_lowercase().ends_with(".ftl"));
    Ok(log_diagnostics(&Vec::from_iter(errors.cloned())).is_none())
}

fn import(engine: &Engine, root: &Path, file: &Path, only: &[String], is_dry_run: bool) -> Result<bool, CommandError> {
    let only: Result<Vec<Name>, _> = only.iter().map(|code| language_code(code)).collect();
    let only = only.map_err(|cause| CommandError::InvalidArgument(StringError::from(cause).into()))?;
    let mut project = open_project(engine, root)?;
    let path = file.to_string_lossy();
    let sheet = ProjectFile::new(&path, read_external_file(file).map_err(CommandError::UnreadableArgument)?);
    let text = sheet.text().map_err(|cause| EditError::NotText(cause.into()))?;
    let import = StringImport::read(&StringTable::of(project.model()), text, &only).map_err(EditError::from)?;
    project.edit("Import translations", |draft| import.apply(draft))?;
    if !is_dry_run && import.has_changes() {
        project.save()?;
    }
    for line in import.change_lines() {
        print_line(line);
    }
    for heading in &import.ignored {
        tracing::warn!("{path}: note: the column `{heading}` is no language, and is not read");
    }
    for (line, cause) in &import.refusals {
        tracing::warn!("{}", Diagnostic::warning(&path, cause).at((*line, 1)));
    }
    print_line(format_args!("{}{}", import.summary(), if is_dry_run { "; nothing was written" } else { "" }));
    Ok(import.refusals.is_empty())
}
