//! Plays in a window.

use egui::{IconData, Key, Modifiers, ViewportCommand};
use weft_engine::net::NetSession;
use weft_engine::prelude::Content;
use weft_engine::sim::Recording;
use weft_engine::view::{LocalPlayers, run_window};

use super::error::PlayerError;
use super::options::PlayerOptions;
use super::runtime::DesktopRuntime;
use super::user_data::WindowState;
use crate::fullscreen::{FullscreenLink, wants_fullscreen};
use crate::screen::GameScreen;

/// The window starts at the largest whole multiple of the view that fits in this.
const MAX_INITIAL_SIZE: egui::Vec2 = egui::vec2(1400.0, 800.0);

pub fn play(
    runtime: &mut DesktopRuntime,
    recording: Recording,
    session: Option<NetSession>,
    options: &PlayerOptions,
) -> Result<(Recording, Option<NetSession>), PlayerError> {
    let content = recording.game().program().clone();
    let title = content.game.title.as_str();
    let view = egui::Vec2::from(content.game.view.to_array());
    let storage = match &runtime.profile {
        Some(profile) if options.is_interactive() => Some(profile.settings.clone()),
        _ => None,
    };
    let stored = storage.as_deref().map(WindowState::read).unwrap_or_default();
    let mut state = stored;
    if options.is_interactive() {
        state.fullscreen = wants_fullscreen(recording.game()).unwrap_or(state.fullscreen);
    }
    let scale = (MAX_INITIAL_SIZE / view).min_elem();
    let viewport = egui::ViewportBuilder::default()
        .with_title(title)
        .with_icon(icon(&content))
        .with_fullscreen(state.fullscreen)
        .with_inner_size(state.size.map_or(view * if scale >= 1.0 { scale.floor() } else { scale }, Into::into));
    let mut screen = GameScreen::new(recording);
    screen.view.ticks_left = options.ticks;
    // With `--watch` the user edits in another window, and wants to see each change.
    screen.pauses_when_unfocused = options.is_interactive() && !options.watch && session.is_none();
    if session.is_some() {
        screen.view.session = session;
        screen.view.local_players = LocalPlayers::One;
    }
    if options.watches_files() {
        runtime.watch()?;
    }
    let stop = runtime.stop.clone();
    let window = PlayerWindow {
        runtime,
        screen: &mut screen,
        state: &mut state,
        fullscreen: FullscreenLink::default(),
        is_interactive: options.is_interactive(),
    };
    let create = |context: &eframe::CreationContext<'_>| {
        GameScreen::install(context);
        // A paused game draws no frames until something wakes it.
        let egui = context.egui_ctx.clone();
        stop.on_request(move || egui.request_repaint());
        window
    };
    run_window(title, viewport, create).map_err(PlayerError::Window)?;
    if let Some(storage) = storage
        && stored != state
    {
        state.write(&*storage);
    }
    Ok((screen.view.run, screen.view.session))
}

/// The game's icon. An empty icon makes the system show its default.
fn icon(content: &Content) -> IconData {
    let image = content.game.icon.0.as_ref().and_then(|path| content.sheet(path)).map(|sheet| &sheet.image);
    image
        .map(|image| IconData { rgba: image.pixels().rgba.clone(), width: image.size.x, height: image.size.y })
        .unwrap_or_default()
}

struct PlayerWindow<'a> {
    runtime: &'a mut DesktopRuntime,
    screen: &'a mut GameScreen,
    state: &'a mut WindowState,
    fullscreen: FullscreenLink,
    is_interactive: bool,
}

impl eframe::App for PlayerWindow<'_> {
    /// This runs while the window is minimised too.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.screen.pause_if_unfocused(context);
        if self.runtime.stop.is_requested() {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
        // A networked game ticks only when it is drawn, and its peers would mistake a pause for a lost connection.
        if self.screen.view.session.is_some() && context.input(|input| input.viewport().visible() == Some(false)) {
            context.send_viewport_cmd(ViewportCommand::RequestPaintWhileHidden);
            context.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.state.fullscreen = ui.input(|input| input.viewport().fullscreen == Some(true));
        if !self.state.fullscreen {
            self.state.size = Some(ui.max_rect().size().into());
        }
        if ui.input_mut(|input| input.key_pressed(Key::F11) || input.consume_key(Modifiers::ALT, Key::Enter)) {
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(!self.state.fullscreen));
        }
        // A guest's settings do not change during a game.
        let is_guest = matches!(self.screen.view.session, Some(NetSession::Guest(_)));
        if self.is_interactive
            && !is_guest
            && let Some(wanted) = self.fullscreen.update(&mut self.screen.view.run, self.state.fullscreen)
        {
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(wanted));
        }
        self.runtime.reload(self.screen.view.run.game_mut());
        let ending = self.screen.view.session.as_ref().and_then(NetSession::disconnect_reason).map(ToString::to_string);
        // An interactive window stays open, so that the user can read why the session ended.
        let closes_on_disconnect = ending.is_some() && !self.is_interactive;
        let outbox = self.screen.show(ui, ending.or_else(|| self.runtime.errors().next().map(ToString::to_string)));
        self.runtime.log_outbox(&outbox);
        self.runtime.store_settings_throttled(self.screen.view.run.game());
        if let Some(stats) = &mut self.runtime.stats {
            stats.ticks.extend(&self.screen.view.tick_times);
            stats.frames.push(std::time::Duration::from_secs_f32(ui.input(|input| input.unstable_dt)));
        }
        if closes_on_disconnect || self.screen.view.ticks_left == Some(0) || self.screen.view.run.game().has_ended() {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
