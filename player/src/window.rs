//! Plays in a window.

use egui::{Color32, Key, ViewportCommand};
use weft_engine::tooling::{GameView, Recording, install_renderer};

use crate::host::{Failure, Host};
use crate::options::Options;

/// The window starts at the largest whole multiple of the view that fits in this.
const ROOMY: egui::Vec2 = egui::vec2(1400.0, 800.0);

pub fn play(host: &mut Host, run: Recording, options: &Options) -> Result<Recording, Failure> {
    let settings = &run.game().program().game;
    let (title, view_size) = (settings.title.to_string(), egui::vec2(settings.view.x, settings.view.y));
    let fit = (ROOMY / view_size).min_elem();
    let viewport = egui::ViewportBuilder::default()
        .with_title(&title)
        .with_inner_size(view_size * if fit >= 1.0 { fit.floor() } else { fit });
    let mut view = GameView::new(run);
    view.ticks_left = options.ticks;
    if options.watch {
        // A running game repaints all the time, so it needs no waking.
        host.watch(|| {})?;
    }
    let window = Window { host, view: &mut view };
    let create = |context: &eframe::CreationContext<'_>| {
        context.wgpu_render_state.iter().for_each(install_renderer);
        Ok(Box::new(window) as Box<dyn eframe::App>)
    };
    eframe::run_native(&title, eframe::NativeOptions { viewport, ..Default::default() }, Box::new(create))
        .map_err(Failure::Window)?;
    Ok(view.run)
}

struct Window<'a> {
    host: &'a mut Host,
    view: &'a mut GameView,
}

impl eframe::App for Window<'_> {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let is_pressed = |key| ui.input(|input| input.key_pressed(key));
        self.view.shows_timer ^= is_pressed(Key::F3);
        self.view.shows_wireframes ^= is_pressed(Key::F4);
        if is_pressed(Key::F11) {
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(
                ui.input(|input| input.viewport().fullscreen != Some(true)),
            ));
        }
        self.host.reload(self.view.run.game_mut());
        let area = ui.max_rect();
        self.host.tell(&self.view.show(ui));
        if let Some(error) = self.host.errors().next() {
            let text = ui.painter().layout(
                error.to_string(),
                egui::FontId::monospace(13.0),
                Color32::WHITE,
                area.width() - 16.0,
            );
            let banner = area.with_min_y(area.max.y - text.size().y - 12.0);
            ui.painter().rect_filled(banner, 0.0, Color32::DARK_RED);
            ui.painter().galley(banner.min + egui::vec2(8.0, 6.0), text, Color32::WHITE);
        }
        if self.view.ticks_left == Some(0) || self.view.run.game().has_ended() {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
