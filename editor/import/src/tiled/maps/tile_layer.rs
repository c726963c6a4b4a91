//! Converts a tile layer, finite or chunked, to a `tilemap` component.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::builder::WorldBuilder;
use super::grid::MapOrientation;
use super::style::LayerStyle;
use crate::common::cells::CellRuns;
use crate::common::json::JsonExt;
use crate::common::math::add;
use crate::error::ImportResult;
use crate::tiled::source::{Gid, TiledAttributes, decode_cells};

/// The limits of a `tilemap`.
const MAX_TILESETS: usize = 128;
const MAX_CELL_COORDINATE: i64 = 1_000_000;

/// The cells of a finite layer, or of one chunk.
struct GidChunk {
    corner: [i64; 2],
    width: i64,
    cells: Vec<Gid>,
}

impl GidChunk {
    fn tiles(&self) -> impl Iterator<Item = ([i64; 2], Gid)> {
        let filled = (0..).zip(&self.cells).filter(|(_, gid)| gid.without_flags() != 0);
        filled.map(|(index, gid)| ([self.corner[0] + index % self.width, self.corner[1] + index / self.width], *gid))
    }
}

impl WorldBuilder<'_, '_> {
    pub fn tilemap(&mut self, layer: &Json, style: LayerStyle) -> ImportResult<Json> {
        let chunks = self.decode_chunks(layer)?;
        let total = chunks.iter().flat_map(GidChunk::tiles).count();
        self.assets.budget.tiles.spend(total as u64)?;
        let listed = self.tilesets_to_list(&chunks);
        let mut cells = CellRuns::default();
        let mut kept = 0;
        for (cell, gid) in chunks.iter().flat_map(GidChunk::tiles) {
            if cell.iter().any(|coordinate| coordinate.abs() > MAX_CELL_COORDINATE) {
                continue;
            }
            let Some((slot, coords)) = self.locate(gid, &listed) else { continue };
            cells.set(cell, slot, coords, &gid.flip_letters(self.grid.orientation == MapOrientation::Hexagonal));
            kept += 1;
        }
        if kept < total {
            let lost = total - kept;
            let name = layer.text("name");
            self.note(&format!(
                "`{name}` loses {lost} of its tiles, which no tileset has or lie past a layer's limits"
            ));
        }
        self.assets.import.count("tiles", kept);
        let mut tilemap = style.apply(self.grid.tilemap(), self.draw_layer);
        tilemap["tilesets"] = listed.iter().map(|&index| self.tilesets.get(index).path.as_str()).collect();
        tilemap["cells"] = cells.to_json();
        Ok(tilemap)
    }

    fn decode_chunks(&mut self, layer: &Json) -> ImportResult<Vec<GidChunk>> {
        let is_chunked = layer.has("chunks");
        let sources = if is_chunked { layer.list("chunks") } else { std::slice::from_ref(layer) };
        let shift = if is_chunked { layer.point(["x", "y"]) } else { [0.0; 2] };
        let decode = |source: &Json| {
            let [width, height] = source.uints(["width", "height"]);
            let cells = decode_cells(layer, &source["data"], u64::from(width) * u64::from(height))?;
            self.assets.budget.cells.spend(cells.len() as u64)?;
            Ok(GidChunk {
                corner: add(shift, source.point(["x", "y"])).map(|coordinate| coordinate as i64),
                width: width.into(),
                cells,
            })
        };
        sources.iter().map(decode).collect()
    }

    /// The ascending indices of the tilesets that the `tilemap` lists: all of the map's, so that each can be
    /// painted with, or only those in use if the map has too many.
    fn tilesets_to_list(&self, chunks: &[GidChunk]) -> Vec<usize> {
        if self.tilesets.count() <= MAX_TILESETS {
            return (0..self.tilesets.count()).collect();
        }
        let used = chunks.iter().flat_map(GidChunk::tiles).filter_map(|(_, gid)| Some(self.tilesets.find(gid)?.0));
        used.collect::<BTreeSet<_>>().into_iter().take(MAX_TILESETS).collect()
    }

    /// The index of a tile's tileset in `listed`, and the tile's column and row in that tileset.
    fn locate(&self, gid: Gid, listed: &[usize]) -> Option<(usize, [u32; 2])> {
        let (index, id) = self.tilesets.find(gid)?;
        Some((listed.binary_search(&index).ok()?, self.tilesets.get(index).coords(id)?))
    }
}
