//! Converts each layer to an entity. The entity of a group or an object layer is the parent of the layer's contents.

use serde_json::{Value as Json, json};

use super::builder::{WorldBuilder, new_entity};
use super::style::LayerStyle;
use crate::common::json::{JsonExt, vec2};
use crate::common::math::{Point, add, subtract};
use crate::common::names::field_name;
use crate::common::pages::PicturePage;
use crate::error::{ImportResult, WithContext};
use crate::tiled::properties::{PropertyOwner, properties_of};
use crate::tiled::source::TiledAttributes;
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
        let name = layer.text("name");
        let style = inherited.child(layer);
        let has_ascii_letter = name.contains(|letter: char| letter.is_ascii_alphabetic());
        let id = self.ids.claim(&field_name(if has_ascii_letter { name } else { "layer" }));
        let mut entity = new_entity(&id, layer, parent);
        self.show_layer(&mut entity, layer, style)?;
        if let Some(parallax) = self.parallax(layer, style, inherited) {
            entity["components"]["parallax"] = parallax;
        }
        if !matches!(layer.text("mode"), "" | "normal") {
            self.note(&format!("the blend mode of `{name}` is left out"));
        }
        self.add(
            entity,
            PropertyOwner { kind: "layer", class: layer.text("class"), properties: &properties_of(layer) },
        )?;
        self.assets.import.count("layers", 1);
        self.add_objects(layer, &id, style)?;
        self.draw_layer += usize::from(layer.text("type") != "group");
        self.add_layers(layer, Some(&id), style)
    }

    fn show_layer(&mut self, entity: &mut Json, layer: &Json, style: LayerStyle) -> ImportResult<()> {
        let mut position = layer.point(["offsetx", "offsety"]);
        let mut components = json!({ "transform": {} });
        if layer.text("type") == "tilelayer" {
            position = add(position, self.grid.origin());
            components["tilemap"] = self.tilemap(layer, style)?;
        } else if has_image(layer) {
            let image = self.assets.image(self.file, layer, [64, 64])?;
            let center = [image.pixels.width(), image.pixels.height()].map(|side| f64::from(side) / 2.0);
            position = add(add(position, layer.point(["x", "y"])), center);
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
            self.note(&format!("the image of `{}` is too large to repeat, and is shown once", layer.text("name")));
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
        let origin = self.map.point(["parallaxoriginx", "parallaxoriginy"]);
        if origin != [0.0; 2] {
            parallax["origin"] = vec2(origin);
        }
        (style.parallax != inherited.parallax || wraps).then_some(parallax)
    }
}
