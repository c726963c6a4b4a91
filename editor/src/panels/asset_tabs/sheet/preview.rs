//! The playing preview of an animation.

use egui::{Rect, Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::draw::SpriteAnimation;
use weft_engine::prelude::Name;

use crate::document::WrittenAnimation;
use crate::panels::asset_tabs::parts::area;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{Thumbnail, icon_button};
use crate::workspace::Workspace;

/// An animation that does not loop rests on its last frame for this long, and then plays again.
const REST_SECONDS: f64 = 0.6;
/// After a longer wait the tab was out of sight, or one frame lasts that long.
const MAX_STEP_SECONDS: f64 = 1.0;

/// Where the preview is in its animation.
#[derive(Default)]
pub struct AnimationPreview {
    is_paused: bool,
    /// In frames.
    progress: f64,
    rested: f64,
    /// The window's time when it last advanced.
    time: Option<f64>,
}

impl AnimationPreview {
    /// Plays from the start, unless it is paused.
    pub fn restart(&mut self) {
        *self = Self { is_paused: self.is_paused, ..Self::default() };
    }

    /// Goes to a step, and with `pauses` stays there.
    pub fn go_to(&mut self, index: usize, pauses: bool) {
        self.progress = index as f64;
        self.is_paused |= pauses;
    }

    /// Draws the preview and its button. Returns the index of the step that it shows.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        rect: Rect,
        sheet: &Name,
        animation: &WrittenAnimation,
    ) -> usize {
        if animation.steps.is_empty() {
            return 0;
        }
        let now = ui.input(|input| input.time);
        let elapsed = self.time.replace(now).map_or(0.0, |before| (now - before).clamp(0.0, MAX_STEP_SECONDS));
        let is_playing = !self.is_paused && animation.steps.len() > 1;
        if is_playing {
            self.advance(animation, elapsed);
        }
        let index = (self.progress as usize).min(animation.steps.len() - 1);
        let step = &animation.steps[index];
        let left = if self.progress < animation.steps.len() as f64 {
            (1.0 - self.progress.fract()) * f64::from(animation.seconds_of(step))
        } else {
            REST_SECONDS - self.rested
        };
        if is_playing && left.is_finite() {
            ui.ctx().request_repaint_after_secs(left.clamp(0.01, MAX_STEP_SECONDS / 2.0) as f32);
        }
        let name = format!("Preview of frame {}", step.frame);
        ui.interact(rect, ui.make_persistent_id("preview"), Sense::hover())
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &name));
        workspace.sources().paint(ui, &Thumbnail::Frame(sheet.clone(), step.frame), rect);

        let corner =
            Rect::from_min_size(rect.left_bottom() + vec2(2.0, -ROW_HEIGHT - 2.0), egui::Vec2::splat(ROW_HEIGHT));
        ui.painter().rect_filled(corner, theme::RADIUS, palette(ui).panel);
        let (icon, name) =
            if self.is_paused { (Icon::Play, "Play the preview") } else { (Icon::Pause, "Pause the preview") };
        self.is_paused ^= icon_button(&mut area(ui, "pause", corner), icon, name).clicked();
        index
    }

    fn advance(&mut self, written: &WrittenAnimation, elapsed: f64) {
        let steps = written.steps.iter();
        let animation = SpriteAnimation {
            frames: steps.clone().map(|step| step.frame).collect(),
            fps: written.fps,
            seconds: steps.enumerate().filter_map(|(index, step)| Some((index, step.seconds?))).collect(),
            looping: written.looping,
            messages: Vec::new(),
        };
        let length = animation.frames.len() as f64;
        if self.progress < length {
            let progress = animation.advanced(self.progress, elapsed);
            self.progress = if animation.looping { progress % length } else { progress.min(length) };
        } else {
            self.rested += elapsed;
            if self.rested >= REST_SECONDS || animation.looping {
                (self.progress, self.rested) = (0.0, 0.0);
            }
        }
    }
}
