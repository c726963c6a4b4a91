//! Turns egui's events into a game's raw input: keys, typing, the mouse, and fingers.

use egui::{Event, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use glam::Vec2;
use weft_content::InputBinding;

use super::typing::{TypingCommand, command_of_key, commands_of};

/// In the order of [`PointerButton`].
const MOUSE_BUTTONS: [&str; 5] = ["left", "right", "middle", "back", "forward"];
/// A browser reports a notch of the wheel as about 100 points. Elsewhere only a touchpad gives points.
const POINTS_PER_NOTCH: f32 = if cfg!(target_family = "wasm") { 100.0 } else { 40.0 };
/// A browser that counts lines scrolls three for a notch.
const LINES_PER_NOTCH: f32 = if cfg!(target_family = "wasm") { 3.0 } else { 1.0 };
/// The finger that the mouse stands in for.
const SIMULATED_FINGER: u64 = u64::MAX;

/// A change of the keyboard, the mouse or the touch screen.
#[derive(Clone)]
pub(super) enum WindowInput {
    /// A key went down, or repeats.
    KeyDown(KeyPress),
    /// A mouse button went down.
    ButtonDown(InputBinding),
    /// A key or a mouse button went up.
    Up(InputBinding),
    /// Text, or a command for a field that comes from no key.
    Typing(TypingCommand),
    /// The wheel turned by these notches. Positive is right and down.
    Wheel(Vec2),
    /// The pointer moved to this position in the game's view.
    Pointer(Vec2),
    Touch(TouchEvent),
    /// Releases may have gone unseen, so every key, mouse button and finger counts as up.
    ReleaseAll,
}

#[derive(Clone)]
pub(super) struct KeyPress {
    /// `None` for a key that cannot be bound.
    pub control: Option<InputBinding>,
    pub command: Option<TypingCommand>,
    pub is_repeat: bool,
    pub has_shift: bool,
}

#[derive(Clone, Copy)]
pub(super) struct TouchEvent {
    pub id: u64,
    pub phase: TouchPhase,
    pub in_window: Pos2,
    pub in_view: Vec2,
}

/// Maps the window's points to the game's view, by where the view was last drawn, since that is what the player aims
/// at.
#[derive(Clone, Copy)]
pub(super) struct ViewMapping {
    pub rect: egui::Rect,
    pub view: Vec2,
}

impl ViewMapping {
    fn to_view(self, position: Pos2) -> Vec2 {
        let fraction = (position - self.rect.min) / self.rect.size();
        Vec2::new(fraction.x, fraction.y) * self.view
    }

    pub fn to_window(self, position: Vec2) -> Pos2 {
        let fraction = position / self.view;
        self.rect.lerp_inside(egui::vec2(fraction.x, fraction.y))
    }
}

/// Reads a window's events, and tells a real mouse from the one that egui makes of the first finger.
#[derive(Default)]
pub(super) struct EventReader {
    /// Whether the left mouse button stands in for a finger.
    pub simulates_touch: bool,
    is_simulated_finger_down: bool,
    /// Whether egui's pointer is where a finger left it.
    is_pointer_of_finger: bool,
}

impl EventReader {
    /// This frame's input, in order. With no `mapping` the game gets no clicks, no pointer and no fingers.
    pub fn read(
        &mut self,
        response: &egui::Response,
        mapping: Option<ViewMapping>,
        has_focus: bool,
    ) -> Vec<WindowInput> {
        let mapping_at = |position: Pos2| {
            let is_over_game = response.interact_rect.contains(position)
                && response.ctx.layer_id_at(position) == Some(response.layer_id);
            mapping.filter(|_| is_over_game)
        };
        let touch = |id, phase, in_window| {
            let is_refused = phase == TouchPhase::Start && mapping_at(in_window).is_none();
            let (phase, in_view) = match mapping {
                Some(mapping) if !is_refused => (phase, mapping.to_view(in_window)),
                _ => (TouchPhase::Cancel, Vec2::ZERO),
            };
            WindowInput::Touch(TouchEvent { id, phase, in_window, in_view })
        };
        let events = response.ctx.input(|input| input.events.clone());
        let has_touches = events.iter().any(|event| matches!(event, Event::Touch { .. }));
        self.is_pointer_of_finger |= has_touches;
        let mut inputs = Vec::new();
        for event in events {
            match event {
                Event::Key { key, physical_key, pressed, repeat, modifiers } => {
                    let control = InputBinding::parse(physical_key.unwrap_or(key).name()).ok();
                    if pressed && has_focus {
                        let command = command_of_key(key, modifiers);
                        let press = KeyPress { control, command, is_repeat: repeat, has_shift: modifiers.shift };
                        inputs.push(WindowInput::KeyDown(press));
                    } else {
                        inputs.extend(control.map(WindowInput::Up));
                    }
                }
                Event::Touch { id, phase, pos, .. } => inputs.push(touch(id.0, phase, pos)),
                Event::PointerButton { button: PointerButton::Primary, .. } if has_touches => {
                    inputs.push(WindowInput::Up(InputBinding::Mouse("left")));
                }
                Event::PointerMoved(_) if has_touches => {}
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. }
                    if self.simulates_touch || self.is_simulated_finger_down =>
                {
                    self.is_simulated_finger_down = pressed;
                    inputs.push(touch(
                        SIMULATED_FINGER,
                        if pressed { TouchPhase::Start } else { TouchPhase::End },
                        pos,
                    ));
                }
                Event::PointerMoved(pos) if self.is_simulated_finger_down => {
                    inputs.push(touch(SIMULATED_FINGER, TouchPhase::Move, pos));
                }
                Event::PointerMoved(_) => self.is_pointer_of_finger = false,
                Event::PointerButton { pos, button, pressed, .. } => {
                    let Some(name) = MOUSE_BUTTONS.get(button as usize) else { continue };
                    let pointer = mapping_at(pos).map(|mapping| mapping.to_view(pos));
                    inputs.extend(pointer.map(WindowInput::Pointer));
                    let is_down = pressed && has_focus && pointer.is_some();
                    let control = InputBinding::Mouse(name);
                    inputs.push(if is_down { WindowInput::ButtonDown(control) } else { WindowInput::Up(control) });
                }
                Event::MouseWheel { unit, delta, .. } if response.hover_pos().and_then(mapping_at).is_some() => {
                    inputs.push(WindowInput::Wheel(notches(unit, delta)));
                }
                // A hidden window draws no frames, so the focus may be back by the time that this is read.
                Event::WindowFocused(false) => inputs.push(WindowInput::ReleaseAll),
                _ if has_focus => inputs.extend(commands_of(&event).into_iter().map(WindowInput::Typing)),
                _ => {}
            }
        }
        if !self.is_pointer_of_finger
            && !self.simulates_touch
            && let Some((mapping, position)) = mapping.zip(response.interact_pointer_pos().or(response.hover_pos()))
        {
            inputs.push(WindowInput::Pointer(mapping.to_view(position)));
        }
        if !has_focus {
            inputs.push(WindowInput::ReleaseAll);
        }
        inputs
    }
}

/// egui tells how the content moves, which is against the wheel.
fn notches(unit: MouseWheelUnit, delta: egui::Vec2) -> Vec2 {
    let per_notch = match unit {
        MouseWheelUnit::Point => POINTS_PER_NOTCH,
        MouseWheelUnit::Line => LINES_PER_NOTCH,
        MouseWheelUnit::Page => 1.0,
    };
    Vec2::ZERO - Vec2::new(delta.x, delta.y) / per_notch
}
