//! Turns items into instances, in as few draw calls as their pages and blend modes allow.

use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2};
use weft_data::draw::{Blend, Filter, Item, Mesh, MeshVertex, Primitive, Rect, Texture, TileBatch};

use super::context::PlanContext;
use super::projection::Projection;
use crate::gpu::layouts::{MeshCorner, QuadInstance, flags};
use crate::gpu::plan::{DrawCall, TextureSet, TextureSource};
use crate::gpu::resources::{AtlasRegion, BlendMode, ItemShader, PipelineKey, ShaderStage};

const LINE_WIDTH_PX: f32 = 1.5;

/// What the items of a run have in common.
#[derive(Clone, Copy)]
pub struct RunStyle {
    pub shader: ItemShader,
    pub uniforms: u32,
    /// All but the first, which is the page of each item's image.
    pub textures: TextureSet,
    /// From [`Projection::grid_shift`].
    pub grid_shift: Vec2,
}

/// Collects the draw calls of a run of items.
pub struct InstanceBatcher<'a, 'b> {
    context: &'a mut PlanContext<'b>,
    projection: &'a Projection,
    style: RunStyle,
    pub calls: Vec<DrawCall>,
    /// Whether the last call draws meshes, its blend mode, and its page if it has needed one.
    current: Option<(bool, BlendMode, Option<usize>)>,
    blend: BlendMode,
}

impl<'a, 'b> InstanceBatcher<'a, 'b> {
    pub fn new(context: &'a mut PlanContext<'b>, projection: &'a Projection, style: RunStyle) -> Self {
        Self { context, projection, style, calls: Vec::new(), current: None, blend: BlendMode::Over }
    }

    #[inline]
    pub fn add(&mut self, item: &Item) {
        let has_light = item.is_lit && self.style.textures[1] != TextureSource::Blank;
        let (blend, blend_flags) = match item.blend {
            Blend::Normal => (BlendMode::Over, if has_light { flags::IS_LIT } else { 0 }),
            Blend::Add => (BlendMode::Over, flags::IS_ADDED),
            // What it darkens has been lit already.
            Blend::Multiply => (BlendMode::Multiply, 0),
            Blend::Screen => (BlendMode::Screen, 0),
        };
        self.blend = blend;
        let placed = self.projection.placed(item.placement, item.moves, self.style.grid_shift);
        let is_upright = self.projection.is_upright && placed.matrix2.x_axis.y == 0.0 && placed.matrix2.y_axis.x == 0.0;
        let loose = QuadInstance {
            color: item.color.0,
            glow: item.glow.0,
            flags: blend_flags,
            repeats: Vec2::ONE,
            ..QuadInstance::default()
        };
        let boxed = |area: Rect| {
            let corners = [area.min, Vec2::new(area.max.x, area.min.y), Vec2::new(area.min.x, area.max.y)];
            let flags = if is_upright { blend_flags | flags::SNAPS } else { blend_flags };
            QuadInstance { corners: corners.map(|corner| placed.transform_point2(corner)), flags, ..loose }
        };
        match &item.primitive {
            Primitive::Picture { image, source, area, repeats } => {
                self.push_picture(image, *source, QuadInstance { repeats: *repeats, ..boxed(*area) });
            }
            Primitive::RoundedBox { area, radius } => {
                let quad = boxed(*area);
                let source = [area.size().x, area.size().y, *radius, 0.0];
                let edge = if is_upright || self.projection.filter == Filter::Pixel { 0 } else { flags::HAS_SOFT_EDGE };
                self.push_quad(QuadInstance { source, flags: quad.flags | flags::ROUNDED_BOX | edge, ..quad }, None);
            }
            Primitive::TileBatch(tiles) => self.push_tiles(tiles, placed, loose),
            Primitive::Mesh(mesh) => self.push_mesh(mesh, placed, loose),
            Primitive::Triangle(points) => {
                let corners = points.map(|point| placed.transform_point2(point));
                self.push_quad(QuadInstance { corners, flags: blend_flags | flags::TRIANGLE, ..loose }, None);
            }
            Primitive::Line(ends) => {
                let [from, to] = ends.map(|end| placed.transform_point2(end));
                let side = (to - from).normalize_or_zero().perp() * LINE_WIDTH_PX / 2.0 / self.projection.scale;
                let corners = [from - side, to - side, from + side];
                self.push_quad(QuadInstance { corners, flags: blend_flags | flags::ROUNDED_BOX, ..loose }, None);
            }
            Primitive::Text(block) => {
                let scale = self.projection.to_pixels.transform_vector2(placed.matrix2.y_axis).length();
                for glyph in self.context.fonts.layout(block, scale) {
                    let (color, glow) = glyph.colors(item, block.is_shadow);
                    let quad = QuadInstance { color: color.0, glow: glow.0, ..boxed(glyph.area) };
                    self.push_picture(&glyph.image, glyph.source, quad);
                }
            }
        }
    }

    fn push_tiles(&mut self, tiles: &TileBatch, placed: Affine2, loose: QuadInstance) {
        for tile in &tiles.quads {
            let [origin, along_x, _, along_y] = tile.corners.map(|corner| placed.transform_point2(corner));
            let follows_axes = [along_x, along_y].iter().all(|corner| corner.cmpeq(origin).any());
            let fit = match (follows_axes, self.projection.is_upright) {
                (true, true) => flags::SNAPS,
                (true, false) => 0,
                (false, _) => flags::IS_COARSE,
            };
            let flags = loose.flags | flags::IS_TILE | fit;
            self.push_picture(
                &tile.image,
                tile.source,
                QuadInstance { corners: [origin, along_x, along_y], flags, ..loose },
            );
        }
    }

    #[inline(always)]
    fn push_picture(&mut self, image: &Arc<Texture>, source: Rect, mut quad: QuadInstance) {
        let mut levels = UVec2::ZERO;
        if image.filter.unwrap_or(self.projection.filter) == Filter::Smooth {
            let [origin, along_x, along_y] = quad.corners;
            let pixels = Vec2::new(origin.distance(along_x), origin.distance(along_y)) * self.projection.scale;
            levels = mip_levels(source.size() * quad.repeats / pixels);
            quad.flags |= flags::IS_SMOOTH;
            // A smooth picture glides between pixels. Soft edges would show as seams where upright ones touch.
            if quad.flags & flags::IS_TILE == 0 {
                quad.flags ^= if quad.flags & flags::SNAPS == 0 { flags::HAS_SOFT_EDGE } else { flags::SNAPS };
            }
        }
        if let Some(region) = self.context.atlas.region(image, source, levels) {
            let flags = quad.flags | flags::PICTURE | level_flags(&region);
            self.push_quad(QuadInstance { source: region.source, flags, ..quad }, Some(region.page));
        }
    }

    fn push_mesh(&mut self, mesh: &Mesh, placed: Affine2, loose: QuadInstance) {
        let mut shared = MeshCorner { color: loose.color, glow: loose.glow, ..MeshCorner::default() };
        shared.flags = loose.flags | flags::IS_MESH;
        let mut page = None;
        if let Some((image, source)) = &mesh.picture {
            let mut levels = UVec2::ZERO;
            if image.filter.unwrap_or(self.projection.filter) == Filter::Smooth {
                let pixels = (self.projection.to_pixels * placed).matrix2.determinant().abs();
                levels = mip_levels(Vec2::splat(
                    (uv_density(mesh.vertices.as_chunks().0) * source.size().element_product() / pixels).sqrt(),
                ));
                shared.flags |= flags::IS_SMOOTH;
            }
            let Some(region) = self.context.atlas.region(image, *source, levels) else { return };
            shared = MeshCorner { source: region.source, flags: shared.flags | level_flags(&region), ..shared };
            page = Some(region.page);
        } else {
            shared.flags |= flags::ROUNDED_BOX;
        }
        let corners = &mut self.context.plan.corners;
        let start = corners.len() as u32;
        corners.extend(mesh.vertices.as_chunks::<3>().0.as_flattened().iter().map(|vertex| MeshCorner {
            place: placed.transform_point2(vertex.position),
            uv: vertex.uv,
            shade: vertex.color.0,
            ..shared
        }));
        let end = corners.len() as u32;
        self.extend_call(true, page, start, end);
    }

    #[inline]
    fn push_quad(&mut self, quad: QuadInstance, page: Option<usize>) {
        let index = self.context.plan.quads.len() as u32;
        self.context.plan.quads.push(quad);
        self.extend_call(false, page, index, index + 1);
    }

    /// A shape needs no page, and so goes on with any.
    #[inline]
    fn extend_call(&mut self, is_mesh: bool, page: Option<usize>, start: u32, end: u32) {
        if let Some((call, (was_mesh, blend, bound))) = self.calls.last_mut().zip(self.current.as_mut())
            && (*was_mesh, *blend) == (is_mesh, self.blend)
            && (page == *bound || page.is_none() || bound.is_none())
        {
            call.range.end = end;
            if let (None, Some(first)) = (*bound, page) {
                *bound = page;
                call.textures[0] = TextureSource::Page(first);
            }
            return;
        }
        let RunStyle { shader, uniforms, mut textures, .. } = self.style;
        textures[0] = page.map_or(TextureSource::Blank, TextureSource::Page);
        let stage = if is_mesh { ShaderStage::Meshes(shader) } else { ShaderStage::Quads(shader) };
        let pipeline = PipelineKey { stage, blend: self.blend };
        self.calls.push(DrawCall { pipeline, textures, uniforms, scissor: None, range: start..end });
        self.current = Some((is_mesh, self.blend, page));
    }
}

/// The levels at which a pixel covers from one to two texels.
fn mip_levels(texels_per_pixel: Vec2) -> UVec2 {
    texels_per_pixel.as_uvec2().max(UVec2::ONE).map(u32::ilog2)
}

fn level_flags(region: &AtlasRegion) -> u32 {
    (region.levels.x | region.levels.y << 8) << flags::LEVELS_SHIFT
}

/// How many times the picture fits into one square unit of a mesh, on average.
fn uv_density(triangles: &[[MeshVertex; 3]]) -> f32 {
    let area = |[first, second, third]: [Vec2; 3]| (second - first).perp_dot(third - first).abs();
    let total = |point: fn(MeshVertex) -> Vec2| triangles.iter().map(|corners| area(corners.map(point))).sum::<f32>();
    total(|vertex| vertex.uv) / total(|vertex| vertex.position)
}
