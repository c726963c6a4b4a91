//! Sweeps a character's shape among obstacles, keeping a small gap that no seam can snag on.

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::schema::Entity;

use super::planes::{Plane, solve_planes};
use crate::physics::Platformer;
use crate::physics::index::Part;
use crate::physics::shape::{BOX_MARGIN, MAX_DEPTH, Placed, swept};
use crate::physics::space::Space;

/// The gap that a character keeps. Its shape is drawn in by as much, so that it rests just where it seems to.
pub(in crate::physics) const SKIN: f32 = 0.1;
/// An error this small is left alone, so that a character at rest does not tremble.
pub(super) const SLACK: f32 = 0.02;
/// Probes start this far back, since a cast that starts in contact has no reliable normal.
pub(super) const RUN_UP: f32 = 1.0;
const MAX_SLIDES: usize = 4;

pub(super) struct Obstacle<'a> {
    /// At the tick's end.
    pub part: Part<'a>,
    pub bounds: Rect,
    pub velocity: Vec2,
    pub is_dynamic: bool,
}

/// A character among the things that it may run into.
pub(super) struct Mover<'a> {
    pub space: &'a Space,
    pub own: Part<'a>,
    pub velocity: Vec2,
    /// `None` for a top-down walker, to whom everything is a wall.
    pub platformer: Option<&'a Platformer>,
    /// How far the fastest obstacle near it has come in the step.
    pub reach: f32,
    pub obstacles: Vec<Obstacle<'a>>,
}

/// About where a character bears on something, which is what counts if that thing turns.
pub(super) fn nearest_foot(character: Rect, ground: Rect) -> Vec2 {
    Vec2::new(character.center().x.max(ground.min.x).min(ground.max.x), character.max.y)
}

impl Obstacle<'_> {
    /// Whether it never gives way to another: it is tiles, or scenery that stands still.
    fn is_wall(&self) -> bool {
        !self.is_dynamic && !self.part.proxy.collider.one_way && (self.velocity == Vec2::ZERO || self.part.is_tile())
    }
}

impl<'a> Mover<'a> {
    /// Finds the obstacles along `motion`. They have moved for `dt` since the character was here.
    pub fn look_around(&mut self, motion: Vec2, dt: f32) {
        let (space, own, own_bounds) = (self.space, self.own, self.own.placed.bounds());
        let probes = self.platformer.map_or(0.0, |hero| hero.ground_reach(motion.x))
            + own_bounds.size().x.min(16.0)
            + 2.0 * RUN_UP;
        let near = space.solids_near(own.proxy, swept(own_bounds, motion).grown(Vec2::splat(probes + self.reach)));
        let obstacle = |part: Part<'a>| {
            let bounds = part.placed.bounds();
            let velocity = space.velocity_at(part.proxy, nearest_foot(own_bounds, bounds));
            let is_solid = space.filter().is_solid(own, part.shifted(-velocity * dt));
            is_solid.then(|| Obstacle { part, bounds, velocity, is_dynamic: space.is_dynamic(part.proxy) })
        };
        self.obstacles = near.into_iter().filter_map(obstacle).collect();
    }

    pub fn is_floor(&self, normal: Vec2) -> bool {
        self.platformer.is_some_and(|hero| hero.can_stand_on(normal))
    }

    pub fn within(&self, area: Rect) -> impl Iterator<Item = &Obstacle<'a>> {
        self.obstacles.iter().filter(move |obstacle| obstacle.bounds.overlaps(area))
    }

    /// All that `from` meets along `motion`, with the distance, while the obstacles stand still.
    pub fn probe(&self, from: Placed<'a>, motion: Vec2) -> impl Iterator<Item = (f32, Vec2, &Obstacle<'a>)> {
        self.within(swept(from.bounds(), motion)).filter_map(move |obstacle| {
            let (part, normal) = from.cast(motion, obstacle.part.placed)?;
            obstacle.part.blocks_toward(normal).then(|| (part * motion.length(), normal, obstacle))
        })
    }

    /// The part of `motion` that it can make before a wall stops it.
    pub fn free_part(&self, motion: Vec2) -> f32 {
        let walls = self.within(swept(self.own.placed.bounds(), motion)).filter(|obstacle| obstacle.is_wall());
        walls.filter_map(|wall| self.cast(motion, wall, Vec2::ZERO)).map(|(part, _)| part).fold(1.0, f32::min)
    }

    /// Makes a small correction. It goes at most halfway to a wall, since a wall that it touched would stop no later sweep.
    pub fn nudge(&mut self, shift: Vec2) {
        self.own = self.own.shifted(shift * self.free_part(shift * 2.0));
    }

    /// Moves by `motion` in the time `dt`, along whatever is in the way. The solver has dealt with dynamic things if `is_jostled`.
    pub fn slide(&mut self, mut motion: Vec2, dt: f32, is_jostled: bool, is_on_ground: bool) {
        let (mut time_left, mut last_wall) = (dt, None::<(Vec2, Vec2)>);
        let mut seen = swept(self.own.placed.bounds(), motion).grown(Vec2::splat(RUN_UP));
        self.look_around(motion, dt);
        for _ in 0..MAX_SLIDES {
            let bounds = self.own.placed.bounds();
            // A slope or a push may have turned it off the way that it has looked along.
            if seen.union(swept(bounds, motion)) != seen {
                seen = swept(bounds, motion).grown(Vec2::splat(RUN_UP));
                self.look_around(motion, time_left);
            }
            let hits =
                self.obstacles.iter().filter(|obstacle| !(is_jostled && obstacle.is_dynamic)).filter_map(|obstacle| {
                    let drift = obstacle.velocity * time_left;
                    swept(bounds, motion - drift).overlaps(obstacle.bounds.shifted(-drift)).then_some(())?;
                    let (part, normal) = self.cast(motion - drift, obstacle, drift)?;
                    obstacle.part.blocks_toward(normal).then_some((part, normal, obstacle))
                });
            let Some((part, mut normal, obstacle)) = hits.min_by(|one, other| one.0.total_cmp(&other.0)) else {
                self.own = self.own.shifted(motion);
                return;
            };
            let (obstacle_velocity, is_dynamic, is_wall) = (obstacle.velocity, obstacle.is_dynamic, obstacle.is_wall());
            let is_floor = self.is_floor(normal);
            if !is_floor && is_on_ground && normal.y < 0.0 {
                // Running at a steep slope does not climb it.
                normal = Vec2::new(normal.x.signum(), 0.0);
            }
            let deflect = |vector: Vec2, obstacle: Vec2| match vector - obstacle {
                relative if is_floor => obstacle + Vec2::new(relative.x, -relative.x * normal.x / normal.y),
                relative => vector - normal * relative.dot(normal).min(0.0),
            };
            self.own = self.own.shifted(motion * part);
            self.nudge(if is_floor { Vec2::new(0.0, SKIN / normal.y) } else { normal * SKIN });
            time_left *= 1.0 - part;
            motion = deflect(motion * (1.0 - part), obstacle_velocity * time_left);
            // The solver takes an impact on a dynamic thing next tick, and needs the full speed for that.
            if !is_dynamic {
                self.velocity = deflect(self.velocity, obstacle_velocity);
            }
            // In a corner that narrows, each side would send it on into the other.
            if let Some((last, velocity)) = last_wall.filter(|_| is_wall)
                && (motion - velocity * time_left).dot(last) < -SLACK
            {
                (motion, self.velocity) = (obstacle_velocity * time_left, obstacle_velocity);
            }
            if is_wall {
                last_wall = Some((normal, obstacle_velocity));
            }
        }
    }

    /// As [`Placed::cast`], against an obstacle that has `drift` still to go. A wall that the character touches already
    /// stops it from going deeper. A piston does not, or the character would be held where it is squeezed.
    pub fn cast(&self, motion: Vec2, obstacle: &Obstacle<'a>, drift: Vec2) -> Option<(f32, Vec2)> {
        let other = obstacle.part.shifted(-drift);
        let hit = self.own.placed.cast(motion, other.placed).map(|(part, normal)| {
            // From very near, a cast's normal is unreliable.
            let contact =
                (part * motion.length() < SLACK).then(|| self.own.placed.gap_to(other.placed, SKIN)).flatten();
            (part, contact.map_or(normal, |(_, normal)| normal))
        });
        hit.or_else(|| {
            let (_, normal) = obstacle.is_wall().then(|| self.space.filter().contact(self.own, other, SLACK))??;
            (motion.dot(normal) < -SLACK).then_some((0.0, normal))
        })
    }

    /// The gap and the normal of each obstacle within `reach`.
    pub fn contacts(&self, reach: f32) -> impl Iterator<Item = (f32, Vec2, &Obstacle<'a>)> {
        self.within(self.own.placed.bounds().grown(Vec2::splat(reach + BOX_MARGIN))).filter_map(move |obstacle| {
            let (gap, normal) = self.space.filter().contact(self.own, obstacle.part, reach)?;
            Some((gap, normal, obstacle))
        })
    }

    /// The same of the scenery that it may not overlap.
    fn wall_contacts(&self, reach: f32) -> impl Iterator<Item = (f32, Vec2, &Obstacle<'a>)> {
        self.contacts(reach).filter(|(.., obstacle)| !obstacle.is_dynamic && !obstacle.part.proxy.collider.one_way)
    }

    /// Restores the gap to all scenery, but never by entering any other. Returns what still presses on the character.
    pub fn push_out(&mut self) -> Option<Entity> {
        for _ in 0..MAX_SLIDES {
            self.wall_contacts(SKIN - SLACK).next()?;
            let mut contacts: Vec<_> = self.wall_contacts(2.0 * SKIN).collect();
            // The deepest is the intruder, and comes first so that the others hold.
            contacts.sort_by(|one, other| one.0.total_cmp(&other.0));
            // A floor pushes straight up, or the character would creep down a slope. Under a roof it has to.
            let has_roof = contacts.iter().any(|(_, normal, _)| normal.y > 0.0);
            let (mut planes, mut velocity) = (Vec::new(), self.velocity);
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
        self.look_around(shift, 0.0);
        let (motion, reach) = (shift + direction * SKIN, length + SKIN);
        let scenery = self.obstacles.iter().filter(|obstacle| !obstacle.is_dynamic);
        let hits = scenery.filter_map(|obstacle| {
            self.cast(motion, obstacle, Vec2::ZERO).filter(|(_, normal)| obstacle.part.blocks_toward(*normal))
        });
        // In a gap that is narrower than it needs, it takes the middle.
        let free = hits.map(|(part, normal)| (part * reach + SKIN / direction.dot(normal)).max(part * reach / 2.0));
        self.own = self.own.shifted(direction * free.fold(length, f32::min));
    }
}
