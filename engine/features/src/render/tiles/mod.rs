//! Draws the visible part of each tile layer, in as few batches as its opacities and its sorting allow.

mod quads;
mod ruled;

use std::sync::Arc;

use glam::IVec2;
use weft_data::components::Transform;
use weft_data::draw::{Primitive, TileBatch};
use weft_data::schema::Entity;
use weft_sim::{Registry, RenderContext};

use self::quads::ShownTile;
use self::ruled::RuledChunks;
use super::appearance::Appearance;
use crate::tiles::{AutoTiles, BoundRules, Tilemap};

pub(crate) fn plugin(registry: &mut Registry) {
    registry.render_system("draw_tiles", draw).uses::<Transform>().uses::<Tilemap>().priority(99);
}

fn draw(context: &mut RenderContext<'_>) {
    let (world, content) = (context.world, context.content);
    let has_tiles = |entity: Entity, layer: &Tilemap| !layer.cells.is_empty() || world.has::<AutoTiles>(entity);
    for (entity, layer) in world.iter::<&Tilemap>().filter(|(entity, layer)| layer.visible && has_tiles(*entity, layer))
    {
        let appearance =
            Appearance::of(context, entity).filter(|appearance| appearance.placement.matrix2.determinant() != 0.0);
        let Some(mut appearance) = appearance.map(Appearance::piecewise) else { continue };
        appearance.blend = layer.blend;
        let in_view = appearance.visible(context).placed(appearance.placement.inverse());
        let time = context.time_of(entity);
        let rules = BoundRules::of(world, content, entity);
        let is_sorted = context.y_sorted_layers.contains(&layer.layer)
            && (layer.loaded_sets(content).into_iter().flatten().any(|set| set.has_upright_tiles(layer.cell_size.y))
                || rules.as_ref().is_some_and(BoundRules::has_upright_tiles));
        let mut tiles = Vec::new();
        if let Some(rules) = &rules {
            tiles = context.with_cache(|cache: &mut RuledChunks| cache.shown(entity, rules, in_view, time));
        }
        tiles.extend(layer.shown_tiles(content, in_view, time, is_sorted));
        if is_sorted {
            draw_sorted(context, &appearance, layer, tiles);
        } else {
            draw_runs(context, &appearance, layer, tiles.into_iter().map(|tile| (None, tile)));
        }
    }
    context.with_cache(|cache: &mut RuledChunks| cache.forget_gone(world));
}

/// Draws each upright tile at the y of the cell that it stands on, and the flat tiles below all else in their `layer`.
fn draw_sorted(context: &mut RenderContext<'_>, appearance: &Appearance, layer: &Tilemap, tiles: Vec<ShownTile>) {
    let y_of = |foot: IVec2| appearance.placement.transform_point2(layer.cell_box(foot).center()).y;
    let mut tiles: Vec<_> = tiles.into_iter().map(|tile| (tile.foot.map_or(f32::MIN, y_of), tile)).collect();
    tiles.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    draw_runs(context, appearance, layer, tiles.into_iter().map(|(y, tile)| (Some(y), tile)));
}

/// Draws each run of tiles with the same y and the same opacity as one batch.
fn draw_runs(
    context: &mut RenderContext<'_>,
    appearance: &Appearance,
    layer: &Tilemap,
    tiles: impl Iterator<Item = (Option<f32>, ShownTile)>,
) {
    let mut tiles = tiles.peekable();
    while let Some((y, ShownTile { quad, opacity, .. })) = tiles.next() {
        let mut quads = vec![quad];
        while let Some((_, next)) = tiles.next_if(|(next_y, next)| (*next_y, next.opacity) == (y, opacity)) {
            quads.push(next.quad);
        }
        let (color, batch) = (layer.color.faded(opacity), Primitive::TileBatch(Arc::new(TileBatch::new(quads))));
        match y {
            Some(y) => appearance.draw_at_y(context, layer.layer, y, color, batch),
            None => appearance.draw(context, layer.layer, color, batch),
        }
    }
}
