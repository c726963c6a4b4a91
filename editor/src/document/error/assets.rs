//! Errors of adding assets and of importing.

use std::path::PathBuf;

use weft_engine::prelude::Name;

/// Why assets or imported files were not added.
#[derive(Debug, thiserror::Error)]
pub enum AddAssetError {
    #[error(transparent)]
    Listing(walkdir::Error),
    #[error("{} has more than {max} files; add its parts one by one", folder.display())]
    TooManyFiles { folder: PathBuf, max: usize },
    #[error("{} is empty", .0.display())]
    EmptyFolder(PathBuf),
    #[error("{0} is no image")]
    NotAnImage(Name),
    #[error(transparent)]
    Import(weft_import::ImportError),
    #[error("{record}, the record of an import, is damaged ({cause})")]
    DamagedRecord { record: Name, cause: String },
    #[error("{file} was read the last time, and cannot be read now ({cause})")]
    LostInput { file: Name, cause: String },
    #[error("{file} cannot be read ({cause}); mend it, and import again")]
    UnreadableProjectFile { file: Name, cause: String },
    #[error("The project has changed during the import; import the file again")]
    ProjectChanged,
}
