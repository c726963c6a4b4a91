//! From a window's events to what they mean for a game: keys, mouse buttons, and the pointer's place in the view.

use egui::{Event, Pos2, TouchPhase};
use glam::Vec2;
use weft_content::Binding;

/// A change of the keyboard or the mouse.
#[derive(Clone, Copy)]
pub(super) enum WindowInput {
    /// A key or mouse button went down (true) or up.
    Control(Binding, bool),
    /// In the game's view.
    Pointer(Vec2),
    /// Releases may have gone unseen, so every key and mouse button counts as up.
    ReleaseAll,
}

/// Where the game's view was last drawn, which is what the player aims at.
#[derive(Clone, Copy)]
pub(super) struct Picture {
    pub rect: egui::Rect,
    pub view: Vec2,
}

impl Picture {
    fn pointer_at(self, position: Pos2) -> WindowInput {
        let part = (position - self.rect.min) / self.rect.size();
        WindowInput::Pointer(Vec2::new(part.x, part.y) * self.view)
    }
}

/// This frame's input, in order. With no `picture` the mouse is not the game's.
pub(super) fn read(response: &egui::Response, picture: Option<Picture>, has_focus: bool) -> Vec<WindowInput> {
    let is_over_game = |position: Pos2| {
        response.interact_rect.contains(position) && response.ctx.layer_id_at(position) == Some(response.layer_id)
    };
    let mut inputs = Vec::new();
    for event in response.ctx.input(|input| input.events.clone()) {
        match event {
            Event::Key { key, physical_key, pressed, .. } => {
                if let Ok(binding) = Binding::parse(physical_key.unwrap_or(key).name()) {
                    inputs.push(WindowInput::Control(binding, pressed && has_focus));
                }
            }
            Event::PointerButton { pos, button, pressed, .. } => {
                let Some(name) = ["left", "right", "middle"].get(button as usize) else { continue };
                let pointer = picture.filter(|_| is_over_game(pos)).map(|picture| picture.pointer_at(pos));
                inputs.extend(pointer);
                inputs.push(WindowInput::Control(Binding::Mouse(name), pressed && has_focus && pointer.is_some()));
            }
            // A touch presses the left button, and gets no release if the system takes it over for a gesture.
            Event::Touch { phase: TouchPhase::Cancel, .. } => {
                inputs.push(WindowInput::Control(Binding::Mouse("left"), false));
            }
            // A hidden window draws no frames, so the focus may be back by the time that this is read.
            Event::WindowFocused(false) => inputs.push(WindowInput::ReleaseAll),
            _ => {}
        }
    }
    if let Some((picture, position)) = picture.zip(response.interact_pointer_pos().or(response.hover_pos())) {
        inputs.push(picture.pointer_at(position));
    }
    if !has_focus {
        inputs.push(WindowInput::ReleaseAll);
    }
    inputs
}
