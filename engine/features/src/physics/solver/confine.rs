//! Keeps dynamic bodies out of walls. The solver's contacts are soft, so a piston or a heavy load would press through.

use std::f32::consts::FRAC_PI_4;

use glam::Vec2;
use rapier2d::prelude::RigidBody;
use weft_data::ecs::{BitSet, SparseSet};
use weft_data::schema::Entity;

use crate::physics::shape::{Plane, PosedShape, max_depth, safe_travel, shifted_pose, shrunken_core, solve_planes};
use crate::physics::space::{Embedding, Space};
use crate::physics::state::{ColliderPart, SteppedBody};

const MAX_ROUNDS: usize = 3;

impl Space {
    /// Moves each dynamic body out of the walls that it sank into, or undoes its step if that fails. `trapped` are the
    /// bodies that cannot escape from tiles.
    pub(crate) fn confine_bodies(&mut self, stepped: &[SteppedBody], trapped: &BitSet) {
        let depths = self.depths_in_scenery(stepped);
        let crushed = std::mem::take(&mut self.crushed);
        for body in stepped {
            let Some(entity) = body.entity else { continue };
            if !self.solver.bodies[body.handle].is_dynamic() {
                continue;
            }
            let shift = if trapped.contains(entity.index) {
                None
            } else if self.may_have_sunk(body, depths.get(entity.index).copied()) {
                self.push_out_shift(body)
            } else {
                Some(Vec2::ZERO)
            };
            match shift {
                Some(Vec2::ZERO) => {}
                Some(shift) => {
                    self.solver.set_pose(body.handle, shifted_pose(self.solver.bodies[body.handle].position(), shift))
                }
                // Undo the step: the body was no deeper when the step began.
                None => {
                    self.solver.set_pose(body.handle, body.before);
                    self.solver.bodies[body.handle].set_vels(Default::default(), false);
                    self.mark_embedded(entity, Embedding::Pressed);
                }
            }
            if shift != Some(Vec2::ZERO) || crushed.contains(&entity) {
                self.hold_if_crushed(body, entity);
            }
        }
        self.update_tile_layer_poses();
    }

    /// The depth in scenery, at the start of the step, of each dynamic body that was near any.
    fn depths_in_scenery(&self, stepped: &[SteppedBody]) -> SparseSet<f32> {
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

    /// A cheap test that saves a query for bodies at rest, and for slow bodies that are far from scenery.
    fn may_have_sunk(&self, body: &SteppedBody, depth: Option<f32>) -> bool {
        let risk = depth.unwrap_or(0.0) + self.solver.travel(body);
        let is_near_walls = depth.is_some() || self.tiles.have_shapes();
        let limit = if is_near_walls { max_depth } else { safe_travel };
        self.solid_parts(body.handle).any(|part| !part.proxy.is_character && risk > limit(part.posed.shape))
    }

    /// The kinematic scenery that a body was near when the step began.
    fn pistons_near(&self, body: &SteppedBody) -> impl Iterator<Item = ColliderPart<'_>> {
        let pairs =
            self.solver.bodies[body.handle].colliders().iter().flat_map(|&own| self.solver.contact_pairs_with(own));
        let colliders = pairs
            .flat_map(|pair| [pair.collider1, pair.collider2])
            .filter_map(|handle| self.solver.colliders.get(handle));
        let kinematic =
            colliders.filter(|other| other.parent().is_some_and(|other| self.solver.bodies[other].is_kinematic()));
        kinematic.filter_map(|other| ColliderPart::of(&self.colliders, other))
    }

    /// Stops a body that kinematic scenery crushes against a wall, until it is free again. The solver would fling it.
    fn hold_if_crushed(&mut self, body: &SteppedBody, entity: Entity) {
        let is_in = |own: ColliderPart<'_>| {
            self.pistons_near(body)
                .any(|piston| self.is_wall_for(own, piston) && core_overlaps(own.posed, piston.posed))
        };
        if self.solid_parts(body.handle).any(|own| !own.proxy.is_character && is_in(own)) {
            self.crushed.insert(entity);
            self.solver.bodies[body.handle].set_vels(Default::default(), false);
        }
    }

    /// The shift that takes a body out of the walls that it has sunk into, if there is one.
    fn push_out_shift(&self, body: &SteppedBody) -> Option<Vec2> {
        let back = body.before * self.solver.bodies[body.handle].position().inverse();
        let slack = self.solid_parts(body.handle).map(|part| safe_travel(part.posed.shape)).fold(0.0, f32::max);
        let mut shift = Vec2::ZERO;
        for _ in 0..MAX_ROUNDS {
            let mut planes = Vec::new();
            let mut is_too_deep = false;
            for end in self.solid_parts(body.handle).filter(|part| !part.proxy.is_character) {
                let start = end.moved(back);
                let own = end.shifted(shift);
                self.query(own.posed.bounds(), |wall| {
                    if !self.is_wall_for(start, wall) || self.yields(wall, start) {
                        return;
                    }
                    let (allowed, wanted) = self.allowed_depths(body, own, wall);
                    match self.contact_filter().contact(own, wall, 0.0) {
                        Some((gap, normal)) => {
                            planes.push(Plane::new(normal, -gap - wanted));
                            is_too_deep |= -gap > allowed;
                        }
                        // Deep among tiles every contact is on a seam.
                        None => is_too_deep |= wall.is_tile() && core_overlaps(own.posed, wall.posed),
                    }
                });
            }
            if !is_too_deep {
                return Some(shift);
            }
            shift += solve_planes(&planes);
            // A valid correction is no longer than the step, and a longer one could lead through the wall.
            if shift.length() > 2.0 * (self.solver.travel(body) + slack) {
                return None;
            }
        }
        None
    }

    /// Whether a wall gives way. Scenery other than tiles does while it moves, or if the body is inside it already. So
    /// a crushed crate overlaps the piston, and not the wall behind.
    fn yields(&self, wall: ColliderPart<'_>, start: ColliderPart<'_>) -> bool {
        let is_inside =
            || start.posed.gap_to(wall.posed, 0.0).is_some_and(|(gap, _)| -gap > safe_travel(start.posed.shape));
        !wall.is_tile() && (!self.is_still(wall.proxy) || is_inside())
    }

    /// The greatest depth that a part may have in a wall, and the depth that a deeper part is moved back to.
    fn allowed_depths(&self, body: &SteppedBody, own: ColliderPart<'_>, wall: ColliderPart<'_>) -> (f32, f32) {
        let shape = own.posed.shape;
        let turn = self.solver.bodies[body.handle].angvel().abs() * self.solver.dt();
        let strict = max_depth(shape);
        if shape.as_ball().is_some() && turn > FRAC_PI_4 {
            // Rapier's contact point turns with a ball, so one that spins fast would sink in and roll as a smaller one.
            (strict / 10.0, strict / 20.0)
        } else if !wall.is_tile()
            && self.rigid_body_of(wall.proxy).is_none_or(RigidBody::is_fixed)
            && self.pistons_near(body).next().is_none()
        {
            // Rapier's own sweep guards a fixed collider, so a landing is left to the solver, which ends it softly.
            let allowed = safe_travel(shape);
            (allowed, allowed - strict / 2.0)
        } else {
            (strict, strict / 2.0)
        }
    }
}

fn core_overlaps(own: PosedShape<'_>, other: PosedShape<'_>) -> bool {
    PosedShape { shape: &*shrunken_core(own.shape), ..own }.overlaps(other)
}
