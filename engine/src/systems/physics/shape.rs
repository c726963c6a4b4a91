//! Builds Rapier's shapes, and asks it how two of them lie. Degenerate input gives no shape, never a panic.

use glam::Vec2;
use rapier2d::parry::query::{self, ShapeCastOptions};
use rapier2d::parry::shape::{Shape as RawShape, TriMesh};
use rapier2d::prelude::{Pose, SharedShape};

use super::{Collider, Shape};
use crate::draw::Rect;
use crate::sim::Transform;

const SMALLEST_EXTENT: f32 = 1e-3;
const LARGEST_EXTENT: f32 = 1e7;
/// Checking that an outline does not cross itself takes quadratic time.
pub(super) const MOST_POINTS: usize = 2048;

pub(super) fn pose_of(transform: &Transform) -> Pose {
    Pose::new(transform.position, transform.rotation.to_radians())
}

pub(super) fn shifted(pose: &Pose, shift: Vec2) -> Pose {
    Pose { translation: pose.translation + shift, ..*pose }
}

/// The collider's shape at `scale`, drawn in by `inset` on every side.
pub(super) fn build(collider: &Collider, scale: Vec2, inset: f32) -> Option<SharedShape> {
    let shrunk = |half: Vec2| {
        Some((half - inset).max(half / 2.0))
            .filter(|half| half.min_element() >= SMALLEST_EXTENT && half.max_element() <= LARGEST_EXTENT)
    };
    Some(match collider.shape {
        Shape::Box => shrunk(collider.size * scale.abs() / 2.0).map(|half| SharedShape::cuboid(half.x, half.y))?,
        Shape::Circle => SharedShape::ball(shrunk(Vec2::splat(collider.radius * scale.abs().max_element()))?.x),
        Shape::Capsule => match shrunk(collider.size * scale.abs() / 2.0)? {
            half if half.x > half.y => SharedShape::capsule_x(half.x - half.y, half.y),
            half if half.y > half.x => SharedShape::capsule_y(half.y - half.x, half.x),
            half => SharedShape::ball(half.x),
        },
        Shape::Polygon => {
            let bounds = Rect::around(collider.points.iter().map(|point| point * scale));
            let factor = shrunk(bounds.size() / 2.0)? / (bounds.size() / 2.0);
            polygon(
                &collider
                    .points
                    .iter()
                    .map(|point| bounds.center() + (point * scale - bounds.center()) * factor)
                    .collect::<Vec<_>>(),
            )?
        }
    })
}

fn polygon(points: &[Vec2]) -> Option<SharedShape> {
    let mesh = mesh(points)?;
    let pieces = rapier2d::parry::transformation::hertel_mehlhorn(mesh.vertices(), mesh.indices());
    let mut pieces: Vec<_> = pieces.into_iter().filter_map(SharedShape::convex_polyline).collect();
    match pieces.len() {
        0 | 1 => pieces.pop(),
        _ => Some(SharedShape::compound(pieces.into_iter().map(|piece| (Pose::IDENTITY, piece)).collect())),
    }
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

/// A shape somewhere.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub shape: &'a dyn RawShape,
    pub pose: Pose,
}

impl<'a> Placed<'a> {
    pub fn of(collider: &'a rapier2d::prelude::Collider) -> Self {
        Self { shape: collider.shape(), pose: *collider.position() }
    }

    pub fn shifted(self, shift: Vec2) -> Self {
        Self { pose: shifted(&self.pose, shift), ..self }
    }

    pub fn bounds(self) -> Rect {
        let bounds = self.shape.compute_aabb(&self.pose);
        Rect { min: bounds.mins, max: bounds.maxs }
    }

    /// The distance to `other`, negative inside it, and the normal that points at this, if it is within `reach`.
    pub fn gap_to(self, other: Self, reach: f32) -> Option<(f32, Vec2)> {
        let contact = query::contact(&self.pose, self.shape, &other.pose, other.shape, reach).ok()??;
        Some((contact.dist, straightened(-contact.normal1)))
    }

    /// The part of `motion` after which this meets `other`, and the normal that points at this.
    /// Shapes that overlap from the start do not meet.
    pub fn cast(self, motion: Vec2, other: Self) -> Option<(f32, Vec2)> {
        let options = ShapeCastOptions {
            max_time_of_impact: 1.0,
            target_distance: 0.0,
            stop_at_penetration: true,
            compute_impact_geometry_on_penetration: false,
        };
        let hit = query::cast_shapes(&self.pose, motion, self.shape, &other.pose, Vec2::ZERO, other.shape, options)
            .ok()??;
        let normal = straightened(-(self.pose.rotation * hit.normal1));
        (hit.time_of_impact > 0.0 && normal.dot(motion) < 0.0).then_some((hit.time_of_impact, normal))
    }
}

/// The iterative queries leave noise in a normal, which would make a hero creep along flat ground.
fn straightened(normal: Vec2) -> Vec2 {
    const NOISE: f32 = 2e-3;
    Vec2::select(normal.abs().cmplt(Vec2::splat(NOISE)), Vec2::ZERO, normal).normalize_or_zero()
}
