//! Why an edit is refused. Each message is written for a designer.

mod assets;
mod components;
mod entities;
mod names;
mod rules;
mod table;
mod transfer;

use std::error::Error;
use std::io;
use std::path::PathBuf;

use weft_engine::content::{FileReadError, GAME_FILE};
use weft_engine::prelude::{Diagnostic, Name, OpenError};

use crate::document::model::{EditScope, EditSubject};
use crate::document::storage::{ExternalFileError, ProjectSaveError};

pub use assets::AddAssetError;
pub use components::ComponentEditError;
pub use entities::EntityEditError;
pub use names::{NameError, RenameError};
pub use rules::RuleEditError;
pub use table::TableError;
pub use transfer::TransferError;

/// The result of an edit.
pub type Edited<T = ()> = Result<T, EditError>;

/// Why the documents were not changed or saved.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Component(#[from] ComponentEditError),
    #[error(transparent)]
    Entity(#[from] EntityEditError),
    #[error(transparent)]
    Name(#[from] NameError),
    #[error(transparent)]
    Rename(#[from] RenameError),
    #[error(transparent)]
    Rule(#[from] RuleEditError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Transfer(#[from] TransferError),
    #[error(transparent)]
    Asset(#[from] AddAssetError),
    #[error(transparent)]
    Read(#[from] ExternalFileError),

    #[error("{0} no longer exists")]
    MissingFile(Name),
    #[error("{0} no longer has that")]
    MissingValue(Name),
    #[error("`{0}` no longer exists")]
    MissingScope(EditScope),
    #[error("`{0}` no longer exists")]
    MissingSubject(EditSubject),
    #[error("{0} cannot be read; mend it in a text editor first. Problems says where")]
    InvalidJson(Name),
    #[error(transparent)]
    UnreadableFile(#[from] FileReadError),
    #[error("{0}")]
    NotText(Box<Diagnostic>),
    #[error(
        "Only values can be changed in the running game. The inspector's pencil leads to the entity as it is written"
    )]
    StructureOfRunningGame,

    #[error("The work is not saved: {0}")]
    NotSaved(ProjectSaveError),
    #[error("The work is not saved: {0}")]
    EarlierSaveUnfinished(OpenError),
    #[error("Nothing was saved: {0} was also changed on the disk. Choose a side first")]
    UnresolvedConflict(Name),
    #[error("{GAME_FILE} cannot be given an id, since it is not valid JSON")]
    GameIdInInvalidJson,
    #[error("the game cannot be given an id: {0}")]
    GameIdNotSaved(ProjectSaveError),
    #[error("{} has a file {file} already; choose another folder", folder.display())]
    FolderOccupied { folder: PathBuf, file: Name },
    #[error("{} cannot be made: {source}", folder.display())]
    FolderNotCreated { folder: PathBuf, source: io::Error },
    #[error(transparent)]
    ProjectNotWritten(ProjectSaveError),

    /// An error of a layer above the documents, such as painting, Play or a panel, whose code runs inside an edit.
    #[error(transparent)]
    Other(Box<dyn Error + Send + Sync>),
}

impl EditError {
    /// Wraps an error of a layer above the documents.
    pub fn other(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }
}
