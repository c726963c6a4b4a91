//! Plans the light map of a pass: the ambient colour, with each light added.

use glam::{UVec2, Vec2};
use weft_data::draw::{LightSource, Lighting};

use super::context::PlanContext;
use super::projection::Projection;
use crate::gpu::layouts::{LIGHT_RANGE, LightInstance, channels};
use crate::gpu::plan::{DrawCall, reading};
use crate::gpu::resources::{BlendMode, LIGHT_FORMAT, PipelineKey, ShaderStage, Target};

/// The lights of one draw call, which has a row of reaches for each.
const LIGHTS_PER_CALL: usize = 64;

pub fn plan_light_map(
    context: &mut PlanContext<'_>,
    projection: &Projection,
    lighting: &Lighting,
    size: UVec2,
) -> Target {
    let map = context.targets.lend(context.gpu, size, LIGHT_FORMAT);
    let uniforms = context.plan.add_uniforms(&projection.uniforms());
    // Shadows stay on the grid that the walls are drawn on.
    let origin = projection.center - projection.grid_shift(Vec2::ZERO);
    let mut calls = Vec::new();
    for sources in lighting.sources.chunks(LIGHTS_PER_CALL) {
        let start = context.plan.lights.len() as u32;
        let mut texels = Vec::new();
        let mut rows = 0;
        for source in sources {
            let [red, green, blue, opacity] = channels(source.color);
            context.plan.lights.push(LightInstance {
                place: source.position - origin,
                radius: source.radius,
                color: [red, green, blue].map(|channel| channel * opacity * source.brightness),
                direction: source.direction,
                half_cone: source.cone.to_radians() / 2.0,
                shadow_row: if source.reaches.is_some() { rows as f32 } else { -1.0 },
                softness: source.softness,
            });
            if let Some(reaches) = &source.reaches {
                texels.extend(reaches.iter().flat_map(|reach| texel_of(reach / source.radius)));
                rows += 1;
            }
        }
        let mut textures = reading(&[]);
        if rows > 0 {
            let width = LightSource::SHADOW_RAYS as u32;
            let reaches = context.color_target(UVec2::new(width, LIGHTS_PER_CALL as u32));
            context.gpu.write_texture(context.targets.view(reaches), UVec2::ZERO, UVec2::new(width, rows), &texels);
            textures = reading(&[reaches]);
        }
        // A light's alpha is 0, so drawing it over the others adds it.
        let pipeline = PipelineKey { stage: ShaderStage::Lights, blend: BlendMode::Over };
        calls.push(DrawCall {
            pipeline,
            textures,
            uniforms,
            scissor: None,
            range: start..start + sources.len() as u32,
        });
    }
    let [red, green, blue, opacity] = channels(lighting.ambient).map(f64::from);
    let [r, g, b] = [red, green, blue].map(|channel| (1.0 + (channel - 1.0) * opacity) / LIGHT_RANGE);
    context.plan.add_pass(map, Some(wgpu::Color { r, g, b, a: 1.0 }), calls);
    map
}

/// A share from 0 to 1 in the red and green bytes.
fn texel_of(share: f32) -> [u8; 4] {
    let [high, low] = ((share * f32::from(u16::MAX)) as u16).to_be_bytes();
    [high, low, 0, 0]
}
