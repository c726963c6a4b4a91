//! Errors of the commands, and their exit codes.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use weft_engine::content::UnknownLanguage;
use weft_engine::gpu::GpuError;
use weft_engine::prelude::{OpenError, StartError, Vec2};

use crate::document::{AddAssetError, EditError, ExternalFileError};
use crate::export::ExportError;
use crate::integration::IntegrationError;
use crate::lsp::LspError;

/// Why a command could not do its work.
#[derive(Debug, thiserror::Error)]
pub(super) enum CommandError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error(transparent)]
    Integration(#[from] IntegrationError),
    #[error(transparent)]
    Lsp(#[from] LspError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("cannot open a window: {0}")]
    Window(weft_engine::view::WindowError),
    #[error("{} cannot be written: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error(
        "nothing was imported, since the project and the source clash here; add --overwrite or --keep\n  {}",
        .0.join("\n  ")
    )]
    ImportClashes(Vec<String>),
    #[error("nothing was imported: {0}. Mend that, or add --overwrite to import without it")]
    LostImportInput(AddAssetError),
    #[error("a picture of {} by {} is too large; choose a part with --region", size.x, size.y)]
    ImageTooLarge { size: Vec2 },
    #[error("no playtest was run, because of the errors above")]
    PlaytestsNotRun,

    /// A name or a folder on the command line is invalid.
    #[error(transparent)]
    InvalidArgument(EditError),
    #[error(transparent)]
    UnreadableArgument(ExternalFileError),
    #[error(transparent)]
    WorldNotStarted(StartError),
    #[error(transparent)]
    Language(#[from] UnknownLanguage),
    #[error("cannot open {}: {source}", path.display())]
    MissingImportFile { path: PathBuf, source: io::Error },
    #[error("{} has never been imported into this project", .0.display())]
    UnknownImport(PathBuf),
    #[error("the file has no IntGrid value `{name}`; it has {known}")]
    UnknownIntGridValue { name: String, known: String },
    #[error("the file's name must end in .csv, so that no other kind of file is written over")]
    NotCsv,
    #[error("write both names whole and with the same owner, as in `loot.gold loot.coins`")]
    OwnersDiffer,
    #[error("write an animation with its sheet, as in `assets/gull.sheet.json:flap`")]
    AnimationWithoutSheet,
    #[error("there is no playtest `{name}`{suggestion}")]
    UnknownPlaytest { name: String, suggestion: String },
}

impl CommandError {
    /// 2 if the command was called wrongly, and else 1.
    pub(super) fn exit_code(&self) -> ExitCode {
        match self {
            Self::Open(OpenError::Unreadable { .. })
            | Self::Lsp(LspError::Open(OpenError::Unreadable { .. }))
            | Self::InvalidArgument(_)
            | Self::UnreadableArgument(_)
            | Self::WorldNotStarted(_)
            | Self::Language(_)
            | Self::MissingImportFile { .. }
            | Self::UnknownImport(_)
            | Self::UnknownIntGridValue { .. }
            | Self::NotCsv
            | Self::OwnersDiffer
            | Self::UnknownPlaytest { .. } => ExitCode::from(2),
            _ => ExitCode::from(1),
        }
    }
}
