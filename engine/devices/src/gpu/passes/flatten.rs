//! Makes one picture of an entity that is drawn in several parts, so that a wave or a material treats it as a whole.

use glam::{Affine2, Mat2, Vec2};
use weft_data::draw::Rect;

use super::context::PlanContext;
use super::projection::Projection;
use super::scratch::{PendingCalls, SCRATCH_MARGIN_PX, reduction};
use crate::gpu::layouts::{ItemUniforms, QuadInstance, flags};
use crate::gpu::plan::{DrawCall, PlanMark, TextureSource};
use crate::gpu::resources::{BlendMode, ItemShader, PipelineKey, ShaderStage};

/// The flags that say how a part meets the frame, which the picture takes over.
const MIXING: u32 = flags::IS_LIT | flags::IS_ADDED;

/// The parts of an entity.
pub struct PartRun<'a> {
    /// Where their quads and corners begin.
    pub start: PlanMark,
    pub calls: &'a [DrawCall],
    /// With no effects but the palette, which needs the colours of their images.
    pub uniforms: ItemUniforms,
    /// From the frame of their entity to places.
    pub axes: Mat2,
}

/// The picture of the parts.
pub struct FlatPicture {
    pub quad: QuadInstance,
    pub texture: TextureSource,
    /// The entity's units for each of its texels.
    pub texel_size: f32,
}

/// Draws the parts into a cell, turned upright. `None` if none of them is near the view.
pub fn flatten(
    context: &mut PlanContext<'_>,
    projection: &Projection,
    pending: &mut PendingCalls,
    parts: &PartRun<'_>,
) -> Option<FlatPicture> {
    let on_screen = projection.to_pixels.matrix2 * parts.axes;
    let right = on_screen.x_axis.try_normalize()?;
    let upright =
        Affine2::from_mat2(Mat2::from_cols(right, right.perp() * on_screen.determinant().signum()).transpose());
    let to_upright = upright * projection.to_pixels;
    let bounds = Rect::around(context.plan.places_since(parts.start).map(|place| to_upright.transform_point2(place)));
    let whole = Rect { min: bounds.min.floor(), max: bounds.max.ceil() };
    let frame = Rect { min: Vec2::ZERO, max: pending.frame.size.as_vec2() };
    let near = frame.grown(Vec2::splat(SCRATCH_MARGIN_PX as f32 / 2.0)).placed(upright);
    let kept = Rect { min: whole.min.max(near.min.floor()), max: whole.max.min(near.max.ceil()) };
    if !(kept.size().min_element() >= 1.0 && whole.size().is_finite()) {
        return None;
    }

    let sheet = pending.pictures.target(context, pending.frame);
    let size_at = |scale: f32| (kept.size() * scale).ceil().as_uvec2();
    let scale = reduction(|scale| size_at(scale).cmple(sheet.size).all())?;
    let corner = pending.pictures.place(size_at(scale)).or_else(|| {
        pending.flush(context);
        pending.pictures.reset();
        pending.pictures.place(size_at(scale))
    })?;
    let offset = corner.as_vec2() - kept.min * scale;
    let uniforms = context.plan.add_uniforms(&ItemUniforms {
        to_pixels: to_upright.matrix2.to_cols_array(),
        middle: to_upright.translation,
        target_size: sheet.size.as_vec2(),
        cell_offset: offset,
        cell_scale: scale,
        ..parts.uniforms
    });
    pending.pictures.calls.extend(parts.calls.iter().map(|call| {
        let is_mesh = matches!(call.pipeline.stage, ShaderStage::Meshes(_));
        let stage = if is_mesh { ShaderStage::Meshes } else { ShaderStage::Quads }(ItemShader::WithLook);
        let pipeline = PipelineKey { stage, blend: BlendMode::Over };
        DrawCall { pipeline, uniforms, scissor: Some([corner, size_at(scale)]), ..call.clone() }
    }));

    // What is upright in the frame is turned in the cell of a turned entity.
    let dropped = if right.y == 0.0 { MIXING } else { MIXING | flags::SNAPS };
    let quads = context.plan.quads[parts.start.quads..].iter_mut().map(|quad| (&mut quad.flags, &mut quad.color[3]));
    let corners = context.plan.corners[parts.start.corners..].iter_mut();
    let each = Vec::from_iter(quads.chain(corners.map(|corner| (&mut corner.flags, &mut corner.color[3]))));
    let mixing = each.iter().fold(0, |mixing, (part, _)| mixing | (**part & MIXING));
    // The picture is faded as a whole, so that its halos fade with it.
    let alpha = each.iter().fold(0u8, |most, (_, alpha)| most.max(**alpha));
    for (part, own_alpha) in each {
        *part &= !dropped;
        *own_alpha = (u16::from(*own_alpha) * 255 / u16::from(alpha.max(1))) as u8;
    }
    let to_places = to_upright.inverse();
    let [origin, along_x, _, along_y] = whole.corners().map(|corner| to_places.transform_point2(corner));
    let (min, size) = (whole.min * scale + offset, whole.size() * scale);
    let quad = QuadInstance {
        corners: [origin, along_x, along_y],
        source: [min.x, min.y, size.x, size.y],
        repeats: Vec2::ONE,
        color: [255, 255, 255, alpha],
        flags: flags::PICTURE | mixing | if scale < 1.0 { flags::IS_SMOOTH } else { 0 },
        ..QuadInstance::default()
    };
    Some(FlatPicture {
        quad,
        texture: TextureSource::Target(sheet),
        texel_size: 1.0 / (on_screen.y_axis.length() * scale),
    })
}
