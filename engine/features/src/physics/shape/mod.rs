//! Builds Rapier's shapes. Degenerate input gives no shape, never a panic.

mod depth;
mod placed;

use glam::Vec2;
use rapier2d::parry::shape::{Shape as RawShape, TriMesh};
use rapier2d::prelude::{Pose, SharedShape};

pub(super) use self::depth::{MAX_DEPTH, MAX_INSET, core, max_depth, safe_travel, time_of_impact};
pub(super) use self::placed::{Contact, Placed, straightened};
use weft_data::components::Transform;
use weft_data::draw::Rect;

use super::{Collider, Shape};

const SMALLEST_EXTENT: f32 = 1e-3;
const LARGEST_EXTENT: f32 = 1e7;
/// Checking that an outline does not cross itself takes quadratic time.
pub(super) const MOST_POINTS: usize = 2048;
/// Covers the rounding in boxes, which spare most shapes an exact test. It is below the gap that a character keeps.
pub(super) const BOX_MARGIN: f32 = 0.01;

pub(super) fn pose_of(transform: &Transform) -> Pose {
    Pose::new(transform.position, transform.rotation.to_radians())
}

pub(super) fn shifted(pose: &Pose, shift: Vec2) -> Pose {
    Pose { translation: pose.translation + shift, ..*pose }
}

/// All that a box passes over.
pub(super) fn swept(bounds: Rect, motion: Vec2) -> Rect {
    bounds.union(bounds.shifted(motion)).grown(Vec2::splat(BOX_MARGIN))
}

/// The collider's shape at `scale`, drawn in by `inset` on every side.
pub(super) fn build(collider: &Collider, scale: Vec2, inset: f32) -> Option<SharedShape> {
    let shrunk = |half: Vec2| {
        Some((half - inset).max(half / 2.0))
            .filter(|half| half.min_element() >= SMALLEST_EXTENT && half.max_element() <= LARGEST_EXTENT)
    };
    let fitted = |points: Vec<Vec2>| {
        let bounds = Rect::around(points.iter().map(|point| point * scale));
        let factor = shrunk(bounds.size() / 2.0)? / (bounds.size() / 2.0);
        Some(Vec::from_iter(points.iter().map(|point| bounds.center() + (point * scale - bounds.center()) * factor)))
    };
    let is_uneven = (scale.x.abs() - scale.y.abs()).abs() > 1e-3 * scale.abs().max_element();
    Some(match collider.shape {
        // Rapier has no ellipse.
        Shape::Circle | Shape::Capsule if is_uneven => SharedShape::convex_hull(&fitted(
            collider.outline().iter().map(|point| point - collider.offset).collect(),
        )?)?,
        Shape::Box => shrunk(collider.size * scale.abs() / 2.0).map(|half| SharedShape::cuboid(half.x, half.y))?,
        Shape::Circle => SharedShape::ball(shrunk(Vec2::splat(collider.radius * scale.abs().max_element()))?.x),
        Shape::Capsule => match shrunk(collider.size * scale.abs() / 2.0)? {
            half if half.x > half.y => SharedShape::capsule_x(half.x - half.y, half.y),
            half if half.y > half.x => SharedShape::capsule_y(half.y - half.x, half.x),
            half => SharedShape::ball(half.x),
        },
        Shape::Polygon => match &convex_pieces(&fitted(collider.points.clone())?)[..] {
            [] => return None,
            [piece] => piece.clone(),
            pieces => SharedShape::compound(pieces.iter().map(|piece| (Pose::IDENTITY, piece.clone())).collect()),
        },
    })
}

/// None unless the points outline a simple polygon with some area.
pub(super) fn convex_pieces(points: &[Vec2]) -> Vec<SharedShape> {
    let Some(mesh) = mesh(points) else { return Vec::new() };
    let pieces = rapier2d::parry::transformation::hertel_mehlhorn(mesh.vertices(), mesh.indices());
    pieces.into_iter().filter_map(SharedShape::convex_polyline).collect()
}

/// Whether the points do not all lie on one line.
pub(super) fn has_area(points: &[Vec2]) -> bool {
    let spans = |pair: &[Vec2]| (pair[0] - points[0]).perp_dot(pair[1] - points[0]).abs() >= SMALLEST_EXTENT;
    points.iter().all(|point| point.is_finite()) && points.windows(2).any(spans)
}

/// The ends and the outward normal of each side of a box or a convex polygon, in its own frame.
pub(super) fn sides(shape: &dyn RawShape) -> impl Iterator<Item = ([Vec2; 2], Vec2)> {
    let of_box = shape.as_cuboid().into_iter().flat_map(|cuboid| {
        [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X].map(|normal| {
            ([normal - normal.perp(), normal + normal.perp()].map(|corner| corner * cuboid.half_extents), normal)
        })
    });
    let of_polygon = shape.as_convex_polygon().into_iter();
    of_box.chain(of_polygon.flat_map(|polygon| {
        let points = polygon.points();
        polygon
            .normals()
            .iter()
            .enumerate()
            .map(|(at, normal)| ([points[at], points[(at + 1) % points.len()]], *normal))
    }))
}

/// `None` unless the points outline a simple polygon with some area. Either direction will do.
pub(super) fn triangulate(points: &[Vec2]) -> Option<Vec<[Vec2; 3]>> {
    Some(mesh(points)?.triangles().map(|triangle| [triangle.a, triangle.b, triangle.c]).collect())
}

fn mesh(points: &[Vec2]) -> Option<TriMesh> {
    let mut points = points.to_vec();
    if points.len() > MOST_POINTS
        || points.iter().any(|point| !point.is_finite() || point.abs().max_element() > LARGEST_EXTENT)
    {
        return None;
    }
    let is_straight = |points: &[Vec2], at: usize| {
        let [before, point, after] = [points.len() - 1, 0, 1].map(|step| points[(at + step) % points.len()]);
        (point - before).perp_dot(after - point).abs() < SMALLEST_EXTENT
    };
    while let Some(at) = (0..points.len()).find(|&at| is_straight(&points, at)) {
        points.remove(at);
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
