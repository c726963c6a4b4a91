//! Tells of the end of a tween or a sequence: by its `then`, and to the rule that waits for it.

use weft_data::schema::{Entity, Name};
use weft_sim::{Context, Message};

/// Goes only to `_waits`, with the `ticket` of the wait.
pub(crate) const AWAITED_MESSAGE: &str = "_awaited";
/// The component that holds an entity's waiting rules.
const WAITS_COMPONENT: &str = "_waits";

/// The number by which an entity knows one of its waiting rules. 0 is none.
pub(crate) type MotionWaiter = i64;

/// A tween or a sequence that has reached its end.
#[derive(Clone)]
pub(super) struct MotionEnding {
    /// Who started it.
    pub owner: Entity,
    pub then: Name,
    pub ticket: MotionWaiter,
}

impl MotionEnding {
    pub fn tell(self, context: &mut Context<'_>) {
        if self.ticket != 0 {
            let message = Message::new(AWAITED_MESSAGE).with("ticket", self.ticket).only_for(WAITS_COMPONENT);
            context.messages.send(self.owner, message);
        }
        context.messages.notify(self.owner, &self.then);
    }
}
