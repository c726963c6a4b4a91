//! What a window and a web page both show: the game, a pause overlay and an error banner.

use egui::{Align2, Color32, FontId, Key, Ui};
use weft_engine::prelude::Outbox;
use weft_engine::sim::Recording;
use weft_engine::view::{GameView, install_renderer};

use crate::browser_keys::keep_game_keys;

const ALERT_SECONDS: f64 = 10.0;

pub struct GameScreen {
    pub view: GameView,
    /// Whether the game pauses while another window has the keyboard focus.
    pub pauses_when_unfocused: bool,
    /// Some systems never report focus, so the game pauses only after it has had the focus once.
    has_had_focus: bool,
    /// The latest error with a saved game, and the time in seconds until which the banner shows it.
    alert: Option<(String, f64)>,
}

impl GameScreen {
    pub fn new(recording: Recording) -> Self {
        Self { view: GameView::new(recording), pauses_when_unfocused: true, has_had_focus: false, alert: None }
    }

    /// Call this once, before the first frame.
    pub fn install(creation: &eframe::CreationContext<'_>) {
        if let Some(render_state) = &creation.wgpu_render_state {
            install_renderer(render_state);
        }
        // Ctrl, Q and Minus may all be keys of the game.
        creation.egui_ctx.options_mut(|options| {
            options.quit_shortcuts.clear();
            options.zoom_with_keyboard = false;
        });
    }

    /// Call this from `App::logic`, which runs for a hidden window or tab too.
    pub fn pause_if_unfocused(&mut self, context: &egui::Context) {
        let has_focus = context.input(|input| input.raw.focused);
        self.has_had_focus |= has_focus;
        let is_paused = self.pauses_when_unfocused && self.has_had_focus && !has_focus;
        if is_paused != self.view.is_paused() {
            self.view.set_paused(is_paused);
        }
    }

    /// Runs and draws one frame. The banner shows `error`, unless there is a recent error with a saved game.
    pub fn show(&mut self, ui: &mut Ui, error: Option<String>) -> Outbox {
        let is_pressed = |key| ui.input(|input| input.key_pressed(key));
        self.view.shows_timer ^= is_pressed(Key::F3);
        self.view.shows_wireframes ^= is_pressed(Key::F4);
        if cfg!(target_family = "wasm") {
            ui.input_mut(|input| keep_game_keys(&mut input.events));
        }
        let is_paused = self.view.is_paused();
        let area = ui.max_rect();
        let outbox = self.view.show(ui);
        let painter = ui.painter();
        let is_joining = self
            .view
            .session
            .as_ref()
            .is_some_and(|session| session.seat().is_none() && session.disconnect_reason().is_none());
        if is_paused || is_joining {
            painter.rect_filled(area, 0.0, Color32::from_black_alpha(140));
            painter.text(
                area.center(),
                Align2::CENTER_CENTER,
                if is_paused { "Paused. Click or tap to go on" } else { "Joining the host" },
                FontId::proportional(24.0),
                Color32::WHITE,
            );
        }
        let now = ui.input(|input| input.time);
        self.alert.take_if(|(_, end)| *end < now);
        if let Some(text) = &outbox.alert {
            self.alert = Some((text.clone(), now + ALERT_SECONDS));
        }
        if let Some(error) = self.alert.clone().map(|(text, _)| text).or(error) {
            let text = painter.layout(error, FontId::monospace(13.0), Color32::WHITE, area.width() - 16.0);
            let banner = area.with_min_y(area.max.y - text.size().y - 12.0);
            painter.rect_filled(banner, 0.0, Color32::DARK_RED);
            painter.galley(banner.min + egui::vec2(8.0, 6.0), text, Color32::WHITE);
        }
        outbox
    }
}
