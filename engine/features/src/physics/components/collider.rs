//! The `collider` component.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use weft_content::Check;
use weft_data::components::Transform;
use weft_data::draw::{Primitive, Rect};
use weft_data::schema::Name;
use weft_derive::{Component, Field};

use crate::physics::shape::{MAX_POLYGON_POINTS, convex_pieces, sides, triangulate};

/// The form of a collider.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// Of `size`.
    Box,
    /// Of `radius`.
    Circle,
    /// Of `size`, with its shorter sides rounded.
    Capsule,
    /// Through `points`; it may be concave.
    Polygon,
}

/// A shape that blocks bodies and reports touches. It belongs to the nearest body at or above it; with none it
/// follows its transform.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(group = "Physics", requires(Transform), sync = All)]
#[non_exhaustive]
pub struct Collider {
    /// A box and a capsule use `size`, a circle `radius`, and a polygon `points`.
    pub shape: Shape,
    /// Width and height of a box or capsule.
    #[field(default = Vec2::splat(32.0), min = 0.01, max = 1e6, unit = "px", hint = Size, fits_picture)]
    #[field(only_for = "box", only_for = "capsule")]
    pub size: Vec2,
    /// The radius, when the shape is a circle.
    #[field(default = 16.0, min = 0.01, max = 1e6, unit = "px", hint = Radius, only_for = "circle", fits_picture)]
    pub radius: f32,
    /// The corners of a polygon, in order around it.
    #[field(hint = Points, only_for = "polygon")]
    pub points: Vec<Vec2>,
    /// How far it is shifted from the entity's centre.
    #[field(min = -1e6, max = 1e6, unit = "px", hint = Offset, fits_picture)]
    pub offset: Vec2,
    /// When off, it neither blocks nor reports.
    #[field(default = true, advanced)]
    pub enabled: bool,
    /// It reports touches, but blocks nothing.
    pub sensor: bool,
    /// It blocks only what comes from above.
    pub one_way: bool,
    /// A sensor with this is a ladder: a platformer can climb it, and stand on its top.
    #[field(advanced)]
    pub climbable: bool,
    /// Its surface runs to the right at this speed, like a belt, and carries what is on it.
    #[field(min = -1e5, max = 1e5, unit = "px/s", advanced)]
    pub surface_speed: f32,
    /// How much it brakes what slides on it. Of two colliders, the lower friction counts.
    #[field(default = 0.5, min = 0.0, max = 100.0)]
    pub friction: f32,
    /// How bouncy it is. Of two colliders, the bouncier one counts.
    #[field(min = 0.0, max = 2.0)]
    pub restitution: f32,
    /// Mass for each square pixel. A sensor on a body with a solid collider weighs nothing.
    #[field(default = 1.0, min = 0.001, max = 1e4, advanced)]
    pub density: f32,
    /// The collision layers that it is on; with none, the layer `default`.
    #[field(advanced)]
    pub layers: Vec<Name>,
    /// The layers that it meets; with none, all. Two colliders meet only if each accepts the other.
    #[field(advanced)]
    pub meets: Vec<Name>,
}

impl Collider {
    pub(crate) fn check(&self, check: &mut Check<'_>) {
        match self.points.len() {
            _ if self.shape != Shape::Polygon => {}
            0 => check.warning("shape", "this polygon has no `points`, so it blocks nothing"),
            1 | 2 => check.error("points", "a polygon needs at least three points"),
            count if count > MAX_POLYGON_POINTS => {
                check.error(
                    "points",
                    format!("a polygon has at most {MAX_POLYGON_POINTS} points, and this one has {count}"),
                );
            }
            _ if triangulate(&self.points).is_none() => {
                check.error("points", "these points enclose nothing, lie too far out, or their outline crosses itself");
            }
            _ => {}
        }
    }

    /// The box and corner radius of any shape but a polygon, in the entity's frame.
    pub(crate) fn rounded_box(&self) -> Option<(Rect, f32)> {
        let (size, radius) = match self.shape {
            Shape::Box => (self.size, 0.0),
            Shape::Circle => (Vec2::splat(self.radius * 2.0), self.radius),
            Shape::Capsule => (self.size, self.size.min_element() / 2.0),
            Shape::Polygon => return None,
        };
        Some((Rect::centered(self.offset, size), radius))
    }

    /// Primitives that fill the shape, in the entity's frame.
    pub(crate) fn fill(&self) -> impl Iterator<Item = Primitive> {
        let rounded = self.rounded_box().map(|(area, radius)| Primitive::RoundedBox { area, radius });
        let triangles = if rounded.is_none() { triangulate(&self.points).unwrap_or_default() } else { Vec::new() };
        rounded
            .into_iter()
            .chain(triangles.into_iter().map(|corners| Primitive::Triangle(corners.map(|corner| corner + self.offset))))
    }

    /// The corners of convex pieces that fill the shape, in the entity's frame.
    pub(crate) fn convex_outlines(&self) -> Vec<Vec<Vec2>> {
        if self.shape != Shape::Polygon {
            return vec![self.outline()];
        }
        let pieces = convex_pieces(&self.points).into_iter();
        pieces.map(|piece| sides(&*piece).map(|([corner, _], _)| corner + self.offset).collect()).collect()
    }

    /// Points around the shape, in the entity's frame.
    pub fn outline(&self) -> Vec<Vec2> {
        const STEPS_PER_CORNER: usize = 8;
        match self.rounded_box() {
            None => self.points.iter().map(|point| point + self.offset).collect(),
            Some((area, 0.0)) => area.corners().into(),
            Some((area, radius)) => {
                let arc = |(quarter, center): (usize, Vec2)| {
                    let angle = move |step| {
                        (quarter as f32 + 2.0 + step as f32 / STEPS_PER_CORNER as f32) * std::f32::consts::FRAC_PI_2
                    };
                    (0..=STEPS_PER_CORNER).map(move |step| center + Vec2::from_angle(angle(step)) * radius)
                };
                area.grown(Vec2::splat(-radius)).corners().into_iter().enumerate().flat_map(arc).collect()
            }
        }
    }
}
