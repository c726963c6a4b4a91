//! The names of keys, mouse buttons and gamepad controls in `game.json`.

use indexmap::IndexMap;
use weft_data::schema::Name;

use crate::diagnostic::suggestion;

const KEYS: &str = "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 \
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Left Right Up Down Space Enter Escape Tab Backspace Insert Delete Home End \
    PageUp PageDown Comma Period Slash Backslash Semicolon Quote Minus Equals Backtick OpenBracket CloseBracket \
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight";
/// Other spellings, mostly those of the web's `KeyboardEvent.code`.
const KEY_ALIASES: [(&str, &str); 10] = [
    ("Esc", "Escape"),
    ("Return", "Enter"),
    ("Equal", "Equals"),
    ("Backquote", "Backtick"),
    ("BracketLeft", "OpenBracket"),
    ("BracketRight", "CloseBracket"),
    ("Shift", "ShiftLeft"),
    ("Control", "ControlLeft"),
    ("Ctrl", "ControlLeft"),
    ("Alt", "AltLeft"),
];
const MOUSE: &str = "left right middle back forward wheel_up wheel_down wheel_left wheel_right";
const PAD: &str = "south east west north dpad_left dpad_right dpad_up dpad_down start select \
    left_shoulder right_shoulder left_trigger right_trigger left_stick right_stick \
    left_stick_left left_stick_right left_stick_up left_stick_down right_stick_left right_stick_right right_stick_up right_stick_down";
const DEFAULTS: [(&str, &str); 9] = [
    ("left", "Left A pad:dpad_left pad:left_stick_left"),
    ("right", "Right D pad:dpad_right pad:left_stick_right"),
    ("up", "Up W pad:dpad_up pad:left_stick_up"),
    ("down", "Down S pad:dpad_down pad:left_stick_down"),
    ("jump", "Space Z pad:south"),
    ("fire", "X mouse:left pad:west"),
    ("pause", "Escape P pad:start"),
    ("accept", "Enter Space pad:south"),
    ("click", "mouse:left"),
];
const OFFERED: [(&str, &str); 1] = [("dash", "ShiftLeft C pad:east")];

const SECOND_SEAT_DEFAULTS: [(&str, &str); 8] = [
    ("left", "J"),
    ("right", "L"),
    ("up", "I"),
    ("down", "K"),
    ("jump", "U"),
    ("fire", "O"),
    ("dash", "H"),
    ("accept", "U"),
];

/// A control that drives an action, under its canonical name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputBinding {
    /// A key, named by its position on a US keyboard.
    Key(&'static str),
    /// A mouse button, or a notch of the wheel.
    Mouse(&'static str),
    /// A gamepad's button, or a direction of one of its sticks.
    Pad(&'static str),
}

/// A name that no key, mouse button or gamepad control has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {control_kind} `{name}`{}", suggestion(.name, .known_names.split(' ')))]
pub struct UnknownBinding {
    control_kind: &'static str,
    name: Name,
    /// Separated by spaces.
    known_names: &'static str,
}

impl InputBinding {
    /// Reads `Space`, `KeyA`, `mouse:left` or `pad:south`, in any letter case.
    pub fn parse(text: &str) -> Result<Self, UnknownBinding> {
        let find = |names: &'static str, name: &str, control_kind: &'static str| {
            let found = names.split(' ').find(|known| known.eq_ignore_ascii_case(name));
            found.ok_or_else(|| UnknownBinding { control_kind, name: name.into(), known_names: names })
        };
        match text.split_once(':') {
            Some((device, name)) if device.eq_ignore_ascii_case("mouse") => {
                find(MOUSE, name, "mouse button").map(Self::Mouse)
            }
            Some((device, name)) if device.eq_ignore_ascii_case("pad") => {
                find(PAD, name, "gamepad control").map(Self::Pad)
            }
            _ => {
                let after = |prefix: &str| {
                    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
                };
                let name = ["Key", "Digit", "Arrow"].into_iter().find_map(after).map_or(text, |(_, name)| name);
                let alias = KEY_ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name));
                find(KEYS, alias.map_or(name, |(_, canonical)| canonical), "key").map(Self::Key)
            }
        }
    }

    /// Whether it is on a gamepad, and not on the keyboard or the mouse.
    pub fn is_on_pad(self) -> bool {
        matches!(self, Self::Pad(_))
    }

    /// Every mouse button and gamepad control that can be bound.
    pub fn buttons() -> impl Iterator<Item = Self> {
        MOUSE.split(' ').map(Self::Mouse).chain(PAD.split(' ').map(Self::Pad))
    }

    /// Every key that can be bound.
    pub fn keys() -> impl Iterator<Item = Self> {
        KEYS.split(' ').map(Self::Key)
    }

    /// The actions that every game has.
    pub fn default_actions() -> IndexMap<Name, Vec<Self>> {
        parse_table(&DEFAULTS)
    }

    /// The actions that ready-made behaviours use. A game has each until it lists one of that name itself.
    pub(super) fn offered_actions() -> IndexMap<Name, Vec<Self>> {
        parse_table(&OFFERED)
    }

    /// The keys of seat 1 in a game that lists none.
    pub(super) fn second_seat() -> IndexMap<Name, Vec<Self>> {
        parse_table(&SECOND_SEAT_DEFAULTS)
    }
}

fn parse_table(table: &[(&str, &str)]) -> IndexMap<Name, Vec<InputBinding>> {
    table
        .iter()
        .map(|(action, names)| ((*action).into(), names.split(' ').flat_map(InputBinding::parse).collect()))
        .collect()
}

/// As `game.json` writes it.
impl std::fmt::Display for InputBinding {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Key(name) => out.write_str(name),
            Self::Mouse(name) => write!(out, "mouse:{name}"),
            Self::Pad(name) => write!(out, "pad:{name}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_binding_exists() {
        for name in DEFAULTS.iter().chain(&OFFERED).chain(&SECOND_SEAT_DEFAULTS).flat_map(|(_, names)| names.split(' '))
        {
            assert!(InputBinding::parse(name).is_ok(), "{name}");
        }
    }

    #[test]
    fn web_names_mean_the_same_keys() {
        assert_eq!(
            ["KeyA", "Digit1", "arrowleft", "esc"].map(|name| InputBinding::parse(name).unwrap()),
            ["A", "1", "Left", "Escape"].map(InputBinding::Key)
        );
    }
}
