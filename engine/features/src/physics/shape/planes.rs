//! Finds one shift that takes a shape out of several obstacles at once, as Box2D's plane solver does.

use glam::Vec2;

const MAX_ITERATIONS: usize = 20;
/// An iteration that pushes less than this ends the search.
const TOLERANCE: f32 = 1e-3;

/// A side of an obstacle that a shape must stay out of.
#[derive(Clone, Copy)]
pub(crate) struct Plane {
    pub normal: Vec2,
    /// How far the shape must go along the normal; negative if it has that much room.
    pub depth: f32,
    /// The direction in which the shape is pushed out.
    pub push: Vec2,
}

impl Plane {
    pub fn new(normal: Vec2, depth: f32) -> Self {
        Self { normal, depth, push: normal }
    }
}

/// The shift that satisfies all planes. Where two contradict each other, the later plane wins.
pub(crate) fn solve_planes(planes: &[Plane]) -> Vec2 {
    let mut shift = Vec2::ZERO;
    for _ in 0..MAX_ITERATIONS {
        let before = shift;
        for plane in planes {
            let missing = plane.depth - shift.dot(plane.normal);
            if missing > 0.0 {
                shift += plane.push * (missing / plane.push.dot(plane.normal));
            }
        }
        if shift.distance(before) < TOLERANCE {
            break;
        }
    }
    shift
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corner_pushes_both_ways_and_of_two_opposite_planes_the_later_holds() {
        assert_eq!(solve_planes(&[Plane::new(Vec2::X, 2.0), Plane::new(Vec2::NEG_Y, 3.0)]), Vec2::new(2.0, -3.0));
        assert_eq!(solve_planes(&[Plane::new(Vec2::X, 5.0), Plane::new(Vec2::NEG_X, -1.0)]), Vec2::X);
    }
}
