//! A buffer that lasts, and that each round fills anew.

use super::textures::GpuHandle;

const MIN_BYTES: u64 = 1 << 16;
/// A multiple of every device's alignment for uniforms and vertices.
const ALIGNMENT: u64 = 256;

pub struct StreamBuffer {
    buffer: wgpu::Buffer,
    used: u64,
}

impl StreamBuffer {
    pub fn new(gpu: &GpuHandle, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: new_buffer(gpu, usage | wgpu::BufferUsages::COPY_DST, MIN_BYTES), used: 0 }
    }

    pub fn begin_round(&mut self) {
        self.used = 0;
    }

    /// Uploads as many whole items of `stride` bytes as the device's largest buffer holds. Returns their buffer, their
    /// offset in it, and their number.
    pub fn write(&mut self, gpu: &GpuHandle, bytes: &[u8], stride: usize) -> (wgpu::Buffer, u64, u32) {
        let count = (bytes.len() as u64).min(gpu.max_buffer_bytes) / stride as u64;
        let length = count * stride as u64;
        if self.used + length > self.buffer.size() {
            // Earlier frames of the round keep the old buffer alive.
            let size = (self.used + length).next_power_of_two().min(gpu.max_buffer_bytes);
            *self = Self { buffer: new_buffer(gpu, self.buffer.usage(), size), used: 0 };
        }
        let offset = self.used;
        if length > 0 {
            gpu.queue.write_buffer(&self.buffer, offset, &bytes[..length as usize]);
        }
        self.used = (offset + length).next_multiple_of(ALIGNMENT);
        (self.buffer.clone(), offset, count as u32)
    }
}

fn new_buffer(gpu: &GpuHandle, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: Some("weft"), size, usage, mapped_at_creation: false })
}
