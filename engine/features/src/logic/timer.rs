//! Sends a message after a delay, once or repeatedly.

use weft_data::schema::{Entity, Name};
use weft_derive::Component;
use weft_sim::{Context, Message, Registry};

use super::condition::check_message_name;
use super::period::{PARTS_PER_UPDATE, count_periods};
use crate::MAX_COUNTER;

/// Sends a message to its own entity after a while. `restart_timer` winds it up again.
#[derive(Component, Clone)]
#[component(group = "Logic")]
pub struct Timer {
    /// The time until it rings.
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
    #[field(runtime, name = "_waited", min = 0.0, max = MAX_COUNTER)]
    waited: i64,
    #[field(runtime, name = "_carried", min = 0.0, max = PARTS_PER_UPDATE)]
    carried: i64,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry
        .component::<Timer>()
        .check(|timer, check| check_message_name(&timer.message, "message", check))
        .on("restart_timer", restart);
    registry.system("timer", count).run_in_real_time().uses::<Timer>();
}

fn restart(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    if let Some(timer) = context.world.get_mut::<Timer>(entity) {
        timer.done = false;
        timer.waited = 0;
        timer.carried = 0;
    }
}

fn count(context: &mut Context<'_>) {
    let dt = context.dt;
    context.due().each::<&mut Timer>(context.world, |entity, timer| {
        if timer.done {
            return;
        }
        let mut rings = count_periods(&mut timer.waited, &mut timer.carried, timer.seconds, dt);
        if rings > 0 && !timer.repeat {
            rings = 1;
            timer.done = true;
            timer.carried = 0;
        }
        for _ in 0..rings {
            context.messages.notify(entity, &timer.message);
        }
    });
}
