//! Outlines, glows and drop shadows. The silhouette of a run of items is drawn into a cell of a scratch texture, spread
//! along the rows into a second one, and along the columns into the frame. So any primitive can have a halo, and all
//! the halos of a pass share two render passes.

use glam::{Mat2, Vec2};
use weft_data::draw::{Filter, Halo, HaloKind, Rect};

use super::context::PlanContext;
use super::projection::Projection;
use super::scratch::{PendingCalls, reduction};
use crate::gpu::layouts::{FilterUniforms, ItemUniforms, channels};
use crate::gpu::plan::{DrawCall, TextureSource};
use crate::gpu::resources::{BlendMode, FilterKind, PipelineKey};

/// A wider halo is made at a lower resolution, which bounds the work for each pixel.
const MAX_BLUR_RADIUS_PX: f32 = 24.0;
const MAX_OUTLINE_RADIUS_PX: f32 = 60.0;
/// Texels around a halo in its cell, which filtering and rounding may reach into.
const CELL_PADDING_PX: f32 = 3.0;

/// The items that a halo surrounds.
pub struct Silhouette<'a> {
    pub calls: &'a [DrawCall],
    pub uniforms: &'a ItemUniforms,
    /// In the frame's pixels.
    pub bounds: Rect,
    /// The pixels of the frame that it may change, if not all.
    pub clip: Option<Rect>,
    /// The light map, if it falls on the items.
    pub light: TextureSource,
}

/// Adds the calls that draw a halo, unless it is out of view.
pub fn add_halo(
    context: &mut PlanContext<'_>,
    projection: &Projection,
    pending: &mut PendingCalls,
    halo: &Halo,
    silhouette: &Silhouette<'_>,
) {
    let radius = halo.radius * projection.scale.y;
    let shift = projection.to_pixels.transform_vector2(halo.offset).round();
    let reached = silhouette.bounds.grown(Vec2::splat(radius + 1.0)).shifted(shift);
    let shown =
        Rect { min: reached.min.floor().max(Vec2::ZERO), max: reached.max.ceil().min(pending.frame.size.as_vec2()) };
    let shown = silhouette.clip.map_or(shown, |clip| shown.intersection(clip));
    if !(shown.size().min_element() >= 1.0 && reached.size().is_finite()) {
        return;
    }
    let drawn = pending.silhouettes.target(context, pending.frame);
    let spread = pending.spreads.target(context, pending.frame);

    // The filters read as far as the radius beyond what is shown.
    let max_radius = if halo.kind == HaloKind::Outline { MAX_OUTLINE_RADIUS_PX } else { MAX_BLUR_RADIUS_PX };
    let margin_at = |scale: f32| (radius * scale).ceil() + CELL_PADDING_PX;
    let size_at = |scale: f32| (shown.size() * scale + 2.0 * margin_at(scale)).ceil().as_uvec2();
    let Some(scale) = reduction(|scale| radius * scale <= max_radius && size_at(scale).cmple(drawn.size).all()) else {
        return;
    };
    let corner = pending.silhouettes.place(size_at(scale)).unwrap_or_else(|| {
        pending.flush(context);
        pending.silhouettes.reset();
        pending.spreads.reset();
        pending.silhouettes.place(size_at(scale)).unwrap_or_default()
    });
    let cell = Some([corner, size_at(scale)]);
    let offset = corner.as_vec2() + margin_at(scale) - shown.min * scale;

    let uniforms = context.plan.add_uniforms(&ItemUniforms {
        target_size: drawn.size.as_vec2(),
        cell_offset: offset + shift * scale,
        cell_scale: scale,
        is_silhouette: 1,
        ..*silhouette.uniforms
    });
    pending.silhouettes.calls.extend(silhouette.calls.iter().map(|call| DrawCall {
        pipeline: PipelineKey { blend: BlendMode::Over, ..call.pipeline },
        uniforms,
        scissor: cell,
        ..call.clone()
    }));

    let (along_rows, along_columns) = match halo.kind {
        HaloKind::Outline => (FilterKind::NearestInRow, FilterKind::OutlineHalo),
        HaloKind::Shadow | HaloKind::Glow => (FilterKind::BlurRow, FilterKind::SoftHalo),
    };
    let radius = radius * scale;
    let rows = FilterUniforms { radius, ..FilterUniforms::default() };
    pending.spreads.calls.push(DrawCall { scissor: cell, ..context.plan.filter_call(along_rows, &[drawn], &rows) });

    let covers = halo.kind != HaloKind::Glow;
    let is_lit = covers && silhouette.light != TextureSource::Blank;
    let columns = FilterUniforms {
        color: channels(halo.color),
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
    pending.calls.push(call);
}
