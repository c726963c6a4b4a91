//! `weft fmt`, `weft line-ids`, `weft merge` and `weft schema`.

use std::path::Path;

use weft_engine::content::write_atomically;
use weft_engine::logging::log_diagnostics;
use weft_engine::prelude::{AssetKind, Engine, Files, Name};

use super::error::CommandError;
use super::output::print_line;
use super::project::{load_program, open_project};
use crate::document::{Draft, Model, merge_for_git, read_external_file};
use crate::integration::write_schemas;

/// Returns whether every file could be read and, with `only_checks`, whether all were canonical.
pub fn format(engine: &Engine, root: &Path, only_checks: bool) -> Result<bool, CommandError> {
    let mut project = open_project(engine, root)?;
    let syntax_errors = project.edit("Format", Draft::format_all)?;
    log_diagnostics(&syntax_errors);
    let changed = project.unsaved().clone();
    if !only_checks {
        project.save()?;
    }
    for path in &changed {
        print_line(format_args!("{} {path}", if only_checks { "would format" } else { "formatted" }));
    }
    Ok(syntax_errors.is_empty() && (changed.is_empty() || !only_checks))
}

/// Pins the keys of all stories' lines. Returns whether every story could be read.
pub fn line_ids(engine: &Engine, root: &Path) -> Result<bool, CommandError> {
    let mut project = open_project(engine, root)?;
    project.edit("Give lines ids", Draft::pin_story_keys)?;
    let changed = project.unsaved().clone();
    project.save()?;
    for path in &changed {
        print_line(format_args!("wrote {path}"));
    }
    let model = project.model();
    let is_broken = |path: &&Name| AssetKind::Story.accepts(path) && model.asset_error(path).is_some();
    let broken: Vec<_> = model.assets().keys().filter(is_broken).collect();
    for path in &broken {
        tracing::warn!("{path} has an error, so its lines got no ids; `weft check` shows it");
    }
    Ok(broken.is_empty())
}

/// Merges three versions of a file into `ours`. Returns whether the merge is clean.
pub fn merge(engine: &Engine, base: &Path, ours: &Path, theirs: &Path) -> Result<bool, CommandError> {
    let read = |path| read_external_file(path).map_err(CommandError::UnreadableArgument);
    // Git passes the versions alone, so only the built-in components are known.
    let model = Model::new(engine, Files::default());
    let (merged, conflicts) = merge_for_git(&model, &read(base)?, &read(ours)?, &read(theirs)?);
    write_atomically(ours, &merged).map_err(|source| CommandError::Write { path: ours.to_owned(), source })?;
    for conflict in &conflicts {
        tracing::warn!("conflict: the two sides disagree about {conflict}");
    }
    Ok(conflicts.is_empty())
}

/// Writes the JSON Schemas and VS Code's settings, and lists the files.
pub fn schema(engine: &Engine, root: &Path) -> Result<bool, CommandError> {
    let written = write_schemas(root, &*load_program(engine, root)?)?;
    for path in written {
        print_line(format_args!("wrote {path}"));
    }
    Ok(true)
}
