//! How deep a shape may be in a wall, and the shape's core: a smaller copy that stays clear of that wall. A cast
//! ignores a wall that it starts in, so resting bodies are cast by their cores.

use glam::Vec2;
use rapier2d::parry::query::sweep_toi::{Sweep, ToiProxy, sweep_time_of_impact};
use rapier2d::parry::shape::{Shape as RawShape, TypedShape};
use rapier2d::prelude::SharedShape;

use super::sides;

/// The greatest depth of any body in a wall. The limit is lower for a body of under 8 px.
pub(crate) const MAX_DEPTH: f32 = 1.0;
/// The most by which a [`shrunken_core`] is smaller on each side.
pub(crate) const MAX_INSET: f32 = INSET_PER_DEPTH * MAX_DEPTH;
const INSET_PER_DEPTH: f32 = 1.25;

/// How far a shape can move in one step with no risk of getting halfway into anything.
pub(crate) fn safe_travel(shape: &dyn RawShape) -> f32 {
    shape.ccd_thickness() / 2.0
}

/// How deep a shape may be in a wall.
pub(crate) fn max_depth(shape: &dyn RawShape) -> f32 {
    (shape.ccd_thickness() / 4.0).min(MAX_DEPTH)
}

/// A shape shrunk by more than its [`max_depth`]. The core is clear of the walls that the shape rests on, so a cast of
/// it finds every wall ahead, and no seam.
pub(crate) fn shrunken_core(shape: &dyn RawShape) -> SharedShape {
    let inset = INSET_PER_DEPTH * max_depth(shape);
    let shrunken = match shape.as_typed_shape() {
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
        TypedShape::Compound(compound) => Some(SharedShape::compound(
            compound.shapes().iter().map(|(pose, piece)| (*pose, shrunken_core(&**piece))).collect(),
        )),
        _ => None,
    };
    shrunken.unwrap_or_else(|| SharedShape(shape.clone_dyn().into()))
}

/// The fraction of two sweeps after which the [`shrunken_core`] of the first shape meets the second shape. If the core
/// overlaps from the start, its centre is swept instead.
pub(crate) fn time_of_impact(one: (&dyn RawShape, &Sweep), other: (&dyn RawShape, &Sweep)) -> Option<f32> {
    // The search stops this far short of contact, which must be less than the core's clearance.
    let slop = max_depth(one.0) / 20.0;
    let core = shrunken_core(one.0);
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
