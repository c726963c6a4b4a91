//! Maps keys, the mouse and gamepads to the strengths of each seat's actions.

use std::collections::VecDeque;

use gilrs::{Axis, Button, EventType};
use glam::Vec2;
use weft_content::{InputBinding, InputChange};
use weft_sim::Game;

use super::device_seats::{DeviceSeats, LocalPlayers};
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

pub(super) struct InputMapper {
    gamepads: Gamepads,
    devices: DeviceSeats,
    /// Input from the window that the game has yet to be given.
    pub queue: VecDeque<WindowInput>,
    pointer: Option<Vec2>,
    /// Whether a mouse button changed since the last tick. A tick sees only one position of the pointer, which must
    /// then be the click's.
    is_pointer_pinned: bool,
}

impl InputMapper {
    pub fn new() -> Self {
        Self {
            gamepads: Gamepads::new(),
            devices: DeviceSeats::default(),
            queue: VecDeque::new(),
            pointer: None,
            is_pointer_pinned: false,
        }
    }

    /// Gives the game each event by itself, so that a tap between two ticks is not lost. With no game, this only tracks
    /// the devices' state.
    pub fn feed(&mut self, mut game: Option<&mut Game>, players: LocalPlayers) {
        self.feed_window_input(game.as_deref_mut(), players);
        self.feed_gamepads(game.as_deref_mut(), players);
        self.send_actions(game, players);
    }

    /// The number of each gamepad that has been used, with its seat on this machine.
    pub fn pad_seats(&self) -> impl Iterator<Item = (usize, u8)> {
        self.devices.pad_seats.iter().map(|(pad, seat)| (*pad, *seat))
    }

    /// Lets the pointer move on from a click.
    pub fn unpin_pointer(&mut self) {
        self.is_pointer_pinned = false;
    }

    /// Empties the queue, but stops before a move of the pointer away from a click that no tick has seen.
    fn feed_window_input(&mut self, mut game: Option<&mut Game>, players: LocalPlayers) {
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
                    self.is_pointer_pinned |= matches!(binding, InputBinding::Mouse(_));
                }
                WindowInput::ReleaseAll => {
                    self.devices.strengths.retain(|(binding, _), _| matches!(binding, InputBinding::Pad(_)));
                }
            }
            self.queue.pop_front();
            self.send_actions(game.as_deref_mut(), players);
        }
    }

    fn feed_gamepads(&mut self, mut game: Option<&mut Game>, players: LocalPlayers) {
        while let Some(event) = self.gamepads.next_event() {
            let pad = usize::from(event.id);
            let devices = &mut self.devices;
            match event.event {
                EventType::Disconnected => {
                    devices
                        .strengths
                        .retain(|(binding, number), _| !matches!(binding, InputBinding::Pad(_)) || *number != pad);
                    devices.pad_seats.remove(&pad);
                }
                EventType::ButtonPressed(button, _) => {
                    if let Some((control, game)) = button_control(button).zip(game.as_deref()) {
                        devices.assign_pad(pad, control, &game.program().game, players.seat_count(game));
                    }
                }
                EventType::ButtonChanged(button, value, _) => {
                    if let Some(binding) = button_control(button) {
                        devices.strengths.insert((binding, pad), value);
                    }
                }
                EventType::AxisChanged(axis, value, _) => {
                    for (binding, strength) in stick_controls(axis, value) {
                        devices.strengths.insert((binding, pad), strength);
                    }
                }
                _ => continue,
            }
            self.send_actions(game.as_deref_mut(), players);
        }
    }

    /// Gives the game the strength of each action that differs from what it holds.
    fn send_actions(&self, game: Option<&mut Game>, players: LocalPlayers) {
        let Some(game) = game else { return };
        let program = game.program().clone();
        let seats = 0..players.seat_count(game);
        let is_taken: Vec<_> = seats
            .clone()
            .map(|seat| matches!(players, LocalPlayers::SideBySide(_)) || game.seats().any(|taken| taken == seat))
            .collect();
        for device_seat in seats {
            // Side by side, each view has a game of its own, whose local input is seat 0's.
            let seat = match players {
                LocalPlayers::SideBySide(own) if own == device_seat => 0,
                LocalPlayers::SideBySide(_) => continue,
                _ => device_seat,
            };
            let strength = program
                .game
                .actions
                .keys()
                .map(|action| (action.clone(), self.devices.strength(&program.game, &is_taken, device_seat, action)))
                .filter(|(action, strength)| game.held_input(seat).strength(action) != *strength)
                .collect();
            game.input(&InputChange { seat, strength, ..InputChange::default() });
        }
    }
}

fn button_control(button: Button) -> Option<InputBinding> {
    BUTTONS.iter().find(|(known, _)| *known == button).map(|(_, name)| InputBinding::Pad(name))
}

fn stick_controls(axis: Axis, value: f32) -> impl Iterator<Item = (InputBinding, f32)> {
    let strength = |tilt: f32| ((tilt - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
    let directions = AXES.iter().filter(move |(known, _)| *known == axis).map(|(_, directions)| directions);
    directions.flat_map(move |[negative, positive]| {
        [(InputBinding::Pad(negative), strength(-value)), (InputBinding::Pad(positive), strength(value))]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gamepad_control_can_be_bound() {
        for name in BUTTONS.iter().map(|(_, name)| name).chain(AXES.iter().flat_map(|(_, names)| names)) {
            assert_eq!(InputBinding::parse(&format!("pad:{name}")), Ok(InputBinding::Pad(name)));
        }
    }

    #[test]
    fn every_key_that_can_be_bound_is_one_that_a_window_reports() {
        let reported: Vec<_> = egui::Key::ALL.iter().flat_map(|key| InputBinding::parse(key.name())).collect();
        assert_eq!(InputBinding::keys().filter(|key| !reported.contains(key)).collect::<Vec<_>>(), []);
    }

    #[test]
    fn a_stick_has_a_dead_zone_and_pushing_it_away_is_up() {
        let tilt = |value| stick_controls(Axis::LeftStickY, value).collect::<Vec<_>>();
        let (down, up) = (InputBinding::Pad("left_stick_down"), InputBinding::Pad("left_stick_up"));
        assert_eq!(tilt(0.1), [(down, 0.0), (up, 0.0)]);
        assert_eq!(tilt(1.0), [(down, 0.0), (up, 1.0)]);
        assert!((tilt(-0.575)[0].1 - 0.5).abs() < 1e-6);
    }
}
