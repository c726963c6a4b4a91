//! Lets one entity start and stop another's behaviours, which no handler could do by writing to it.

use weft_data::schema::{Component as _, Entity, FieldType, Name, Value};
use weft_sim::{Context, Message, Registry};

use crate::physics::Collider;

const FIELD: &str = "enabled";

pub(crate) fn plugin(registry: &mut Registry) {
    registry.on("set_enabled", set_enabled);
}

/// Leaves the collider alone, since a lift that stops must still carry.
fn set_enabled(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    let Some(is_enabled) = message.get::<bool>(FIELD) else { return };
    let held = context.world.schemas_of(entity).filter(|schema| !schema.serves_as(Collider::NAME));
    let switchable = held.filter(|schema| schema.field(FIELD).is_some_and(|(_, field)| field.ty == FieldType::Bool));
    for component in switchable.map(|schema| schema.name.clone()).collect::<Vec<Name>>() {
        context.world.set_field(entity, &component, FIELD, &Value::Bool(is_enabled));
    }
}
