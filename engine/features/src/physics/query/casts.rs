//! Ray casts, shape casts and overlap queries. The results are as of the last physics step.

use std::collections::BTreeSet;

use glam::Vec2;
use rapier2d::parry::shape::{Ball, Cuboid};
use rapier2d::prelude::Pose;
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::{RayHit, SpatialIndex};

use crate::physics::shape::{BOX_MARGIN, MAX_INSET, PosedShape, shrunken_core, swept};
use crate::physics::space::Space;
use crate::physics::state::{ColliderPart, ColliderProxy};

const MIN_SEGMENT_PX: f32 = 256.0;

impl SpatialIndex for Space {
    /// Skips colliders that contain the ray's start, so that a ray from an entity's centre does not hit that entity.
    fn raycast(&self, world: &World, from: Vec2, to: Vec2, tag: Option<&str>) -> Option<RayHit> {
        let direction = (to - from).try_normalize()?;
        let length = from.distance(to);
        let is_candidate = |part: &ColliderPart<'_>| {
            let proxy = part.proxy;
            world.contains(proxy.entity) && tag.map_or(!proxy.collider.sensor, |tag| world.has_tag(proxy.entity, tag))
        };
        // A ray that starts inside tiles must leave them before it can hit a tile.
        let comes_from_tiles = |point: Vec2| {
            const BACK: f32 = 0.05;
            let before = point - direction * BACK;
            let mut is_inside = false;
            self.tiles.query(&self.colliders, Rect::around([before]), |part| {
                is_inside |= is_candidate(&part) && part.posed.distance_to(before) == 0.0;
            });
            is_inside
        };
        let mut nearest = None::<RayHit>;
        // A long ray is queried in segments, since its whole bounding box holds much that the ray misses.
        let (mut start, mut end) = (0.0, MIN_SEGMENT_PX);
        while start < length && nearest.is_none_or(|hit| hit.distance > start) {
            let area = Rect::around([start, end.min(length)].map(|distance| from + direction * distance));
            self.query(area.grown(Vec2::splat(BOX_MARGIN)), |part| {
                if !is_candidate(&part) {
                    return;
                }
                let hit = part.posed.cast_ray(from, direction, length);
                let Some((distance, normal)) = hit.filter(|(distance, _)| *distance > 0.0) else { return };
                let entity = part.proxy.entity;
                let point = from + direction * distance;
                let is_nearer = nearest.is_none_or(|hit| (distance, entity) < (hit.distance, hit.entity));
                if is_nearer && !(part.is_tile() && comes_from_tiles(point)) {
                    nearest = Some(RayHit::new(entity, point, normal, distance));
                }
            });
            (start, end) = (end, end + MIN_SEGMENT_PX.max(end / 4.0));
        }
        nearest
    }

    fn in_box(&self, world: &World, area: Rect) -> Vec<Entity> {
        self.overlapping(
            world,
            PosedShape { shape: &Cuboid::new(area.size().abs() / 2.0), pose: Pose::new(area.center(), 0.0) },
        )
    }

    fn in_circle(&self, world: &World, center: Vec2, radius: f32) -> Vec<Entity> {
        self.overlapping(world, PosedShape { shape: &Ball::new(radius.abs()), pose: Pose::new(center, 0.0) })
    }
}

impl Space {
    fn overlapping(&self, world: &World, area: PosedShape<'_>) -> Vec<Entity> {
        let mut found = BTreeSet::new();
        self.query(area.bounds(), |part| {
            let entity = part.proxy.entity;
            if world.contains(entity) && !found.contains(&entity) && area.gap_to(part.posed, 0.0).is_some() {
                found.insert(entity);
            }
        });
        found.into_iter().collect()
    }

    /// The fraction of `motion` after which `own` hits a solid part that `is_candidate` accepts. A graze is no hit.
    pub(crate) fn cast_part(
        &self,
        own: ColliderPart<'_>,
        motion: Vec2,
        is_candidate: impl Fn(ColliderPart<'_>) -> bool,
    ) -> Option<f32> {
        /// The cast starts this far back, since a cast that starts in contact finds nothing.
        const BACK_OFF: f32 = 0.5;
        let direction = motion.try_normalize()?;
        let length = motion.length();
        let core = shrunken_core(own.posed.shape);
        // The core has farther to go than the shape around it.
        let core_motion = motion + direction * (2.0 * MAX_INSET);
        let start = own.posed.shifted(-direction * BACK_OFF);
        let distance_to = |other: ColliderPart<'_>| {
            PosedShape { shape: &*core, ..own.posed }.cast(core_motion, other.posed)?;
            match start.cast(motion + direction * BACK_OFF, other.posed) {
                Some((fraction, _)) => Some(fraction * (length + BACK_OFF) - BACK_OFF),
                None => start.overlaps(other.posed).then_some(0.0),
            }
        };
        let near = self.solids_near(own.proxy, swept(start.bounds(), core_motion));
        let distance =
            near.into_iter().filter(|other| is_candidate(*other)).filter_map(distance_to).reduce(f32::min)?;
        Some(distance.max(0.0) / length)
    }

    /// Whether a collider can move by `motion` through no wall: straight, or along one axis and then the other. Moving
    /// and one-way colliders are ignored, since a guest sees them at another moment than the host.
    pub(crate) fn has_clear_path(&self, own: &ColliderProxy, motion: Vec2) -> bool {
        let own = self.part(own);
        let mut walls = self.solids_near(own.proxy, swept(own.posed.bounds(), motion));
        walls.retain(|wall| {
            self.is_still(wall.proxy) && !wall.proxy.collider.one_way && self.contact_filter().is_solid(own, *wall)
        });
        let core = shrunken_core(own.posed.shape);
        let is_free = |from: Vec2, to: Vec2| {
            let start = PosedShape { shape: &*core, ..own.posed.shifted(from) };
            from == to || walls.iter().all(|wall| start.cast(to - from, wall.posed).is_none())
        };
        let turns = [Vec2::ZERO, motion.with_y(0.0), motion.with_x(0.0)];
        turns.into_iter().any(|turn| is_free(Vec2::ZERO, turn) && is_free(turn, motion))
    }

    /// Whether something that is solid from every side is within `motion` of the entity's collider, if it has one.
    pub(crate) fn is_blocked(&self, entity: Entity, motion: Vec2) -> Option<bool> {
        let own = self.part(self.proxy_of(entity)?);
        let blocks =
            |other: ColliderPart<'_>| !other.proxy.collider.one_way && self.contact_filter().is_solid(own, other);
        Some(self.cast_part(own, motion, blocks).is_some_and(|fraction| fraction <= 1.0))
    }

    /// The fraction of `motion` after which the entity's solid collider hits a collider that is at `point`.
    pub(crate) fn cast_toward(&self, entity: Entity, motion: Vec2, point: Vec2) -> Option<f32> {
        /// An entity's position may lie just outside its collider, such as at its feet.
        const MARGIN: f32 = 2.0;
        let own = self.part(self.proxy_of(entity).filter(|proxy| !proxy.collider.sensor)?);
        let is_there = |other: ColliderPart<'_>| {
            !other.is_tile()
                && other.posed.bounds().grown(Vec2::splat(MARGIN)).contains(point)
                && self.contact_filter().is_solid(own, other)
        };
        self.cast_part(own, motion, is_there).filter(|fraction| *fraction <= 1.0)
    }

    /// The fraction of `motion` after which the entity's collider hits something solid, if it does.
    pub(crate) fn cast_collider(&self, entity: Entity, motion: Vec2) -> Option<f32> {
        self.cast_part(self.part(self.proxy_of(entity)?), motion, |_| true)
    }
}
