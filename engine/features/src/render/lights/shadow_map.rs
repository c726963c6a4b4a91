//! A polar shadow map: how far a light at the origin gets in each direction. Pieces that touch along a ray count as one
//! wall, so the seams between them do not show.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use glam::Vec2;
use weft_data::draw::LightSource;

const RAYS: usize = LightSource::SHADOW_RAYS;
/// Pieces that are this near each other touch, and a light that is this near a face is outside it.
const TOUCHING: f32 = 0.05;

static DIRECTIONS: LazyLock<[Vec2; RAYS]> =
    LazyLock::new(|| std::array::from_fn(|ray| Vec2::from_angle((ray as f32 + 0.5) * TAU / RAYS as f32)));

pub(super) type Reaches = [f32; RAYS];

/// A convex piece of something that blocks light.
#[derive(Clone, PartialEq)]
pub(super) struct Occluder {
    /// In order around it, either way.
    pub corners: Vec<Vec2>,
    /// How far a ray gets into a wall that it enters by this piece.
    pub depth: f32,
    /// A ray gets through this piece, even if that is farther than `depth`.
    pub is_lit_through: bool,
}

/// The line through a side of a piece.
struct PieceSide {
    /// Points out of the piece.
    normal: Vec2,
    /// From the light. It is negative if the light is outside this side.
    distance: f32,
}

/// The part of a ray that lies in a piece, or in several that touch.
#[derive(Clone, Copy)]
struct SolidSpan {
    entry: f32,
    exit: f32,
    /// How far the line of the side at `exit` is from the light.
    exit_side: f32,
    /// The farthest that light gets if it enters here.
    limit: f32,
    depth: f32,
}

/// The reach of each ray, up to `radius`.
pub(super) fn reaches(occluders: &[Occluder], radius: f32) -> Reaches {
    let mut spans = Vec::new();
    for occluder in occluders {
        occluder.rasterise(radius, &mut spans);
    }
    // The bits of a positive float sort as it does.
    spans.sort_unstable_by_key(|(ray, span)| (u64::from(*ray) << 32) | u64::from(span.entry.to_bits()));
    spans.dedup_by(|(ray, span), (earlier_ray, wall)| ray == earlier_ray && wall.absorbs(span));

    let rays = || spans.chunk_by(|(one, _), (other, _)| one == other);
    let starts_inside = |walls: &&[(u16, SolidSpan)]| walls[0].1.entry <= TOUCHING;
    let way_out = rays().filter(starts_inside).map(|walls| walls[0].1.exit).fold(f32::INFINITY, f32::min);
    let is_in_wall = way_out > TOUCHING && rays().filter(starts_inside).count() == RAYS;
    let mut reaches = [radius; RAYS];
    for walls in rays() {
        let (ray, first) = walls[0];
        let reach = if first.entry > TOUCHING || !is_in_wall && first.exit > TOUCHING {
            first.reach()
        } else if !is_in_wall || first.exit_side <= way_out + first.depth / 2.0 {
            // A light in a wall shines out of the faces that it is nearest to, as a torch does that hangs there.
            walls.get(1).map_or(radius, |(_, next)| next.reach())
        } else {
            first.exit
        };
        reaches[usize::from(ray)] = reach.min(radius);
    }
    reaches
}

impl SolidSpan {
    /// Grows over a span that begins no nearer, if they touch. Returns whether they do.
    fn absorbs(&mut self, later: &Self) -> bool {
        let touches = later.entry <= self.exit + TOUCHING;
        if touches && later.exit > self.exit {
            (self.exit, self.exit_side) = (later.exit, later.exit_side);
        }
        touches
    }

    fn reach(&self) -> f32 {
        self.exit.min(self.limit)
    }
}

impl Occluder {
    /// Adds a span for each ray that meets it within `radius`.
    fn rasterise(&self, radius: f32, spans: &mut Vec<(u16, SolidSpan)>) {
        let sides = self.sides();
        if sides.len() < 3 || sides.iter().any(|side| side.distance < -radius) {
            return;
        }
        let is_outside = sides.iter().any(|side| side.distance < -TOUCHING);
        for ray in if is_outside { self.rays() } else { 0..=RAYS as i32 - 1 } {
            let ray = ray.rem_euclid(RAYS as i32) as u16;
            let direction = DIRECTIONS[usize::from(ray)];
            let (mut entry, mut exit, mut exit_side) = (0.0, f32::INFINITY, 0.0);
            for side in &sides {
                let approach = side.normal.dot(direction);
                let crossing = side.distance / approach;
                if approach < 0.0 && crossing > entry {
                    entry = crossing;
                } else if approach >= 0.0 && crossing < exit {
                    (exit, exit_side) = (crossing, side.distance);
                }
            }
            if entry <= exit && entry < radius {
                let limit = if self.is_lit_through { exit.max(entry + self.depth) } else { entry + self.depth };
                spans.push((ray, SolidSpan { entry, exit, exit_side, limit, depth: self.depth }));
            }
        }
    }

    /// None if it has no area, or lies too far out to have one.
    fn sides(&self) -> Vec<PieceSide> {
        let ends = || self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let area: f32 = ends().map(|(from, to)| (from - self.corners[0]).perp_dot(to - self.corners[0])).sum();
        if !area.is_normal() {
            return Vec::new();
        }
        // The arcs of a circle meet in corners that are all but the same, and the side between those points anywhere.
        let long_enough = ends().filter(|(from, to)| from.distance(**to) > TOUCHING / 10.0);
        let side = |(from, to): (&Vec2, &Vec2)| {
            let normal = (from - to).perp().normalize_or_zero() * area.signum();
            PieceSide { normal, distance: normal.dot(*from) }
        };
        long_enough.map(side).collect()
    }

    /// The rays that may meet it, for a light outside it. They may run past either end of the map.
    fn rays(&self) -> RangeInclusive<i32> {
        let first = self.corners[0];
        let turns = self.corners.iter().map(|corner| libm::atan2f(first.perp_dot(*corner), first.dot(*corner)));
        let (least, most) = turns.fold((0.0_f32, 0.0_f32), |(least, most), turn| (least.min(turn), most.max(turn)));
        let ray_at = |turn: f32| (first.to_angle() + turn) * RAYS as f32 / TAU - 0.5;
        ray_at(least).floor() as i32..=ray_at(most).ceil() as i32
    }
}
