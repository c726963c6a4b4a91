//! The tiles in hand. They name their tilesets by path, so they fit any layer.

use std::collections::BTreeMap;

use weft_engine::prelude::{Cells, Field, IVec2, Name, Record, Tile, Tilemap, Value, Vec2};
use weft_engine::tooling::{File, print};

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

    /// For the clipboard: the fields of a layer that holds just these tiles, and their size.
    pub fn to_text(&self) -> Edited<String> {
        let mut layer = Tilemap::default();
        self.put_down(&mut layer, IVec2::ZERO)?;
        let tilesets = layer.tilesets.into_iter().filter_map(|path| path.0).map(Value::Text).collect();
        let fields = Record::from([("tilesets", Value::List(tilesets)), ("cells", Value::Cells(layer.cells))]);
        let size = Value::Vec2(self.size.as_vec2()).to_plain();
        Ok(print(&Value::Record(Record::from([("size", size), ("tilemap", Value::Record(fields))]))))
    }

    /// `None` unless the text is what [`Stamp::to_text`] writes.
    pub fn from_text(text: &str) -> Option<Self> {
        let file = File::new("clipboard", text);
        let (size, fields) = file.root()?.get("size")?.as_list().zip(file.root()?.get("tilemap"))?;
        let [Value::Int(width), Value::Int(height)] = *size else { return None };
        let size = Vec2::new(width as f32, height as f32).clamp(Vec2::ONE, Vec2::splat(Cells::REACH as f32 * 2.0));
        let (tilesets, cells) = (fields.get("tilesets")?.as_list()?, Cells::from_value(fields.get("cells")?)?);
        let tile = |(cell, tile): (IVec2, Tile)| Some((cell, tilesets.get(tile.set())?.as_text()?.into(), tile));
        Some(Self { size: size.as_ivec2(), tiles: cells.iter().filter_map(tile).collect() })
    }

    /// Writes its tiles from `corner` on. Where it has none, the layer keeps its own.
    pub fn put_down(&self, layer: &mut Tilemap, corner: IVec2) -> Edited {
        if !Cells::reaches(corner) || !Cells::reaches(corner + self.size - 1) {
            return Err(format!("A layer has no cell more than {} from its origin", Cells::REACH));
        }
        for (place, tile) in self.for_layer(layer)? {
            layer.cells.set(corner + IVec2::from(place), Some(tile));
        }
        Ok(())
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
