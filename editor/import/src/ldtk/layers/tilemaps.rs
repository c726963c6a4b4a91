//! Converts a layer to entities. A layer that needs several `tilemap`s becomes a group with a child for each.

use serde_json::{Value as Json, json};

use super::instance::LayerInstance;
use super::int_grid;
use super::planes::{PlaneStyle, TilePlanes};
use crate::common::json::{JsonExt, vec2};
use crate::common::math::{Point, per_axis};
use crate::common::names::{UniqueNames, field_name};
use crate::error::{ImportResult, WithContext};
use crate::ldtk::images::tile_coords;
use crate::ldtk::importer::LdtkImporter;
use crate::ldtk::overrides::overrides;

/// The last column and row of a tileset that a cell can name.
const MAX_TILE_COORD: u32 = 1023;

/// One of the `tilemap`s that a layer becomes.
struct TilemapPart {
    /// Appended to the layer's id to make the child's id.
    suffix: String,
    /// The offset from the layer's origin.
    position: Point,
    tilemap: Json,
}

/// The entities for a layer's IntGrid values and tiles, from the bottom up.
pub(in crate::ldtk) fn convert(
    layer: &LayerInstance<'_>,
    level_size: Point,
    ids: &mut UniqueNames,
    importer: &mut LdtkImporter<'_>,
) -> ImportResult<Vec<Json>> {
    let mut parts = tile_parts(layer, importer)?;
    if layer.json["__type"] == "IntGrid" {
        let (tileset, cells) = int_grid::convert(layer, importer)?;
        // As in LDtk, the values show only where no rules draw tiles for them.
        let tilemap = layer.tilemap(&tileset, 1.0, parts.is_empty(), cells.to_json());
        parts.insert(0, TilemapPart { suffix: "values".into(), position: [0.0; 2], tilemap });
    }
    let id = ids.claim(&field_name(layer.name()));
    if let [part] = &mut parts[..] {
        let mut components = layer.placement(part.position, level_size);
        components["tilemap"] = part.tilemap.take();
        return Ok(vec![json!({ "id": id, "components": without_defaults(&components) })]);
    }
    if parts.is_empty() {
        return Ok(Vec::new());
    }
    let mut group = without_defaults(&layer.placement([0.0; 2], level_size));
    if group["transform"].is_null() {
        group["transform"] = json!({});
    }
    let mut entities = vec![json!({ "id": id, "components": group })];
    for TilemapPart { suffix, position, tilemap } in parts {
        let components = json!({ "transform": { "position": vec2(position) }, "tilemap": tilemap });
        let child_id = ids.claim(&format!("{id}_{suffix}"));
        entities.push(json!({ "id": child_id, "parent": id, "components": without_defaults(&components) }));
    }
    Ok(entities)
}

fn without_defaults(components: &Json) -> Json {
    let transform = json!({ "position": [0, 0], "scale": [1, 1] });
    overrides(components, &json!({ "transform": transform, "tilemap": { "color": "#ffffff", "visible": true } }))
}

fn tile_parts(layer: &LayerInstance<'_>, importer: &mut LdtkImporter<'_>) -> ImportResult<Vec<TilemapPart>> {
    let definition = importer.project.definition("tilesets", &layer.json["__tilesetDefUid"]);
    let mut planes = split_into_planes(layer, definition, importer)?.list;
    if planes.is_empty() && layer.json["__type"] == "Tiles" && definition["relPath"].is_string() {
        // An empty layer is kept, to be painted on.
        planes.push((PlaneStyle { shift: [0; 2], alpha: u8::MAX }, Default::default()));
    }
    if planes.is_empty() {
        return Ok(Vec::new());
    }
    let tileset = importer.images.tileset(definition, importer.import)?;
    // Where a tile's size is not the cell's, LDtk aligns the two at the layer's pivot, and Weft at the bottom left.
    let size_difference = layer.cell_size() - definition.number_or("tileGridSize", layer.cell_size());
    let [pivot_x, pivot_y] = layer.definition.numbers(["tilePivotX", "tilePivotY"]);
    let alignment = [size_difference * pivot_x, size_difference * (pivot_y - 1.0)];
    let parts = planes.iter().zip(1..).map(|((style, cells), number)| TilemapPart {
        suffix: number.to_string(),
        position: per_axis(|axis| alignment[axis] + style.shift[axis] as f64),
        tilemap: layer.tilemap(&tileset, f64::from(style.alpha) / 255.0, true, cells.to_json()),
    });
    Ok(parts.collect())
}

fn split_into_planes(
    layer: &LayerInstance<'_>,
    tileset: &Json,
    importer: &mut LdtkImporter<'_>,
) -> ImportResult<TilePlanes> {
    let name = layer.name();
    let import = &mut *importer.import;
    if !layer.json.list("autoLayerTiles").is_empty() {
        import.note(format!("layer `{name}`: its rules are left out, and the tiles that they made are plain tiles"));
    }
    let mut planes = TilePlanes::new(layer.cell_size() as i64);
    for tile in layer.json.list("autoLayerTiles").iter().chain(layer.json.list("gridTiles")) {
        let coords = tile_coords(tileset, tile.array("src"));
        if tileset.is_null() || coords.iter().any(|coord| *coord > MAX_TILE_COORD) {
            import.note(format!("layer `{name}`: tiles with no tileset, or past its row or column 1023, are left out"));
            continue;
        }
        let flips = ["", "x", "y", "xy"][tile.number_or("f", 0.0) as usize % 4];
        let alpha = (tile.number_or("a", 1.0) * 255.0).round() as u8;
        let corner = tile.array("px").map(|pixel| pixel as i64);
        planes.add(corner, alpha, coords, flips).in_layer(name)?;
        import.count("tiles", 1);
    }
    Ok(planes)
}
