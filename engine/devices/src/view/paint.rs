//! Runs the engine's renderer inside egui's, as a paint callback.

use std::sync::OnceLock;

use egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState, ScreenDescriptor};
use glam::Vec2;
use weft_data::draw::Frame;

use crate::gpu::{PreparedFrame, Renderer};

/// Gives a window a renderer. Call this once, before the window's first [`paint_frame`].
pub fn install_renderer(state: &RenderState) {
    state.renderer.write().callback_resources.insert(Renderer::new(&state.device, &state.queue, state.target_format));
}

/// Stretches a frame over `rect`, which must lie inside the window.
pub fn paint_frame(painter: &egui::Painter, rect: egui::Rect, frame: Frame) {
    if rect.is_positive() {
        painter.add(Callback::new_paint_callback(rect, FrameCallback { frame, rect, prepared: OnceLock::new() }));
    }
}

struct FrameCallback {
    frame: Frame,
    rect: egui::Rect,
    prepared: OnceLock<PreparedFrame>,
}

impl CallbackTrait for FrameCallback {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        screen: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        if let Some(renderer) = resources.get_mut::<Renderer>() {
            let pixels =
                egui::epaint::ViewportInPixels::from_points(&self.rect, screen.pixels_per_point, screen.size_in_pixels);
            let target = Vec2::new(pixels.width_px as f32, pixels.height_px as f32).max(Vec2::ONE);
            self.prepared.get_or_init(|| renderer.prepare(&self.frame, target));
        }
        Vec::new()
    }

    fn paint(&self, _: egui::PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        if let Some(prepared) = self.prepared.get() {
            prepared.paint(pass);
        }
    }
}
