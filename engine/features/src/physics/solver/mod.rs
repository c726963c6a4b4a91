//! Steps Rapier, and holds it to what a designer expects: fast bodies hit things, and nothing is pressed into a wall.

mod confine;
mod continuous;
mod hooks;

use glam::Vec2;
use rapier2d::prelude::{ColliderHandle, PhysicsWorld, Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle};
use serde::{Deserialize, Serialize};
use weft_data::ecs::BitSet;
use weft_data::schema::Entity;

use self::hooks::Hooks;
use super::space::Space;
use super::touches::Filter;
use super::{BodyKind, Physics};

/// The pixels that Rapier takes for a metre. It lets bodies sink in by 0.005 of this and foresees contacts at 0.02.
const LENGTH_UNIT: f32 = 20.0;
/// How fast overlapping bodies are pushed apart, in pixels a second.
const SEPARATION_SPEED: f32 = 240.0;

/// Rapier's world, made cloneable. Its pipelines hold only scratch space.
#[derive(Serialize, Deserialize)]
pub(super) struct Solver {
    pub rapier: PhysicsWorld,
    /// What joints with no target hold on to.
    pub ground: RigidBodyHandle,
}

/// A body that may have moved in a step.
pub(super) struct Stepped {
    /// `None` for a carrier.
    pub entity: Option<Entity>,
    pub handle: RigidBodyHandle,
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
    pub fn place(&mut self, body: RigidBodyHandle, pose: Pose) {
        self.bodies[body].set_position(pose, false);
        for index in 0..self.bodies[body].colliders().len() {
            let handle = self.bodies[body].colliders()[index];
            let collider = &mut self.colliders[handle];
            collider.set_position(pose * collider.position_wrt_parent().copied().unwrap_or_default());
            self.refresh_bounds(handle);
        }
    }

    /// Lets queries find a collider that was moved outside a step.
    pub fn refresh_bounds(&mut self, handle: ColliderHandle) {
        let PhysicsWorld { broad_phase, integration_parameters, colliders, .. } = &mut self.rapier;
        if colliders[handle].is_enabled() {
            broad_phase.set_aabb(integration_parameters, handle, colliders[handle].compute_aabb());
        }
    }

    /// From a body's centre of mass to its farthest point, or a little more.
    fn radius(&self, body: &RigidBody) -> f32 {
        let reach = |handle: &ColliderHandle| {
            let collider = &self.colliders[*handle];
            let sphere = collider.shape().compute_local_bounding_sphere();
            (collider.position() * sphere.center).distance(body.center_of_mass()) + sphere.radius
        };
        body.colliders().iter().map(reach).fold(0.0, f32::max)
    }

    /// The most that any point of a body moved in the step.
    fn travel(&self, body: &Stepped) -> f32 {
        let rigid = &self.bodies[body.handle];
        let turn =
            Vec2::new(rigid.rotation().re - body.before.rotation.re, rigid.rotation().im - body.before.rotation.im);
        let arc = if turn == Vec2::ZERO { 0.0 } else { turn.length() * self.radius(rigid) };
        self.shift(body).length() + arc
    }

    /// How far a body's centre of mass moved in the step.
    fn shift(&self, body: &Stepped) -> Vec2 {
        let rigid = &self.bodies[body.handle];
        let center = rigid.local_center_of_mass();
        rigid.position() * center - body.before * center
    }
}

impl Space {
    /// `isolated` are the characters that need no contacts with scenery.
    pub(super) fn step(&mut self, isolated: &BitSet) -> Vec<Stepped> {
        let bodies = self.bodies.iter().filter(|(_, proxy)| proxy.body.kind != BodyKind::Static);
        let bodies = bodies.map(|(_, proxy)| (Some(proxy.entity), proxy.handle));
        let mut stepped: Vec<_> = bodies
            .chain(self.carriers.handles().map(|handle| (None, handle)))
            .map(|(entity, handle)| Stepped { entity, handle, before: *self.solver.bodies[handle].position() })
            .collect();
        self.load_tiles(&stepped, isolated);
        self.hook_passing_pairs();
        let filter = Filter { colliders: &self.colliders, touches: &self.touches, tiles: &self.tiles };
        self.solver.step_with_events(&Hooks { filter, isolated }, &());
        self.land_carriers();
        self.place_tile_layers();

        stepped.retain(|body| {
            let rigid = &self.solver.bodies[body.handle];
            let told = body.entity.and_then(|entity| self.bodies.get(entity.index));
            !rigid.is_sleeping()
                || *rigid.position() != body.before
                || told.is_some_and(|told| rigid.linvel() != told.body.velocity)
        });
        for body in &stepped {
            self.keep_drifting(body);
        }
        stepped
    }

    /// Rapier puts all that moves slower than 2 px/s to sleep. That is meant for jitter, so steady movement is spared.
    fn keep_drifting(&mut self, body: &Stepped) {
        /// In pixels a second.
        const SLOWEST_DRIFT: f32 = 0.05;
        /// The share of its speed by which a steady body's velocity changes in a step, at most.
        const STEADINESS: f32 = 0.1;
        let rigid = &self.solver.bodies[body.handle];
        let time_to_sleep = rigid.activation().time_until_sleep - rigid.activation().time_since_can_sleep;
        let is_drowsy = rigid.is_dynamic() && time_to_sleep <= 2.0 * self.solver.dt();
        let Some(told) = body.entity.filter(|_| is_drowsy).and_then(|entity| self.bodies.get(entity.index)) else {
            return;
        };
        let radius = self.solver.radius(rigid).max(1.0);
        let speed = rigid.linvel().length() + rigid.angvel().abs() * radius;
        let change = rigid.linvel().distance(told.body.velocity)
            + (rigid.angvel() - told.body.angular_velocity.to_radians()).abs() * radius;
        let has_moved = self.solver.travel(body) > speed * self.solver.dt() / 2.0;
        if speed > SLOWEST_DRIFT && change < speed * STEADINESS && has_moved {
            self.solver.wake_up(body.handle, true);
        }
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
