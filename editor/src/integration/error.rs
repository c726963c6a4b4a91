//! Errors of setting a project up for other tools.

use std::io;
use std::path::PathBuf;

use weft_engine::content::FileReadError;

use crate::document::{EditError, ExternalFileError};

/// Why git or a text editor was not set up.
#[derive(Debug, thiserror::Error)]
pub enum IntegrationError {
    #[error("Weft cannot find its own program: {0}")]
    OwnPath(io::Error),
    #[error("git cannot be run: {0}")]
    GitNotRun(io::Error),
    #[error("Is the project in a git repository? git says: {stderr}")]
    GitFailed { stderr: String },
    #[error(transparent)]
    Read(#[from] ExternalFileError),
    #[error("{} is not valid JSON; mend it first", .0.display())]
    InvalidSettings(PathBuf),
    #[error("{cause}")]
    SettingsNotPrinted { cause: FileReadError },
    #[error("{} cannot be written: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
}

impl From<IntegrationError> for EditError {
    fn from(error: IntegrationError) -> Self {
        Self::other(error)
    }
}
