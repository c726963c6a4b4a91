//! Draws into memory, with no window.

use glam::UVec2;
use weft_data::draw::{Frame, Image};

use super::atlas::{FORMAT, texture_descriptor};
use super::renderer::Renderer;

const DRIVER_HINT: &str =
    "Without a graphics card, install a software driver (on Debian and Ubuntu: mesa-vulkan-drivers)";

/// Why a frame cannot be drawn off screen.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    /// The machine has no graphics adapter.
    #[error("cannot draw: {0}. {DRIVER_HINT}")]
    NoAdapter(wgpu::RequestAdapterError),
    /// The adapter gave no device.
    #[error("cannot draw: {0}. {DRIVER_HINT}")]
    NoDevice(wgpu::RequestDeviceError),
    /// A frame of this size is larger than the device's textures.
    #[error("cannot draw: this device cannot make a picture of {} by {}. {DRIVER_HINT}", .0.x, .0.y)]
    TooLarge(UVec2),
    /// Waiting for the device failed.
    #[error("cannot draw: {0}. {DRIVER_HINT}")]
    Poll(wgpu::PollError),
    /// The pixels could not be read back.
    #[error("cannot draw: {0}. {DRIVER_HINT}")]
    Readback(wgpu::MapRangeError),
}

/// A renderer with a device of its own.
pub struct Offscreen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    draw_calls: usize,
}

impl Offscreen {
    /// Opens the best device that there is, a software one included.
    pub fn new() -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()))
            .map_err(GpuError::NoAdapter)?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(GpuError::NoDevice)?;
        Ok(Self { renderer: Renderer::new(&device, &queue, FORMAT), device, queue, draw_calls: 0 })
    }

    /// Draws a frame into an image of the frame's size.
    pub fn draw(&mut self, frame: &Frame) -> Result<Image, GpuError> {
        let size = frame.size.round().as_uvec2().max(UVec2::ONE);
        if size.max_element() > self.device.limits().max_texture_dimension_2d {
            return Err(GpuError::TooLarge(size));
        }
        let prepared = self.renderer.prepare(frame, size.as_vec2());
        self.draw_calls = prepared.draw_calls();
        let texture = self.device.create_texture(&texture_descriptor(
            size,
            wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        ));
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        };
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        prepared.paint(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        }));

        let stride = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(size.y),
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(GpuError::Poll)?;
        let rows = buffer.get_mapped_range(..).map_err(GpuError::Readback)?;
        Ok(Image {
            size,
            rgba: rows.chunks(stride as usize).flat_map(|row| &row[..size.x as usize * 4]).copied().collect(),
        })
    }

    /// Does only the CPU's part of [`Offscreen::draw`], for benchmarks. Returns the bytes of instances uploaded.
    pub fn prepare_only(&mut self, frame: &Frame) -> usize {
        let prepared = self.renderer.prepare(frame, frame.size);
        self.draw_calls = prepared.draw_calls();
        self.queue.submit([]);
        prepared.bytes()
    }

    /// How many draw calls the last frame took.
    pub fn draw_calls(&self) -> usize {
        self.draw_calls
    }
}
