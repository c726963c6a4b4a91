//! Terrains: the tiles that autotiling picks from, by a cell's neighbours.

use std::collections::BTreeMap;

use glam::IVec2;
use weft_derive::Field;

use crate::schema::Tile;

/// Which neighbours the tiles of a terrain tell apart.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerrainKind {
    /// The four sides: 16 tiles.
    Edge,
    /// The four corners: 16 tiles.
    Corner,
    /// Sides and corners: 47 tiles.
    Blob,
}

impl TerrainKind {
    /// The bitmask of the directions that this kind tells apart.
    pub const fn direction_mask(self) -> u8 {
        match self {
            Self::Edge => 0b0101_0101,
            Self::Corner => 0b1010_1010,
            Self::Blob => u8::MAX,
        }
    }
}

/// Tiles that join up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terrain {
    /// Which neighbours count.
    pub kind: TerrainKind,
    /// For each tile, the bitmask of the directions in which the terrain continues.
    pub tiles: BTreeMap<Tile, u8>,
}

impl Terrain {
    /// The direction of each bit of a mask, clockwise from the top, with its name in a file.
    pub const DIRECTIONS: [(&str, IVec2); 8] = [
        ("n", IVec2::new(0, -1)),
        ("ne", IVec2::new(1, -1)),
        ("e", IVec2::new(1, 0)),
        ("se", IVec2::new(1, 1)),
        ("s", IVec2::new(0, 1)),
        ("sw", IVec2::new(-1, 1)),
        ("w", IVec2::new(-1, 0)),
        ("nw", IVec2::new(-1, -1)),
    ];

    /// The bitmask of the directions that pass `test`.
    pub fn mask_where(test: impl Fn(IVec2) -> bool) -> u8 {
        Self::DIRECTIONS
            .iter()
            .enumerate()
            .filter(|(_, (_, direction))| test(*direction))
            .map(|(bit, _)| 1 << bit)
            .sum()
    }
}
