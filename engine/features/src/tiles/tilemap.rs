//! The `tilemap` component.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use weft_content::Content;
use weft_data::components::Transform;
use weft_data::draw::{Blend, TileDetails, Tileset};
use weft_data::schema::{Cells, Color, Name, Tile, TilesetPath};
use weft_derive::{Component, Field};

/// The shape of a layer's cells.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Orientation {
    /// Boxes in rows and columns.
    Orthogonal,
    /// Diamonds, with x running down to the right and y down to the left.
    Isometric,
    /// Diamonds in rows or columns, every other one shifted.
    Staggered,
    /// Hexagons in rows or columns, every other one shifted.
    Hexagonal,
}

/// Which lines of a staggered or hexagonal layer are shifted by half a cell.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stagger {
    /// To the right.
    OddRows,
    /// To the right.
    EvenRows,
    /// Down.
    OddColumns,
    /// Down.
    EvenColumns,
}

/// The order in which the cells of an orthogonal layer are drawn, row by row.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawOrder {
    /// From the top left.
    RightDown,
    /// From the bottom left.
    RightUp,
    /// From the top right.
    LeftDown,
    /// From the bottom right.
    LeftUp,
}

/// A layer of tiles, as large as it is painted. Its position is the corner of cell 0,0.
#[derive(Component, Clone, PartialEq)]
#[component(group = "Basics", requires(Transform), sync = All)]
#[non_exhaustive]
pub struct Tilemap {
    /// The shape of its cells.
    pub orientation: Orientation,
    /// What its tiles come from. Cells name these by their places in the list.
    pub tilesets: Vec<TilesetPath>,
    /// The box around one cell. Tiles may be larger or smaller.
    #[field(default = Vec2::splat(16.0), min = 1.0, max = 8192.0, unit = "px")]
    pub cell_size: Vec2,
    /// Which lines are shifted.
    #[field(only_for = "staggered", only_for = "hexagonal", advanced)]
    pub stagger: Stagger,
    /// The length of a hexagon's straight sides.
    #[field(min = 0.0, max = 8192.0, unit = "px", only_for = "hexagonal", advanced)]
    pub hex_side: f32,
    /// Where tiles overlap, the later one is on top.
    #[field(only_for = "orthogonal", advanced)]
    pub draw_order: DrawOrder,
    /// Tints it, and sets the layer's opacity.
    pub color: Color,
    /// How it is mixed with what is behind it.
    #[field(advanced)]
    pub blend: Blend,
    /// A higher layer is drawn in front of a lower one.
    pub layer: i64,
    /// A hidden layer still collides.
    #[field(default = true)]
    pub visible: bool,
    /// Whether its tiles block and report what their tilesets say.
    #[field(default = true)]
    pub collides: bool,
    /// How much its solid tiles brake what slides on them.
    #[field(default = 0.5, min = 0.0, max = 100.0, advanced)]
    pub friction: f32,
    /// Its solid tiles run to the right at this speed, like a belt, and carry what is on them.
    #[field(min = -1e5, max = 1e5, unit = "px/s", advanced)]
    pub surface_speed: f32,
    /// The collision layers that its tiles are on; with none, the layer `default`.
    #[field(advanced)]
    pub collision_layers: Vec<Name>,
    /// What is painted.
    pub cells: Cells,
}

impl Tilemap {
    /// The tileset that a tile of this layer is from.
    pub fn tileset<'a>(&self, content: &'a Content, tile: Tile) -> Option<&'a Arc<Tileset>> {
        content.tileset(self.tilesets.get(tile.set())?.0.as_ref()?)
    }

    /// The tileset's details for the tile in a cell.
    pub fn details<'a>(&self, content: &'a Content, cell: IVec2) -> Option<&'a TileDetails> {
        let tile = self.cells.get(cell)?;
        self.tileset(content, tile)?.details.get(&tile.plain())
    }

    /// The layer's tilesets in the order of `tilesets`, with `None` for each that is missing.
    pub(crate) fn loaded_sets<'a>(&self, content: &'a Content) -> Vec<Option<&'a Arc<Tileset>>> {
        self.tilesets.iter().map(|path| content.tileset(path.0.as_ref()?)).collect()
    }

    /// As [`Tilemap::loaded_sets`], for a cache that outlives the content.
    pub(crate) fn owned_sets(&self, content: &Content) -> Vec<Option<Arc<Tileset>>> {
        self.loaded_sets(content).into_iter().map(Option::<&_>::cloned).collect()
    }
}
