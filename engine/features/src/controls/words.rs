//! The English names of actions and controls, which a translation can replace.

use weft_content::InputBinding;

/// The controls whose names are not their words. A gamepad's buttons are named as on an Xbox controller.
const WORDS: [(InputBinding, &str); 38] = {
    use InputBinding::{Key, Mouse, Pad};
    [
        (Key("Escape"), "Esc"),
        (Key("PageUp"), "Page Up"),
        (Key("PageDown"), "Page Down"),
        (Key("OpenBracket"), "Left Bracket"),
        (Key("CloseBracket"), "Right Bracket"),
        (Key("ShiftLeft"), "Left Shift"),
        (Key("ShiftRight"), "Right Shift"),
        (Key("ControlLeft"), "Left Ctrl"),
        (Key("ControlRight"), "Right Ctrl"),
        (Key("AltLeft"), "Left Alt"),
        (Key("AltRight"), "Right Alt"),
        (Mouse("left"), "Left click"),
        (Mouse("right"), "Right click"),
        (Mouse("middle"), "Middle click"),
        (Mouse("back"), "Mouse 4"),
        (Mouse("forward"), "Mouse 5"),
        (Pad("south"), "A"),
        (Pad("east"), "B"),
        (Pad("west"), "X"),
        (Pad("north"), "Y"),
        (Pad("dpad_left"), "D-pad left"),
        (Pad("dpad_right"), "D-pad right"),
        (Pad("dpad_up"), "D-pad up"),
        (Pad("dpad_down"), "D-pad down"),
        (Pad("left_shoulder"), "LB"),
        (Pad("right_shoulder"), "RB"),
        (Pad("left_trigger"), "LT"),
        (Pad("right_trigger"), "RT"),
        (Pad("left_stick"), "LS click"),
        (Pad("right_stick"), "RS click"),
        (Pad("left_stick_left"), "LS left"),
        (Pad("left_stick_right"), "LS right"),
        (Pad("left_stick_up"), "LS up"),
        (Pad("left_stick_down"), "LS down"),
        (Pad("right_stick_left"), "RS left"),
        (Pad("right_stick_right"), "RS right"),
        (Pad("right_stick_up"), "RS up"),
        (Pad("right_stick_down"), "RS down"),
    ]
};

/// `Drop bomb` for `drop_bomb`.
pub(crate) fn action_words(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

pub(crate) fn control_words(control: InputBinding) -> String {
    let (InputBinding::Key(name) | InputBinding::Mouse(name) | InputBinding::Pad(name)) = control;
    WORDS.iter().find(|(known, _)| *known == control).map_or_else(|| action_words(name), |(_, words)| (*words).into())
}

/// The key of the control's translation, such as `control-space` or `control-pad-south`.
pub(crate) fn control_key(control: InputBinding) -> String {
    format!("control-{}", control.to_string().to_ascii_lowercase().replace(':', "-"))
}
