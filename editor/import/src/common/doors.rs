//! Tells from names whether an object with a reference certainly leads the hero to what it refers to.
//! A wrong `door` would move the hero in a game that meant something else, so a doubt means no.

use super::names::field_name;

/// Words for a thing that leads elsewhere. A gate is left out, since most only bar the way.
const DOOR_WORDS: [&str; 10] =
    ["door", "doorway", "exit", "portal", "warp", "teleport", "teleporter", "trapdoor", "stairs", "staircase"];
/// Words for what opens a door or stands beside it, as in `DoorSwitch` or `opened_by`.
const CONTROL_WORDS: [&str; 26] = [
    "key",
    "keycard",
    "lock",
    "locked",
    "unlock",
    "unlocked",
    "switch",
    "button",
    "lever",
    "plate",
    "sign",
    "open",
    "opened",
    "opener",
    "close",
    "closed",
    "activate",
    "activated",
    "activator",
    "require",
    "required",
    "need",
    "condition",
    "guard",
    "owner",
    "by",
];
const LOCK_WORDS: [&str; 5] = ["key", "keycard", "lock", "locked", "closed"];

/// Whether a class or a tag names a thing that leads elsewhere, as `CaveDoor` does and `DoorKey` does not.
pub fn is_door_name(name: &str) -> bool {
    has_word(name, &DOOR_WORDS) && !is_control_name(name)
}

/// Whether a class or a reference names what works a door, and so not where a door leads.
pub fn is_control_name(name: &str) -> bool {
    has_word(name, &CONTROL_WORDS)
}

/// Whether a field of this name, once it is set, keeps a door shut.
pub fn is_lock_name(name: &str) -> bool {
    has_word(name, &LOCK_WORDS)
}

/// A word may end in `s` or in a number.
fn has_word(name: &str, words: &[&str]) -> bool {
    field_name(name)
        .split(|letter: char| !letter.is_ascii_lowercase())
        .any(|word| words.contains(&word) || word.strip_suffix('s').is_some_and(|singular| words.contains(&singular)))
}
