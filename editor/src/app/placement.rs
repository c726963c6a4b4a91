//! The window's size and position: noted as they change, and restored to fit the screens that there are now.

use std::time::Duration;

use egui::{Pos2, Rect, Vec2, ViewportCommand, pos2, vec2};
use serde::{Deserialize, Serialize};

/// The smallest window that the panels are laid out for, in points.
pub const MIN_WINDOW_SIZE: Vec2 = vec2(900.0, 560.0);
const FIRST_SIZE: Vec2 = vec2(1440.0, 880.0);
/// How much of a screen's width and height surely leaves room for a title bar and a task bar.
const ROOMY_SHARE: f32 = 0.9;
/// A placement counts once it has held this long, since a window that is maximised gets its size before its state.
const SETTLING_SECONDS: f64 = 0.5;

/// Where the window is, in points. Size and position are those that it has when it is not maximised.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct WindowPlacement {
    /// Without the frame.
    pub size: Vec2,
    /// The frame's top left corner. Wayland does not tell it.
    pub position: Option<Pos2>,
    pub is_maximized: bool,
}

impl WindowPlacement {
    /// The size to create the window with, before the screens are known.
    pub fn initial_size(stored: Option<Self>) -> Vec2 {
        stored.map_or(FIRST_SIZE, |stored| stored.size.max(MIN_WINDOW_SIZE))
    }

    /// The stored placement, moved and shrunk onto a screen if need be. A window that is too large is maximised.
    fn fitted(stored: Option<Self>, screens: &[Rect]) -> Option<Self> {
        let size = Self::initial_size(stored);
        let is_maximized = stored.is_some_and(|stored| stored.is_maximized);
        let area = stored.and_then(|stored| stored.position).map(|position| Rect::from_min_size(position, size));
        let is_on_a_screen = |point: Pos2| screens.iter().any(|screen| screen.contains(point));
        if let Some(area) = area
            && [area.left_top(), area.right_top(), area.left_bottom(), area.right_bottom()]
                .into_iter()
                .all(is_on_a_screen)
        {
            return Some(Self { size, position: Some(area.min), is_maximized });
        }
        let overlap =
            |screen: &Rect| area.map_or(0.0, |area| area.intersect(*screen).size().max(Vec2::ZERO).min_elem());
        // Of equals the last wins, and the main screen is the first.
        let screen = screens.iter().rev().max_by(|one, other| overlap(one).total_cmp(&overlap(other)))?;
        let roomy = (screen.size() * ROOMY_SHARE).round();
        let limit = if stored.is_some() { screen.size() } else { roomy };
        let is_too_large = size.x > limit.x || size.y > limit.y;
        let size = if is_too_large { size.min(roomy).max(MIN_WINDOW_SIZE) } else { size };
        let centered = (screen.center() - size / 2.0).max(screen.min);
        Some(Self { size, position: Some(centered.round()), is_maximized: is_maximized || is_too_large })
    }
}

/// Restores the window's placement once, and then follows it.
#[derive(Default)]
pub struct PlacementKeeper {
    is_placed: bool,
    /// X11 ignores a request to maximise until the window is shown, which is after its first frame.
    is_maximizing_due: bool,
    /// A placement that differs from the stored one, and since when.
    unsettled: Option<(WindowPlacement, f64)>,
}

impl PlacementKeeper {
    /// Call this in each frame. Returns whether it has changed `stored`.
    pub fn update(
        &mut self,
        context: &egui::Context,
        frame: &eframe::Frame,
        stored: &mut Option<WindowPlacement>,
    ) -> bool {
        if !self.is_placed {
            self.restore(context, frame, stored);
            return false;
        }
        if std::mem::take(&mut self.is_maximizing_due) {
            context.send_viewport_cmd(ViewportCommand::Maximized(true));
        }
        let Some(current) = current_placement(context, *stored).filter(|current| Some(*current) != *stored) else {
            self.unsettled = None;
            return false;
        };
        let (now, is_closing) = context.input(|input| (input.time, input.viewport().close_requested()));
        let since = self.unsettled.filter(|(known, _)| *known == current).map_or(now, |(_, since)| since);
        if is_closing || now - since >= SETTLING_SECONDS {
            *stored = Some(current);
            return true;
        }
        self.unsettled = Some((current, since));
        context.request_repaint_after(Duration::from_secs_f64(SETTLING_SECONDS));
        false
    }

    /// Takes over a placement that has not settled yet, for when the editor is about to end.
    pub fn settle(&mut self, stored: &mut Option<WindowPlacement>) {
        if let Some((placement, _)) = self.unsettled.take() {
            *stored = Some(placement);
        }
    }

    fn restore(&mut self, context: &egui::Context, frame: &eframe::Frame, stored: &mut Option<WindowPlacement>) {
        let Some(placement) = WindowPlacement::fitted(*stored, &screens(context, frame)) else { return };
        context.send_viewport_cmd(ViewportCommand::InnerSize(placement.size));
        if let Some(position) = placement.position {
            context.send_viewport_cmd(ViewportCommand::OuterPosition(position));
        }
        context.request_repaint();
        *self = Self { is_placed: true, is_maximizing_due: placement.is_maximized, unsettled: None };
        *stored = Some(placement);
    }
}

/// `None` while the window is minimised or full screen, which is not restored.
fn current_placement(context: &egui::Context, stored: Option<WindowPlacement>) -> Option<WindowPlacement> {
    let window = context.input(|input| input.viewport().clone());
    if window.minimized == Some(true) || window.fullscreen == Some(true) {
        return None;
    }
    if window.maximized == Some(true) {
        return stored.map(|stored| WindowPlacement { is_maximized: true, ..stored });
    }
    let position = window.outer_rect.map(|frame| frame.min);
    Some(WindowPlacement { size: context.viewport_rect().size().round(), position, is_maximized: false })
}

/// The screens in the window's points, the main one first.
fn screens(context: &egui::Context, frame: &eframe::Frame) -> Vec<Rect> {
    let Some(window) = frame.winit_window() else {
        let size = context.input(|input| input.viewport().monitor_size);
        return Vec::from_iter(size.map(|size| Rect::from_min_size(Pos2::ZERO, size)));
    };
    let monitors = window.primary_monitor().into_iter().chain(window.available_monitors());
    let areas = monitors.map(|monitor| {
        // macOS lays its screens out in points, and the others in pixels.
        let scale = if cfg!(target_os = "macos") { monitor.scale_factor() } else { window.scale_factor() };
        let (corner, size) = (monitor.position(), monitor.size());
        Rect::from_min_size(pos2(corner.x as f32, corner.y as f32), vec2(size.width as f32, size.height as f32))
            / scale as f32
    });
    areas.filter(Rect::is_positive).collect()
}
