//! Opens the project that a command works on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use weft_engine::prelude::{Engine, Program};

use super::error::CommandError;
use crate::document::Project;

/// Opens a project, and warns of any interrupted save that was recovered.
pub(super) fn open_project(engine: &Engine, root: &Path) -> Result<Project, CommandError> {
    let mut project = Project::open(engine, root)?;
    for note in project.recovery_notes.drain(..) {
        tracing::warn!("weft: warning: {note}");
    }
    Ok(project)
}

/// Opens a project for a command that only reads it.
pub(super) fn load_program(engine: &Engine, root: &Path) -> Result<Arc<Program>, CommandError> {
    Ok(open_project(engine, root)?.model().program.clone())
}

/// Weft's folder of the user's data.
pub(super) fn user_data_dir() -> Option<PathBuf> {
    dirs::data_dir().map(|folder| folder.join("weft"))
}
