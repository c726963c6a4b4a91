//! What one cell of a tile layer holds, and its spelling in a file.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use glam::{UVec2, Vec2};

const PLACE_BITS: u32 = 10;
const SET_BITS: u32 = 7;
const SET_SHIFT: u32 = 2 * PLACE_BITS;
const FLIP_SHIFT: u32 = SET_SHIFT + SET_BITS;
/// In the order of their bits.
const FLIP_LETTERS: [char; 4] = ['d', 'x', 'y', 'r'];

/// A place in one of a layer's tilesets, and how it is mirrored. It is spelt like `2:3,1x`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile(NonZeroU32);

impl Tile {
    /// Columns and rows count from 0 to one less than this.
    pub const PLACES: u32 = 1 << PLACE_BITS;
    /// The most tilesets of one layer.
    pub const SETS: usize = 1 << SET_BITS;
    const DIAGONAL: u32 = 1;
    const ACROSS: u32 = 2;
    const DOWN: u32 = 4;
    const THIRD_TURN: u32 = 8;

    /// Not mirrored. `None` if a number is too large.
    pub fn new(set: usize, place: UVec2) -> Option<Self> {
        (set < Self::SETS && place.max_element() < Self::PLACES)
            .then(|| Self::pack((set as u32) << SET_SHIFT | place.y << PLACE_BITS | place.x))
    }

    pub fn pack(bits: u32) -> Self {
        const PRESENT: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();
        Self(PRESENT | bits)
    }

    /// Which of the layer's tilesets it is from.
    pub fn set(self) -> usize {
        (self.0.get() >> SET_SHIFT) as usize % Self::SETS
    }

    /// Its column and row in that tileset.
    pub fn place(self) -> UVec2 {
        UVec2::new(self.0.get(), self.0.get() >> PLACE_BITS) % Self::PLACES
    }

    /// The same place of the first tileset, not mirrored: the name that a tileset knows it by.
    pub fn plain(self) -> Self {
        Self::pack(self.0.get() % (1 << SET_SHIFT))
    }

    /// The same, from another of the layer's tilesets.
    pub fn in_set(self, set: usize) -> Option<Self> {
        Some(Self::new(set, self.place())?.toggled(self.flips()))
    }

    /// Mirrored left to right.
    pub fn flipped_x(self) -> Self {
        self.toggled(Self::ACROSS)
    }

    /// Mirrored top to bottom.
    pub fn flipped_y(self) -> Self {
        self.toggled(Self::DOWN)
    }

    /// Turned clockwise by a quarter.
    pub fn turned(self) -> Self {
        let swaps = self.has(Self::ACROSS) != self.has(Self::DOWN);
        self.toggled(Self::DIAGONAL | if swaps { Self::DOWN } else { Self::ACROSS })
    }

    /// Whether its axes are swapped, or in a hexagonal layer it is turned by a sixth.
    pub fn is_diagonal(self) -> bool {
        self.has(Self::DIAGONAL)
    }

    /// -1 on each axis that is mirrored, and else 1.
    pub fn mirror(self) -> Vec2 {
        Vec2::from([Self::ACROSS, Self::DOWN].map(|flip| if self.has(flip) { -1.0 } else { 1.0 }))
    }

    /// How many sixths it is turned in a hexagonal layer.
    pub fn sixths(self) -> u8 {
        u8::from(self.is_diagonal()) + 2 * u8::from(self.has(Self::THIRD_TURN))
    }

    pub fn bits(self) -> u32 {
        self.0.get()
    }

    fn flips(self) -> u32 {
        (self.0.get() >> FLIP_SHIFT) % (1 << FLIP_LETTERS.len())
    }

    fn has(self, flip: u32) -> bool {
        self.flips() & flip != 0
    }

    fn toggled(self, flips: u32) -> Self {
        Self::pack(self.0.get() ^ flips << FLIP_SHIFT)
    }
}

impl FromStr for Tile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.trim_end_matches(FLIP_LETTERS);
        let read = || {
            let (set, place) = numbers.split_once(':').unwrap_or(("0", numbers));
            let (column, row) = place.split_once(',')?;
            Some((set.parse().ok()?, UVec2::new(column.parse().ok()?, row.parse().ok()?)))
        };
        let (set, place) =
            read().ok_or_else(|| format!("`{text}` is no tile; write a column and a row, such as `3,1`"))?;
        let tile = Self::new(set, place).ok_or_else(|| {
            format!(
                "`{text}` is no tile; columns and rows go up to {}, and tilesets to {}",
                Self::PLACES - 1,
                Self::SETS - 1
            )
        })?;
        let written = (0..).zip(FLIP_LETTERS).filter(|(_, letter)| text[numbers.len()..].contains(*letter));
        Ok(tile.toggled(written.map(|(bit, _)| 1 << bit).sum()))
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.set() > 0 {
            write!(out, "{}:", self.set())?;
        }
        write!(out, "{},{}", self.place().x, self.place().y)?;
        (0..)
            .zip(FLIP_LETTERS)
            .filter(|(bit, _)| self.has(1 << bit))
            .try_for_each(|(_, letter)| write!(out, "{letter}"))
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
