//! Moves platformers and top-down walkers. Each is a dynamic body, so that it pushes crates and weighs on planks.
//! Against scenery the solver's answer is replaced by a sweep that keeps a small gap, which no seam can snag on.

use glam::Vec2;
use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};

use super::body::limit_speed;
use super::filter::{Filter, top_direction};
use super::platformer::{Footing, Stride};
use super::shape::{Placed, shifted};
use super::space::{ColliderProxy, Space};
use super::{BodyKind, Platformer, Topdown};
use crate::draw::Rect;
use crate::schema::Entity;
use crate::sim::{Context, Message};

/// The gap that a character keeps. Its shape is drawn in by as much, so that it rests just where it seems to.
pub(super) const SKIN: f32 = 0.1;
/// An error this small is left alone, so that a character at rest does not tremble.
const SLACK: f32 = 0.02;
/// Probes start this far back, since a cast that starts in contact has no reliable normal.
const RUN_UP: f32 = 1.0;
const MOST_SLIDES: usize = 4;

/// A move that has been handed to the solver.
pub(super) struct Walk {
    entity: Entity,
    body: RigidBodyHandle,
    start: Vec2,
    stride: Stride,
}

struct Obstacle<'a> {
    proxy: &'a ColliderProxy,
    /// At the tick's end.
    placed: Placed<'a>,
    velocity: Vec2,
    is_dynamic: bool,
}

/// A character among the things that it may run into.
struct Walker<'a> {
    placed: Placed<'a>,
    velocity: Vec2,
    obstacles: Vec<Obstacle<'a>>,
    /// `None` for a top-down walker, to whom everything is a wall.
    platformer: Option<&'a Platformer>,
    dt: f32,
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
        if let Some(hero) = context.world.get_mut::<Platformer>(entity) {
            let own = self.proxy_of(entity);
            let footing = own.zip(hero.ground.and_then(|ground| self.proxy_of(ground))).map(|(own, ground)| Footing {
                velocity: self.velocity_at(ground, nearest_foot(self.placed(own), self.placed(ground))),
                is_dynamic: self.is_dynamic(ground),
                is_falling: self.is_falling(ground, own),
            });
            stride = hero.stride(velocity, footing, gravity, context.dt);
            stride.average = limit_speed(stride.average, self.max_speed());
            if let Some(own) = own.filter(|_| stride.stays_on_ground) {
                let motion = (stride.average - footing.map_or(Vec2::ZERO, |footing| footing.velocity)) * context.dt;
                start.y -= self.walker(own, self.placed(own), motion, Some(hero), 0.0).step_up(motion.x);
            }
        }
        if stride.has_jumped {
            context.messages.send(entity, Message::new("jumped"));
        }
        let rigid = &mut self.rapier.bodies[body];
        rigid.set_translation(start, true);
        rigid.set_linvel(stride.average, true);
        Some(Walk { entity, body, start, stride })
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
        let reach = platformer.map_or(0.0, |hero| ground_reach(hero, motion.x))
            + start.bounds().size().x.min(16.0)
            + 2.0 * RUN_UP;
        let area = start.bounds().union(start.shifted(motion).bounds()).grown(Vec2::splat(reach));
        let near =
            self.colliders_near(area).into_iter().filter(|other| !other.collider.sensor && self.can_meet(own, other));
        let obstacles = near.filter_map(|proxy| {
            let placed = self.placed(proxy);
            let velocity = self.velocity_at(proxy, nearest_foot(start, placed));
            let is_solid = filter.is_solid((own, start), (proxy, placed.shifted(-velocity * dt)));
            is_solid.then(|| Obstacle { proxy, placed, velocity, is_dynamic: self.is_dynamic(proxy) })
        });
        Walker { placed: start, velocity: Vec2::ZERO, obstacles: obstacles.collect(), platformer, dt }
    }
}

/// About where a character bears on something, which is what counts if that thing turns.
fn nearest_foot(character: Placed<'_>, ground: Placed<'_>) -> Vec2 {
    let (own, other) = (character.bounds(), ground.bounds());
    Vec2::new(own.center().x.max(other.min.x).min(other.max.x), own.max.y)
}

/// How far the ground may drop away during a tick in which the character runs `distance`, and still hold it.
fn ground_reach(hero: &Platformer, distance: f32) -> f32 {
    distance.abs() * libm::tanf(hero.max_slope.to_radians()) + hero.step_height + 2.0 * SKIN
}

impl<'a> Walker<'a> {
    fn is_floor(&self, normal: Vec2) -> bool {
        self.platformer.is_some_and(|hero| hero.can_stand_on(normal))
    }

    fn shift(&mut self, shift: Vec2) {
        self.placed = self.placed.shifted(shift);
    }

    /// All that `from` meets along `motion`, with the distance, while the obstacles stand still.
    fn probe(&self, from: Placed<'a>, motion: Vec2) -> impl Iterator<Item = (f32, Vec2, &Obstacle<'a>)> {
        self.obstacles.iter().filter_map(move |obstacle| {
            let (part, normal) = from.cast(motion, obstacle.placed).filter(|(_, normal)| obstacle.blocks(*normal))?;
            Some((part * motion.length(), normal, obstacle))
        })
    }

    fn meets_wall(&self, from: Placed<'a>, distance: f32) -> bool {
        let back = Vec2::new(distance.signum() * RUN_UP, 0.0);
        // A dynamic floor is sunk into a little, and is no wall for that.
        let from = from.shifted(-back - Vec2::new(0.0, 2.0 * SKIN));
        self.probe(from, back + Vec2::new(distance, 0.0)).any(|(_, normal, _)| !self.is_floor(normal) && normal.y < 0.9)
    }

    /// How far to lift the character so that it clears a low step.
    fn step_up(&self, distance: f32) -> f32 {
        let height = self.platformer.map_or(0.0, |hero| hero.step_height);
        let lift = Vec2::new(0.0, -height);
        if distance.abs() < SKIN || height == 0.0 || self.probe(self.placed, lift).next().is_some() {
            return 0.0;
        }
        let is_blocked = self.probe(self.placed, Vec2::new(distance, 0.0)).any(|(_, normal, _)| !self.is_floor(normal));
        let ahead = self.placed.shifted(lift + Vec2::new(distance, 0.0));
        let is_clear = || self.probe(self.placed.shifted(lift), Vec2::new(distance, 0.0)).next().is_none();
        let has_tread = || {
            self.probe(ahead, -lift * 2.0)
                .min_by(|one, other| one.0.total_cmp(&other.0))
                .is_some_and(|(_, normal, _)| self.is_floor(normal))
        };
        if is_blocked && is_clear() && has_tread() { height } else { 0.0 }
    }

    /// Moves by `motion`, along whatever is in the way. The solver has dealt with dynamic things if `is_jostled`.
    fn slide(&mut self, mut motion: Vec2, is_jostled: bool, is_on_ground: bool) {
        let mut time_left = self.dt;
        for _ in 0..MOST_SLIDES {
            let hits =
                self.obstacles.iter().filter(|obstacle| !(is_jostled && obstacle.is_dynamic)).filter_map(|obstacle| {
                    let drift = obstacle.velocity * time_left;
                    let (part, normal) = self.placed.cast(motion - drift, obstacle.placed.shifted(-drift))?;
                    obstacle.blocks(normal).then_some((part, normal, obstacle.velocity, obstacle.is_dynamic))
                });
            let Some((part, mut normal, obstacle_velocity, is_dynamic)) =
                hits.min_by(|one, other| one.0.total_cmp(&other.0))
            else {
                return self.shift(motion);
            };
            let is_floor = self.is_floor(normal);
            if !is_floor && is_on_ground && normal.y < 0.0 {
                // Running at a steep slope does not climb it.
                normal = Vec2::new(normal.x.signum(), 0.0);
            }
            let deflect = |vector: Vec2, obstacle: Vec2| match vector - obstacle {
                relative if is_floor => obstacle + Vec2::new(relative.x, -relative.x * normal.x / normal.y),
                relative => vector - normal * relative.dot(normal).min(0.0),
            };
            self.shift(motion * part + if is_floor { Vec2::new(0.0, SKIN / normal.y) } else { normal * SKIN });
            time_left *= 1.0 - part;
            motion = deflect(motion * (1.0 - part), obstacle_velocity * time_left);
            // The solver takes an impact on a dynamic thing next tick, and needs the full speed for that.
            if !is_dynamic {
                self.velocity = deflect(self.velocity, obstacle_velocity);
            }
        }
    }

    /// Restores the gap to all scenery, deepest overlap first.
    fn push_out(&mut self) {
        for _ in 0..MOST_SLIDES {
            let gaps =
                self.obstacles.iter().filter(|obstacle| !obstacle.is_dynamic && !obstacle.proxy.collider.one_way);
            let gaps = gaps
                .filter_map(|obstacle| Some((self.placed.gap_to(obstacle.placed, SKIN - SLACK)?, obstacle.velocity)));
            let Some(((gap, normal), velocity)) = gaps.min_by(|one, other| one.0.0.total_cmp(&other.0.0)) else {
                return;
            };
            if self.is_floor(normal) {
                self.shift(Vec2::new(0.0, (SKIN - gap) / normal.y));
            } else {
                self.shift(normal * (SKIN - gap));
                self.velocity -= normal * (self.velocity - velocity).dot(normal).min(0.0);
            }
        }
    }

    /// Finds what the character stands on, and settles it there. `run` is how far it ran, if it meant to stay down.
    fn find_ground(
        &mut self,
        hero: &mut Platformer,
        run: Option<f32>,
        velocity_at: impl Fn(&ColliderProxy, Vec2) -> Vec2,
    ) {
        let reach = run.map_or(2.0 * SKIN, |distance| ground_reach(hero, distance));
        let hits: Vec<_> =
            self.probe(self.placed.shifted(Vec2::new(0.0, -RUN_UP)), Vec2::new(0.0, RUN_UP + reach)).collect();
        let is_leaving = |normal: Vec2, obstacle: &Obstacle<'_>| {
            run.is_none() && (self.velocity - obstacle.velocity).dot(normal) > 1.0
        };
        let floors =
            hits.iter().filter(|(_, normal, obstacle)| self.is_floor(*normal) && !is_leaving(*normal, obstacle));
        // Of two floors at one height it keeps the one that it stood on.
        let depth = |(distance, _, obstacle): &&(f32, Vec2, &Obstacle<'_>)| {
            distance
                - if Some(obstacle.proxy.entity) == self.platformer.and_then(|before| before.ground) {
                    SLACK
                } else {
                    0.0
                }
        };
        let Some(&(distance, normal, ground)) = floors.min_by(|one, other| depth(one).total_cmp(&depth(other))) else {
            return;
        };
        let nearest = hits.iter().map(|(distance, ..)| *distance).fold(distance, f32::min);
        let drop = nearest - RUN_UP + SKIN / normal.y;
        (hero.ground, hero.normal) = (Some(ground.proxy.entity), normal);
        hero.carry = velocity_at(ground.proxy, nearest_foot(self.placed, ground.placed));
        let is_dynamic = ground.is_dynamic;
        if drop > SLACK || drop < -SLACK && !is_dynamic {
            self.shift(Vec2::new(0.0, drop));
        }
        if !is_dynamic {
            self.velocity.y = hero.carry.y - (self.velocity.x - hero.carry.x) * normal.x / normal.y;
        }
    }

    fn look_ahead(&self, hero: &mut Platformer) {
        let bounds: Rect = self.placed.bounds();
        hero.at_wall = self.meets_wall(
            self.placed.shifted(Vec2::new(
                0.0,
                if hero.ground.is_some() { -hero.step_height.min(bounds.size().y / 4.0) } else { 0.0 },
            )),
            hero.facing * 4.0 * SKIN,
        );
        let toe = rapier2d::parry::shape::Ball::new(SKIN);
        let front = Vec2::new(bounds.center().x + hero.facing * (bounds.size().x / 2.0 + RUN_UP), bounds.center().y);
        let toe = Placed { shape: &toe, pose: rapier2d::prelude::Pose::new(front, 0.0) };
        let depth = Vec2::new(0.0, bounds.size().y / 2.0 + ground_reach(hero, bounds.size().x + RUN_UP));
        let is_supported = self
            .obstacles
            .iter()
            .any(|obstacle| toe.cast(depth, obstacle.placed).is_some() || toe.gap_to(obstacle.placed, 0.0).is_some());
        hero.at_ledge = hero.ground.is_some() && !is_supported;
    }
}

impl Obstacle<'_> {
    /// A one-way platform blocks only with its top.
    fn blocks(&self, normal: Vec2) -> bool {
        !self.proxy.collider.one_way || normal.dot(top_direction(self.placed)) > 0.01
    }
}
