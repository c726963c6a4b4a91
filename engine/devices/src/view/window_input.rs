//! Turns egui's events into a game's raw input: keys, mouse buttons, and the pointer's position in the view.

use egui::{Event, Pos2, TouchPhase};
use glam::Vec2;
use weft_content::InputBinding;

/// A change of the keyboard or the mouse.
#[derive(Clone, Copy)]
pub(super) enum WindowInput {
    /// A key or mouse button went down (true) or up.
    Control(InputBinding, bool),
    /// The pointer moved to this position in the game's view.
    Pointer(Vec2),
    /// Releases may have gone unseen, so every key and mouse button counts as up.
    ReleaseAll,
}

/// Maps the window's points to the game's view, by where the view was last drawn, since that is what the player aims
/// at.
#[derive(Clone, Copy)]
pub(super) struct ViewMapping {
    pub rect: egui::Rect,
    pub view: Vec2,
}

impl ViewMapping {
    fn pointer_at(self, position: Pos2) -> WindowInput {
        let fraction = (position - self.rect.min) / self.rect.size();
        WindowInput::Pointer(Vec2::new(fraction.x, fraction.y) * self.view)
    }
}

/// This frame's input, in order. With no `mapping` the game gets no clicks and no pointer.
pub(super) fn read(response: &egui::Response, mapping: Option<ViewMapping>, has_focus: bool) -> Vec<WindowInput> {
    let is_over_game = |position: Pos2| {
        response.interact_rect.contains(position) && response.ctx.layer_id_at(position) == Some(response.layer_id)
    };
    let mut inputs = Vec::new();
    for event in response.ctx.input(|input| input.events.clone()) {
        match event {
            Event::Key { key, physical_key, pressed, .. } => {
                if let Ok(binding) = InputBinding::parse(physical_key.unwrap_or(key).name()) {
                    inputs.push(WindowInput::Control(binding, pressed && has_focus));
                }
            }
            Event::PointerButton { pos, button, pressed, .. } => {
                let Some(name) = ["left", "right", "middle"].get(button as usize) else { continue };
                let pointer = match mapping {
                    Some(mapping) if is_over_game(pos) => Some(mapping.pointer_at(pos)),
                    _ => None,
                };
                inputs.extend(pointer);
                inputs.push(WindowInput::Control(InputBinding::Mouse(name), pressed && has_focus && pointer.is_some()));
            }
            // A touch presses the left button, and gets no release if the system takes it over for a gesture.
            Event::Touch { phase: TouchPhase::Cancel, .. } => {
                inputs.push(WindowInput::Control(InputBinding::Mouse("left"), false));
            }
            // A hidden window draws no frames, so the focus may be back by the time that this is read.
            Event::WindowFocused(false) => inputs.push(WindowInput::ReleaseAll),
            _ => {}
        }
    }
    if let Some((mapping, position)) = mapping.zip(response.interact_pointer_pos().or(response.hover_pos())) {
        inputs.push(mapping.pointer_at(position));
    }
    if !has_focus {
        inputs.push(WindowInput::ReleaseAll);
    }
    inputs
}
