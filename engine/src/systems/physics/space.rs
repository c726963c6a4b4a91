//! The solver's state for one world, and its record of what it was last told.

use std::collections::BTreeMap;

use glam::Vec2;
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::prelude::{ColliderHandle, ImpulseJointHandle, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use super::filter::Filter;
use super::shape::Placed;
use super::touches::{Pair, Touch};
use super::{Body, Collider, Joint, Physics};
use crate::draw::Rect;
use crate::schema::{Entity, Name};
use crate::sim::Transform;

/// The pixels that Rapier takes for a metre. It lets bodies sink in by 0.005 of this and foresees contacts at 0.02.
const LENGTH_UNIT: f32 = 20.0;
/// How fast overlapping bodies are pushed apart, in pixels a second.
const SEPARATION_SPEED: f32 = 240.0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Space {
    pub(super) rapier: Solver,
    /// What joints with no target hold on to.
    pub(super) ground: RigidBodyHandle,
    /// Each by entity index.
    pub(super) bodies: BTreeMap<u32, BodyProxy>,
    pub(super) colliders: BTreeMap<u32, ColliderProxy>,
    pub(super) joints: BTreeMap<u32, JointProxy>,
    pub(super) touches: BTreeMap<Pair, Touch>,
    /// The colliders that are new or were moved by hand since the last step.
    pub(super) displaced: Vec<u32>,
    /// A layer's place here is its bit.
    pub(super) layers: Vec<Name>,
    /// How far each watched column was read. They are lost in a saved game, which only costs one full comparison.
    #[serde(skip)]
    pub(super) clocks: [u64; 7],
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
    pub handle: ColliderHandle,
    pub collider: Collider,
    pub owner: Option<(Entity, RigidBodyHandle)>,
    /// Relative to the owner, or else to the world; the scale is always the global one.
    pub frame: Transform,
    pub is_character: bool,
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

/// A body that may have moved in a step, and where it was.
pub(super) struct Awake {
    pub index: u32,
    pub before: rapier2d::prelude::Pose,
}

impl Default for Space {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        let parameters = &mut rapier.integration_parameters;
        parameters.length_unit = LENGTH_UNIT;
        parameters.normalized_max_corrective_velocity = SEPARATION_SPEED / LENGTH_UNIT;
        // A recycled contact skips the filter, whose answer changes as things pass through each other.
        parameters.contact_recycling = false;
        let ground = rapier.insert_body(RigidBodyBuilder::fixed());
        let (bodies, colliders, joints, touches, displaced, clocks) = Default::default();
        let mut space = Self {
            rapier: Solver(rapier),
            ground,
            bodies,
            colliders,
            joints,
            touches,
            displaced,
            layers: vec!["default".into()],
            clocks,
        };
        space.configure(&Physics::default(), 1.0 / 60.0);
        space
    }
}

impl Space {
    pub(super) fn configure(&mut self, settings: &Physics, dt: f32) {
        if self.rapier.gravity != settings.gravity {
            self.rapier.gravity = settings.gravity;
            self.rapier.wake_up_all(true);
        }
        self.rapier.integration_parameters.dt = dt;
        self.rapier.integration_parameters.normalized_max_linear_velocity = settings.max_speed / LENGTH_UNIT;
    }

    pub(super) fn max_speed(&self) -> f32 {
        self.rapier.integration_parameters.normalized_max_linear_velocity * LENGTH_UNIT
    }

    pub(super) fn step(&mut self) -> Vec<Awake> {
        let moving = self.bodies.iter().filter(|(_, proxy)| proxy.body.kind != super::BodyKind::Static);
        let mut awake: Vec<_> = moving
            .map(|(&index, proxy)| Awake { index, before: *self.rapier.bodies[proxy.handle].position() })
            .collect();
        self.rapier.step_with_events(&Filter { colliders: &self.colliders, touches: &self.touches }, &());
        awake.retain(|body| {
            let proxy = &self.bodies[&body.index];
            let rigid = &self.rapier.bodies[proxy.handle];
            !rigid.is_sleeping() || *rigid.position() != body.before || rigid.linvel() != proxy.body.velocity
        });
        awake
    }

    pub(super) fn proxy_of(&self, entity: Entity) -> Option<&ColliderProxy> {
        self.colliders.get(&entity.index).filter(|proxy| proxy.entity == entity)
    }

    pub(super) fn placed(&self, proxy: &ColliderProxy) -> Placed<'_> {
        Placed::of(&self.rapier.colliders[proxy.handle])
    }

    /// The colliders whose boxes meet `area`, by ascending index.
    pub(super) fn colliders_near(&self, area: Rect) -> Vec<&ColliderProxy> {
        let queries = self.rapier.query_pipeline();
        let found = queries.intersect_aabb_conservative(Aabb::new(area.min, area.max));
        let mut near: Vec<_> =
            found.filter_map(|(_, collider)| self.colliders.get(&(collider.user_data as u32))).collect();
        near.sort_by_key(|proxy| proxy.entity);
        near
    }

    /// Whether two colliders belong to different bodies and accept each other's layers.
    pub(super) fn can_meet(&self, one: &ColliderProxy, other: &ColliderProxy) -> bool {
        let groups = |proxy: &ColliderProxy| self.rapier.colliders[proxy.handle].collision_groups();
        one.entity != other.entity
            && (one.owner.is_none() || one.owner != other.owner)
            && groups(one).test(groups(other))
    }

    pub(super) fn is_dynamic(&self, proxy: &ColliderProxy) -> bool {
        proxy.owner.is_some_and(|(_, body)| self.rapier.bodies[body].is_dynamic())
    }

    pub(super) fn velocity_at(&self, proxy: &ColliderProxy, point: Vec2) -> Vec2 {
        let moving = proxy.owner.map(|(_, body)| &self.rapier.bodies[body]).filter(|body| !body.is_fixed());
        moving.map_or(Vec2::ZERO, |body| body.velocity_at_point(point))
    }

    /// Lets queries find a collider that was moved outside a step.
    pub(super) fn refresh_bounds(&mut self, handle: ColliderHandle) {
        let rapier = &mut *self.rapier;
        rapier.broad_phase.set_aabb(&rapier.integration_parameters, handle, rapier.colliders[handle].compute_aabb());
    }
}

/// Rapier's world, made cloneable. Its pipelines hold only scratch space.
#[derive(Serialize, Deserialize)]
pub(super) struct Solver(pub PhysicsWorld);

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self(PhysicsWorld {
            gravity: self.gravity,
            integration_parameters: self.integration_parameters,
            islands: self.islands.clone(),
            broad_phase: self.broad_phase.clone(),
            narrow_phase: self.narrow_phase.clone(),
            bodies: self.bodies.clone(),
            colliders: self.colliders.clone(),
            impulse_joints: self.impulse_joints.clone(),
            multibody_joints: self.multibody_joints.clone(),
            soft_bodies: self.soft_bodies.clone(),
            ccd_solver: self.ccd_solver.clone(),
            ..PhysicsWorld::new()
        })
    }
}

impl std::ops::Deref for Solver {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.0
    }
}

impl std::ops::DerefMut for Solver {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.0
    }
}
