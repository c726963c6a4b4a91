//! Runs the rules of a layer for the chunks that come into view, and again only for those in which cells have changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::{Cells, Entity};
use weft_data::tiling::{RuledLayer, RuledTile};

use super::quads::{ShownTile, stride_for};
use crate::tiles::{AutoTiles, BoundRules};

/// A layer forgets the chunks out of view once it has more of those than this.
const MAX_SPARE_CHUNKS: usize = 1024;

/// The placed tiles of each layer by rule.
#[derive(Clone, Default)]
pub(super) struct RuledChunks(BTreeMap<Entity, LayerChunks>);

#[derive(Clone, Default)]
struct LayerChunks {
    /// What the chunks were made from.
    inputs: RuledLayer,
    /// By position and stride.
    chunks: BTreeMap<([i32; 2], usize), Arc<[RuledTile]>>,
}

impl RuledChunks {
    /// The placed tiles that may show in an area of the layer, from back to front.
    pub fn shown(&mut self, entity: Entity, rules: &BoundRules<'_>, in_view: Rect, time: f32) -> Vec<ShownTile> {
        let BoundRules { inputs, layer, tileset, .. } = rules;
        let (reach, shift) = inputs.reach();
        let (min, max) = layer.cells_around(in_view.grown(shift + Vec2::splat(layer.overhang(tileset))));
        let in_reach = inputs.chunks_within(min - reach, max + reach);
        let stride = stride_for(in_reach.len() * Cells::CHUNK_SIDE.pow(2) as usize);

        let cache = self.0.entry(entity).or_default();
        cache.follow(inputs);
        if cache.chunks.len() > in_reach.len() + MAX_SPARE_CHUNKS {
            cache.chunks.retain(|(chunk, its_stride), _| *its_stride == stride && in_reach.contains(chunk));
        }
        let mut tiles = Vec::new();
        for chunk in in_reach {
            let placed =
                cache.chunks.entry((chunk, stride)).or_insert_with(|| inputs.tiles_from_chunk(chunk, stride).into());
            tiles
                .extend(placed.iter().filter(|tile| tile.cell.cmpge(min).all() && tile.cell.cmple(max).all()).copied());
        }
        tiles.sort_by_cached_key(|tile| rules.draw_key(tile));

        let show = |tile: RuledTile| {
            let mut quad = layer.quad(Some(tileset), tile.cell, tile.tile, time, stride);
            quad.corners = quad.corners.map(|corner| corner + tile.offset);
            let rows = tile.rows_to_foot.map(i32::from).or_else(|| tileset.rows_to_foot(tile.tile, layer.cell_size.y));
            ShownTile { quad, opacity: tile.opacity, foot: rows.map(|rows| tile.cell + IVec2::Y * rows) }
        };
        tiles.into_iter().map(show).collect()
    }

    /// Drops what belongs to entities that are no layers by rule any more.
    pub fn forget_gone(&mut self, world: &World) {
        self.0.retain(|entity, _| world.has::<AutoTiles>(*entity));
    }
}

impl LayerChunks {
    /// Drops the chunks that would come out otherwise with `inputs`.
    fn follow(&mut self, inputs: &RuledLayer) {
        match inputs.chunks_changed_since(&self.inputs) {
            None => self.chunks.clear(),
            Some(changed) => {
                for chunk in changed {
                    self.chunks.extract_if((chunk, 0)..=(chunk, usize::MAX), |_, _| true).for_each(drop);
                }
            }
        }
        self.inputs = inputs.clone();
    }
}

impl BoundRules<'_> {
    /// Whether the rules may place a tile that sorts with sprites.
    pub(super) fn has_upright_tiles(&self) -> bool {
        self.tileset.has_upright_tiles(self.layer.cell_size.y)
            || self.inputs.rules.rules().any(|rule| rule.settings.upright)
    }
}
