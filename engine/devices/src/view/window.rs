//! Runs a desktop window, and opens it again with the same app when its graphics device is lost. eframe cannot give a
//! window another device.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use egui::{Context, ViewportBuilder, ViewportCommand};
use web_time::Instant;

use super::paint::{graphics_configuration, install_renderer, watch_device};
use crate::gpu::LossWatch;

/// A driver needs a moment to come back.
const REOPEN_DELAY: Duration = Duration::from_millis(500);
/// A device that fails this often, each time within [`STEADY_TIME`], will not recover.
const MAX_QUICK_FAILURES: u32 = 10;
const STEADY_TIME: Duration = Duration::from_secs(30);

/// Why a window cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// It could not be opened.
    #[error(transparent)]
    Open(#[from] eframe::Error),
    /// Each new device was lost too.
    #[error("the graphics device keeps failing; its driver may be at fault, or a shader that takes too long")]
    KeepsFailing,
}

/// How many devices the window has had before its present one. Textures that were loaded on those are gone.
pub fn earlier_devices(context: &Context) -> u32 {
    context.data(|data| data.get_temp(device_count_id())).unwrap_or(0)
}

fn device_count_id() -> egui::Id {
    egui::Id::unique("the earlier graphics devices")
}

/// Shows the app that `create` makes, until its window is closed. `create` installs the first renderer.
pub fn run_window<A: eframe::App>(
    name: &str,
    mut viewport: ViewportBuilder,
    create: impl FnOnce(&eframe::CreationContext<'_>) -> A,
) -> Result<(), WindowError> {
    let context = Context::default();
    let (mut create, mut app) = (Some(create), None);
    let mut quick_failures = 0;
    loop {
        // There is a watch once the window has opened.
        let (mut loss, began) = (None::<LossWatch>, Instant::now());
        let (create_slot, app_slot, loss_slot) = (&mut create, &mut app, &mut loss);
        let open: eframe::AppCreator<'_> = Box::new(move |creation| {
            let mut time_offset = 0.0;
            match create_slot.take() {
                Some(create) => *app_slot = Some(create(creation)),
                None => time_offset = carry_over(creation),
            }
            let watch = creation.wgpu_render_state.as_ref().map(|state| watch_device(&creation.egui_ctx, state));
            let loss = loss_slot.insert(watch.unwrap_or_default()).clone();
            let app = app_slot.as_mut().ok_or("the window has no app")?;
            Ok(Box::new(LentApp { app, loss, time_offset }))
        });
        // With clipboard shortcuts on, Ctrl+X, Ctrl+C and Ctrl+V would not arrive as keys, which a game may use.
        let options = eframe::NativeOptions {
            viewport: viewport.clone(),
            clipboard_shortcuts: false,
            wgpu_options: graphics_configuration(),
            ..Default::default()
        };
        let run = || eframe::run_native_ext(name, options, Some(context.clone()), open);
        match catch_unwind(AssertUnwindSafe(run)) {
            // wgpu panics as it drops a Vulkan surface whose last frame could not be presented. On Linux the next run
            // then only ends the interrupted event loop, and opens no window.
            Err(_) if loss.as_ref().is_some_and(LossWatch::is_lost) => {}
            Err(panic) => resume_unwind(panic),
            Ok(result) if loss.as_ref().map_or(quick_failures == 0, |loss| !loss.is_lost()) => return Ok(result?),
            Ok(_) => {}
        }
        quick_failures = if began.elapsed() < STEADY_TIME { quick_failures + 1 } else { 1 };
        if quick_failures > MAX_QUICK_FAILURES {
            return Err(WindowError::KeepsFailing);
        }
        if loss.is_some() {
            tracing::warn!("The graphics device was lost, so the window opens again");
        }
        viewport = as_it_was(viewport, &context);
        std::thread::sleep(REOPEN_DELAY);
    }
}

/// Readies a new device for the app, and returns the time that the app has reached.
fn carry_over(creation: &eframe::CreationContext<'_>) -> f64 {
    if let Some(state) = &creation.wgpu_render_state {
        install_renderer(state);
    }
    let context = &creation.egui_ctx;
    let count = earlier_devices(context) + 1;
    context.data_mut(|data| data.insert_temp(device_count_id(), count));
    if context.cumulative_pass_nr() > 0 {
        let glyphs = egui::epaint::ImageDelta::full(
            context.fonts(|fonts| fonts.image()),
            egui::epaint::TextureAtlas::texture_options(),
        );
        context.tex_manager().write().set(egui::TextureId::default(), glyphs);
    }
    context.input(|input| input.time)
}

/// The viewport with the place, size, state and title that its window last had.
fn as_it_was(viewport: ViewportBuilder, context: &Context) -> ViewportBuilder {
    let last = context.input(|input| input.viewport().clone());
    let zoom = context.zoom_factor();
    ViewportBuilder {
        title: last.title.filter(|title| !title.is_empty()).or(viewport.title.clone()),
        position: last.outer_rect.map(|rect| rect.min * zoom),
        inner_size: last.inner_rect.map(|rect| rect.size() * zoom).or(viewport.inner_size),
        maximized: last.maximized,
        fullscreen: last.fullscreen,
        ..viewport
    }
}

/// An app that outlives its window.
struct LentApp<'a, A> {
    app: &'a mut A,
    loss: LossWatch,
    /// Each window's clock starts at 0, and the app's must not run backwards.
    time_offset: f64,
}

impl<A: eframe::App> eframe::App for LentApp<'_, A> {
    fn raw_input_hook(&mut self, context: &Context, input: &mut egui::RawInput) {
        input.time = input.time.map(|time| time + self.time_offset);
        self.app.raw_input_hook(context, input);
    }

    fn logic(&mut self, context: &Context, frame: &mut eframe::Frame) {
        if self.loss.is_lost() {
            context.send_viewport_cmd(ViewportCommand::Close);
        } else {
            self.app.logic(context, frame);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        if !self.loss.is_lost() {
            self.app.ui(ui, frame);
        }
        // egui panics if it has shapes to upload to a lost device.
        if self.loss.is_lost() {
            ui.ctx().graphics_mut(std::mem::take);
        }
    }
}
