//! An entity's appearance: its box becomes a sensor, and its tile or coloured shape a sprite.

use serde_json::{Value as Json, json};

use crate::common::color::ImportColor;
use crate::common::json::{JsonExt, rounded, vec2};
use crate::common::math::{Point, per_axis};
use crate::error::ImportResult;
use crate::ldtk::importer::LdtkImporter;
use crate::ldtk::project::LdtkProject;
use crate::ldtk::tileset::tile_rect_by_id;

/// LDtk outlines a shape and a sprite cannot, so a fainter fill would not be seen.
const MIN_FILL_OPACITY: f64 = 0.35;

pub(super) struct EntityAppearance<'a> {
    definition: &'a Json,
    pub size: Point,
    pub pivot: Point,
    opacity: f64,
    /// The `uid` of a tileset, and `[x, y, width, height]` in it.
    tile: Option<(&'a Json, [f64; 4])>,
}

/// The engine's defaults for the fields that an appearance sets.
pub(super) fn defaults() -> Json {
    json!({
        "sprite": {
            "image": null, "color": "#ffffff", "size": [0, 0], "offset": [0, 0], "slice": [0, 0], "repeat": false,
            "visible": true,
        },
        "collider": { "shape": "box", "radius": 16 },
    })
}

impl<'a> EntityAppearance<'a> {
    pub fn of_definition(definition: &'a Json, project: &LdtkProject) -> Self {
        // Before 1.0 a definition names its tile by id.
        let legacy_tile = || {
            let uid = &definition["tilesetId"];
            let id = definition["tileId"].as_u64()?;
            Some((uid, tile_rect_by_id(project.definition("tilesets", uid), id)))
        };
        let shows_tile = definition["renderMode"] == "Tile";
        let tile = if shows_tile { tile_rect(&definition["tileRect"]).or_else(legacy_tile) } else { None };
        Self {
            definition,
            size: definition.numbers(["width", "height"]).map(|side| side.max(1.0)),
            pivot: definition.numbers(["pivotX", "pivotY"]),
            opacity: 1.0,
            tile,
        }
    }

    pub fn of_instance(entity: &'a Json, definition: &'a Json, opacity: f64, project: &LdtkProject) -> Self {
        let inherited = Self::of_definition(definition, project);
        let size = per_axis(|axis| entity.number_or(["width", "height"][axis], inherited.size[axis]).max(1.0));
        Self { size, opacity, tile: tile_rect(&entity["__tile"]).or(inherited.tile), ..inherited }
    }

    pub fn components(&self, importer: &mut LdtkImporter<'_>) -> ImportResult<Json> {
        let mut components = defaults();
        if !self.show_tile(&mut components["sprite"], importer)? {
            let color = ImportColor::parse_rgb(self.definition.text("color"));
            components["sprite"]["color"] = color.with_alpha(self.fill_opacity() * self.opacity).to_json();
        }
        let collider = &mut components["collider"];
        collider["size"] = vec2(self.size);
        collider["sensor"] = json!(true);
        match self.definition.text("renderMode") {
            "Ellipse" if self.size[0] == self.size[1] => {
                collider["shape"] = json!("circle");
                collider["radius"] = rounded(self.size[0] / 2.0);
            }
            "Ellipse" => collider["shape"] = json!("capsule"),
            _ => {}
        }
        Ok(components)
    }

    /// The opacity of the coloured shape. A shape that replaces a missing tile has the tile's opacity.
    fn fill_opacity(&self) -> f64 {
        let key = if self.tile.is_some() { "tileOpacity" } else { "fillOpacity" };
        if self.definition["hollow"] == true {
            MIN_FILL_OPACITY
        } else {
            self.definition.number_or(key, 1.0).max(MIN_FILL_OPACITY)
        }
    }

    /// Sets the fields of `sprite` that show the tile. Returns false if there is no tile image.
    fn show_tile(&self, sprite: &mut Json, importer: &mut LdtkImporter<'_>) -> ImportResult<bool> {
        let Some((tileset, rect)) = self.tile else { return Ok(false) };
        let mode = self.definition.text("tileRenderMode");
        let (rect, size) = self.fit_tile(mode, rect);
        let Some(image) = importer.images.tile(tileset, rect, importer.import)? else { return Ok(false) };
        sprite["image"] = json!(image);
        let opacity = self.definition.number_or("tileOpacity", 1.0) * self.opacity;
        sprite["color"] = ImportColor::WHITE.with_alpha(opacity).to_json();
        sprite["size"] = vec2(size);
        sprite["offset"] = vec2(per_axis(|axis| (self.pivot[axis] - 0.5) * (self.size[axis] - size[axis])));
        sprite["repeat"] = json!(mode == "Repeat");
        if mode == "NineSlice" {
            let [top, right, bottom, left] = self.definition.array("nineSliceBorders");
            sprite["slice"] = vec2([left.max(right).max(0.0), top.max(bottom).max(0.0)]);
            if left != right || top != bottom {
                let name = self.definition.text("identifier");
                importer.import.note(format!("entity `{name}`: opposite borders of its nine slices are made equal"));
            }
        }
        Ok(true)
    }

    /// The part of the tile that shows, and the size at which it is drawn.
    fn fit_tile(&self, mode: &str, [x, y, width, height]: [f64; 4]) -> ([f64; 4], Point) {
        let tile = [width.max(1.0), height.max(1.0)];
        let [scale_x, scale_y] = per_axis(|axis| self.size[axis] / tile[axis]);
        let (scale, crops) = match mode {
            "FitInside" => (scale_x.min(scale_y), false),
            "Cover" => (scale_x.max(scale_y), true),
            "FullSizeCropped" | "Crop" => (1.0, true),
            "FullSizeUncropped" => (1.0, false),
            _ => return ([x, y, width, height], self.size),
        };
        let shown = per_axis(|axis| if crops { tile[axis].min(self.size[axis] / scale) } else { tile[axis] });
        let [left, top] = per_axis(|axis| (tile[axis] - shown[axis]) * self.pivot[axis]);
        ([x + left, y + top, shown[0], shown[1]], shown.map(|side| side * scale))
    }
}

fn tile_rect(tile: &Json) -> Option<(&Json, [f64; 4])> {
    // Before 1.0 the rectangle is an array.
    let rect = if tile["srcRect"].is_array() { tile.array("srcRect") } else { tile.numbers(["x", "y", "w", "h"]) };
    Some((tile.get("tilesetUid")?, rect))
}
