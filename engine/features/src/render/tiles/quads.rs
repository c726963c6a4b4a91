//! Turns the tiles of a layer into quads.

use std::sync::{Arc, LazyLock};

use glam::{IVec2, UVec2, Vec2};
use weft_content::Content;
use weft_data::draw::{Image, Rect, Texture, TileBatch, TileQuad, Tileset};
use weft_data::schema::Tile;

use crate::tiles::Tilemap;

/// With more cells in view than this, each covers only a pixel or two, so one tile is drawn for a block of cells.
const MAX_DRAWN_CELLS: usize = 300_000;
const MAX_STRIDE: usize = 16;

/// Stands in for a tile that its tileset does not have.
static MISSING_TILE: LazyLock<Arc<Texture>> =
    LazyLock::new(|| Arc::new(Image { size: UVec2::ONE, rgba: vec![255, 0, 255, 255] }.into()));

/// A tile in view.
pub(super) struct ShownTile {
    pub quad: TileQuad,
    pub opacity: f32,
    /// The cell that it stands on, if it is upright.
    pub foot: Option<IVec2>,
}

/// The side of the blocks that are drawn as one tile, when so many cells are in view.
pub(super) fn stride_for(cell_count: usize) -> usize {
    let mut stride = 1;
    while cell_count / (stride * stride) > MAX_DRAWN_CELLS && stride < MAX_STRIDE {
        stride *= 2;
    }
    stride
}

impl Tilemap {
    /// The layer's own tiles that may show in an area of it, with animated tiles as they are at `time` seconds.
    pub fn tile_batch(&self, content: &Content, in_view: Rect, time: f32) -> TileBatch {
        TileBatch::new(self.shown_tiles(content, in_view, time, false).map(|tile| tile.quad).collect())
    }

    /// As [`Tilemap::tile_batch`], from back to front. Tiles have feet only if `finds_feet`.
    pub(super) fn shown_tiles<'a>(
        &'a self,
        content: &'a Content,
        in_view: Rect,
        time: f32,
        finds_feet: bool,
    ) -> impl Iterator<Item = ShownTile> + 'a {
        let sets = self.loaded_sets(content);
        let reach = sets.iter().flatten().map(|set| self.overhang(set)).fold(0.0, f32::max);
        let (min, max) = self.cells_around(in_view.grown(Vec2::splat(reach)));
        let stride = stride_for(self.cells.max_tiles_within(min, max));
        let mut tiles: Vec<_> = self.cells.within(min, max, stride).collect();
        tiles.sort_by_cached_key(|(cell, _)| self.draw_key(*cell));
        tiles.into_iter().map(move |(cell, tile)| {
            let set = sets.get(tile.set()).copied().flatten().map(Arc::as_ref);
            let rows = set.filter(|_| finds_feet).and_then(|set| set.rows_to_foot(tile, self.cell_size.y));
            let quad = self.quad(set, cell, tile, time, stride);
            ShownTile { quad, opacity: 1.0, foot: rows.map(|rows| cell + IVec2::Y * rows) }
        })
    }

    /// The quad of a tile of `set`, grown to stand for a block of `stride` cells.
    #[inline]
    pub(super) fn quad(&self, set: Option<&Tileset>, cell: IVec2, tile: Tile, time: f32, stride: usize) -> TileQuad {
        let (image, source, size, set) = set
            .and_then(|set| {
                set.picture(set.frame_at(tile, time)).map(|(image, source)| (image, source, source.size(), Some(set)))
            })
            .unwrap_or((&MISSING_TILE, Rect { min: Vec2::ZERO, max: Vec2::ONE }, self.cell_size, None));
        let placement = self.placement(cell, tile, size, set);
        let corner = self.cell_box(cell).min;
        let placed = |point| corner + (placement.transform_point2(point) - corner) * stride as f32;
        TileQuad { image: image.clone(), source, corners: Rect { min: Vec2::ZERO, max: size }.corners().map(placed) }
    }
}
