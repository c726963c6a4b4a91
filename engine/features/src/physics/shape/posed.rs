//! A shape with a pose, and Rapier's queries between two such shapes.

use glam::Vec2;
use rapier2d::parry::query;
use rapier2d::parry::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, ShapeCastOptions};
use rapier2d::parry::shape::Shape as RawShape;
use rapier2d::prelude::{Pose, Ray};
use weft_data::draw::Rect;

use super::shifted_pose;

/// Where two shapes are nearest.
#[derive(Clone, Copy)]
pub(crate) struct ShapeContact {
    /// Negative where they overlap.
    pub gap: f32,
    /// Points at the first shape.
    pub normal: Vec2,
    /// The middle of the contact, on each shape.
    pub points: [Vec2; 2],
}

impl ShapeContact {
    /// Merges the contacts of a manifold, each given as its gap and its two points.
    pub fn merged(normal: Vec2, points: impl Iterator<Item = (f32, Vec2, Vec2)> + Clone) -> Option<Self> {
        /// A point that is this much farther than the nearest is the raised end of a tilted side.
        const TILT: f32 = 0.5;
        let gap = points.clone().map(|(gap, ..)| gap).reduce(f32::min)?;
        let near = points.filter(|point| point.0 <= gap + TILT).map(|(_, one, other)| [one, other]);
        let points = near.reduce(|one, other| [one[0].midpoint(other[0]), one[1].midpoint(other[1])])?;
        Some(Self { gap, normal, points })
    }
}

/// A shape at a pose in the world.
#[derive(Clone, Copy)]
pub(crate) struct PosedShape<'a> {
    pub shape: &'a dyn RawShape,
    pub pose: Pose,
}

impl<'a> PosedShape<'a> {
    pub fn of(collider: &'a rapier2d::prelude::Collider) -> Self {
        Self { shape: collider.shape(), pose: *collider.position() }
    }

    pub fn shifted(self, shift: Vec2) -> Self {
        Self { pose: shifted_pose(&self.pose, shift), ..self }
    }

    pub fn bounds(self) -> Rect {
        let bounds = self.shape.compute_aabb(&self.pose);
        Rect { min: bounds.mins, max: bounds.maxs }
    }

    /// The distance to `other`, negative in an overlap, and the normal that points at `self`. `None` beyond `reach`.
    pub fn gap_to(self, other: Self, reach: f32) -> Option<(f32, Vec2)> {
        let contact = query::contact(&self.pose, self.shape, &other.pose, other.shape, reach).ok()??;
        Some((contact.dist, snap_normal(-contact.normal1)))
    }

    /// Like [`PosedShape::gap_to`], with contact points, and once for each convex piece of a concave shape.
    pub fn contacts(self, other: Self, reach: f32) -> impl Iterator<Item = ShapeContact> {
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
            ShapeContact::merged(snap_normal(-(self.pose.rotation * manifold.local_n1)), points)
        })
    }

    pub fn overlaps(self, other: Self) -> bool {
        query::intersection_test(&self.pose, self.shape, &other.pose, other.shape).is_ok_and(|hit| hit.intersecting)
    }

    /// The distance to a point, which is zero inside the shape.
    pub fn distance_to(self, point: Vec2) -> f32 {
        self.shape.distance_to_point(&self.pose, point, true)
    }

    /// The distance and the normal at which a ray enters; zero if it starts inside.
    pub fn cast_ray(self, from: Vec2, direction: Vec2, length: f32) -> Option<(f32, Vec2)> {
        let hit = self.shape.cast_ray_and_get_normal(&self.pose, &Ray::new(from, direction), length, true)?;
        Some((hit.time_of_impact, hit.normal))
    }

    /// The fraction of `motion` after which `self` hits `other`, and the normal that points at `self`. Shapes that
    /// overlap from the start do not hit.
    pub fn cast(self, motion: Vec2, other: Self) -> Option<(f32, Vec2)> {
        let options = ShapeCastOptions {
            max_time_of_impact: 1.0,
            target_distance: 0.0,
            stop_at_penetration: true,
            compute_impact_geometry_on_penetration: false,
        };
        let hit = query::cast_shapes(&self.pose, motion, self.shape, &other.pose, Vec2::ZERO, other.shape, options)
            .ok()??;
        let normal = snap_normal(-(self.pose.rotation * hit.normal1));
        (hit.time_of_impact > 0.0 && normal.dot(motion) < 0.0).then_some((hit.time_of_impact, normal))
    }
}

/// Snaps a nearly axis-aligned normal to its axis. Noise from the iterative queries would make a character creep along
/// flat ground.
pub(crate) fn snap_normal(normal: Vec2) -> Vec2 {
    const NOISE: f32 = 2e-3;
    Vec2::select(normal.abs().cmplt(Vec2::splat(NOISE)), Vec2::ZERO, normal).normalize_or_zero()
}
