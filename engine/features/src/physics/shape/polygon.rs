//! Validates polygons, and splits them into triangles or convex pieces.

use glam::Vec2;
use rapier2d::parry::shape::TriMesh;
use rapier2d::prelude::SharedShape;

pub(crate) const MIN_EXTENT: f32 = 1e-3;
pub(crate) const MAX_EXTENT: f32 = 1e7;
/// Checking that an outline does not cross itself takes quadratic time.
pub(crate) const MAX_POLYGON_POINTS: usize = 2048;

/// Splits a polygon into convex shapes. Empty unless the points outline a simple polygon with some area.
pub(crate) fn convex_pieces(points: &[Vec2]) -> Vec<SharedShape> {
    let Some(mesh) = mesh(points) else { return Vec::new() };
    let pieces = rapier2d::parry::transformation::hertel_mehlhorn(mesh.vertices(), mesh.indices());
    pieces.into_iter().filter_map(SharedShape::convex_polyline).collect()
}

/// The corners of the smallest convex polygon around `points`, which must not all lie on one line.
pub(crate) fn hull_of(points: &[Vec2]) -> Vec<Vec2> {
    rapier2d::parry::transformation::convex_hull(points)
}

/// Whether the points do not all lie on one line.
pub(crate) fn has_area(points: &[Vec2]) -> bool {
    let spans = |pair: &[Vec2]| (pair[0] - points[0]).perp_dot(pair[1] - points[0]).abs() >= MIN_EXTENT;
    points.iter().all(|point| point.is_finite()) && points.windows(2).any(spans)
}

/// Splits a polygon of either winding into triangles. `None` unless it is simple and has some area.
pub(crate) fn triangulate(points: &[Vec2]) -> Option<Vec<[Vec2; 3]>> {
    Some(mesh(points)?.triangles().map(|triangle| [triangle.a, triangle.b, triangle.c]).collect())
}

fn mesh(points: &[Vec2]) -> Option<TriMesh> {
    let mut points = points.to_vec();
    if points.len() > MAX_POLYGON_POINTS
        || points.iter().any(|point| !point.is_finite() || point.abs().max_element() > MAX_EXTENT)
    {
        return None;
    }
    let is_straight = |points: &[Vec2], index: usize| {
        let [before, point, after] = [points.len() - 1, 0, 1].map(|step| points[(index + step) % points.len()]);
        (point - before).perp_dot(after - point).abs() < MIN_EXTENT
    };
    while let Some(index) = (0..points.len()).find(|&index| is_straight(&points, index)) {
        points.remove(index);
    }
    let edges: Vec<_> = points.iter().copied().zip(points.iter().copied().cycle().skip(1)).collect();
    let separates = |(from, to): (Vec2, Vec2), (one, other): (Vec2, Vec2)| {
        (to - from).perp_dot(one - from) * (to - from).perp_dot(other - from) < 0.0
    };
    if points.len() < 3
        || edges.iter().any(|&edge| edges.iter().any(|&other| separates(edge, other) && separates(other, edge)))
    {
        return None;
    }
    if edges.iter().map(|(from, to)| (from - points[0]).perp_dot(to - points[0])).sum::<f32>() < 0.0 {
        points.reverse();
    }
    TriMesh::from_polygon(points)
}
