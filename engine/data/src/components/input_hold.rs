//! What keeps the players' input from a world.

use weft_derive::Component;

use crate::schema::Name;

/// While an entity of the top world has this, the players' actions do nothing there, except for `pause` and on buttons.
#[derive(Component, Clone, PartialEq)]
#[component(name = "_input_hold", group = "Players", sync = All)]
pub struct InputHold {
    /// The further actions that still work.
    #[field(runtime, hint = Action)]
    pub except: Vec<Name>,
}

impl InputHold {
    /// Whether the action still works.
    pub fn lets_pass(&self, action: &Name) -> bool {
        action == "pause" || self.except.contains(action)
    }
}
