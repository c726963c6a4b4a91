//! A loaded tileset, made of one sheet or of a collection of images, and the lookup of its tiles.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use serde_json::Value as Json;

use super::images::LoadedImage;
use crate::common::budget::MAX_IMAGE_SIDE;
use crate::common::cells::tile_key;
use crate::common::json::JsonExt;
use crate::common::math::Point;
use crate::common::output::Import;
use crate::common::pages::tile_place;
use crate::tiled::source::{Gid, TiledAttributes};

/// How many columns and rows a cell can name.
pub(super) const MAX_TILES_PER_AXIS: u32 = 1024;

/// The limits of a tileset's file.
const MAX_OFFSET: f64 = 1e5;
const MAX_FRAME_MS: u32 = 1_000_000_000;

/// `x`, `y`, width and height.
pub type PixelRect = [u32; 4];

#[derive(Default)]
pub struct TiledTileset {
    pub name: String,
    /// The path in the project.
    pub path: String,
    pub source: Json,
    /// The entries of the tiles that have properties, shapes, frames or an image, by tile id.
    pub(super) tiles: BTreeMap<u32, Json>,
    pub(super) sheet: Option<Rc<LoadedImage>>,
    /// The images of an image collection, by tile id.
    pub(super) images: BTreeMap<u32, (Rc<LoadedImage>, PixelRect)>,
    /// The number of columns and rows.
    pub(super) grid_size: [u32; 2],
    /// The paths of the images and sheets that were made for tile objects, by tile id.
    pub(super) sprites: RefCell<HashMap<u32, String>>,
}

/// The tilesets of a map or a template, each with its first gid, in ascending order.
#[derive(Default)]
pub struct TilesetList(Vec<(u32, Rc<TiledTileset>)>);

impl TilesetList {
    /// Takes each tileset with its first gid.
    pub(super) fn new(mut tilesets: Vec<(u32, Rc<TiledTileset>)>) -> Self {
        tilesets.sort_by_key(|(first_gid, _)| *first_gid);
        Self(tilesets)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, index: usize) -> &Rc<TiledTileset> {
        &self.0[index].1
    }

    /// The index of a tile's tileset, and the tile's id in that tileset.
    pub fn find(&self, gid: Gid) -> Option<(usize, u32)> {
        let index = self.0.partition_point(|(first, _)| *first <= gid.without_flags()).checked_sub(1)?;
        Some((index, gid.without_flags() - self.0[index].0))
    }
}

impl TiledTileset {
    pub fn note(&self, text: &str, import: &mut Import) {
        import.note(format!("Tileset `{}`: {text}", self.name));
    }

    pub fn tile(&self, id: u32) -> &Json {
        self.tiles.get(&id).unwrap_or(&Json::Null)
    }

    /// The column and row that name a tile, if it exists.
    pub fn coords(&self, id: u32) -> Option<[u32; 2]> {
        let [columns, rows] = self.grid_size;
        let (column, row) = (id.checked_rem(columns)?, id / columns);
        let exists = self.images.contains_key(&id) || self.sheet.is_some() && row < rows;
        tile_place([column, row], self.grid_size).filter(|_| exists)
    }

    /// The column and row that a tile has or would have. A layer draws a tile that is not there in magenta.
    pub fn place_of(&self, id: u32) -> Option<[u32; 2]> {
        // In a sheet that is too long for a cell to count, any other place may be that of a real tile.
        if self.grid_size.iter().any(|count| *count > MAX_TILES_PER_AXIS) {
            return self.coords(id);
        }
        let columns = self.grid_size[0].max(1);
        Some([id % columns, id / columns]).filter(|place| place.iter().all(|index| *index < MAX_TILES_PER_AXIS))
    }

    /// Whether it stands for a tileset whose file cannot be read.
    pub fn is_stand_in(&self) -> bool {
        self.source.is_null()
    }

    /// Whether a tile keeps its proportions where it is drawn at another size.
    pub fn keeps_aspect(&self) -> bool {
        self.source.text("fillmode") == "preserve-aspect-fit"
    }

    /// The key of a tile in the tileset's file, if the tile exists.
    pub fn key(&self, id: u32) -> Option<String> {
        self.coords(id).map(tile_key)
    }

    /// The image that holds a tile, and the rectangle of the tile in that image.
    pub fn image_region(&self, id: u32) -> Option<(&LoadedImage, PixelRect)> {
        self.coords(id)?;
        let [column, row] = [id % self.grid_size[0], id / self.grid_size[0]];
        if let Some((image, region)) = self.images.get(&id) {
            return Some((image, *region));
        }
        let [width, height] = stated_tile_size(&self.source);
        let [margin, spacing] = margin_and_spacing(&self.source);
        let region = [margin + column * (width + spacing), margin + row * (height + spacing), width, height];
        Some((self.sheet.as_deref()?, region))
    }

    pub fn tile_size(&self, id: u32) -> Point {
        self.image_region(id).map_or([0.0; 2], |(_, [.., width, height])| [width, height].map(f64::from))
    }

    pub fn offset(&self) -> Point {
        self.source["tileoffset"].point(["x", "y"]).map(|coordinate| coordinate.clamp(-MAX_OFFSET, MAX_OFFSET))
    }

    /// The tile id and the duration in milliseconds of each frame of a tile's animation.
    pub fn frames(&self, id: u32) -> Vec<(u32, u32)> {
        let frames = self.tile(id).list("animation").iter();
        let frames = frames.map(|frame| (frame.uint("tileid"), frame.uint("duration").clamp(1, MAX_FRAME_MS)));
        frames.filter(|(id, _)| self.coords(*id).is_some()).collect()
    }
}

/// The tile size that a tileset's file states. The tiles of an image collection have sizes of their own.
pub(super) fn stated_tile_size(source: &Json) -> [u32; 2] {
    source.uints(["tilewidth", "tileheight"]).map(|side| side.clamp(1, MAX_IMAGE_SIDE))
}

pub(super) fn margin_and_spacing(source: &Json) -> [u32; 2] {
    source.uints(["margin", "spacing"]).map(|gap| gap.min(MAX_IMAGE_SIDE))
}
