//! The physics of one world: the solver, the spatial index, and a proxy of what each was last told about a component.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use rapier2d::prelude::{ColliderHandle, ImpulseJointHandle, InteractionGroups, RigidBody, RigidBodyHandle};
use serde::{Deserialize, Serialize};
use weft_data::components::Transform;
use weft_data::ecs::{BitSet, SparseSet};
use weft_data::schema::{Entity, Name};

use super::index::Projectiles;
use super::solver::Solver;
use super::sync::Carriers;
use super::tiles::{Embedding, TileLayers};
use super::touches::Touches;
use super::{Body, Collider, Joint};

/// Every map and set is by entity index, unless its key says otherwise.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Space {
    pub(super) solver: Solver,
    pub(super) bodies: SparseSet<BodyProxy>,
    pub(super) colliders: SparseSet<ColliderProxy>,
    pub(super) joints: BTreeMap<u32, JointProxy>,
    pub(super) carriers: Carriers,
    pub(super) projectiles: Projectiles,
    pub(super) tiles: TileLayers,
    pub(super) touches: Touches,
    pub(super) one_way: BitSet,
    /// Still sensors with a `damager` that were spawned or switched on in play.
    pub(super) blasts: BitSet,
    /// The colliders whose touches need a new look, though no body moves them: new ones, those moved by hand, and
    /// those beside a changed tile.
    pub(super) displaced: Vec<u32>,
    /// The bodies that may be inside tiles.
    pub(super) embedded: BTreeMap<u32, Embedding>,
    /// The characters that have had their `squeezed`, and are not free yet.
    pub(super) squeezed: BTreeSet<Entity>,
    /// The other bodies that a piston holds against a wall.
    pub(super) crushed: BTreeSet<Entity>,
    /// The collision layers after `default`, in the order of their bits.
    pub(super) collision_layers: Vec<Name>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct BodyProxy {
    pub entity: Entity,
    pub handle: RigidBodyHandle,
    pub body: Body,
    pub global: Transform,
    pub is_character: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ColliderProxy {
    pub entity: Entity,
    /// For a projectile or a surface, a collider that the solver holds switched off.
    pub handle: ColliderHandle,
    /// Shared, since a snapshot copies every proxy.
    pub collider: Arc<Collider>,
    pub groups: InteractionGroups,
    pub owner: Option<(Entity, RigidBodyHandle)>,
    /// Relative to the owner, or else to the world; the scale is always the global one.
    pub frame: Transform,
    pub is_character: bool,
    /// It stands for the tiles of one kind in its parent's layer, and has their shapes in place of its own.
    pub is_surface: bool,
    /// It has no moving body, but its transform has changed: it is no part of the scenery.
    pub has_moved: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct JointProxy {
    pub entity: Entity,
    pub handle: ImpulseJointHandle,
    pub joint: Joint,
    pub bodies: [RigidBodyHandle; 2],
}

impl ColliderProxy {
    /// Whether two colliders belong to different bodies and accept each other's layers.
    pub fn can_meet(&self, other: &Self) -> bool {
        self.entity != other.entity
            && (self.owner.is_none() || self.owner != other.owner)
            && self.groups.test(other.groups)
    }

    /// Whether `other` is solid and on a layer that this meets.
    pub fn can_hit(&self, other: &Self) -> bool {
        !other.collider.sensor && self.can_meet(other)
    }
}

/// Unlike `get`, it passes over the proxy of a despawned entity that had the same index.
pub(super) fn find_proxy(proxies: &SparseSet<ColliderProxy>, entity: Entity) -> Option<&ColliderProxy> {
    proxies.get(entity.index).filter(|proxy| proxy.entity == entity)
}

impl Space {
    pub(super) fn proxy_of(&self, entity: Entity) -> Option<&ColliderProxy> {
        find_proxy(&self.colliders, entity)
    }

    /// The solver's body that moves a collider: its carrier, or else its owner.
    pub(super) fn rigid_of(&self, proxy: &ColliderProxy) -> Option<&RigidBody> {
        self.solver.colliders[proxy.handle].parent().map(|body| &self.solver.bodies[body])
    }

    pub(super) fn is_dynamic(&self, proxy: &ColliderProxy) -> bool {
        proxy.owner.is_some_and(|(_, body)| self.solver.bodies[body].is_dynamic())
    }

    /// Whether nothing moves the collider in this step.
    pub(super) fn is_still(&self, proxy: &ColliderProxy) -> bool {
        self.rigid_of(proxy).is_none_or(|body| body.is_fixed() || body.is_kinematic() && !body.is_moving())
    }

    pub(super) fn velocity_at(&self, proxy: &ColliderProxy, point: Vec2) -> Vec2 {
        self.rigid_of(proxy).filter(|body| !body.is_fixed()).map_or(Vec2::ZERO, |body| body.velocity_at_point(point))
    }
}
