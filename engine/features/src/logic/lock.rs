//! Holds an entity's messages back, such as during a cutscene, and delivers them later in order.

use weft_data::schema::{Entity, Name, Record};
use weft_derive::Component;
use weft_sim::{Context, Message, Registry};

const ALWAYS_PASS: [&str; 4] = ["start", "tick", "touching", "snapshot"];
/// Keeps a lock that is never opened from filling the memory.
const MAX_HELD_MESSAGES: usize = 10_000;
const MAX_HELD_BYTES: usize = 64 << 20;

/// Runs before all else. While locked it holds messages; `unlock` delivers them in order, and `lock` locks it.
/// `start`, `tick`, `touching`, `loaded` and `snapshot` pass.
#[derive(Component, Clone)]
#[component(group = "Logic")]
pub struct Lock {
    /// Whether it holds messages.
    pub locked: bool,
    /// Further messages that pass, such as the answer that the entity waits for.
    #[field(hint = Awaited, advanced)]
    pub pass: Vec<Name>,
    #[field(runtime, name = "_held")]
    held: Vec<Message>,
}

impl Lock {
    /// Takes each held message to be as large as the new one, which saves measuring them all.
    fn has_room_for(&self, message: &Message) -> bool {
        self.held.len() < MAX_HELD_MESSAGES
            && message.data.measure_beyond(&Record::default(), MAX_HELD_BYTES / (self.held.len() + 1)).is_ok()
    }
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Lock>().logic(i64::MAX, hold_or_pass);
}

fn hold_or_pass(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    let name = message.name.clone();
    // A held `loaded` would arrive long after the load, and one more would pile up with each load.
    let is_load = name == "loaded" && message.sender.is_none();
    let passes = |lock: &Lock| is_load || ALWAYS_PASS.contains(&name.as_str()) || lock.pass.contains(&name);
    let is_idle = |lock: &Lock| {
        name != "lock" && name != "unlock" && if lock.locked { passes(lock) } else { lock.held.is_empty() }
    };
    if context.world.get::<Lock>(entity).is_none_or(is_idle) {
        return;
    }
    let Some(lock) = context.world.get_mut::<Lock>(entity) else { return };
    match name.as_str() {
        "unlock" => lock.locked = false,
        "lock" if !lock.locked && lock.held.is_empty() => lock.locked = true,
        // If `locked` was cleared with no `unlock`, this message still queues behind the held ones.
        _ if !passes(lock) && lock.has_room_for(message) => lock.held.push(message.withhold()),
        _ if !passes(lock) => {
            message.withhold();
            return context.report_with(entity, "lock", || {
                let megabytes = MAX_HELD_BYTES >> 20;
                format!("its lock holds {MAX_HELD_MESSAGES} messages or {megabytes} MB already, so more are dropped")
            });
        }
        _ => {}
    }
    if !lock.locked {
        context.messages.send_first(entity, std::mem::take(&mut lock.held));
    }
}
