//! Moves platformers and top-down walkers. Each is a dynamic body, so that it pushes crates and weighs on planks.
//! Against scenery the solver's answer is replaced by the sweep of a [`Walker`].

use glam::Vec2;
use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};

use super::body::limit_speed;
use super::filter::Filter;
use super::platformer::{Footing, Stride};
use super::shape::{Placed, shifted};
use super::space::{ColliderProxy, Space};
use super::walker::{Obstacle, RUN_UP, Walker, ground_reach, nearest_foot, sweep};
use super::{BodyKind, Platformer, Topdown};
use crate::ecs::Indices;
use crate::schema::Entity;
use crate::sim::{Context, Message};

/// A move that has been handed to the solver.
pub(super) struct Walk {
    entity: Entity,
    body: RigidBodyHandle,
    start: Vec2,
    stride: Stride,
    is_alone: bool,
}

/// What a look around a character shows, before it moves.
#[derive(Clone, Copy)]
struct Surroundings {
    /// Nothing could jostle it in this step.
    is_alone: bool,
    /// Not even the box of anything solid lies ahead, as on level ground.
    has_free_run: bool,
}

pub(super) fn loners(walks: &[Walk]) -> Indices {
    walks.iter().filter(|walk| walk.is_alone).map(|walk| walk.entity.index).collect()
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
        let (body, gravity) = (proxy.handle, self.rapier.gravity.y * proxy.body.gravity_scale);
        let (mut start, velocity) = (self.rapier.bodies[body].translation(), self.rapier.bodies[body].linvel());
        let mut stride = Stride { velocity, average: velocity, stays_on_ground: false, has_jumped: false };
        let mut is_alone = false;
        if let Some(hero) = context.world.get_mut::<Platformer>(entity) {
            let own = self.proxy_of(entity);
            let footing = own.zip(hero.ground.and_then(|ground| self.proxy_of(ground))).map(|(own, ground)| Footing {
                velocity: self
                    .velocity_at(ground, nearest_foot(self.placed(own).bounds(), self.placed(ground).bounds())),
                is_dynamic: self.is_dynamic(ground),
                is_falling: self.is_falling(ground, own),
            });
            stride = hero.stride(velocity, footing, gravity, context.dt);
            stride.average = limit_speed(stride.average, self.max_speed());
            if let Some(own) = own {
                let motion = (stride.average - footing.map_or(Vec2::ZERO, |footing| footing.velocity)) * context.dt;
                let around = self.surroundings(own, body, stride.average * context.dt, motion.x);
                is_alone = around.is_alone;
                if stride.stays_on_ground && !around.has_free_run {
                    start.y -= self.walker(own, self.placed(own), motion, Some(hero), 0.0).step_up(motion.x);
                }
            }
        }
        if stride.has_jumped {
            context.messages.send(entity, Message::new("jumped"));
        }
        let rigid = &mut self.rapier.bodies[body];
        rigid.set_translation(start, true);
        rigid.set_linvel(stride.average, true);
        Some(Walk { entity, body, start, stride, is_alone })
    }

    pub(super) fn finish_walks(&mut self, context: &mut Context<'_>, walks: Vec<Walk>) {
        for walk in walks {
            let (position, velocity) = self.finish_walk(context, &walk);
            let rapier = &mut self.rapier.0;
            let rigid = &mut rapier.bodies[walk.body];
            let shift = position - rigid.translation();
            rigid.set_translation(position, true);
            rigid.set_linvel(velocity, true);
            for handle in rigid.colliders().to_vec() {
                let collider = &mut self.rapier.colliders[handle];
                collider.set_position(shifted(collider.position(), shift));
                self.refresh_bounds(handle);
            }
        }
    }

    /// Where the character ends the tick, and its velocity there.
    fn finish_walk(&self, context: &mut Context<'_>, walk: &Walk) -> (Vec2, Vec2) {
        let (rigid, dt, stride) = (&self.rapier.bodies[walk.body], context.dt, &walk.stride);
        let own = self.proxy_of(walk.entity).filter(|own| !own.collider.sensor);
        let is_jostled = own.is_none_or(|own| self.is_jostled(own, walk.body));
        let (motion, velocity) = match is_jostled {
            true => (rigid.translation() - walk.start, rigid.linvel() + stride.velocity - stride.average),
            false => (stride.average * dt, stride.velocity),
        };
        let mut hero = context.world.get_mut::<Platformer>(walk.entity);
        let before = hero.as_deref().cloned();
        let (mut end, mut velocity) = ((walk.start + motion), velocity);
        if let Some(hero) = hero.as_deref_mut() {
            (hero.ground, hero.at_wall, hero.at_ledge) = (None, false, false);
        }
        if let Some(own) = own {
            let start = self.placed(own).shifted(walk.start - rigid.translation());
            let mut walker = Walker { velocity, ..self.walker(own, start, motion, before.as_ref(), dt) };
            walker.slide(motion, is_jostled, stride.stays_on_ground);
            walker.push_out();
            if let Some(hero) = hero.as_deref_mut() {
                walker.find_ground(hero, stride.stays_on_ground.then_some(motion.x), |proxy, point| {
                    self.velocity_at(proxy, point)
                });
                walker.look_ahead(hero);
            }
            (end, velocity) = (walk.start + (walker.placed.pose.translation - start.pose.translation), walker.velocity);
        }
        if let Some(hero) = hero {
            let was_grounded = std::mem::replace(&mut hero.grounded, hero.ground.is_some());
            hero.sinking = velocity.y;
            if hero.grounded && !was_grounded {
                context.messages.send(walk.entity, Message::new("landed").with("speed", stride.velocity.y));
            }
        }
        (end, velocity)
    }

    /// `run` is the part of `motion` that it makes along its ground.
    fn surroundings(&self, own: &ColliderProxy, body: RigidBodyHandle, motion: Vec2, run: f32) -> Surroundings {
        /// A body that comes from farther in one step meets a character whom no ground holds up, until the next.
        const ROOM: f32 = 24.0;
        let bounds = self.placed(own).bounds();
        let (way, colliders) = (sweep(bounds, Vec2::new(run, 0.0)), self.rapier.bodies[body].colliders());
        let is_other_solid =
            |handle: &ColliderHandle| *handle != own.handle && !self.rapier.colliders[*handle].is_sensor();
        let is_alone = self.rapier.bodies[body].is_dynamic()
            && !colliders.iter().any(is_other_solid)
            && self.rapier.impulse_joints_with(body).next().is_none();
        let mut around = Surroundings { is_alone, has_free_run: true };
        self.in_tree(sweep(bounds, motion).grown(Vec2::splat(ROOM)).union(way), |index| {
            if let Some(other) =
                self.colliders.get(index).filter(|other| !other.collider.sensor && self.can_meet(own, other))
            {
                around.is_alone &= !self.is_dynamic(other);
                around.has_free_run &= !self.placed(other).bounds().overlaps(way);
            }
        });
        around
    }

    /// Whether `ground` is on its way down, with no joint, and touches nothing but its `rider`.
    fn is_falling(&self, ground: &ColliderProxy, rider: &ColliderProxy) -> bool {
        ground.owner.is_some_and(|(_, handle)| {
            let body = &self.rapier.bodies[handle];
            let mut contacts = body.colliders().iter().flat_map(|&collider| self.rapier.contact_pairs_with(collider));
            let is_free = contacts
                .all(|pair| !pair.has_any_active_contact() || [pair.collider1, pair.collider2].contains(&rider.handle));
            is_free
                && body.gravity_scale() > 0.0
                && body.linvel().y > 0.0
                && self.rapier.impulse_joints_with(handle).next().is_none()
        })
    }

    /// Whether the solver knows something that the sweep does not: a joint, a dynamic body, or another of its colliders.
    fn is_jostled(&self, own: &ColliderProxy, body: RigidBodyHandle) -> bool {
        let is_dynamic = |handle: ColliderHandle| {
            self.rapier.colliders[handle].parent().is_some_and(|parent| self.rapier.bodies[parent].is_dynamic())
        };
        let pushes = |handle| {
            let mut pairs = self
                .rapier
                .contact_pairs_with(handle)
                .filter(|pair| pair.has_any_active_contact() && pair.total_impulse_magnitude() > 0.0);
            pairs.any(|pair| handle != own.handle || is_dynamic(pair.collider1) && is_dynamic(pair.collider2))
        };
        self.rapier.impulse_joints_with(body).next().is_some()
            || self.rapier.bodies[body].colliders().iter().copied().any(pushes)
    }

    /// `dt` is how long the obstacles have moved since the character was at `start`.
    fn walker<'a>(
        &'a self,
        own: &'a ColliderProxy,
        start: Placed<'a>,
        motion: Vec2,
        platformer: Option<&'a Platformer>,
        dt: f32,
    ) -> Walker<'a> {
        let filter = Filter { colliders: &self.colliders, touches: &self.touches };
        let own_bounds = start.bounds();
        let reach =
            platformer.map_or(0.0, |hero| ground_reach(hero, motion.x)) + own_bounds.size().x.min(16.0) + 2.0 * RUN_UP;
        let area = own_bounds.union(start.shifted(motion).bounds()).grown(Vec2::splat(reach));
        let near =
            self.colliders_near(area).into_iter().filter(|other| !other.collider.sensor && self.can_meet(own, other));
        let obstacles = near.filter_map(|proxy| {
            let placed = self.placed(proxy);
            let bounds = placed.bounds();
            let velocity = self.velocity_at(proxy, nearest_foot(own_bounds, bounds));
            let is_solid = filter.is_solid((own, start), (proxy, placed.shifted(-velocity * dt)));
            is_solid.then(|| Obstacle { proxy, placed, bounds, velocity, is_dynamic: self.is_dynamic(proxy) })
        });
        Walker { placed: start, velocity: Vec2::ZERO, obstacles: obstacles.collect(), platformer, dt }
    }
}
