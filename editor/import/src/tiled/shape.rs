//! The geometry of objects, on maps and on tiles alike.

use std::f64::consts::TAU;

use serde_json::{Value as Json, json};

use super::source::TiledAttributes;
use crate::common::json::{JsonExt, rounded, vec2, vec2_list};
use crate::common::math::{Point, add, subtract};

/// The limits of a collider.
const MAX_POINTS: usize = 2048;
const MAX_EXTENT: f64 = 1e6;
const MIN_EXTENT: f64 = 0.01;

const CIRCLE_SEGMENTS: u32 = 16;

/// A shape relative to its object's position, before the object's rotation.
pub enum ObjectShape {
    Point,
    Rectangle(Point),
    Ellipse(Point),
    Capsule(Point),
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
}

impl ObjectShape {
    pub fn of(object: &Json) -> Self {
        let points = |key| object.list(key).iter().map(|point| point.point(["x", "y"])).collect();
        let size = object.point(["width", "height"]).map(|side| side.clamp(0.0, MAX_EXTENT));
        match size {
            _ if object.has("polygon") => Self::Polygon(points("polygon")),
            _ if object.has("polyline") => Self::Polyline(points("polyline")),
            _ if object.flag("point", false) || size == [0.0; 2] => Self::Point,
            [width, height] if width.min(height) < MIN_EXTENT => Self::Polyline(vec![[0.0; 2], size]),
            _ if object.flag("ellipse", false) => Self::Ellipse(size),
            _ if object.flag("capsule", false) => Self::Capsule(size),
            _ => Self::Rectangle(size),
        }
    }

    pub fn center(&self) -> Point {
        match self {
            Self::Rectangle(size) | Self::Ellipse(size) | Self::Capsule(size) => size.map(|side| side / 2.0),
            _ => [0.0; 2],
        }
    }

    pub fn outline(&self) -> Vec<Point> {
        match *self {
            Self::Point => Vec::new(),
            Self::Rectangle([width, height]) => vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]],
            Self::Ellipse(size) => rounded_box(size, self.center()),
            Self::Capsule(size) => rounded_box(size, [size[0].min(size[1]) / 2.0; 2]),
            Self::Polygon(ref points) | Self::Polyline(ref points) => points.clone(),
        }
    }

    /// A box, capsule or circle `collider` around the shape's centre, if one of those fits exactly.
    pub fn primitive_collider(&self) -> Option<Json> {
        match *self {
            Self::Rectangle(size) => Some(json!({ "size": vec2(size) })),
            Self::Capsule(size) => Some(json!({ "shape": "capsule", "size": vec2(size) })),
            Self::Ellipse([width, height]) if width == height => {
                Some(json!({ "shape": "circle", "radius": rounded((width / 2.0).max(MIN_EXTENT)) }))
            }
            _ => None,
        }
    }
}

/// A box whose corners are quarters of an ellipse.
fn rounded_box(size: Point, radii: Point) -> Vec<Point> {
    let steps = CIRCLE_SEGMENTS / 4;
    let corner = |(quarter, sides): (u32, [bool; 2])| {
        let center = [0, 1].map(|axis| if sides[axis] { size[axis] - radii[axis] } else { radii[axis] });
        (0..=steps).map(move |step| {
            let (sine, cosine) = (f64::from(quarter * steps + step) * TAU / f64::from(CIRCLE_SEGMENTS)).sin_cos();
            add(center, [cosine * radii[0], sine * radii[1]])
        })
    };
    (0..).zip([[true, true], [false, true], [false, false], [true, false]]).flat_map(corner).collect()
}

/// A polygon `collider`, if the points form a simple polygon.
pub fn polygon_collider(points: Vec<Point>) -> Option<Json> {
    Some(json!({ "shape": "polygon", "points": vec2_list(&simple_polygon(points)?) }))
}

/// Tiled measures both isometric axes in pixels, such that a cell's height is one cell along either axis.
pub fn project_isometric([x, y]: Point, [width, height]: Point) -> Point {
    [(x - y) * width / height / 2.0, (x + y) / 2.0]
}

/// An outline without its collinear points, if it encloses an area, does not cross itself and fits a collider's limits.
pub fn simple_polygon(mut points: Vec<Point>) -> Option<Vec<Point>> {
    if points.len() > MAX_POINTS || points.iter().flatten().any(|coordinate| coordinate.abs() > MAX_EXTENT) {
        return None;
    }
    let at = |points: &[Point], index: usize| points[index % points.len()];
    let is_collinear = |points: &[Point], index| {
        cross([at(points, index), at(points, index + 1)], at(points, index + 2)).abs() < MIN_EXTENT
    };
    while let Some(index) = (0..points.len()).find(|&index| is_collinear(&points, index)) {
        points.remove((index + 1) % points.len());
    }
    let edge = |index| [at(&points, index), at(&points, index + 1)];
    let count = points.len();
    let intersects_another = |first| {
        (first + 2..count - usize::from(first == 0)).any(|second| segments_intersect(edge(first), edge(second)))
    };
    (count >= 3 && !(0..count).any(intersects_another)).then_some(points)
}

/// A cross product, whose sign says on which side of the line the point lies.
fn cross([from, to]: [Point; 2], point: Point) -> f64 {
    let line = subtract(to, from);
    let offset = subtract(point, from);
    line[0] * offset[1] - line[1] * offset[0]
}

fn segments_intersect(first: [Point; 2], second: [Point; 2]) -> bool {
    let reaches = |first: [Point; 2], second: [Point; 2]| {
        let overlaps = |axis: usize| first[0][axis].max(first[1][axis]) >= second[0][axis].min(second[1][axis]);
        overlaps(0) && overlaps(1) && cross(first, second[0]) * cross(first, second[1]) <= 0.0
    };
    reaches(first, second) && reaches(second, first)
}
