//! The space that is free for one size of agent. It is built by square chunk when a query first needs it, and an edit
//! drops only the chunks that it touches. Coordinates are `f64`, so that a gap of a tenth of a pixel survives anywhere.

mod free_space;
mod obstacle;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use glam::{DVec2, IVec2};
use weft_data::draw::Rect;
use weft_data::schema::Entity;

use self::free_space::{FreeSpace, overlap};
use super::agent::WallFilter;
use super::walls::Walls;

pub(super) use self::obstacle::GrownWall;

const CHUNK_SIDE: f64 = 256.0;
/// The cache is emptied when it holds more.
const MAX_CHUNKS: usize = 65_536;
/// How far a cast goes among walls before it gives up, as if it had hit one.
const MAX_CAST_PX: f64 = 100_000.0;
/// An enclosed space of up to so many cells is known to be enclosed without a search.
const MAX_POCKET_CELLS: usize = 256;

/// The work that navigation has done in a world since it was started, loaded or rewound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NavStats {
    /// The searches that were begun.
    pub searches: usize,
    /// The squares of 256 px whose walls were read, for one size of agent each.
    pub chunks_built: usize,
}

/// A chunk's column and row, and the index of a cell in it.
pub(super) type NavCell = ([i32; 2], u32);

/// A block of chunks, both corners included.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ChunkBlock {
    first: IVec2,
    last: IVec2,
}

impl ChunkBlock {
    pub fn around(min: DVec2, max: DVec2) -> Self {
        Self { first: chunk_at(min), last: chunk_at(max) }
    }

    pub fn contains(self, key: [i32; 2]) -> bool {
        IVec2::from(key).cmpge(self.first).all() && IVec2::from(key).cmple(self.last).all()
    }

    /// With the chunks that border on it.
    pub fn with_neighbours(self) -> Self {
        Self { first: self.first - 1, last: self.last + 1 }
    }

    /// The nearest point that is inside.
    pub fn clamp(self, point: DVec2) -> DVec2 {
        let [min, max] = self.area();
        point.clamp(min + 0.5, max - 0.5)
    }

    /// Whether any of `sorted` lies in the block.
    pub fn meets(self, sorted: &BTreeSet<[i32; 2]>) -> bool {
        sorted.range(self.first.to_array()..=self.last.to_array()).any(|key| self.contains(*key))
    }

    fn area(self) -> [DVec2; 2] {
        [self.first, self.last + 1].map(|corner| corner.as_dvec2() * CHUNK_SIDE)
    }

    fn keys(self) -> impl Iterator<Item = [i32; 2]> {
        (self.first.y..=self.last.y).flat_map(move |y| (self.first.x..=self.last.x).map(move |x| [x, y]))
    }
}

fn chunk_at(point: DVec2) -> IVec2 {
    const LIMIT: f64 = 1e8;
    (point / CHUNK_SIDE).floor().clamp(DVec2::splat(-LIMIT), DVec2::splat(LIMIT)).as_ivec2()
}

pub(super) struct NavChunk {
    min: DVec2,
    pub walls: Vec<GrownWall>,
    /// A line of sight needs only the walls.
    free_space: OnceLock<FreeSpace>,
}

impl NavChunk {
    pub fn free_space(&self) -> &FreeSpace {
        self.free_space.get_or_init(|| FreeSpace::new(self.min, self.min + CHUNK_SIDE, &self.walls))
    }
}

/// What makes two agents share a mesh.
#[derive(Clone, PartialEq)]
pub(super) struct MeshKey {
    /// How far the walls are grown.
    pub half: DVec2,
    pub filter: WallFilter,
    /// A wall that is left out.
    pub ignored: Option<Entity>,
}

pub(super) struct NavMesh {
    pub key: MeshKey,
    /// It holds all walls, with free space around them. Searches stay inside.
    pub bounds: Option<ChunkBlock>,
    chunks: BTreeMap<[i32; 2], Arc<NavChunk>>,
    /// For a cell of a small enclosed space, the least cell of that space; `None` for a cell of a large one.
    pockets: BTreeMap<NavCell, Option<NavCell>>,
}

impl NavMesh {
    pub fn new(key: MeshKey) -> Self {
        Self { key, bounds: None, chunks: BTreeMap::new(), pockets: BTreeMap::new() }
    }

    /// Drops the chunks that a change of the walls in `area` may alter, and returns their block.
    pub fn forget(&mut self, area: Rect) -> ChunkBlock {
        let block = self.block_around(area);
        let range = self.chunks.range(block.first.to_array()..=block.last.to_array());
        for key in Vec::from_iter(range.map(|(key, _)| *key).filter(|key| block.contains(*key))) {
            self.chunks.remove(&key);
        }
        self.pockets.clear();
        block
    }

    /// Prepares for a query, and returns whether the bounds have changed.
    pub fn fit_to(&mut self, walls: &Walls) -> bool {
        let bounds = walls.bounds.map(|area| self.block_around(area));
        let has_changed = std::mem::replace(&mut self.bounds, bounds) != bounds;
        if has_changed || self.chunks.len() > MAX_CHUNKS {
            self.pockets.clear();
        }
        if self.chunks.len() > MAX_CHUNKS {
            self.chunks.clear();
        }
        has_changed
    }

    fn block_around(&self, area: Rect) -> ChunkBlock {
        const MARGIN: f64 = 4.0;
        let reach = self.key.half + MARGIN;
        ChunkBlock::around(area.min.as_dvec2() - reach, area.max.as_dvec2() + reach)
    }
}

/// A mesh, with what it needs to build its chunks.
pub(super) struct MeshView<'a> {
    pub mesh: &'a mut NavMesh,
    pub walls: &'a Walls,
    pub stats: &'a mut NavStats,
}

impl MeshView<'_> {
    pub fn chunk(&mut self, key: [i32; 2]) -> &Arc<NavChunk> {
        let MeshKey { half, filter, ignored } = &self.mesh.key;
        self.mesh.chunks.entry(key).or_insert_with(|| {
            self.stats.chunks_built += 1;
            let min = IVec2::from(key).as_dvec2() * CHUNK_SIDE;
            let max = min + CHUNK_SIDE;
            let area = Rect { min: (min - *half - 1.0).as_vec2(), max: (max + *half + 1.0).as_vec2() };
            let mut walls = Vec::new();
            self.walls.outlines(area, filter, |outline, entity| {
                if entity.is_none() || entity != *ignored {
                    walls.push(GrownWall::new(outline, *half, entity));
                }
            });
            walls.retain(|wall| wall.max.cmpge(min).all() && wall.min.cmple(max).all());
            Arc::new(NavChunk { min, walls, free_space: OnceLock::new() })
        })
    }

    /// The walls that a point is inside.
    pub fn walls_at(&mut self, point: DVec2) -> impl Iterator<Item = &GrownWall> {
        self.chunk(chunk_at(point).into()).walls.iter().filter(move |wall| wall.contains(point))
    }

    pub fn is_clear(&mut self, from: DVec2, to: DVec2) -> bool {
        self.cast(from, to, |_| true).is_none()
    }

    /// The fraction of a segment at which it first enters a wall that `counts`.
    pub fn cast(&mut self, from: DVec2, to: DVec2, counts: impl Fn(&GrownWall) -> bool) -> Option<f64> {
        let [min, max] = self.mesh.bounds?.area();
        let along = to - from;
        let (mut start, mut end) = (0.0_f64, 1.0_f64);
        for axis in 0..2 {
            if along[axis] != 0.0 {
                let [one, other] = [min, max].map(|side| (side[axis] - from[axis]) / along[axis]);
                (start, end) = (start.max(one.min(other)), end.min(one.max(other)));
            } else if !(min[axis]..=max[axis]).contains(&from[axis]) {
                return None;
            }
        }
        if start > end {
            return None;
        }
        let limit = start + MAX_CAST_PX / along.length();
        let mut key = chunk_at((from + along * start).clamp(min, max));
        // The count bounds the walk for a segment so long that its fractions cannot tell chunks apart.
        for _ in 0..(2.0 * MAX_CAST_PX / CHUNK_SIDE) as usize {
            let exits = [0, 1].map(|axis| {
                let border = f64::from(key[axis] + i32::from(along[axis] > 0.0)) * CHUNK_SIDE;
                if along[axis] == 0.0 { f64::INFINITY } else { (border - from[axis]) / along[axis] }
            });
            let axis = usize::from(exits[1] < exits[0]);
            let walls = self.chunk(key.into()).walls.iter();
            let hit = walls.filter_map(|wall| wall.entry(from, to).filter(|_| counts(wall))).reduce(f64::min);
            if exits[axis] >= end || hit.is_some_and(|hit| hit <= exits[axis]) {
                return hit;
            } else if exits[axis] > limit {
                break;
            }
            key[axis] += if along[axis] > 0.0 { 1 } else { -1 };
        }
        Some(limit.min(1.0))
    }

    /// The free point that is nearest to `point` and within `radius` of it, with its cell.
    pub fn locate(&mut self, point: DVec2, radius: f64) -> Option<(NavCell, DVec2)> {
        let home = chunk_at(point).to_array();
        if let Some(index) = self.chunk(home).free_space().cells.iter().position(|cell| cell.contains(point)) {
            return Some(((home, index as u32), point));
        }
        let bounds = self.mesh.bounds?;
        let (mut found, mut distance) = (None, radius);
        let others = ChunkBlock::around(point - radius, point + radius).keys();
        for key in std::iter::once(home).chain(others.filter(|key| *key != home && bounds.contains(*key))) {
            let min = IVec2::from(key).as_dvec2() * CHUNK_SIDE;
            if point.clamp(min, min + CHUNK_SIDE).distance(point) > distance {
                continue;
            }
            for (index, cell) in (0..).zip(&self.chunk(key).free_space().cells) {
                let nearest = cell.nearest(point);
                if nearest.distance(point) < distance {
                    (found, distance) = (Some(((key, index), nearest)), nearest.distance(point));
                }
            }
        }
        found
    }

    /// The cells that border on one, each with the ends of the opening. Seen from the cell, the second end is
    /// clockwise of the first.
    pub fn openings(&mut self, (key, index): NavCell) -> Vec<(NavCell, [DVec2; 2])> {
        let chunk = self.chunk(key).clone();
        let space = chunk.free_space();
        let inner = space.cells[index as usize].openings.iter();
        let mut openings: Vec<_> = inner.map(|(other, ends)| ((key, *other), *ends)).collect();
        let (min, max) = (chunk.min, chunk.min + CHUNK_SIDE);
        for (side, step) in [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X].into_iter().enumerate() {
            let beyond = (IVec2::from(key) + step).to_array();
            let Some((_, own)) = space.borders[side].iter().find(|(cell, _)| *cell == index) else { continue };
            if !self.mesh.bounds.is_some_and(|bounds| bounds.contains(beyond)) {
                continue;
            }
            for (other, span) in &self.chunk(beyond).free_space().borders[(side + 2) % 4] {
                let Some([low, high]) = overlap(*own, *span) else { continue };
                let ends = match side {
                    0 => [min.with_x(low), min.with_x(high)],
                    1 => [max.with_y(low), max.with_y(high)],
                    2 => [max.with_x(high), max.with_x(low)],
                    _ => [min.with_y(high), min.with_y(low)],
                };
                openings.push(((beyond, *other), ends));
            }
        }
        openings
    }

    /// Names the small enclosed space that a cell lies in. Cells with different answers have no way between them.
    pub fn pocket_of(&mut self, cell: NavCell) -> Option<NavCell> {
        if let Some(known) = self.mesh.pockets.get(&cell) {
            return *known;
        }
        let mut reached = BTreeSet::from([cell]);
        let mut pending = std::collections::VecDeque::from([cell]);
        let mut is_large = false;
        while !is_large && let Some(next) = pending.pop_front() {
            for (other, _) in self.openings(next) {
                // A pocket is recorded whole, so a cell that is known already belongs to a large space.
                is_large |= self.mesh.pockets.contains_key(&other);
                if reached.insert(other) {
                    pending.push_back(other);
                }
            }
            is_large |= reached.len() > MAX_POCKET_CELLS;
        }
        let pocket = reached.first().copied().filter(|_| !is_large);
        self.mesh.pockets.extend(reached.into_iter().map(|cell| (cell, pocket)));
        pocket
    }
}
