//! Runs the engine's renderer inside egui's, as a paint callback.

use std::sync::{Arc, OnceLock};

use egui_wgpu::{
    Callback, CallbackResources, CallbackTrait, RenderState, ScreenDescriptor, WgpuConfiguration, WgpuSetup,
};
use glam::UVec2;
use weft_data::draw::Frame;

use crate::gpu::{DrawnFrame, LossWatch, Renderer};

/// The renderer of a window.
struct WindowRenderer {
    renderer: Renderer,
    format: wgpu::TextureFormat,
    /// egui's time in the last round, and whether egui has finished preparing that round.
    round_seconds: f64,
    is_round_over: bool,
}

/// egui's configuration, but asking for no larger textures than the device has. egui itself insists on 8192 pixels.
pub fn graphics_configuration() -> WgpuConfiguration {
    let mut configuration = WgpuConfiguration::default();
    if let WgpuSetup::CreateNew(setup) = &mut configuration.wgpu_setup {
        setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits()),
            ..Default::default()
        });
    }
    configuration
}

/// Gives a window a renderer. Call this once for each device, before the first [`paint_frame`] on it.
pub fn install_renderer(state: &RenderState) {
    let renderer = Renderer::new(&state.device, &state.queue);
    let installed = WindowRenderer { renderer, format: state.target_format, round_seconds: 0.0, is_round_over: true };
    state.renderer.write().callback_resources.insert(installed);
}

/// Watches a window's device. Its loss wakes the window, and its other errors are logged.
pub fn watch_device(context: &egui::Context, state: &RenderState) -> LossWatch {
    let waker = context.clone();
    LossWatch::new(&state.device, move || waker.request_repaint(), |error| tracing::error!("{error}"))
}

/// Stretches a frame over `rect`, which must lie inside the window.
pub fn paint_frame(painter: &egui::Painter, rect: egui::Rect, frame: Frame) {
    // egui prepares a callback even if it is out of sight.
    if rect.is_positive() && rect.intersects(painter.clip_rect()) {
        let seconds = painter.ctx().input(|input| input.time);
        painter.add(Callback::new_paint_callback(rect, FrameCallback { frame, rect, seconds, drawn: OnceLock::new() }));
    }
}

struct FrameCallback {
    frame: Frame,
    rect: egui::Rect,
    seconds: f64,
    drawn: OnceLock<DrawnFrame>,
}

impl CallbackTrait for FrameCallback {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        screen: &ScreenDescriptor,
        encoder: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        if let Some(window) = resources.get_mut::<WindowRenderer>() {
            if std::mem::take(&mut window.is_round_over) {
                let last_seconds = std::mem::replace(&mut window.round_seconds, self.seconds);
                window.renderer.begin_round((self.seconds - last_seconds) as f32);
            }
            let pixels =
                egui::epaint::ViewportInPixels::from_points(&self.rect, screen.pixels_per_point, screen.size_in_pixels);
            let size = UVec2::new(pixels.width_px as u32, pixels.height_px as u32);
            self.drawn.get_or_init(|| window.renderer.draw_for_window(encoder, &self.frame, size, window.format));
        }
        Vec::new()
    }

    fn finish_prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        _: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        if let Some(window) = resources.get_mut::<WindowRenderer>() {
            window.is_round_over = true;
        }
        Vec::new()
    }

    fn paint(&self, _: egui::PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        if let Some(drawn) = self.drawn.get() {
            drawn.present(pass);
        }
    }
}
