//! The solver's state for one world, and its record of what it was last told.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::prelude::{
    ActiveHooks, ColliderHandle, ImpulseJointHandle, InteractionGroups, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use super::darts::Darts;
use super::filter::{Filter, Hooks};
use super::shape::Placed;
use super::touches::{Pair, Touch};
use super::{Body, Collider, Joint, Physics};
use crate::draw::Rect;
use crate::ecs::{ByIndex, Indices};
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
    pub(super) bodies: ByIndex<BodyProxy>,
    pub(super) colliders: ByIndex<ColliderProxy>,
    /// Those colliders that the solver holds switched off, with where they really are.
    pub(super) darts: Darts,
    pub(super) one_way: Indices,
    pub(super) joints: BTreeMap<u32, JointProxy>,
    pub(super) touches: BTreeMap<Pair, Touch>,
    /// The colliders that are new or were moved by hand since the last step.
    pub(super) displaced: Vec<u32>,
    /// A layer's place here is its bit.
    pub(super) layers: Vec<Name>,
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
    /// Shared, since a snapshot copies every proxy.
    pub collider: Arc<Collider>,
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
    pub entity: Entity,
    pub handle: RigidBodyHandle,
    pub before: rapier2d::prelude::Pose,
}

impl Default for Space {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        let parameters = &mut rapier.integration_parameters;
        parameters.length_unit = LENGTH_UNIT;
        parameters.normalized_max_corrective_velocity = SEPARATION_SPEED / LENGTH_UNIT;

        let ground = rapier.insert_body(RigidBodyBuilder::fixed());
        let (bodies, colliders, joints, touches, displaced, darts, one_way) = Default::default();
        let mut space = Self {
            rapier: Solver(rapier),
            ground,
            bodies,
            colliders,
            joints,
            touches,
            displaced,
            layers: vec!["default".into()],
            darts,
            one_way,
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

    pub(super) fn step(&mut self, loners: &Indices) -> Vec<Awake> {
        let moving = self.bodies.iter().filter(|(_, proxy)| proxy.body.kind != super::BodyKind::Static);
        let mut awake: Vec<_> = moving
            .map(|(_, proxy)| Awake {
                entity: proxy.entity,
                handle: proxy.handle,
                before: *self.rapier.bodies[proxy.handle].position(),
            })
            .collect();
        self.choose_sweeps();
        self.filter_passing_pairs();
        let filter = Filter { colliders: &self.colliders, touches: &self.touches };
        self.rapier.step_with_events(&Hooks { filter, loners }, &());
        awake.retain(|body| {
            let (rigid, told) = (&self.rapier.bodies[body.handle], self.bodies.get(body.entity.index));
            !rigid.is_sleeping()
                || *rigid.position() != body.before
                || told.is_some_and(|told| rigid.linvel() != told.body.velocity)
        });
        awake
    }

    /// Rapier sweeps each fast body against scenery. Its costly full sweep adds only kinematic bodies, so it waits for one.
    fn choose_sweeps(&mut self) {
        let is_needed = self.bodies.packed().iter().any(|(_, proxy)| proxy.body.kind == super::BodyKind::Kinematic);
        for (_, proxy) in self.bodies.iter() {
            if self.rapier.bodies[proxy.handle].is_ccd_enabled() != is_needed {
                self.rapier.bodies[proxy.handle].enable_ccd(is_needed);
            }
        }
    }

    /// A filtered collider's contacts are worked out anew in each step, so only those that need it are filtered.
    fn filter_passing_pairs(&mut self) {
        let passing = self.touches.iter().filter(|(_, touch)| touch.is_passing);
        for proxy in passing.filter_map(|((one, _), _)| self.colliders.get(one.index)) {
            if self.rapier.colliders[proxy.handle].active_hooks().is_empty() {
                self.rapier.colliders[proxy.handle].set_active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
            }
        }
    }

    pub(super) fn proxy_of(&self, entity: Entity) -> Option<&ColliderProxy> {
        self.colliders.get(entity.index).filter(|proxy| proxy.entity == entity)
    }

    pub(super) fn placed(&self, proxy: &ColliderProxy) -> Placed<'_> {
        let placed = Placed::of(&self.rapier.colliders[proxy.handle]);
        self.darts.all.get(proxy.entity.index).map_or(placed, |dart| Placed { pose: dart.pose, ..placed })
    }

    /// The colliders whose boxes meet `area`, by ascending index.
    pub(super) fn colliders_near(&self, area: Rect) -> Vec<&ColliderProxy> {
        let mut near = Vec::with_capacity(8);
        self.in_tree(area, |index| near.extend(self.colliders.get(index)));
        near.extend(self.darts.near(area).filter_map(|index| self.colliders.get(index)));
        near.sort_by_key(|proxy| proxy.entity);
        near
    }

    /// Gives `found` the indices of those, darts apart, in no set order.
    pub(super) fn in_tree(&self, area: Rect, mut found: impl FnMut(u32)) {
        let queries = self.rapier.query_pipeline();
        let near = queries.intersect_aabb_conservative(Aabb::new(area.min, area.max));
        near.for_each(|(_, collider)| found(collider.user_data as u32));
    }

    pub(super) fn groups(&self, proxy: &ColliderProxy) -> InteractionGroups {
        self.rapier.colliders[proxy.handle].collision_groups()
    }

    /// Whether two colliders belong to different bodies and accept each other's layers.
    pub(super) fn can_meet(&self, one: &ColliderProxy, other: &ColliderProxy) -> bool {
        one.entity != other.entity
            && (one.owner.is_none() || one.owner != other.owner)
            && self.groups(one).test(self.groups(other))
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
