//! Asks where things are. The answers are as of the last physics step.

use glam::Vec2;
use rapier2d::parry::shape::{Ball, Cuboid};
use rapier2d::prelude::{Pose, Ray};

use super::shape::Placed;
use super::space::Space;
use crate::draw::Rect;
use crate::ecs::World;
use crate::schema::Entity;
use crate::sim::Context;

/// Where a ray met a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The collider's entity.
    pub entity: Entity,
    /// In the world.
    pub point: Vec2,
    /// Points out of the collider.
    pub normal: Vec2,
    /// From the ray's start.
    pub distance: f32,
}

impl Space {
    /// Colliders that hold the ray's start are passed over, so that a ray from an entity's centre leaves it.
    pub(crate) fn raycast(&self, world: &World, from: Vec2, to: Vec2, tag: Option<&str>) -> Option<RayHit> {
        let (direction, length) = ((to - from).try_normalize()?, from.distance(to));
        let queries = self.rapier.query_pipeline();
        let ray = Ray::new(from, direction);
        let of_dart = |index| {
            let Placed { shape, pose } = self.placed(self.colliders.get(index)?);
            Some((index, shape.cast_ray_and_get_normal(&pose, &ray, length, true)?))
        };
        let of_darts = tag.into_iter().flat_map(|_| self.darts.near(Rect::around([from, to]))).filter_map(of_dart);
        let in_tree =
            queries.intersect_ray(ray, length, true).map(|(_, collider, hit)| (collider.user_data as u32, hit));
        let hits = in_tree.chain(of_darts).filter_map(|(index, hit)| {
            let proxy = self.colliders.get(index)?;
            let counts = world.contains(proxy.entity)
                && tag.map_or(!proxy.collider.sensor, |tag| world.has_tag(proxy.entity, tag));
            let distance = hit.time_of_impact;
            (counts && distance > 0.0).then_some(RayHit {
                entity: proxy.entity,
                point: from + direction * distance,
                normal: hit.normal,
                distance,
            })
        });
        hits.min_by(|one, other| one.distance.total_cmp(&other.distance).then(one.entity.cmp(&other.entity)))
    }

    pub(crate) fn in_box(&self, world: &World, area: Rect) -> Vec<Entity> {
        self.overlapping(
            world,
            Placed { shape: &Cuboid::new(area.size().abs() / 2.0), pose: Pose::new(area.center(), 0.0) },
        )
    }

    pub(crate) fn in_circle(&self, world: &World, center: Vec2, radius: f32) -> Vec<Entity> {
        self.overlapping(world, Placed { shape: &Ball::new(radius.abs()), pose: Pose::new(center, 0.0) })
    }

    fn overlapping(&self, world: &World, area: Placed<'_>) -> Vec<Entity> {
        let near = self.colliders_near(area.bounds()).into_iter().filter(|proxy| world.contains(proxy.entity));
        near.filter(|proxy| area.gap_to(self.placed(proxy), 0.0).is_some()).map(|proxy| proxy.entity).collect()
    }

    fn free_part(&self, entity: Entity, motion: Vec2) -> Option<f32> {
        /// The cast starts this far back, since one that starts in contact finds nothing.
        const RUN_UP: f32 = 0.5;
        let own = self.proxy_of(entity)?;
        let back = motion.try_normalize()? * RUN_UP;
        let start = self.placed(own).shifted(-back);
        let near = self.colliders_near(start.bounds().union(self.placed(own).shifted(motion).bounds()));
        let solid = near.into_iter().filter(|other| !other.collider.sensor && self.can_meet(own, other));
        let part = solid
            .filter_map(|other| start.cast(motion + back, self.placed(other)))
            .map(|(part, _)| part)
            .reduce(f32::min)?;
        Some(((part * (motion + back).length() - RUN_UP) / motion.length()).max(0.0))
    }
}

impl Context<'_> {
    /// The first solid collider between two points or, given a tag, the first collider of any kind that has it.
    pub fn raycast(&self, from: Vec2, to: Vec2, tag: Option<&str>) -> Option<RayHit> {
        self.resources().get::<Space>()?.raycast(self.world, from, to, tag)
    }

    /// The entities whose colliders overlap a box, by ascending index.
    pub fn in_box(&self, area: Rect) -> Vec<Entity> {
        self.resources().get::<Space>().map(|space| space.in_box(self.world, area)).unwrap_or_default()
    }

    /// The entities whose colliders overlap a circle, by ascending index.
    pub fn in_circle(&self, center: Vec2, radius: f32) -> Vec<Entity> {
        self.resources().get::<Space>().map(|space| space.in_circle(self.world, center, radius)).unwrap_or_default()
    }

    /// The part of `motion` after which the entity's collider meets something solid, if it does.
    pub(crate) fn blocked_after(&self, entity: Entity, motion: Vec2) -> Option<f32> {
        self.resources().get::<Space>()?.free_part(entity, motion)
    }
}
