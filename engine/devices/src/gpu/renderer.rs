//! The pipeline, and a frame made ready for it.

use std::ops::Range;

use glam::Vec2;
use weft_data::draw::Frame;
use wgpu::util::DeviceExt;

use super::atlas::Atlas;
use super::instances::{Instance, Instances};
use super::text::Fonts;

pub(crate) struct Renderer {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
    atlas: Atlas,
    fonts: Fonts,
    /// The last frame's, kept for their memory.
    instances: Vec<Instance>,
}

/// A frame on the GPU, to be painted into a viewport of the size that it was prepared for.
pub(crate) struct Prepared {
    pipeline: wgpu::RenderPipeline,
    instances: wgpu::Buffer,
    runs: Vec<(wgpu::BindGroup, Range<u32>)>,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
        let buffer = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &Instance::ATTRIBUTES,
        };
        let target = wgpu::ColorTargetState {
            format,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        };
        let compilation_options = wgpu::PipelineCompilationOptions::default;
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("weft"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("place"),
                compilation_options: compilation_options(),
                buffers: &[Some(buffer)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("shade"),
                compilation_options: compilation_options(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: wgpu::MultisampleState::default(),
            multiview_mask: None,
            cache: None,
        });
        Self {
            device: device.clone(),
            atlas: Atlas::new(device, queue, pipeline.get_bind_group_layout(0)),
            pipeline,
            fonts: Fonts::default(),
            instances: Vec::new(),
        }
    }

    /// `target` is the viewport's size in device pixels.
    pub fn prepare(&mut self, frame: &Frame, target: Vec2) -> Prepared {
        self.atlas.begin_frame();
        let Instances { mut all, mut runs, .. } =
            Instances::of(frame, target, &mut self.atlas, &mut self.fonts, std::mem::take(&mut self.instances));
        let most = (self.device.limits().max_buffer_size / size_of::<Instance>() as u64).min(u32::MAX.into()) as u32;
        all.truncate(most as usize);
        runs.iter_mut().for_each(|(_, run)| *run = run.start.min(most)..run.end.min(most));
        let contents = bytemuck::cast_slice(&all);
        let instances = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("weft instances"),
            contents,
            usage: wgpu::BufferUsages::VERTEX,
        });
        self.instances = all;
        let runs = runs.into_iter().map(|(page, run)| (self.atlas.pages[page].bind_group.clone(), run)).collect();
        Prepared { pipeline: self.pipeline.clone(), instances, runs }
    }
}

impl Prepared {
    pub fn paint(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        for (page, run) in &self.runs {
            pass.set_bind_group(0, page, &[]);
            pass.draw(0..4, run.clone());
        }
    }

    pub fn bytes(&self) -> usize {
        self.instances.size() as usize
    }

    pub fn draw_calls(&self) -> usize {
        self.runs.len()
    }
}
