//! Read-only queries on a [`Space`]. One query covers all that collides: ordinary colliders in Rapier's broad phase,
//! projectiles in a spatial hash, and tiles in the chunks of their layers.

mod casts;
mod filter;
mod seams;

use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};
use weft_data::draw::Rect;

use super::shape::PosedShape;
use super::space::Space;
use super::state::{ColliderPart, ColliderProxy};

pub(crate) use self::filter::{ContactFilter, is_above};

impl Space {
    /// Visits each part whose box may meet `area`, in no set order.
    pub(crate) fn query<'a>(&'a self, area: Rect, mut visit: impl FnMut(ColliderPart<'a>)) {
        self.colliders_in(area, |proxy| visit(self.part(proxy)));
        for proxy in self.projectiles.near(area).filter_map(|index| self.colliders.get(index)) {
            visit(self.part(proxy));
        }
        self.tiles.query(&self.colliders, area, visit);
    }

    /// The parts in `area` that could stop `own`, by ascending entity.
    pub(crate) fn solids_near(&self, own: &ColliderProxy, area: Rect) -> Vec<ColliderPart<'_>> {
        let mut found = Vec::with_capacity(8);
        self.query(area, |part| {
            if own.can_hit(part.proxy) {
                found.push(part);
            }
        });
        found.sort_by_key(|part| part.proxy.entity);
        found
    }

    /// Like [`Space::query`], without tiles and projectiles.
    pub(crate) fn colliders_in<'a>(&'a self, area: Rect, mut visit: impl FnMut(&'a ColliderProxy)) {
        let tree = self.solver.query_pipeline();
        for (_, collider) in tree.intersect_aabb_conservative(Aabb::new(area.min, area.max)) {
            if let Some(proxy) = self.colliders.get(collider.user_data as u32).filter(|proxy| !proxy.is_surface) {
                visit(proxy);
            }
        }
    }

    /// The single part of a collider that is not a surface.
    pub(crate) fn part<'a>(&'a self, proxy: &'a ColliderProxy) -> ColliderPart<'a> {
        let mut posed = PosedShape::of(&self.solver.colliders[proxy.handle]);
        if let Some(projectile) = self.projectiles.all.get(proxy.entity.index) {
            posed.pose = projectile.pose;
        }
        ColliderPart { proxy, posed, tile_center: None }
    }

    /// The proxy of one of the solver's colliders, unless that is only a piece of tiles.
    pub(crate) fn proxy_of_handle(&self, handle: ColliderHandle) -> Option<&ColliderProxy> {
        self.colliders.get(self.solver.colliders[handle].user_data as u32).filter(|proxy| proxy.handle == handle)
    }

    /// The enabled parts of a body that are not sensors.
    pub(crate) fn solid_parts(&self, body: RigidBodyHandle) -> impl Iterator<Item = ColliderPart<'_>> {
        let colliders = self.solver.bodies[body].colliders().iter().map(|&handle| &self.solver.colliders[handle]);
        let solid = colliders.filter(|collider| collider.is_enabled() && !collider.is_sensor());
        solid.filter_map(|collider| ColliderPart::of(&self.colliders, collider))
    }

    /// The bounds of a collider, or for a surface the bounds of its whole layer.
    pub(crate) fn bounds(&self, proxy: &ColliderProxy) -> Rect {
        let layer = if proxy.is_surface { self.tiles.of_surface(proxy.entity) } else { None };
        layer.map_or_else(|| self.part(proxy).posed.bounds(), |layer| layer.bounds())
    }

    /// Whether `other` is scenery that blocks `own` from every side.
    pub(crate) fn is_wall_for(&self, own: ColliderPart<'_>, other: ColliderPart<'_>) -> bool {
        own.proxy.can_hit(other.proxy)
            && !other.proxy.collider.one_way
            && !other.proxy.is_character
            && !self.is_dynamic(other.proxy)
            && self.contact_filter().is_solid(own, other)
            && !self.has_non_colliding_joint(own.proxy, other.proxy)
    }

    /// Whether a joint between the bodies of two colliders lets them pass through each other.
    pub(crate) fn has_non_colliding_joint(&self, one: &ColliderProxy, other: &ColliderProxy) -> bool {
        let Some(((_, one), (_, other))) = one.owner.zip(other.owner) else { return false };
        self.solver.impulse_joints.joints_between(one, other).any(|(_, joint)| !joint.data.contacts_enabled)
    }
}
