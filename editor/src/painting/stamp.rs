//! A pattern of tiles to paint with. Its tiles name their tilesets by path, so a stamp fits any layer.

use std::collections::BTreeMap;

use weft_engine::content::ProjectFile;
use weft_engine::content::json::print;
use weft_engine::prelude::{Cells, Field, IVec2, Name, Record, Tile, Tilemap, Value, Vec2};

use super::error::PaintError;
use super::shapes::CellRect;
use super::tiles::ensure_tileset;

/// A rectangle of tiles, which may have gaps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stamp {
    pub size: IVec2,
    /// Each tile, with its offset from the top left and the path of its tileset.
    pub tiles: Vec<(IVec2, Name, Tile)>,
}

impl Stamp {
    /// A copy of a layer's tiles in `block`.
    pub fn from_layer(layer: &Tilemap, block: CellRect) -> Self {
        let tile =
            |(cell, tile): (IVec2, Tile)| Some((cell - block.min, layer.tilesets.get(tile.set())?.0.clone()?, tile));
        Self { size: block.size(), tiles: layer.cells.within(block.min, block.max, 1).filter_map(tile).collect() }
    }

    /// The stamp for the clipboard: its size, and the fields of a layer that holds just its tiles.
    pub fn to_text(&self) -> Result<String, PaintError> {
        let mut layer = Tilemap::default();
        self.paste_into(&mut layer, IVec2::ZERO)?;
        let tilesets = layer.tilesets.into_iter().filter_map(|path| path.0).map(Value::Text).collect();
        let fields = Record::from([("tilesets", Value::List(tilesets)), ("cells", Value::Cells(layer.cells))]);
        let size = Value::Vec2(self.size.as_vec2()).to_plain();
        Ok(print(&Value::Record(Record::from([("size", size), ("tilemap", Value::Record(fields))]))))
    }

    /// `None` unless the text is what [`Stamp::to_text`] writes.
    pub fn from_text(text: &str) -> Option<Self> {
        let file = ProjectFile::new("clipboard", text);
        let (size, fields) = file.root()?.get("size")?.as_list().zip(file.root()?.get("tilemap"))?;
        let [Value::Int(width), Value::Int(height)] = *size else { return None };
        let size = Vec2::new(width as f32, height as f32).clamp(Vec2::ONE, Vec2::splat(Cells::REACH as f32 * 2.0));
        let tilesets = fields.get("tilesets")?.as_list()?;
        let cells = Cells::from_value(fields.get("cells")?)?;
        let tile = |(cell, tile): (IVec2, Tile)| Some((cell, tilesets.get(tile.set())?.as_text()?.into(), tile));
        Some(Self { size: size.as_ivec2(), tiles: cells.iter().filter_map(tile).collect() })
    }

    /// Writes the tiles with the top left at `corner`. The layer keeps its own tiles in the stamp's gaps.
    pub fn paste_into(&self, layer: &mut Tilemap, corner: IVec2) -> Result<(), PaintError> {
        if !Cells::reaches(corner) || !Cells::reaches(corner + self.size - 1) {
            return Err(PaintError::OutOfBounds);
        }
        for (offset, tile) in self.for_layer(layer)? {
            layer.cells.set(corner + IVec2::from(offset), Some(tile));
        }
        Ok(())
    }

    /// Mirrors the stamp from left to right.
    pub fn flip_x(&mut self) {
        for (offset, _, tile) in &mut self.tiles {
            offset.x = self.size.x - 1 - offset.x;
            *tile = tile.flipped_x();
        }
    }

    /// Mirrors the stamp from top to bottom.
    pub fn flip_y(&mut self) {
        for (offset, _, tile) in &mut self.tiles {
            offset.y = self.size.y - 1 - offset.y;
            *tile = tile.flipped_y();
        }
    }

    /// Rotates the stamp clockwise by a quarter turn.
    pub fn rotate_clockwise(&mut self) {
        for (offset, _, tile) in &mut self.tiles {
            *offset = IVec2::new(self.size.y - 1 - offset.y, offset.x);
            *tile = tile.turned();
        }
        self.size = IVec2::new(self.size.y, self.size.x);
    }

    /// The tiles by offset, with the layer's indices of their tilesets. The layer gets the tilesets that it lacks.
    pub(super) fn for_layer(&self, layer: &mut Tilemap) -> Result<BTreeMap<[i32; 2], Tile>, PaintError> {
        let mut tiles = BTreeMap::new();
        for (offset, path, tile) in &self.tiles {
            if let Some(tile) = tile.in_set(ensure_tileset(layer, path)?) {
                tiles.insert(offset.to_array(), tile);
            }
        }
        Ok(tiles)
    }
}
