//! The character mover. A platformer or a top-down walker is a dynamic body, so that it pushes crates and weighs on
//! planks. Against scenery the solver's answer is replaced by a sweep of its shape.

mod ground;
mod planes;
mod sweep;

use std::collections::BTreeSet;

use glam::Vec2;
use rapier2d::prelude::{ColliderHandle, Pose, RigidBodyHandle};

pub(super) use self::planes::{Plane, solve_planes};
pub(super) use self::sweep::SKIN;
use weft_data::ecs::{BitSet, SparseSet};
use weft_data::schema::Entity;
use weft_sim::{Context, Message};

use self::sweep::{Mover, nearest_foot};
use super::body::limit_speed;
use super::index::Part;
use super::platformer::{Footing, Stride};
use super::shape::swept;
use super::space::{ColliderProxy, Space};
use super::tiles::Embedding;
use super::{BodyKind, Platformer, Topdown};

/// A move that has been handed to the solver.
pub(super) struct Walk {
    entity: Entity,
    body: RigidBodyHandle,
    start: Vec2,
    stride: Stride,
    is_isolated: bool,
}

/// What a look around a character shows, before it moves.
#[derive(Clone, Copy)]
struct Surroundings {
    /// Nothing could jostle it in this step.
    is_isolated: bool,
    /// Not even the box of anything solid lies ahead, as on level ground.
    has_free_run: bool,
}

/// Where a character ends the tick.
struct Outcome {
    position: Vec2,
    velocity: Vec2,
    /// What presses on it, if it has no way out.
    squeezed_by: Option<Entity>,
}

/// The characters that only the mover will move in this step.
pub(super) fn isolated(walks: &[Walk]) -> BitSet {
    walks.iter().filter(|walk| walk.is_isolated).map(|walk| walk.entity.index).collect()
}

impl Space {
    pub(super) fn plan_walks(&mut self, context: &mut Context<'_>) -> Vec<Walk> {
        let platformers = context.world.iter::<&Platformer>().map(|(entity, _)| entity);
        let mut entities: Vec<_> =
            platformers.chain(context.world.iter::<&Topdown>().map(|(entity, _)| entity)).collect();
        entities.sort_unstable();
        entities.dedup();
        entities.into_iter().filter_map(|entity| self.plan_walk(context, entity)).collect()
    }

    fn plan_walk(&mut self, context: &mut Context<'_>, entity: Entity) -> Option<Walk> {
        let proxy = self.bodies.get(entity.index).filter(|proxy| proxy.body.kind != BodyKind::Static)?;
        let (body, gravity) = (proxy.handle, self.solver.gravity.y * proxy.body.gravity_scale);
        let (mut start, velocity) = (self.solver.bodies[body].translation(), self.solver.bodies[body].linvel());
        let mut stride = Stride { velocity, average: velocity, stays_on_ground: false, has_jumped: false };
        let mut is_isolated = false;
        if let Some(hero) = context.world.get_mut::<Platformer>(entity) {
            let own = self.proxy_of(entity);
            let footing = own.zip(hero.ground.and_then(|ground| self.proxy_of(ground))).map(|(own, ground)| Footing {
                velocity: self.velocity_at(ground, nearest_foot(self.bounds(own), self.bounds(ground))),
                is_dynamic: self.is_dynamic(ground),
                is_falling: self.is_falling(ground, own),
            });
            stride = hero.stride(velocity, footing, gravity, context.dt);
            stride.average = limit_speed(stride.average, self.solver.max_speed());
            if let Some(own) = own {
                let motion = (stride.average - footing.map_or(Vec2::ZERO, |footing| footing.velocity)) * context.dt;
                let around = self.surroundings(own, body, stride.average * context.dt, motion.x);
                is_isolated = around.is_isolated;
                if stride.stays_on_ground && !around.has_free_run {
                    let mut mover = self.mover(self.part(own), Some(hero));
                    mover.look_around(motion, 0.0);
                    start.y -= mover.step_up(motion.x);
                }
            }
        }
        if stride.has_jumped {
            context.messages.send(entity, Message::new("jumped"));
        }
        let rigid = &mut self.solver.bodies[body];
        rigid.set_translation(start, true);
        rigid.set_linvel(stride.average, true);
        Some(Walk { entity, body, start, stride, is_isolated })
    }

    /// `fast` has the farthest that anything near each character went, and `trapped` those with no way out of tiles.
    pub(super) fn finish_walks(
        &mut self,
        context: &mut Context<'_>,
        walks: Vec<Walk>,
        fast: &SparseSet<f32>,
        trapped: &BitSet,
    ) {
        let mut squeezed = BTreeSet::new();
        for walk in walks {
            let outcome = if trapped.contains(walk.entity.index) {
                self.stay_trapped(&walk)
            } else {
                self.finish_walk(context, &walk, fast.get(walk.entity.index).copied().unwrap_or(0.0))
            };
            let pose = Pose { translation: outcome.position, ..*self.solver.bodies[walk.body].position() };
            self.solver.place(walk.body, pose);
            self.solver.bodies[walk.body].set_linvel(outcome.velocity, true);
            self.solver.wake_up(walk.body, true);
            if let Some(other) = outcome.squeezed_by {
                squeezed.insert(walk.entity);
                self.suspect_embedding(walk.entity, Embedding::Pressed);
                if !self.squeezed.contains(&walk.entity) {
                    let other_body = self.proxy_of(other).and_then(|other| other.owner).map(|(body, _)| body);
                    let message =
                        Message::new("squeezed").from(other).with("other", Some(other)).with("other_body", other_body);
                    context.messages.send(walk.entity, message);
                }
            }
        }
        self.squeezed = squeezed;
    }

    fn stay_trapped(&self, walk: &Walk) -> Outcome {
        let back = walk.start - self.solver.bodies[walk.body].translation();
        let around = |own: Part<'_>| {
            let own = own.shifted(back);
            let tiles = self.solids_near(own.proxy, own.placed.bounds()).into_iter().filter(|other| other.is_tile());
            let mut walls = tiles.filter(|tile| self.is_wall_for(own, *tile) && own.placed.overlaps(tile.placed));
            walls.next().map(|tile| tile.proxy.entity)
        };
        Outcome {
            position: walk.start,
            velocity: Vec2::ZERO,
            squeezed_by: self.solid_parts(walk.body).find_map(around),
        }
    }

    /// Obstacles may have come from as far as `reach`.
    fn finish_walk(&self, context: &mut Context<'_>, walk: &Walk, reach: f32) -> Outcome {
        let (rigid, dt, stride) = (&self.solver.bodies[walk.body], context.dt, &walk.stride);
        let own = self.proxy_of(walk.entity).filter(|own| !own.collider.sensor);
        let is_jostled = own.is_none_or(|own| self.is_jostled(own, walk.body));
        let (motion, velocity) = match is_jostled {
            true => (rigid.translation() - walk.start, rigid.linvel() + stride.velocity - stride.average),
            false => (stride.average * dt, stride.velocity),
        };
        let mut hero = context.world.get_mut::<Platformer>(walk.entity);
        let before = hero.as_deref().cloned();
        let mut outcome = Outcome { position: walk.start + motion, velocity, squeezed_by: None };
        if let Some(hero) = hero.as_deref_mut() {
            (hero.ground, hero.at_wall, hero.at_ledge) = (None, false, false);
        }
        if let Some(own) = own {
            let start = self.part(own).shifted(walk.start - rigid.translation());
            let mut mover = Mover { velocity, reach, ..self.mover(start, before.as_ref()) };
            mover.slide(motion, dt, is_jostled, stride.stays_on_ground);
            let squeezed_by = mover.push_out();
            if let Some(hero) = hero.as_deref_mut() {
                mover.find_ground(hero, stride.stays_on_ground.then_some(motion.x));
                if hero.ground.is_none() && (stride.stays_on_ground || stride.velocity.y >= 0.0) {
                    mover.find_wedge(hero);
                }
                mover.look_ahead(hero);
            }
            let position = walk.start + (mover.own.placed.pose.translation - start.placed.pose.translation);
            outcome = Outcome { position, velocity: mover.velocity, squeezed_by };
        }
        if let Some(hero) = hero {
            let was_grounded = std::mem::replace(&mut hero.grounded, hero.ground.is_some());
            hero.sinking = outcome.velocity.y;
            if hero.grounded && !was_grounded {
                context.messages.send(walk.entity, Message::new("landed").with("speed", stride.velocity.y));
            }
        }
        outcome
    }

    fn mover<'a>(&'a self, own: Part<'a>, platformer: Option<&'a Platformer>) -> Mover<'a> {
        Mover { space: self, own, velocity: Vec2::ZERO, platformer, reach: 0.0, obstacles: Vec::new() }
    }

    /// `run` is the part of `motion` that it makes along its ground.
    fn surroundings(&self, own: &ColliderProxy, body: RigidBodyHandle, motion: Vec2, run: f32) -> Surroundings {
        /// A body that comes from farther in one step meets a character whom no ground holds up, until the next.
        const ROOM: f32 = 24.0;
        let bounds = self.bounds(own);
        let (way, colliders) = (swept(bounds, Vec2::new(run, 0.0)), self.solver.bodies[body].colliders());
        let is_other_solid =
            |handle: &ColliderHandle| *handle != own.handle && !self.solver.colliders[*handle].is_sensor();
        let is_isolated = self.solver.bodies[body].is_dynamic()
            && !colliders.iter().any(is_other_solid)
            && self.solver.impulse_joints_with(body).next().is_none();
        let mut around = Surroundings { is_isolated, has_free_run: true };
        self.query(swept(bounds, motion).grown(Vec2::splat(ROOM)).union(way), |other| {
            if own.can_hit(other.proxy) {
                around.is_isolated &= !self.is_dynamic(other.proxy);
                around.has_free_run &= !other.placed.bounds().overlaps(way);
            }
        });
        around
    }

    /// Whether `ground` is on its way down, with no joint, and touches nothing but its `rider`.
    fn is_falling(&self, ground: &ColliderProxy, rider: &ColliderProxy) -> bool {
        ground.owner.is_some_and(|(_, handle)| {
            let body = &self.solver.bodies[handle];
            let mut contacts = body.colliders().iter().flat_map(|&collider| self.solver.contact_pairs_with(collider));
            let is_free = contacts
                .all(|pair| !pair.has_any_active_contact() || [pair.collider1, pair.collider2].contains(&rider.handle));
            is_free
                && body.gravity_scale() > 0.0
                && body.linvel().y > 0.0
                && self.solver.impulse_joints_with(handle).next().is_none()
        })
    }

    /// Whether the solver knows something that the sweep does not: a joint, a dynamic body, or another of its colliders.
    fn is_jostled(&self, own: &ColliderProxy, body: RigidBodyHandle) -> bool {
        let is_dynamic = |handle: ColliderHandle| {
            self.solver.colliders[handle].parent().is_some_and(|parent| self.solver.bodies[parent].is_dynamic())
        };
        let pushes = |handle| {
            let mut pairs = self
                .solver
                .contact_pairs_with(handle)
                .filter(|pair| pair.has_any_active_contact() && pair.total_impulse_magnitude() > 0.0);
            pairs.any(|pair| handle != own.handle || is_dynamic(pair.collider1) && is_dynamic(pair.collider2))
        };
        self.solver.impulse_joints_with(body).next().is_some()
            || self.solver.bodies[body].colliders().iter().copied().any(pushes)
    }
}
