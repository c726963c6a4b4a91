//! Outlines, glows and drop shadows. The silhouette of a run of items is drawn into a cell of a scratch texture, spread
//! along the rows into a second one, and along the columns into the frame. So any primitive can have a halo, and all
//! the halos of a pass share two render passes.

use glam::{Mat2, UVec2, Vec2};
use weft_data::draw::{Filter, Halo, HaloKind, Rect};

use super::context::PlanContext;
use super::projection::Projection;
use crate::gpu::layouts::{FilterUniforms, ItemUniforms, channels};
use crate::gpu::plan::{DrawCall, TextureSource};
use crate::gpu::resources::{BlendMode, FilterKind, PipelineKey, Target};

/// A wider halo is made at a lower resolution, which bounds the work for each pixel.
const MAX_BLUR_RADIUS_PX: f32 = 24.0;
const MAX_OUTLINE_RADIUS_PX: f32 = 60.0;
/// The scratch textures are this much larger than the frame, so that a halo around all of it fits unreduced.
const SCRATCH_MARGIN_PX: u32 = 256;
/// Clear texels around a halo in its cell, which filtering and rounding may reach into.
const CELL_PADDING_PX: f32 = 3.0;

/// The items that a halo surrounds.
pub struct Silhouette<'a> {
    pub calls: &'a [DrawCall],
    pub uniforms: &'a ItemUniforms,
    /// In the frame's pixels.
    pub bounds: Rect,
    /// That of the most opaque item. A faded entity keeps the shape of its halo, which fades with it.
    pub opacity: f32,
    /// The light map, if it falls on the items.
    pub light: TextureSource,
}

/// The cells that have been filled since the scratch textures were last cleared.
pub struct HaloSheet {
    frame_size: UVec2,
    /// For the silhouettes, and for what the rows make of them.
    scratch: Option<[Target; 2]>,
    /// The corner of the next cell, and the bottom of its shelf.
    pen: UVec2,
    shelf_bottom: u32,
    silhouettes: Vec<DrawCall>,
    spreads: Vec<DrawCall>,
}

impl HaloSheet {
    pub fn new(frame_size: UVec2) -> Self {
        let (silhouettes, spreads) = Default::default();
        Self { frame_size, scratch: None, pen: UVec2::ZERO, shelf_bottom: 0, silhouettes, spreads }
    }

    /// Plans the filling of the cells, and then the `calls` that draw into the frame and read them.
    pub fn flush(&mut self, context: &mut PlanContext<'_>, frame: Target, calls: Vec<DrawCall>) {
        if let Some([drawn, spread]) = self.scratch.filter(|_| !self.spreads.is_empty()) {
            let clear = Some(wgpu::Color::TRANSPARENT);
            context.plan.add_pass(drawn, clear, std::mem::take(&mut self.silhouettes));
            context.plan.add_pass(spread, clear, std::mem::take(&mut self.spreads));
        }
        context.plan.add_pass(frame, None, calls);
        self.pen = UVec2::ZERO;
        self.shelf_bottom = 0;
    }

    /// Adds the call that draws a halo to `calls`, which are flushed first if the scratch textures are full.
    pub fn add(
        &mut self,
        context: &mut PlanContext<'_>,
        projection: &Projection,
        (frame, calls): (Target, &mut Vec<DrawCall>),
        halo: &Halo,
        silhouette: &Silhouette<'_>,
    ) {
        let radius = halo.radius * projection.scale.y;
        let shift = projection.to_pixels.transform_vector2(halo.offset).round();
        let reached = silhouette.bounds.grown(Vec2::splat(radius + 1.0)).shifted(shift);
        let shown =
            Rect { min: reached.min.floor().max(Vec2::ZERO), max: reached.max.ceil().min(self.frame_size.as_vec2()) };
        if !(shown.size().min_element() >= 1.0 && reached.size().is_finite() && silhouette.opacity > 0.0) {
            return;
        }
        let size = self.frame_size + SCRATCH_MARGIN_PX;
        let [drawn, spread] = *self.scratch.get_or_insert_with(|| [(); 2].map(|()| context.color_target(size)));

        // The filters read as far as the radius beyond what is shown.
        let max_radius = if halo.kind == HaloKind::Outline { MAX_OUTLINE_RADIUS_PX } else { MAX_BLUR_RADIUS_PX };
        let size_at =
            |scale: f32| (shown.size() * scale + 2.0 * ((radius * scale).ceil() + CELL_PADDING_PX)).ceil().as_uvec2();
        let mut scales = (0..24).map(|halvings| 1.0 / (1 << halvings) as f32);
        let Some(scale) = scales.find(|&scale| radius * scale <= max_radius && size_at(scale).cmple(drawn.size).all())
        else {
            return;
        };
        let size = size_at(scale);
        let corner = self.place(size, drawn.size).unwrap_or_else(|| {
            self.flush(context, frame, std::mem::take(calls));
            self.place(size, drawn.size).unwrap_or_default()
        });
        let cell = Some([corner, size]);
        let offset = corner.as_vec2() + (radius * scale).ceil() + CELL_PADDING_PX - shown.min * scale;

        let uniforms = context.plan.add_uniforms(&ItemUniforms {
            target_size: drawn.size.as_vec2(),
            cell_offset: offset + shift * scale,
            cell_scale: scale,
            silhouette_gain: 1.0 / silhouette.opacity,
            ..*silhouette.uniforms
        });
        self.silhouettes.extend(silhouette.calls.iter().map(|call| DrawCall {
            pipeline: PipelineKey { blend: BlendMode::Over, ..call.pipeline },
            uniforms,
            scissor: cell,
            ..call.clone()
        }));

        let (along_rows, along_columns) = match halo.kind {
            HaloKind::Outline => (FilterKind::NearestInRow, FilterKind::OutlineHalo),
            HaloKind::Shadow | HaloKind::Glow => (FilterKind::Blur, FilterKind::SoftHalo),
        };
        let radius = radius * scale;
        let rows = FilterUniforms { radius, values: [1.0, 0.0, 0.0, 0.0], ..FilterUniforms::default() };
        self.spreads.push(DrawCall { scissor: cell, ..context.plan.filter_call(along_rows, &[drawn], &rows) });

        let covers = halo.kind != HaloKind::Glow;
        let is_lit = covers && silhouette.light != TextureSource::Blank;
        let columns = FilterUniforms {
            color: channels(halo.color.faded(silhouette.opacity)),
            values: [is_lit, covers, projection.filter == Filter::Smooth, false].map(f32::from),
            matrix: Mat2::from_diagonal(Vec2::splat(scale)).to_cols_array(),
            offset,
            radius,
            strength: halo.strength,
            ..FilterUniforms::default()
        };
        let mut call = context.plan.filter_call(along_columns, &[spread], &columns);
        call.pipeline.blend = BlendMode::Over;
        call.textures[1] = silhouette.light;
        call.scissor = Some([shown.min.as_uvec2(), shown.size().as_uvec2()]);
        calls.push(call);
    }

    /// The corner of a new cell, on the present shelf or on one below it.
    fn place(&mut self, size: UVec2, room: UVec2) -> Option<UVec2> {
        if self.pen.x + size.x > room.x {
            self.pen = UVec2::new(0, self.shelf_bottom);
        }
        let corner = self.pen;
        self.pen.x += size.x;
        self.shelf_bottom = self.shelf_bottom.max(corner.y + size.y);
        (corner.y + size.y <= room.y).then_some(corner)
    }
}
