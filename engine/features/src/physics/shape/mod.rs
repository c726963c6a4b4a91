//! Geometry on Rapier's shapes: casts, contacts, depths and polygons. Nothing here knows an entity.

mod depth;
mod planes;
mod polygon;
mod posed;

use glam::Vec2;
use rapier2d::parry::shape::Shape as RawShape;
use rapier2d::prelude::Pose;
use weft_data::components::Transform;
use weft_data::draw::Rect;

pub(crate) use self::depth::{MAX_DEPTH, MAX_INSET, max_depth, safe_travel, shrunken_core, time_of_impact};
pub(crate) use self::planes::{Plane, solve_planes};
pub(crate) use self::polygon::{
    MAX_EXTENT, MAX_POLYGON_POINTS, MIN_EXTENT, convex_pieces, has_area, hull_of, triangulate,
};
pub(crate) use self::posed::{PosedShape, ShapeContact, snap_normal};

/// The gap that a character keeps from walls. Its shape is shrunk by as much, so that it appears to touch them.
pub(crate) const SKIN: f32 = 0.1;
/// Pads bounding boxes against rounding. It is less than [`SKIN`].
pub(crate) const BOX_MARGIN: f32 = 0.01;

pub(crate) fn pose_of(transform: &Transform) -> Pose {
    Pose::new(transform.position, transform.rotation.to_radians())
}

pub(crate) fn shifted_pose(pose: &Pose, shift: Vec2) -> Pose {
    Pose { translation: pose.translation + shift, ..*pose }
}

/// The bounds of all that a box passes over on its way.
pub(crate) fn swept(bounds: Rect, motion: Vec2) -> Rect {
    bounds.union(bounds.shifted(motion)).grown(Vec2::splat(BOX_MARGIN))
}

/// The ends and the outward normal of each side of a box or a convex polygon, in its own frame.
pub(crate) fn sides(shape: &dyn RawShape) -> impl Iterator<Item = ([Vec2; 2], Vec2)> {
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
            .map(|(index, normal)| ([points[index], points[(index + 1) % points.len()]], *normal))
    }))
}
