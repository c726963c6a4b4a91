//! The limits on a whole Tiled import.

use crate::common::budget::ImportBudget;
use crate::error::ImportLimit;

pub struct TiledBudget {
    /// Cells of tile layers, empty cells included.
    pub cells: ImportBudget,
    /// Cells that hold a tile.
    pub tiles: ImportBudget,
    pub pixels: ImportBudget,
    /// Entities, points and property values.
    pub values: ImportBudget,
}

impl Default for TiledBudget {
    fn default() -> Self {
        let millions = |millions, unit| ImportBudget::new(millions * 1_000_000, ImportLimit::Total { millions, unit });
        Self {
            cells: millions(270, "cells"),
            tiles: millions(34, "tiles"),
            pixels: millions(540, "pixels"),
            values: millions(2, "objects, points and properties"),
        }
    }
}
