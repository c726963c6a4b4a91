//! Converts the shapes that are drawn on a tile to the tile's collision.

use serde_json::{Value as Json, json};

use super::tileset::TiledTileset;
use crate::common::json::{JsonExt, vec2, vec2_list};
use crate::common::math::{Point, add, rotate};
use crate::common::names::field_name;
use crate::tiled::properties::{CustomTypes, as_bool, properties_of};
use crate::tiled::shape::{ObjectShape, project_isometric, simple_polygon};
use crate::tiled::source::TiledAttributes;

/// The thickness that a line gets where it is a one-way platform.
const LINE_THICKNESS: f64 = 2.0;

/// Whether the class or a true property says "one way", on the tile or on each of its shapes.
pub(super) fn is_one_way(tile: &Json, custom_types: &CustomTypes) -> bool {
    let says_so = |name: &str| matches!(field_name(name).as_str(), "one_way" | "oneway");
    let is_marked = |owner: &Json, usage| {
        let properties = custom_types.with_defaults(owner.class(), usage, &properties_of(owner));
        says_so(owner.class())
            || properties.iter().any(|property| as_bool(property) == Some(true) && says_so(property.text("name")))
    };
    let shapes = tile["objectgroup"].list("objects");
    !shapes.is_empty() && (is_marked(tile, "tile") || shapes.iter().all(|shape| is_marked(shape, "object")))
}

/// The outline of each shape, relative to the tile's top left corner. `None` for a shape that is no simple polygon.
pub(super) fn outlines(tileset: &TiledTileset, id: u32, is_one_way: bool) -> Vec<Option<Vec<Point>>> {
    let grid = &tileset.source["grid"];
    let cell = grid.point(["width", "height"]).map(|side| side.max(1.0));
    let is_isometric = grid.text("orientation") == "isometric";
    let project = |point| if is_isometric { project_isometric(point, cell) } else { point };
    let origin = if is_isometric { [cell[0] / 2.0, tileset.tile_size(id)[1] - cell[1]] } else { [0.0; 2] };
    let outline = |object: &Json| {
        let position = add(origin, project(object.point(["x", "y"])));
        let transform = |point| add(position, rotate(project(point), object.float_or("rotation", 0.0)));
        match ObjectShape::of(object) {
            ObjectShape::Polyline(points) if points.first() != points.last() => {
                let top: Vec<_> = points.into_iter().map(transform).collect();
                let bottom = top.iter().rev().map(|point| add(*point, [0.0, LINE_THICKNESS]));
                simple_polygon(top.iter().copied().chain(bottom).collect()).filter(|_| is_one_way)
            }
            shape => simple_polygon(shape.outline().into_iter().map(transform).collect()),
        }
    };
    tileset.tile(id)["objectgroup"].list("objects").iter().map(outline).collect()
}

/// Writes `collision` and `polygons` of a tileset's tile.
pub(super) fn describe(entry: &mut Json, polygons: &[Vec<Point>], size: Point, is_one_way: bool) {
    let corners = ObjectShape::Rectangle(size).outline();
    let fills_tile = |polygon: &Vec<Point>| {
        let has = |corner: &Point| polygon.iter().any(|point| vec2(*point) == vec2(*corner));
        polygon.len() == 4 && corners.iter().all(has)
    };
    match polygons {
        [] => {}
        [polygon] if fills_tile(polygon) => entry["collision"] = json!(if is_one_way { "one_way" } else { "solid" }),
        _ => {
            entry["collision"] = json!(if is_one_way { "one_way_polygon" } else { "polygon" });
            entry["polygons"] = polygons.iter().map(|polygon| vec2_list(polygon)).collect();
        }
    }
}
