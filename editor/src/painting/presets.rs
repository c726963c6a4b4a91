//! The common ways in which artists arrange the tiles of a terrain.

use weft_engine::draw::{Terrain, TerrainKind};
use weft_engine::prelude::{IVec2, Tile};

/// A block of tiles in a known arrangement.
pub struct TerrainPreset {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: TerrainKind,
    /// The mask of each tile: 1 for north, and doubling clockwise. A place with no tile of the terrain has [`GAP`].
    rows: &'static [&'static [i16]],
}

const GAP: i16 = -1;

/// The presets, the simplest first.
pub const TERRAIN_PRESETS: &[TerrainPreset] = &[
    TerrainPreset {
        name: "Box, 3 by 3",
        help: "Four corners, four sides and the middle",
        kind: TerrainKind::Edge,
        rows: &[&[20, 84, 80], &[21, 85, 81], &[5, 69, 65]],
    },
    TerrainPreset {
        name: "Sides, 4 by 4, box first",
        help: "A box, a column to its right, a row below",
        kind: TerrainKind::Edge,
        rows: &[&[20, 84, 80, 16], &[21, 85, 81, 17], &[5, 69, 65, 1], &[4, 68, 64, 0]],
    },
    TerrainPreset {
        name: "Sides, 4 by 4, column first",
        help: "A column, a box to its right, a row below",
        kind: TerrainKind::Edge,
        rows: &[&[16, 20, 84, 80], &[17, 21, 85, 81], &[1, 5, 69, 65], &[0, 4, 68, 64]],
    },
    TerrainPreset {
        name: "Sides, 4 by 4, numbered",
        help: "Up counts 1, right 2, down 4 and left 8",
        kind: TerrainKind::Edge,
        rows: &[&[0, 1, 4, 5], &[16, 17, 20, 21], &[64, 65, 68, 69], &[80, 81, 84, 85]],
    },
    TerrainPreset {
        name: "Corners, 4 by 4",
        help: "Wang corners, also called a dual grid",
        kind: TerrainKind::Corner,
        rows: &[&[32, 10, 168, 40], &[136, 42, 170, 162], &[2, 130, 138, 160], &[GAP, 8, 34, 128]],
    },
    TerrainPreset {
        name: "Blob, 12 by 4",
        help: "47 tiles, as in Godot's template",
        kind: TerrainKind::Blob,
        rows: &[
            &[16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112],
            &[17, 21, 85, 81, 29, 127, 253, 113, 31, 119, GAP, 245],
            &[1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241],
            &[0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193],
        ],
    },
    TerrainPreset {
        name: "Blob, 7 by 7",
        help: "47 tiles, with the lone tile at the top left",
        kind: TerrainKind::Blob,
        rows: &[
            &[0, 4, 92, 124, 116, 80, GAP],
            &[16, 20, 87, 223, 241, 21, 64],
            &[29, 117, 85, 71, 221, 125, 112],
            &[31, 253, 113, 28, 127, 247, 209],
            &[23, 199, 213, 95, 255, 245, 81],
            &[5, 84, 93, 119, 215, 193, 17],
            &[GAP, 1, 7, 197, 69, 68, 65],
        ],
    },
    TerrainPreset {
        name: "Blob, 8 by 6",
        help: "47 tiles, with the full tile twice",
        kind: TerrainKind::Blob,
        rows: &[
            &[20, 68, 92, 112, 28, 124, 116, 80],
            &[21, 84, 87, 221, 127, 255, 241, 17],
            &[29, 117, 85, 95, 247, 215, 209, 1],
            &[23, 213, 81, 31, 253, 125, 113, 16],
            &[5, 69, 93, 119, 223, 255, 245, 65],
            &[0, 4, 71, 193, 7, 199, 197, 64],
        ],
    },
];

impl TerrainPreset {
    /// The columns and rows of its block.
    pub fn size(&self) -> IVec2 {
        IVec2::new(self.rows[0].len() as i32, self.rows.len() as i32)
    }

    /// The terrain whose block has its top left tile in the column and row `corner` of a tileset.
    pub fn terrain_at(&self, corner: IVec2) -> Terrain {
        let mut terrain = Terrain { kind: self.kind, ..Terrain::default() };
        for (y, row) in (0..).zip(self.rows) {
            for (x, mask) in (0..).zip(*row) {
                let tile = Tile::new(0, (corner + IVec2::new(x, y)).as_uvec2());
                terrain.tiles.extend(tile.zip(u8::try_from(*mask).ok()));
            }
        }
        terrain
    }
}
