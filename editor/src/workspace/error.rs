//! The errors that the window itself raises, in words for a designer.

use std::path::PathBuf;

use weft_engine::prelude::{Diagnostic, Name};

/// A result whose error goes to the status bar or a dialog: a [`UiError`], or the error of an edit or a file.
pub type UiResult<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Why the window cannot do what the designer asked.
#[derive(Debug, thiserror::Error)]
pub enum UiError {
    #[error("This folder has no game.json")]
    NotAProject,
    #[error("Changes on the disk are not followed: {0}")]
    Watch(Box<dyn std::error::Error + Send + Sync>),
    #[error("Unsaved work cannot be kept against a crash: {0}")]
    Journal(Box<dyn std::error::Error + Send + Sync>),
    #[error("{} cannot be opened: {source}", path.display())]
    Open { path: PathBuf, source: std::io::Error },
    #[error("{path} cannot be written: {source}")]
    Write { path: String, source: std::io::Error },
    #[error("{0}")]
    InvalidFile(Diagnostic),
    #[error("The file's name must end in .csv, so that no other kind of file is written over")]
    NotCsv,
    #[error("Give the view a name")]
    NoViewName,
    #[error("There is a view called {0} already")]
    ViewNameTaken(String),
    #[error("A game with errors is not exported. Problems lists them")]
    ExportWithErrors,
    #[error("The game crashed, and was stopped: {0}")]
    GameCrashed(crate::task::CaughtPanic),
    #[error("The game is no longer running")]
    GameStopped,
    #[error("This entity has no {0} at this moment of the game")]
    NoLiveComponent(Name),
    #[error("{0} is in no world's file, since the game has made it or brought it here")]
    OnlyInGame(Name),
    #[error("The HUD of game and the entities of a world are in different files. Cut and paste to move between them")]
    OfGameAndWorld,
    #[error("Only types and pictures can be dropped here. Drop other assets on a field of the inspector")]
    NotPlaceable,
    #[error("Scripts reserve the word `{0}`; use another name")]
    ReservedWord(Name),
    #[error("Select a tile layer first")]
    NoTileLayer,
    #[error("Select cells first, with M; or press Esc to work on the whole layer")]
    NoCells,
    #[error("This layer is locked or hidden")]
    LayerLocked,
    #[error("Choose a tile or a terrain in the Tiles panel first")]
    EmptyBrush,
    #[error("Choose a value in the Tiles panel first, or add one there")]
    NoValue,
    #[error("These tiles are of the tileset {0}, which this project does not have. Copy that here first")]
    MissingTileset(Name),
    #[error("Select cells with M, or choose tiles in the Tiles panel first")]
    NoStamp,
    #[error("A kept stamp has at most {0} by {0} cells")]
    StampTooLarge(i32),
    #[error("Give the stamp a name")]
    NoStampName,
    #[error("{0} holds no stamp; mend it in a text editor, or delete it")]
    BrokenStamp(Name),
    #[error("Use a new name")]
    TerrainName,
    #[error("\"{0}\" is not a frame's number, or a range such as 0-3")]
    FrameNumbers(String),
    #[error("There is no frame {found}. This sheet's last frame is {last}")]
    NoSuchFrame { found: String, last: i64 },
    #[error("An animation has from 1 to {0} frames")]
    FrameCount(usize),
    #[error("The min cannot be more than the max")]
    MinAboveMax,
    #[error("`{0}` is not a number")]
    NotANumber(String),
}
