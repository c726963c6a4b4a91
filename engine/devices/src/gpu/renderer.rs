//! The render pipeline, and the upload of a frame for it.

use std::ops::Range;

use glam::Vec2;
use weft_data::draw::Frame;
use wgpu::util::DeviceExt;

use super::atlas::TextureAtlas;
use super::instances::{InstanceBatcher, QuadInstance};
use super::text::FontCache;

pub(crate) struct Renderer {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
    atlas: TextureAtlas,
    fonts: FontCache,
    /// The last frame's instances, kept to reuse their memory.
    instances: Vec<QuadInstance>,
}

/// A frame on the GPU, to be painted into a viewport of the size that it was prepared for.
pub(crate) struct PreparedFrame {
    pipeline: wgpu::RenderPipeline,
    instances: wgpu::Buffer,
    batches: Vec<(wgpu::BindGroup, Range<u32>)>,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
        let buffer = wgpu::VertexBufferLayout {
            array_stride: size_of::<QuadInstance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &QuadInstance::ATTRIBUTES,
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
                entry_point: Some("vertex_main"),
                compilation_options: compilation_options(),
                buffers: &[Some(buffer)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment_main"),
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
            atlas: TextureAtlas::new(device, queue, pipeline.get_bind_group_layout(0)),
            pipeline,
            fonts: FontCache::default(),
            instances: Vec::new(),
        }
    }

    /// `target` is the viewport's size in device pixels.
    pub fn prepare(&mut self, frame: &Frame, target: Vec2) -> PreparedFrame {
        self.atlas.begin_frame();
        let InstanceBatcher { mut instances, mut batches, .. } =
            InstanceBatcher::of(frame, target, &mut self.atlas, &mut self.fonts, std::mem::take(&mut self.instances));
        let max_instances =
            (self.device.limits().max_buffer_size / size_of::<QuadInstance>() as u64).min(u32::MAX.into()) as u32;
        instances.truncate(max_instances as usize);
        for (_, range) in &mut batches {
            *range = range.start.min(max_instances)..range.end.min(max_instances);
        }
        let contents = bytemuck::cast_slice(&instances);
        let buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("weft instances"),
            contents,
            usage: wgpu::BufferUsages::VERTEX,
        });
        self.instances = instances;
        let batches =
            batches.into_iter().map(|(page, range)| (self.atlas.pages[page].bind_group.clone(), range)).collect();
        PreparedFrame { pipeline: self.pipeline.clone(), instances: buffer, batches }
    }
}

impl PreparedFrame {
    pub fn paint(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        for (page, range) in &self.batches {
            pass.set_bind_group(0, page, &[]);
            pass.draw(0..4, range.clone());
        }
    }

    pub fn bytes(&self) -> usize {
        self.instances.size() as usize
    }

    pub fn draw_calls(&self) -> usize {
        self.batches.len()
    }
}
