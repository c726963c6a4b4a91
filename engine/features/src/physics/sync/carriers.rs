//! Scenery that is moved by its transform. The solver knows only velocities, so such a collider is put on a hidden
//! kinematic body, its carrier, which makes the same move within the step and takes riders along as a lift does.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use rapier2d::prelude::{Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle};
use serde::{Deserialize, Serialize};
use weft_data::ecs::World;
use weft_data::schema::Entity;

use super::travel::MAX_NUDGE;
use crate::physics::index::Part;
use crate::physics::space::{ColliderProxy, Space};
use crate::physics::touches::PARTING_GAP;
use crate::physics::{Platformer, shape};

/// The turn, in radians, that is to a rotation what `MAX_NUDGE` is to a position.
const MAX_TWIST: f32 = 0.25;
/// A teleport of up to this length takes riders along. A longer one leaves them behind.
const MAX_HOP: f32 = 64.0;
/// The cosine of the steepest side that a body can be said to stand on.
const LEAST_SUPPORT: f32 = 0.5;

/// Each map is by the entity index of the collider.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::physics) struct Carriers {
    bodies: BTreeMap<u32, RigidBodyHandle>,
    /// The moves since the last step, and those before it.
    moves: BTreeMap<u32, Move>,
    last_moves: BTreeMap<u32, Move>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Move {
    pub shift: Vec2,
    pub turn: f32,
}

impl Move {
    pub fn between(from: &Pose, to: &Pose) -> Self {
        Self { shift: to.translation - from.translation, turn: (to.rotation * from.rotation.inverse()).angle() }
    }

    pub fn is_hop(self) -> bool {
        self.shift != Vec2::ZERO && self.shift.length() <= MAX_HOP
    }
}

impl Carriers {
    pub fn handles(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.bodies.values().copied()
    }

    pub fn get(&self, index: u32) -> Option<RigidBodyHandle> {
        self.bodies.get(&index).copied()
    }

    /// Notes a collider's move, and tells whether it is smooth: near to what `motion` and the like made it, or to its
    /// move in the tick before. Any other is a teleport, so that a single step flings nothing.
    pub(super) fn note(&mut self, index: u32, made: Move, travel: Vec2) -> bool {
        let last = self.last_moves.get(&index).copied();
        self.moves.insert(index, made);
        let mut expected = last.map(|last| last.shift).into_iter().chain((travel != Vec2::ZERO).then_some(travel));
        expected.any(|shift| made.shift.distance(shift) <= MAX_NUDGE)
            && [0.0, last.unwrap_or_default().turn].iter().any(|turn| (made.turn - turn).abs() <= MAX_TWIST)
    }
}

impl Space {
    /// Puts a collider on a carrier, where it is now.
    pub(super) fn add_carrier(&mut self, index: u32) {
        let Some(proxy) = self.colliders.get(index).filter(|_| self.carriers.get(index).is_none()) else { return };
        let (entity, handle, is_surface) = (proxy.entity, proxy.handle, proxy.is_surface);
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
    pub(in crate::physics) fn drive_carriers(&mut self) {
        let dt = self.solver.dt();
        let predicted = |owner: &RigidBody| {
            if owner.is_moving() { owner.predict_position_using_velocity(dt) } else { *owner.position() }
        };
        for (&index, &carrier) in &self.carriers.bodies {
            let Some(target) = self.colliders.get(index).map(|proxy| self.target_of(proxy, predicted)) else {
                continue;
            };
            let rigid = &mut self.solver.bodies[carrier];
            let Move { shift, turn } = Move::between(rigid.position(), &target);
            rigid.set_linvel(shift / dt, true);
            rigid.set_angvel(turn / dt, true);
        }
        self.carriers.last_moves = std::mem::take(&mut self.carriers.moves);
    }

    /// Takes the rounding out of the carriers' moves.
    pub(in crate::physics) fn land_carriers(&mut self) {
        for (&index, &carrier) in &self.carriers.bodies {
            let target = self.colliders.get(index).map(|proxy| self.target_of(proxy, |owner| *owner.position()));
            if let Some(target) = target.filter(|target| target != self.solver.bodies[carrier].position()) {
                self.solver.place(carrier, target);
            }
        }
    }

    /// Where a collider is by its components, given the pose of its owner.
    pub(super) fn target_of(&self, proxy: &ColliderProxy, pose_of_owner: impl Fn(&RigidBody) -> Pose) -> Pose {
        let local = proxy.local_pose();
        proxy.owner.map_or(local, |(_, owner)| pose_of_owner(&self.solver.bodies[owner]) * local)
    }

    /// Takes what stood on teleported colliders along, and what stood on that, as far as no wall is in the way.
    /// `moved` are the bodies that have a new place already.
    pub(super) fn carry_riders(&mut self, world: &World, mut hops: Vec<(Entity, Vec2)>, mut moved: BTreeSet<u32>) {
        while let Some((ground, shift)) = hops.pop() {
            for (rider, body) in self.riders(world, ground, shift) {
                if !moved.insert(rider.index) {
                    continue;
                }
                let free = |own: Part<'_>| {
                    self.first_block(own, shift, |wall| wall.proxy.entity != ground && self.is_wall_for(own, wall))
                };
                let shift = shift * self.solid_parts(body).filter_map(free).fold(1.0, f32::min);
                let pose = shape::shifted(self.solver.bodies[body].position(), shift);
                self.solver.place(body, pose);
                self.solver.wake_up(body, true);
                hops.extend(self.solid_parts(body).map(|part| (part.proxy.entity, shift)));
            }
        }
    }

    /// The dynamic bodies that stood on a collider before it moved by `shift`.
    fn riders(&self, world: &World, ground: Entity, shift: Vec2) -> BTreeMap<Entity, RigidBodyHandle> {
        let mut riders = BTreeMap::new();
        let Some(ground) = self.proxy_of(ground).filter(|_| self.solver.gravity != Vec2::ZERO) else { return riders };
        self.colliders_in(self.bounds(ground).shifted(-shift).grown(Vec2::splat(PARTING_GAP)), |other| {
            let Some((owner, body)) = other.owner.filter(|_| self.is_dynamic(other) && ground.can_hit(other)) else {
                return;
            };
            // A platformer has its weight from the mover, and not from the solver.
            let weight = if world.has::<Platformer>(owner) {
                Vec2::Y
            } else {
                self.solver.gravity * self.solver.bodies[body].gravity_scale()
            };
            let Some(down) = weight.try_normalize() else { return };
            let (own, mut is_rider) = (self.part(other).shifted(shift), false);
            self.query(own.placed.bounds().grown(Vec2::splat(PARTING_GAP)), |part| {
                is_rider |= part.proxy.entity == ground.entity
                    && self.filter().is_solid(own, part)
                    && self
                        .filter()
                        .contact(own, part, PARTING_GAP)
                        .is_some_and(|(_, normal)| normal.dot(down) < -LEAST_SUPPORT);
            });
            if is_rider {
                riders.insert(owner, body);
            }
        });
        riders
    }
}
