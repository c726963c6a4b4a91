//! Each object becomes one entity. An area is a sensor, since Tiled does not say what blocks.

use serde_json::{Value as Json, json};

use super::budget::Cost;
use super::classes::Owner;
use super::grid::Orientation;
use super::layer::Style;
use super::map::{MapReader, entity, object_id};
use super::shape::{Shape, add, points_to_json, rotate, simple_polygon, subtract};
use super::source::{Color, Fields, Point, tidy, vector};
use super::template::Object;

/// What an object shows or covers.
pub(super) struct Figure {
    /// From the object's position to the entity's, before the object's rotation.
    pub center: Point,
    pub components: Json,
}

impl MapReader<'_, '_> {
    pub fn objects(&mut self, layer: &Json, parent: &str, style: Style) -> Result<(), String> {
        let mut objects: Vec<_> = layer.list("objects").iter().collect();
        if layer.text("draworder") != "index" {
            // Within a layer, Weft draws in the file's order.
            let height = |object: &Json| self.grid.project(object.point(["x", "y"]))[1];
            objects.sort_by(|one, other| height(one).total_cmp(&height(other)));
        }
        objects.into_iter().try_for_each(|object| {
            let object = self.reader.resolve(self.file, &self.palette, object)?;
            self.object(&object, parent, style.with(&object.fields))
        })
    }

    fn object(&mut self, object: &Object, parent: &str, style: Style) -> Result<(), String> {
        let fields = &object.fields;
        let id = self.ids.claim(&object_id(fields.natural("id")));
        if object.tile.is_none() && fields.natural("gid") != 0 {
            self.note(&format!("`{id}` has no picture, because no tileset has its tile"));
        }
        let figure = match &object.tile {
            Some(tile) => self.tile_object(fields, tile, style)?,
            None if fields["text"].is_object() => self.text(fields, style),
            None => self.area(&Shape::of(fields), &id)?,
        };
        let mut entity = entity(&id, fields, Some(parent));
        entity["components"] = self.placed(figure, fields);
        self.reader.import.count("objects", 1);
        self.add(entity, Owner { kind: "object", class: &object.class, properties: &object.properties })
    }

    fn placed(&self, Figure { center, mut components }: Figure, object: &Json) -> Json {
        let (anchor, rotation) = (self.grid.project(object.point(["x", "y"])), object.number("rotation", 0.0));
        let transform = &mut components["transform"];
        transform["position"] = vector(add(add(self.grid.origin(), anchor), rotate(center, rotation)));
        let rotation = rotation + transform.number("rotation", 0.0);
        if rotation != 0.0 || transform.has("rotation") {
            transform["rotation"] = tidy(rotation);
        }
        components
    }

    fn area(&mut self, shape: &Shape, id: &str) -> Result<Figure, String> {
        let center = self.grid.project(shape.center());
        let mut points: Vec<_> =
            shape.outline().into_iter().map(|point| subtract(self.grid.project(point), center)).collect();
        let plain = shape.plain_collider().filter(|_| self.grid.orientation != Orientation::Isometric);
        self.reader.budget.spend(Cost::Values, if plain.is_some() { 0 } else { points.len() as u64 })?;
        let is_closed = !matches!(shape, Shape::Point | Shape::Polyline(_));
        let mut components = json!({ "transform": {} });
        if let Some(collider) = plain.or_else(|| is_closed.then(|| polygon_collider(points.clone()))?) {
            components["collider"] = collider;
            components["collider"]["sensor"] = true.into();
        } else if let Some(&first) = points.first() {
            if is_closed {
                self.note(&format!("`{id}` comes in as a line, because no collider can have its outline"));
                points.push(first);
            }
            components[self.reader.classes.line_component(self.reader.import)] =
                json!({ "points": points_to_json(&points) });
        }
        Ok(Figure { center, components })
    }

    fn text(&mut self, object: &Json, mut style: Style) -> Figure {
        let (source, [width, height]) = (&object["text"], object.point(["width", "height"]));
        let effects = ["bold", "italic", "underline", "strikeout"];
        if source.has("fontfamily") || effects.iter().any(|effect| source.flag(effect, false)) {
            self.note("text is set in the built-in font, without bold, italics or lines");
        }
        let (align, across) = alignment(source.text("halign"), ["left", "center", "right"]);
        let (valign, down) = alignment(source.text("valign"), ["top", "center", "bottom"]);
        let size = tidy(source.number("pixelsize", 16.0).clamp(1.0, 1024.0));
        let mut text =
            json!({ "text": source.text("text").replace('{', "{{"), "size": size, "align": align, "valign": valign });
        if source.flag("wrap", false) {
            text["width"] = tidy(width.max(0.0));
        }
        style.color = style.color.times(Color::parse(source.text("color")).unwrap_or(Color([0.0, 0.0, 0.0, 1.0])));
        let components = json!({ "transform": {}, "text": style.apply(text, self.depth) });
        Figure { center: [width * across, height * down], components }
    }
}

pub(super) fn polygon_collider(points: Vec<Point>) -> Option<Json> {
    Some(json!({ "shape": "polygon", "points": points_to_json(&simple_polygon(points)?) }))
}

/// The side that is `named`, or else the first, and how far along the box it lies.
fn alignment(named: &str, sides: [&'static str; 3]) -> (&'static str, f64) {
    sides.into_iter().zip([0.0, 0.5, 1.0]).find(|(side, _)| *side == named).unwrap_or((sides[0], 0.0))
}
