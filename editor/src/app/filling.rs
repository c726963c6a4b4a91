//! One panel over the whole window, and the ways there and back. The dock keeps its layout meanwhile.

use egui::{Align, Align2, Layout, Rect, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use crate::actions::{play, view};
use crate::panels;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{icon_toggle, labelled};
use crate::workspace::{Command, FillTarget, Panel, Workspace};

const BACK: &str = "Back to all panels";

/// Which panel fills the window, with the tabs beside it.
#[derive(Default)]
pub struct WindowFill {
    pub panel: Option<Panel>,
    /// What filled the window before Play, and does so again after it.
    before_play: Option<Panel>,
    was_playing: bool,
}

impl WindowFill {
    /// Fills the window with `panel`, or goes back if that panel fills it.
    pub fn toggle(&mut self, panel: Panel) {
        self.panel = if self.panel.as_ref() == Some(&panel) { None } else { Some(panel) };
        if self.panel.is_none() && self.was_playing {
            self.before_play = None;
        }
    }

    /// Call this at the start of each frame.
    pub fn follow_play(&mut self, is_playing: bool) {
        match (std::mem::replace(&mut self.was_playing, is_playing), is_playing) {
            (false, false) => self.before_play.clone_from(&self.panel),
            (true, false) => self.panel.clone_from(&self.before_play),
            (_, true) => {}
        }
    }
}

/// A `ui` that lays widgets out from the right end of `room`.
fn at_right_end(ui: &mut Ui, room: Rect, panel: &Panel) -> Ui {
    let builder = UiBuilder::new().id_salt(panel).max_rect(room.shrink2(vec2(3.0, 1.0)));
    ui.new_child(builder.layout(Layout::right_to_left(Align::Center)))
}

/// The button that fills the window with `panel`. `room` is what its tab bar has left beside the tabs.
pub fn fill_button(ui: &mut Ui, workspace: &mut Workspace, room: Rect, panel: &Panel) {
    if room.width() < ROW_HEIGHT + 3.0 {
        return;
    }
    let title = panels::title(panel, workspace);
    let name = format!("Fill the window with {}", title.trim_matches(|letter: char| !letter.is_alphanumeric()));
    let mut ui = at_right_end(ui, room, panel);
    if !ui.rect_contains_pointer(room) {
        ui.set_opacity(0.55);
    }
    let tip = format!("{name}   {}", view::FILL.shortcut_text(ui.ctx()));
    if icon_toggle(&mut ui, Icon::Maximize2, &name, false).on_hover_text(tip).clicked() {
        workspace.send(Command::ToggleFill(FillTarget::Panel(panel.clone())));
    }
}

/// The way back, at the right end of the tab bar of the panel that fills the window.
pub fn back_button_in_bar(ui: &mut Ui, workspace: &mut Workspace, bar: Rect, panel: &Panel) {
    back_button(&mut at_right_end(ui, bar, panel), workspace);
}

fn back_button(ui: &mut Ui, workspace: &mut Workspace) {
    let keys = view::FILL.shortcut_text(ui.ctx());
    let button = egui::Button::new(labelled(Icon::Minimize2, BACK)).shortcut_text(&keys);
    if ui.add(button).accessible_name(BACK).on_hover_text(format!("{BACK}   {keys}")).clicked() {
        workspace.send(Command::Run(view::FILL.run));
    }
}

/// The buttons over a game that fills the window. They are faint until the pointer comes near.
pub fn game_controls(context: &egui::Context, workspace: &mut Workspace) {
    const REACH: f32 = 60.0;
    let is_near = context.pointer_hover_pos().is_some_and(|pointer| pointer.y < REACH);
    let area = egui::Area::new(egui::Id::unique("game controls")).anchor(Align2::CENTER_TOP, vec2(0.0, 4.0));
    area.show(context, |ui| {
        ui.set_opacity(if is_near { 1.0 } else { 0.6 });
        egui::Frame::NONE.fill(palette(ui).shell).corner_radius(theme::RADIUS).inner_margin(3).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.horizontal(|ui| {
                play::PAUSE.button(ui, workspace);
                play::STOP.button(ui, workspace);
                back_button(ui, workspace);
            });
        });
    });
}
