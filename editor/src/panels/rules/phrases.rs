//! The words for messages, actions and comparisons. Whatever has no entry here is worded from its schema.

use weft_engine::prelude::FieldSchema;

use crate::language::engine_message;

/// What follows "When", for the messages whose name does not read well there. The most used come first.
pub(super) const MESSAGES: [(&str, &str); 24] = [
    ("touch", "touched"),
    ("start", "it starts"),
    ("tick", "a tick passes"),
    ("pressed", "a key is pressed"),
    ("released", "a key is released"),
    ("hurt", "hurt"),
    ("died", "killed"),
    ("timeout", "its timer ends"),
    ("state_entered", "it enters a state"),
    ("state_left", "it leaves a state"),
    ("touching", "still touched"),
    ("untouch", "no longer touched"),
    ("used", "used"),
    ("clicked", "clicked"),
    ("damage", "about to be damaged"),
    ("recovered", "it has recovered"),
    ("jumped", "it jumps"),
    ("landed", "it lands"),
    ("squeezed", "squeezed"),
    ("animation_end", "an animation ends"),
    ("resumed", "the world on top closes"),
    ("loaded", "a saved game is loaded"),
    ("joined", "a player joins"),
    ("left", "a player leaves"),
];

/// The words for a message, if it has any but its name.
pub(super) fn message_phrase(name: &str) -> Option<&'static str> {
    MESSAGES.iter().find(|(known, _)| *known == name).map(|(_, phrase)| *phrase)
}

/// Whether a message can have another party, whose tags a rule may ask for.
pub(super) fn has_other_party(message: &str) -> bool {
    engine_message(message).is_none_or(|(_, data)| data.iter().any(|(name, ..)| ["other", "amount"].contains(name)))
}

/// How one kind of action reads.
pub(super) struct ActionPhrase {
    pub verb: String,
    /// What follows the verb. A member's name stands in braces.
    pub rest: String,
    pub help: String,
}

/// Each kind with its verb, the rest of its sentence, and its help. The most used come first.
pub(super) const ACTIONS: [(&str, &str, &str, &str); 32] = [
    ("set", "set", "{field} to {value}", "Gives a field a new value."),
    ("add", "add", "{value} to {field}", "Makes a number or a vector larger."),
    ("despawn", "remove this", "", "Takes this entity out of the game."),
    ("sound", "play", "{sound}", "Plays a sound once."),
    ("spawn", "spawn", "{type}", "Makes an instance of a type, where this entity is."),
    ("wait", "wait", "{seconds}", "The actions after it happen this much later."),
    ("enter", "enter state", "{state}", "From now on the rules of that state run."),
    ("send", "send", "{message}", "Sends a message to the other party, or to whom you choose."),
    ("emit", "emit", "{message}", "Sends a message to all that listen for it."),
    ("goto", "go to", "{world}", "Leaves this world for another."),
    ("tween", "tween", "{field} to {to} in {seconds}", "Takes a number, a vector or a colour to a value over time."),
    ("play_sequence", "play the sequence", "{sequence}", "Plays keyframes, such as a lid that opens or a cutscene."),
    ("say", "say", "{text}", "Shows a line in the dialogue box."),
    ("talk", "talk through", "{story}", "Runs an Ink story in the dialogue box."),
    ("add_component", "add component", "{component}", "Gives this entity a component, such as a behaviour."),
    ("remove_component", "remove component", "{component}", "Takes a component off this entity."),
    ("add_tag", "add tag", "{tag}", "Gives this entity a tag."),
    ("remove_tag", "remove tag", "{tag}", "Takes a tag off this entity."),
    ("rumble", "rumble", "the gamepad at {strength} for {seconds}", "Shakes a player's gamepad."),
    ("stop_tween", "stop tweening", "", "Ends this entity's tweens where they are."),
    ("stop_sequence", "stop the sequence", "", "Ends what this entity plays where it is."),
    ("skip_sequence", "skip the sequence", "", "Takes what this entity plays to its end."),
    ("cancel", "stop the message", "", "No later rule or component gets the message."),
    ("push", "open", "{world} on top", "Pauses this world under another, such as a menu."),
    ("pop", "close this world", "", "Goes back to the world below. With none, the game ends."),
    ("restart", "restart the world", "", "Puts the world back as it was on entry."),
    ("new_game", "start a new game", "", "Forgets everything, and goes to the first world."),
    ("transition", "change worlds with", "{style}", "Chooses the fade or wipe for this rule's change of world."),
    ("freeze", "freeze the game for", "{seconds}", "Stops game time for a moment, as on a heavy hit."),
    ("save", "save the game", "to {slot}", "Writes a saved game."),
    ("load", "load the game", "from {slot}", "Goes on from a saved game."),
    ("delete_save", "delete the saved game", "in {slot}", "Empties a slot."),
];

/// How an addition of a negative number reads.
pub(super) const SUBTRACT: (&str, &str, &str) = ("subtract", "{value} from {field}", "Makes a number smaller.");

/// A tween by an offset: its name in the list of actions, the rest of its sentence, and its help.
pub(super) const TWEEN_BY: (&str, &str, &str) = (
    "tween by an amount",
    "{field} by {by} in {seconds}",
    "Adds to a number or a vector over time, on top of any other change.",
);

impl ActionPhrase {
    /// The phrase of a kind of action that has these members.
    pub fn of(kind: &str, members: &[FieldSchema]) -> Self {
        if let Some((_, verb, rest, help)) = ACTIONS.iter().find(|(known, ..)| *known == kind) {
            return Self { verb: (*verb).into(), rest: (*rest).into(), help: (*help).into() };
        }
        let slot = |(index, member): (usize, &FieldSchema)| match index {
            0 => format!("{{{}}}", member.name),
            _ => format!("{} {{{}}}", member_label(&member.name), member.name),
        };
        let rest: Vec<_> = members.iter().enumerate().map(slot).collect();
        let help = members.first().map(|member| member.doc.clone()).unwrap_or_default();
        Self { verb: kind.replace('_', " "), rest: rest.join(" "), help }
    }
}

/// The words before a member that a sentence shows only while it is set.
pub(super) fn member_label(member: &str) -> String {
    match member {
        "to_tag" => "to all tagged".into(),
        "scope" => "within".into(),
        "data" | "info" | "values" => "with".into(),
        "at" => "arriving at".into(),
        "world" => "in".into(),
        "ease" => "easing".into(),
        "delay" => "after".into(),
        "yoyo" => "there and back".into(),
        "repeats" => "with repeats".into(),
        "forever" => "for ever".into(),
        "speed" => "at speed".into(),
        "then" => "then send".into(),
        "wait" => "and wait for the end".into(),
        "field" => "only".into(),
        "sequence" => "called".into(),
        "offset" => "offset by".into(),
        "volume" => "at volume".into(),
        "pitch" => "at pitch".into(),
        "range" => "heard within".into(),
        "result" => "with the result".into(),
        other => other.replace('_', " "),
    }
}

/// Each comparison with its words. The first two suit values that have no order.
pub(super) const COMPARISONS: [(&str, &str); 6] = [
    ("==", "is"),
    ("!=", "is not"),
    (">", "is more than"),
    (">=", "is at least"),
    ("<", "is less than"),
    ("<=", "is at most"),
];

/// Each test of a condition besides a comparison: its member, its words and its help.
pub(super) const TESTS: [(&str, &str, &str); 5] = [
    ("held", "the player holds", "Holds while a key or button is down."),
    ("has_tag", "this has the tag", "Holds while this entity has a tag."),
    ("chance", "by a chance of", "Holds at random."),
    ("any", "any of these", "Holds if at least one of several conditions does."),
    ("expr", "the expression", "Holds if a line in the language of scripts is true."),
];
