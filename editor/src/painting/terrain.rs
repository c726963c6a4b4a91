//! Auto-tiling. A layer keeps only tiles, so a cell belongs to a terrain if its tile does. A tile's mask has a bit for
//! each neighbour into which the terrain continues.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::draw::{Terrain, TerrainKind, Tileset};
use weft_engine::prelude::{Cells, Content, IVec2, Name, Tile, Tilemap};

use super::error::PaintError;
use super::shapes::CellRect;
use super::tiles::{ensure_tileset, pick_tile};

const SIDES: u8 = TerrainKind::Edge.direction_mask();
const CORNERS: u8 = TerrainKind::Corner.direction_mask();

/// A shape with outer and inner corners, a hole, thin arms and a lone cell.
const SAMPLE: [&str; 6] = ["#####...#.", "#######...", "##.#######", "#####...#.", "#####.#.#.", "..#......."];
/// A corner terrain spreads half a cell further on each side, which would close the gaps of [`SAMPLE`].
const CORNER_SAMPLE: [&str; 4] = ["###....#", "#####...", ".####...", "...##..."];

/// A terrain with no tiles for thin lines can only paint boxes.
const BOX_SAMPLE: [&str; 4] = ["#####.##", "#####.##", "#####...", "#####..."];

/// A small patch that is painted with `terrain`, to judge it by. Its tiles are of the first tileset.
pub fn sample_of(tileset: &Tileset, terrain: &Terrain) -> Cells {
    let rows: &[&str] = match terrain.kind {
        TerrainKind::Corner => &CORNER_SAMPLE,
        _ if terrain.tiles.values().any(|mask| *mask == 0) => &SAMPLE,
        _ => &BOX_SAMPLE,
    };
    let mut painted = Vec::new();
    for (y, row) in (0..).zip(rows) {
        painted.extend((0..).zip(row.bytes()).filter(|(_, mark)| *mark == b'#').map(|(x, _)| IVec2::new(x, y)));
    }
    paint_terrain(tileset, terrain, &painted, 0)
}

/// What one stroke over `painted` leaves in an empty layer whose first tileset has the terrain.
pub(super) fn paint_terrain(tileset: &Tileset, terrain: &Terrain, painted: &[IVec2], seed: u64) -> Cells {
    let mut cells = Cells::default();
    TerrainPainter { seed, tileset, terrain, tileset_index: 0 }.apply(&mut cells, painted, true);
    cells
}

/// The tiles among which the brush draws for a cell from which the terrain goes on as in `mask`, with their chances.
pub(super) fn fitting_tiles(tileset: &Tileset, terrain: &Terrain, mask: u8) -> Vec<(Tile, f32)> {
    TerrainPainter { seed: 0, tileset, terrain, tileset_index: 0 }.best_tiles(mask)
}

/// Paints one terrain on one layer.
pub(super) struct TerrainPainter<'a> {
    seed: u64,
    tileset: &'a Tileset,
    terrain: &'a Terrain,
    /// The tileset's index in the layer's list.
    tileset_index: usize,
}

impl<'a> TerrainPainter<'a> {
    /// `terrain` is a tileset's path and a terrain's name. With no terrain there is no painter.
    pub fn new(
        content: &'a Content,
        terrain: Option<&(Name, Name)>,
        seed: u64,
        layer: &mut Tilemap,
    ) -> Result<Option<Self>, PaintError> {
        let Some((path, name)) = terrain else { return Ok(None) };
        let known = content.tileset(path).and_then(|tileset| Some((tileset, tileset.terrains.get(name)?)));
        let (tileset, terrain) = known
            .filter(|(_, terrain)| !terrain.tiles.is_empty())
            .ok_or_else(|| PaintError::EmptyTerrain(name.clone()))?;
        Ok(Some(Self { seed, tileset, terrain, tileset_index: ensure_tileset(layer, path)? }))
    }

    /// Adds cells to the terrain or removes them, and fits the tiles around those cells.
    pub fn apply(&self, cells: &mut Cells, changed: &[IVec2], is_added: bool) {
        let changed: BTreeSet<_> = changed.iter().map(IVec2::to_array).collect();
        let around = changed.iter().flat_map(|cell| CellRect::sized(IVec2::from(*cell) - 1, IVec2::splat(3)).cells());
        let before = cells.clone();
        let is_changed = |cell: IVec2| changed.contains(&cell.to_array());
        let is_member = |cell: IVec2| if is_changed(cell) { is_added } else { self.mask(&before, cell).is_some() };
        let mut tiles_by_mask = BTreeMap::new();
        for cell in around.map(|cell| cell.to_array()).collect::<BTreeSet<_>>().into_iter().map(IVec2::from) {
            let current = self.mask(&before, cell);
            let wanted = if self.terrain.kind == TerrainKind::Corner {
                // Corners belong to four cells at once, so a changed cell sets its corners in its neighbours too.
                let touched = CORNERS
                    & Terrain::mask_where(|offset| CellRect::between(cell, cell + offset).cells().any(is_changed));
                let kept = current.unwrap_or(0) & CORNERS;
                Some(if is_added { kept | touched } else { kept & !touched }).filter(|mask| *mask != 0)
            } else {
                is_member(cell).then(|| {
                    Terrain::mask_where(|offset| CellRect::between(cell, cell + offset).cells().all(is_member))
                })
            };
            match wanted {
                Some(mask) => {
                    let best_tiles = tiles_by_mask.entry(mask).or_insert_with(|| self.best_tiles(mask));
                    if !best_tiles.iter().any(|(tile, _)| before.get(cell) == Some(*tile)) {
                        cells.set(cell, pick_tile(self.seed, cell, best_tiles));
                    }
                }
                None if current.is_some() || is_changed(cell) => cells.set(cell, None),
                None => {}
            }
        }
    }

    /// The mask of a cell's tile, if the tile belongs to the terrain.
    fn mask(&self, cells: &Cells, cell: IVec2) -> Option<u8> {
        self.terrain.tiles.get(&cells.get(cell).filter(|tile| tile.set() == self.tileset_index)?.plain()).copied()
    }

    /// The tiles of the one mask that is nearest to `wanted`, with their chances. A wrong side counts for more than any
    /// wrong corners. Among equals the right top wins, which is what one stands on, and then the right left side.
    fn best_tiles(&self, wanted: u8) -> Vec<(Tile, f32)> {
        const NORTH: u8 = 1;
        const WEST: u8 = 64;
        let counted = self.terrain.kind.direction_mask();
        let mismatches =
            |mask: u8| [SIDES, CORNERS, NORTH, WEST].map(|part| ((mask ^ wanted) & counted & part).count_ones());
        let nearest =
            self.terrain.tiles.values().map(|mask| mask & counted).min_by_key(|mask| (mismatches(*mask), *mask));
        let best = self.terrain.tiles.iter().filter(|(_, mask)| Some(*mask & counted) == nearest);
        let chance = |tile| self.tileset.details.get(tile).map_or(1.0, |details| details.chance);
        best.filter_map(|(tile, _)| Some((tile.in_set(self.tileset_index)?, chance(tile)))).collect()
    }
}
