//! Converts a layer's stored tiles to entities. Where they need several `tilemap`s, the lowest is the parent of the rest.

use serde_json::{Value as Json, json};

use super::instance::LayerInstance;
use super::planes::{PlaneStyle, TilePlanes};
use crate::common::json::{JsonExt, vec2};
use crate::common::math::{Point, per_axis};
use crate::common::names::UniqueNames;
use crate::common::output::Import;
use crate::error::ImportResult;
use crate::ldtk::overrides::overrides;
use crate::ldtk::rules::StoredTile;
use crate::ldtk::tileset::LdtkTileset;

/// The tiles that LDtk stored for a layer, from the bottom up.
pub(super) fn stored_tiles<'a>(
    layer: &LayerInstance<'a>,
    tileset: &LdtkTileset<'_>,
    import: &mut Import,
) -> Vec<StoredTile<'a>> {
    let mut tiles = Vec::new();
    for json in layer.json.list("autoLayerTiles").iter().chain(layer.json.list("gridTiles")) {
        let Some(tile) = tileset.tile_at(json.array("src")) else {
            import.note(format!("layer `{}`: tiles that lie outside their tileset's image are left out", layer.name()));
            continue;
        };
        let flips = json.number_or("f", 0.0) as u8;
        let tile = if flips & 1 == 0 { tile } else { tile.flipped_x() };
        tiles.push(StoredTile {
            tile: if flips & 2 == 0 { tile } else { tile.flipped_y() },
            corner: json.array("px").map(|pixel| pixel as i64),
            alpha: (json.number_or("a", 1.0) as f32 * 255.0).round() as u8,
            made_by: &json["d"],
        });
    }
    import.count("tiles", tiles.len());
    tiles
}

/// The entities that show `tiles`, from the bottom up. With no tiles there is still one, to be painted on.
pub(super) fn entities(
    layer: &LayerInstance<'_>,
    id: &str,
    level_size: Point,
    tileset: &LdtkTileset<'_>,
    tiles: &[StoredTile<'_>],
    ids: &mut UniqueNames,
) -> ImportResult<Vec<Json>> {
    let mut planes = TilePlanes::new(layer.cell_size() as i64);
    for tile in tiles {
        planes.add(tile.corner, tile.alpha, tile.tile)?;
    }
    // Where a tile's size is not the cell's, LDtk aligns the two at the layer's pivot, and Weft at the bottom left.
    let size_difference = layer.cell_size() - tileset.definition.number_or("tileGridSize", layer.cell_size());
    let [pivot_x, pivot_y] = layer.definition.numbers(["tilePivotX", "tilePivotY"]);
    let alignment = [size_difference * pivot_x, size_difference * (pivot_y - 1.0)];
    let mut entities = Vec::new();
    for (PlaneStyle { shift, alpha }, cells) in planes.list {
        let tilemap = layer.tilemap(&tileset.path, f64::from(alpha) / 255.0, true, &cells);
        if entities.is_empty() {
            let mut components = layer.placement(alignment, level_size);
            components["tilemap"] = tilemap;
            entities.push(json!({ "id": id, "components": without_defaults(&components) }));
        } else {
            let position = vec2(per_axis(|axis| shift[axis] as f64));
            let components = without_defaults(&json!({ "transform": { "position": position }, "tilemap": tilemap }));
            let child = ids.claim(&format!("{id}_{}", entities.len() + 1));
            entities.push(json!({ "id": child, "parent": id, "components": components }));
        }
    }
    Ok(entities)
}

pub(super) fn without_defaults(components: &Json) -> Json {
    let transform = json!({ "position": [0, 0], "scale": [1, 1] });
    overrides(components, &json!({ "transform": transform, "tilemap": { "color": "#ffffff", "visible": true } }))
}
