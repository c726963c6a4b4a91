//! How an entity looks: its box becomes a sensor, and its tile or coloured shape a sprite.

use serde_json::{Value as Json, json};

use super::Converter;
use super::json::{Lookup, color, number, per_axis, rgb, vec2};
use super::pictures::numbered_tile;
use super::project::Project;

/// LDtk outlines a shape and a sprite cannot, so a fainter fill would not be seen.
const FAINTEST_FILL: f64 = 0.35;

pub(super) struct Look<'a> {
    definition: &'a Json,
    pub size: [f64; 2],
    pub pivot: [f64; 2],
    opacity: f64,
    /// The `uid` of a tileset, and `[x, y, width, height]` in it.
    tile: Option<(&'a Json, [f64; 4])>,
}

/// What the fields that a look sets are where no file sets them.
pub(super) fn defaults() -> Json {
    json!({
        "sprite": {
            "image": null, "color": "#ffffff", "size": [0, 0], "offset": [0, 0], "slice": [0, 0], "repeat": false,
            "visible": true,
        },
        "collider": { "shape": "box", "radius": 16 },
    })
}

impl<'a> Look<'a> {
    pub fn of_definition(definition: &'a Json, project: &Project) -> Self {
        let before_1_0 = || {
            let (uid, id) = (&definition["tilesetId"], definition["tileId"].as_u64()?);
            Some((uid, numbered_tile(project.definition("tilesets", uid), id)))
        };
        let tile = tile_rect(&definition["tileRect"]).or_else(before_1_0);
        Self {
            definition,
            size: definition.numbers(["width", "height"]).map(|side| side.max(1.0)),
            pivot: definition.numbers(["pivotX", "pivotY"]),
            opacity: 1.0,
            tile: tile.filter(|_| definition["renderMode"] == "Tile"),
        }
    }

    pub fn of_instance(entity: &'a Json, definition: &'a Json, opacity: f64, project: &Project) -> Self {
        let usual = Self::of_definition(definition, project);
        let size = per_axis(|axis| entity.number_or(["width", "height"][axis], usual.size[axis]).max(1.0));
        Self { size, opacity, tile: tile_rect(&entity["__tile"]).or(usual.tile), ..usual }
    }

    pub fn components(&self, converter: &mut Converter<'_>) -> Result<Json, String> {
        let mut components = defaults();
        if !self.show_tile(&mut components["sprite"], converter)? {
            components["sprite"]["color"] = color(rgb(self.definition.text("color")), self.fill() * self.opacity);
        }
        let collider = &mut components["collider"];
        (collider["size"], collider["sensor"]) = (vec2(self.size), json!(true));
        match self.definition.text("renderMode") {
            "Ellipse" if self.size[0] == self.size[1] => {
                (collider["shape"], collider["radius"]) = (json!("circle"), number(self.size[0] / 2.0));
            }
            "Ellipse" => collider["shape"] = json!("capsule"),
            _ => {}
        }
        Ok(components)
    }

    /// The opacity of its shape. One that stands in for a tile has that tile's.
    fn fill(&self) -> f64 {
        let key = if self.tile.is_some() { "tileOpacity" } else { "fillOpacity" };
        if self.definition["hollow"] == true {
            FAINTEST_FILL
        } else {
            self.definition.number_or(key, 1.0).max(FAINTEST_FILL)
        }
    }

    /// Returns whether there is a tile to show.
    fn show_tile(&self, sprite: &mut Json, converter: &mut Converter<'_>) -> Result<bool, String> {
        let Some((tileset, rect)) = self.tile else { return Ok(false) };
        let mode = self.definition.text("tileRenderMode");
        let (rect, size) = self.fit(mode, rect);
        let Some(image) = converter.pictures.tile(tileset, rect, converter.import)? else { return Ok(false) };
        sprite["image"] = json!(image);
        sprite["color"] = color([255; 3], self.definition.number_or("tileOpacity", 1.0) * self.opacity);
        sprite["size"] = vec2(size);
        sprite["offset"] = vec2(per_axis(|axis| (self.pivot[axis] - 0.5) * (self.size[axis] - size[axis])));
        sprite["repeat"] = json!(mode == "Repeat");
        if mode == "NineSlice" {
            let [top, right, bottom, left] = self.definition.array("nineSliceBorders");
            sprite["slice"] = vec2([left.max(right).max(0.0), top.max(bottom).max(0.0)]);
            if left != right || top != bottom {
                let name = self.definition.text("identifier");
                converter.import.note(format!("entity `{name}`: opposite borders of its nine slices are made equal"));
            }
        }
        Ok(true)
    }

    /// The part of the tile that shows, and the size at which it is drawn.
    fn fit(&self, mode: &str, [x, y, width, height]: [f64; 4]) -> ([f64; 4], [f64; 2]) {
        let tile = [width.max(1.0), height.max(1.0)];
        let [across, down] = per_axis(|axis| self.size[axis] / tile[axis]);
        let (scale, crops) = match mode {
            "FitInside" => (across.min(down), false),
            "Cover" => (across.max(down), true),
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
