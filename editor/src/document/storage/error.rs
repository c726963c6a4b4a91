//! Errors of reading and writing files.

use std::io;
use std::path::PathBuf;

/// A file or folder outside the project cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{} cannot be read: {source}", path.display())]
pub struct ExternalFileError {
    pub path: PathBuf,
    pub source: io::Error,
}

/// Why a save failed. Only after [`ProjectSaveError::Interrupted`] is the save committed.
#[derive(Debug, thiserror::Error)]
pub enum ProjectSaveError {
    #[error(transparent)]
    Lock(io::Error),
    #[error("{path}: {source}")]
    File { path: String, source: io::Error },
    #[error(transparent)]
    Encoding(serde_json::Error),
    #[error("{}: {source}", root.display())]
    Manifest { root: PathBuf, source: io::Error },
    #[error("{0}; the save is finished when the project is next saved or opened")]
    Interrupted(io::Error),
}
