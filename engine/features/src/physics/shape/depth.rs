//! How deep a shape may be in a wall, and its core, which stays clear of that wall.

use glam::Vec2;
use rapier2d::parry::query::sweep_toi::{Sweep, ToiProxy, sweep_time_of_impact};
use rapier2d::parry::shape::{Shape as RawShape, TypedShape};
use rapier2d::prelude::SharedShape;

use super::sides;

/// How deep a body may ever be in a wall. A body of under 8 px may be less deep.
pub(in crate::physics) const MAX_DEPTH: f32 = 1.0;
/// How far a [`core`] is drawn in, at most.
pub(in crate::physics) const MAX_INSET: f32 = INSET_PER_DEPTH * MAX_DEPTH;
const INSET_PER_DEPTH: f32 = 1.25;

/// How far a shape can go in one step and be sure not to come halfway into anything.
pub(in crate::physics) fn safe_travel(shape: &dyn RawShape) -> f32 {
    shape.ccd_thickness() / 2.0
}

/// How deep a shape may be in a wall.
pub(in crate::physics) fn max_depth(shape: &dyn RawShape) -> f32 {
    (shape.ccd_thickness() / 4.0).min(MAX_DEPTH)
}

/// A shape drawn in by more than its [`max_depth`]. It is clear of the walls that the shape rests on, so a cast of
/// it finds every wall ahead, and no seam.
pub(in crate::physics) fn core(shape: &dyn RawShape) -> SharedShape {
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
pub(in crate::physics) fn time_of_impact(one: (&dyn RawShape, &Sweep), other: (&dyn RawShape, &Sweep)) -> Option<f32> {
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
