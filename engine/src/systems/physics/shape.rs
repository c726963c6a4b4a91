//! Builds Rapier's shapes, and asks it how two of them lie. Degenerate input gives no shape, never a panic.

use glam::Vec2;
use rapier2d::parry::query::sweep_toi::{Sweep, ToiProxy, sweep_time_of_impact};
use rapier2d::parry::query::{
    self, ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, ShapeCastOptions,
};
use rapier2d::parry::shape::{Shape as RawShape, TriMesh, TypedShape};
use rapier2d::prelude::{Pose, Ray, SharedShape};

use super::{Collider, Shape};
use crate::draw::Rect;
use crate::sim::Transform;

const SMALLEST_EXTENT: f32 = 1e-3;
const LARGEST_EXTENT: f32 = 1e7;
/// Checking that an outline does not cross itself takes quadratic time.
pub(super) const MOST_POINTS: usize = 2048;
/// How deep a body may ever be in a wall. A body of under 8 px may be less deep.
pub(super) const MAX_DEPTH: f32 = 1.0;
/// How far a [`core`] is drawn in, at most.
pub(super) const MAX_INSET: f32 = INSET_PER_DEPTH * MAX_DEPTH;
const INSET_PER_DEPTH: f32 = 1.25;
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

/// How far a shape can go in one step and be sure not to come halfway into anything.
pub(super) fn safe_travel(shape: &dyn RawShape) -> f32 {
    shape.ccd_thickness() / 2.0
}

/// How deep a shape may be in a wall.
pub(super) fn max_depth(shape: &dyn RawShape) -> f32 {
    (shape.ccd_thickness() / 4.0).min(MAX_DEPTH)
}

/// A shape drawn in by more than its [`max_depth`]. It is clear of the walls that the shape rests on, so a cast of
/// it finds every wall ahead, and no seam.
pub(super) fn core(shape: &dyn RawShape) -> SharedShape {
    let inset = INSET_PER_DEPTH * max_depth(shape);
    let drawn_in = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Some(SharedShape::ball(ball.radius - inset)),
        TypedShape::Cuboid(cuboid) => {
            Some(SharedShape::cuboid(cuboid.half_extents.x - inset, cuboid.half_extents.y - inset))
        }
        TypedShape::Capsule(capsule) => {
            Some(SharedShape::capsule(capsule.segment.a, capsule.segment.b, capsule.radius - inset))
        }
        TypedShape::ConvexPolygon(polygon) => {
            let center = polygon.points().iter().sum::<Vec2>() / polygon.points().len() as f32;
            let nearest =
                sides(shape).map(|([corner, _], normal)| (corner - center).dot(normal)).fold(f32::MAX, f32::min);
            let factor = (1.0 - inset / nearest).max(0.1);
            SharedShape::convex_polyline(polygon.points().iter().map(|point| center.lerp(*point, factor)).collect())
        }
        TypedShape::Compound(compound) => {
            Some(SharedShape::compound(compound.shapes().iter().map(|(pose, piece)| (*pose, core(&**piece))).collect()))
        }
        _ => None,
    };
    drawn_in.unwrap_or_else(|| SharedShape(shape.clone_dyn().into()))
}

/// The part of two sweeps after which the [`core`] of the first shape meets the second. If the core is in that from
/// the start, its middle is swept instead.
pub(super) fn time_of_impact(one: (&dyn RawShape, &Sweep), other: (&dyn RawShape, &Sweep)) -> Option<f32> {
    // The search stops this far short, which must be less than a core's room.
    let (slop, core) = (max_depth(one.0) / 20.0, core(one.0));
    let mut first = None::<f32>;
    for piece in convex_parts(&*core) {
        for target in convex_parts(other.0).filter_map(ToiProxy::from_shape) {
            let limit = first.unwrap_or(1.0);
            let sweep = |own: ToiProxy<'_>| sweep_time_of_impact(&target, other.1, &own, one.1, limit, slop).fraction;
            let time = match ToiProxy::from_shape(piece).map(sweep) {
                Some(time) if time > 0.0 => time,
                _ => sweep(ToiProxy::point(piece.mass_properties(1.0).local_com, piece.ccd_thickness() / 4.0)),
            };
            if 0.0 < time && time < limit {
                first = Some(time);
            }
        }
    }
    first
}

/// The pieces of a compound, which all have its pose, or else the shape itself.
fn convex_parts(shape: &dyn RawShape) -> impl Iterator<Item = &dyn RawShape> {
    let pieces = shape.as_compound().into_iter().flat_map(|compound| compound.shapes()).map(|(_, piece)| &**piece);
    pieces.chain(shape.as_compound().is_none().then_some(shape))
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

/// Where two shapes are nearest.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// Negative where they overlap.
    pub gap: f32,
    /// Points at the first shape.
    pub normal: Vec2,
    /// The middle of the contact, on each shape.
    pub points: [Vec2; 2],
}

impl Contact {
    /// One for a manifold, from the gap and the two points of each of its contacts.
    pub fn merged(normal: Vec2, points: impl Iterator<Item = (f32, Vec2, Vec2)> + Clone) -> Option<Self> {
        /// A point that is this much farther than the nearest is the raised end of a tilted side.
        const TILT: f32 = 0.5;
        let gap = points.clone().map(|(gap, ..)| gap).reduce(f32::min)?;
        let near = points.filter(|point| point.0 <= gap + TILT).map(|(_, one, other)| [one, other]);
        let points = near.reduce(|one, other| [one[0].midpoint(other[0]), one[1].midpoint(other[1])])?;
        Some(Self { gap, normal, points })
    }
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

    /// As [`Placed::gap_to`], but with its points, and once for each convex piece of a concave shape.
    pub fn contacts(self, other: Self, reach: f32) -> impl Iterator<Item = Contact> {
        let mut manifolds = Vec::<ContactManifold<(), ()>>::new();
        let relative = self.pose.inv_mul(&other.pose);
        // Rapier supports every pair of our shapes.
        _ = DefaultQueryDispatcher.contact_manifolds(
            &relative,
            self.shape,
            other.shape,
            reach,
            &mut manifolds,
            &mut None,
        );
        manifolds.into_iter().filter_map(move |manifold| {
            // The pieces of a compound all have its pose.
            let points = manifold.points.iter().filter(|point| point.dist <= reach);
            let points = points.map(|point| (point.dist, self.pose * point.local_p1, other.pose * point.local_p2));
            Contact::merged(straightened(-(self.pose.rotation * manifold.local_n1)), points)
        })
    }

    pub fn overlaps(self, other: Self) -> bool {
        query::intersection_test(&self.pose, self.shape, &other.pose, other.shape).is_ok_and(|hit| hit.intersecting)
    }

    /// Zero inside.
    pub fn distance_to(self, point: Vec2) -> f32 {
        self.shape.distance_to_point(&self.pose, point, true)
    }

    /// The distance and the normal at which a ray enters; zero if it starts inside.
    pub fn cast_ray(self, from: Vec2, direction: Vec2, length: f32) -> Option<(f32, Vec2)> {
        let hit = self.shape.cast_ray_and_get_normal(&self.pose, &Ray::new(from, direction), length, true)?;
        Some((hit.time_of_impact, hit.normal))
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
pub(super) fn straightened(normal: Vec2) -> Vec2 {
    const NOISE: f32 = 2e-3;
    Vec2::select(normal.abs().cmplt(Vec2::splat(NOISE)), Vec2::ZERO, normal).normalize_or_zero()
}
