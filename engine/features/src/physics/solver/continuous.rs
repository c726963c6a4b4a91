//! Continuous collision: after a step, a body that was fast beside anything solid is set back to where the two met.
//! Velocities stay as they are, so the next step solves the impact. Rapier has done so against fixed colliders, but it
//! never tests two fast bodies, takes a lift as standing still, and stops at the seams of tiles.

use glam::Vec2;
use rapier2d::parry::query::sweep_toi::Sweep;
use rapier2d::prelude::{Pose, RigidBodyHandle};
use weft_data::draw::Rect;
use weft_data::ecs::{BitSet, SparseSet};

use super::Stepped;
use crate::physics::index::Part;
use crate::physics::shape::{self, Placed};
use crate::physics::space::Space;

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
    /// The end that the solver gave it, at which the index has it.
    solved: Pose,
    /// Of mass, in the body's frame.
    center: Vec2,
    is_stopped: bool,
}

/// By the solver's index of each body. What has none stands still.
#[derive(Default)]
struct Paths(SparseSet<Path>);

/// A part, with the body that moves it and its pose on that.
#[derive(Clone, Copy)]
struct Side<'a> {
    part: Part<'a>,
    mount: Option<(RigidBodyHandle, Pose)>,
}

struct Hit<'a> {
    other: Side<'a>,
    /// The part of the step after which they meet.
    time: f32,
    /// From where the body is then to where it only rests against the other.
    back: Vec2,
}

impl Path {
    /// How far its centre of mass goes.
    fn shift(&self) -> Vec2 {
        self.end * self.center - self.start * self.center
    }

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
        let path = Path { handle: body.handle, start: body.before, end, solved: end, center, is_stopped: false };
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
}

impl<'a> Side<'a> {
    fn new(part: Part<'a>, path: Option<&Path>) -> Self {
        Self { part, mount: path.map(|path| (path.handle, path.solved.inv_mul(&part.placed.pose))) }
    }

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
    pub(in crate::physics) fn stop_fast_bodies(&mut self, stepped: &mut Vec<Stepped>) -> SparseSet<f32> {
        let reaches = self.find_fast_bodies(stepped);
        if reaches.dense().is_empty() {
            return reaches;
        }
        let mut paths = Paths::default();
        for body in &*stepped {
            paths.add(self, body);
        }
        for proxy in reaches.iter().filter_map(|(index, _)| self.bodies.get(index)) {
            if paths.get(proxy.handle).is_none() {
                let before = *self.solver.bodies[proxy.handle].position();
                paths.add(self, stepped.push_mut(Stepped { entity: Some(proxy.entity), handle: proxy.handle, before }));
            }
        }

        let mut stopped = self.resolve_hits(reaches.indices(), &reaches, &mut paths, false);
        let mut all_stopped = stopped.clone();
        for _ in 1..MAX_ROUNDS {
            stopped = self.resolve_hits(&stopped, &reaches, &mut paths, false);
            all_stopped = all_stopped.or(&stopped);
        }
        // Whatever has pushed a body meanwhile, the walls have the last word.
        self.resolve_hits(&all_stopped, &reaches, &mut paths, true);

        for (_, path) in paths.0.iter().filter(|(_, path)| path.is_stopped) {
            self.solver.place(path.handle, path.end);
            self.solver.wake_up(path.handle, true);
        }
        self.place_tile_layers();
        reaches
    }

    fn find_fast_bodies(&self, stepped: &[Stepped]) -> SparseSet<f32> {
        let mut reaches = SparseSet::<f32>::default();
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

    /// Stops each of `bodies` at its first hit, and returns all that it has stopped. `fast` has their reaches.
    fn resolve_hits(&self, bodies: &BitSet, fast: &SparseSet<f32>, paths: &mut Paths, is_walls_only: bool) -> BitSet {
        let mut stopped = BitSet::default();
        for index in bodies.iter() {
            let own = self.bodies.get(index).and_then(|proxy| paths.get(proxy.handle)).copied();
            let Some((own, reach)) = own.zip(fast.get(index)) else { continue };
            let Some(Hit { other, time, back }) = self.first_hit(&own, *reach, paths, is_walls_only) else { continue };
            let mut end = shape::shifted(&own.at(time), back);
            if let Some(path) = paths.of(&other).copied() {
                let proxy = other.part.proxy;
                if !self.is_dynamic(proxy) {
                    // A lift or a flipper takes the body along for the rest of the step.
                    end.translation = path.end * path.at(time).inverse_transform_point(end.translation);
                } else if let Some((owner, _)) =
                    proxy.owner.filter(|(owner, _)| fast.get(owner.index).is_some() && !proxy.is_character)
                {
                    paths.stop(path.handle, path.at(time));
                    stopped.insert(owner.index);
                } else {
                    end.translation += path.shift() * (1.0 - time);
                }
            }
            paths.stop(own.handle, end);
            stopped.insert(index);
        }
        stopped
    }

    /// The index has each collider at the step's end. What is no faster than `reach` has ended within that of the path.
    fn first_hit(&self, path: &Path, reach: f32, paths: &Paths, is_walls_only: bool) -> Option<Hit<'_>> {
        let (mut first, shift) = (None::<Hit<'_>>, path.shift());
        // The mover sweeps a character's own collider.
        for part in self.solid_parts(path.handle).filter(|part| !part.proxy.is_character) {
            let own = Side::new(part, Some(path));
            self.query(own.covered(&paths.sweep(&own)).grown(Vec2::splat(reach)), |other| {
                if !part.proxy.can_hit(other.proxy) || is_walls_only && !self.is_still(other.proxy) {
                    return;
                }
                let other_path = self.solver.colliders[other.proxy.handle].parent().and_then(|body| paths.get(body));
                let motion = shift - other_path.map_or(Vec2::ZERO, Path::shift);
                // The solver copes with two dynamic bodies that overlap by less than this.
                let harmless = shape::safe_travel(part.placed.shape) + shape::safe_travel(other.placed.shape);
                let is_harmless = |depth: f32| depth <= harmless && self.is_dynamic(other.proxy);
                if is_harmless(motion.length()) {
                    return;
                }
                if let Some((hit, normal)) = self.hit(&own, Side::new(other, other_path), paths)
                    && !is_harmless(-motion.dot(normal) * (1.0 - hit.time))
                    && first.as_ref().is_none_or(|first| {
                        (hit.time, other.proxy.entity) < (first.time, first.other.part.proxy.entity)
                    })
                {
                    first = Some(hit);
                }
            });
        }
        first
    }

    /// With the normal that points at `own`.
    fn hit<'a>(&self, own: &Side<'_>, other: Side<'a>, paths: &Paths) -> Option<(Hit<'a>, Vec2)> {
        let (own_sweep, other_sweep) = (paths.sweep(own), paths.sweep(&other));
        if !own.covered(&own_sweep).overlaps(other.covered(&other_sweep)) {
            return None;
        }
        let time = shape::time_of_impact((own.part.placed.shape, &own_sweep), (other.part.placed.shape, &other_sweep))?;
        let met = other.at(&other_sweep, time);
        let (gap, normal) = own.at(&own_sweep, time).placed.gap_to(met.placed, RESTING_DEPTH)?;
        let blocks = met.blocks_toward(normal)
            && self.filter().is_solid(own.at(&own_sweep, 0.0), other.at(&other_sweep, 0.0))
            && !self.are_joined_loosely(own.part.proxy, other.part.proxy);
        blocks.then(|| (Hit { other, time, back: normal * (-gap - RESTING_DEPTH).max(0.0) }, normal))
    }
}
