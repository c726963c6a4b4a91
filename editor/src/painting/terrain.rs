//! Auto-tiling. A layer keeps only tiles: a cell belongs to a terrain if its tile is one of that terrain's.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::{Cells, IVec2, Tile, Tilemap};
use weft_engine::tooling::{Terrain, TerrainKind, Tileset};

use super::{Block, Stroke, place_of_set};
use crate::document::Edited;

const SIDES: u8 = TerrainKind::Edge.ways();
const CORNERS: u8 = TerrainKind::Corner.ways();

pub(super) struct Laying<'a> {
    stroke: &'a Stroke<'a>,
    tileset: &'a Tileset,
    terrain: &'a Terrain,
    /// The tileset's place in the layer.
    set: usize,
}

impl<'a> Laying<'a> {
    /// `None` if the brush holds no terrain.
    pub fn new(stroke: &'a Stroke<'a>, layer: &mut Tilemap) -> Edited<Option<Self>> {
        let Some((path, name)) = &stroke.brush.terrain else { return Ok(None) };
        let known = stroke.content.tileset(path).and_then(|tileset| Some((tileset, tileset.terrains.get(name)?)));
        let (tileset, terrain) = known
            .filter(|(_, terrain)| !terrain.tiles.is_empty())
            .ok_or_else(|| format!("The terrain `{name}` has no tiles. Mark them in the tileset's inspector"))?;
        Ok(Some(Self { stroke, tileset, terrain, set: place_of_set(layer, path)? }))
    }

    /// Adds cells to the terrain, or takes them out, and fits the tiles around them.
    pub fn lay(&self, cells: &mut Cells, changed: &[IVec2], is_added: bool) {
        let changed: BTreeSet<_> = changed.iter().map(IVec2::to_array).collect();
        let around = changed.iter().flat_map(|cell| Block::sized(IVec2::from(*cell) - 1, IVec2::splat(3)).cells());
        let before = cells.clone();
        let is_changed = |cell: IVec2| changed.contains(&cell.to_array());
        let is_member = |cell: IVec2| if is_changed(cell) { is_added } else { self.ways(&before, cell).is_some() };
        let mut best = BTreeMap::new();
        for cell in around.map(|cell| cell.to_array()).collect::<BTreeSet<_>>().into_iter().map(IVec2::from) {
            let present = self.ways(&before, cell);
            let wanted = if self.terrain.kind == TerrainKind::Corner {
                // Corners belong to four cells at once, so a changed cell sets its corners in its neighbours too.
                let touched =
                    CORNERS & Terrain::ways_where(|way| Block::between(cell, cell + way).cells().any(is_changed));
                let kept = present.unwrap_or(0) & CORNERS;
                Some(if is_added { kept | touched } else { kept & !touched }).filter(|ways| *ways != 0)
            } else {
                is_member(cell)
                    .then(|| Terrain::ways_where(|way| Block::between(cell, cell + way).cells().all(is_member)))
            };
            match wanted {
                Some(ways) => {
                    let fitting = best.entry(ways).or_insert_with(|| self.fitting(ways));
                    if !fitting.iter().any(|(tile, _)| before.get(cell) == Some(*tile)) {
                        cells.set(cell, self.stroke.pick(cell, fitting));
                    }
                }
                None if present.is_some() || is_changed(cell) => cells.set(cell, None),
                None => {}
            }
        }
    }

    fn ways(&self, cells: &Cells, cell: IVec2) -> Option<u8> {
        self.terrain.tiles.get(&cells.get(cell).filter(|tile| tile.set() == self.set)?.plain()).copied()
    }

    /// The tiles that fit best, with their chances. A wrong side shows more than any wrong corners.
    fn fitting(&self, wanted: u8) -> Vec<(Tile, f32)> {
        let counted = self.terrain.kind.ways();
        let faults = |ways: &u8| [SIDES, CORNERS].map(|part| ((ways ^ wanted) & counted & part).count_ones());
        let fewest = self.terrain.tiles.values().map(faults).min();
        let best = self.terrain.tiles.iter().filter(|(_, ways)| Some(faults(ways)) == fewest);
        let chance = |tile| self.tileset.details.get(tile).map_or(1.0, |details| details.chance);
        best.filter_map(|(tile, _)| Some((tile.in_set(self.set)?, chance(tile)))).collect()
    }
}
