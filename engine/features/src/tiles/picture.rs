//! Draws the part of each layer that is in sight, as one item.

use std::sync::{Arc, LazyLock};

use glam::{IVec2, UVec2, Vec2};
use weft_content::Content;
use weft_data::draw::{Image, Mosaic, Piece, Primitive, Rect};
use weft_data::schema::Tile;
use weft_sim::RenderContext;

use super::Tilemap;
use crate::appearance::Appearance;

/// With more cells in sight than this, each is only a pixel or two, and one stands for several.
const MOST_DRAWN: usize = 300_000;
const LONGEST_STRIDE: usize = 16;

/// Stands in for a tile that its tileset does not have.
static MISSING: LazyLock<Arc<Image>> =
    LazyLock::new(|| Arc::new(Image { size: UVec2::ONE, rgba: vec![255, 0, 255, 255] }));

pub(super) fn draw(context: &mut RenderContext<'_>) {
    let world = context.world;
    for (entity, layer) in world.iter::<&Tilemap>().filter(|(_, layer)| layer.visible && !layer.cells.is_empty()) {
        let look = Appearance::of(context, entity).filter(|look| look.placement.matrix2.determinant() != 0.0);
        let Some(look) = look else { continue };
        let seen = look.visible(context).placed(look.placement.inverse());
        let mosaic = layer.mosaic(context.content, seen, context.time());
        if !mosaic.pieces.is_empty() {
            look.draw(context, layer.layer, layer.color, Primitive::Mosaic(Arc::new(mosaic)));
        }
    }
}

impl Tilemap {
    /// The tiles that may show in an area of the layer after so many seconds.
    pub fn mosaic(&self, content: &Content, seen: Rect, time: f32) -> Mosaic {
        let sets = self.loaded_sets(content);
        let reach = sets.iter().flatten().map(|set| set.reach()).fold(0.0, f32::max);
        let (min, max) = self.cells_around(seen.grown(Vec2::splat(reach)));
        let (most, mut stride) = (self.cells.most_within(min, max), 1);
        while most / (stride * stride) > MOST_DRAWN && stride < LONGEST_STRIDE {
            stride *= 2;
        }
        let mut tiles: Vec<_> = self.cells.within(min, max, stride).collect();
        tiles.sort_by_cached_key(|(cell, _)| self.rank(*cell));
        let piece = |(cell, tile): (IVec2, Tile)| {
            let set = sets.get(tile.set()).copied().flatten();
            let (image, source, size, offset) = set
                .and_then(|set| {
                    set.picture(set.shown_at(tile, time))
                        .map(|(image, source)| (image, source, source.size(), set.layout.offset))
                })
                .unwrap_or((&MISSING, Rect { min: Vec2::ZERO, max: Vec2::ONE }, self.cell_size, Vec2::ZERO));
            let (placement, corner) = (self.placement(cell, tile, size, offset), self.cell_box(cell).min);
            let placed = |point| corner + (placement.transform_point2(point) - corner) * stride as f32;
            Piece { image: image.clone(), source, corners: Rect { min: Vec2::ZERO, max: size }.corners().map(placed) }
        };
        Mosaic::new(tiles.into_iter().map(piece).collect())
    }
}
