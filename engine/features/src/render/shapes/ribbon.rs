//! Turns a path into triangles. A ribbon is a row of ribs, each of which runs across it, so neighbouring parts share
//! their edges and a translucent corner is covered once. Clear vertices along its edges smooth them.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine2, Vec2};
use weft_data::draw::MeshVertex;
use weft_data::schema::Color;
use weft_derive::Field;

/// The width over which an edge fades out, in view pixels.
const FRINGE_PX: f32 = 0.75;
/// A sharp corner is cut off if its tip would lie farther out than this many half widths.
pub(super) const MITER_LIMIT: f32 = 4.0;
/// A smaller turn, in radians, needs no shaped corner.
const SLIGHT_TURN: f32 = 0.2;
/// A point at which the tangent of half the turn is smaller lies on a straight run.
const STRAIGHT: f32 = 0.02;
/// Points that are nearer to each other are one point.
pub(super) const MIN_STEP: f32 = 1e-3;
/// The most points of a line or a polygon.
pub(super) const MAX_POINTS: usize = 2048;

/// The shape of a line's corners.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(super) enum LineJoin {
    /// Rounded.
    Round,
    /// Pointed, unless the point would be very long.
    Miter,
    /// Cut off.
    Bevel,
}

/// The shape of a line's ends.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(super) enum LineCap {
    /// Rounded.
    Round,
    /// Cut off at the point.
    Flat,
    /// Cut off half a width past the point.
    Square,
}

#[derive(Clone, Copy)]
pub(super) struct RibbonPoint {
    pub position: Vec2,
    pub width: f32,
    pub color: Color,
    /// How far along the picture it lies, in the ribbon's units.
    pub along: f32,
}

/// How a path is drawn.
pub(super) struct Ribbon {
    pub is_closed: bool,
    pub join: LineJoin,
    pub cap: LineCap,
    /// The length that the picture covers once.
    pub period: f32,
    /// The size of a view pixel, in the ribbon's units.
    pub pixel: f32,
    pub has_soft_edges: bool,
}

/// One end of a rib.
#[derive(Clone, Copy)]
struct RibEnd {
    /// From the path's point, in half widths.
    offset: Vec2,
    /// The place of that in the picture, from the path's point and in half widths: along the path, and across it.
    in_picture: Vec2,
}

/// From left to right: a clear vertex, two solid ones and a clear one.
type Rib = [MeshVertex; 4];

/// The size of a view pixel in the frame that `placement` leads from. `None` if that frame is flat.
pub(super) fn pixel_size(placement: Affine2, zoom: f32) -> Option<f32> {
    let pixel = 1.0 / (zoom * placement.matrix2.determinant().abs().sqrt());
    (pixel.is_normal() && placement.is_finite()).then_some(pixel)
}

/// The width over which an edge fades out.
pub(super) fn fringe(pixel: f32, has_soft_edges: bool) -> f32 {
    if has_soft_edges { FRINGE_PX * pixel } else { 0.0 }
}

/// Each point with its distance from the first, along the path.
pub(super) fn measured(path: &[Vec2]) -> impl Iterator<Item = (Vec2, f32)> {
    path.iter().scan((path.first().copied().unwrap_or_default(), 0.0), |last, point| {
        *last = (*point, last.1 + last.0.distance(*point));
        Some(*last)
    })
}

/// Adds the two triangles between the edges `from` and `to`.
pub(super) fn push_quad(vertices: &mut Vec<MeshVertex>, from: [MeshVertex; 2], to: [MeshVertex; 2]) {
    for triangle in [[from[0], from[1], to[1]], [from[0], to[1], to[0]]] {
        let [first, second, third] = triangle.map(|vertex| vertex.position);
        if first != second && second != third && third != first {
            vertices.extend(triangle);
        }
    }
}

impl Ribbon {
    /// Adds the triangles of a path. A closed path has its first point at its end again.
    pub fn tessellate(&self, mut points: Vec<RibbonPoint>, vertices: &mut Vec<MeshVertex>) {
        points.dedup_by(|point, before| point.position.distance(before.position) < MIN_STEP);
        self.clear_corners(&mut points);
        let legs: Vec<_> = points.windows(2).map(|ends| ends[1].position - ends[0].position).collect();
        if legs.is_empty() || !legs.iter().all(|leg| leg.length().is_finite()) {
            return;
        }
        let last = legs.len();
        let legs_at = |index: usize| match index % last {
            0 => self.is_closed.then(|| [legs[last - 1], legs[0]]),
            _ => Some([legs[index - 1], legs[index]]),
        };
        // How far the inner side of each corner cuts into its legs. Two corners share a leg that is too short for both.
        let cuts: Vec<_> = (0..=last)
            .map(|index| legs_at(index).map_or(0.0, |legs| slant(legs) * self.extents(points[index].width).1))
            .collect();
        let share = |leg: usize| (legs[leg].length() / (cuts[leg] + cuts[leg + 1])).min(1.0);

        let mut ribs = Vec::new();
        for (index, point) in points.iter().enumerate() {
            match legs_at(index) {
                Some(pair) => {
                    let room = share((index + last - 1) % last).min(share(index % last));
                    self.push_corner(*point, pair, room, &mut ribs);
                }
                None if index == 0 => self.push_cap(*point, legs[0].normalize(), -1.0, &mut ribs),
                None => self.push_cap(*point, legs[last - 1].normalize(), 1.0, &mut ribs),
            }
            match (index, self.is_closed) {
                (0, false) => ribs.reverse(),
                // The corner at which a path closes is drawn at its end.
                (0, true) => drop(ribs.drain(..ribs.len() - 1)),
                _ => {}
            }
        }
        let strips = if self.has_soft_edges { 0..3 } else { 1..2 };
        for pair in ribs.windows(2) {
            for strip in strips.clone() {
                push_quad(vertices, [pair[0][strip], pair[0][strip + 1]], [pair[1][strip], pair[1][strip + 1]]);
            }
        }
    }

    /// Removes the points of straight runs that the inner side of a corner would cut past, and so pinch the ribbon.
    fn clear_corners(&self, points: &mut Vec<RibbonPoint>) {
        let slant_at = |three: &[RibbonPoint]| slant([1, 2].map(|at| three[at].position - three[at - 1].position));
        // Entry `i` is for the point `i + 1`.
        let slants: Vec<_> = points.windows(3).map(slant_at).collect();
        let mut is_kept = vec![true; points.len()];
        for (corner, slant) in slants.iter().enumerate().filter(|(_, slant)| **slant >= STRAIGHT) {
            let point = points[corner + 1];
            let cut = slant * self.extents(point.width).1;
            let is_in_the_way =
                |other: &usize| slants[*other] < STRAIGHT && points[other + 1].position.distance(point.position) < cut;
            let before = (0..corner).rev().take_while(is_in_the_way);
            for other in before.chain((corner + 1..slants.len()).take_while(is_in_the_way)) {
                is_kept[other + 1] = false;
            }
        }
        let mut is_kept = is_kept.into_iter();
        points.retain(|_| is_kept.next() == Some(true));
    }

    /// How far the solid part and the fringe reach from the middle.
    fn extents(&self, width: f32) -> (f32, f32) {
        let fringe = fringe(self.pixel, self.has_soft_edges);
        let solid = ((width - fringe) / 2.0).max(0.0);
        (solid, solid + fringe)
    }

    /// The number of straight pieces in which an arc of this many radians looks round.
    fn arc_steps(&self, width: f32, angle: f32) -> u16 {
        (angle * (width / self.pixel).sqrt().clamp(1.0, 16.0)).ceil().max(1.0) as u16
    }

    fn rib(&self, point: RibbonPoint, [left, right]: [RibEnd; 2]) -> Rib {
        let (solid, clear) = self.extents(point.width);
        // What is thinner than its fringe grows fainter instead.
        let opacity = if self.has_soft_edges { (point.width / (solid + clear)).min(1.0) } else { 1.0 };
        let vertex = |end: RibEnd, distance: f32, opacity: f32| {
            let in_picture = end.in_picture * distance;
            // The picture repeats, so its far edge must not be reached.
            let across = (0.5 + in_picture.y / point.width.max(MIN_STEP)).clamp(0.001, 0.999);
            MeshVertex {
                position: point.position + end.offset * distance,
                uv: Vec2::new((point.along + in_picture.x) / self.period, across),
                color: point.color.faded(opacity),
            }
        };
        [
            vertex(left, clear, 0.0),
            vertex(left, solid, opacity),
            vertex(right, solid, opacity),
            vertex(right, clear, 0.0),
        ]
    }

    /// Adds the ribs of an end, from the path outward. `outward` is 1 at the path's end, and -1 at its start.
    fn push_cap(&self, point: RibbonPoint, heading: Vec2, outward: f32, ribs: &mut Vec<Rib>) {
        let ends = |along: f32, across: f32| {
            [-across, across].map(|across| {
                let in_picture = Vec2::new(along * outward, across);
                RibEnd { offset: heading.rotate(in_picture), in_picture }
            })
        };
        if self.cap == LineCap::Round {
            let steps = self.arc_steps(point.width, FRAC_PI_2);
            for step in 0..=steps {
                let turn = Vec2::from_angle(FRAC_PI_2 * f32::from(step) / f32::from(steps));
                ribs.push(self.rib(point, ends(turn.y, turn.x)));
            }
            return;
        }
        let length = if self.cap == LineCap::Square { point.width / 2.0 } else { 0.0 };
        let half_fringe = fringe(self.pixel, self.has_soft_edges) / 2.0;
        for (distance, opacity) in [(length - half_fringe, 1.0), (length + half_fringe, 0.0)] {
            let shifted = RibbonPoint {
                position: point.position + heading * distance * outward,
                color: point.color.faded(opacity),
                along: point.along + distance * outward,
                ..point
            };
            ribs.push(self.rib(shifted, ends(0.0, 1.0)));
        }
    }

    /// Adds the ribs of a corner. They fan out from its inner side, which cuts into the legs as far as `room` allows.
    fn push_corner(&self, point: RibbonPoint, legs: [Vec2; 2], room: f32, ribs: &mut Vec<Rib>) {
        let [before, after] = legs.map(Vec2::normalize);
        let turn = libm::atan2f(before.perp_dot(after), before.dot(after));
        // 1 if the inner side is the right one.
        let side = turn.signum();
        let slant = slant(legs);
        let miter = before.rotate(Vec2::new(-slant, side));
        let mut push = |outer: Vec2, progress: f32| {
            let inner = RibEnd { offset: miter * room, in_picture: Vec2::new(slant * room * progress, side) };
            let outer = RibEnd { offset: outer, in_picture: Vec2::new(0.0, -side) };
            ribs.push(self.rib(point, if side > 0.0 { [outer, inner] } else { [inner, outer] }));
        };
        if turn.abs() < SLIGHT_TURN {
            return push(-miter, 0.0);
        }
        let [first, last] = [before, after].map(|heading| heading.perp() * -side);
        push(first, -1.0);
        match self.join {
            LineJoin::Round => {
                let steps = self.arc_steps(point.width, turn.abs());
                for part in (1..steps).map(|step| f32::from(step) / f32::from(steps)) {
                    push(Vec2::from_angle(turn * part).rotate(first), 2.0 * part - 1.0);
                }
            }
            LineJoin::Miter if miter.length() <= MITER_LIMIT => push(-miter, 0.0),
            LineJoin::Miter | LineJoin::Bevel => {}
        }
        push(last, 1.0);
    }
}

/// The tangent of half the turn between two legs. It stays finite where a path doubles back.
fn slant(legs: [Vec2; 2]) -> f32 {
    let [before, after] = legs.map(Vec2::normalize);
    (before - after).length() / (before + after).length().max(1e-3)
}
