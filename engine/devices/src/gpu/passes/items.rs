//! Plans the items of a pass, in runs that share their effects.

use std::iter::Peekable;

use glam::Vec2;
use weft_data::draw::{Blend, Item, Look, Rect};

use super::context::PlanContext;
use super::flatten::{PartRun, flatten};
use super::halos::{Silhouette, add_halo};
use super::instances::{InstanceBatcher, RunStyle};
use super::looks::{write_material, write_palette, write_pattern};
use super::projection::Projection;
use super::scratch::PendingCalls;
use crate::gpu::plan::{DrawCall, TextureSet, TextureSource};
use crate::gpu::resources::{BlendMode, ItemShader, PipelineKey, ShaderStage, Target};

/// Draws the items of passes into a frame.
pub struct ItemPainter {
    pending: PendingCalls,
    /// Whether the frame has no clear pixels.
    is_opaque: bool,
}

impl ItemPainter {
    pub fn new(frame: Target, is_opaque: bool) -> Self {
        Self { pending: PendingCalls::new(frame), is_opaque }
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
        self.pending.frame = frame;
        let mut textures = TextureSet::default();
        textures[1] = light;
        let uniforms = context.plan.add_uniforms(&projection.uniforms());
        let mut items = items.peekable();
        while let Some(&first) = items.peek() {
            let look = first.look.as_deref();
            let grid_shift = projection.grid_shift(look.map_or(Vec2::ZERO, |look| look.scroll));
            let style = RunStyle { shader: ItemShader::Plain, uniforms, textures, grid_shift };
            let clip = look.and_then(|look| look.clip).map(|clip| projection.pixels_in(clip, grid_shift));
            let mut calls = match look.filter(|look| look.has_effects()) {
                Some(look) => self.run_with_effects(context, projection, style, (first, look, clip), &mut items),
                None => batch_run(context, projection, style, first, &mut items),
            };
            if let Some(clip) = clip {
                calls.retain(|_| clip.size().min_element() >= 1.0);
                for call in &mut calls {
                    call.scissor = Some([clip.min.as_uvec2(), clip.size().as_uvec2()]);
                }
            }
            self.append(calls);
        }
        self.pending.flush(context);
    }

    /// Adds the halos of the run that begins with `first`, and returns the calls that draw the run itself.
    fn run_with_effects<'a>(
        &mut self,
        context: &mut PlanContext<'_>,
        projection: &Projection,
        mut style: RunStyle,
        (first, look, clip): (&Item, &Look, Option<Rect>),
        items: &mut Peekable<impl Iterator<Item = &'a Item>>,
    ) -> Vec<DrawCall> {
        let mut uniforms = projection.uniforms();
        write_palette(&mut uniforms, look);
        let part_uniforms = uniforms;
        write_pattern(
            &mut uniforms,
            look,
            projection.placed(look.placement, first.moves, style.grid_shift).translation,
        );
        style.shader = look.material.as_ref().map_or(ItemShader::WithLook, |material| {
            write_material(context, projection, material, &mut uniforms, &mut style.textures)
        });
        let mut start = context.plan.mark();
        let mut calls = batch_run(context, projection, style, first, items);

        let end = context.plan.mark();
        if look.needs_one_picture() && (end.quads > start.quads + 1 || end.corners > start.corners) {
            let parts = PartRun { start, calls: &calls, uniforms: part_uniforms, axes: look.placement.matrix2 };
            let Some(picture) = flatten(context, projection, &mut self.pending, &parts) else { return Vec::new() };
            start = end;
            context.plan.quads.push(picture.quad);
            calls.truncate(1);
            calls[0].pipeline.stage = ShaderStage::Quads(style.shader);
            calls[0].textures[0] = picture.texture;
            calls[0].range = end.quads as u32..end.quads as u32 + 1;
            uniforms.swap_count = 0;
            uniforms.texel_size = picture.texel_size;
        }
        let block = context.plan.add_uniforms(&uniforms);
        for call in &mut calls {
            call.uniforms = block;
        }

        if !look.halos.is_empty() && !calls.is_empty() {
            let pixels = context.plan.places_since(start).map(|place| projection.to_pixels.transform_point2(place));
            let silhouette = Silhouette {
                calls: &calls,
                uniforms: &uniforms,
                clip,
                // Rounding and soft edges add a pixel.
                bounds: Rect::around(pixels).grown(look.sway_reach() * projection.scale + 1.0),
                light: if first.is_lit && first.blend == Blend::Normal {
                    style.textures[1]
                } else {
                    TextureSource::Blank
                },
            };
            for halo in &look.halos {
                add_halo(context, projection, &mut self.pending, halo, &silhouette);
            }
        }
        calls
    }

    fn append(&mut self, run_calls: Vec<DrawCall>) {
        let calls = &mut self.pending.calls;
        for call in run_calls {
            // Runs that differ only in how they scroll need no call each.
            if let Some(last) = calls.last_mut()
                && (last.pipeline, last.textures, last.uniforms, last.scissor, last.range.end)
                    == (call.pipeline, call.textures, call.uniforms, call.scissor, call.range.start)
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

/// Takes `first` from the items, and those after it that have its look.
fn batch_run<'a>(
    context: &mut PlanContext<'_>,
    projection: &Projection,
    style: RunStyle,
    first: &Item,
    items: &mut Peekable<impl Iterator<Item = &'a Item>>,
) -> Vec<DrawCall> {
    let is_in_run = |item: &&Item| match (first.look.as_deref(), item.look.as_deref()) {
        // One picture meets the frame in one way.
        (Some(look), Some(other)) => {
            look.is_shared_with(other)
                && (!look.needs_one_picture() || (first.blend, first.is_lit) == (item.blend, item.is_lit))
        }
        (look, other) => look.is_none() && other.is_none(),
    };
    let mut batcher = InstanceBatcher::new(context, projection, style);
    while let Some(item) = items.next_if(is_in_run) {
        batcher.add(item);
    }
    batcher.calls
}
