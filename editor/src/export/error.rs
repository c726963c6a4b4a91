//! Errors of exporting.

use std::io;
use std::path::PathBuf;

use weft_engine::prelude::Diagnostic;

/// Why a game was not exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("a game with errors is not exported: {0}")]
    ContentError(Box<Diagnostic>),
    #[error("the content cannot be packed: {0}")]
    Pack(io::Error),
    #[error("the player would refuse this game, so it is not exported: {0}")]
    UnreadablePack(io::Error),
    #[error("the player would refuse this game, so it is not exported: {0}")]
    UnplayablePack(Box<Diagnostic>),
    #[error("Weft cannot find its own program: {0}")]
    OwnPath(io::Error),
    #[error("the player {} cannot be read: {source}. Install it beside the editor, or name one with --player", path.display())]
    UnreadablePlayer { path: PathBuf, source: io::Error },
    #[error("{} is no program for Linux, macOS or Windows", .0.display())]
    NotAProgram(PathBuf),
    #[error(
        "the web player is not in {} ({file}: {source}). Build it with `scripts/web-player` of Weft's source, which \
         needs Rust's target wasm32-unknown-unknown, and name its folder with --player or put it beside the editor",
        folder.display()
    )]
    MissingWebPlayer { folder: PathBuf, file: &'static str, source: io::Error },
    #[error("{name} cannot be made: {source}")]
    Zip { name: String, source: io::Error },
    #[error("{} is not as an export wrote it, so it is left alone; move it, or choose another folder", .0.display())]
    ForeignFile(PathBuf),
    #[error("{} cannot be written: {source}", folder.display())]
    Write { folder: PathBuf, source: io::Error },
}
