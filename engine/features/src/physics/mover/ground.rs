//! A platformer's probes for steps, floors, walls and ledges.

use glam::Vec2;
use rapier2d::parry::shape::Ball;
use rapier2d::prelude::Pose;
use weft_data::draw::Rect;

use super::sweep::{BACK_OFF, CharacterMover, Obstacle, SLACK, nearest_foot};
use crate::physics::components::Platformer;
use crate::physics::shape::{PosedShape, SKIN, swept};

impl Platformer {
    /// How far the ground may drop during a run of `distance` before the character leaves it.
    pub(super) fn ground_reach(&self, distance: f32) -> f32 {
        distance.abs() * libm::tanf(self.max_slope.to_radians()) + self.step_height + 2.0 * SKIN
    }
}

impl<'a> CharacterMover<'a> {
    fn meets_wall(&self, from: PosedShape<'a>, distance: f32) -> bool {
        let back = Vec2::new(distance.signum() * BACK_OFF, 0.0);
        // The probe is lifted, since a character sinks slightly into a dynamic floor and would take it for a wall.
        let from = from.shifted(-back - Vec2::new(0.0, 2.0 * SKIN));
        self.probe(from, back + Vec2::new(distance, 0.0)).any(|(_, normal, _)| !self.is_floor(normal) && normal.y < 0.9)
    }

    /// How far to lift the character so that it clears a low step.
    pub fn step_up(&self, distance: f32) -> f32 {
        let height = self.platformer.map_or(0.0, |character| character.step_height);
        self.tread_below(distance, height).map_or(0.0, |_| height)
    }

    /// The shift that puts a character in the air onto a ledge whose top it misses by no more than `reach`.
    pub fn onto_ledge(&self, distance: f32, reach: f32) -> Option<Vec2> {
        let height = reach + 2.0 * SKIN;
        let drop = self.tread_below(distance, height).filter(|drop| *drop < height)?;
        Some(Vec2::new(distance, drop - height - SKIN))
    }

    /// The sideways shift, of at most `reach`, that takes a character past the corner of a ceiling as it rises by
    /// `height`. It never goes against `wish`.
    pub fn around_corner(&self, height: f32, reach: f32, wish: f32) -> Option<f32> {
        const STEPS: usize = 8;
        let posed = self.own.posed;
        let rise = Vec2::new(0.0, -height - SKIN);
        self.probe(posed, rise).find(|(_, normal, obstacle)| normal.y > 0.0 && !obstacle.is_dynamic)?;
        let mut shifts = (1..=STEPS).map(|step| reach * step as f32 / STEPS as f32 + SKIN).flat_map(|far| [far, -far]);
        shifts.find(|&shift| {
            let aside = Vec2::new(shift, 0.0);
            shift * wish >= 0.0
                && self.probe(posed, aside).chain(self.probe(posed.shifted(aside), rise)).next().is_none()
        })
    }

    /// If a run of `distance` is blocked, and clear from `height` higher up: how far below that run the floor is.
    fn tread_below(&self, distance: f32, height: f32) -> Option<f32> {
        let posed = self.own.posed;
        let lift = Vec2::new(0.0, -height);
        let run = Vec2::new(distance, 0.0);
        if distance.abs() < SKIN || height == 0.0 {
            return None;
        }
        let is_blocked = self.probe(posed, run).any(|(_, normal, _)| !self.is_floor(normal));
        let is_roof = |obstacle: &Obstacle<'a>| {
            self.cast(lift, obstacle, Vec2::ZERO).is_some_and(|(_, normal)| obstacle.part.blocks_toward(normal))
        };
        let has_headroom = || !self.within(swept(posed.bounds(), lift)).any(is_roof);
        let is_clear = || self.probe(posed.shifted(lift), run).next().is_none();
        if !(is_blocked && has_headroom() && is_clear()) {
            return None;
        }
        let below = self.probe(posed.shifted(lift + run), -lift * 2.0);
        let (drop, normal, _) = below.min_by(|one, other| one.0.total_cmp(&other.0))?;
        self.is_floor(normal).then_some(drop)
    }

    /// Finds the character's ground, and snaps the character to it. `run` is the distance run, or `None` in a jump or
    /// fall.
    pub fn find_ground(&mut self, character: &mut Platformer, run: Option<f32>) {
        let reach = run.map_or(2.0 * SKIN, |distance| character.ground_reach(distance));
        let from = self.own.posed.shifted(Vec2::new(0.0, -BACK_OFF));
        let hits: Vec<_> = self.probe(from, Vec2::new(0.0, BACK_OFF + reach)).collect();
        let is_leaving = |normal: Vec2, obstacle: &Obstacle<'_>| {
            run.is_none() && (self.velocity - obstacle.velocity).dot(normal) > 1.0
        };
        let floors =
            hits.iter().filter(|(_, normal, obstacle)| self.is_floor(*normal) && !is_leaving(*normal, obstacle));
        // Of two floors at the same height, the previous ground is preferred.
        let stood_on = self.platformer.and_then(|before| before.ground);
        let depth = |(distance, _, obstacle): &&(f32, Vec2, &Obstacle<'_>)| {
            distance - if Some(obstacle.part.proxy.entity) == stood_on { SLACK } else { 0.0 }
        };
        let Some(&(distance, normal, ground)) = floors.min_by(|one, other| depth(one).total_cmp(&depth(other))) else {
            return;
        };
        let nearest = hits.iter().map(|(distance, ..)| *distance).fold(distance, f32::min);
        let drop = nearest - BACK_OFF + SKIN / normal.y;
        let is_dynamic = ground.is_dynamic;
        self.stand_on(character, ground, normal);
        if drop > SLACK {
            // The probe misses a slope that the character is pressed into.
            let drop = Vec2::new(0.0, drop);
            self.own = self.own.shifted(drop * self.free_fraction(drop));
        } else if drop < -SLACK && !is_dynamic {
            self.nudge(Vec2::new(0.0, drop));
        }
        if !is_dynamic {
            self.velocity.y =
                character.ground_velocity.y - (self.velocity.x - character.ground_velocity.x) * normal.x / normal.y;
        }
    }

    /// Treats a wedge between two slopes, each too steep to stand on, as level ground.
    pub fn find_wedge(&mut self, character: &mut Platformer) {
        /// A character that has slid into a wedge is this near to both sides.
        const REACH: f32 = 3.0 * SKIN;
        /// Two walls that converge by less than this for each pixel down count as parallel.
        const MIN_TAPER: f32 = 0.02;
        let sides: Vec<_> =
            self.contacts(REACH).filter(|(_, normal, obstacle)| obstacle.part.blocks_toward(*normal)).collect();
        let most_upward = |sign: f32| {
            let facing = sides.iter().filter(|(_, normal, _)| normal.x * sign > 0.0);
            facing
                .map(|(_, normal, obstacle)| (-normal.y / normal.x.abs(), *obstacle))
                .max_by(|one, other| one.0.total_cmp(&other.0))
        };
        let Some((left, right)) = most_upward(1.0).zip(most_upward(-1.0)) else { return };
        if left.0 + right.0 > MIN_TAPER {
            let ground = if left.0 >= right.0 { left.1 } else { right.1 };
            self.stand_on(character, ground, Vec2::NEG_Y);
            if !ground.is_dynamic {
                self.velocity = character.ground_velocity;
            }
        }
    }

    fn stand_on(&self, character: &mut Platformer, ground: &Obstacle<'_>, normal: Vec2) {
        character.ground = Some(ground.part.proxy.entity);
        character.normal = normal;
        character.ground_velocity =
            self.space.velocity_at(ground.part.proxy, nearest_foot(self.own.posed.bounds(), ground.bounds))
                + ground.part.surface_velocity(normal);
    }

    /// Sets `at_wall` and `at_ledge`.
    pub fn probe_ahead(&self, character: &mut Platformer) {
        let bounds = self.own.posed.bounds();
        let step = if character.ground.is_some() { character.step_height.min(bounds.size().y / 4.0) } else { 0.0 };
        character.at_wall =
            self.meets_wall(self.own.posed.shifted(Vec2::new(0.0, -step)), character.facing * 4.0 * SKIN);
        let front =
            Vec2::new(bounds.center().x + character.facing * (bounds.size().x / 2.0 + BACK_OFF), bounds.center().y);
        let toe = PosedShape { shape: &Ball::new(SKIN), pose: Pose::new(front, 0.0) };
        let depth = Vec2::new(0.0, bounds.size().y / 2.0 + character.ground_reach(bounds.size().x + BACK_OFF));
        // A shortcut: the downward probe must hit a box that spans its x and lies wholly within its range of y.
        let lies_across =
            |Rect { min, max }| min.x < front.x && front.x < max.x && front.y < min.y && max.y < front.y + depth.y;
        let supports = |obstacle: &Obstacle<'_>| {
            lies_across(obstacle.bounds)
                || toe.cast(depth, obstacle.part.posed).is_some()
                || toe.overlaps(obstacle.part.posed)
        };
        character.at_ledge = character.ground.is_some() && !self.within(swept(toe.bounds(), depth)).any(supports);
    }
}
