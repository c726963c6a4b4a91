//! What a platformer's mover finds out about its ground: steps, floors, walls and ledges.

use glam::Vec2;
use rapier2d::parry::shape::Ball;
use rapier2d::prelude::Pose;
use weft_data::draw::Rect;

use super::sweep::{Mover, Obstacle, RUN_UP, SKIN, SLACK, nearest_foot};
use crate::physics::Platformer;
use crate::physics::shape::{Placed, swept};

impl Platformer {
    /// How far the ground may drop away during a tick in which it runs `distance`, and still hold it.
    pub(super) fn ground_reach(&self, distance: f32) -> f32 {
        distance.abs() * libm::tanf(self.max_slope.to_radians()) + self.step_height + 2.0 * SKIN
    }
}

impl<'a> Mover<'a> {
    fn meets_wall(&self, from: Placed<'a>, distance: f32) -> bool {
        let back = Vec2::new(distance.signum() * RUN_UP, 0.0);
        // A dynamic floor is sunk into a little, and is no wall for that.
        let from = from.shifted(-back - Vec2::new(0.0, 2.0 * SKIN));
        self.probe(from, back + Vec2::new(distance, 0.0)).any(|(_, normal, _)| !self.is_floor(normal) && normal.y < 0.9)
    }

    /// How far to lift the character so that it clears a low step.
    pub fn step_up(&self, distance: f32) -> f32 {
        let (placed, height) = (self.own.placed, self.platformer.map_or(0.0, |hero| hero.step_height));
        let (lift, run) = (Vec2::new(0.0, -height), Vec2::new(distance, 0.0));
        if distance.abs() < SKIN || height == 0.0 {
            return 0.0;
        }
        let is_blocked = self.probe(placed, run).any(|(_, normal, _)| !self.is_floor(normal));
        let is_roof = |obstacle: &Obstacle<'a>| {
            self.cast(lift, obstacle, Vec2::ZERO).is_some_and(|(_, normal)| obstacle.part.blocks_toward(normal))
        };
        let has_headroom = || !self.within(swept(placed.bounds(), lift)).any(is_roof);
        let is_clear = || self.probe(placed.shifted(lift), run).next().is_none();
        let has_tread = || {
            let below = self.probe(placed.shifted(lift + run), -lift * 2.0);
            below.min_by(|one, other| one.0.total_cmp(&other.0)).is_some_and(|(_, normal, _)| self.is_floor(normal))
        };
        if is_blocked && has_headroom() && is_clear() && has_tread() { height } else { 0.0 }
    }

    /// Finds what the character stands on, and settles it there. `run` is how far it ran, if it meant to stay down.
    pub fn find_ground(&mut self, hero: &mut Platformer, run: Option<f32>) {
        let reach = run.map_or(2.0 * SKIN, |distance| hero.ground_reach(distance));
        let from = self.own.placed.shifted(Vec2::new(0.0, -RUN_UP));
        let hits: Vec<_> = self.probe(from, Vec2::new(0.0, RUN_UP + reach)).collect();
        let is_leaving = |normal: Vec2, obstacle: &Obstacle<'_>| {
            run.is_none() && (self.velocity - obstacle.velocity).dot(normal) > 1.0
        };
        let floors =
            hits.iter().filter(|(_, normal, obstacle)| self.is_floor(*normal) && !is_leaving(*normal, obstacle));
        // Of two floors at one height it keeps the one that it stood on.
        let stood_on = self.platformer.and_then(|before| before.ground);
        let depth = |(distance, _, obstacle): &&(f32, Vec2, &Obstacle<'_>)| {
            distance - if Some(obstacle.part.proxy.entity) == stood_on { SLACK } else { 0.0 }
        };
        let Some(&(distance, normal, ground)) = floors.min_by(|one, other| depth(one).total_cmp(&depth(other))) else {
            return;
        };
        let nearest = hits.iter().map(|(distance, ..)| *distance).fold(distance, f32::min);
        let drop = nearest - RUN_UP + SKIN / normal.y;
        let is_dynamic = ground.is_dynamic;
        self.stand_on(hero, ground, normal);
        if drop > SLACK {
            // The probe misses a slope that the character is pressed into.
            let drop = Vec2::new(0.0, drop);
            self.own = self.own.shifted(drop * self.free_part(drop));
        } else if drop < -SLACK && !is_dynamic {
            self.nudge(Vec2::new(0.0, drop));
        }
        if !is_dynamic {
            self.velocity.y = hero.carry.y - (self.velocity.x - hero.carry.x) * normal.x / normal.y;
        }
    }

    /// Two sides that are each too steep hold the character up where they meet, and so are level ground together.
    pub fn find_wedge(&mut self, hero: &mut Platformer) {
        /// A character that has slid into a wedge is this near to both sides.
        const REACH: f32 = 3.0 * SKIN;
        /// Two walls that narrow less than this for each pixel down are parallel.
        const LEAST_TAPER: f32 = 0.02;
        let sides: Vec<_> =
            self.contacts(REACH).filter(|(_, normal, obstacle)| obstacle.part.blocks_toward(*normal)).collect();
        let most_upward = |sign: f32| {
            let facing = sides.iter().filter(|(_, normal, _)| normal.x * sign > 0.0);
            facing
                .map(|(_, normal, obstacle)| (-normal.y / normal.x.abs(), *obstacle))
                .max_by(|one, other| one.0.total_cmp(&other.0))
        };
        let Some((left, right)) = most_upward(1.0).zip(most_upward(-1.0)) else { return };
        if left.0 + right.0 > LEAST_TAPER {
            let ground = if left.0 >= right.0 { left.1 } else { right.1 };
            self.stand_on(hero, ground, Vec2::NEG_Y);
            if !ground.is_dynamic {
                self.velocity = hero.carry;
            }
        }
    }

    fn stand_on(&self, hero: &mut Platformer, ground: &Obstacle<'_>, normal: Vec2) {
        (hero.ground, hero.normal) = (Some(ground.part.proxy.entity), normal);
        hero.carry = self.space.velocity_at(ground.part.proxy, nearest_foot(self.own.placed.bounds(), ground.bounds));
    }

    pub fn look_ahead(&self, hero: &mut Platformer) {
        let bounds = self.own.placed.bounds();
        let step = if hero.ground.is_some() { hero.step_height.min(bounds.size().y / 4.0) } else { 0.0 };
        hero.at_wall = self.meets_wall(self.own.placed.shifted(Vec2::new(0.0, -step)), hero.facing * 4.0 * SKIN);
        let front = Vec2::new(bounds.center().x + hero.facing * (bounds.size().x / 2.0 + RUN_UP), bounds.center().y);
        let toe = Placed { shape: &Ball::new(SKIN), pose: Pose::new(front, 0.0) };
        let depth = Vec2::new(0.0, bounds.size().y / 2.0 + hero.ground_reach(bounds.size().x + RUN_UP));
        // The way down cannot miss what spans it and lies wholly at its height.
        let lies_across =
            |Rect { min, max }| min.x < front.x && front.x < max.x && front.y < min.y && max.y < front.y + depth.y;
        let supports = |obstacle: &Obstacle<'_>| {
            lies_across(obstacle.bounds)
                || toe.cast(depth, obstacle.part.placed).is_some()
                || toe.overlaps(obstacle.part.placed)
        };
        hero.at_ledge = hero.ground.is_some() && !self.within(swept(toe.bounds(), depth)).any(supports);
    }
}
