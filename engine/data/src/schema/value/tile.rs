//! What one cell of a tile layer holds, and its spelling in a file.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use glam::{UVec2, Vec2};

const COORDINATE_BITS: u32 = 10;
const SET_BITS: u32 = 7;
const SET_SHIFT: u32 = 2 * COORDINATE_BITS;
const FLIP_SHIFT: u32 = SET_SHIFT + SET_BITS;
/// The letter of each flip flag, in the order of the flags' bits.
const FLIP_LETTERS: [char; 4] = ['d', 'x', 'y', 'r'];

/// A column and row in one of a layer's tilesets, with flip flags. A file spells a tile like `2:3,1x`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile(NonZeroU32);

impl Tile {
    /// Columns and rows count from 0 to one less than this.
    pub const PLACES: u32 = 1 << COORDINATE_BITS;
    /// The maximum number of tilesets in one layer.
    pub const SETS: usize = 1 << SET_BITS;
    const FLIP_DIAGONAL: u32 = 1;
    const FLIP_X: u32 = 2;
    const FLIP_Y: u32 = 4;
    const ROTATE_120: u32 = 8;

    /// The unflipped tile at a column and row of tileset `set`. `None` if a number is too large.
    pub fn new(set: usize, coordinates: UVec2) -> Option<Self> {
        (set < Self::SETS && coordinates.max_element() < Self::PLACES)
            .then(|| Self::from_bits((set as u32) << SET_SHIFT | coordinates.y << COORDINATE_BITS | coordinates.x))
    }

    /// The reverse of [`Tile::bits`].
    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        const PRESENT: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();
        Self(PRESENT | bits)
    }

    /// The index of the tile's tileset in the layer.
    #[inline]
    pub fn set(self) -> usize {
        (self.0.get() >> SET_SHIFT) as usize % Self::SETS
    }

    /// The tile's column and row in its tileset.
    #[inline]
    pub fn place(self) -> UVec2 {
        UVec2::new(self.0.get(), self.0.get() >> COORDINATE_BITS) % Self::PLACES
    }

    /// This column and row in the first tileset, unflipped: the key by which a tileset knows the tile.
    #[inline]
    pub fn plain(self) -> Self {
        Self::from_bits(self.0.get() % (1 << SET_SHIFT))
    }

    /// This column, row and flips in another of the layer's tilesets.
    pub fn in_set(self, set: usize) -> Option<Self> {
        Some(Self::new(set, self.place())?.toggled(self.flips()))
    }

    /// Mirrored left to right.
    pub fn flipped_x(self) -> Self {
        self.toggled(Self::FLIP_X)
    }

    /// Mirrored top to bottom.
    pub fn flipped_y(self) -> Self {
        self.toggled(Self::FLIP_Y)
    }

    /// Turned clockwise by a quarter.
    pub fn turned(self) -> Self {
        let swaps = self.has(Self::FLIP_X) != self.has(Self::FLIP_Y);
        self.toggled(Self::FLIP_DIAGONAL | if swaps { Self::FLIP_Y } else { Self::FLIP_X })
    }

    /// Whether the axes are swapped. In a hexagonal layer the flag means a turn by 60°.
    #[inline]
    pub fn is_diagonal(self) -> bool {
        self.has(Self::FLIP_DIAGONAL)
    }

    /// -1 on each axis that is mirrored, and else 1.
    #[inline]
    pub fn flip_scale(self) -> Vec2 {
        Vec2::from([Self::FLIP_X, Self::FLIP_Y].map(|flip| if self.has(flip) { -1.0 } else { 1.0 }))
    }

    /// The rotation in a hexagonal layer, in steps of 60°.
    #[inline]
    pub fn hex_rotation(self) -> u8 {
        u8::from(self.is_diagonal()) + 2 * u8::from(self.has(Self::ROTATE_120))
    }

    /// The tile as one number, for hashes and the network.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline]
    fn flips(self) -> u32 {
        (self.0.get() >> FLIP_SHIFT) % (1 << FLIP_LETTERS.len())
    }

    #[inline]
    fn has(self, flip: u32) -> bool {
        self.flips() & flip != 0
    }

    fn toggled(self, flips: u32) -> Self {
        Self::from_bits(self.0.get() ^ flips << FLIP_SHIFT)
    }
}

/// Why a text does not spell a tile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseTileError {
    /// The text is not a column and a row.
    #[error("`{0}` is no tile; write a column and a row, such as `3,1`")]
    Malformed(String),
    /// The column, the row or the tileset's index is too large.
    #[error("`{0}` is no tile; columns and rows go up to {max_coordinate}, and tilesets to {max_set}", max_coordinate = Tile::PLACES - 1, max_set = Tile::SETS - 1)]
    OutOfRange(String),
}

impl Tile {
    /// Reads the spelling of files, such as `2:3,1x`.
    pub fn parse(text: &str) -> Result<Self, ParseTileError> {
        let numbers = text.trim_end_matches(FLIP_LETTERS);
        let read = || {
            let (set, coordinates) = numbers.split_once(':').unwrap_or(("0", numbers));
            let (column, row) = coordinates.split_once(',')?;
            Some((set.parse().ok()?, UVec2::new(column.parse().ok()?, row.parse().ok()?)))
        };
        let (set, coordinates) = read().ok_or_else(|| ParseTileError::Malformed(text.into()))?;
        let tile = Self::new(set, coordinates).ok_or_else(|| ParseTileError::OutOfRange(text.into()))?;
        let flips = (0..).zip(FLIP_LETTERS).filter(|(_, letter)| text[numbers.len()..].contains(*letter));
        Ok(tile.toggled(flips.map(|(bit, _)| 1 << bit).sum()))
    }
}

/// The error is a `String` because the prelude promises that type. [`Tile::parse`] has the typed error.
impl FromStr for Tile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text).map_err(|error| error.to_string())
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.set() > 0 {
            write!(out, "{}:", self.set())?;
        }
        write!(out, "{},{}", self.place().x, self.place().y)?;
        for (bit, letter) in (0..).zip(FLIP_LETTERS) {
            if self.has(1 << bit) {
                write!(out, "{letter}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_go_round_in_the_spelling_of_the_manual() {
        let first: Tile = "127:1023,7".parse().unwrap();
        let turns: Vec<_> = std::iter::successors(Some(first), |tile| Some(tile.turned())).take(5).collect();
        assert_eq!(format!("{turns:?}"), "[127:1023,7, 127:1023,7dx, 127:1023,7xy, 127:1023,7dy, 127:1023,7]");
        assert!(["1024,0", "128:0,0", "3", "-1,0", "1,1q", ""].iter().all(|text| text.parse::<Tile>().is_err()));
    }
}
