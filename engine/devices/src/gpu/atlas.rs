//! Packs images into a few large textures on first use.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2};
use weft_data::draw::Image;

const PAGE_SIDE: u32 = 2048;
/// Pages are never compacted. Once there are this many more than a frame needed, all are dropped and filled anew.
const SPARE_PAGES: usize = 3;

/// Where an image lies.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub page: usize,
    pub corner: Vec2,
}

pub(super) struct Page {
    texture: wgpu::Texture,
    pub bind_group: wgpu::BindGroup,
    space: etagere::AtlasAllocator,
}

pub(super) struct Atlas {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    pub pages: Vec<Page>,
    /// By the image's address, which the weak pointer keeps from being reused.
    slots: HashMap<usize, (Weak<Image>, Slot), foldhash::fast::FixedState>,
    /// How many pages the first frame since the last sweep filled.
    needed: Option<usize>,
}

impl Atlas {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, layout: wgpu::BindGroupLayout) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            layout,
            pages: Vec::new(),
            slots: HashMap::default(),
            needed: None,
        }
    }

    pub fn begin_frame(&mut self) {
        if !self.pages.is_empty() && self.pages.len() > *self.needed.get_or_insert(self.pages.len()) + SPARE_PAGES {
            (self.pages, self.slots, self.needed) = Default::default();
        }
        if self.pages.is_empty() {
            self.add_page(UVec2::ONE);
        }
    }

    /// `None` if the image is larger than this device's textures.
    pub fn slot(&mut self, image: &Arc<Image>) -> Option<Slot> {
        let key = Arc::as_ptr(image).addr();
        if let Some((_, slot)) = self.slots.get(&key) {
            return Some(*slot);
        }
        if image.size.max_element() > self.device.limits().max_texture_dimension_2d {
            return None;
        }
        let slot = self.allocate(image.size).or_else(|| {
            self.add_page(image.size);
            self.allocate(image.size)
        })?;
        self.upload(image, slot);
        self.slots.insert(key, (Arc::downgrade(image), slot));
        Some(slot)
    }

    fn allocate(&mut self, size: UVec2) -> Option<Slot> {
        self.pages.iter_mut().enumerate().find_map(|(page, candidate)| {
            let corner = candidate.space.allocate(etagere::size2(size.x as i32, size.y as i32))?.rectangle.min;
            Some(Slot { page, corner: Vec2::new(corner.x as f32, corner.y as f32) })
        })
    }

    fn add_page(&mut self, least: UVec2) {
        let size = least.map(|side| side.next_multiple_of(PAGE_SIDE));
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
        self.pages.push(Page {
            texture,
            bind_group,
            space: etagere::AtlasAllocator::new(etagere::size2(size.x as i32, size.y as i32)),
        });
    }

    /// Alpha is multiplied in, so that blending two texels leaves no dark fringe.
    fn upload(&self, image: &Image, slot: Slot) {
        let multiply = |pixel: &[u8; 4]| {
            [0, 1, 2]
                .map(|at| ((u16::from(pixel[at]) * u16::from(pixel[3]) + 127) / 255) as u8)
                .into_iter()
                .chain([pixel[3]])
        };
        let pixels: Vec<u8> = image.rgba.as_chunks().0.iter().flat_map(multiply).collect();
        let origin = wgpu::Origin3d { x: slot.corner.x as u32, y: slot.corner.y as u32, z: 0 };
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(image.size.x * 4), rows_per_image: None };
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.pages[slot.page].texture.as_image_copy() },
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
