//! When the engine sends each of its messages, and with what data.

use weft_engine::script::{NamedKind, ValueKind};

type DataMember = (&'static str, ValueKind, &'static str);

const ACTION: DataMember = ("action", ValueKind::Named(NamedKind::Action), "The input action.");
const AMOUNT: DataMember = ("amount", ValueKind::Number, "The amount of damage.");
const NORMAL: DataMember = ("normal", ValueKind::Vec2, "The direction of the contact, toward the receiver.");
const OTHER: DataMember = ("other", ValueKind::OptionalEntity, "The other collider's entity, or `()` if it is gone.");
const OTHER_BODY: DataMember = ("other_body", ValueKind::OptionalEntity, "The entity with the other collider's body.");
const REASON: DataMember = ("reason", ValueKind::Text, "Why it failed.");
const SEAT: DataMember = ("seat", ValueKind::Int, "The number of the seat.");
const SLOT: DataMember = ("slot", ValueKind::Text, "The save's slot.");
const STATE: DataMember = ("state", ValueKind::Text, "The state.");
const READER: DataMember = ("other", ValueKind::OptionalEntity, "The hero.");
const TALKER: DataMember = ("talker", ValueKind::OptionalEntity, "Who has begun the talk, or `()` if it is gone.");

const MESSAGES: &[(&str, &str, &[DataMember])] = &[
    (
        "start",
        "Comes before the entity's first tick, with the data of `goto_world` or `push_world`.",
        &[("at", ValueKind::Named(NamedKind::Id), "The entity at which travellers arrive, if one was named.")],
    ),
    ("tick", "Comes once in each tick.", &[("dt", ValueKind::Number, "The length of a tick, in seconds.")]),
    ("pressed", "Comes when the seat that drives the entity presses an action.", &[ACTION, SEAT]),
    ("released", "Comes when the seat that drives the entity releases an action.", &[ACTION, SEAT]),
    (
        "resumed",
        "Comes to the entity that pushed a world, once that world is popped.",
        &[("result", ValueKind::Any, "What `pop_world` was given.")],
    ),
    ("loaded", "Comes after a saved game is loaded.", &[SLOT]),
    ("load_failed", "Comes when a saved game cannot be loaded.", &[SLOT, REASON]),
    ("save_failed", "Comes when the game cannot be saved.", &[SLOT, REASON]),
    ("joined", "Comes when a player takes a seat.", &[SEAT]),
    ("left", "Comes when a player leaves a seat.", &[SEAT]),
    ("touch", "Comes to both entities as their colliders meet.", &[OTHER, OTHER_BODY, NORMAL]),
    ("touching", "Comes on each later tick on which two colliders touch.", &[OTHER, OTHER_BODY, NORMAL]),
    ("untouch", "Comes to both entities as their colliders part.", &[OTHER, OTHER_BODY, NORMAL]),
    ("damage", "Comes to what a `damager` touches.", &[AMOUNT]),
    ("hurt", "Comes to a `health` that damage leaves above zero.", &[AMOUNT]),
    ("died", "Comes to a `health` that damage leaves at zero.", &[AMOUNT]),
    ("recovered", "Comes to a `health` when its recovery ends.", &[]),
    (
        "jumped",
        "Comes to a `platformer` as it jumps.",
        &[("kind", ValueKind::Text, "`ground`, `air`, `push_off`, `water` or `stroke`.")],
    ),
    ("landed", "Comes to a `platformer` as it lands.", &[("speed", ValueKind::Number, "How fast it was falling.")]),
    ("give_way", "Comes to a `fall` as it drops.", &[]),
    ("crushed", "Comes to a `crusher` as it lands.", &[]),
    ("squeezed", "Comes to a character that has no way out of something solid.", &[OTHER, OTHER_BODY]),
    ("selected", "Comes to a `button` as it is selected.", &[]),
    ("deselected", "Comes to a `button` as another is selected.", &[]),
    ("clicked", "Comes to a `button` as it is clicked.", &[]),
    (
        "changed",
        "Comes to a `slider`, `toggle`, `choice` or `text_field` that the player has changed.",
        &[("value", ValueKind::Any, "The new value.")],
    ),
    ("submitted", "Comes to a `text_field` as the player ends its line.", &[("value", ValueKind::Text, "The text.")]),
    ("item_changed", "Comes to a `list_item` that is new or has another value.", &[]),
    ("drag_started", "Comes to a `draggable` as it is picked up.", &[]),
    (
        "drag_ended",
        "Comes to a `draggable` as it is let go.",
        &[("other", ValueKind::OptionalEntity, "The target that it was dropped on, or `()`.")],
    ),
    (
        "dropped",
        "Comes to a `drop_target` as something is dropped on it.",
        &[
            ("other", ValueKind::OptionalEntity, "What was dropped."),
            ("value", ValueKind::Any, "The value that it carries."),
        ],
    ),
    ("typed", "Comes to a `text` that has typed itself out.", &[]),
    (
        "animation_end",
        "Comes to an `animator` after an animation that plays once.",
        &[("animation", ValueKind::Text, "The animation that has ended.")],
    ),
    ("timeout", "Comes from a `timer` that names no other message.", &[]),
    ("lock", "Makes a `lock` hold the messages that follow.", &[]),
    ("unlock", "Makes a `lock` deliver the messages that it holds.", &[]),
    ("state_entered", "Comes to a component with rules as it starts in a state or enters one.", &[STATE]),
    ("state_left", "Comes to a component with rules as it leaves a state.", &[STATE]),
    ("talk_started", "Comes to whoever talks, to the hero and to `game` as a talk begins.", &[READER, TALKER]),
    (
        "talk_line",
        "Comes to whoever talks, to the hero and to `game` with each line of a story.",
        &[
            READER,
            TALKER,
            ("speaker", ValueKind::Text, "The name before the line, as the story has it."),
            ("mood", ValueKind::Text, "The word in brackets after that name."),
            ("tags", ValueKind::Any, "The line's tags."),
        ],
    ),
    ("talk_ended", "Comes to whoever talks, to the hero and to `game` as a talk ends.", &[READER, TALKER]),
];

/// The help and the data of one of the engine's messages.
pub fn engine_message(name: &str) -> Option<(&'static str, &'static [DataMember])> {
    MESSAGES.iter().find(|(known, ..)| *known == name).map(|(_, help, data)| (*help, *data))
}
