//! Keeps dynamic bodies out of walls. The solver's contacts are soft, so a piston or a heavy load would press through.

use std::f32::consts::FRAC_PI_4;

use glam::Vec2;
use rapier2d::prelude::RigidBody;
use weft_data::ecs::{BitSet, SparseSet};
use weft_data::schema::Entity;

use super::Stepped;
use crate::physics::index::Part;
use crate::physics::mover::{Plane, solve_planes};
use crate::physics::shape::{self, Placed};
use crate::physics::space::{ColliderProxy, Space};
use crate::physics::tiles::Embedding;

const MAX_ROUNDS: usize = 3;

impl Space {
    /// `trapped` are the bodies with no way out of tiles.
    pub(in crate::physics) fn confine_bodies(&mut self, stepped: &[Stepped], trapped: &BitSet) {
        let (depths, crushed) = (self.depths_in_scenery(stepped), std::mem::take(&mut self.crushed));
        for body in stepped {
            let Some(entity) = body.entity.filter(|_| self.solver.bodies[body.handle].is_dynamic()) else { continue };
            let shift = if trapped.contains(entity.index) {
                None
            } else if self.may_have_sunk(body, depths.get(entity.index).copied()) {
                self.way_back(body)
            } else {
                Some(Vec2::ZERO)
            };
            match shift {
                Some(Vec2::ZERO) => {}
                Some(shift) => {
                    self.solver.place(body.handle, shape::shifted(self.solver.bodies[body.handle].position(), shift))
                }
                // It was no deeper than this when the step began.
                None => {
                    self.solver.place(body.handle, body.before);
                    self.solver.bodies[body.handle].set_vels(Default::default(), false);
                    self.suspect_embedding(entity, Embedding::Pressed);
                }
            }
            if shift != Some(Vec2::ZERO) || crushed.contains(&entity) {
                self.hold_if_crushed(body, entity);
            }
        }
        self.place_tile_layers();
    }

    /// For each dynamic body that was near scenery when the step began, how deep it was in that.
    fn depths_in_scenery(&self, stepped: &[Stepped]) -> SparseSet<f32> {
        let bodies = stepped.iter().map(|body| &self.solver.bodies[body.handle]).filter(|rigid| rigid.is_dynamic());
        let awake: BitSet = bodies.flat_map(RigidBody::colliders).map(|handle| handle.into_raw_parts().0).collect();
        let mut depths = SparseSet::<f32>::default();
        for pair in self.solver.contact_pairs() {
            let (own, other) =
                match [pair.collider1, pair.collider2].map(|handle| awake.contains(handle.into_raw_parts().0)) {
                    [true, false] => (pair.collider1, pair.collider2),
                    [false, true] => (pair.collider2, pair.collider1),
                    _ => continue,
                };
            let proxy = |handle| self.colliders.get(self.solver.colliders.get(handle)?.user_data as u32);
            if let Some((owner, _)) = proxy(own).and_then(|own| own.owner)
                && proxy(other).is_some_and(|other| !self.is_dynamic(other))
            {
                let depth = pair.find_deepest_contact().map_or(0.0, |(_, contact)| -contact.dist);
                depths.insert(owner.index, depths.get(owner.index).map_or(0.0, |known| *known).max(depth));
            }
        }
        depths
    }

    /// A quick test that spares bodies at rest, and slow ones that are far from scenery, a query.
    fn may_have_sunk(&self, body: &Stepped, depth: Option<f32>) -> bool {
        let risk = depth.unwrap_or(0.0) + self.solver.travel(body);
        let is_near_walls = depth.is_some() || self.tiles.have_shapes();
        let limit = if is_near_walls { shape::max_depth } else { shape::safe_travel };
        self.solid_parts(body.handle).any(|part| !part.proxy.is_character && risk > limit(part.placed.shape))
    }

    /// The kinematic scenery that a body was near when the step began.
    fn pistons_near(&self, body: &Stepped) -> impl Iterator<Item = Part<'_>> {
        let pairs =
            self.solver.bodies[body.handle].colliders().iter().flat_map(|&own| self.solver.contact_pairs_with(own));
        let colliders = pairs
            .flat_map(|pair| [pair.collider1, pair.collider2])
            .filter_map(|handle| self.solver.colliders.get(handle));
        let kinematic =
            colliders.filter(|other| other.parent().is_some_and(|other| self.solver.bodies[other].is_kinematic()));
        kinematic.filter_map(|other| Part::of(&self.colliders, other))
    }

    /// A body that a piston has run into against a wall keeps no speed until it is out again. The solver would fling it.
    fn hold_if_crushed(&mut self, body: &Stepped, entity: Entity) {
        let is_in = |own: Part<'_>| {
            self.pistons_near(body)
                .any(|piston| self.is_wall_for(own, piston) && core_overlaps(own.placed, piston.placed))
        };
        if self.solid_parts(body.handle).any(|own| !own.proxy.is_character && is_in(own)) {
            self.crushed.insert(entity);
            self.solver.bodies[body.handle].set_vels(Default::default(), false);
        }
    }

    /// The shift that takes a body out of the walls that it has sunk into, if there is one.
    fn way_back(&self, body: &Stepped) -> Option<Vec2> {
        let back = body.before * self.solver.bodies[body.handle].position().inverse();
        let slack = self.solid_parts(body.handle).map(|part| shape::safe_travel(part.placed.shape)).fold(0.0, f32::max);
        let mut shift = Vec2::ZERO;
        for _ in 0..MAX_ROUNDS {
            let (mut planes, mut is_too_deep) = (Vec::new(), false);
            for end in self.solid_parts(body.handle).filter(|part| !part.proxy.is_character) {
                let (start, own) = (end.moved(back), end.shifted(shift));
                self.query(own.placed.bounds(), |wall| {
                    if !self.is_wall_for(start, wall) || self.yields(wall, start) {
                        return;
                    }
                    let (allowed, wanted) = self.allowed_depths(body, own, wall);
                    match self.filter().contact(own, wall, 0.0) {
                        Some((gap, normal)) => {
                            planes.push(Plane::new(normal, -gap - wanted));
                            is_too_deep |= -gap > allowed;
                        }
                        // Deep among tiles every contact is on a seam.
                        None => is_too_deep |= wall.is_tile() && core_overlaps(own.placed, wall.placed),
                    }
                });
            }
            if !is_too_deep {
                return Some(shift);
            }
            shift += solve_planes(&planes);
            // Undoing one step takes no more than that step, and a longer way could lead through the wall.
            if shift.length() > 2.0 * (self.solver.travel(body) + slack) {
                return None;
            }
        }
        None
    }

    /// Scenery other than tiles yields while it moves, and if the body is in it already. So a piston ends up
    /// overlapping a crate, and the wall behind the crate does not.
    fn yields(&self, wall: Part<'_>, start: Part<'_>) -> bool {
        let is_inside = || {
            start.placed.gap_to(wall.placed, 0.0).is_some_and(|(gap, _)| -gap > shape::safe_travel(start.placed.shape))
        };
        !wall.is_tile() && (!self.is_still(wall.proxy) || is_inside())
    }

    /// How deep a part may be in a wall, and the depth that it is put back to.
    fn allowed_depths(&self, body: &Stepped, own: Part<'_>, wall: Part<'_>) -> (f32, f32) {
        let (shape, turn) = (own.placed.shape, self.solver.bodies[body.handle].angvel().abs() * self.solver.dt());
        let strict = shape::max_depth(shape);
        if shape.as_ball().is_some() && turn > FRAC_PI_4 {
            // Rapier's contact point turns with a ball, so one that spins fast would sink in and roll as a smaller one.
            (strict / 10.0, strict / 20.0)
        } else if !wall.is_tile()
            && self.rigid_of(wall.proxy).is_none_or(RigidBody::is_fixed)
            && self.pistons_near(body).next().is_none()
        {
            // Rapier's own sweep guards a fixed collider, so a landing is left to the solver, which ends it softly.
            let allowed = shape::safe_travel(shape);
            (allowed, allowed - strict / 2.0)
        } else {
            (strict, strict / 2.0)
        }
    }

    /// Whether `other` is scenery that blocks `own` from every side.
    pub(in crate::physics) fn is_wall_for(&self, own: Part<'_>, other: Part<'_>) -> bool {
        own.proxy.can_hit(other.proxy)
            && !other.proxy.collider.one_way
            && !other.proxy.is_character
            && !self.is_dynamic(other.proxy)
            && self.filter().is_solid(own, other)
            && !self.are_joined_loosely(own.proxy, other.proxy)
    }

    /// Whether a joint between the bodies of two colliders lets them pass through each other.
    pub(super) fn are_joined_loosely(&self, one: &ColliderProxy, other: &ColliderProxy) -> bool {
        let Some(((_, one), (_, other))) = one.owner.zip(other.owner) else { return false };
        self.solver.impulse_joints.joints_between(one, other).any(|(_, joint)| !joint.data.contacts_enabled)
    }
}

fn core_overlaps(own: Placed<'_>, other: Placed<'_>) -> bool {
    Placed { shape: &*shape::core(own.shape), ..own }.overlaps(other)
}
