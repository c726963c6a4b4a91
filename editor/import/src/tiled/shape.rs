//! The geometry of objects, on maps and on tiles alike.

use std::f64::consts::TAU;

use serde_json::{Value as Json, json};

use super::source::{Fields, Point, tidy, vector};

/// The limits of a collider.
const MOST_POINTS: usize = 2048;
const LARGEST_EXTENT: f64 = 1e6;
const SMALLEST_EXTENT: f64 = 0.01;

const POINTS_OF_A_CURVE: u32 = 16;

/// From the object's own position, before its rotation.
pub(super) enum Shape {
    Point,
    Rectangle(Point),
    Ellipse(Point),
    Capsule(Point),
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
}

impl Shape {
    pub fn of(object: &Json) -> Self {
        let points = |key| object.list(key).iter().map(|point| point.point(["x", "y"])).collect();
        let size = object.point(["width", "height"]).map(|side| side.clamp(0.0, LARGEST_EXTENT));
        match size {
            _ if object.has("polygon") => Self::Polygon(points("polygon")),
            _ if object.has("polyline") => Self::Polyline(points("polyline")),
            _ if object.flag("point", false) || size == [0.0; 2] => Self::Point,
            [width, height] if width.min(height) < SMALLEST_EXTENT => Self::Polyline(vec![[0.0; 2], size]),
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
            Self::Ellipse(size) => rounded(size, self.center()),
            Self::Capsule(size) => rounded(size, [size[0].min(size[1]) / 2.0; 2]),
            Self::Polygon(ref points) | Self::Polyline(ref points) => points.clone(),
        }
    }

    /// The collider around its centre, if that needs no polygon.
    pub fn plain_collider(&self) -> Option<Json> {
        match *self {
            Self::Rectangle(size) => Some(json!({ "size": vector(size) })),
            Self::Capsule(size) => Some(json!({ "shape": "capsule", "size": vector(size) })),
            Self::Ellipse([width, height]) if width == height => {
                Some(json!({ "shape": "circle", "radius": tidy((width / 2.0).max(SMALLEST_EXTENT)) }))
            }
            _ => None,
        }
    }
}

/// A box whose corners are quarters of an ellipse.
fn rounded(size: Point, radii: Point) -> Vec<Point> {
    let steps = POINTS_OF_A_CURVE / 4;
    let corner = |(quarter, sides): (u32, [bool; 2])| {
        let center = [0, 1].map(|axis| if sides[axis] { size[axis] - radii[axis] } else { radii[axis] });
        (0..=steps).map(move |step| {
            let (sine, cosine) = (f64::from(quarter * steps + step) * TAU / f64::from(POINTS_OF_A_CURVE)).sin_cos();
            add(center, [cosine * radii[0], sine * radii[1]])
        })
    };
    (0..).zip([[true, true], [false, true], [false, false], [true, false]]).flat_map(corner).collect()
}

pub(super) fn add(one: Point, other: Point) -> Point {
    [one[0] + other[0], one[1] + other[1]]
}

pub(super) fn subtract(one: Point, other: Point) -> Point {
    [one[0] - other[0], one[1] - other[1]]
}

pub(super) fn rotate([x, y]: Point, degrees: f64) -> Point {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    [x * cosine - y * sine, x * sine + y * cosine]
}

pub(super) fn points_to_json(points: &[Point]) -> Json {
    points.iter().copied().map(vector).collect()
}

/// The corners of an outline, if a collider can have them: they enclose something, and no edge meets a distant one.
pub(super) fn simple_polygon(mut points: Vec<Point>) -> Option<Vec<Point>> {
    if points.len() > MOST_POINTS || points.iter().flatten().any(|part| part.abs() > LARGEST_EXTENT) {
        return None;
    }
    let at = |points: &[Point], index: usize| points[index % points.len()];
    let is_straight = |points: &[Point], index| {
        turn([at(points, index), at(points, index + 1)], at(points, index + 2)).abs() < SMALLEST_EXTENT
    };
    while let Some(index) = (0..points.len()).find(|&index| is_straight(&points, index)) {
        points.remove((index + 1) % points.len());
    }
    let edge = |index| [at(&points, index), at(&points, index + 1)];
    let count = points.len();
    let meets_another = |one| (one + 2..count - usize::from(one == 0)).any(|other| meet(edge(one), edge(other)));
    (count >= 3 && !(0..count).any(meets_another)).then_some(points)
}

/// Its sign says on which side of the line the point lies.
fn turn([from, to]: [Point; 2], point: Point) -> f64 {
    let (along, across) = (subtract(to, from), subtract(point, from));
    along[0] * across[1] - along[1] * across[0]
}

fn meet(one: [Point; 2], other: [Point; 2]) -> bool {
    let reaches = |one: [Point; 2], other: [Point; 2]| {
        let overlaps = |axis: usize| one[0][axis].max(one[1][axis]) >= other[0][axis].min(other[1][axis]);
        overlaps(0) && overlaps(1) && turn(one, other[0]) * turn(one, other[1]) <= 0.0
    };
    reaches(one, other) && reaches(other, one)
}
