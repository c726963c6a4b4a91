//! Plans a frame, uploads the plan, and encodes its render passes.

use bytemuck::Pod;
use glam::UVec2;
use weft_data::draw::Frame;

use super::layouts::UNIFORM_BYTES;
use super::passes::{PlanContext, plan_frame};
use super::plan::{Plan, PlannedPass, TextureSet, TextureSource, reading};
use super::resources::{
    BindingCache, BlendMode, GpuHandle, PipelineCache, PipelineKey, ShaderStage, StreamBuffer, TEXTURE_SLOTS, Target,
    TargetPool, TextureAtlas,
};
use super::text::FontCache;

pub(crate) struct Renderer {
    gpu: GpuHandle,
    atlas: TextureAtlas,
    fonts: FontCache,
    targets: TargetPool,
    bindings: BindingCache,
    pipelines: PipelineCache,
    vertices: StreamBuffer,
    uniforms: StreamBuffer,
    /// The last frame's.
    plan: Plan,
}

/// Data of a plan on the GPU: its buffer, its offset in that, and the number of its items.
type Uploaded = (wgpu::Buffer, u64, u32);

/// A plan whose data is on the GPU.
pub(super) struct UploadedFrame {
    result: Target,
    quads: Uploaded,
    corners: Uploaded,
    lights: Uploaded,
    uniforms: Uploaded,
}

/// A frame in a texture, ready to be shown in a window.
#[cfg_attr(not(feature = "view"), expect(dead_code))]
pub(crate) struct DrawnFrame {
    pipeline: wgpu::RenderPipeline,
    uniforms: wgpu::BindGroup,
    textures: wgpu::BindGroup,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let gpu = GpuHandle::new(device, queue);
        let bindings = BindingCache::new(&gpu);
        Self {
            atlas: TextureAtlas::new(&gpu),
            fonts: FontCache::default(),
            targets: TargetPool::default(),
            pipelines: PipelineCache::new(device, bindings.pipeline_layout()),
            bindings,
            vertices: StreamBuffer::new(&gpu, wgpu::BufferUsages::VERTEX),
            uniforms: StreamBuffer::new(&gpu, wgpu::BufferUsages::UNIFORM),
            plan: Plan::default(),
            gpu,
        }
    }

    /// Call this once all frames so far have been submitted, `seconds` after the last call.
    pub fn begin_round(&mut self, seconds: f32) {
        self.atlas.begin_round(seconds);
        self.targets.begin_round();
        self.bindings.begin_round();
        self.pipelines.begin_round();
        self.vertices.begin_round();
        self.uniforms.begin_round();
    }

    /// Draws a frame of `size` device pixels, to be shown in a window of this `format`.
    #[cfg_attr(not(feature = "view"), expect(dead_code))]
    pub fn draw_for_window(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        size: UVec2,
        format: wgpu::TextureFormat,
    ) -> DrawnFrame {
        let uploaded = self.upload(frame, size);
        self.encode(encoder, &uploaded);
        let key = PipelineKey { stage: ShaderStage::Present(format), blend: BlendMode::Over };
        DrawnFrame {
            pipeline: self.pipelines.pipeline(key).clone(),
            uniforms: self.bindings.uniforms(&uploaded.uniforms.0),
            textures: self.bindings.textures(views(
                &self.bindings,
                &self.atlas,
                &self.targets,
                reading(&[uploaded.result]),
            )),
        }
    }

    pub(super) fn upload(&mut self, frame: &Frame, size: UVec2) -> UploadedFrame {
        fn write<T: Pod>(stream: &mut StreamBuffer, gpu: &GpuHandle, items: &[T]) -> Uploaded {
            stream.write(gpu, bytemuck::cast_slice(items), size_of::<T>())
        }
        let Self { gpu, plan, atlas, fonts, targets, pipelines, vertices, .. } = self;
        plan.clear();
        let result = plan_frame(&mut PlanContext { gpu, plan, atlas, fonts, targets, pipelines }, frame, size);
        UploadedFrame {
            result,
            quads: write(vertices, gpu, &plan.quads),
            corners: write(vertices, gpu, &plan.corners),
            lights: write(vertices, gpu, &plan.lights),
            uniforms: self.uniforms.write(gpu, &plan.uniforms, UNIFORM_BYTES),
        }
    }

    /// Encodes the frame that was uploaded last, and returns the texture that it will be in.
    pub(super) fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, uploaded: &UploadedFrame) -> wgpu::Texture {
        let passes = std::mem::take(&mut self.plan.passes);
        for pass in &passes {
            self.encode_pass(encoder, pass, uploaded);
        }
        self.plan.passes = passes;
        self.targets.view(uploaded.result).texture().clone()
    }

    fn encode_pass(&mut self, encoder: &mut wgpu::CommandEncoder, planned: &PlannedPass, uploaded: &UploadedFrame) {
        let load = planned.clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
        let attachment = wgpu::RenderPassColorAttachment {
            view: self.targets.view(planned.target),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("weft"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        let (uniform_buffer, uniform_offset, uniform_count) = &uploaded.uniforms;
        let uniforms = self.bindings.uniforms(uniform_buffer);
        let (mut pipeline, mut textures, mut scissor) = (None, None, None);
        for call in planned.calls.iter().filter(|call| call.uniforms < *uniform_count) {
            let vertices = match call.pipeline.stage {
                ShaderStage::Quads(_) => Some(&uploaded.quads),
                ShaderStage::Meshes(_) => Some(&uploaded.corners),
                ShaderStage::Lights => Some(&uploaded.lights),
                ShaderStage::Filter(_) | ShaderStage::Present(_) => None,
            };
            // What the device's largest buffer did not hold is left out.
            let range = call.range.start..vertices.map_or(call.range.end, |(.., count)| call.range.end.min(*count));
            if range.is_empty() {
                continue;
            }
            if pipeline.replace(call.pipeline) != Some(call.pipeline) {
                pass.set_pipeline(self.pipelines.pipeline(call.pipeline));
                if let Some((buffer, offset, _)) = vertices {
                    pass.set_vertex_buffer(0, buffer.slice(*offset..));
                }
            }
            if textures.replace(call.textures) != Some(call.textures) {
                let views = views(&self.bindings, &self.atlas, &self.targets, call.textures);
                pass.set_bind_group(1, &self.bindings.textures(views), &[]);
            }
            if std::mem::replace(&mut scissor, call.scissor) != call.scissor {
                let [corner, size] = call.scissor.unwrap_or([UVec2::ZERO, planned.target.size]);
                pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            }
            pass.set_bind_group(0, &uniforms, &[*uniform_offset as u32 + call.uniforms * UNIFORM_BYTES as u32]);
            match call.pipeline.stage {
                ShaderStage::Meshes(_) => pass.draw(range, 0..1),
                _ => pass.draw(0..4, range),
            }
        }
    }

    /// The bytes of the last frame's instances.
    pub(super) fn instance_bytes(&self) -> usize {
        size_of_val(self.plan.quads.as_slice())
    }

    /// The draw calls of the last frame.
    pub(super) fn draw_calls(&self) -> usize {
        self.plan.passes.iter().map(|pass| pass.calls.len()).sum()
    }

    pub(super) fn image_bytes(&self) -> u64 {
        self.atlas.bytes()
    }
}

fn views(
    bindings: &BindingCache,
    atlas: &TextureAtlas,
    targets: &TargetPool,
    textures: TextureSet,
) -> [wgpu::TextureView; TEXTURE_SLOTS] {
    textures.map(|source| match source {
        TextureSource::Blank => bindings.blank.clone(),
        TextureSource::Page(page) => atlas.page_view(page).unwrap_or(&bindings.blank).clone(),
        TextureSource::Target(target) => targets.view(target).clone(),
    })
}

#[cfg(feature = "view")]
impl DrawnFrame {
    /// Stretches the frame over the pass's viewport.
    pub fn present(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.uniforms, &[0]);
        pass.set_bind_group(1, &self.textures, &[]);
        pass.draw(0..4, 0..1);
    }
}
