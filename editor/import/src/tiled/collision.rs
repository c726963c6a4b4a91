//! The shapes drawn on a tile, as its collision.

use serde_json::{Value as Json, json};

use super::grid::isometric;
use super::shape::{Shape, add, points_to_json, rotate, simple_polygon};
use super::source::{Fields, Point, vector};

/// The outline of each shape from the tile's top left corner, or `None` for one that encloses nothing.
pub(super) fn outlines(tileset: &Json, tile: &Json, size: Point) -> Vec<Option<Vec<Point>>> {
    let cell = tileset["grid"].point(["width", "height"]).map(|side| side.max(1.0));
    let is_isometric = tileset["grid"].text("orientation") == "isometric";
    let project = |point| if is_isometric { isometric(point, cell) } else { point };
    let origin = if is_isometric { [cell[0] / 2.0, size[1] - cell[1]] } else { [0.0; 2] };
    let outline = |object: &Json| {
        let position = add(origin, project(object.point(["x", "y"])));
        let place = |point| add(position, rotate(project(point), object.number("rotation", 0.0)));
        match Shape::of(object) {
            Shape::Polyline(points) if points.first() != points.last() => None,
            shape => simple_polygon(shape.outline().into_iter().map(place).collect()),
        }
    };
    tile["objectgroup"].list("objects").iter().map(outline).collect()
}

/// Writes `collision` and `polygons` of a tileset's tile.
pub(super) fn describe(entry: &mut Json, polygons: &[Vec<Point>], size: Point, is_one_way: bool) {
    let corners = Shape::Rectangle(size).outline();
    let fills_tile = |polygon: &Vec<Point>| {
        let has = |corner: &Point| polygon.iter().any(|point| vector(*point) == vector(*corner));
        polygon.len() == 4 && corners.iter().all(has)
    };
    match polygons {
        [] => {}
        _ if is_one_way => entry["collision"] = json!("one_way"),
        [polygon] if fills_tile(polygon) => entry["collision"] = json!("solid"),
        _ => {
            entry["collision"] = json!("polygon");
            entry["polygons"] = polygons.iter().map(|polygon| points_to_json(polygon)).collect();
        }
    }
}
