//! Packs images into a few large textures, the pages of the atlas, on first use.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2};
use weft_data::draw::{Image, Texture};

const PAGE_SIDE_PX: u32 = 2048;
/// Pages are never compacted. Once there are this many more than a frame needed, all are dropped and filled anew.
const SPARE_PAGES: usize = 3;

/// Where an image is in the atlas.
#[derive(Clone, Copy)]
pub(super) struct AtlasRegion {
    pub page: usize,
    /// The top left corner, in texels.
    pub corner: Vec2,
}

pub(super) struct AtlasPage {
    texture: wgpu::Texture,
    pub bind_group: wgpu::BindGroup,
    allocator: etagere::AtlasAllocator,
}

pub(super) struct TextureAtlas {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    pub pages: Vec<AtlasPage>,
    /// By the image's address, which the weak pointer keeps from being reused.
    regions: HashMap<usize, (Weak<Texture>, AtlasRegion), foldhash::fast::FixedState>,
    /// How many pages the first frame since the last reset filled.
    pages_needed: Option<usize>,
}

impl TextureAtlas {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, layout: wgpu::BindGroupLayout) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            layout,
            pages: Vec::new(),
            regions: HashMap::default(),
            pages_needed: None,
        }
    }

    pub fn begin_frame(&mut self) {
        if !self.pages.is_empty() && self.pages.len() > *self.pages_needed.get_or_insert(self.pages.len()) + SPARE_PAGES
        {
            self.pages.clear();
            self.regions.clear();
            self.pages_needed = None;
        }
        if self.pages.is_empty() {
            self.add_page(UVec2::ONE);
        }
    }

    /// The image's region, after uploading it if it is new. `None` if the image is larger than this device's textures.
    pub fn region(&mut self, image: &Arc<Texture>) -> Option<AtlasRegion> {
        let key = Arc::as_ptr(image).addr();
        if let Some((_, region)) = self.regions.get(&key) {
            return Some(*region);
        }
        if image.size.max_element() > self.device.limits().max_texture_dimension_2d {
            return None;
        }
        let region = self.allocate(image.size).or_else(|| {
            self.add_page(image.size);
            self.allocate(image.size)
        })?;
        self.upload(&image.pixels(), region);
        self.regions.insert(key, (Arc::downgrade(image), region));
        Some(region)
    }

    fn allocate(&mut self, size: UVec2) -> Option<AtlasRegion> {
        self.pages.iter_mut().enumerate().find_map(|(page, candidate)| {
            let corner = candidate.allocator.allocate(etagere::size2(size.x as i32, size.y as i32))?.rectangle.min;
            Some(AtlasRegion { page, corner: Vec2::new(corner.x as f32, corner.y as f32) })
        })
    }

    fn add_page(&mut self, min_size: UVec2) {
        let size = min_size.map(|side| side.next_multiple_of(PAGE_SIDE_PX));
        let texture = self.device.create_texture(&texture_descriptor(
            size,
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        ));
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let entries = [wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
        let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("weft atlas"),
            layout: &self.layout,
            entries: &entries,
        });
        self.pages.push(AtlasPage {
            texture,
            bind_group,
            allocator: etagere::AtlasAllocator::new(etagere::size2(size.x as i32, size.y as i32)),
        });
    }

    /// Alpha is premultiplied, so that blending two texels leaves no dark fringe.
    fn upload(&self, image: &Image, region: AtlasRegion) {
        let premultiply = |pixel: &[u8; 4]| {
            [0, 1, 2]
                .map(|channel| ((u16::from(pixel[channel]) * u16::from(pixel[3]) + 127) / 255) as u8)
                .into_iter()
                .chain([pixel[3]])
        };
        let pixels: Vec<u8> = image.rgba.as_chunks().0.iter().flat_map(premultiply).collect();
        let origin = wgpu::Origin3d { x: region.corner.x as u32, y: region.corner.y as u32, z: 0 };
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(image.size.x * 4), rows_per_image: None };
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.pages[region.page].texture.as_image_copy() },
            &pixels,
            layout,
            extent(image.size),
        );
    }
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(super) fn texture_descriptor(size: UVec2, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
    let dimension = wgpu::TextureDimension::D2;
    wgpu::TextureDescriptor {
        label: Some("weft"),
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format: FORMAT,
        usage,
        view_formats: &[],
    }
}
