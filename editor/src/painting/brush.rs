//! The brush, and the strokes that paint with it.

use weft_engine::prelude::*;

use super::error::PaintError;
use super::shapes::CellRect;
use super::stamp::Stamp;
use super::terrain::TerrainPainter;
use super::tiles::pick_tile;

/// What a drag on a tile layer does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PaintMode {
    #[default]
    Brush,
    Eraser,
    Line,
    Rectangle,
    Fill,
    Picker,
    /// Selects cells, or moves those that are selected.
    Marquee,
}

/// What the tile tools paint with.
#[derive(Clone, Default)]
pub struct Brush {
    pub stamp: Stamp,
    /// Each cell gets one of the stamp's tiles at random, weighted by the tiles' chances.
    pub is_random: bool,
    /// A tileset and one of its terrains, which is painted instead of the stamp.
    pub terrain: Option<(Name, Name)>,
    /// The cells that the marquee has selected.
    pub selection: Option<CellRect>,
    /// The tiles that it had before it got values, or the values that it had before it got tiles.
    set_aside: (Stamp, Option<(Name, Name)>),
}

impl Brush {
    /// Makes the brush paint `stamp`, and no terrain.
    pub fn set_stamp(&mut self, stamp: Stamp) {
        self.switch(stamp.are_values);
        self.stamp = stamp;
        self.terrain = None;
    }

    /// Makes the brush paint a terrain of a tileset.
    pub fn set_terrain(&mut self, tileset: &Name, terrain: &str) {
        self.switch(false);
        self.terrain = Some((tileset.clone(), terrain.into()));
    }

    /// Whether the tools work on the values of a source, and not on tiles.
    pub fn paints_values(&self) -> bool {
        self.stamp.are_values
    }

    /// Changes between values and tiles, and takes up again what it last had of those.
    pub fn switch(&mut self, paints_values: bool) {
        if paints_values != self.paints_values() {
            std::mem::swap(&mut self.stamp, &mut self.set_aside.0);
            std::mem::swap(&mut self.terrain, &mut self.set_aside.1);
            self.stamp.are_values = paints_values;
        }
    }

    /// Whether the brush has nothing to paint.
    pub fn is_empty(&self) -> bool {
        self.terrain.is_none() && self.stamp.tiles.is_empty()
    }

    /// The tileset of the terrain, or of the stamp's first tile.
    pub fn tileset(&self) -> Option<&Name> {
        self.terrain.as_ref().map(|(path, _)| path).or(self.stamp.tiles.first().map(|(_, path, _)| path))
    }

    /// The cells that one click covers, centred on `cell`.
    pub fn footprint(&self, cell: IVec2) -> CellRect {
        let size = if self.is_random || self.terrain.is_some() { IVec2::ONE } else { self.stamp.size.max(IVec2::ONE) };
        CellRect::sized(cell - (size - 1) / 2, size)
    }
}

/// One use of a brush, from press to release.
pub struct Stroke<'a> {
    pub content: &'a Content,
    pub brush: &'a Brush,
    /// The cell from which the stamp's pattern repeats.
    pub origin: IVec2,
    /// Seeds the random choice of tiles.
    pub seed: u64,
}

impl Stroke<'_> {
    /// Paints `cells` with the brush's terrain or stamp.
    pub fn paint(&self, layer: &mut Tilemap, cells: &[IVec2]) -> Result<(), PaintError> {
        if let Some(terrain) = TerrainPainter::new(self.content, self.brush.terrain.as_ref(), self.seed, layer)? {
            terrain.apply(&mut layer.cells, cells, true);
            return Ok(());
        }
        let stamp = self.brush.stamp.for_layer(layer)?;
        let chance = |tile: Tile| layer.tileset(self.content, tile)?.details.get(&tile.plain()).map(|tile| tile.chance);
        let variants: Vec<_> = stamp.values().map(|tile| (*tile, chance(*tile).unwrap_or(1.0))).collect();
        let size = self.brush.stamp.size.max(IVec2::ONE);
        for &cell in cells {
            let in_pattern = || stamp.get(&(cell - self.origin).rem_euclid(size).to_array()).copied();
            if let Some(tile) = if self.brush.is_random { pick_tile(self.seed, cell, &variants) } else { in_pattern() }
            {
                layer.cells.set(cell, Some(tile));
            }
        }
        Ok(())
    }

    /// Empties `cells`. With a terrain, the tiles around the cells are fitted again.
    pub fn erase(&self, layer: &mut Tilemap, cells: &[IVec2]) -> Result<(), PaintError> {
        match TerrainPainter::new(self.content, self.brush.terrain.as_ref(), self.seed, layer)? {
            Some(terrain) => terrain.apply(&mut layer.cells, cells, false),
            None => {
                for cell in cells {
                    layer.cells.set(*cell, None);
                }
            }
        }
        Ok(())
    }
}
