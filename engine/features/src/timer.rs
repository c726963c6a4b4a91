//! A message after a while.

use weft_data::schema::Name;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use crate::MOST_COUNTED;
use crate::condition::check_message_name;
use crate::period::{PARTS, count_due};

/// Sends a message to its own entity after a while. `restart_timer` winds it up again.
#[derive(Component, Clone)]
#[component(group = "Logic")]
pub struct Timer {
    /// Until it rings.
    #[field(default = 1.0, min = 0.0, unit = "s")]
    pub seconds: f32,
    /// What it sends.
    #[field(default = Name::new_static("timeout"), hint = Message)]
    pub message: Name,
    /// Whether it starts over. It then keeps time exactly, and may ring several times in a tick; with 0 seconds, once.
    pub repeat: bool,
    /// Whether it has rung for the last time.
    #[field(runtime)]
    pub done: bool,
    #[field(runtime, name = "_waited", min = 0.0, max = MOST_COUNTED)]
    waited: i64,
    #[field(runtime, name = "_carried", min = 0.0, max = PARTS)]
    carried: i64,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Timer>().check(|timer, check| check_message_name(&timer.message, "message", check)).on(
        "restart_timer",
        |context, entity, _| {
            if let Some(timer) = context.world.get_mut::<Timer>(entity) {
                (timer.done, timer.waited, timer.carried) = (false, 0, 0);
            }
        },
    );
    registry.system("timer", count).uses::<Timer>();
}

fn count(context: &mut Context<'_>) {
    let dt = context.dt;
    context.world.each::<&mut Timer>(|entity, timer| {
        if timer.done {
            return;
        }
        let mut rings = count_due(&mut timer.waited, &mut timer.carried, timer.seconds, dt);
        if rings > 0 && !timer.repeat {
            (rings, timer.done, timer.carried) = (1, true, 0);
        }
        for _ in 0..rings {
            context.messages.notify(entity, &timer.message);
        }
    });
}
