//! The device, and the making and filling of its textures.

use glam::UVec2;

pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Dim light would show bands in 8 bits, and WebGL2 cannot always draw into floats.
pub const LIGHT_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgb10a2Unorm;

/// A device with its queue.
#[derive(Clone)]
pub struct GpuHandle {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub max_texture_side: u32,
    pub max_buffer_bytes: u64,
}

impl GpuHandle {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let limits = device.limits();
        Self {
            device: device.clone(),
            queue: queue.clone(),
            max_texture_side: limits.max_texture_dimension_2d,
            // Offsets into a buffer of uniforms have 32 bits.
            max_buffer_bytes: limits.max_buffer_size.min(1 << 31),
        }
    }

    /// A clear texture that can be read, written and drawn into.
    pub fn new_texture(&self, size: UVec2, format: wgpu::TextureFormat) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usages;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("weft"),
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Usages::TEXTURE_BINDING | Usages::COPY_DST | Usages::COPY_SRC | Usages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&wgpu::TextureViewDescriptor::default())
    }

    /// Fills a part of a texture with rows of four bytes for each texel.
    pub fn write_texture(&self, view: &wgpu::TextureView, corner: UVec2, size: UVec2, texels: &[u8]) {
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(size.x * 4), rows_per_image: None };
        let target = wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() };
        self.queue.write_texture(target, texels, layout, extent(size));
    }
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}
