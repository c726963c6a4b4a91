//! Plays in a window.

use egui::{IconData, Key, Modifiers, ViewportCommand};
use weft_engine::prelude::Content;
use weft_engine::tooling::{Recording, Session, Sitters};

use super::options::Options;
use super::shell::{Failure, Shell};
use super::user_data::WindowState;
use crate::screen::Screen;

/// The window starts at the largest whole multiple of the view that fits in this.
const ROOMY: egui::Vec2 = egui::vec2(1400.0, 800.0);

pub fn play(
    shell: &mut Shell,
    run: Recording,
    session: Option<Session>,
    options: &Options,
) -> Result<(Recording, Option<Session>), Failure> {
    let content = run.game().program().clone();
    let (title, view) = (content.game.title.as_str(), egui::Vec2::from(content.game.view.to_array()));
    let storage = shell.profile.as_ref().filter(|_| options.is_casual()).map(|profile| profile.settings.clone());
    let stored = storage.as_deref().map(WindowState::read).unwrap_or_default();
    let (mut settings, fit) = (stored, (ROOMY / view).min_elem());
    let viewport = egui::ViewportBuilder::default()
        .with_title(title)
        .with_icon(icon(&content))
        .with_fullscreen(settings.fullscreen)
        .with_inner_size(settings.size.map_or(view * if fit >= 1.0 { fit.floor() } else { fit }, Into::into));
    let mut screen = Screen::new(run);
    // Whoever watches files is working in another window, and wants to see the change.
    (screen.view.ticks_left, screen.pauses_unfocused) =
        (options.ticks, options.is_casual() && !options.watch && session.is_none());
    if session.is_some() {
        (screen.view.session, screen.view.sitters) = (session, Sitters::One);
    }
    if options.follows_files() {
        // A running game repaints all the time, so it needs no waking.
        shell.watch(|| {})?;
    }
    let stop = shell.stop.clone();
    let window = Window { shell, screen: &mut screen, settings: &mut settings, is_casual: options.is_casual() };
    let create = |context: &eframe::CreationContext<'_>| {
        Screen::install(context);
        // A paused game draws no frames until something wakes it.
        let egui = context.egui_ctx.clone();
        stop.when_made(move || egui.request_repaint());
        Ok(Box::new(window) as Box<dyn eframe::App>)
    };
    // Or else Ctrl+X, Ctrl+C and Ctrl+V would not arrive as keys.
    let native = eframe::NativeOptions { viewport, clipboard_shortcuts: false, ..Default::default() };
    eframe::run_native(title, native, Box::new(create)).map_err(Failure::Window)?;
    if let Some(storage) = storage.filter(|_| stored != settings) {
        settings.write(&*storage);
    }
    Ok((screen.view.run, screen.view.session))
}

/// With none the system shows its own.
fn icon(content: &Content) -> IconData {
    let image = content.game.icon.0.as_ref().and_then(|path| content.sheet(path)).map(|sheet| &sheet.image);
    image
        .map(|image| IconData { rgba: image.rgba.clone(), width: image.size.x, height: image.size.y })
        .unwrap_or_default()
}

struct Window<'a> {
    shell: &'a mut Shell,
    screen: &'a mut Screen,
    settings: &'a mut WindowState,
    is_casual: bool,
}

impl eframe::App for Window<'_> {
    /// This runs while the window is minimised too.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.screen.follow_focus(context);
        if self.shell.stop.is_made() {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
        // A shared game ticks as it is drawn, and the others would take a pause for a lost connection.
        if self.screen.view.session.is_some() && context.input(|input| input.viewport().visible() == Some(false)) {
            context.send_viewport_cmd(ViewportCommand::RequestPaintWhileHidden);
            context.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.settings.fullscreen = ui.input(|input| input.viewport().fullscreen == Some(true));
        if !self.settings.fullscreen {
            self.settings.size = Some(ui.max_rect().size().into());
        }
        if ui.input_mut(|input| input.key_pressed(Key::F11) || input.consume_key(Modifiers::ALT, Key::Enter)) {
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(!self.settings.fullscreen));
        }
        self.shell.reload(self.screen.view.run.game_mut());
        let ending = self.screen.view.session.as_ref().and_then(Session::ending).map(ToString::to_string);
        // A person gets to read why the game is over.
        let is_cut_off = ending.is_some() && !self.is_casual;
        let outbox = self.screen.show(ui, ending.or_else(|| self.shell.errors().next().map(ToString::to_string)));
        self.shell.tell(&outbox);
        self.shell.follow_settings(self.screen.view.run.game());
        if let Some(stats) = &mut self.shell.stats {
            stats.ticks.extend(&self.screen.view.tick_times);
            stats.frames.push(std::time::Duration::from_secs_f32(ui.input(|input| input.unstable_dt)));
        }
        if is_cut_off || self.screen.view.ticks_left == Some(0) || self.screen.view.run.game().has_ended() {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
