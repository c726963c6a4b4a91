//! Asks where things are. The answers are as of the last physics step.

use std::collections::BTreeSet;

use glam::Vec2;
use rapier2d::parry::shape::{Ball, Cuboid};
use rapier2d::prelude::Pose;
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::{RayHit, SpatialIndex};

use super::Part;
use crate::physics::shape::{self, Placed};
use crate::physics::space::{ColliderProxy, Space};

const SHORTEST_STRETCH: f32 = 256.0;

impl SpatialIndex for Space {
    /// Colliders that hold the ray's start are passed over, so that a ray from an entity's centre leaves it.
    fn raycast(&self, world: &World, from: Vec2, to: Vec2, tag: Option<&str>) -> Option<RayHit> {
        let (direction, length) = ((to - from).try_normalize()?, from.distance(to));
        let counts = |part: &Part<'_>| {
            let proxy = part.proxy;
            world.contains(proxy.entity) && tag.map_or(!proxy.collider.sensor, |tag| world.has_tag(proxy.entity, tag))
        };
        // A ray that starts among tiles leaves them all before it can hit any.
        let comes_from_tiles = |point: Vec2| {
            const BACK: f32 = 0.05;
            let (before, mut is_inside) = (point - direction * BACK, false);
            self.tiles.query(&self.colliders, Rect::around([before]), |part| {
                is_inside |= counts(&part) && part.placed.distance_to(before) == 0.0;
            });
            is_inside
        };
        let mut nearest = None::<RayHit>;
        // A long ray is taken in stretches, since the box around all of it holds much that it passes by.
        let (mut start, mut end) = (0.0, SHORTEST_STRETCH);
        while start < length && nearest.is_none_or(|hit| hit.distance > start) {
            let area = Rect::around([start, end.min(length)].map(|distance| from + direction * distance));
            self.query(area.grown(Vec2::splat(shape::BOX_MARGIN)), |part| {
                let hit = counts(&part).then(|| part.placed.cast_ray(from, direction, length)).flatten();
                let Some((distance, normal)) = hit.filter(|(distance, _)| *distance > 0.0) else { return };
                let (entity, point) = (part.proxy.entity, from + direction * distance);
                let is_nearer = nearest.is_none_or(|hit| (distance, entity) < (hit.distance, hit.entity));
                if is_nearer && !(part.is_tile() && comes_from_tiles(point)) {
                    nearest = Some(RayHit::new(entity, point, normal, distance));
                }
            });
            (start, end) = (end, end + SHORTEST_STRETCH.max(end / 4.0));
        }
        nearest
    }

    fn in_box(&self, world: &World, area: Rect) -> Vec<Entity> {
        self.overlapping(
            world,
            Placed { shape: &Cuboid::new(area.size().abs() / 2.0), pose: Pose::new(area.center(), 0.0) },
        )
    }

    fn in_circle(&self, world: &World, center: Vec2, radius: f32) -> Vec<Entity> {
        self.overlapping(world, Placed { shape: &Ball::new(radius.abs()), pose: Pose::new(center, 0.0) })
    }
}

impl Space {
    fn overlapping(&self, world: &World, area: Placed<'_>) -> Vec<Entity> {
        let mut found = BTreeSet::new();
        self.query(area.bounds(), |part| {
            let entity = part.proxy.entity;
            if world.contains(entity) && !found.contains(&entity) && area.gap_to(part.placed, 0.0).is_some() {
                found.insert(entity);
            }
        });
        found.into_iter().collect()
    }

    /// The part of `motion` after which `own` meets something solid that `counts`. What it only brushes is passed.
    pub(in crate::physics) fn first_block(
        &self,
        own: Part<'_>,
        motion: Vec2,
        counts: impl Fn(Part<'_>) -> bool,
    ) -> Option<f32> {
        /// The cast starts this far back, since one that starts in contact finds nothing.
        const RUN_UP: f32 = 0.5;
        let (direction, length, core) = (motion.try_normalize()?, motion.length(), shape::core(own.placed.shape));
        // The core has farther to go than the shape around it.
        let core_motion = motion + direction * (2.0 * shape::MAX_INSET);
        let start = own.placed.shifted(-direction * RUN_UP);
        let distance_to = |other: Part<'_>| {
            Placed { shape: &*core, ..own.placed }.cast(core_motion, other.placed)?;
            match start.cast(motion + direction * RUN_UP, other.placed) {
                Some((part, _)) => Some(part * (length + RUN_UP) - RUN_UP),
                None => start.overlaps(other.placed).then_some(0.0),
            }
        };
        let near = self.solids_near(own.proxy, shape::swept(start.bounds(), core_motion));
        let distance = near.into_iter().filter(|other| counts(*other)).filter_map(distance_to).reduce(f32::min)?;
        Some(distance.max(0.0) / length)
    }

    /// Whether a collider could go by `motion` and pass through no wall: straight, or along one axis and then the
    /// other. What moves or blocks one way only is no wall, since a guest sees that at another moment.
    pub(in crate::physics) fn has_way(&self, own: &ColliderProxy, motion: Vec2) -> bool {
        let own = self.part(own);
        let mut walls = self.solids_near(own.proxy, shape::swept(own.placed.bounds(), motion));
        walls.retain(|wall| {
            self.is_still(wall.proxy) && !wall.proxy.collider.one_way && self.filter().is_solid(own, *wall)
        });
        let core = shape::core(own.placed.shape);
        let is_free = |from: Vec2, to: Vec2| {
            let start = Placed { shape: &*core, ..own.placed.shifted(from) };
            from == to || walls.iter().all(|wall| start.cast(to - from, wall.placed).is_none())
        };
        let turns = [Vec2::ZERO, motion.with_y(0.0), motion.with_x(0.0)];
        turns.into_iter().any(|turn| is_free(Vec2::ZERO, turn) && is_free(turn, motion))
    }

    /// The part of `motion` after which the entity's collider meets something solid, if it does.
    pub(crate) fn blocked_after(&self, entity: Entity, motion: Vec2) -> Option<f32> {
        self.first_block(self.part(self.proxy_of(entity)?), motion, |_| true)
    }
}
