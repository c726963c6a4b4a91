//! A pattern of tiles to paint with. Its tiles name their tilesets by path, so a stamp fits any layer.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::content::ProjectFile;
use weft_engine::content::json::print;
use weft_engine::prelude::*;

use super::error::PaintError;
use super::shapes::CellRect;
use super::tiles::ensure_tileset;
use crate::document::{EditSubject, Model, SourceValue};

/// A rectangle of tiles, which may have gaps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stamp {
    pub size: IVec2,
    /// Each tile, with its offset from the top left and the path of its tileset.
    pub tiles: Vec<(IVec2, Name, Tile)>,
    /// The tiles are values, which belong in the source of a layer by rule.
    pub are_values: bool,
    /// The cells of the layer that it was taken from.
    pub grid: Option<StampGrid>,
    /// The tiles that were placed by hand over its values, with the name of the layer by rule that each lot is from.
    pub by_hand: Vec<(Name, Stamp)>,
}

/// A layer by rule, whose own tiles travel with the values below them.
#[derive(Clone, PartialEq)]
pub struct HandLayer {
    pub subject: EditSubject,
    pub name: Name,
    pub tilemap: Tilemap,
}

/// The shape of a layer's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StampGrid {
    orientation: Orientation,
    cell_size: Vec2,
    stagger: Stagger,
    hex_side: f32,
}

impl StampGrid {
    fn write(self, fields: &mut Record) {
        fields.set("orientation", self.orientation.to_value());
        fields.set("cell_size", Value::Vec2(self.cell_size).to_plain());
        if matches!(self.orientation, Orientation::Staggered | Orientation::Hexagonal) {
            fields.set("stagger", self.stagger.to_value());
            fields.set("hex_side", self.hex_side.to_value().to_plain());
        }
    }

    fn read(fields: &Value) -> Option<Self> {
        const MAX_SIDE: f32 = 8192.0;
        let hex_side = fields.get("hex_side").and_then(Value::as_number).unwrap_or(0.0) as f32;
        Some(Self {
            orientation: Orientation::from_value(fields.get("orientation")?)?,
            cell_size: pair(fields.get("cell_size")?)?.clamp(Vec2::ONE, Vec2::splat(MAX_SIDE)),
            stagger: fields.get("stagger").and_then(Stagger::from_value).unwrap_or(Stagger::OddRows),
            hex_side: hex_side.clamp(0.0, MAX_SIDE),
        })
    }
}

fn pair(plain: &Value) -> Option<Vec2> {
    let [x, y] = plain.as_list()? else { return None };
    Some(Vec2::new(x.as_number()? as f32, y.as_number()? as f32))
}

impl Stamp {
    /// The most columns or rows of a stamp that is kept, or that takes in the tiles of rules.
    pub const MAX_KEPT_SIDE: i32 = 128;

    /// One cell of a value.
    pub fn of_value(value: &SourceValue) -> Self {
        let tiles = vec![(IVec2::ZERO, value.tileset.clone(), value.tile)];
        Self { size: IVec2::ONE, tiles, are_values: true, ..Self::default() }
    }

    /// A copy of a layer's tiles in `block`.
    pub fn from_layer(layer: &Tilemap, block: CellRect, are_values: bool) -> Self {
        let tile = |(cell, tile): (IVec2, Tile)| {
            Some((cell - block.min, layer.tilesets.get(tile.set())?.0.clone()?, tile.in_set(0)?))
        };
        let Tilemap { orientation, cell_size, stagger, hex_side, .. } = *layer;
        let tiles = layer.cells.within(block.min, block.max, 1).filter_map(tile).collect();
        Self {
            size: block.size(),
            tiles,
            are_values,
            grid: Some(StampGrid { orientation, cell_size, stagger, hex_side }),
            by_hand: Vec::new(),
        }
    }

    /// Fills the gaps of a stamp of `block` with the topmost tiles that the rules of `layer` place there.
    pub fn add_ruled_tiles(&mut self, model: &Model, layer: &EditSubject, block: CellRect) {
        let inputs = model.ruled_inputs(layer).filter(|_| !self.are_values && self.is_keepable());
        let Some((inputs, tileset)) = inputs else { return };
        let reach = inputs.reach().0;
        let mut placed = inputs.tiles_from(block.min - reach, block.max + reach, 1);
        placed.sort_by_key(|tile| tile.rule);
        let mut filled: BTreeSet<_> = self.tiles.iter().map(|(offset, ..)| offset.to_array()).collect();
        placed.retain(|tile| block.contains(tile.cell) && filled.insert((tile.cell - block.min).to_array()));
        self.tiles.extend(placed.iter().map(|tile| (tile.cell - block.min, tileset.clone(), tile.tile)));
    }

    /// Whether the stamp is small enough to be kept.
    pub fn is_keepable(&self) -> bool {
        self.size.max_element() <= Self::MAX_KEPT_SIDE
    }

    /// The stamp for the clipboard or a file: its size, and the fields of a layer that holds just its tiles.
    pub fn to_text(&self) -> Result<String, PaintError> {
        Ok(print(&Value::Record(self.to_plain()?)))
    }

    fn to_plain(&self) -> Result<Record, PaintError> {
        let mut layer = Tilemap::default();
        for (offset, tile) in self.for_layer(&mut layer)? {
            layer.cells.set(offset.into(), Some(tile));
        }
        let tilesets = layer.tilesets.into_iter().filter_map(|path| path.0).map(Value::Text).collect();
        let mut fields = Record::from([("tilesets", Value::List(tilesets))]);
        if let Some(grid) = self.grid {
            grid.write(&mut fields);
        }
        if layer.cells.iter().count() < self.tiles.len() {
            return Err(PaintError::OutOfBounds);
        }
        fields.set("cells", Value::Cells(layer.cells));
        let mut root = Record::from([("size", Value::Vec2(self.size.as_vec2()).to_plain())]);
        if self.are_values {
            root.set("values", Value::Bool(true));
        }
        root.set(Tilemap::NAME, Value::Record(fields));
        if !self.by_hand.is_empty() {
            let mut layers = Record::default();
            for (name, stamp) in &self.by_hand {
                layers.set(name, Value::Record(stamp.to_plain()?));
            }
            root.set("by_hand", Value::Record(layers));
        }
        Ok(root)
    }

    /// `None` unless the text is what [`Stamp::to_text`] writes.
    pub fn from_text(text: &str) -> Option<Self> {
        Self::from_plain(ProjectFile::new("clipboard", text).root()?)
    }

    /// Like [`Stamp::from_text`], for a text that has been parsed.
    pub fn from_plain(root: &Value) -> Option<Self> {
        let fields = root.get(Tilemap::NAME)?;
        let size = pair(root.get("size")?)?.clamp(Vec2::ONE, Vec2::splat(Cells::REACH as f32 * 2.0)).as_ivec2();
        let tilesets = fields.get("tilesets")?.as_list()?;
        let cells = Cells::from_value(fields.get("cells")?)?;
        let tile =
            |(cell, tile): (IVec2, Tile)| Some((cell, tilesets.get(tile.set())?.as_text()?.into(), tile.in_set(0)?));
        let tiles = cells.within(IVec2::ZERO, size - 1, 1).filter_map(tile).collect();
        let are_values = root.get("values") == Some(&Value::Bool(true));
        let layers =
            root.get("by_hand").and_then(Value::as_record).filter(|_| are_values).into_iter().flat_map(Record::iter);
        let over = |(name, plain): (&Name, &Value)| {
            Some((name.clone(), Self::from_plain(plain).filter(|over| over.size == size && !over.are_values)?))
        };
        let by_hand = layers.map(over).collect::<Option<_>>()?;
        Some(Self { size, tiles, are_values, grid: StampGrid::read(fields), by_hand })
    }

    /// A layer with the cells that the stamp was taken from, or else with cells of the size of its tiles.
    pub fn empty_layer(&self, model: &Model) -> Tilemap {
        let mut layer = model.first_tile_layer(self.tiles.first().map(|(_, path, _)| path));
        if let Some(grid) = self.grid {
            (layer.orientation, layer.cell_size) = (grid.orientation, grid.cell_size);
            (layer.stagger, layer.hex_side) = (grid.stagger, grid.hex_side);
        }
        layer
    }

    /// The tiles by hand that go into `layers[index]`: those from a layer of its name. The first takes all the rest.
    pub fn by_hand_for<'a>(&'a self, layers: &'a [HandLayer], index: usize) -> impl Iterator<Item = &'a Self> {
        let place = |name: &Name| layers.iter().position(|layer| layer.name == *name).unwrap_or(0);
        self.by_hand.iter().filter(move |(name, _)| place(name) == index).map(|(_, stamp)| stamp)
    }

    /// Whether the stamp has this tile, however it is flipped.
    pub fn has_tile(&self, tileset: &Name, tile: Tile) -> bool {
        self.tiles.iter().any(|(_, path, its)| path == tileset && its.plain() == tile)
    }

    /// Exchanges each value of another source for that of `source` with the same name, if there is one.
    pub fn take_values_of(&mut self, model: &Model, source: &Tilemap) {
        let values = model.values_of(source);
        for (_, path, tile) in &mut self.tiles {
            let name = model.tileset(path).and_then(|set| set.details.get(&tile.plain())?.tags.first());
            let is_foreign = source.tilesets.iter().all(|own| own.0.as_ref() != Some(&*path));
            if let Some(value) = values.iter().find(|value| is_foreign && Some(&value.name) == name) {
                (*path, *tile) = (value.tileset.clone(), value.tile);
            }
        }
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
        self.by_hand.iter_mut().for_each(|(_, stamp)| stamp.flip_x());
        for (offset, _, tile) in &mut self.tiles {
            offset.x = self.size.x - 1 - offset.x;
            *tile = if self.are_values { *tile } else { tile.flipped_x() };
        }
    }

    /// Mirrors the stamp from top to bottom.
    pub fn flip_y(&mut self) {
        self.by_hand.iter_mut().for_each(|(_, stamp)| stamp.flip_y());
        for (offset, _, tile) in &mut self.tiles {
            offset.y = self.size.y - 1 - offset.y;
            *tile = if self.are_values { *tile } else { tile.flipped_y() };
        }
    }

    /// Rotates the stamp clockwise by a quarter turn.
    pub fn rotate_clockwise(&mut self) {
        self.by_hand.iter_mut().for_each(|(_, stamp)| stamp.rotate_clockwise());
        for (offset, _, tile) in &mut self.tiles {
            *offset = IVec2::new(self.size.y - 1 - offset.y, offset.x);
            *tile = if self.are_values { *tile } else { tile.turned() };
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
