//! Draws into memory, with no window.

use glam::UVec2;
use weft_data::draw::{Frame, Image, LightSource};

use super::loss::LossWatch;
use super::renderer::Renderer;

/// A light's shadows need textures this wide. No real device has less than twice as much.
const MIN_TEXTURE_SIDE: u32 = LightSource::SHADOW_RAYS as u32;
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
    loss: LossWatch,
    renderer: Renderer,
    /// The time that each frame stands for. Images are let go after a minute of frames that do not show them.
    pub frame_seconds: f32,
}

impl Offscreen {
    /// Opens the best device that there is, a software one included.
    pub fn new() -> Result<Self, GpuError> {
        Self::with_texture_limit(u32::MAX)
    }

    /// Opens a device whose textures are at most this wide and high, as those of a small one are.
    pub fn with_texture_limit(side: u32) -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()))
            .map_err(GpuError::NoAdapter)?;
        let mut required_limits = adapter.limits();
        required_limits.max_texture_dimension_2d =
            required_limits.max_texture_dimension_2d.min(side.max(MIN_TEXTURE_SIDE));
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(GpuError::NoDevice)?;
        // Any other error is a fault of the renderer's, which no picture should hide.
        let loss = LossWatch::new(&device, || {}, |error| panic!("{error}"));
        Ok(Self { renderer: Renderer::new(&device, &queue), device, queue, loss, frame_seconds: 1.0 / 60.0 })
    }

    /// Draws a frame into an image of the frame's size, with premultiplied alpha. A lost device is replaced.
    pub fn draw(&mut self, frame: &Frame) -> Result<Image, GpuError> {
        if !self.loss.is_lost() {
            let image = self.draw_once(frame);
            if !self.loss.is_lost() {
                return image;
            }
        }
        let reopened = Self::with_texture_limit(self.device.limits().max_texture_dimension_2d)?;
        *self = Self { frame_seconds: self.frame_seconds, ..reopened };
        self.draw_once(frame)
    }

    fn draw_once(&mut self, frame: &Frame) -> Result<Image, GpuError> {
        let size = frame.size.round().as_uvec2().max(UVec2::ONE);
        if size.max_element() > self.device.limits().max_texture_dimension_2d {
            return Err(GpuError::TooLarge(size));
        }
        self.renderer.begin_round(self.frame_seconds);
        let uploaded = self.renderer.upload(frame, size);
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let texture = self.renderer.encode(&mut encoder, &uploaded);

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
        self.renderer.begin_round(self.frame_seconds);
        self.renderer.upload(frame, frame.size.as_uvec2());
        self.queue.submit([]);
        self.renderer.instance_bytes()
    }

    /// How many draw calls the last frame took.
    pub fn draw_calls(&self) -> usize {
        self.renderer.draw_calls()
    }

    /// The memory that images and glyphs take on the device.
    pub fn image_bytes(&self) -> u64 {
        self.renderer.image_bytes()
    }

    /// Loses the device, as a reset of its driver does.
    pub fn lose_device(&self) {
        self.device.destroy();
        _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }
}
