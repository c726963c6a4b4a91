//! A wall grown by half of an agent's size: where the agent's centre cannot be.

use glam::{DVec2, Vec2};
use weft_data::schema::Entity;

/// A segment may cut this deep into an obstacle, so that a path can run along its side.
const GRAZE: f64 = 1e-4;
/// Corners are rounded to this fraction of a pixel, which takes the noise out of walls that are turned by right angles.
const STEPS_PER_PX: f64 = 256.0;

/// A convex polygon.
pub(in crate::navigation) struct GrownWall {
    corners: Vec<DVec2>,
    /// The outward normal of the side that starts at each corner.
    normals: Vec<DVec2>,
    pub min: DVec2,
    pub max: DVec2,
    /// The collider's entity, or `None` for tiles.
    pub entity: Option<Entity>,
}

impl GrownWall {
    /// `half` must be above zero on both axes.
    pub fn new(outline: &[Vec2], half: DVec2, entity: Option<Entity>) -> Self {
        let shifts = [half, -half, half.with_x(-half.x), half.with_y(-half.y)];
        let rounded = outline.iter().map(|corner| (corner.as_dvec2() * STEPS_PER_PX).round() / STEPS_PER_PX);
        let corners = convex_hull(rounded.flat_map(|corner| shifts.map(|shift| corner + shift)).collect());
        let min = corners.iter().copied().fold(DVec2::INFINITY, DVec2::min);
        let max = corners.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max);
        let mut wall = Self { corners, normals: Vec::new(), min, max, entity };
        wall.normals = wall.sides().map(|[from, to]| (from - to).perp().normalize_or_zero()).collect();
        wall
    }

    /// The ends of each side.
    pub fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        (0..self.corners.len()).map(|index| [self.corners[index], self.corners[(index + 1) % self.corners.len()]])
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.entry(point, point).is_some()
    }

    /// The fraction of a segment at which it enters, which is 0 if it starts inside.
    pub fn entry(&self, from: DVec2, to: DVec2) -> Option<f64> {
        if from.max(to).cmple(self.min).any() || from.min(to).cmpge(self.max).any() {
            return None;
        }
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (corner, normal) in self.corners.iter().zip(&self.normals) {
            let [before, after] = [from, to].map(|end| (end - *corner).dot(*normal) + GRAZE);
            match (before < 0.0, after < 0.0) {
                (false, false) => return None,
                (false, true) => enters = enters.max(before / (before - after)),
                (true, false) => leaves = leaves.min(before / (before - after)),
                (true, true) => {}
            }
        }
        (enters < leaves).then_some(enters)
    }
}

/// Andrew's monotone chain. Each corner turns from +x toward +y.
fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|one, other| one.x.total_cmp(&other.x).then(one.y.total_cmp(&other.y)));
    let mut hull = Vec::<DVec2>::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., before, last] = hull[start..]
                && (last - before).perp_dot(point - last) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}
