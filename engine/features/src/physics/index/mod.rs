//! The spatial index: one query over all that collides. Behind it, ordinary colliders are in the solver's tree of
//! bounds, projectiles in a spatial hash, and tiles in the chunks of their layers.

mod projectiles;
mod queries;

use glam::Vec2;
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::prelude::{ColliderHandle, Pose, RigidBodyHandle};

pub(super) use self::projectiles::{CELL as MAX_PROJECTILE_RADIUS, Projectile, Projectiles};
use weft_data::draw::Rect;
use weft_data::ecs::SparseSet;

use super::shape::Placed;
use super::space::{ColliderProxy, Space};

/// What a query finds: a collider, or one convex piece of a layer's tiles with the surface that stands for it.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub proxy: &'a ColliderProxy,
    pub placed: Placed<'a>,
    /// For a piece of tiles, its centre in the layer.
    pub tile_center: Option<Vec2>,
}

/// What the solver holds for each of its colliders: the index of the entity, and for a piece of tiles its centre.
pub(super) fn user_data(index: u32, tile_center: Option<Vec2>) -> u128 {
    let tile =
        tile_center.map_or(0, |at| TILE_BIT | u128::from(at.x.to_bits()) << 64 | u128::from(at.y.to_bits()) << 96);
    u128::from(index) | tile
}

const TILE_BIT: u128 = 1 << 32;

impl<'a> Part<'a> {
    /// The part that one of the solver's colliders is.
    pub fn of(proxies: &'a SparseSet<ColliderProxy>, collider: &'a rapier2d::prelude::Collider) -> Option<Self> {
        let data = collider.user_data;
        let tile_center =
            (data & TILE_BIT != 0).then(|| [64, 96].map(|shift| f32::from_bits((data >> shift) as u32)).into());
        Some(Self { proxy: proxies.get(data as u32)?, placed: Placed::of(collider), tile_center })
    }

    pub fn is_tile(self) -> bool {
        self.tile_center.is_some()
    }

    pub fn shifted(self, shift: Vec2) -> Self {
        Self { placed: self.placed.shifted(shift), ..self }
    }

    pub fn moved(self, by: Pose) -> Self {
        Self { placed: Placed { pose: by * self.placed.pose, ..self.placed }, ..self }
    }

    /// The side from which a one-way platform blocks.
    pub fn top(self) -> Vec2 {
        self.placed.pose.rotation * Vec2::NEG_Y
    }

    /// Whether it stops what meets it where its normal is this.
    pub fn blocks_toward(self, normal: Vec2) -> bool {
        !self.proxy.collider.one_way || normal.dot(self.top()) > 0.01
    }
}

impl Space {
    /// Visits each part whose box may meet `area`, in no set order.
    pub(super) fn query<'a>(&'a self, area: Rect, mut visit: impl FnMut(Part<'a>)) {
        self.colliders_in(area, |proxy| visit(self.part(proxy)));
        for proxy in self.projectiles.near(area).filter_map(|index| self.colliders.get(index)) {
            visit(self.part(proxy));
        }
        self.tiles.query(&self.colliders, area, visit);
    }

    /// The parts in `area` that could stop `own`, by ascending entity.
    pub(super) fn solids_near(&self, own: &ColliderProxy, area: Rect) -> Vec<Part<'_>> {
        let mut found = Vec::with_capacity(8);
        self.query(area, |part| {
            if own.can_hit(part.proxy) {
                found.push(part);
            }
        });
        found.sort_by_key(|part| part.proxy.entity);
        found
    }

    /// The share of [`Space::query`] that is neither tiles nor projectiles.
    pub(super) fn colliders_in<'a>(&'a self, area: Rect, mut visit: impl FnMut(&'a ColliderProxy)) {
        let tree = self.solver.query_pipeline();
        for (_, collider) in tree.intersect_aabb_conservative(Aabb::new(area.min, area.max)) {
            if let Some(proxy) = self.colliders.get(collider.user_data as u32).filter(|proxy| !proxy.is_surface) {
                visit(proxy);
            }
        }
    }

    /// The one part of a collider that is no surface.
    pub(super) fn part<'a>(&'a self, proxy: &'a ColliderProxy) -> Part<'a> {
        let mut placed = Placed::of(&self.solver.colliders[proxy.handle]);
        if let Some(projectile) = self.projectiles.all.get(proxy.entity.index) {
            placed.pose = projectile.pose;
        }
        Part { proxy, placed, tile_center: None }
    }

    /// The proxy of one of the solver's colliders, unless that is only a piece of tiles.
    pub(super) fn whole_collider(&self, handle: ColliderHandle) -> Option<&ColliderProxy> {
        self.colliders.get(self.solver.colliders[handle].user_data as u32).filter(|proxy| proxy.handle == handle)
    }

    pub(super) fn solid_parts(&self, body: RigidBodyHandle) -> impl Iterator<Item = Part<'_>> {
        let colliders = self.solver.bodies[body].colliders().iter().map(|&handle| &self.solver.colliders[handle]);
        let solid = colliders.filter(|collider| collider.is_enabled() && !collider.is_sensor());
        solid.filter_map(|collider| Part::of(&self.colliders, collider))
    }

    /// For a surface, those of its whole layer.
    pub(super) fn bounds(&self, proxy: &ColliderProxy) -> Rect {
        let layer = proxy.is_surface.then(|| self.tiles.of_surface(proxy.entity)).flatten();
        layer.map_or_else(|| self.part(proxy).placed.bounds(), |layer| layer.bounds())
    }
}
