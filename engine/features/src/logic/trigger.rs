//! Areas that send a message when they are entered.

use weft_data::schema::{Entity, Name};
use weft_derive::Component;
use weft_sim::{Context, Message, Registry};

use super::condition::check_message_name;
use super::parties::{other_has_tag, recipients};
use crate::physics::Collider;

/// Sends a message when it is touched. The message's `by` is who touched it.
#[derive(Component, Clone)]
#[component(group = "Logic", requires(Collider))]
pub struct Trigger {
    /// What it sends.
    #[field(hint = Message)]
    pub message: Name,
    /// Who gets it. With neither this nor `to_tag`, whoever touched it.
    pub to: Option<Entity>,
    /// All entities with this tag get it.
    #[field(hint = Tag)]
    pub to_tag: Name,
    /// Only entities with this tag set it off; with none, anything.
    #[field(hint = Tag)]
    pub by_tag: Name,
    /// It works only the first time.
    pub once: bool,
    /// Whether it has been set off.
    #[field(runtime)]
    pub fired: bool,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry
        .component::<Trigger>()
        .on("touch", fire)
        .narrow_audience(|world, _, audience| audience.add_holders::<Trigger>(world, |trigger| &trigger.by_tag))
        .check(|trigger, check| check_message_name(&trigger.message, "message", check));
}

fn fire(context: &mut Context<'_>, entity: Entity, touch: &mut Message) {
    let world = &*context.world;
    let Some(trigger) = world.get::<Trigger>(entity) else { return };
    let is_spent = trigger.once && trigger.fired;
    if trigger.message.is_empty() || is_spent || !other_has_tag(world, touch, &trigger.by_tag) {
        return;
    }
    for recipient in recipients(world, trigger.to, &trigger.to_tag, touch.other()) {
        context.messages.send(recipient, Message::new(&trigger.message).from(entity).with("by", touch.other()));
    }
    if let Some(transition) = context.transition_of(entity) {
        context.choose_transition(transition);
    }
    if let Some(trigger) = context.world.get_mut::<Trigger>(entity) {
        trigger.fired = true;
    }
}
