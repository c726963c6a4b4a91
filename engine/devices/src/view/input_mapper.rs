//! From keys, the mouse and gamepads to the strengths of actions.

use std::collections::VecDeque;

use gilrs::{Axis, Button, EventType};
use glam::Vec2;
use weft_content::{Binding, InputChange};
use weft_sim::Game;

use super::devices::{Devices, Sitters};
use super::gamepads::Gamepads;
use super::window_input::WindowInput;

const BUTTONS: [(Button, &str); 16] = [
    (Button::South, "south"),
    (Button::East, "east"),
    (Button::West, "west"),
    (Button::North, "north"),
    (Button::DPadLeft, "dpad_left"),
    (Button::DPadRight, "dpad_right"),
    (Button::DPadUp, "dpad_up"),
    (Button::DPadDown, "dpad_down"),
    (Button::Start, "start"),
    (Button::Select, "select"),
    (Button::LeftTrigger, "left_shoulder"),
    (Button::RightTrigger, "right_shoulder"),
    (Button::LeftTrigger2, "left_trigger"),
    (Button::RightTrigger2, "right_trigger"),
    (Button::LeftThumb, "left_stick"),
    (Button::RightThumb, "right_stick"),
];
/// Each axis with its negative and its positive direction.
const AXES: [(Axis, [&str; 2]); 4] = [
    (Axis::LeftStickX, ["left_stick_left", "left_stick_right"]),
    (Axis::LeftStickY, ["left_stick_down", "left_stick_up"]),
    (Axis::RightStickX, ["right_stick_left", "right_stick_right"]),
    (Axis::RightStickY, ["right_stick_down", "right_stick_up"]),
];
/// A stick at rest is seldom exactly centred.
const DEAD_ZONE: f32 = 0.15;

pub(super) struct Controls {
    gamepads: Gamepads,
    devices: Devices,
    /// Input from the window that the game has yet to be given.
    pub queue: VecDeque<WindowInput>,
    pointer: Option<Vec2>,
    /// A mouse button has changed since the last tick. A tick sees one place of the pointer, which must be that one.
    is_pointer_pinned: bool,
}

impl Controls {
    pub fn new() -> Self {
        let (devices, queue) = Default::default();
        Self { gamepads: Gamepads::new(), devices, queue, pointer: None, is_pointer_pinned: false }
    }

    /// Passes on each event by itself, so that a tap between two ticks is not lost. With no game it only keeps track.
    pub fn feed(&mut self, mut game: Option<&mut Game>, sitters: Sitters) {
        self.feed_window_input(game.as_deref_mut(), sitters);
        self.feed_gamepads(game.as_deref_mut(), sitters);
        self.tell(game, sitters);
    }

    /// Lets the pointer move on from a click.
    pub fn unpin_pointer(&mut self) {
        self.is_pointer_pinned = false;
    }

    /// Stops where the pointer would leave a click that no tick has seen.
    fn feed_window_input(&mut self, mut game: Option<&mut Game>, sitters: Sitters) {
        while let Some(&input) = self.queue.front() {
            match input {
                WindowInput::Pointer(position) if self.is_pointer_pinned && self.pointer != Some(position) => return,
                WindowInput::Pointer(position) => {
                    self.pointer = Some(position);
                    if let Some(game) = game.as_deref_mut() {
                        game.input(&InputChange { pointer: self.pointer, ..InputChange::default() });
                    }
                }
                WindowInput::Control(binding, is_down) => {
                    self.devices.strengths.insert((binding, 0), f32::from(is_down));
                    self.is_pointer_pinned |= matches!(binding, Binding::Mouse(_));
                }
                WindowInput::ReleaseAll => {
                    self.devices.strengths.retain(|(binding, _), _| matches!(binding, Binding::Pad(_)));
                }
            }
            self.queue.pop_front();
            self.tell(game.as_deref_mut(), sitters);
        }
    }

    fn feed_gamepads(&mut self, mut game: Option<&mut Game>, sitters: Sitters) {
        while let Some(event) = self.gamepads.next_event() {
            let (pad, devices) = (usize::from(event.id), &mut self.devices);
            match event.event {
                EventType::Disconnected => {
                    devices
                        .strengths
                        .retain(|(binding, number), _| !matches!(binding, Binding::Pad(_)) || *number != pad);
                    devices.pads.remove(&pad);
                }
                EventType::ButtonPressed(button, _) => {
                    if let Some((control, game)) = button_control(button).zip(game.as_deref()) {
                        devices.press_on_pad(pad, control, &game.program().game, sitters.count(game));
                    }
                }
                EventType::ButtonChanged(button, value, _) => {
                    devices.strengths.extend(button_control(button).map(|binding| ((binding, pad), value)))
                }
                EventType::AxisChanged(axis, value, _) => devices
                    .strengths
                    .extend(stick_controls(axis, value).map(|(binding, value)| ((binding, pad), value))),
                _ => continue,
            }
            self.tell(game.as_deref_mut(), sitters);
        }
    }

    fn tell(&self, game: Option<&mut Game>, sitters: Sitters) {
        let Some(game) = game else { return };
        let (program, beside) =
            (game.program().clone(), if let Sitters::Beside(own) = sitters { Some(own) } else { None });
        let is_playing: Vec<_> =
            (0..sitters.count(game)).map(|seat| beside.is_some() || game.seats().any(|taken| taken == seat)).collect();
        for devices_of in (0..is_playing.len() as u8).filter(|seat| beside.is_none_or(|own| own == *seat)) {
            let seat = if beside.is_some() { 0 } else { devices_of };
            let wanted =
                program.game.actions.keys().map(|action| {
                    (action.clone(), self.devices.strength(&program.game, &is_playing, devices_of, action))
                });
            let strength =
                wanted.filter(|(action, strength)| game.held_input(seat).strength(action) != *strength).collect();
            game.input(&InputChange { seat, strength, ..InputChange::default() });
        }
    }
}

fn button_control(button: Button) -> Option<Binding> {
    BUTTONS.iter().find(|(known, _)| *known == button).map(|(_, name)| Binding::Pad(name))
}

fn stick_controls(axis: Axis, value: f32) -> impl Iterator<Item = (Binding, f32)> {
    let strength = |tilt: f32| ((tilt - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
    let directions = AXES.iter().filter(move |(known, _)| *known == axis).map(|(_, directions)| directions);
    directions.flat_map(move |[negative, positive]| {
        [(Binding::Pad(negative), strength(-value)), (Binding::Pad(positive), strength(value))]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gamepad_control_can_be_bound() {
        for name in BUTTONS.iter().map(|(_, name)| name).chain(AXES.iter().flat_map(|(_, names)| names)) {
            assert_eq!(Binding::parse(&format!("pad:{name}")), Ok(Binding::Pad(name)));
        }
    }

    #[test]
    fn every_key_that_can_be_bound_is_one_that_a_window_reports() {
        let reported: Vec<_> = egui::Key::ALL.iter().flat_map(|key| Binding::parse(key.name())).collect();
        assert_eq!(Binding::keys().filter(|key| !reported.contains(key)).collect::<Vec<_>>(), []);
    }

    #[test]
    fn a_stick_has_a_dead_zone_and_pushing_it_away_is_up() {
        let tilt = |value| stick_controls(Axis::LeftStickY, value).collect::<Vec<_>>();
        let (down, up) = (Binding::Pad("left_stick_down"), Binding::Pad("left_stick_up"));
        assert_eq!(tilt(0.1), [(down, 0.0), (up, 0.0)]);
        assert_eq!(tilt(1.0), [(down, 0.0), (up, 1.0)]);
        assert!((tilt(-0.575)[0].1 - 0.5).abs() < 1e-6);
    }
}
