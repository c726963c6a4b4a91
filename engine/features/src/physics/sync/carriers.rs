//! Scenery that is moved by its transform. The solver knows only velocities, so such a collider is put on a hidden
//! kinematic body, its carrier, which makes the same move within the step and takes riders along as a lift does.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use rapier2d::prelude::{Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle};
use weft_data::ecs::World;
use weft_data::schema::Entity;

use crate::physics::components::Platformer;
use crate::physics::shape::shifted_pose;
use crate::physics::space::Space;
use crate::physics::state::{ColliderPart, ColliderProxy, PARTING_GAP, PoseDelta};

/// The cosine of the steepest slope on which a body counts as a rider.
const MIN_SUPPORT_COSINE: f32 = 0.5;

impl Space {
    /// Puts a collider on a new carrier, at the collider's current pose.
    pub(super) fn add_carrier(&mut self, index: u32) {
        if self.carriers.get(index).is_some() {
            return;
        }
        let Some(proxy) = self.colliders.get(index) else { return };
        let entity = proxy.entity;
        let handle = proxy.handle;
        let is_surface = proxy.is_surface;
        let pose = *self.solver.colliders[handle].position();
        let carrier =
            self.solver.insert_body(RigidBodyBuilder::kinematic_velocity_based().pose(pose).allow_fast_rotation(true));
        let rapier = &mut self.solver.rapier;
        // With no mass the carrier turns about its origin.
        rapier.colliders[handle].set_density(0.0);
        rapier.colliders.set_parent(handle, Some(carrier), &mut rapier.bodies);
        rapier.colliders[handle].set_position_wrt_parent(Pose::IDENTITY);
        self.carriers.bodies.insert(index, carrier);
        if is_surface {
            self.reload_surface(entity);
        }
    }

    pub(super) fn remove_carrier(&mut self, index: u32) {
        if let Some(carrier) = self.carriers.bodies.remove(&index) {
            self.solver.remove_body(carrier);
        }
    }

    /// Gives each carrier the velocity that takes it to where its collider belongs at the step's end.
    pub(crate) fn drive_carriers(&mut self) {
        let dt = self.solver.dt();
        let predicted = |owner: &RigidBody| {
            if owner.is_moving() { owner.predict_position_using_velocity(dt) } else { *owner.position() }
        };
        for (&index, &carrier) in &self.carriers.bodies {
            let Some(target) = self.colliders.get(index).map(|proxy| self.target_of(proxy, predicted)) else {
                continue;
            };
            let rigid = &mut self.solver.bodies[carrier];
            let PoseDelta { shift, turn } = PoseDelta::between(rigid.position(), &target);
            rigid.set_linvel(shift / dt, true);
            rigid.set_angvel(turn / dt, true);
        }
        self.carriers.last_moves = std::mem::take(&mut self.carriers.moves);
    }

    /// Snaps each carrier to its exact target, which removes the rounding of the step.
    pub(crate) fn snap_carriers(&mut self) {
        for (&index, &carrier) in &self.carriers.bodies {
            let target = self.colliders.get(index).map(|proxy| self.target_of(proxy, |owner| *owner.position()));
            if let Some(target) = target.filter(|target| target != self.solver.bodies[carrier].position()) {
                self.solver.set_pose(carrier, target);
            }
        }
    }

    /// The pose that a collider's components ask for, given the pose of its owner.
    pub(super) fn target_of(&self, proxy: &ColliderProxy, pose_of_owner: impl Fn(&RigidBody) -> Pose) -> Pose {
        let local = proxy.local_pose();
        proxy.owner.map_or(local, |(_, owner)| pose_of_owner(&self.solver.bodies[owner]) * local)
    }

    /// Moves the riders of teleported colliders along, and the riders of those riders, as far as no wall is in the way.
    /// `moved` are the bodies that have a new position already.
    pub(super) fn carry_riders(
        &mut self,
        world: &World,
        mut rider_shifts: Vec<(Entity, Vec2)>,
        mut moved: BTreeSet<u32>,
    ) {
        while let Some((ground, shift)) = rider_shifts.pop() {
            for (rider, body) in self.riders(world, ground, shift) {
                if !moved.insert(rider.index) {
                    continue;
                }
                let free = |own: ColliderPart<'_>| {
                    self.cast_part(own, shift, |wall| wall.proxy.entity != ground && self.is_wall_for(own, wall))
                };
                let shift = shift * self.solid_parts(body).filter_map(free).fold(1.0, f32::min);
                let pose = shifted_pose(self.solver.bodies[body].position(), shift);
                self.solver.set_pose(body, pose);
                self.solver.wake_up(body, true);
                rider_shifts.extend(self.solid_parts(body).map(|part| (part.proxy.entity, shift)));
            }
        }
    }

    /// The dynamic bodies that stood on a collider before it moved by `shift`.
    fn riders(&self, world: &World, ground: Entity, shift: Vec2) -> BTreeMap<Entity, RigidBodyHandle> {
        let mut riders = BTreeMap::new();
        if self.solver.gravity == Vec2::ZERO {
            return riders;
        }
        let Some(ground) = self.proxy_of(ground) else { return riders };
        self.colliders_in(self.bounds(ground).shifted(-shift).grown(Vec2::splat(PARTING_GAP)), |other| {
            let Some((owner, body)) = other.owner else { return };
            if !self.is_dynamic(other) || !ground.can_hit(other) {
                return;
            }
            // A platformer gets its gravity from the mover, not from the solver.
            let weight = if world.has::<Platformer>(owner) {
                Vec2::Y
            } else {
                self.solver.gravity * self.solver.bodies[body].gravity_scale()
            };
            let Some(down) = weight.try_normalize() else { return };
            let own = self.part(other).shifted(shift);
            let mut is_rider = false;
            self.query(own.posed.bounds().grown(Vec2::splat(PARTING_GAP)), |part| {
                is_rider |= part.proxy.entity == ground.entity
                    && self.contact_filter().is_solid(own, part)
                    && self
                        .contact_filter()
                        .contact(own, part, PARTING_GAP)
                        .is_some_and(|(_, normal)| normal.dot(down) < -MIN_SUPPORT_COSINE);
            });
            if is_rider {
                riders.insert(owner, body);
            }
        });
        riders
    }
}
