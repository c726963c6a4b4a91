//! What keeps the players' input, or the passing of time, from a world.

use weft_derive::Component;

use crate::schema::Name;

/// While an entity of the top world has this, the players' actions do nothing there, except for `pause` and on buttons.
#[derive(Component, Clone, PartialEq)]
#[component(name = "_input_hold", group = "Players", sync = All)]
pub struct InputHold {
    /// Whether `pause` is held back too.
    #[field(runtime)]
    pub holds_pause: bool,
    /// The further actions that still work.
    #[field(runtime, hint = Action)]
    pub except: Vec<Name>,
}

/// While an entity of the top world has this, game time stands still there. Unlike a frozen clock, it keeps no press
/// for later: each entity gets `pressed` at once, so a rule that opens a menu still works.
#[derive(Component, Clone)]
#[component(name = "_time_hold", group = "Worlds", sync = All)]
pub struct TimeHold {}

impl InputHold {
    /// Whether the action still works.
    pub fn lets_pass(&self, action: &Name) -> bool {
        action == "pause" && !self.holds_pause || self.except.contains(action)
    }
}
