//! Plans the effects on a whole view. Each reads the frame so far, and gives a new one.

use glam::{Affine2, Vec2};
use weft_data::draw::{BoundMaterial, Rect, Tube, ViewEffects};
use weft_data::schema::Color;

use super::context::PlanContext;
use super::looks::write_material;
use super::projection::Projection;
use crate::gpu::layouts::{FilterUniforms, QuadInstance, channels, flags};
use crate::gpu::plan::{DrawCall, reading};
use crate::gpu::resources::{BlendMode, FilterKind, PipelineKey, ShaderStage, Target};

/// A wider blur is made at a lower resolution.
const MAX_BLUR_RADIUS_PX: f32 = 12.0;
/// A bloom is a wide blur and a narrow one, which gives it a bright core.
const BLOOM_CORE_SHARE: f32 = 0.3;

/// All effects but the tube, which waits for the screen's items.
pub fn plan_effects(
    context: &mut PlanContext<'_>,
    projection: &Projection,
    effects: &ViewEffects,
    frame: Target,
) -> Target {
    let view_scale = view_scale(projection);
    let mut result = frame;
    if effects.blur > 0.0 || effects.blooming.is_some() || effects.grading.is_some() || effects.vignetting.is_some() {
        let base = if effects.blur > 0.0 { blurred(context, frame, effects.blur * view_scale) } else { frame };
        let mut sources = vec![base];
        let mut uniforms = FilterUniforms { values: [1.0, 1.0, 1.0, 0.0], ..in_view(projection) };
        if let Some(blooming) = effects.blooming {
            let threshold = FilterUniforms { strength: blooming.threshold, ..FilterUniforms::default() };
            let brights = context.filtered(FilterKind::Brights, &[frame], frame.size, &threshold);
            let radius = (blooming.radius + effects.blur) * view_scale;
            let core = blurred(context, brights, radius * BLOOM_CORE_SHARE);
            let wide = blurred(context, core, radius * core.size.y as f32 / frame.size.y as f32);
            sources.extend([core, wide]);
            uniforms.strength = blooming.strength / 2.0;
        }
        if let Some(grading) = effects.grading {
            uniforms.values = [grading.brightness, grading.contrast, grading.saturation, grading.hue.to_radians()];
            uniforms.color = channels(grading.tint);
        }
        if let Some(vignetting) = effects.vignetting {
            uniforms.second_color = channels(vignetting.color);
            uniforms.radius = vignetting.clear;
        }
        result = context.filtered(FilterKind::Finish, &sources, frame.size, &uniforms);
    }
    // Two targets take turns, however many materials there are.
    let mut spare = None;
    for material in &effects.materials {
        let shaded = spare.unwrap_or_else(|| context.color_target(frame.size));
        plan_material(context, projection, material, result, shaded);
        spare = Some(std::mem::replace(&mut result, shaded));
    }
    result
}

pub fn plan_tube(context: &mut PlanContext<'_>, projection: &Projection, tube: Tube, frame: Target) -> Target {
    let lines = projection.view_size.y / tube.line_height;
    let uniforms = FilterUniforms {
        values: [tube.curve, tube.scanlines, lines, tube.fringe * view_scale(projection)],
        second_values: view_to_pixels(projection).matrix2.to_cols_array(),
        ..in_view(projection)
    };
    context.filtered(FilterKind::Tube, &[frame], frame.size, &uniforms)
}

fn view_to_pixels(projection: &Projection) -> Affine2 {
    projection.to_pixels * projection.view
}

/// The target's pixels for each of the game's view.
fn view_scale(projection: &Projection) -> f32 {
    view_to_pixels(projection).matrix2.y_axis.length() / projection.view_size.y
}

/// Uniforms that map pixels to the view's unit square.
fn in_view(projection: &Projection) -> FilterUniforms {
    let to_view = view_to_pixels(projection).inverse();
    FilterUniforms { matrix: to_view.matrix2.to_cols_array(), offset: to_view.translation, ..FilterUniforms::default() }
}

/// A blurred copy, which may be smaller.
fn blurred(context: &mut PlanContext<'_>, mut source: Target, mut radius: f32) -> Target {
    while radius > MAX_BLUR_RADIUS_PX && source.size.min_element() > 1 {
        source = context.filtered(FilterKind::Resample, &[source], (source.size + 1) / 2, &FilterUniforms::default());
        radius /= 2.0;
    }
    for values in [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]] {
        let uniforms = FilterUniforms { values, radius: radius.min(MAX_BLUR_RADIUS_PX), ..FilterUniforms::default() };
        source = context.filtered(FilterKind::Blur, &[source], source.size, &uniforms);
    }
    source
}

/// Draws the view as one picture with a material.
fn plan_material(
    context: &mut PlanContext<'_>,
    projection: &Projection,
    material: &BoundMaterial,
    from: Target,
    to: Target,
) {
    let pixels = Rect { min: Vec2::ZERO, max: Vec2::ONE }.placed(view_to_pixels(projection));
    let (min, max) = (pixels.min.round(), pixels.max.round());
    let to_places = projection.to_pixels.inverse();
    let index = context.plan.quads.len() as u32;
    context.plan.quads.push(QuadInstance {
        corners: [min, Vec2::new(max.x, min.y), Vec2::new(min.x, max.y)].map(|pixel| to_places.transform_point2(pixel)),
        source: [min.x, min.y, max.x - min.x, max.y - min.y],
        repeats: Vec2::ONE,
        color: Color::WHITE.0,
        flags: flags::PICTURE | flags::SNAPS | flags::IS_TILE | flags::IS_VIEW,
        ..QuadInstance::default()
    });
    let (mut uniforms, mut textures) = (projection.uniforms(), reading(&[from]));
    uniforms.texel_size = 1.0 / view_scale(projection);
    let shader = write_material(context, projection, material, &mut uniforms, &mut textures);
    let pipeline = PipelineKey { stage: ShaderStage::Quads(shader), blend: BlendMode::Replace };
    let uniforms = context.plan.add_uniforms(&uniforms);
    // An editor shows more than the view.
    let surroundings = context.plan.filter_call(FilterKind::Copy, &[from], &FilterUniforms::default());
    let view = DrawCall { pipeline, textures, uniforms, scissor: None, range: index..index + 1 };
    context.plan.add_pass(to, Some(wgpu::Color::TRANSPARENT), vec![surroundings, view]);
}
