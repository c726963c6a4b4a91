//! A layer of one level: its cell size, offset, parallax and opacity.

use serde_json::{Value as Json, json};
use weft_data::schema::{Cells, Value};

use crate::common::color::ImportColor;
use crate::common::json::{JsonExt, vec2};
use crate::common::math::{Point, per_axis};

pub struct LayerInstance<'a> {
    pub json: &'a Json,
    pub definition: &'a Json,
    /// The `layer` field of the sprites and tilemaps that it becomes.
    pub draw_layer: usize,
}

impl LayerInstance<'_> {
    pub fn name(&self) -> &str {
        self.json.text("__identifier")
    }

    pub fn cell_size(&self) -> f64 {
        self.json.number_or("__gridSize", 16.0).max(1.0).floor()
    }

    pub fn offset(&self) -> Point {
        self.json.numbers(["__pxTotalOffsetX", "__pxTotalOffsetY"])
    }

    pub fn parallax(&self) -> Point {
        self.definition.numbers(["parallaxFactorX", "parallaxFactorY"]).map(|factor| factor.clamp(-1.0, 1.0))
    }

    pub fn opacity(&self) -> f64 {
        self.json.number_or("__opacity", 1.0)
    }

    pub fn is_visible(&self) -> bool {
        self.json["visible"] != false
    }

    pub fn has_tileset(&self) -> bool {
        self.json.has("__tilesetDefUid")
    }

    /// A `tilemap` component for this layer.
    pub(super) fn tilemap(&self, tileset: &str, opacity: f64, visible: bool, cells: &Cells) -> Json {
        json!({
            "tilesets": [tileset], "cell_size": vec2([self.cell_size(); 2]), "layer": self.draw_layer,
            "color": ImportColor::WHITE.with_alpha(self.opacity() * opacity).to_json(),
            "visible": visible && self.is_visible(), "cells": Value::Cells(cells.clone()).to_json(),
        })
    }

    /// The `transform` and `parallax` that show `position` in the layer where LDtk's editor shows it.
    pub(super) fn placement(&self, position: Point, level_size: Point) -> Json {
        let offset = self.offset();
        let parallax = self.parallax();
        let scales = self.definition["parallaxScaling"] == true;
        let scale = if scales { (1.0 - parallax[0]).max(0.01) } else { 1.0 };
        let centering = per_axis(|axis| if scales { 0.0 } else { level_size[axis] / 2.0 * parallax[axis] });
        let position = per_axis(|axis| (offset[axis] + position[axis]) * scale - centering[axis]);
        let mut components = json!({ "transform": { "position": vec2(position), "scale": vec2([scale; 2]) } });
        if parallax != [0.0; 2] {
            components["parallax"] = json!({ "factor": vec2(parallax.map(|factor| 1.0 - factor)) });
        }
        components
    }
}
