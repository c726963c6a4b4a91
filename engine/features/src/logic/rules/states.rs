//! The state of a list of rules, which is the field `state` of its component.

use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Value};
use weft_sim::{Context, Message};

pub(super) const STATE_FIELD: &str = "state";
pub(super) const ENTERED: &str = "state_entered";
pub(super) const LEFT: &str = "state_left";

/// Empty if the component has no state yet, or is gone.
pub(super) fn state_of(world: &World, entity: Entity, component: &str) -> Name {
    match world.field(entity, component, STATE_FIELD) {
        Some(Value::Text(state)) => state,
        _ => Name::default(),
    }
}

/// Sends [`ENTERED`] or [`LEFT`] to the component alone, since another on the entity may have a state of the same name.
pub(super) fn announce(context: &mut Context<'_>, entity: Entity, component: &str, change: &str, state: &Name) {
    let held = context.world.schemas_of(entity).find(|schema| schema.serves_as(component));
    if let Some(held) = held.filter(|_| !state.is_empty()) {
        context.messages.send(entity, Message::new(change).with(STATE_FIELD, state.clone()).only_for(&held.name));
    }
}
