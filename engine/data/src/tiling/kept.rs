//! Cells in which another tool showed other tiles than the rules give. An import lists them, so that it looks the same.

use glam::Vec2;
use weft_derive::Field;

use crate::schema::Name;

/// Tiles that stand in for what the rules give one cell, until the painting around it or that result changes.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct KeptCell {
    /// The column and the row.
    #[field(min = -1e6, max = 1e6)]
    pub cell: Vec2,
    /// A checksum of the painted cells around it, and of what the rules give it.
    pub checksum: i64,
    /// From the bottom up.
    pub tiles: Vec<KeptTile>,
}

/// One tile of a [`KeptCell`].
#[derive(Field, Clone, Debug, PartialEq)]
pub struct KeptTile {
    /// Its column, row and flips.
    pub tile: Name,
    /// The id of the rule that placed it, if any. It lies where that rule's tiles lie, and goes if the rule goes.
    pub rule: Name,
    /// From the cell.
    #[field(min = -4096.0, max = 4096.0, unit = "px")]
    pub offset: Vec2,
    /// Fades it.
    #[field(default = 1.0, min = 0.0, max = 1.0)]
    pub opacity: f32,
}
