//! Converts a tile layer, finite or chunked, to a `tilemap` component.

use std::collections::BTreeSet;

use glam::IVec2;
use serde_json::Value as Json;
use weft_data::schema::{Cells, Tile, Value};

use super::builder::WorldBuilder;
use super::grid::MapOrientation;
use super::style::LayerStyle;
use crate::common::cells::tile_key;
use crate::common::json::JsonExt;
use crate::common::math::add;
use crate::error::{ImportError, ImportResult};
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
        let mut cells = Cells::default();
        let (mut kept, mut unknown) = (0, 0);
        for (cell, gid) in chunks.iter().flat_map(GidChunk::tiles) {
            if cell.iter().any(|coordinate| coordinate.abs() > MAX_CELL_COORDINATE) {
                continue;
            }
            let Some((index, id)) = self.tilesets.find(gid) else { continue };
            let tileset = self.tilesets.get(index);
            let (Ok(slot), Some(coords)) = (listed.binary_search(&index), tileset.place_of(id)) else { continue };
            let flips = gid.flip_letters(self.grid.orientation == MapOrientation::Hexagonal);
            let Ok(tile) = Tile::parse(&format!("{slot}:{}{flips}", tile_key(coords))) else { continue };
            unknown += usize::from(tileset.coords(id).is_none() && !tileset.is_stand_in());
            cells.set(IVec2::from(cell.map(|coordinate| coordinate as i32)), Some(tile));
            kept += 1;
        }
        if kept < total {
            let lost = total - kept;
            let text = format!("it loses {lost} of its tiles, which no tileset has or lie past a layer's limits");
            self.note("layer", layer, &text);
        }
        if unknown > 0 {
            let text = format!("its tilesets lack {unknown} of its tiles, which are drawn in magenta");
            self.note("layer", layer, &text);
        }
        self.assets.import.count("tiles", kept);
        let mut tilemap = style.apply(self.grid.tilemap(), self.draw_layer);
        tilemap["tilesets"] = listed.iter().map(|&index| self.tilesets.get(index).path.as_str()).collect();
        tilemap["cells"] = Value::Cells(cells).to_json();
        Ok(tilemap)
    }

    fn decode_chunks(&mut self, layer: &Json) -> ImportResult<Vec<GidChunk>> {
        let is_chunked = !layer.list("chunks").is_empty();
        let sources = if is_chunked { layer.list("chunks") } else { std::slice::from_ref(layer) };
        let shift = layer.point(if is_chunked { ["x", "y"] } else { ["startx", "starty"] });
        let mut chunks = Vec::new();
        for source in sources {
            let [width, height] = source.uints(["width", "height"]);
            let corner = add(shift, source.point(["x", "y"])).map(|coordinate| coordinate as i64);
            let count = u64::from(width) * u64::from(height);
            match decode_cells(layer, source, count) {
                Ok(cells) => {
                    self.assets.budget.cells.spend(cells.len() as u64)?;
                    chunks.push(GidChunk { corner, width: width.into(), cells });
                }
                // Tiled's JSON reader goes on after a damaged chunk.
                Err(ImportError::Tiled(error)) if is_chunked => {
                    self.assets.budget.cells.spend(count)?;
                    let [x, y] = corner;
                    self.note("layer", layer, &format!("the chunk at {x},{y} is left out, since {error}"));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(chunks)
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
}
