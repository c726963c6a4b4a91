//! Errors of the tile tools.

use weft_engine::prelude::{Cells, Name, Tile};

use crate::document::EditError;

/// Why tiles were not painted.
#[derive(Debug, thiserror::Error)]
pub enum PaintError {
    #[error("That is more than {max} cells; paint it in parts")]
    TooManyCells { max: i64 },
    #[error("A layer can use at most {} tilesets", Tile::SETS)]
    TooManyTilesets,
    #[error("A layer has no cell more than {} from its origin", Cells::REACH)]
    OutOfBounds,
    #[error("The terrain `{0}` has no tiles. Mark them in the tileset's tab")]
    EmptyTerrain(Name),
}

impl From<PaintError> for EditError {
    fn from(error: PaintError) -> Self {
        Self::other(error)
    }
}
