//! Draws the visible part of each tile layer as one batch.

use std::sync::{Arc, LazyLock};

use glam::{IVec2, UVec2, Vec2};
use weft_content::Content;
use weft_data::components::Transform;
use weft_data::draw::{Image, Primitive, Rect, TileBatch, TileQuad};
use weft_data::schema::Tile;
use weft_sim::{Registry, RenderContext};

use super::appearance::Appearance;
use crate::tiles::Tilemap;

/// With more cells in view than this, each covers only a pixel or two, so one tile is drawn for a block of cells.
const MAX_DRAWN_CELLS: usize = 300_000;
const MAX_STRIDE: usize = 16;

/// Stands in for a tile that its tileset does not have.
static MISSING_TILE: LazyLock<Arc<Image>> =
    LazyLock::new(|| Arc::new(Image { size: UVec2::ONE, rgba: vec![255, 0, 255, 255] }));

pub(crate) fn plugin(registry: &mut Registry) {
    registry.render_system("draw_tiles", draw).uses::<Transform>().uses::<Tilemap>().priority(99);
}

fn draw(context: &mut RenderContext<'_>) {
    let world = context.world;
    for (entity, layer) in world.iter::<&Tilemap>().filter(|(_, layer)| layer.visible && !layer.cells.is_empty()) {
        let appearance =
            Appearance::of(context, entity).filter(|appearance| appearance.placement.matrix2.determinant() != 0.0);
        let Some(appearance) = appearance else { continue };
        let in_view = appearance.visible(context).placed(appearance.placement.inverse());
        let mosaic = layer.tile_batch(context.content, in_view, context.time());
        if !mosaic.quads.is_empty() {
            appearance.draw(context, layer.layer, layer.color, Primitive::TileBatch(Arc::new(mosaic)));
        }
    }
}

impl Tilemap {
    /// The tiles that may show in an area of the layer, with animated tiles as they are at `time` seconds.
    pub fn tile_batch(&self, content: &Content, in_view: Rect, time: f32) -> TileBatch {
        let sets = self.loaded_sets(content);
        let reach = sets.iter().flatten().map(|set| self.overhang(set)).fold(0.0, f32::max);
        let (min, max) = self.cells_around(in_view.grown(Vec2::splat(reach)));
        let cell_count = self.cells.max_tiles_within(min, max);
        let mut stride = 1;
        while cell_count / (stride * stride) > MAX_DRAWN_CELLS && stride < MAX_STRIDE {
            stride *= 2;
        }
        let mut tiles: Vec<_> = self.cells.within(min, max, stride).collect();
        tiles.sort_by_cached_key(|(cell, _)| self.draw_key(*cell));
        let piece = |(cell, tile): (IVec2, Tile)| {
            let set = sets.get(tile.set()).copied().flatten();
            let (image, source, size, set) = set
                .and_then(|set| {
                    set.picture(set.frame_at(tile, time))
                        .map(|(image, source)| (image, source, source.size(), Some(&**set)))
                })
                .unwrap_or((&MISSING_TILE, Rect { min: Vec2::ZERO, max: Vec2::ONE }, self.cell_size, None));
            let placement = self.placement(cell, tile, size, set);
            let corner = self.cell_box(cell).min;
            let placed = |point| corner + (placement.transform_point2(point) - corner) * stride as f32;
            TileQuad {
                image: image.clone(),
                source,
                corners: Rect { min: Vec2::ZERO, max: size }.corners().map(placed),
            }
        };
        TileBatch::new(tiles.into_iter().map(piece).collect())
    }
}
