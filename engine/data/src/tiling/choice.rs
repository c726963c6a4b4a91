//! One of the things that a rule may place, and its spelling in a file.

use std::fmt;

use glam::IVec2;

use crate::schema::{ParseTileError, Record, Tile, Value};

/// One tile, or a stamp of several. A file spells a stamp row by row, like `3,0 4,0 / . 4,1`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleChoice {
    /// The tiles by their column and row in the stamp.
    pub tiles: Vec<(IVec2, Tile)>,
    /// No later rule is tried in a cell that gets this choice, even if the rule stacks.
    pub covers: bool,
}

/// Why a text does not spell a choice.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseChoiceError {
    /// One of its words is no tile.
    #[error(transparent)]
    Tile(#[from] ParseTileError),
    /// A tile has the index of a tileset.
    #[error("rules place tiles of one tileset, so write `{0}` without the number before its colon")]
    OtherSet(Tile),
    /// A tile's column and row are parted by a space, which also parts the tiles of a stamp.
    #[error("write a tile with no space after its comma, such as `3,1`")]
    Spaced,
    /// It has too many rows or columns.
    #[error("a stamp has at most {0} rows and {0} columns", RuleChoice::MAX_SIDE)]
    TooLarge,
    /// It has no tile.
    #[error("this has no tile; write one, such as `3,1`, or a stamp, such as `3,0 4,0 / 3,1 4,1`")]
    Empty,
}

impl RuleChoice {
    /// The most rows or columns of a stamp.
    pub const MAX_SIDE: i32 = 16;

    /// A choice of one tile.
    pub fn single(tile: Tile) -> Self {
        Self { tiles: vec![(IVec2::ZERO, tile)], covers: false }
    }

    /// Reads the spelling of files.
    pub fn parse(text: &str) -> Result<Self, ParseChoiceError> {
        if text.contains(", ") {
            return Err(ParseChoiceError::Spaced);
        }
        let mut tiles = Vec::new();
        for (row, words) in (0..).zip(text.split('/')) {
            for (column, word) in (0..).zip(words.split_whitespace()).filter(|(_, word)| *word != ".") {
                let tile = Tile::parse(word)?;
                if tile.set() > 0 {
                    return Err(ParseChoiceError::OtherSet(tile));
                } else if column.max(row) >= Self::MAX_SIDE {
                    return Err(ParseChoiceError::TooLarge);
                }
                tiles.push((IVec2::new(column, row), tile));
            }
        }
        if tiles.is_empty() { Err(ParseChoiceError::Empty) } else { Ok(Self { tiles, covers: false }) }
    }

    /// The stamp's columns and rows, up to its last tiles.
    pub fn size(&self) -> IVec2 {
        self.tiles.iter().fold(IVec2::ONE, |size, (slot, _)| size.max(slot + 1))
    }

    /// As a file writes it.
    pub fn to_plain(&self) -> Value {
        let stamp = Value::from(self.to_string().as_str());
        if self.covers { Value::Record(Record::from([("stamp", stamp), ("covers", Value::Bool(true))])) } else { stamp }
    }
}

impl fmt::Display for RuleChoice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size();
        let word = |slot: IVec2| {
            self.tiles.iter().find(|(at, _)| *at == slot).map_or_else(|| ".".into(), |(_, tile)| tile.to_string())
        };
        let row = |y| (0..size.x).map(|x| word(IVec2::new(x, y))).collect::<Vec<_>>().join(" ");
        out.write_str(&(0..size.y).map(row).collect::<Vec<_>>().join(" / "))
    }
}
