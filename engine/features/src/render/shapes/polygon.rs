//! The `polygon` component: a filled outline, with a border.

use std::sync::Arc;

use earcut::Earcut;
use glam::Vec2;
use weft_content::Check;
use weft_data::components::Transform;
use weft_data::draw::{Blend, Mesh, MeshVertex, Primitive, Rect};
use weft_data::schema::{Color, Entity, ImagePath};
use weft_derive::Component;
use weft_sim::RenderContext;

use super::ribbon::{
    LineCap, LineJoin, MAX_POINTS, MIN_STEP, MITER_LIMIT, Ribbon, RibbonPoint, fringe, measured, pixel_size, push_quad,
};
use crate::physics::triangulate;
use crate::render::appearance::Appearance;

/// Fills an outline with a colour or a repeating image.
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Transform), sync = All)]
pub(crate) struct Polygon {
    /// Its corners, in order around it, from the entity's centre. It may be concave.
    #[field(default = vec![Vec2::new(0.0, -32.0), Vec2::splat(32.0), Vec2::new(-32.0, 32.0)], hint = Points)]
    pub points: Vec<Vec2>,
    /// Its fill, or the tint of its image.
    color: Color,
    /// Repeats over it, with a top left corner at the entity's centre.
    image: ImagePath,
    /// How large that image is drawn, as a factor.
    #[field(default = 1.0, min = 0.001, max = 1000.0, advanced)]
    image_scale: f32,
    /// The width of a line along its edge, half inside and half outside.
    #[field(min = 0.0, max = 1e4, unit = "px")]
    border: f32,
    /// The colour of that line.
    #[field(default = Color::hex(0))]
    border_color: Color,
    /// The shape of that line's corners.
    #[field(default = LineJoin::Miter, advanced)]
    join: LineJoin,
    /// When off, its edges are hard, as in pixel art, and leave no seam beside another polygon.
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

impl Polygon {
    pub fn check(&self, check: &mut Check<'_>) {
        match self.points.len() {
            count if count > MAX_POINTS => {
                check.error("points", format!("a polygon has at most {MAX_POINTS} points, and this one has {count}"));
            }
            // A script may give it its points.
            0 => {}
            _ if triangulate(&self.points).is_none() => check.warning(
                "points",
                "these points enclose nothing, or their outline crosses itself, so it is not filled as it should be",
            ),
            _ => {}
        }
    }

    /// That of its fill or of its border, whichever shows more.
    pub fn opacity(&self) -> f32 {
        let of_border = if self.border > 0.0 { self.border_color.opacity() } else { 0.0 };
        if self.visible { self.color.opacity().max(of_border) } else { 0.0 }
    }

    /// In the entity's frame.
    pub fn bounds(&self) -> Option<Rect> {
        Some(Rect::around(self.points.iter().copied()).grown(Vec2::splat(self.border * MITER_LIMIT / 2.0)))
    }

    pub fn draw(&self, context: &mut RenderContext<'_>, entity: Entity) {
        let Some(mut appearance) = Appearance::of(context, entity).filter(|_| self.visible) else { return };
        let Some(pixel) = pixel_size(appearance.placement, appearance.zoom(context)) else { return };
        let mut outline: Vec<_> = self.points.iter().take(MAX_POINTS).chain(self.points.first()).copied().collect();
        outline.dedup_by(|point, before| point.distance(*before) < MIN_STEP);
        if outline.len() < 3 || !outline.iter().all(|point| point.length_squared().is_finite()) {
            return;
        }
        let sheet = self.image.0.as_ref().and_then(|path| context.content.sheet(path));
        let picture = sheet.map(|sheet| (sheet.image.clone(), sheet.frame(0)));
        let period = picture.as_ref().map_or(Vec2::ONE, |(_, source)| source.size()) * self.image_scale;
        let fill = self.fill(&outline[1..], period, fringe(pixel, self.soft_edges));
        appearance.blend = self.blend;
        for (vertices, picture) in [(fill, picture), (self.border(&outline, pixel), None)] {
            if !vertices.is_empty() {
                let mesh = Primitive::Mesh(Arc::new(Mesh::new(vertices, picture)));
                appearance.draw(context, self.layer, Color::WHITE, mesh);
            }
        }
    }

    /// The inside, and a fringe that lies half within the outline. The picture covers `period` once.
    fn fill(&self, corners: &[Vec2], period: Vec2, fringe: f32) -> Vec<MeshVertex> {
        let mut indices: Vec<u32> = Vec::new();
        Earcut::new().earcut(corners.iter().map(|corner| corner.as_dvec2().to_array()), &[], &mut indices);
        if indices.is_empty() {
            return Vec::new();
        }
        let count = corners.len();
        let side = |index: usize| corners[(index + 1) % count] - corners[index];
        let winding = (0..count).map(|index| (corners[index] - corners[0]).perp_dot(side(index))).sum::<f32>().signum();
        let normal = |index: usize| side(index).perp().normalize_or_zero() * -winding;
        let edge_at = |index: usize| {
            let mean = normal((index + count - 1) % count).midpoint(normal(index));
            let miter = (mean / mean.length_squared().max(1e-6)).clamp_length_max(MITER_LIMIT) * fringe / 2.0;
            [(corners[index] - miter, self.color), (corners[index] + miter, self.color.faded(0.0))]
                .map(|(position, color)| MeshVertex { position, uv: position / period, color })
        };
        let edges: Vec<_> = (0..count).map(edge_at).collect();
        let mut vertices: Vec<_> = indices.into_iter().map(|index| edges[index as usize][0]).collect();
        for index in 0..count {
            push_quad(&mut vertices, edges[index], edges[(index + 1) % count]);
        }
        vertices
    }

    fn border(&self, outline: &[Vec2], pixel: f32) -> Vec<MeshVertex> {
        let mut vertices = Vec::new();
        if self.border > 0.0 {
            let (width, color) = (self.border, self.border_color);
            let points = measured(outline).map(|(position, along)| RibbonPoint { position, width, color, along });
            let (join, has_soft_edges) = (self.join, self.soft_edges);
            let ribbon = Ribbon { is_closed: true, join, cap: LineCap::Flat, period: 1.0, pixel, has_soft_edges };
            ribbon.tessellate(points.collect(), &mut vertices);
        }
        vertices
    }
}
