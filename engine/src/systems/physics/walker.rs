//! Sweeps a character's shape among obstacles, keeping a small gap that no seam can snag on.

use glam::Vec2;

use super::Platformer;
use super::filter::top_direction;
use super::shape::Placed;
use super::space::ColliderProxy;
use crate::draw::Rect;

/// The gap that a character keeps. Its shape is drawn in by as much, so that it rests just where it seems to.
pub(super) const SKIN: f32 = 0.1;
/// An error this small is left alone, so that a character at rest does not tremble.
const SLACK: f32 = 0.02;
/// Probes start this far back, since a cast that starts in contact has no reliable normal.
pub(super) const RUN_UP: f32 = 1.0;
const MOST_SLIDES: usize = 4;
/// Covers the rounding in boxes, which spare most obstacles an exact test. It is below the gap to level ground.
const BOX_MARGIN: f32 = 0.01;

pub(super) struct Obstacle<'a> {
    pub proxy: &'a ColliderProxy,
    /// At the tick's end.
    pub placed: Placed<'a>,
    pub bounds: Rect,
    pub velocity: Vec2,
    pub is_dynamic: bool,
}

/// A character among the things that it may run into.
pub(super) struct Walker<'a> {
    pub placed: Placed<'a>,
    pub velocity: Vec2,
    pub obstacles: Vec<Obstacle<'a>>,
    /// `None` for a top-down walker, to whom everything is a wall.
    pub platformer: Option<&'a Platformer>,
    pub dt: f32,
}

/// About where a character bears on something, which is what counts if that thing turns.
pub(super) fn nearest_foot(character: Rect, ground: Rect) -> Vec2 {
    Vec2::new(character.center().x.max(ground.min.x).min(ground.max.x), character.max.y)
}

/// All that a box passes over.
pub(super) fn sweep(bounds: Rect, motion: Vec2) -> Rect {
    bounds.union(bounds.shifted(motion)).grown(Vec2::splat(BOX_MARGIN))
}

/// How far the ground may drop away during a tick in which the character runs `distance`, and still hold it.
pub(super) fn ground_reach(hero: &Platformer, distance: f32) -> f32 {
    distance.abs() * libm::tanf(hero.max_slope.to_radians()) + hero.step_height + 2.0 * SKIN
}

impl<'a> Walker<'a> {
    fn is_floor(&self, normal: Vec2) -> bool {
        self.platformer.is_some_and(|hero| hero.can_stand_on(normal))
    }

    fn shift(&mut self, shift: Vec2) {
        self.placed = self.placed.shifted(shift);
    }

    fn within(&self, area: Rect) -> impl Iterator<Item = &Obstacle<'a>> {
        self.obstacles.iter().filter(move |obstacle| obstacle.bounds.overlaps(area))
    }

    /// All that `from` meets along `motion`, with the distance, while the obstacles stand still.
    fn probe(&self, from: Placed<'a>, motion: Vec2) -> impl Iterator<Item = (f32, Vec2, &Obstacle<'a>)> {
        self.within(sweep(from.bounds(), motion)).filter_map(move |obstacle| {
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
    pub(super) fn step_up(&self, distance: f32) -> f32 {
        let height = self.platformer.map_or(0.0, |hero| hero.step_height);
        let lift = Vec2::new(0.0, -height);
        if distance.abs() < SKIN || height == 0.0 {
            return 0.0;
        }
        let is_blocked = self.probe(self.placed, Vec2::new(distance, 0.0)).any(|(_, normal, _)| !self.is_floor(normal));
        let ahead = self.placed.shifted(lift + Vec2::new(distance, 0.0));
        let has_headroom = || self.probe(self.placed, lift).next().is_none();
        let is_clear = || self.probe(self.placed.shifted(lift), Vec2::new(distance, 0.0)).next().is_none();
        let has_tread = || {
            self.probe(ahead, -lift * 2.0)
                .min_by(|one, other| one.0.total_cmp(&other.0))
                .is_some_and(|(_, normal, _)| self.is_floor(normal))
        };
        if is_blocked && has_headroom() && is_clear() && has_tread() { height } else { 0.0 }
    }

    /// Moves by `motion`, along whatever is in the way. The solver has dealt with dynamic things if `is_jostled`.
    pub(super) fn slide(&mut self, mut motion: Vec2, is_jostled: bool, is_on_ground: bool) {
        let mut time_left = self.dt;
        for _ in 0..MOST_SLIDES {
            let bounds = self.placed.bounds();
            let hits =
                self.obstacles.iter().filter(|obstacle| !(is_jostled && obstacle.is_dynamic)).filter_map(|obstacle| {
                    let drift = obstacle.velocity * time_left;
                    sweep(bounds, motion - drift).overlaps(obstacle.bounds.shifted(-drift)).then_some(())?;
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
    pub(super) fn push_out(&mut self) {
        for _ in 0..MOST_SLIDES {
            let near = self.within(self.placed.bounds().grown(Vec2::splat(SKIN - SLACK + BOX_MARGIN)));
            let gaps = near.filter(|obstacle| !obstacle.is_dynamic && !obstacle.proxy.collider.one_way);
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
    pub(super) fn find_ground(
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
        hero.carry = velocity_at(ground.proxy, nearest_foot(self.placed.bounds(), ground.bounds));
        let is_dynamic = ground.is_dynamic;
        if drop > SLACK || drop < -SLACK && !is_dynamic {
            self.shift(Vec2::new(0.0, drop));
        }
        if !is_dynamic {
            self.velocity.y = hero.carry.y - (self.velocity.x - hero.carry.x) * normal.x / normal.y;
        }
    }

    pub(super) fn look_ahead(&self, hero: &mut Platformer) {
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
        // The way down cannot miss what spans it and lies wholly at its height, as a stretch of tiles does.
        let lies_across =
            |Rect { min, max }| min.x < front.x && front.x < max.x && front.y < min.y && max.y < front.y + depth.y;
        let supports = |obstacle: &Obstacle<'_>| {
            lies_across(obstacle.bounds)
                || toe.cast(depth, obstacle.placed).is_some()
                || toe.gap_to(obstacle.placed, 0.0).is_some()
        };
        hero.at_ledge = hero.ground.is_some() && !self.within(sweep(toe.bounds(), depth)).any(supports);
    }
}

impl Obstacle<'_> {
    /// A one-way platform blocks only with its top.
    fn blocks(&self, normal: Vec2) -> bool {
        !self.proxy.collider.one_way || normal.dot(top_direction(self.placed)) > 0.01
    }
}
