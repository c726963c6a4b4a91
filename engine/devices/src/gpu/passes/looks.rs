//! Fills the uniforms for the effects that the shader of items applies itself.

use glam::{Mat2, UVec2, Vec2};
use weft_data::draw::{BoundMaterial, Filter, Look, Rect};

use super::context::PlanContext;
use super::projection::Projection;
use crate::gpu::layouts::{ItemUniforms, channels};
use crate::gpu::plan::{TextureSet, TextureSource};
use crate::gpu::resources::ItemShader;

/// The binding of a material's first image.
const FIRST_IMAGE_SLOT: usize = 2;

pub fn write_palette(uniforms: &mut ItemUniforms, look: &Look) {
    uniforms.swap_count = look.swaps.len().min(Look::MAX_SWAPS) as u32;
    uniforms.swap_tolerance = look.swap_tolerance;
    for (slot, pair) in uniforms.swaps.iter_mut().zip(&look.swaps) {
        *slot = pair.map(|color| color.0);
    }
}

/// Writes a look's wave and dissolve. `origin` is the place of the entity that has it.
pub fn write_pattern(uniforms: &mut ItemUniforms, look: &Look, origin: Vec2) {
    let axes = look.placement.matrix2;
    uniforms.to_look = if axes.determinant() == 0.0 { Mat2::IDENTITY } else { axes.inverse() }.to_cols_array();
    uniforms.look_origin = origin;
    if let Some(dissolving) = look.dissolving {
        uniforms.dissolve = [dissolving.amount, dissolving.grain, dissolving.edge_width];
        uniforms.dissolve_edge = channels(dissolving.edge);
    }
    if let Some(waving) = look.waving {
        uniforms.sway = (axes * Mat2::from_diagonal(waving.sway)).to_cols_array();
        uniforms.wave_length = waving.length;
        uniforms.wave_phase = waving.phase;
    }
}

/// Writes a material's values and images, and returns its shader.
pub fn write_material(
    context: &mut PlanContext<'_>,
    projection: &Projection,
    material: &BoundMaterial,
    uniforms: &mut ItemUniforms,
    textures: &mut TextureSet,
) -> ItemShader {
    for (slot, value) in uniforms.values.iter_mut().zip(&material.values) {
        *slot = *value;
    }
    for (slot, image) in material.images.iter().take(BoundMaterial::MAX_IMAGES).enumerate() {
        let Some(image) = image else { continue };
        let whole = Rect { min: Vec2::ZERO, max: image.size.as_vec2() };
        if let Some(region) = context.atlas.region(image, whole, UVec2::ZERO) {
            uniforms.images[slot] = region.source;
            uniforms.image_is_smooth[slot] = u32::from(image.filter.unwrap_or(projection.filter) == Filter::Smooth);
            textures[FIRST_IMAGE_SLOT + slot] = TextureSource::Page(region.page);
        }
    }
    context.pipelines.material(&material.shader)
}
