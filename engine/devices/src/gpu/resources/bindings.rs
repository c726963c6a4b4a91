//! The one layout that all pipelines share, and its bind groups.

use std::collections::HashMap;

use glam::UVec2;
use weft_data::draw::BoundMaterial;

use super::textures::{COLOR_FORMAT, GpuHandle};
use crate::gpu::layouts::UNIFORM_BYTES;

/// The picture, the light map, and a material's images. The sampler is bound after them.
pub const TEXTURE_SLOTS: usize = 2 + BoundMaterial::MAX_IMAGES;

type TextureViews = [wgpu::TextureView; TEXTURE_SLOTS];

pub struct BindingCache {
    device: wgpu::Device,
    uniform_layout: wgpu::BindGroupLayout,
    texture_layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    pub blank: wgpu::TextureView,
    uniforms: Option<(wgpu::Buffer, wgpu::BindGroup)>,
    /// Each with whether this round has used it. A bind group keeps its textures alive.
    textures: HashMap<TextureViews, (wgpu::BindGroup, bool)>,
}

impl BindingCache {
    pub fn new(gpu: &GpuHandle) -> Self {
        let entry = |binding: usize, visibility, ty| wgpu::BindGroupLayoutEntry {
            binding: binding as u32,
            visibility,
            ty,
            count: None,
        };
        let layout = |entries: &[_]| {
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("weft"), entries })
        };
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(UNIFORM_BYTES as u64),
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let slots = (0..=TEXTURE_SLOTS).map(|slot| {
            entry(slot, wgpu::ShaderStages::FRAGMENT, if slot < TEXTURE_SLOTS { texture } else { sampler })
        });
        Self {
            device: gpu.device.clone(),
            uniform_layout: layout(&[entry(0, wgpu::ShaderStages::VERTEX_FRAGMENT, uniform)]),
            texture_layout: layout(&Vec::from_iter(slots)),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            blank: gpu.new_texture(UVec2::ONE, COLOR_FORMAT),
            uniforms: None,
            textures: HashMap::new(),
        }
    }

    pub fn pipeline_layout(&self) -> wgpu::PipelineLayout {
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("weft"),
            bind_group_layouts: &[Some(&self.uniform_layout), Some(&self.texture_layout)],
            immediate_size: 0,
        })
    }

    pub fn begin_round(&mut self) {
        self.textures.retain(|_, (_, was_used)| std::mem::take(was_used));
    }

    pub fn uniforms(&mut self, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
        self.uniforms.take_if(|(bound, _)| bound != buffer);
        let new_group = || {
            let size = wgpu::BufferSize::new(UNIFORM_BYTES as u64);
            let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
            (buffer.clone(), bind_group(&self.device, &self.uniform_layout, [resource]))
        };
        self.uniforms.get_or_insert_with(new_group).1.clone()
    }

    pub fn textures(&mut self, views: TextureViews) -> wgpu::BindGroup {
        let (group, was_used) = self.textures.entry(views).or_insert_with_key(|views| {
            let sampler = wgpu::BindingResource::Sampler(&self.sampler);
            let resources = views.iter().map(wgpu::BindingResource::TextureView).chain([sampler]);
            (bind_group(&self.device, &self.texture_layout, resources), true)
        });
        *was_used = true;
        group.clone()
    }
}

fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries =
        Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("weft"), layout, entries: &entries })
}
