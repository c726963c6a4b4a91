//! Dijkstra's search outward from a goal, over points on the openings between cells. It stops as soon as it can answer,
//! and goes on for an agent that is farther away. The order of the search is fixed, so an answer does not depend on
//! who has asked before.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use glam::DVec2;

use super::mesh::{MeshView, NavCell};

/// A goal that takes more points than this to reach counts as unreachable.
const MAX_SETTLED_POINTS: u32 = 400_000;
/// The greatest distance between the points of an opening.
const POINT_SPACING: f64 = 64.0;
/// An opening up to this wide has one point, in its middle.
const NARROW_OPENING: f64 = 8.0;
/// Of two ways that are equally long, the one through fewer cells wins.
const OPENING_COST: f64 = 0.01;

pub(super) struct GoalField {
    /// The chunks of the cells that the search has looked into.
    pub chunks: BTreeSet<[i32; 2]>,
    /// The tick of the last query.
    pub last_used: u64,
    /// The points on the openings of each such cell.
    points_of: BTreeMap<NavCell, Vec<u32>>,
    openings: Vec<FieldOpening>,
    points: Vec<FieldPoint>,
    /// By the bits of a distance, which order as the distance does.
    frontier: BinaryHeap<Reverse<(u64, u32)>>,
    settled: u32,
}

struct FieldOpening {
    cells: [NavCell; 2],
    /// As seen from the first cell.
    ends: [DVec2; 2],
}

struct FieldPoint {
    position: DVec2,
    /// To the goal.
    distance: f64,
    opening: u32,
    /// Which of the opening's cells is the one farther from the goal.
    far_side: u8,
    /// The next point toward the goal.
    next: Option<u32>,
    /// How many points were settled once this one was, or 0 before that.
    rank: u32,
}

impl GoalField {
    pub fn new(view: &mut MeshView<'_>, cell: NavCell, goal: DVec2) -> Self {
        view.stats.searches += 1;
        let mut field = Self {
            chunks: BTreeSet::new(),
            last_used: 0,
            points_of: BTreeMap::new(),
            openings: Vec::new(),
            points: Vec::new(),
            frontier: BinaryHeap::new(),
            settled: 0,
        };
        field.spread(view, cell, goal, None);
        field
    }

    /// A measure of its memory.
    pub fn point_count(&self) -> usize {
        self.points.len()
    }

    /// The point by which the shortest way leaves `cell` from `start`, and how many points a new search would settle
    /// to reach it.
    pub fn exit_of(&mut self, view: &mut MeshView<'_>, cell: NavCell, start: DVec2) -> (Option<u32>, u32) {
        let offer = |field: &Self, index: u32, best: Option<(u64, u32)>| {
            let point = &field.points[index as usize];
            if point.rank == 0 || field.far_cell(point) != cell {
                return best;
            }
            let offered = ((point.distance + point.position.distance(start)).to_bits(), index);
            Some(best.map_or(offered, |best| best.min(offered)))
        };
        let known = self.points_of.get(&cell).into_iter().flatten();
        let mut best = known.fold(None, |best, index| offer(self, *index, best));
        while self.settled < MAX_SETTLED_POINTS
            && let Some(&Reverse((distance, index))) = self.frontier.peek()
            && best.is_none_or(|(best, _)| distance <= best)
        {
            self.frontier.pop();
            if self.points[index as usize].rank == 0 {
                self.settled += 1;
                self.points[index as usize].rank = self.settled;
                let point = &self.points[index as usize];
                let (beyond, position) = (self.far_cell(point), point.position);
                self.spread(view, beyond, position, Some(index));
                best = offer(self, index, best);
            }
        }
        match best {
            Some((_, index)) => (Some(index), self.points[index as usize].rank),
            None => (None, self.settled),
        }
    }

    /// The first corner of a string that is pulled tight from `apex` to `goal`, through the opening of the point
    /// `first` and those after it. It comes with the point to go on from. `None` if the string is straight.
    pub fn next_corner(&self, apex: DVec2, first: Option<u32>, goal: DVec2) -> Option<(DVec2, Option<u32>)> {
        let points = std::iter::successors(first, |index| self.points[*index as usize].next);
        let openings = points.map(|index| {
            let point = &self.points[index as usize];
            let [one, other] = self.openings[point.opening as usize].ends;
            (if point.far_side == 0 { [one, other] } else { [other, one] }, point.next)
        });
        // An opening that ends at the apex is passed there, and bounds nothing.
        let mut openings = openings.skip_while(|(ends, _)| ends.contains(&apex));
        let (ends, next) = openings.next()?;
        let mut funnel = ends.map(|end| (end, next));
        for (ends, next) in openings.chain([([goal; 2], None)]) {
            for (side, inward) in [(0, 1.0), (1, -1.0)] {
                let turn_from = |edge: DVec2| inward * (edge - apex).perp_dot(ends[side] - apex);
                if turn_from(funnel[side].0) >= 0.0 {
                    if turn_from(funnel[1 - side].0) > 0.0 {
                        return Some(funnel[1 - side]);
                    }
                    funnel[side] = (ends[side], next);
                }
            }
        }
        None
    }

    fn far_cell(&self, point: &FieldPoint) -> NavCell {
        self.openings[point.opening as usize].cells[usize::from(point.far_side)]
    }

    /// Offers the points of `cell` a way through `position`, which is the point `from` or else the goal.
    fn spread(&mut self, view: &mut MeshView<'_>, cell: NavCell, position: DVec2, from: Option<u32>) {
        if !self.points_of.contains_key(&cell) {
            self.open(view, cell);
        }
        let source = from.map(|index| &self.points[index as usize]);
        let (base, entrance) = source.map_or((0.0, None), |point| (point.distance, Some(point.opening)));
        for &index in &self.points_of[&cell] {
            let point = &mut self.points[index as usize];
            if point.rank != 0 || Some(point.opening) == entrance {
                continue;
            }
            let distance = base + position.distance(point.position) + OPENING_COST;
            if distance < point.distance {
                point.distance = distance;
                point.next = from;
                point.far_side = u8::from(self.openings[point.opening as usize].cells[0] == cell);
                self.frontier.push(Reverse((distance.to_bits(), index)));
            }
        }
    }

    /// Lists the points of a cell. It shares those of the neighbours that are open already.
    fn open(&mut self, view: &mut MeshView<'_>, cell: NavCell) {
        let mut own = Vec::new();
        for (other, ends) in view.openings(cell) {
            if let Some(theirs) = self.points_of.get(&other) {
                let leads_here =
                    |index: &&u32| self.openings[self.points[**index as usize].opening as usize].cells[1] == cell;
                own.extend(theirs.iter().filter(leads_here));
                continue;
            }
            let opening = self.openings.len() as u32;
            self.openings.push(FieldOpening { cells: [cell, other], ends });
            let width = ends[0].distance(ends[1]);
            let gaps = if width <= NARROW_OPENING { 0 } else { (width / POINT_SPACING).ceil() as u32 };
            for step in 0..=gaps {
                let position = ends[0].lerp(ends[1], if gaps == 0 { 0.5 } else { f64::from(step) / f64::from(gaps) });
                own.push(self.points.len() as u32);
                self.points.push(FieldPoint {
                    position,
                    distance: f64::INFINITY,
                    opening,
                    far_side: 0,
                    next: None,
                    rank: 0,
                });
            }
        }
        self.chunks.insert(cell.0);
        self.points_of.insert(cell, own);
    }
}
