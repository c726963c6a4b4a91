//! Hit points, recovery and death.

use weft_data::ecs::Mut;
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Message, Registry};

/// `damage` lowers it and `heal` raises it. At zero the entity gets `died` and, unless that is cancelled, is removed.
#[derive(Component, Clone)]
#[component(group = "Logic", sync = All)]
pub struct Health {
    /// The health that is left.
    #[field(default = 1.0, min = 0.0)]
    pub current: f32,
    /// The most that healing gives; 0 is no limit.
    #[field(min = 0.0)]
    pub max: f32,
    /// How long damage is ignored after a hit.
    #[field(min = 0.0, unit = "s")]
    pub recovery: f32,
    /// Whether it blinks while it recovers.
    #[field(default = true)]
    pub blink: bool,
    /// The time of recovery that is left.
    #[field(runtime, min = 0.0, unit = "s")]
    pub recovering: f32,
    /// Its recovery ended in this tick.
    #[field(runtime, name = "_recovered")]
    pub(crate) has_just_recovered: bool,
}

impl Health {
    /// Whether the entity is in the faint phase of its blinking.
    pub(crate) fn is_blinked_out(&self) -> bool {
        const BLINKS_PER_SECOND: f32 = 8.0;
        self.blink && (self.recovering * BLINKS_PER_SECOND).fract() > 0.6
    }

    fn change(&mut self, amount: f32) {
        let limit = if self.max > 0.0 { self.max.max(self.current) } else { f32::MAX };
        self.current = (self.current + amount).clamp(0.0, limit);
    }
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry
        .component::<Health>()
        .on("damage", take_damage)
        .on("heal", heal)
        .on("died", |context, entity, _| context.commands.despawn(entity));
    registry.system("health", recover).run_in_real_time().uses::<Health>();
}

fn amount(message: &Message) -> f32 {
    message.number("amount").map_or(1.0, |amount| amount as f32)
}

fn take_damage(context: &mut Context<'_>, entity: Entity, damage: &mut Message) {
    let amount = amount(damage);
    let Some(health) = context.world.get_mut::<Health>(entity) else { return };
    let is_hit = amount > 0.0 && health.recovering == 0.0;
    if !is_hit {
        return;
    }
    let was_alive = health.current > 0.0;
    health.change(-amount);
    health.recovering = health.recovery;
    let name = if health.current > 0.0 { "hurt" } else { "died" };
    // Two hits in one tick must not send `died` twice.
    if was_alive {
        let mut message = Message::new(name).with("amount", amount);
        message.sender = damage.sender;
        context.messages.send(entity, message);
    }
}

fn heal(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    if let Some(health) = context.world.get_mut::<Health>(entity) {
        health.change(amount(message).max(0.0));
    }
}

fn recover(context: &mut Context<'_>) {
    let dt = context.dt;
    context.due().each::<Mut<Health>>(context.world, |entity, mut health| {
        if health.recovering > 0.0 || health.has_just_recovered {
            // Half a tick of slack keeps rounding from adding a tick.
            health.has_just_recovered = health.recovering > 0.0 && health.recovering < dt * 1.5;
            health.recovering = if health.has_just_recovered { 0.0 } else { (health.recovering - dt).max(0.0) };
            if health.has_just_recovered {
                context.messages.notify(entity, "recovered");
            }
        }
    });
}
