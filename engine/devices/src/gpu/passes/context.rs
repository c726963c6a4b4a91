//! What each step of planning a frame is given.

use glam::UVec2;

use crate::gpu::layouts::FilterUniforms;
use crate::gpu::plan::Plan;
use crate::gpu::resources::{COLOR_FORMAT, FilterKind, GpuHandle, PipelineCache, Target, TargetPool, TextureAtlas};
use crate::gpu::text::FontCache;

/// The plan so far, and the resources that it names.
pub struct PlanContext<'a> {
    pub gpu: &'a GpuHandle,
    pub plan: &'a mut Plan,
    pub atlas: &'a mut TextureAtlas,
    pub fonts: &'a mut FontCache,
    pub targets: &'a mut TargetPool,
    pub pipelines: &'a mut PipelineCache,
}

impl PlanContext<'_> {
    pub fn color_target(&mut self, size: UVec2) -> Target {
        self.targets.lend(self.gpu, size, COLOR_FORMAT)
    }

    /// Runs a filter into a new target.
    pub fn filtered(&mut self, kind: FilterKind, sources: &[Target], size: UVec2, uniforms: &FilterUniforms) -> Target {
        let target = self.color_target(size);
        let call = self.plan.filter_call(kind, sources, uniforms);
        self.plan.add_pass(target, Some(wgpu::Color::TRANSPARENT), vec![call]);
        target
    }
}
