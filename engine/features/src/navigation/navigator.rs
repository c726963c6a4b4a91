//! Answers an agent's questions about ways, from the caches of one world.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2};
use weft_sim::Context;

use super::agent::NavAgent;
use super::field::GoalField;
use super::mesh::{MeshKey, MeshView, NavCell, NavMesh, NavStats};
use super::walls::Walls;

/// An agent counts as this much smaller on each side, so that it fits a gap of exactly its size.
const TOLERANCE: f64 = 0.05;
/// Walls are grown by at least this, so that nothing slips between two that touch.
const MIN_GROWTH: f64 = 0.01;
/// How far a path keeps from a corner where there is room, and else.
const CORNER_MARGINS: [f64; 2] = [1.0, 0.9 * TOLERANCE];
/// Goals within one square of this side share a search, so a goal that moves needs few.
const GOAL_STEP: f64 = 16.0;
/// How far from a point at which an agent does not fit, beyond its own size, a place may be that stands in for it.
const STAND_IN_PX: f64 = 128.0;
/// Bodies rest up to this deep in walls.
const RESTING_DEPTH: f64 = 2.0;

const MAX_MESHES: usize = 64;
const MAX_FIELDS: usize = 4096;
const MAX_FIELD_POINTS: usize = 1_000_000;
/// A search that nobody has asked for in so many ticks is dropped.
const FIELD_TICKS: u64 = 30;

/// The caches of navigation in one world, as a resource. A clone starts empty, so a snapshot holds none of them.
#[derive(Default)]
pub struct Navigation {
    walls: Walls,
    /// The one that was used last is last.
    agents: Vec<AgentCache>,
    stats: NavStats,
}

impl Clone for Navigation {
    fn clone(&self) -> Self {
        Self::default()
    }
}

struct AgentCache {
    mesh: NavMesh,
    fields: GoalFields,
}

#[derive(Default)]
struct GoalFields {
    /// By the goal's cell and its square.
    by_goal: BTreeMap<(NavCell, [i32; 2]), GoalField>,
    point_count: usize,
    /// The tick in which unused searches were last dropped.
    pruned_at: u64,
}

impl GoalFields {
    fn retain(&mut self, keeps: impl Fn(&GoalField) -> bool) {
        self.by_goal.retain(|_, field| keeps(field));
        self.point_count = self.by_goal.values().map(GoalField::point_count).sum();
    }

    fn prune(&mut self, tick: u64) {
        if std::mem::replace(&mut self.pruned_at, tick) != tick {
            self.retain(|field| field.last_used.abs_diff(tick) <= FIELD_TICKS);
        }
        if self.by_goal.len() > MAX_FIELDS || self.point_count > MAX_FIELD_POINTS {
            *self = Self::default();
        }
    }
}

impl Navigation {
    /// Lends a [`Navigator`] for the agent, which sees the walls as they are now.
    pub fn with<R>(context: &mut Context<'_>, agent: &NavAgent, work: impl FnOnce(&mut Navigator<'_>) -> R) -> R {
        context.with_resource(|context, navigation: &mut Self| {
            let content = context.content();
            let changed = navigation.walls.sync(context.world, content);
            if !changed.is_empty() {
                for AgentCache { mesh, fields } in &mut navigation.agents {
                    let mut blocks: Vec<_> = changed.iter().map(|area| mesh.forget(*area).with_neighbours()).collect();
                    blocks.dedup();
                    fields.retain(|field| !blocks.iter().any(|block| block.meets(&field.chunks)));
                }
            }
            work(&mut navigation.navigator(agent, context.played_ticks()))
        })
    }

    /// The work done so far.
    pub fn stats(&self) -> NavStats {
        self.stats
    }

    fn navigator(&mut self, agent: &NavAgent, tick: u64) -> Navigator<'_> {
        let size = agent.size.abs().min(Vec2::splat(NavAgent::MAX_SIDE)).as_dvec2();
        let key = MeshKey {
            half: (size / 2.0 - TOLERANCE).max(DVec2::splat(MIN_GROWTH)),
            filter: agent.filter.clone(),
            ignored: agent.entity.filter(|entity| self.walls.contains(*entity)),
        };
        let mut cache = match self.agents.iter().rposition(|cache| cache.mesh.key == key) {
            Some(index) => self.agents.remove(index),
            None => AgentCache { mesh: NavMesh::new(key), fields: GoalFields::default() },
        };
        if self.agents.len() >= MAX_MESHES {
            self.agents.remove(0);
        }
        if cache.mesh.fit_to(&self.walls) {
            cache.fields = GoalFields::default();
        }
        cache.fields.prune(tick);
        let AgentCache { mesh, fields } = self.agents.push_mut(cache);
        let view = MeshView { mesh, walls: &self.walls, stats: &mut self.stats };
        Navigator { view, fields, offset: agent.offset.as_dvec2(), tick, searched: 0 }
    }
}

/// The queries of one agent. Positions are in the world.
pub struct Navigator<'a> {
    pub(super) view: MeshView<'a>,
    fields: &'a mut GoalFields,
    offset: DVec2,
    tick: u64,
    searched: usize,
}

impl Navigator<'_> {
    /// The corners of a short way, ending with `to`; `None` if there is no way. Where the agent does not fit at `to`,
    /// the way ends where it covers that point, or beside the collider that the point is in.
    pub fn find_path(&mut self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let (start, goal) = (self.center(from), self.center(to));
        let covering = self.view.mesh.key.half.length() + 1.0;
        let slack = [start, goal].map(|point| {
            if self.view.walls.is_in_collider(point.as_vec2()) { covering + STAND_IN_PX } else { covering }
        });
        let (corners, _) = self.corners(start, goal, slack, usize::MAX)?;
        Some(corners.into_iter().map(|corner| self.position(corner)).collect())
    }

    /// The point to go straight to on the way to `to`, and whether the way ends there. Where the agent does not fit at
    /// `to`, the way leads to the nearest place where it does. Agents with one size and one goal share one search.
    pub fn next_corner(&mut self, from: Vec2, to: Vec2) -> Option<(Vec2, bool)> {
        let slack = self.view.mesh.key.half.length() + STAND_IN_PX;
        let (corners, is_whole) = self.corners(self.center(from), self.center(to), [slack; 2], 1)?;
        Some((self.position(*corners.first()?), is_whole))
    }

    /// Whether the agent fits all along a straight line.
    pub fn is_clear(&mut self, from: Vec2, to: Vec2) -> bool {
        self.view.is_clear(self.center(from), self.center(to))
    }

    /// How far the agent gets on a straight line: `to`, or the point at which a wall stops it.
    pub fn clear_until(&mut self, from: Vec2, to: Vec2) -> Vec2 {
        let mut start = self.center(from);
        let along = to.as_dvec2() - from.as_dvec2();
        if self.view.walls_at(start).next().is_some() {
            let depth = self.view.mesh.key.half.max_element() + RESTING_DEPTH;
            let Some((_, free)) = self.view.locate(start, depth) else { return from };
            start = free;
        }
        match self.view.cast(start, start + along, |_| true) {
            Some(fraction) => {
                let share = (fraction - TOLERANCE / along.length()).max(0.0);
                (from.as_dvec2() + along * share).as_vec2()
            }
            None => to,
        }
    }

    /// How many points the longest search of these queries takes if none of it is cached. Unlike the time taken, this
    /// is the same after a load.
    pub fn searched(&self) -> usize {
        self.searched
    }

    fn center(&self, position: Vec2) -> DVec2 {
        position.as_dvec2() + self.offset
    }

    fn position(&self, center: DVec2) -> Vec2 {
        (center - self.offset).as_vec2()
    }

    /// Up to `count` corners of the way, and whether those are all. `slack` is how far each end may be moved out of
    /// the walls.
    fn corners(&mut self, from: DVec2, to: DVec2, slack: [f64; 2], count: usize) -> Option<(Vec<DVec2>, bool)> {
        let Some(bounds) = self.view.mesh.bounds.filter(|_| !self.view.is_clear(from, to)) else {
            return Some((vec![to], true));
        };
        let (start_cell, start) = self.view.locate(bounds.clamp(from), slack[0])?;
        let (goal_cell, goal) = self.view.locate(bounds.clamp(to), slack[1])?;
        let mut last = if bounds.clamp(from) == from { start } else { from };
        let mut found = Vec::new();
        if last.distance(from) > RESTING_DEPTH {
            found.push(last);
        }

        let mut field = None;
        let mut cursor = None;
        if start_cell != goal_cell && !self.view.is_clear(start, goal) {
            if self.view.pocket_of(start_cell) != self.view.pocket_of(goal_cell) {
                return None;
            }
            let square = (goal / GOAL_STEP).round();
            let key = (goal_cell, square.as_ivec2().to_array());
            let known = self.fields.by_goal.get(&key).map_or(0, GoalField::point_count);
            let shared = self.fields.by_goal.entry(key).or_insert_with(|| {
                let source =
                    self.view.chunk(goal_cell.0).free_space().cells[goal_cell.1 as usize].nearest(square * GOAL_STEP);
                GoalField::new(&mut self.view, goal_cell, source)
            });
            shared.last_used = self.tick;
            let (exit, searched) = shared.exit_of(&mut self.view, start_cell, start);
            self.fields.point_count += shared.point_count() - known;
            self.searched = self.searched.max(searched as usize);
            cursor = Some(exit?);
            field = Some(&*shared);
        }

        // A start on the line of an opening would see that opening from neither side.
        let middle = self.view.chunk(start_cell.0).free_space().cells[start_cell.1 as usize].center();
        let mut apex = start.lerp(middle, 1e-7);
        let turns = std::iter::from_fn(|| {
            (apex, cursor) = field?.next_corner(apex, cursor, goal)?;
            Some(apex)
        });
        let beyond = (bounds.clamp(to) != to).then_some(to);
        let mut raw = std::iter::once(start).chain(turns).chain([goal]).chain(beyond).peekable();
        while found.len() < count
            && let Some(corner) = raw.next()
        {
            match raw.peek() {
                // Some corners are those of cells only, with no wall behind them.
                Some(next) if corner == last || self.view.is_clear(last, *next) => continue,
                Some(next) => last = round_corner(&mut self.view, [last, corner, *next]),
                None => last = corner,
            }
            found.push(last);
        }
        Some((found, raw.peek().is_none()))
    }
}

/// The middle of three points, moved away from the wall whose corner it is, so that a body does not catch on that.
fn round_corner(view: &mut MeshView<'_>, [before, corner, after]: [DVec2; 3]) -> DVec2 {
    for margin in CORNER_MARGINS {
        for side in [DVec2::ONE, DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::new(-1.0, 1.0)] {
            let shift = side * margin;
            let moved = corner + shift;
            // Of the four squares at a corner, only the one opposite the wall has both of its neighbours free.
            let beside = [shift, shift.with_x(-shift.x), shift.with_y(-shift.y)];
            if beside.into_iter().all(|shift| view.walls_at(corner + shift).next().is_none())
                && view.is_clear(before, moved)
                && view.is_clear(moved, after)
            {
                return moved;
            }
        }
    }
    corner
}
