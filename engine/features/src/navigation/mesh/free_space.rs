//! Cuts the space between the walls of one chunk into trapezoids with a level top and bottom. The cuts follow the
//! walls and no grid, so a gap is found wherever it lies and however little room it leaves.

use glam::DVec2;

use super::obstacle::GrownWall;

/// Gaps and bands that are thinner than this are rounding errors.
pub(super) const SLIVER: f64 = 1e-6;

/// A line that is not level.
#[derive(Clone, Copy, PartialEq)]
struct SideLine {
    through: DVec2,
    /// The change of x for each unit of y.
    slope: f64,
}

impl SideLine {
    fn upright(x: f64) -> Self {
        Self { through: DVec2::new(x, 0.0), slope: 0.0 }
    }

    fn between([from, to]: [DVec2; 2]) -> Self {
        if from.x == to.x {
            Self::upright(from.x)
        } else {
            Self { through: from, slope: (to.x - from.x) / (to.y - from.y) }
        }
    }

    fn x_at(self, y: f64) -> f64 {
        self.through.x + self.slope * (y - self.through.y)
    }
}

/// A convex piece of free space.
pub(in crate::navigation) struct Trapezoid {
    top: f64,
    bottom: f64,
    left: SideLine,
    right: SideLine,
    /// The other cells of the chunk that it borders on, each with the ends of the opening.
    pub(super) openings: Vec<(u32, [DVec2; 2])>,
}

impl Trapezoid {
    pub fn contains(&self, point: DVec2) -> bool {
        (self.top..=self.bottom).contains(&point.y)
            && (self.left.x_at(point.y)..=self.right.x_at(point.y)).contains(&point.x)
    }

    pub fn center(&self) -> DVec2 {
        self.corners().into_iter().sum::<DVec2>() / 4.0
    }

    /// The point of the cell that is nearest to `point`.
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        if self.contains(point) {
            return point;
        }
        let corners = self.corners();
        let on_side = |index: usize| {
            let (from, along) = (corners[index], corners[(index + 1) % 4] - corners[index]);
            from + along * ((point - from).dot(along) / along.length_squared().max(SLIVER * SLIVER)).clamp(0.0, 1.0)
        };
        let nearer = |one: DVec2, other: DVec2| {
            if other.distance_squared(point) < one.distance_squared(point) { other } else { one }
        };
        (0..4).map(on_side).fold(corners[0], nearer)
    }

    fn corners(&self) -> [DVec2; 4] {
        [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]
            .map(|(side, y)| DVec2::new(side.x_at(y), y))
    }

    fn span_at(&self, y: f64) -> [f64; 2] {
        [self.left.x_at(y), self.right.x_at(y)]
    }
}

/// The cells of one chunk.
pub(in crate::navigation) struct FreeSpace {
    pub cells: Vec<Trapezoid>,
    /// For the top, right, bottom and left border: the cells that lie on it, each with its span along that border.
    pub(super) borders: [Vec<(u32, [f64; 2])>; 4],
}

impl FreeSpace {
    pub(super) fn new(min: DVec2, max: DVec2, walls: &[GrownWall]) -> Self {
        let frame = [SideLine::upright(min.x), SideLine::upright(max.x)];
        let mut cells = Vec::<Trapezoid>::new();
        let mut above = Vec::<usize>::new();
        for band in levels(min, max, walls).windows(2) {
            let (top, bottom) = (band[0], band[1]);
            let mut row = Vec::new();
            for [left, right] in gaps_at(top.midpoint(bottom), frame, walls) {
                if let Some(&index) =
                    above.iter().find(|&&index| (cells[index].left, cells[index].right) == (left, right))
                {
                    cells[index].bottom = bottom;
                    row.push(index);
                    continue;
                }
                let mut cell = Trapezoid { top, bottom, left, right, openings: Vec::new() };
                let index = cells.len();
                for &upper in &above {
                    if let Some(span) = overlap(cells[upper].span_at(top), cell.span_at(top)) {
                        let [west, east] = span.map(|x| DVec2::new(x, top));
                        cells[upper].openings.push((index as u32, [east, west]));
                        cell.openings.push((upper as u32, [west, east]));
                    }
                }
                cells.push(cell);
                row.push(index);
            }
            above = row;
        }
        let mut borders = <[Vec<_>; 4]>::default();
        for (index, cell) in (0..).zip(&cells) {
            let height = [cell.top, cell.bottom];
            let spans = [
                (cell.top == min.y, cell.span_at(min.y)),
                (cell.right == frame[1], height),
                (cell.bottom == max.y, cell.span_at(max.y)),
                (cell.left == frame[0], height),
            ];
            for (border, (lies_on_it, span)) in borders.iter_mut().zip(spans) {
                if lies_on_it {
                    border.push((index, span));
                }
            }
        }
        Self { cells, borders }
    }
}

/// What two spans share, if that is more than a point.
pub(super) fn overlap(one: [f64; 2], other: [f64; 2]) -> Option<[f64; 2]> {
    Some([one[0].max(other[0]), one[1].min(other[1])]).filter(|[low, high]| high - low > SLIVER)
}

/// The heights between which no side begins, ends or crosses another, from the chunk's top to its bottom.
fn levels(min: DVec2, max: DVec2, walls: &[GrownWall]) -> Vec<f64> {
    let is_near = |[from, to]: &[DVec2; 2]| from.max(*to).cmpge(min).all() && from.min(*to).cmple(max).all();
    let mut sides: Vec<_> = walls.iter().flat_map(GrownWall::sides).filter(is_near).collect();
    let mut levels: Vec<_> = sides.iter().flatten().map(|end| end.y).collect();
    sides.retain(|[from, to]| from.y != to.y);
    sides.extend([[min, min.with_y(max.y)], [max.with_y(min.y), max]]);
    for &[from, to] in sides.iter().filter(|[from, to]| from.x != to.x) {
        for &[start, end] in &sides {
            let turn = (to - from).perp_dot(end - start);
            let [own, other] = [end - start, to - from].map(|along| (start - from).perp_dot(along) / turn);
            if (0.0..=1.0).contains(&own) && (0.0..=1.0).contains(&other) {
                levels.push(from.y + (to.y - from.y) * own);
            }
        }
    }
    levels.retain(|y| min.y + SLIVER < *y && *y < max.y - SLIVER);
    levels.extend([min.y, max.y]);
    levels.sort_by(f64::total_cmp);
    levels.dedup_by(|later, earlier| *later - *earlier < SLIVER / 2.0);
    levels
}

/// The left and right side of each gap between the walls at a height, within the chunk's `frame`.
fn gaps_at(y: f64, frame: [SideLine; 2], walls: &[GrownWall]) -> Vec<[SideLine; 2]> {
    let across = |wall: &GrownWall| {
        let mut crossed = wall.sides().filter(|[from, to]| (from.y < y) != (to.y < y)).map(SideLine::between);
        let (one, other) = (crossed.next()?, crossed.next()?);
        Some(if one.x_at(y) < other.x_at(y) { [one, other] } else { [other, one] })
    };
    let mut blocked: Vec<_> = walls.iter().filter(|wall| wall.min.y < y && y < wall.max.y).filter_map(across).collect();
    blocked.retain(|[left, _]| left.x_at(y) < frame[1].x_at(y));
    blocked.sort_by(|one, other| one[0].x_at(y).total_cmp(&other[0].x_at(y)));
    let mut gaps = Vec::new();
    let mut start = frame[0];
    for [left, right] in blocked.into_iter().chain([[frame[1]; 2]]) {
        if left.x_at(y) - start.x_at(y) > SLIVER {
            gaps.push([start, left]);
        }
        if right.x_at(y) > start.x_at(y) {
            start = right;
        }
    }
    gaps
}
