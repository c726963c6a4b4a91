//! What the tile tools do to a layer. Nothing here knows a pointer or a file.

mod shapes;
mod stamp;
mod terrain;

use weft_engine::prelude::*;

pub use shapes::{Block, flood, line};
pub use stamp::Stamp;

use crate::document::Edited;

/// What a drag on a tile layer does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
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

/// What is painted with.
#[derive(Clone, Default)]
pub struct Brush {
    pub stamp: Stamp,
    /// Each cell gets one of the stamp's tiles, by their chances.
    pub is_random: bool,
    /// A tileset and one of its terrains, which is painted in place of the stamp.
    pub terrain: Option<(Name, Name)>,
    /// The cells that the marquee holds.
    pub block: Option<Block>,
}

/// One use of a brush, from press to release.
pub struct Stroke<'a> {
    pub content: &'a Content,
    pub brush: &'a Brush,
    /// The stamp repeats from here.
    pub origin: IVec2,
    pub seed: u64,
}

impl Brush {
    pub fn hold(&mut self, stamp: Stamp) {
        (self.stamp, self.terrain) = (stamp, None);
    }

    pub fn is_empty(&self) -> bool {
        self.terrain.is_none() && self.stamp.tiles.is_empty()
    }

    /// The cells that one dab covers, with the pointer in the middle.
    pub fn footprint(&self, cell: IVec2) -> Block {
        let size = if self.is_random || self.terrain.is_some() { IVec2::ONE } else { self.stamp.size.max(IVec2::ONE) };
        Block::sized(cell - (size - 1) / 2, size)
    }
}

impl Stroke<'_> {
    pub fn paint(&self, layer: &mut Tilemap, cells: &[IVec2]) -> Edited {
        if let Some(terrain) = terrain::Laying::new(self, layer)? {
            terrain.lay(&mut layer.cells, cells, true);
            return Ok(());
        }
        let stamp = self.brush.stamp.for_layer(layer)?;
        let chance = |tile: Tile| layer.tileset(self.content, tile)?.details.get(&tile.plain()).map(|tile| tile.chance);
        let variants: Vec<_> = stamp.values().map(|tile| (*tile, chance(*tile).unwrap_or(1.0))).collect();
        let size = self.brush.stamp.size.max(IVec2::ONE);
        for &cell in cells {
            let in_pattern = || stamp.get(&(cell - self.origin).rem_euclid(size).to_array()).copied();
            if let Some(tile) = if self.brush.is_random { self.pick(cell, &variants) } else { in_pattern() } {
                layer.cells.set(cell, Some(tile));
            }
        }
        Ok(())
    }

    pub fn erase(&self, layer: &mut Tilemap, cells: &[IVec2]) -> Edited {
        match terrain::Laying::new(self, layer)? {
            Some(terrain) => terrain.lay(&mut layer.cells, cells, false),
            None => cells.iter().for_each(|cell| layer.cells.set(*cell, None)),
        }
        Ok(())
    }

    /// By weight. A cell keeps its draw for the whole stroke, so that a growing rectangle does not flicker.
    fn pick(&self, cell: IVec2, variants: &[(Tile, f32)]) -> Option<Tile> {
        let place = u64::from(cell.x.cast_unsigned()) << 32 | u64::from(cell.y.cast_unsigned());
        let draw = fastrand::Rng::with_seed(self.seed ^ place.wrapping_mul(0x9e37_79b9_7f4a_7c15)).f32();
        let mut left = draw * variants.iter().map(|(_, chance)| chance).sum::<f32>();
        let is_drawn = |(_, chance): &&(Tile, f32)| {
            left -= chance;
            left < 0.0
        };
        variants.iter().find(is_drawn).or(variants.first()).map(|(tile, _)| *tile)
    }
}

/// A tileset's place in the layer's list, to which it is added if need be.
fn place_of_set(layer: &mut Tilemap, path: &Name) -> Edited<usize> {
    let path = TilesetPath(Some(path.clone()));
    match layer.tilesets.iter().position(|known| *known == path) {
        Some(place) => Ok(place),
        None if layer.tilesets.len() >= Tile::SETS => Err(format!("A layer can use at most {} tilesets", Tile::SETS)),
        None => {
            layer.tilesets.push(path);
            Ok(layer.tilesets.len() - 1)
        }
    }
}
