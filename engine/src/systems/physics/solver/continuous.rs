//! Continuous collision: after a step, a body that was fast beside anything solid is set back to where the two met.
//! Velocities stay as they are, so the next step solves the impact. Rapier has done so against fixed colliders, but it
//! never tests two fast bodies, takes a lift as standing still, and stops at the seams of tiles.

use glam::Vec2;
use rapier2d::parry::query::sweep_toi::Sweep;
use rapier2d::prelude::{Pose, RigidBodyHandle};

use super::Stepped;
use crate::draw::Rect;
use crate::ecs::ByIndex;
use crate::systems::physics::index::Part;
use crate::systems::physics::shape::{self, Placed};
use crate::systems::physics::space::Space;

/// Stopping one body may put it in the way of the next.
const MAX_ROUNDS: usize = 3;
/// Scenery that moves less in a step is fast for no body of an ordinary size.
const SLOWEST_SCENERY: f32 = 0.25;
/// A stopped body is left this deep in what it hit, as deep as the solver lets bodies rest.
const RESTING_DEPTH: f32 = 0.1;

/// A body's way through the step, as it stands after the hits so far.
#[derive(Clone, Copy)]
struct Path {
    handle: RigidBodyHandle,
    start: Pose,
    end: Pose,
    /// Of mass, in the body's frame.
    center: Vec2,
    is_stopped: bool,
}

/// By the solver's index of each body. What has none stands still.
#[derive(Default)]
struct Paths(ByIndex<Path>);

/// A part, with the body that moves it and its pose on that.
#[derive(Clone, Copy)]
struct Side<'a> {
    part: Part<'a>,
    mount: Option<(RigidBodyHandle, Pose)>,
}

/// A part of a fast body, and something that it may meet.
struct Encounter<'a> {
    body: RigidBodyHandle,
    own: Side<'a>,
    other: Side<'a>,
}

struct Hit {
    /// The part of the step after which they meet.
    time: f32,
    /// From where the body is then to where it only rests against the other.
    back: Vec2,
}

impl Path {
    fn at(&self, time: f32) -> Pose {
        Sweep::from_poses(&self.start, &self.end, self.center).transform_at(time)
    }
}

impl Paths {
    fn get(&self, body: RigidBodyHandle) -> Option<&Path> {
        self.0.get(body.into_raw_parts().0)
    }

    fn add(&mut self, space: &Space, body: &Stepped) {
        let rigid = &space.solver.bodies[body.handle];
        let (end, center) = (*rigid.position(), rigid.local_center_of_mass());
        let path = Path { handle: body.handle, start: body.before, end, center, is_stopped: false };
        self.0.insert(body.handle.into_raw_parts().0, path);
    }

    fn stop(&mut self, body: RigidBodyHandle, end: Pose) {
        if let Some(path) = self.0.get_mut(body.into_raw_parts().0) {
            (path.end, path.is_stopped) = (end, true);
        }
    }

    fn of(&self, side: &Side<'_>) -> Option<&Path> {
        self.get(side.mount?.0)
    }

    fn sweep(&self, side: &Side<'_>) -> Sweep {
        match self.of(side).zip(side.mount) {
            Some((path, (_, mount))) => {
                Sweep::from_poses(&(path.start * mount), &(path.end * mount), mount.inverse() * path.center)
            }
            None => Sweep::constant(&side.part.placed.pose, Vec2::ZERO),
        }
    }

    /// How far the side's centre of mass goes.
    fn shift(&self, side: &Side<'_>) -> Vec2 {
        self.of(side).map_or(Vec2::ZERO, |path| path.end * path.center - path.start * path.center)
    }
}

impl<'a> Side<'a> {
    fn at(&self, sweep: &Sweep, time: f32) -> Part<'a> {
        Part { placed: Placed { pose: sweep.transform_at(time), ..self.part.placed }, ..self.part }
    }

    fn covered(&self, sweep: &Sweep) -> Rect {
        self.at(sweep, 0.0).placed.bounds().union(self.at(sweep, 1.0).placed.bounds())
    }
}

impl Space {
    /// Returns, for each body that was fast beside something, the farthest that either went.
    /// A sleeping body that fast scenery may push joins `stepped`.
    pub(in crate::systems::physics) fn stop_fast_bodies(&mut self, stepped: &mut Vec<Stepped>) -> ByIndex<f32> {
        let reaches = self.find_fast_bodies(stepped);
        if reaches.packed().is_empty() {
            return reaches;
        }
        let mut paths = Paths::default();
        for body in &*stepped {
            paths.add(self, body);
        }
        let fast = || reaches.iter().filter_map(|(index, reach)| Some((self.bodies.get(index)?, *reach)));
        for (proxy, _) in fast() {
            if paths.get(proxy.handle).is_none() {
                let before = *self.solver.bodies[proxy.handle].position();
                paths.add(self, stepped.push_mut(Stepped { entity: Some(proxy.entity), handle: proxy.handle, before }));
            }
        }
        let mut encounters = Vec::new();
        for (proxy, reach) in fast() {
            self.find_encounters(proxy.handle, reach, &paths, &mut encounters);
        }

        for _ in 0..MAX_ROUNDS {
            if !self.resolve_hits(&encounters, &reaches, &mut paths) {
                break;
            }
        }
        // Whatever has pushed a body meanwhile, the walls have the last word.
        encounters.retain(|encounter| {
            self.is_still(encounter.other.part.proxy) && paths.get(encounter.body).is_some_and(|own| own.is_stopped)
        });
        self.resolve_hits(&encounters, &reaches, &mut paths);

        for (_, path) in paths.0.iter().filter(|(_, path)| path.is_stopped) {
            self.solver.place(path.handle, path.end);
            self.solver.wake_up(path.handle, true);
        }
        self.place_tile_layers();
        reaches
    }

    fn find_fast_bodies(&self, stepped: &[Stepped]) -> ByIndex<f32> {
        let mut reaches = ByIndex::<f32>::default();
        let mut note = |index, body, distance: f32| {
            let is_fast = |part: Part<'_>| distance > shape::safe_travel(part.placed.shape);
            if reaches.get(index).is_none_or(|known| distance > *known) && self.solid_parts(body).any(is_fast) {
                reaches.insert(index, distance);
            }
        };
        for body in stepped {
            let rigid = &self.solver.bodies[body.handle];
            if let Some(entity) = body.entity.filter(|_| rigid.is_dynamic()) {
                note(entity.index, body.handle, self.solver.shift(body).length());
                continue;
            }
            let proxies = rigid.colliders().iter().filter_map(|&handle| self.whole_collider(handle));
            for proxy in proxies.filter(|proxy| !proxy.collider.sensor) {
                let (end, back) = (self.bounds(proxy), body.before * rigid.position().inverse());
                let travel = end.corners().map(|corner| corner.distance(back * corner)).into_iter().fold(0.0, f32::max);
                if travel < SLOWEST_SCENERY {
                    continue;
                }
                self.colliders_in(end.grown(Vec2::splat(2.0 * travel)), |other| {
                    if let Some((owner, handle)) = other.owner.filter(|_| self.is_dynamic(other)) {
                        note(owner.index, handle, travel);
                    }
                });
            }
        }
        reaches
    }

    /// The index has each collider at the step's end. What is no faster than `reach` has ended within that of the path.
    fn find_encounters<'a>(&'a self, body: RigidBodyHandle, reach: f32, paths: &Paths, found: &mut Vec<Encounter<'a>>) {
        let side = |part: Part<'a>| {
            let path = self.solver.colliders[part.proxy.handle].parent().and_then(|body| paths.get(body));
            Side { part, mount: path.map(|path| (path.handle, path.end.inv_mul(&part.placed.pose))) }
        };
        // The mover sweeps a character's own collider.
        for own in self.solid_parts(body).filter(|part| !part.proxy.is_character).map(side) {
            self.query(own.covered(&paths.sweep(&own)).grown(Vec2::splat(reach)), |other| {
                if own.part.proxy.can_hit(other.proxy) {
                    found.push(Encounter { body, own, other: side(other) });
                }
            });
        }
    }

    /// Stops each body at its first hit. Returns whether there was any.
    fn resolve_hits(&self, encounters: &[Encounter<'_>], fast: &ByIndex<f32>, paths: &mut Paths) -> bool {
        let mut has_hit = false;
        for of_one_body in encounters.chunk_by(|one, other| one.body == other.body) {
            let hits = of_one_body.iter().filter_map(|encounter| Some((self.hit(encounter, paths)?, encounter)));
            let Some((Hit { time, back }, encounter)) = hits.min_by(|one, other| one.0.time.total_cmp(&other.0.time))
            else {
                continue;
            };
            let Some(mut end) = paths.get(encounter.body).map(|own| shape::shifted(&own.at(time), back)) else {
                continue;
            };
            if let Some(other) = paths.of(&encounter.other).copied() {
                let proxy = encounter.other.part.proxy;
                if !self.is_dynamic(proxy) {
                    // A lift or a flipper takes the body along for the rest of the step.
                    end.translation = other.end * other.at(time).inverse_transform_point(end.translation);
                } else if proxy.is_character || proxy.owner.is_none_or(|(owner, _)| fast.get(owner.index).is_none()) {
                    end.translation += paths.shift(&encounter.other) * (1.0 - time);
                } else {
                    paths.stop(other.handle, other.at(time));
                }
            }
            paths.stop(encounter.body, end);
            has_hit = true;
        }
        has_hit
    }

    fn hit(&self, Encounter { body, own, other }: &Encounter<'_>, paths: &Paths) -> Option<Hit> {
        let motion = paths.shift(own) - paths.shift(other);
        // The solver copes with two dynamic bodies that overlap by less than this.
        let harmless = self
            .is_dynamic(other.part.proxy)
            .then(|| shape::safe_travel(own.part.placed.shape) + shape::safe_travel(other.part.placed.shape));
        if harmless.is_some_and(|harmless| motion.length() <= harmless) {
            return None;
        }
        let (own_sweep, other_sweep) = (paths.sweep(own), paths.sweep(other));
        if !own.covered(&own_sweep).overlaps(other.covered(&other_sweep)) {
            return None;
        }
        let time = shape::time_of_impact((own.part.placed.shape, &own_sweep), (other.part.placed.shape, &other_sweep))?;
        let met = other.at(&other_sweep, time);
        let (gap, normal) = own.at(&own_sweep, time).placed.gap_to(met.placed, RESTING_DEPTH)?;
        let blocks = harmless.is_none_or(|harmless| -motion.dot(normal) * (1.0 - time) > harmless)
            && met.blocks_toward(normal)
            && self.filter().is_solid(own.at(&own_sweep, 0.0), other.at(&other_sweep, 0.0))
            && !other.part.proxy.owner.is_some_and(|(_, other)| self.are_joined_loosely(*body, other));
        blocks.then(|| Hit { time, back: normal * (-gap - RESTING_DEPTH).max(0.0) })
    }
}
