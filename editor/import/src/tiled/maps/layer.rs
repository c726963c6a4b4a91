//! Converts each layer to an entity. The entity of a group or an object layer is the parent of the layer's contents.

use serde_json::{Value as Json, json};

use super::builder::{WorldBuilder, new_entity};
use super::style::LayerStyle;
use crate::common::json::{JsonExt, vec2};
use crate::common::math::{Point, add, subtract};
use crate::common::pages::PicturePage;
use crate::error::{ImportResult, WithContext};
use crate::tiled::properties::properties_of;
use crate::tiled::source::{TiledAttributes, is_saved_before};
use crate::tiled::tilesets::has_image;

impl WorldBuilder<'_, '_> {
    /// Adds the layers of a map or a group, from the bottom up.
    pub fn add_layers(&mut self, group: &Json, parent: Option<&str>, style: LayerStyle) -> ImportResult<()> {
        for layer in group.list("layers") {
            self.add_layer(layer, parent, style).in_layer(layer.text("name"))?;
        }
        Ok(())
    }

    fn add_layer(&mut self, layer: &Json, parent: Option<&str>, inherited: LayerStyle) -> ImportResult<()> {
        let style = inherited.child(layer);
        let id = self.ids.next_layer();
        let mut entity = new_entity(&id, layer, parent);
        self.show_layer(&mut entity, layer, style)?;
        if let Some(parallax) = self.parallax(layer, style, inherited) {
            entity["components"]["parallax"] = parallax;
        }
        if !matches!(layer.text("mode"), "" | "normal") {
            self.note("layer", layer, "its blend mode is left out");
        }
        self.add(entity, "layer", layer, layer.text("class"), properties_of(layer))?;
        self.assets.import.count("layers", 1);
        self.add_objects(layer, &id, style)?;
        self.draw_layer += usize::from(layer.text("type") != "group");
        self.add_layers(layer, Some(&id), style)
    }

    fn show_layer(&mut self, entity: &mut Json, layer: &Json, style: LayerStyle) -> ImportResult<()> {
        let mut position = layer.point(["offsetx", "offsety"]);
        let mut components = json!({ "transform": {} });
        if layer.text("type") == "tilelayer" {
            position = add(position, self.grid.tile_layer_origin());
            components["tilemap"] = self.tilemap(layer, style)?;
        } else if has_image(layer) {
            let image = self.assets.image(self.file, layer, [64, 64])?;
            let center = [image.pixels.width(), image.pixels.height()].map(|side| f64::from(side) / 2.0);
            // Old maps place an image layer by `x` and `y`.
            let old_position = if layer.has("offsetx") { [0.0; 2] } else { layer.point(["x", "y"]) };
            position = add(add(position, old_position), center);
            if image.path.is_empty() {
                let pages = self.assets.pages(&image)?;
                entity["children"] = self.page_children(&pages, center, layer, style);
            } else {
                components["sprite"] = style.apply(json!({ "image": image.path }), self.draw_layer);
            }
        }
        if position != [0.0; 2] {
            components["transform"]["position"] = vec2(position);
        }
        entity["components"] = components;
        Ok(())
    }

    /// The children that show an image which is larger than a texture, around its `center`.
    fn page_children(&mut self, pages: &[PicturePage], center: Point, layer: &Json, style: LayerStyle) -> Json {
        if layer.flag("repeatx", false) || layer.flag("repeaty", false) {
            self.note("layer", layer, "its image is too large to repeat, and is shown once");
        }
        let child = |(page, number): (&PicturePage, usize)| {
            let transform = json!({ "position": vec2(subtract(page.center(), center)) });
            let sprite = style.apply(json!({ "image": page.path }), self.draw_layer);
            (format!("page_{number}"), json!({ "components": { "transform": transform, "sprite": sprite } }))
        };
        pages.iter().zip(1..).map(child).collect()
    }

    /// A `parallax` component, if the layer repeats or scrolls differently from its parent.
    fn parallax(&self, layer: &Json, style: LayerStyle, inherited: LayerStyle) -> Option<Json> {
        let mut parallax = json!({ "factor": vec2(style.parallax) });
        let mut wraps = false;
        for (key, field) in [("repeatx", "wrap_x"), ("repeaty", "wrap_y")] {
            if layer.flag(key, false) {
                parallax[field] = true.into();
                wraps = true;
            }
        }
        // Up to 1.10, Tiled subtracts the origin from the view's centre, as its manual says and Weft does. Later
        // versions add it. A map should look as it did to its designer.
        let sign = if is_saved_before(self.map, [1, 11, 0]) { 1.0 } else { -1.0 };
        let origin = self.map.point(["parallaxoriginx", "parallaxoriginy"]).map(|coordinate| coordinate * sign);
        if origin != [0.0; 2] {
            parallax["origin"] = vec2(origin);
        }
        (style.parallax != inherited.parallax || wraps).then_some(parallax)
    }
}
