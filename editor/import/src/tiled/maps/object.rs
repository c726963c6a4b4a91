//! Converts each object to one entity. A shape becomes a sensor, since Tiled does not say which shapes are solid.

use serde_json::{Value as Json, json};

use super::builder::{ObjectContent, WorldBuilder, new_entity};
use super::grid::MapOrientation;
use super::style::LayerStyle;
use super::template::ResolvedObject;
use crate::common::color::ImportColor;
use crate::common::json::{JsonExt, rounded, vec2, vec2_list};
use crate::common::math::{add, rotate, subtract};
use crate::error::ImportResult;
use crate::tiled::properties::ClassTable;
use crate::tiled::shape::{ObjectShape, polygon_collider};
use crate::tiled::source::{TiledAttributes, as_color};

impl WorldBuilder<'_, '_> {
    pub fn add_objects(&mut self, layer: &Json, parent: &str, style: LayerStyle) -> ImportResult<()> {
        let mut objects = Vec::new();
        for object in layer.list("objects").iter().filter(|object| object.is_object()) {
            let object = self.templates.resolve(self.file, &self.tilesets, object, self.assets)?;
            if self.ids.objects.contains_key(&object.fields.uint("id")) {
                self.note("object", &object.fields, "an earlier object has its id, and references lead to that one");
            }
            objects.push((self.ids.claim_object(&object.fields), object));
        }
        if layer.text("draworder") != "index" {
            // Within a layer, Weft draws in the file's order.
            let screen_y = |object: &ResolvedObject| self.grid.project(object.fields.point(["x", "y"]))[1];
            objects.sort_by(|(_, a), (_, b)| screen_y(a).total_cmp(&screen_y(b)));
        }
        for (id, object) in objects {
            let style = style.child(&object.fields);
            self.add_object(&id, object, parent, style)?;
        }
        Ok(())
    }

    fn add_object(&mut self, id: &str, object: ResolvedObject, parent: &str, style: LayerStyle) -> ImportResult<()> {
        let fields = &object.fields;
        let content = match &object.tile {
            Some(tile) => self.tile_object(fields, tile, style)?,
            None if fields["text"].is_object() => self.text_object(fields, style),
            None => self.shape_object(fields)?,
        };
        let mut entity = new_entity(id, fields, Some(parent));
        entity["components"] = self.with_transform(content, fields);
        self.assets.import.count("objects", 1);
        self.add(entity, "object", fields, &object.class, object.properties)
    }

    /// The content's components, with the object's position and rotation in `transform`.
    fn with_transform(&self, ObjectContent { center, mut components }: ObjectContent, object: &Json) -> Json {
        let anchor = self.grid.project(object.point(["x", "y"]));
        let rotation = object.float_or("rotation", 0.0);
        let transform = &mut components["transform"];
        transform["position"] = vec2(add(add(self.grid.origin(), anchor), rotate(center, rotation)));
        let rotation = rotation + transform.float_or("rotation", 0.0);
        if rotation != 0.0 || transform.has("rotation") {
            transform["rotation"] = rounded(rotation);
        }
        components
    }

    fn shape_object(&mut self, object: &Json) -> ImportResult<ObjectContent> {
        let shape = ObjectShape::of(object);
        let center = self.grid.project(shape.center());
        let mut points: Vec<_> =
            shape.outline().into_iter().map(|point| subtract(self.grid.project(point), center)).collect();
        let is_closed = !matches!(shape, ObjectShape::Point | ObjectShape::Polyline(_));
        // The isometric projection skews a shape, so there it needs a polygon.
        let mut collider =
            if self.grid.orientation == MapOrientation::Isometric { None } else { shape.primitive_collider() };
        if collider.is_none() {
            self.assets.budget.values.spend(points.len() as u64)?;
            if is_closed {
                collider = polygon_collider(points.clone());
            }
        }
        let mut components = json!({ "transform": {} });
        if let Some(collider) = collider {
            components["collider"] = collider;
            components["collider"]["sensor"] = true.into();
        } else if let Some(&first) = points.first() {
            if is_closed {
                self.note("object", object, "it comes in as a line, because no collider can have its outline");
                points.push(first);
            }
            components[ClassTable::line_component(self.assets.import)] = json!({ "points": vec2_list(&points) });
        }
        Ok(ObjectContent { center, components })
    }

    fn text_object(&mut self, object: &Json, mut style: LayerStyle) -> ObjectContent {
        let source = &object["text"];
        let [width, height] = object.point(["width", "height"]);
        let effects = ["bold", "italic", "underline", "strikeout"];
        if source.has("fontfamily") || effects.iter().any(|effect| source.flag(effect, false)) {
            self.note_on_map("text is set in the built-in font, without bold, italics or lines");
        }
        let (align, x_fraction) = alignment(source.text("halign"), ["left", "center", "right"]);
        let (valign, y_fraction) = alignment(source.text("valign"), ["top", "center", "bottom"]);
        let size = rounded(source.float_or("pixelsize", 16.0).clamp(1.0, 1024.0));
        let mut text =
            json!({ "text": source.text("text").replace('{', "{{"), "size": size, "align": align, "valign": valign });
        if source.flag("wrap", false) {
            text["width"] = rounded(width.max(0.0));
        }
        style.color = style.color.multiply(as_color(&source["color"]).unwrap_or(ImportColor::BLACK));
        let components = json!({ "transform": {}, "text": style.apply(text, self.draw_layer) });
        ObjectContent { center: [width * x_fraction, height * y_fraction], components }
    }
}

/// The side with this `name`, or else the first side, and its position as a fraction of the box.
fn alignment(name: &str, sides: [&'static str; 3]) -> (&'static str, f64) {
    sides.into_iter().zip([0.0, 0.5, 1.0]).find(|(side, _)| *side == name).unwrap_or((sides[0], 0.0))
}
