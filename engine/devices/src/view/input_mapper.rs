//! Maps keys, the mouse, fingers and gamepads to the strengths of each seat's actions.

use std::collections::VecDeque;

use egui::TouchPhase;
use gilrs::{Axis, Button, EventType};
use glam::Vec2;
use weft_content::{DeviceKind, InputBinding, InputChange};
use weft_data::schema::Name;
use weft_features::{ControlMap, InputSurvey, is_rebinding};
use weft_sim::Game;

use super::device_seats::{DeviceSeats, LocalPlayers, ViewSeats};
use super::gamepads::Gamepads;
use super::touch::{TouchLayout, TouchScreen};
use super::typist::Typist;
use super::window_input::{KeyPress, TouchEvent, WindowInput};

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
/// A stick or a trigger counts as pressed from this strength on, to choose the device or to be rebound.
const PRESS_STRENGTH: f32 = 0.6;
const WHEEL_CONTROLS: [[&str; 2]; 2] = [["wheel_left", "wheel_right"], ["wheel_up", "wheel_down"]];
/// A flung touchpad presses its action no more often than this for one event.
const MAX_WHEEL_PRESSES: f32 = 8.0;

pub(super) struct InputMapper {
    gamepads: Gamepads,
    devices: DeviceSeats,
    pub touch: TouchScreen,
    pub seats: ViewSeats,
    /// Input from the window that the game has yet to be given.
    pub queue: VecDeque<WindowInput>,
    pub typist: Typist,
    /// The size of the view that fills the window, if the game lets it follow.
    pub view: Option<Vec2>,
    survey: InputSurvey,
    map: ControlMap,
    pointer: Option<Vec2>,
    /// Whether a mouse button or a finger changed since the last tick. A tick sees only one position of the pointer,
    /// which must then be the click's.
    is_pointer_pinned: bool,
    /// The part of a notch that the wheel has turned since it last pressed an action.
    wheel_rest: Vec2,
}

impl InputMapper {
    pub fn new() -> Self {
        Self {
            gamepads: Gamepads::new(),
            devices: DeviceSeats::default(),
            touch: TouchScreen::default(),
            seats: ViewSeats::default(),
            queue: VecDeque::new(),
            typist: Typist::default(),
            view: None,
            survey: InputSurvey::default(),
            map: ControlMap::default(),
            pointer: None,
            is_pointer_pinned: false,
            wheel_rest: Vec2::ZERO,
        }
    }

    /// Gives the game each event by itself, so that a tap between two ticks is not lost. With no game, this only tracks
    /// the devices' state.
    pub fn feed(&mut self, mut game: Option<&mut Game>) {
        if let Some(game) = game.as_deref_mut() {
            let is_menu = || self.survey.wanted(game, self.seats.own_seat).is_menu;
            let map = ControlMap::of(&game.program().game, game.world(), is_menu);
            if map != self.map && !self.map.actions.is_empty() {
                self.devices.mute_reassigned(&self.map, &map);
            }
            self.map = map;
            game.input(&InputChange { view: self.view, ..InputChange::default() });
        }
        self.feed_window_input(game.as_deref_mut());
        self.feed_gamepads(game.as_deref_mut());
        self.send_state(game);
    }

    /// The number of each gamepad that has been used, with its seat on this machine.
    pub fn pad_seats(&self) -> impl Iterator<Item = (usize, u8)> {
        self.devices.pad_seats.iter().map(|(pad, seat)| (*pad, *seat))
    }

    /// Lets the pointer move on from a click.
    pub fn unpin_pointer(&mut self) {
        self.is_pointer_pinned = false;
    }

    /// The seat on this machine that has this view's touch screen.
    fn touch_seat(&self) -> u8 {
        if let LocalPlayers::SideBySide(side) = self.seats.players { side } else { 0 }
    }

    /// Takes the touch screen for the device in use.
    pub fn use_touch(&mut self) {
        self.devices.kinds.insert(self.touch_seat(), DeviceKind::Touch);
    }

    pub fn leave_touch(&mut self) {
        self.devices.kinds.insert(self.touch_seat(), DeviceKind::Keyboard);
    }

    /// Shows the touch controls that the game needs around its picture, or none if another device is in use.
    pub fn lay_out_touch(&mut self, game: &Game, screen: egui::Rect, picture: egui::Rect) {
        let layout = if self.devices.kinds.get(&self.touch_seat()) == Some(&DeviceKind::Touch) {
            TouchLayout::new(self.survey.wanted(game, self.seats.own_seat), screen, picture)
        } else {
            TouchLayout::default()
        };
        self.touch.set_layout(layout);
    }

    /// Empties the queue, but stops before a move of the pointer away from a click that no tick has seen.
    fn feed_window_input(&mut self, mut game: Option<&mut Game>) {
        while let Some(input) = self.queue.pop_front() {
            let pointer = match &input {
                WindowInput::Pointer(position) => Some(*position),
                WindowInput::Touch(event) => self.touch.moves_pointer(*event).then_some(event.in_view),
                _ => None,
            };
            if pointer.is_some() && pointer != self.pointer && self.is_pointer_pinned {
                return self.queue.push_front(input);
            }
            self.pointer = pointer.or(self.pointer);
            if let Some(game) = game.as_deref_mut().filter(|_| pointer.is_some()) {
                game.input(&InputChange { pointer, ..InputChange::default() });
            }
            match input {
                WindowInput::Pointer(_) => continue,
                WindowInput::KeyDown(key) => self.press_key(game.as_deref_mut(), key),
                WindowInput::ButtonDown(control) => self.set_control(game.as_deref_mut(), control, 0, 1.0),
                WindowInput::Up(control) => self.set_control(game.as_deref_mut(), control, 0, 0.0),
                WindowInput::Typing(command) => {
                    if let Some(game) = game.as_deref_mut() {
                        self.typist.give_text(game, self.seats, command);
                    }
                }
                WindowInput::Wheel(notches) => self.turn_wheel(game.as_deref_mut(), notches),
                WindowInput::Touch(event) => self.move_finger(game.as_deref_mut(), event),
                WindowInput::ReleaseAll => {
                    self.devices.strengths.retain(|(control, _), _| control.is_on_pad());
                    self.devices.muted.retain(|(control, _)| control.is_on_pad());
                    self.touch.lift_all();
                }
            }
            self.send_state(game.as_deref_mut());
        }
    }

    fn press_key(&mut self, mut game: Option<&mut Game>, key: KeyPress) {
        let slot = key.control.map(|control| (control, 0));
        let is_for_action =
            slot.is_some_and(|slot| self.devices.strengths.contains_key(&slot) && !self.devices.muted.contains(&slot));
        let is_typed = game.as_deref_mut().is_some_and(|game| {
            !is_rebinding(game.world()) && self.typist.give_key(game, self.seats, &key, is_for_action)
        });
        let Some(control) = key.control else { return };
        if is_typed && !is_for_action {
            self.devices.muted.insert((control, 0));
        }
        self.set_control(game.as_deref_mut(), control, 0, 1.0);
        if let Some(game) =
            game.filter(|_| control == InputBinding::Key("Tab") && !self.devices.muted.contains(&(control, 0)))
        {
            self.tab_through_menu(game, key.has_shift);
        }
    }

    /// Tab goes down a menu, unless the game has a use of its own for it.
    fn tab_through_menu(&mut self, game: &mut Game, is_backward: bool) {
        let is_bound = self.map.actions.values().flatten().any(|control| *control == InputBinding::Key("Tab"));
        if !is_bound && self.touch_seat() == 0 && self.survey.wanted(game, self.seats.own_seat).is_menu {
            let action = vec![Name::new_static(if is_backward { "up" } else { "down" })];
            game.input(&InputChange { press: action.clone(), release: action, ..InputChange::default() });
        }
    }

    /// A press goes to a `rebind` that listens, and otherwise to its actions.
    fn set_control(&mut self, game: Option<&mut Game>, control: InputBinding, pad: usize, strength: f32) {
        let slot = (control, pad);
        let before = if strength > 0.0 {
            self.devices.strengths.insert(slot, strength)
        } else {
            self.devices.strengths.remove(&slot)
        };
        let before = before.unwrap_or(0.0);
        self.is_pointer_pinned |=
            before != strength && matches!(control, InputBinding::Mouse(name) if !name.starts_with("wheel"));
        if strength == 0.0 {
            self.devices.muted.remove(&slot);
        }
        let Some(game) = game.filter(|_| strength > before) else { return };
        let is_press = before < PRESS_STRENGTH && strength >= PRESS_STRENGTH;
        if is_press {
            let is_taken = self.taken_seats(game);
            self.devices.note_use(&self.map, &is_taken, control, pad);
        }
        if is_rebinding(game.world()) {
            self.devices.muted.insert(slot);
            game.input(&InputChange { control: is_press.then_some(control), ..InputChange::default() });
        }
    }

    /// Each whole notch is also a press and a release of the wheel's control.
    fn turn_wheel(&mut self, mut game: Option<&mut Game>, notches: Vec2) {
        if let Some(game) = game.as_deref_mut().filter(|game| !is_rebinding(game.world())) {
            game.input(&InputChange { wheel: notches, ..InputChange::default() });
        }
        for (axis, controls) in WHEEL_CONTROLS.iter().enumerate().filter(|_| notches.is_finite()) {
            let rest = if self.wheel_rest[axis] * notches[axis] < 0.0 { 0.0 } else { self.wheel_rest[axis] };
            let turned = rest + notches[axis];
            self.wheel_rest[axis] = turned.fract();
            for _ in 0..turned.abs().min(MAX_WHEEL_PRESSES) as usize {
                for strength in [1.0, 0.0] {
                    let control = InputBinding::Mouse(controls[usize::from(turned > 0.0)]);
                    self.set_control(game.as_deref_mut(), control, 0, strength);
                    self.send_state(game.as_deref_mut());
                }
            }
        }
    }

    fn move_finger(&mut self, mut game: Option<&mut Game>, event: TouchEvent) {
        let mut tap_actions = Vec::new();
        if event.phase == TouchPhase::Start {
            self.use_touch();
            // The system may have lost the end of an earlier finger with this id.
            self.touch.lift(event.id);
            self.send_state(game.as_deref_mut());
            match game {
                Some(game) if is_rebinding(game.world()) => {
                    return game
                        .input(&InputChange { control: Some(InputBinding::Key("Escape")), ..InputChange::default() });
                }
                Some(game) => tap_actions.clone_from(&self.survey.wanted(game, self.seats.own_seat).tap_actions),
                None => {}
            }
        }
        if self.touch.moves_pointer(event) {
            self.is_pointer_pinned |= event.phase != TouchPhase::Move;
        }
        self.touch.apply(event, &tap_actions);
    }

    fn feed_gamepads(&mut self, mut game: Option<&mut Game>) {
        while let Some(event) = self.gamepads.next_event() {
            let pad = usize::from(event.id);
            match event.event {
                EventType::Disconnected => {
                    let stays = |(control, number): &(InputBinding, usize)| !control.is_on_pad() || *number != pad;
                    self.devices.strengths.retain(|slot, _| stays(slot));
                    self.devices.muted.retain(stays);
                    self.devices.pad_seats.remove(&pad);
                }
                EventType::ButtonPressed(button, _) => {
                    let game = game.as_deref().filter(|game| !is_rebinding(game.world()));
                    if let Some((control, game)) = button_control(button).zip(game) {
                        self.devices.assign_pad(pad, control, &self.map, self.seats.players.seat_count(game));
                    }
                }
                EventType::ButtonChanged(button, value, _) => {
                    if let Some(control) = button_control(button) {
                        self.set_control(game.as_deref_mut(), control, pad, value);
                    }
                }
                EventType::AxisChanged(axis, value, _) => {
                    for (control, strength) in stick_controls(axis, value) {
                        self.set_control(game.as_deref_mut(), control, pad, strength);
                    }
                }
                _ => continue,
            }
            self.send_state(game.as_deref_mut());
        }
    }

    /// By the seat on this machine.
    fn taken_seats(&self, game: &Game) -> Vec<bool> {
        let players = self.seats.players;
        let is_taken = |seat| matches!(players, LocalPlayers::SideBySide(_)) || game.seats().any(|taken| taken == seat);
        (0..players.seat_count(game)).map(is_taken).collect()
    }

    /// Gives the game each strength, finger and kind of device that differs from what it holds.
    fn send_state(&self, game: Option<&mut Game>) {
        let Some(game) = game else { return };
        let is_taken = self.taken_seats(game);
        for device_seat in 0..is_taken.len() as u8 {
            // Side by side, each view has a game of its own, whose local input is seat 0's.
            let seat = match self.seats.players {
                LocalPlayers::SideBySide(own) if own == device_seat => 0,
                LocalPlayers::SideBySide(_) => continue,
                _ => device_seat,
            };
            let held = game.held_input(seat);
            let strength_of = |action| {
                let of_touch = if seat == 0 { self.touch.strength(action) } else { 0.0 };
                self.devices.strength(&self.map, &is_taken, device_seat, action).max(of_touch)
            };
            let strengths = self.map.actions.keys().map(|action| (action.clone(), strength_of(action)));
            let strength: Vec<_> = strengths.filter(|(action, strength)| held.strength(action) != *strength).collect();
            // The kind of device alone must not take a seat.
            let has_seat = is_taken[usize::from(device_seat)] || !strength.is_empty();
            let device =
                self.devices.kinds.get(&device_seat).copied().filter(|kind| has_seat && *kind != held.device());
            let touches = if seat == 0 { self.touch.changes_from(held.fingers()) } else { Vec::new() };
            game.input(&InputChange { seat, strength, device, touches, ..InputChange::default() });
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
