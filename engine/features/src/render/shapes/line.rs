//! The `line` component: ropes, lasers, paths and outlines.

use std::sync::Arc;

use glam::Vec2;
use weft_content::Check;
use weft_data::components::Transform;
use weft_data::draw::{Blend, Mesh, Primitive, Rect};
use weft_data::schema::{Color, Entity, ImagePath};
use weft_derive::Component;
use weft_sim::RenderContext;

use super::ribbon::{LineCap, LineJoin, MAX_POINTS, MIN_STEP, MITER_LIMIT, Ribbon, RibbonPoint, measured, pixel_size};
use crate::render::appearance::Appearance;

/// A curve is drawn in straight pieces of about this length, in view pixels.
const CURVE_STEP_PX: f32 = 5.0;
const MAX_CURVE_STEPS: f32 = 32.0;

/// Draws a line through points, such as a rope or a laser.
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Transform), sync = All)]
pub(super) struct Line {
    /// The points that it goes through, from the entity's centre.
    #[field(default = vec![Vec2::ZERO, Vec2::new(96.0, 0.0)], hint = Polyline)]
    points: Vec<Vec2>,
    /// Its last point follows this entity.
    target: Option<Entity>,
    /// Where on that entity it ends.
    #[field(min = -1e6, max = 1e6, unit = "px", advanced)]
    target_offset: Vec2,
    /// How thick it is.
    #[field(default = 4.0, min = 0.0, max = 1e4, unit = "px")]
    width: f32,
    /// How thick it is at its end. Below 0, it keeps its width.
    #[field(default = -1.0, min = -1.0, max = 1e4, unit = "px", advanced)]
    end_width: f32,
    /// Its colour, or the tint of its image.
    color: Color,
    /// Its colour at its end. At clear black, it keeps its colour.
    #[field(default = Color::CLEAR, advanced)]
    end_color: Color,
    /// Repeats along it, scaled so that its height is the line's width.
    image: ImagePath,
    /// It curves through its points.
    smooth: bool,
    /// It goes on from its last point to its first.
    closed: bool,
    /// The shape of its corners.
    #[field(advanced)]
    join: LineJoin,
    /// The shape of its ends.
    #[field(advanced)]
    cap: LineCap,
    /// When off, its edges are hard, as in pixel art.
    #[field(default = true, advanced)]
    soft_edges: bool,
    /// How it is mixed with what is behind it.
    blend: Blend,
    /// A higher layer is drawn in front of a lower one.
    layer: i64,
    /// When off, it is not drawn.
    #[field(default = true)]
    visible: bool,
}

impl Line {
    pub fn check(&self, check: &mut Check<'_>) {
        let count = self.points.len();
        if count > MAX_POINTS {
            check.error("points", format!("a line has at most {MAX_POINTS} points, and this one has {count}"));
        }
    }

    /// In the entity's frame. `None` if it ends at another entity.
    pub fn bounds(&self) -> Option<Rect> {
        let area = Rect::around(self.points.iter().copied());
        // A curve strays from its points by less than a third of a leg.
        let bulge = if self.smooth { area.size().length() / 3.0 } else { 0.0 };
        let margin = bulge + self.width.max(self.end_width) * MITER_LIMIT / 2.0;
        self.target.is_none().then(|| area.grown(Vec2::splat(margin)))
    }

    pub fn draw(&self, context: &mut RenderContext<'_>, entity: Entity) {
        let Some(mut appearance) = Appearance::of(context, entity).filter(|_| self.visible) else { return };
        let Some(pixel) = pixel_size(appearance.placement, appearance.zoom(context)) else { return };
        let end = self.end(context).map(|end| appearance.placement.inverse().transform_point2(end));
        let (path, is_closed) = self.path(end, pixel);
        let length = measured(&path).last().map_or(0.0, |(_, along)| along);
        let end_width = if self.end_width < 0.0 { self.width } else { self.end_width };
        let end_color = if self.end_color == Color::CLEAR { self.color } else { self.end_color };
        let points = measured(&path).map(|(position, along)| RibbonPoint {
            position,
            width: self.width + (end_width - self.width) * along / length,
            color: self.color.mixed(end_color, along / length),
            along,
        });
        let sheet = self.image.0.as_ref().and_then(|path| context.content.sheet(path));
        let picture = sheet.map(|sheet| (sheet.image.clone(), sheet.frame(0)));
        let aspect = picture.as_ref().map_or(1.0, |(_, source)| source.size().x / source.size().y);
        let mut period = (self.width.max(end_width) * aspect).max(MIN_STEP);
        if is_closed {
            // The picture meets itself where the line closes.
            period = length / (length / period).round().max(1.0);
        }
        let ribbon =
            Ribbon { is_closed, join: self.join, cap: self.cap, period, pixel, has_soft_edges: self.soft_edges };
        let mut vertices = Vec::new();
        ribbon.tessellate(points.collect(), &mut vertices);
        if !vertices.is_empty() {
            appearance.blend = self.blend;
            appearance.draw(context, self.layer, Color::WHITE, Primitive::Mesh(Arc::new(Mesh::new(vertices, picture))));
        }
    }

    /// Where the point on its target is drawn.
    fn end(&self, context: &RenderContext<'_>) -> Option<Vec2> {
        let target = self.target.filter(|target| context.world.contains(*target))?;
        let shown = Appearance::of(context, target).map(|appearance| appearance.placement);
        Some(shown.unwrap_or_else(|| context.pose(target).affine()).transform_point2(self.target_offset))
    }

    /// The points between which it is straight, and whether they close.
    fn path(&self, end: Option<Vec2>, pixel: f32) -> (Vec<Vec2>, bool) {
        let mut path: Vec<_> = self.points.iter().take(MAX_POINTS).copied().collect();
        if let Some(end) = end {
            path.resize(path.len().saturating_sub(1).max(1), Vec2::ZERO);
            path.push(end);
        }
        let is_closed = self.closed && path.len() > 2;
        if is_closed {
            path.push(path[0]);
        }
        path.dedup_by(|point, before| point.distance(*before) < MIN_STEP);
        (if self.smooth && path.len() > 2 { curve(&path, is_closed, pixel) } else { path }, is_closed)
    }
}

/// A cubic curve through a path's points. Its tangents are as long as their legs, so uneven legs make no loops.
fn curve(path: &[Vec2], is_closed: bool, pixel: f32) -> Vec<Vec2> {
    let last = path.len() - 1;
    let heading = |leg: usize| (path[leg + 1] - path[leg]).normalize_or_zero();
    let between = |before: usize, after: usize| (heading(before) + heading(after)).normalize_or_zero();
    // An open end mirrors the tangent at the other end of its leg, so three points give an even arc.
    let mirrored = |leg: usize, tangent: Vec2| 2.0 * heading(leg) * heading(leg).dot(tangent) - tangent;
    let tangent = |index: usize| match index % last {
        0 if is_closed => between(last - 1, 0),
        0 if index == 0 => mirrored(0, between(0, 1)),
        0 => mirrored(last - 1, between(last - 2, last - 1)),
        _ => between(index - 1, index),
    };
    let mut points = vec![path[0]];
    for leg in 0..last {
        let (from, to) = (path[leg], path[leg + 1]);
        let length = from.distance(to);
        let (leaving, arriving) = (from + tangent(leg) * length / 3.0, to - tangent(leg + 1) * length / 3.0);
        let steps = (length / pixel / CURVE_STEP_PX).ceil().clamp(1.0, MAX_CURVE_STEPS) as u8;
        for part in (1..=steps).map(|step| f32::from(step) / f32::from(steps)) {
            let middle = leaving.lerp(arriving, part);
            points.push(
                from.lerp(leaving, part).lerp(middle, part).lerp(middle.lerp(arriving.lerp(to, part), part), part),
            );
        }
    }
    points
}
