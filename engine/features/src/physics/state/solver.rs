//! Wraps Rapier's world, in pixels, so that it can be cloned and saved.

use glam::Vec2;
use rapier2d::prelude::{ColliderHandle, PhysicsWorld, Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle};
use serde::{Deserialize, Serialize};
use weft_data::schema::Entity;

use crate::physics::components::Physics;

/// Pixels per metre. Rapier lets bodies sink in by 0.005 of this length, and predicts contacts at 0.02 of it.
const LENGTH_UNIT: f32 = 20.0;
/// How fast overlapping bodies are pushed apart, in pixels a second.
const SEPARATION_SPEED: f32 = 240.0;

/// Rapier's world, made cloneable. Its pipelines hold only scratch space.
#[derive(Serialize, Deserialize)]
pub(crate) struct Solver {
    pub rapier: PhysicsWorld,
    /// The fixed body for joints with no target.
    pub ground: RigidBodyHandle,
}

/// A body that may have moved in a step.
pub(crate) struct SteppedBody {
    /// `None` for a carrier.
    pub entity: Option<Entity>,
    pub handle: RigidBodyHandle,
    /// The pose when the step began.
    pub before: Pose,
}

impl Default for Solver {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        let parameters = &mut rapier.integration_parameters;
        parameters.length_unit = LENGTH_UNIT;
        parameters.normalized_max_corrective_velocity = SEPARATION_SPEED / LENGTH_UNIT;
        let ground = rapier.insert_body(RigidBodyBuilder::fixed());
        let mut solver = Self { rapier, ground };
        solver.configure(&Physics::default(), 1.0 / 60.0);
        solver
    }
}

impl Solver {
    pub fn configure(&mut self, settings: &Physics, dt: f32) {
        if self.gravity != settings.gravity {
            self.gravity = settings.gravity;
            self.wake_up_all(true);
        }
        self.integration_parameters.dt = dt;
        self.integration_parameters.normalized_max_linear_velocity = settings.max_speed / LENGTH_UNIT;
    }

    pub fn max_speed(&self) -> f32 {
        self.integration_parameters.normalized_max_linear_velocity * LENGTH_UNIT
    }

    pub fn dt(&self) -> f32 {
        self.integration_parameters.dt
    }

    /// Moves a body and its colliders outside a step, without waking it.
    pub fn set_pose(&mut self, body: RigidBodyHandle, pose: Pose) {
        self.bodies[body].set_position(pose, false);
        for index in 0..self.bodies[body].colliders().len() {
            let handle = self.bodies[body].colliders()[index];
            let collider = &mut self.colliders[handle];
            collider.set_position(pose * collider.position_wrt_parent().copied().unwrap_or_default());
            self.refresh_bounds(handle);
        }
    }

    /// Updates the broad phase, so that queries find a collider that was moved outside a step.
    pub fn refresh_bounds(&mut self, handle: ColliderHandle) {
        let PhysicsWorld { broad_phase, integration_parameters, colliders, .. } = &mut self.rapier;
        if colliders[handle].is_enabled() {
            broad_phase.set_aabb(integration_parameters, handle, colliders[handle].compute_aabb());
        }
    }

    /// From a body's centre of mass to its farthest point, or a little more.
    pub fn radius(&self, body: &RigidBody) -> f32 {
        let reach = |handle: &ColliderHandle| {
            let collider = &self.colliders[*handle];
            let sphere = collider.shape().compute_local_bounding_sphere();
            (collider.position() * sphere.center).distance(body.center_of_mass()) + sphere.radius
        };
        body.colliders().iter().map(reach).fold(0.0, f32::max)
    }

    /// The most that any point of a body moved in the step.
    pub fn travel(&self, body: &SteppedBody) -> f32 {
        let rigid = &self.bodies[body.handle];
        let turn =
            Vec2::new(rigid.rotation().re - body.before.rotation.re, rigid.rotation().im - body.before.rotation.im);
        let arc = if turn == Vec2::ZERO { 0.0 } else { turn.length() * self.radius(rigid) };
        self.shift(body).length() + arc
    }

    /// How far a body's centre of mass moved in the step.
    pub fn shift(&self, body: &SteppedBody) -> Vec2 {
        let rigid = &self.bodies[body.handle];
        let center = rigid.local_center_of_mass();
        rigid.position() * center - body.before * center
    }
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        let rapier = PhysicsWorld {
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
        };
        Self { rapier, ground: self.ground }
    }
}

impl std::ops::Deref for Solver {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.rapier
    }
}

impl std::ops::DerefMut for Solver {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.rapier
    }
}
