//! Sweeps a character's shape among obstacles, keeping a small gap that no seam can snag on.

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::schema::Entity;

use crate::physics::components::Platformer;
use crate::physics::query::is_above;
use crate::physics::shape::{BOX_MARGIN, MAX_DEPTH, Plane, PosedShape, SKIN, solve_planes, swept};
use crate::physics::space::Space;
use crate::physics::state::ColliderPart;

/// An error this small is not corrected, so that a character at rest does not jitter.
pub(super) const SLACK: f32 = 0.02;
/// Probes start this far back, since a cast that starts in contact has no reliable normal.
pub(super) const BACK_OFF: f32 = 1.0;
const MAX_SLIDES: usize = 4;

/// A solid part near a character.
pub(super) struct Obstacle<'a> {
    /// At its pose at the end of the tick.
    pub part: ColliderPart<'a>,
    pub bounds: Rect,
    pub velocity: Vec2,
    pub is_dynamic: bool,
}

/// A character, and the obstacles that it may run into.
pub(super) struct CharacterMover<'a> {
    pub space: &'a Space,
    pub own: ColliderPart<'a>,
    pub velocity: Vec2,
    /// `None` for a top-down character, which has walls but no floors.
    pub platformer: Option<&'a Platformer>,
    /// How far the fastest nearby obstacle moved in the step.
    pub reach: f32,
    pub passes_one_ways: bool,
    pub obstacles: Vec<Obstacle<'a>>,
}

/// Roughly the point at which a character stands on its ground. The velocity of turning ground is taken there.
pub(super) fn nearest_foot(character: Rect, ground: Rect) -> Vec2 {
    Vec2::new(character.center().x.max(ground.min.x).min(ground.max.x), character.max.y)
}

impl Obstacle<'_> {
    /// Whether the obstacle never gives way: tiles, or unmoving scenery.
    fn is_wall(&self) -> bool {
        !self.is_dynamic && !self.part.proxy.is_one_way() && (self.velocity == Vec2::ZERO || self.part.is_tile())
    }
}

impl<'a> CharacterMover<'a> {
    /// Collects the obstacles along `motion`. They are `dt` seconds ahead of the character in time.
    pub fn gather_obstacles(&mut self, motion: Vec2, dt: f32) {
        let space = self.space;
        let own = self.own;
        let own_bounds = self.own.posed.bounds();
        let probes = self.platformer.map_or(0.0, |character| character.ground_reach(motion.x))
            + own_bounds.size().x.min(16.0)
            + 2.0 * BACK_OFF;
        let stands_on_ladders = self.platformer.is_some_and(|character| !character.climbing);
        let mut near = Vec::with_capacity(8);
        space.query(swept(own_bounds, motion).grown(Vec2::splat(probes + self.reach)), |part| {
            let other = part.proxy;
            let can_block = if other.is_ladder() {
                stands_on_ladders && own.proxy.can_meet(other) && !space.is_dynamic(other)
            } else {
                own.proxy.can_hit(other) && !(self.passes_one_ways && other.collider.one_way)
            };
            if can_block {
                near.push(part);
            }
        });
        near.sort_by_key(|part| part.proxy.entity);
        let obstacle = |part: ColliderPart<'a>| {
            let bounds = part.posed.bounds();
            let velocity = space.velocity_at(part.proxy, nearest_foot(own_bounds, bounds));
            let before = part.shifted(-velocity * dt);
            let is_solid = if part.proxy.is_ladder() {
                is_above(own, before) && space.is_ladder_top(own, part)
            } else {
                space.contact_filter().is_solid(own, before)
            };
            is_solid.then(|| Obstacle { part, bounds, velocity, is_dynamic: space.is_dynamic(part.proxy) })
        };
        self.obstacles = near.into_iter().filter_map(obstacle).collect();
    }

    pub fn is_floor(&self, normal: Vec2) -> bool {
        self.platformer.is_some_and(|character| character.can_stand_on(normal))
    }

    pub fn within(&self, area: Rect) -> impl Iterator<Item = &Obstacle<'a>> {
        self.obstacles.iter().filter(move |obstacle| obstacle.bounds.overlaps(area))
    }

    /// The distance, normal and obstacle of each hit of `from` along `motion`, with the obstacles held still.
    pub fn probe(&self, from: PosedShape<'a>, motion: Vec2) -> impl Iterator<Item = (f32, Vec2, &Obstacle<'a>)> {
        self.within(swept(from.bounds(), motion)).filter_map(move |obstacle| {
            let (fraction, normal) = from.cast(motion, obstacle.part.posed)?;
            obstacle.part.blocks_toward(normal).then(|| (fraction * motion.length(), normal, obstacle))
        })
    }

    /// The fraction of `motion` that the character can make before a wall stops it.
    pub fn free_fraction(&self, motion: Vec2) -> f32 {
        let walls = self.within(swept(self.own.posed.bounds(), motion)).filter(|obstacle| obstacle.is_wall());
        walls.filter_map(|wall| self.cast(motion, wall, Vec2::ZERO)).map(|(fraction, _)| fraction).fold(1.0, f32::min)
    }

    /// Makes a small correction. It goes at most halfway to a wall, since later sweeps would ignore a wall that it
    /// touched.
    pub fn nudge(&mut self, shift: Vec2) {
        self.own = self.own.shifted(shift * self.free_fraction(shift * 2.0));
    }

    /// Moves by `motion` over `dt` seconds, sliding along obstacles. If `is_solver_driven`, the solver has handled the
    /// dynamic obstacles already.
    pub fn slide(&mut self, mut motion: Vec2, dt: f32, is_solver_driven: bool, is_on_ground: bool) {
        let mut time_left = dt;
        let mut last_wall = None::<(Vec2, Vec2)>;
        let mut seen = swept(self.own.posed.bounds(), motion).grown(Vec2::splat(BACK_OFF));
        self.gather_obstacles(motion, dt);
        for _ in 0..MAX_SLIDES {
            let bounds = self.own.posed.bounds();
            // A slope or a push may have turned the character out of the area whose obstacles were collected.
            if seen.union(swept(bounds, motion)) != seen {
                seen = swept(bounds, motion).grown(Vec2::splat(BACK_OFF));
                self.gather_obstacles(motion, time_left);
            }
            let hits = self.obstacles.iter().filter(|obstacle| !(is_solver_driven && obstacle.is_dynamic)).filter_map(
                |obstacle| {
                    let drift = obstacle.velocity * time_left;
                    if !swept(bounds, motion - drift).overlaps(obstacle.bounds.shifted(-drift)) {
                        return None;
                    }
                    let (fraction, normal) = self.cast(motion - drift, obstacle, drift)?;
                    obstacle.part.blocks_toward(normal).then_some((fraction, normal, obstacle))
                },
            );
            let Some((fraction, mut normal, obstacle)) = hits.min_by(|one, other| one.0.total_cmp(&other.0)) else {
                self.own = self.own.shifted(motion);
                return;
            };
            let obstacle_velocity = obstacle.velocity;
            let is_dynamic = obstacle.is_dynamic;
            let is_wall = obstacle.is_wall();
            let is_floor = self.is_floor(normal);
            if !is_floor && is_on_ground && normal.y < 0.0 {
                // Running at a steep slope does not climb it.
                normal = Vec2::new(normal.x.signum(), 0.0);
            }
            let deflect = |vector: Vec2, obstacle: Vec2| match vector - obstacle {
                relative if is_floor => obstacle + Vec2::new(relative.x, -relative.x * normal.x / normal.y),
                relative => vector - normal * relative.dot(normal).min(0.0),
            };
            self.own = self.own.shifted(motion * fraction);
            self.nudge(if is_floor { Vec2::new(0.0, SKIN / normal.y) } else { normal * SKIN });
            time_left *= 1.0 - fraction;
            motion = deflect(motion * (1.0 - fraction), obstacle_velocity * time_left);
            // The solver handles an impact on a dynamic body in the next tick, and needs the full speed for that.
            if !is_dynamic {
                self.velocity = deflect(self.velocity, obstacle_velocity);
            }
            // In an acute corner the character stops, since each wall would deflect it into the other.
            if is_wall
                && let Some((last, velocity)) = last_wall
                && (motion - velocity * time_left).dot(last) < -SLACK
            {
                motion = obstacle_velocity * time_left;
                self.velocity = obstacle_velocity;
            }
            if is_wall {
                last_wall = Some((normal, obstacle_velocity));
            }
        }
    }

    /// Like [`PosedShape::cast`], against an obstacle that has `drift` still to go. A wall that the character touches
    /// already stops it from going deeper. Moving scenery does not, or a squeezed character could not get out.
    pub fn cast(&self, motion: Vec2, obstacle: &Obstacle<'a>, drift: Vec2) -> Option<(f32, Vec2)> {
        let other = obstacle.part.shifted(-drift);
        let hit = self.own.posed.cast(motion, other.posed).map(|(fraction, normal)| {
            // From very near, a cast's normal is unreliable.
            let contact =
                if fraction * motion.length() < SLACK { self.own.posed.gap_to(other.posed, SKIN) } else { None };
            (fraction, contact.map_or(normal, |(_, normal)| normal))
        });
        if hit.is_some() || !obstacle.is_wall() {
            return hit;
        }
        let (_, normal) = self.space.contact_filter().contact(self.own, other, SLACK)?;
        (motion.dot(normal) < -SLACK).then_some((0.0, normal))
    }

    /// The gap and the normal of each obstacle within `reach`.
    pub fn contacts(&self, reach: f32) -> impl Iterator<Item = (f32, Vec2, &Obstacle<'a>)> {
        self.within(self.own.posed.bounds().grown(Vec2::splat(reach + BOX_MARGIN))).filter_map(move |obstacle| {
            let (gap, normal) = self.space.contact_filter().contact(self.own, obstacle.part, reach)?;
            Some((gap, normal, obstacle))
        })
    }

    /// The [contacts](Self::contacts) with scenery that the character may not overlap.
    fn wall_contacts(&self, reach: f32) -> impl Iterator<Item = (f32, Vec2, &Obstacle<'a>)> {
        self.contacts(reach).filter(|(.., obstacle)| !obstacle.is_dynamic && !obstacle.part.proxy.is_one_way())
    }

    /// Restores the gap to all scenery, without entering other scenery. Returns what still squeezes the character.
    pub fn push_out(&mut self) -> Option<Entity> {
        for _ in 0..MAX_SLIDES {
            self.wall_contacts(SKIN - SLACK).next()?;
            let mut contacts: Vec<_> = self.wall_contacts(2.0 * SKIN).collect();
            // The deepest contact is the intruder. It comes first, so that the later planes win.
            contacts.sort_by(|one, other| one.0.total_cmp(&other.0));
            // A floor pushes straight up, or the character would creep down a slope. Under a roof it must push along
            // its normal.
            let has_roof = contacts.iter().any(|(_, normal, _)| normal.y > 0.0);
            let mut planes = Vec::new();
            let mut velocity = self.velocity;
            for (gap, normal, obstacle) in contacts {
                let is_floor = self.is_floor(normal);
                planes.push(Plane {
                    push: if is_floor && !has_roof { Vec2::NEG_Y } else { normal },
                    ..Plane::new(normal, SKIN - gap)
                });
                if !is_floor && gap < SKIN - SLACK {
                    velocity -= normal * (velocity - obstacle.velocity).dot(normal).min(0.0);
                }
            }
            self.velocity = velocity;
            let shift = solve_planes(&planes);
            if shift.length() < SLACK / 2.0 {
                break;
            }
            self.push(shift);
        }
        let deepest = self.wall_contacts(0.0).min_by(|one, other| one.0.total_cmp(&other.0));
        deepest.filter(|(gap, ..)| *gap < -MAX_DEPTH).map(|(.., obstacle)| obstacle.part.proxy.entity)
    }

    /// Moves by `shift`, or up to the gap before the first wall on that way.
    fn push(&mut self, shift: Vec2) {
        let (direction, length) = shift.normalize_and_length();
        self.gather_obstacles(shift, 0.0);
        let motion = shift + direction * SKIN;
        let reach = length + SKIN;
        let scenery = self.obstacles.iter().filter(|obstacle| !obstacle.is_dynamic);
        let hits = scenery.filter_map(|obstacle| {
            self.cast(motion, obstacle, Vec2::ZERO).filter(|(_, normal)| obstacle.part.blocks_toward(*normal))
        });
        // In a gap that is too narrow, the character takes the middle.
        let free = hits
            .map(|(fraction, normal)| (fraction * reach + SKIN / direction.dot(normal)).max(fraction * reach / 2.0));
        self.own = self.own.shifted(direction * free.fold(length, f32::min));
    }
}
