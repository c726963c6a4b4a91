//! The outline of a layer's tiles, for wireframes. Sides that lie back to back cancel.

use std::collections::BTreeSet;

use glam::Vec2;
use weft_content::Content;
use weft_data::draw::Rect;

use super::geometry::{CellShape, cell_shapes};
use crate::tiles::Tilemap;

/// Corners are rounded to this many parts of a pixel, so that equal sides compare equal.
const STEPS_PER_PIXEL: f32 = 16.0;
/// With more cells in view than this, the outline would only blot out the picture.
const MAX_CELLS: usize = 100_000;

/// The outer sides of the tiles in an area of the layer, each with whether its tile is a sensor.
pub(crate) fn outline_within(layer: &Tilemap, content: &Content, area: Rect, scale: Vec2) -> Vec<([Vec2; 2], bool)> {
    let sets = layer.owned_sets(content);
    let reach = sets.iter().flatten().map(|set| layer.overhang(set)).fold(0.0, f32::max);
    let (min, max) = layer.cells_around(area.grown(Vec2::splat(reach)));
    if !layer.collides || layer.cells.max_tiles_within(min, max) > MAX_CELLS {
        return Vec::new();
    }
    let mut sides = BTreeSet::new();
    for (details, shapes) in
        layer.cells.within(min, max, 1).filter_map(|(cell, tile)| cell_shapes(layer, &sets, cell, tile, scale))
    {
        for shape in shapes {
            let corners = match shape {
                CellShape::Box(area) => area.corners().into(),
                CellShape::Polygon(points) => points,
            };
            let corners: Vec<_> =
                corners.iter().map(|corner| (corner * STEPS_PER_PIXEL).round().as_ivec2().to_array()).collect();
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(from, to)| from != to) {
                let side = (from.min(to), from.max(to), details.collision.is_sensor());
                if !sides.remove(&side) {
                    sides.insert(side);
                }
            }
        }
    }
    let point = |corner: [i32; 2]| Vec2::from(corner.map(|part| part as f32 / STEPS_PER_PIXEL));
    sides.into_iter().map(|(from, to, is_sensor)| ([point(from), point(to)], is_sensor)).collect()
}
