//! `weft import`: converts another tool's file into a project.

use std::path::Path;

use weft_engine::content::GAME_FILE;
use weft_engine::prelude::Engine;

use super::error::CommandError;
use super::output::print_line;
use super::project::open_project;
use crate::document::{Imported, ProjectTemplate};

#[derive(clap::Args)]
pub struct OverwritePolicy {
    /// Replace the project's files where the import has other content for them
    #[arg(long, conflicts_with = "keep")]
    overwrite: bool,
    /// Keep those files, and add only what is new
    #[arg(long)]
    keep: bool,
}

/// Imports `file` into the project at `root`, which is created if there is none.
pub fn import(engine: &Engine, file: &Path, root: &Path, choice: &OverwritePolicy) -> Result<bool, CommandError> {
    file.metadata().map_err(|source| CommandError::MissingImportFile { path: file.to_owned(), source })?;
    let imported = Imported::read(engine, file)?;
    if root.join(GAME_FILE).exists() {
        let mut project = open_project(engine, root)?;
        let clashes = imported.clashes(project.model());
        if !clashes.is_empty() && !choice.overwrite && !choice.keep {
            return Err(CommandError::ImportClashes(clashes));
        }
        project.edit("Import", |draft| draft.import(&imported, choice.overwrite))?;
        project.save()?;
    } else {
        ProjectTemplate::Empty.create_with(root, &imported.files, imported.world.as_ref())?;
    }
    for note in &imported.notes {
        tracing::warn!("warning: {note}");
    }
    print_line(format_args!("imported {}", imported.summary));
    Ok(true)
}
