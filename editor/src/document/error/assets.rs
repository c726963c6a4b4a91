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
    #[error("{path} would differ from {existing} only in letter case; rename that first")]
    DiffersOnlyInCase { path: Name, existing: Name },
}
