//! The textures that frames and their effects are drawn into.

use std::collections::HashMap;

use glam::UVec2;

use super::textures::GpuHandle;

/// A texture of the pool, lent until the next round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Target {
    index: usize,
    pub size: UVec2,
}

type TargetShape = (UVec2, wgpu::TextureFormat);

/// Keeps the textures of the last round for this one. So a steady window makes none, and a resized one hoards none.
#[derive(Default)]
pub struct TargetPool {
    lent: Vec<(TargetShape, wgpu::TextureView)>,
    spare: HashMap<TargetShape, Vec<wgpu::TextureView>>,
}

impl TargetPool {
    pub fn begin_round(&mut self) {
        self.spare.clear();
        // In reverse, so that each request gets the texture that it got before, and finds its bind groups.
        for (shape, view) in self.lent.drain(..).rev() {
            self.spare.entry(shape).or_default().push(view);
        }
    }

    /// A texture with any content.
    pub fn lend(&mut self, gpu: &GpuHandle, size: UVec2, format: wgpu::TextureFormat) -> Target {
        let size = size.clamp(UVec2::ONE, UVec2::splat(gpu.max_texture_side));
        let view = self.spare.get_mut(&(size, format)).and_then(Vec::pop);
        self.lent.push(((size, format), view.unwrap_or_else(|| gpu.new_texture(size, format))));
        Target { index: self.lent.len() - 1, size }
    }

    pub fn view(&self, target: Target) -> &wgpu::TextureView {
        &self.lent[target.index].1
    }
}
