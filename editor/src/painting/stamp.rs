//! The tiles in hand. They name their tilesets by path, so they fit any layer.

use std::collections::BTreeMap;

use weft_engine::prelude::{IVec2, Name, Tile, Tilemap};

use super::{Block, place_of_set};
use crate::document::Edited;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stamp {
    pub size: IVec2,
    /// Each with its place from the top left, and its tileset.
    pub tiles: Vec<(IVec2, Name, Tile)>,
}

impl Stamp {
    /// What a layer holds in a block.
    pub fn lifted(layer: &Tilemap, block: Block) -> Self {
        let tile =
            |(cell, tile): (IVec2, Tile)| Some((cell - block.min, layer.tilesets.get(tile.set())?.0.clone()?, tile));
        Self { size: block.size(), tiles: layer.cells.within(block.min, block.max, 1).filter_map(tile).collect() }
    }

    pub fn flip_x(&mut self) {
        self.tiles
            .iter_mut()
            .for_each(|(place, _, tile)| (place.x, *tile) = (self.size.x - 1 - place.x, tile.flipped_x()));
    }

    pub fn flip_y(&mut self) {
        self.tiles
            .iter_mut()
            .for_each(|(place, _, tile)| (place.y, *tile) = (self.size.y - 1 - place.y, tile.flipped_y()));
    }

    /// Clockwise by a quarter.
    pub fn turn(&mut self) {
        for (place, _, tile) in &mut self.tiles {
            (*place, *tile) = (IVec2::new(self.size.y - 1 - place.y, place.x), tile.turned());
        }
        self.size = IVec2::new(self.size.y, self.size.x);
    }

    /// The tiles by their places, as this layer names them. It gets the tilesets that it lacks.
    pub(super) fn for_layer(&self, layer: &mut Tilemap) -> Edited<BTreeMap<[i32; 2], Tile>> {
        let mut tiles = BTreeMap::new();
        for (place, path, tile) in &self.tiles {
            tiles.extend(tile.in_set(place_of_set(layer, path)?).map(|tile| (place.to_array(), tile)));
        }
        Ok(tiles)
    }
}
