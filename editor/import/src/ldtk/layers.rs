//! Tile, auto and IntGrid layers. One that needs several `tilemap`s becomes a group with a child for each.

use serde_json::{Value as Json, json};

use super::json::{Lookup, Names, color, overrides, per_axis, vec2};
use super::planes::{Planes, Style};
use super::{Converter, int_grid, pictures};
use crate::output::field_name;

/// The last column and row of a tileset that a cell can name.
const LAST_PLACE: u32 = 1023;

/// A layer of one level.
pub(super) struct Layer<'a> {
    pub json: &'a Json,
    pub definition: &'a Json,
    /// Its `layer` in Weft.
    pub height: usize,
}

/// One `tilemap`.
struct Part {
    /// What its id adds to the layer's.
    suffix: String,
    /// From the layer's origin.
    position: [f64; 2],
    tilemap: Json,
}

impl Layer<'_> {
    pub fn name(&self) -> &str {
        self.json.text("__identifier")
    }

    pub fn grid(&self) -> f64 {
        self.json.number_or("__gridSize", 16.0).max(1.0).floor()
    }

    pub fn offset(&self) -> [f64; 2] {
        self.json.numbers(["__pxTotalOffsetX", "__pxTotalOffsetY"])
    }

    pub fn parallax(&self) -> [f64; 2] {
        self.definition.numbers(["parallaxFactorX", "parallaxFactorY"]).map(|factor| factor.clamp(-1.0, 1.0))
    }

    pub fn opacity(&self) -> f64 {
        self.json.number_or("__opacity", 1.0)
    }

    pub fn is_visible(&self) -> bool {
        self.json["visible"] != false
    }

    fn tilemap(&self, tileset: &str, opacity: f64, visible: bool, cells: Json) -> Json {
        json!({
            "tilesets": [tileset], "cell_size": vec2([self.grid(); 2]), "layer": self.height,
            "color": color([255; 3], self.opacity() * opacity), "visible": visible && self.is_visible(), "cells": cells,
        })
    }

    /// The components that place what is at `position` in the layer, as LDtk's editor does.
    fn placement(&self, position: [f64; 2], level_size: [f64; 2]) -> Json {
        let (offset, parallax) = (self.offset(), self.parallax());
        let scales = self.definition["parallaxScaling"] == true;
        let scale = if scales { (1.0 - parallax[0]).max(0.01) } else { 1.0 };
        let centring = per_axis(|axis| if scales { 0.0 } else { level_size[axis] / 2.0 * parallax[axis] });
        let position = per_axis(|axis| (offset[axis] + position[axis]) * scale - centring[axis]);
        let mut components = json!({ "transform": { "position": vec2(position), "scale": vec2([scale; 2]) } });
        if parallax != [0.0; 2] {
            components["parallax"] = json!({ "factor": vec2(parallax.map(|factor| 1.0 - factor)) });
        }
        components
    }
}

/// The entities for a layer's IntGrid values and tiles, from the bottom up.
pub(super) fn convert(
    layer: &Layer<'_>,
    level_size: [f64; 2],
    ids: &mut Names,
    converter: &mut Converter<'_>,
) -> Result<Vec<Json>, String> {
    let mut parts = tile_parts(layer, converter)?;
    if layer.json["__type"] == "IntGrid" {
        let (tileset, cells) = int_grid::convert(layer, converter)?;
        // As in LDtk, the values show only where no rules draw tiles for them.
        let tilemap = layer.tilemap(&tileset, 1.0, parts.is_empty(), cells.to_json());
        parts.insert(0, Part { suffix: "values".into(), position: [0.0; 2], tilemap });
    }
    let id = ids.claim(&field_name(layer.name()));
    if let [part] = &mut parts[..] {
        let mut components = layer.placement(part.position, level_size);
        components["tilemap"] = part.tilemap.take();
        return Ok(vec![json!({ "id": id, "components": without_defaults(&components) })]);
    }
    let mut group = without_defaults(&layer.placement([0.0; 2], level_size));
    if group["transform"].is_null() {
        group["transform"] = json!({});
    }
    let group = (!parts.is_empty()).then(|| json!({ "id": id, "components": group }));
    let children = parts.into_iter().map(|Part { suffix, position, tilemap }| {
        let components = json!({ "transform": { "position": vec2(position) }, "tilemap": tilemap });
        json!({ "id": ids.claim(&format!("{id}_{suffix}")), "parent": id, "components": without_defaults(&components) })
    });
    Ok(group.into_iter().chain(children).collect())
}

fn without_defaults(components: &Json) -> Json {
    let transform = json!({ "position": [0, 0], "scale": [1, 1] });
    overrides(components, &json!({ "transform": transform, "tilemap": { "color": "#ffffff", "visible": true } }))
}

fn tile_parts(layer: &Layer<'_>, converter: &mut Converter<'_>) -> Result<Vec<Part>, String> {
    let definition = converter.project.definition("tilesets", &layer.json["__tilesetDefUid"]);
    let mut planes = sort_tiles(layer, definition, converter)?.list;
    if planes.is_empty() && layer.json["__type"] == "Tiles" && definition["relPath"].is_string() {
        // An empty layer is kept, to be painted on.
        planes.push((Style { shift: [0; 2], alpha: u8::MAX }, Default::default()));
    }
    if planes.is_empty() {
        return Ok(Vec::new());
    }
    let tileset = converter.pictures.tileset(definition, converter.import)?;
    // Where a tile's size is not the cell's, LDtk aligns the two at the layer's pivot, and Weft at the bottom left.
    let slack = layer.grid() - definition.number_or("tileGridSize", layer.grid());
    let [pivot_x, pivot_y] = layer.definition.numbers(["tilePivotX", "tilePivotY"]);
    let alignment = [slack * pivot_x, slack * (pivot_y - 1.0)];
    let parts = planes.iter().zip(1..).map(|((style, cells), number)| Part {
        suffix: number.to_string(),
        position: per_axis(|axis| alignment[axis] + style.shift[axis] as f64),
        tilemap: layer.tilemap(&tileset, f64::from(style.alpha) / 255.0, true, cells.to_json()),
    });
    Ok(parts.collect())
}

fn sort_tiles(layer: &Layer<'_>, tileset: &Json, converter: &mut Converter<'_>) -> Result<Planes, String> {
    let (name, import) = (layer.name(), &mut *converter.import);
    if !layer.json.list("autoLayerTiles").is_empty() {
        import.note(format!("layer `{name}`: its rules are left out, and the tiles that they made are plain tiles"));
    }
    let mut planes = Planes::new(layer.grid() as i64);
    for tile in layer.json.list("autoLayerTiles").iter().chain(layer.json.list("gridTiles")) {
        let place = pictures::place(tileset, tile.array("src"));
        if tileset.is_null() || place.iter().any(|place| *place > LAST_PLACE) {
            import.note(format!("layer `{name}`: tiles with no tileset, or past its row or column 1023, are left out"));
            continue;
        }
        let flips = ["", "x", "y", "xy"][tile.number_or("f", 0.0) as usize % 4];
        let alpha = (tile.number_or("a", 1.0) * 255.0).round() as u8;
        let corner = tile.array("px").map(|pixel| pixel as i64);
        planes.add(corner, alpha, place, flips).map_err(|cause| format!("layer `{name}`: {cause}"))?;
        import.count("tiles", 1);
    }
    Ok(planes)
}
