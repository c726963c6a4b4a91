//! Plans the items of a pass, in runs that share their effects.

use glam::Vec2;
use weft_data::draw::{Blend, Item, Look, Rect};

use super::context::PlanContext;
use super::halos::{HaloSheet, Silhouette};
use super::instances::{InstanceBatcher, RunStyle};
use super::looks::{write_look, write_material};
use super::projection::Projection;
use crate::gpu::plan::{DrawCall, TextureSet, TextureSource};
use crate::gpu::resources::{BlendMode, ItemShader, PipelineKey, Target};

/// Draws the items of passes into a frame.
pub struct ItemPainter {
    halos: HaloSheet,
    /// Whether the frame has no clear pixels.
    is_opaque: bool,
}

impl ItemPainter {
    pub fn new(frame: Target, is_opaque: bool) -> Self {
        Self { halos: HaloSheet::new(frame.size), is_opaque }
    }

    /// `light` is the light map, or blank.
    pub fn paint<'a>(
        &mut self,
        context: &mut PlanContext<'_>,
        projection: &Projection,
        frame: Target,
        light: TextureSource,
        items: impl Iterator<Item = &'a Item>,
    ) {
        let mut textures = TextureSet::default();
        textures[1] = light;
        let plain = RunStyle {
            shader: ItemShader::Plain,
            uniforms: context.plan.add_uniforms(&projection.uniforms()),
            textures,
            grid_shift: projection.grid_shift(Vec2::ZERO),
            wave_length: None,
        };
        let mut calls = Vec::new();
        let mut items = items.peekable();
        while let Some(&first) = items.peek() {
            let look = first.look.as_deref();
            let mut style = plain;
            let mut uniforms = projection.uniforms();
            if let Some(look) = look {
                style.grid_shift = projection.grid_shift(look.scroll);
                if look.has_effects() {
                    write_look(
                        &mut uniforms,
                        look,
                        projection.placed(look.placement, first.moves, style.grid_shift).translation,
                    );
                    style.shader = look.material.as_ref().map_or(ItemShader::WithLook, |material| {
                        write_material(context, projection, material, &mut uniforms, &mut style.textures)
                    });
                    style.uniforms = context.plan.add_uniforms(&uniforms);
                    style.wave_length = look.waving.map(|waving| waving.length);
                }
            }

            let starts = (context.plan.quads.len(), context.plan.corners.len());
            let mut batcher = InstanceBatcher::new(context, projection, style);
            let is_in_run = |item: &Item| match (look, item.look.as_deref()) {
                (Some(look), Some(other)) => look.is_shared_with(other),
                (look, other) => look.is_none() && other.is_none(),
            };
            let mut alpha = 0;
            while let Some(item) = items.next_if(|item| is_in_run(item)) {
                alpha = item.color.0[3].max(alpha);
                batcher.add(item);
            }
            let run_calls = batcher.calls;

            if let Some(look) = look.filter(|look| !look.halos.is_empty() && !run_calls.is_empty()) {
                let silhouette = Silhouette {
                    calls: &run_calls,
                    uniforms: &uniforms,
                    bounds: pixel_bounds(context, projection, look, starts),
                    opacity: f32::from(alpha) / 255.0,
                    light: if first.is_lit && first.blend == Blend::Normal { light } else { TextureSource::Blank },
                };
                for halo in &look.halos {
                    self.halos.add(context, projection, (frame, &mut calls), halo, &silhouette);
                }
            }
            self.append(&mut calls, run_calls);
        }
        self.halos.flush(context, frame, calls);
    }

    fn append(&self, calls: &mut Vec<DrawCall>, run_calls: Vec<DrawCall>) {
        for call in run_calls {
            // Runs that differ only in how they scroll need no call each.
            if let Some(last) = calls.last_mut()
                && (last.pipeline, last.textures, last.uniforms, last.range.end)
                    == (call.pipeline, call.textures, call.uniforms, call.range.start)
            {
                last.range.end = call.range.end;
                continue;
            }
            // Where there is nothing to darken, a multiplied item shows as itself.
            let needs_fill = call.pipeline.blend == BlendMode::Multiply && !self.is_opaque;
            let pipeline = PipelineKey { blend: BlendMode::Under, ..call.pipeline };
            let fill = needs_fill.then(|| DrawCall { pipeline, ..call.clone() });
            calls.push(call);
            calls.extend(fill);
        }
    }
}

/// The pixels that the quads and corners from `starts` on can touch.
fn pixel_bounds(context: &PlanContext<'_>, projection: &Projection, look: &Look, starts: (usize, usize)) -> Rect {
    let quads = context.plan.quads[starts.0..].iter().flat_map(|quad| {
        let [origin, along_x, along_y] = quad.corners;
        [origin, along_x, along_y, along_x + along_y - origin]
    });
    let places = quads.chain(context.plan.corners[starts.1..].iter().map(|corner| corner.place));
    let bounds = Rect::around(places.map(|place| projection.to_pixels.transform_point2(place)));
    // Rounding and soft edges add a pixel.
    bounds.grown(look.sway_reach() * projection.scale + 1.0)
}
