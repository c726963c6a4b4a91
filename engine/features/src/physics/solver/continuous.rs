//! Continuous collision detection: after a step, a fast body is moved back to its first impact. Velocities are kept, so
//! the next step solves the impact. Rapier does this against fixed colliders, but never tests two fast bodies, treats a
//! lift as unmoving, and stops at the seams of tiles.

use glam::Vec2;
use rapier2d::parry::query::sweep_toi::Sweep;
use rapier2d::prelude::{Pose, RigidBodyHandle};
use weft_data::draw::Rect;
use weft_data::ecs::{BitSet, SparseSet};

use crate::physics::shape::{PosedShape, safe_travel, shifted_pose, time_of_impact};
use crate::physics::space::Space;
use crate::physics::state::{ColliderPart, SteppedBody};

/// Stopping one body may put it in the path of another.
const MAX_ROUNDS: usize = 3;
/// Scenery that moves less in a step cannot tunnel through a body of ordinary size.
const MIN_SCENERY_TRAVEL_PX: f32 = 0.25;
/// A stopped body is left this deep in what it hit, as deep as the solver lets bodies rest.
const RESTING_DEPTH: f32 = 0.1;

/// A body's path through the step, shortened by the impacts found so far.
#[derive(Clone, Copy)]
struct BodyPath {
    handle: RigidBodyHandle,
    start: Pose,
    end: Pose,
    /// The end pose from the solver, at which the spatial index has the body.
    solved: Pose,
    /// The centre of mass, in the body's frame.
    center: Vec2,
    is_stopped: bool,
}

/// Paths by the index of the body's handle. A body with no path stands still.
#[derive(Default)]
struct BodyPaths(SparseSet<BodyPath>);

/// A part, with the body that moves it and its pose on that body.
#[derive(Clone, Copy)]
struct SweptPart<'a> {
    part: ColliderPart<'a>,
    mount: Option<(RigidBodyHandle, Pose)>,
}

struct Impact<'a> {
    other: SweptPart<'a>,
    /// The fraction of the step after which the parts meet.
    time: f32,
    /// The shift from the pose at impact to a pose where the body only rests against the other part.
    back: Vec2,
}

impl BodyPath {
    /// The displacement of the centre of mass.
    fn shift(&self) -> Vec2 {
        self.end * self.center - self.start * self.center
    }

    fn at(&self, time: f32) -> Pose {
        Sweep::from_poses(&self.start, &self.end, self.center).transform_at(time)
    }
}

impl BodyPaths {
    fn get(&self, body: RigidBodyHandle) -> Option<&BodyPath> {
        self.0.get(body.into_raw_parts().0)
    }

    fn add(&mut self, space: &Space, body: &SteppedBody) {
        let rigid = &space.solver.bodies[body.handle];
        let end = *rigid.position();
        let center = rigid.local_center_of_mass();
        let path = BodyPath { handle: body.handle, start: body.before, end, solved: end, center, is_stopped: false };
        self.0.insert(body.handle.into_raw_parts().0, path);
    }

    fn stop(&mut self, body: RigidBodyHandle, end: Pose) {
        if let Some(path) = self.0.get_mut(body.into_raw_parts().0) {
            path.end = end;
            path.is_stopped = true;
        }
    }

    fn of(&self, side: &SweptPart<'_>) -> Option<&BodyPath> {
        self.get(side.mount?.0)
    }

    fn sweep(&self, side: &SweptPart<'_>) -> Sweep {
        match self.of(side).zip(side.mount) {
            Some((path, (_, mount))) => {
                Sweep::from_poses(&(path.start * mount), &(path.end * mount), mount.inverse() * path.center)
            }
            None => Sweep::constant(&side.part.posed.pose, Vec2::ZERO),
        }
    }
}

impl<'a> SweptPart<'a> {
    fn new(part: ColliderPart<'a>, path: Option<&BodyPath>) -> Self {
        Self { part, mount: path.map(|path| (path.handle, path.solved.inv_mul(&part.posed.pose))) }
    }

    fn at(&self, sweep: &Sweep, time: f32) -> ColliderPart<'a> {
        ColliderPart { posed: PosedShape { pose: sweep.transform_at(time), ..self.part.posed }, ..self.part }
    }

    fn covered(&self, sweep: &Sweep) -> Rect {
        self.at(sweep, 0.0).posed.bounds().union(self.at(sweep, 1.0).posed.bounds())
    }
}

impl Space {
    /// Moves fast bodies back to their first impact. Returns the reach of each: the farthest that it, or scenery beside
    /// it, moved. A sleeping body that fast scenery may push is added to `stepped`.
    pub(crate) fn stop_fast_bodies(&mut self, stepped: &mut Vec<SteppedBody>) -> SparseSet<f32> {
        let reaches = self.find_fast_bodies(stepped);
        if reaches.dense().is_empty() {
            return reaches;
        }
        let mut paths = BodyPaths::default();
        for body in &*stepped {
            paths.add(self, body);
        }
        for proxy in reaches.iter().filter_map(|(index, _)| self.bodies.get(index)) {
            if paths.get(proxy.handle).is_none() {
                let before = *self.solver.bodies[proxy.handle].position();
                paths.add(
                    self,
                    stepped.push_mut(SteppedBody { entity: Some(proxy.entity), handle: proxy.handle, before }),
                );
            }
        }

        let mut stopped = self.resolve_hits(reaches.indices(), &reaches, &mut paths, false);
        let mut all_stopped = stopped.clone();
        for _ in 1..MAX_ROUNDS {
            stopped = self.resolve_hits(&stopped, &reaches, &mut paths, false);
            all_stopped = all_stopped.or(&stopped);
        }
        // A last pass against walls alone, since the rounds above may have pushed a body into one.
        self.resolve_hits(&all_stopped, &reaches, &mut paths, true);

        for (_, path) in paths.0.iter().filter(|(_, path)| path.is_stopped) {
            self.solver.set_pose(path.handle, path.end);
            self.solver.wake_up(path.handle, true);
        }
        self.update_tile_layer_poses();
        reaches
    }

    fn find_fast_bodies(&self, stepped: &[SteppedBody]) -> SparseSet<f32> {
        let mut reaches = SparseSet::<f32>::default();
        let mut record = |index, body, distance: f32| {
            let is_fast = |part: ColliderPart<'_>| distance > safe_travel(part.posed.shape);
            if reaches.get(index).is_none_or(|known| distance > *known) && self.solid_parts(body).any(is_fast) {
                reaches.insert(index, distance);
            }
        };
        for body in stepped {
            let rigid = &self.solver.bodies[body.handle];
            if let Some(entity) = body.entity
                && rigid.is_dynamic()
            {
                record(entity.index, body.handle, self.solver.shift(body).length());
                continue;
            }
            let proxies = rigid.colliders().iter().filter_map(|&handle| self.proxy_of_handle(handle));
            for proxy in proxies.filter(|proxy| !proxy.collider.sensor) {
                let end = self.bounds(proxy);
                let back = body.before * rigid.position().inverse();
                let travel = end.corners().map(|corner| corner.distance(back * corner)).into_iter().fold(0.0, f32::max);
                if travel < MIN_SCENERY_TRAVEL_PX {
                    continue;
                }
                self.colliders_in(end.grown(Vec2::splat(2.0 * travel)), |other| {
                    if let Some((owner, handle)) = other.owner
                        && self.is_dynamic(other)
                    {
                        record(owner.index, handle, travel);
                    }
                });
            }
        }
        reaches
    }

    /// Stops each of `bodies` at its first impact, and returns all bodies that were stopped. `fast` has their reaches.
    fn resolve_hits(
        &self,
        bodies: &BitSet,
        fast: &SparseSet<f32>,
        paths: &mut BodyPaths,
        is_walls_only: bool,
    ) -> BitSet {
        let mut stopped = BitSet::default();
        for index in bodies.iter() {
            let own = self.bodies.get(index).and_then(|proxy| paths.get(proxy.handle)).copied();
            let Some((own, reach)) = own.zip(fast.get(index)) else { continue };
            let Some(Impact { other, time, back }) = self.first_hit(&own, *reach, paths, is_walls_only) else {
                continue;
            };
            let mut end = shifted_pose(&own.at(time), back);
            if let Some(path) = paths.of(&other).copied() {
                let proxy = other.part.proxy;
                if !self.is_dynamic(proxy) {
                    // A lift or a flipper takes the body along for the rest of the step.
                    end.translation = path.end * path.at(time).inverse_transform_point(end.translation);
                } else if let Some((owner, _)) = proxy.owner
                    && fast.get(owner.index).is_some()
                    && !proxy.is_character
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

    /// The earliest impact along a path. The spatial index has colliders at the step's end, so the query is grown by
    /// `reach` to find those that crossed the path.
    fn first_hit(&self, path: &BodyPath, reach: f32, paths: &BodyPaths, is_walls_only: bool) -> Option<Impact<'_>> {
        let mut first = None::<Impact<'_>>;
        let shift = path.shift();
        // The mover sweeps a character's own collider.
        for part in self.solid_parts(path.handle).filter(|part| !part.proxy.is_character) {
            let own = SweptPart::new(part, Some(path));
            self.query(own.covered(&paths.sweep(&own)).grown(Vec2::splat(reach)), |other| {
                if !part.proxy.can_hit(other.proxy) || is_walls_only && !self.is_still(other.proxy) {
                    return;
                }
                let other_path = self.solver.colliders[other.proxy.handle].parent().and_then(|body| paths.get(body));
                let motion = shift - other_path.map_or(Vec2::ZERO, BodyPath::shift);
                // The solver copes with two dynamic bodies that overlap by less than this.
                let harmless = safe_travel(part.posed.shape) + safe_travel(other.posed.shape);
                let is_harmless = |depth: f32| depth <= harmless && self.is_dynamic(other.proxy);
                if is_harmless(motion.length()) {
                    return;
                }
                if let Some((hit, normal)) = self.hit(&own, SweptPart::new(other, other_path), paths)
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

    /// The impact between two swept parts, and the normal that points at `own`.
    fn hit<'a>(&self, own: &SweptPart<'_>, other: SweptPart<'a>, paths: &BodyPaths) -> Option<(Impact<'a>, Vec2)> {
        let own_sweep = paths.sweep(own);
        let other_sweep = paths.sweep(&other);
        if !own.covered(&own_sweep).overlaps(other.covered(&other_sweep)) {
            return None;
        }
        let time = time_of_impact((own.part.posed.shape, &own_sweep), (other.part.posed.shape, &other_sweep))?;
        let met = other.at(&other_sweep, time);
        let (gap, normal) = own.at(&own_sweep, time).posed.gap_to(met.posed, RESTING_DEPTH)?;
        let blocks = met.blocks_toward(normal)
            && self.contact_filter().is_solid(own.at(&own_sweep, 0.0), other.at(&other_sweep, 0.0))
            && !self.has_non_colliding_joint(own.part.proxy, other.part.proxy);
        blocks.then(|| (Impact { other, time, back: normal * (-gap - RESTING_DEPTH).max(0.0) }, normal))
    }
}
