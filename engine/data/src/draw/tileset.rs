//! A set of tiles: where their pictures are, and what a designer has said about each.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use weft_derive::Field;

use super::{FilterChoice, Rect, Terrain, Texture};
use crate::schema::{Color, ImagePath, Name, Tile};

/// How a tileset's image is cut.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct TilesetLayout {
    /// A PNG, JPEG or WebP image. A set whose tiles each have an image of their own needs none.
    pub image: ImagePath,
    /// Of one tile in the image.
    #[field(default = Vec2::splat(16.0), min = 1.0, max = 8192.0, unit = "px")]
    pub tile_size: Vec2,
    /// From the image's top left corner to the first tile.
    #[field(min = 0.0, max = 8192.0, unit = "px")]
    pub margin: i64,
    /// Between two tiles.
    #[field(min = 0.0, max = 8192.0, unit = "px")]
    pub spacing: i64,
    /// This colour is see-through. A clear one means none.
    #[field(default = Color::CLEAR)]
    pub color_key: Color,
    /// Shifts every tile from its cell.
    #[field(min = -1e5, max = 1e5, unit = "px")]
    pub offset: Vec2,
    /// Whether a layer scales the tiles to the size of its cells.
    pub fit: TileFit,
    /// How the tiles are enlarged and reduced. Auto goes by the image, or else by the world.
    pub filter: FilterChoice,
}

/// How a tile is scaled in a cell. Its offset and its collision scale with it.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TileFit {
    /// It keeps its size.
    None,
    /// It fills the cell.
    Stretch,
    /// It keeps its proportions, and is as large as fits in the middle of the cell.
    Contain,
}

impl TileFit {
    /// The scale of a picture of `size` in a cell of `cell_size`.
    pub fn scale(self, size: Vec2, cell_size: Vec2) -> Vec2 {
        match self {
            Self::None => Vec2::ONE,
            Self::Stretch => cell_size / size,
            Self::Contain => Vec2::splat((cell_size / size).min_element()),
        }
    }
}

/// What a tile blocks.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileCollision {
    /// Nothing.
    None,
    /// The whole tile.
    Solid,
    /// Its top, from above.
    OneWay,
    /// What lies below the line between its `heights`.
    Slope,
    /// Its `polygons`.
    Polygon,
    /// Nothing, but the whole tile reports touches.
    Sensor,
    /// A sensor that a platformer can climb, and stand on top of.
    Ladder,
    /// Its `polygons`, from above.
    OneWayPolygon,
}

impl TileCollision {
    /// Whether the tile reports touches and blocks nothing.
    pub fn is_sensor(self) -> bool {
        matches!(self, Self::Sensor | Self::Ladder)
    }

    /// Whether the tile blocks only what comes from above.
    pub fn is_one_way(self) -> bool {
        matches!(self, Self::OneWay | Self::OneWayPolygon)
    }

    /// Whether the tile's shape is that of its `polygons`.
    pub fn has_polygons(self) -> bool {
        matches!(self, Self::Polygon | Self::OneWayPolygon)
    }
}

/// How a tile is drawn in a layer that is sorted by y.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileSorting {
    /// Upright if its picture reaches above its cell, and else flat.
    BySize,
    /// Below all sprites, as a floor.
    Flat,
    /// Among the sprites, as a tree.
    Upright,
}

/// One step of a tile's animation.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct TileFrame {
    /// The column and row of the tile that is shown.
    #[field(default = Name::from("0,0"))]
    pub tile: Name,
    /// How long it is shown.
    #[field(default = 0.2, min = 0.0, max = 1e6, unit = "s")]
    pub seconds: f32,
}

/// What a tileset says about one tile.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct TileDetails {
    /// What it blocks.
    pub collision: TileCollision,
    /// How full a slope is at its left and its right edge.
    #[field(default = Vec2::Y, min = 0.0, max = 1.0)]
    pub heights: Vec2,
    /// From the tile's top left corner.
    pub polygons: Vec<Vec<Vec2>>,
    /// What touches the tile meets an entity with these.
    #[field(hint = Tag)]
    pub tags: Vec<Name>,
    /// An animation through other tiles of the set.
    pub frames: Vec<TileFrame>,
    /// Its weight among random variants, and among terrain tiles that fit equally.
    #[field(default = 1.0, min = 0.0, max = 1e6)]
    pub chance: f32,
    /// Whether it sorts with sprites in a layer that is sorted by y.
    pub sorting: TileSorting,
    /// For an upper part of a tall thing, how many rows below it that thing stands. It then sorts as the thing's foot.
    #[field(min = 0.0, max = 64.0)]
    pub rows_to_foot: i64,
    /// An image of its own.
    pub image: ImagePath,
    /// The part of that which it shows: x, y, width and height.
    pub region: Vec<i64>,
}

impl TileDetails {
    /// The outlines of the tile's collision, in a picture of `size`.
    pub fn shapes(&self, size: Vec2) -> Vec<Vec<Vec2>> {
        let below = |heights: Vec2| {
            let corners = [Vec2::new(0.0, 1.0 - heights.x), Vec2::new(1.0, 1.0 - heights.y), Vec2::ONE, Vec2::Y];
            vec![corners.map(|corner| corner * size).into()]
        };
        match self.collision {
            TileCollision::None => Vec::new(),
            TileCollision::Solid | TileCollision::OneWay | TileCollision::Sensor | TileCollision::Ladder => {
                below(Vec2::ONE)
            }
            TileCollision::Slope => below(self.heights),
            TileCollision::Polygon | TileCollision::OneWayPolygon => self.polygons.clone(),
        }
    }
}

/// A resolved tileset. Its maps are keyed by [plain](Tile::plain) tiles.
#[derive(Clone, Debug, Default)]
pub struct Tileset {
    /// How `image` is cut.
    pub layout: TilesetLayout,
    /// The shared image, with the colour key applied.
    pub image: Option<Arc<Texture>>,
    /// The details of the tiles that the file mentions.
    pub details: BTreeMap<Tile, TileDetails>,
    /// The terrains by name.
    pub terrains: BTreeMap<Name, Terrain>,
    /// The tiles that have an image of their own, with the part of that image that they show.
    pub tile_images: BTreeMap<Tile, (Arc<Texture>, Rect)>,
    /// For each animated tile, the frames with their end times in seconds.
    pub animations: BTreeMap<Tile, Vec<(Tile, f32)>>,
}

impl Tileset {
    /// How many whole tiles the image has across and down.
    pub fn grid_size(&self) -> UVec2 {
        let TilesetLayout { tile_size, margin, spacing, .. } = self.layout;
        let usable = self.image.as_ref().map_or(Vec2::ZERO, |image| image.size.as_vec2() + (spacing - margin) as f32);
        (usable / (tile_size + spacing as f32)).as_uvec2().min(UVec2::splat(Tile::PLACES))
    }

    /// The tiles that have an image of their own.
    pub fn separate_tiles(&self) -> impl Iterator<Item = Tile> {
        self.tile_images.keys().copied()
    }

    /// The image and the part of it that a tile shows, if the set has that tile.
    pub fn picture(&self, tile: Tile) -> Option<(&Arc<Texture>, Rect)> {
        if let Some((image, part)) = self.tile_images.get(&tile.plain()) {
            return Some((image, *part));
        }
        let TilesetLayout { tile_size, margin, spacing, .. } = self.layout;
        let min = tile.place().as_vec2() * (tile_size + spacing as f32) + margin as f32;
        let image = self.image.as_ref().filter(|image| (min + tile_size).cmple(image.size.as_vec2()).all())?;
        Some((image, Rect { min, max: min + tile_size }))
    }

    /// The frame that an animated tile shows at a time; any other tile shows itself.
    pub fn frame_at(&self, tile: Tile, seconds: f32) -> Tile {
        let current_frame = |frames: &Vec<(Tile, f32)>| {
            let moment = seconds.max(0.0) % frames.last()?.1.max(f32::MIN_POSITIVE);
            frames.iter().find(|(_, end)| moment < *end).or(frames.first()).map(|(frame, _)| *frame)
        };
        self.animations.get(&tile.plain()).and_then(current_frame).unwrap_or(tile)
    }

    /// If a tile is upright in cells of this height, how many rows below its own cell it stands.
    pub fn rows_to_foot(&self, tile: Tile, cell_height: f32) -> Option<i32> {
        let details = self.details.get(&tile.plain());
        let (sorting, rows) = details.map_or((TileSorting::BySize, 0), |tile| (tile.sorting, tile.rows_to_foot as i32));
        let is_tall = || self.picture(tile).is_some_and(|(_, part)| self.reaches_above(part.size().y, cell_height));
        match sorting {
            TileSorting::Flat => None,
            TileSorting::Upright => Some(rows),
            TileSorting::BySize => (rows > 0 || is_tall()).then_some(rows),
        }
    }

    /// Whether any tile may be upright in cells of this height.
    pub fn has_upright_tiles(&self, cell_height: f32) -> bool {
        self.image.is_some() && self.reaches_above(self.layout.tile_size.y, cell_height)
            || self.details.keys().any(|tile| self.rows_to_foot(*tile, cell_height).is_some())
    }

    fn reaches_above(&self, picture_height: f32, cell_height: f32) -> bool {
        self.layout.fit == TileFit::None && picture_height - self.layout.offset.y > cell_height
    }

    /// How far a tile may reach out of its cell, if it is not scaled.
    pub fn max_overhang(&self) -> f32 {
        let sizes = self.tile_images.values().map(|(_, part)| part.size());
        sizes.fold(self.layout.tile_size, Vec2::max).max_element() + self.layout.offset.abs().max_element()
    }
}
